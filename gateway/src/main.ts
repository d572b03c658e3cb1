import { webcrypto } from 'node:crypto';

import { Pool } from './database/pool.js';
import { messageOf } from './problem.js';
import { readSettings, USAGE } from './settings.js';
import { VERSION } from './version.js';

// The MCP SDK expects this global, which Node.js has only from version 19.
if (!('crypto' in globalThis)) Object.assign(globalThis, { crypto: webcrypto });

async function run(args: string[]): Promise<void> {
  const settings = readSettings(args);
  const { server, connections, timeoutSeconds, maxResultBytes } = settings;
  const database = { pool: new Pool(server, connections), timeoutSeconds, maxResultBytes };
  const { serve } = await (settings.command === 'mcp' ? import('./mcp/stdio.js') : import('./http/serve.js'));
  const stopServing = await serve(settings, database);
  const stop = () => {
    stopServing();
    void database.pool.close();
  };
  process.once('SIGINT', stop).once('SIGTERM', stop);
  if (settings.command === 'mcp') process.stdin.once('end', stop);
}

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) {
  console.log(USAGE);
} else if (args.includes('--version')) {
  console.log(VERSION);
} else {
  await run(args).catch((error: unknown) => {
    console.error(`coa-gateway: ${messageOf(error)}\nTry coa-gateway --help.`);
    process.exitCode = 2;
  });
}

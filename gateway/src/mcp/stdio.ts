import { userInfo } from 'node:os';

import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

import type { Database } from '../database/caller.js';
import { Login } from '../database/login.js';
import type { Settings } from '../settings.js';
import { createServer } from './server.js';

// Returns the function that stops it, which cancels the calls under way.
export async function serve({ server }: Settings, database: Database): Promise<() => void> {
  const { PGUSER, PGPASSWORD } = process.env;
  // What a URL leaves out is an empty string.
  const role = [server.user, PGUSER].find(Boolean) ?? userInfo().username;
  const password = [server.password as string | undefined, PGPASSWORD].find(Boolean);
  const mcp = createServer(database, Login.configured(role, password));
  await mcp.connect(new StdioServerTransport());
  return () => void mcp.close();
}

import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

import type { Database } from '../database/caller.js';
import { Login } from '../database/login.js';
import type { Settings } from '../settings.js';
import { createServer } from './server.js';

// Returns the function that stops it, which cancels the calls under way.
export async function serve({ server }: Settings, database: Database): Promise<() => void> {
  const mcp = createServer(database, Login.configured(server.user, server.password));
  await mcp.connect(new StdioServerTransport());
  return () => void mcp.close();
}

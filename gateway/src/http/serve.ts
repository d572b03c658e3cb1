import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';

import type { Database } from '../database/caller.js';
import type { Settings } from '../settings.js';
import { createApp } from './app.js';

// Returns the function that stops it, which cancels the requests under way.
export async function serve(settings: Settings, database: Database): Promise<() => void> {
  // That password is one role's, and with it set the password file would not be read.
  delete process.env.PGPASSWORD;
  const { host, tls, publicUrl } = settings;
  const app = createApp(settings, database);
  const server = tls ? createTlsServer(tls, app) : createServer(app);
  // Longer than the minute for which proxies keep an idle connection, or they would reuse one as it closes.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(settings.port, host), 'listening');

  const { port } = server.address() as AddressInfo;
  console.log(`Listening on ${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  if (publicUrl?.protocol === 'http:')
    console.error('warning: --public-url is not https, so passwords cross the network in the clear');
  return () => server.close().closeAllConnections();
}

// Which server to reach and how, read as libpq reads it. The driver gives sslmode other meanings, and reads no other PGSSL*.

import { userInfo } from 'node:os';

import type pg from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';

const TLS_PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey'];
const TLS_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

export interface Server {
  config: pg.ClientConfig;
  // Whether a server that has no TLS will do.
  tlsIsOptional: boolean;
  // Who psql would log in as.
  user: string;
  password: string | undefined;
}

function configOf(url: string): pg.ClientConfig {
  try {
    return toClientConfig(parse(url, { useLibpqCompat: true }));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_INVALID_URL') throw error;
    throw new Error('the URL is not valid. In a password, write / as %2F, ? as %3F and # as %23', { cause: error });
  }
}

export function serverOf(url = 'postgresql://', env = process.env): Server {
  const [address = '', search] = url.split('?');
  const parameters = new URLSearchParams(search);
  for (const name of TLS_PARAMETERS) {
    const inherited = env[`PG${name.toUpperCase()}`];
    if (inherited && !parameters.has(name)) parameters.set(name, inherited);
  }
  const trustsSystem = parameters.get('sslrootcert') === 'system';
  if (trustsSystem) parameters.delete('sslrootcert');
  // ssl=true is how the driver's own users ask for TLS.
  const usual = ['true', '1'].includes(parameters.get('ssl') ?? '') ? 'verify-full' : 'prefer';
  const mode = trustsSystem ? 'verify-full' : (parameters.get('sslmode') ?? usual);
  if (!TLS_MODES.includes(mode)) throw new Error(`sslmode must be one of ${TLS_MODES.join(', ')}`);
  const tlsIsOptional = mode === 'allow' || mode === 'prefer';
  parameters.set('sslmode', tlsIsOptional ? 'prefer' : mode);

  const config = configOf(`${address}?${parameters.toString()}`);
  // What a URL leaves out is an empty string.
  const first = (...values: (string | undefined)[]) => values.find(Boolean);
  const user = first(config.user, env.PGUSER) ?? userInfo().username;
  if (first(config.host, env.PGHOST)?.startsWith('/')) config.ssl = false;
  // Left to the driver, each role that signs in would go to the database of its own name.
  config.database = first(config.database, env.PGDATABASE, user);
  return { config, tlsIsOptional, user, password: first(config.password as string | undefined, env.PGPASSWORD) };
}

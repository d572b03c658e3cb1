// The command line.

import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

import { z } from 'zod';

import { type Server, serverOf } from './database/server.js';
import type { Issuer } from './http/tokens.js';
import { Json } from './json.js';
import { messageOf } from './problem.js';

export const USAGE = `Usage: coa-gateway mcp [URL] [OPTION...]     serve MCP on standard input and output
       coa-gateway serve [URL] [OPTION...]   serve MCP, REST, SPARQL and the playground over HTTP

URL is postgresql://user:password@host:port/database. What it leaves out comes from PGHOST, PGUSER and the like.
serve uses no user or password of its own: each client signs in.

  --connections N        most connections to the database, of which one role gets half (20)
  --timeout SECONDS      longest request (300)
  --max-result MB        largest result of a query (64)

Options of serve:
  --host ADDRESS         where to listen (127.0.0.1)
  --port N               0 takes any free port (8642)
  --public-url URL       the address that clients use, unless it is the loopback's
  --tls-cert FILE        serve HTTPS with this PEM certificate
  --tls-key FILE         and this key
  --trust-proxy ADDRESS  believe X-Forwarded-For from this address or subnet; can be repeated
  --allow-origin ORIGIN  let pages of this origin call the gateway; can be repeated
  --max-body MB          largest request (16)
  --rate-limit N         most requests a minute for each role (12000)
  --recheck SECONDS      how soon a changed password or a lost LOGIN takes effect (60)
  --issuer URL           accept the bearer tokens of this OpenID Connect issuer
  --audience TEXT        that name this audience
  --role-map FILE        as the roles in this JSON file: {"value of the claim": "role"}
  --role-claim NAME      the claim to look up (sub)
  --jwks-url URL         the issuer's keys, where it has no discovery document
  --advertise-issuer     tell MCP clients that have no token yet where to get one`;

export interface Settings {
  command: 'mcp' | 'serve';
  server: Server;
  connections: number;
  timeoutSeconds: number;
  maxResultBytes: number;
  host: string;
  port: number;
  publicUrl: URL | undefined;
  tls: { cert: Buffer; key: Buffer } | undefined;
  trustedProxies: string[];
  allowedOrigins: string[];
  maxBodyBytes: number;
  requestsPerMinute: number;
  recheckSeconds: number;
  issuer: Issuer | undefined;
  advertiseIssuer: boolean;
}

const DAY_SECONDS = 86_400;
const LOOPBACK_ADDRESSES = ['localhost', '127.0.0.1', '::1'];

const whole = (least: number, most: number) =>
  z.string().regex(/^\d+$/, 'expected a whole number').transform(Number).pipe(z.number().min(least).max(most));
const webAddress = z.url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' });
const origin = webAddress
  .transform((url) => new URL(url))
  .refine((url) => url.href === `${url.origin}/`, 'expected no path');

const COMMON = {
  connections: whole(1, 10_000).default(20),
  timeout: whole(1, DAY_SECONDS).default(300),
  'max-result': whole(1, 256).default(64),
};

const OPTIONS = z.object({
  ...COMMON,
  host: z.string().default('127.0.0.1'),
  port: whole(0, 65_535).default(8642),
  'public-url': origin.optional(),
  'tls-cert': z.string().optional(),
  'tls-key': z.string().optional(),
  'trust-proxy': z.array(z.string()).default([]),
  'allow-origin': z.array(origin).default([]),
  'max-body': whole(1, 256).default(16),
  'rate-limit': whole(1, 1e9).default(12_000),
  recheck: whole(1, DAY_SECONDS).default(60),
  issuer: webAddress.optional(),
  audience: z.string().min(1).optional(),
  'role-map': z.string().optional(),
  'role-claim': z.string().optional(),
  'jwks-url': webAddress.optional(),
  'advertise-issuer': z.boolean().default(false),
});
type Options = z.output<typeof OPTIONS>;

export function readSettings(args: string[]): Settings {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...Object.fromEntries(Object.keys(OPTIONS.shape).map((name) => [name, { type: 'string' } as const])),
      'trust-proxy': { type: 'string', multiple: true },
      'allow-origin': { type: 'string', multiple: true },
      'advertise-issuer': { type: 'boolean' },
    },
  });
  const [command, url, ...extra] = positionals;
  if (command !== 'mcp' && command !== 'serve') throw new Error('the command must be mcp or serve');
  if (extra.length > 0 || (url !== undefined && !/^postgres(ql)?:\/\//.test(url))) {
    throw new Error('only a URL that starts with postgresql:// may follow the command');
  }
  const misplaced = Object.keys(values).find((name) => command === 'mcp' && !(name in COMMON));
  if (misplaced !== undefined) throw new Error(`--${misplaced} is an option of serve`);

  const { data: options, error } = OPTIONS.safeParse(values);
  if (error) throw new Error(error.issues.map(({ path, message }) => `--${String(path[0])}: ${message}`).join('; '));
  if (!LOOPBACK_ADDRESSES.includes(options.host) && !options['public-url']) {
    throw new Error(`--host ${options.host} needs --public-url, the address that clients will use`);
  }
  return {
    command,
    server: serverOf(url),
    connections: options.connections,
    timeoutSeconds: options.timeout,
    maxResultBytes: options['max-result'] * 2 ** 20,
    host: options.host,
    port: options.port,
    publicUrl: options['public-url'],
    tls: tlsOf(options),
    trustedProxies: options['trust-proxy'],
    allowedOrigins: options['allow-origin'].map((allowed) => allowed.origin),
    maxBodyBytes: options['max-body'] * 2 ** 20,
    requestsPerMinute: options['rate-limit'],
    recheckSeconds: options.recheck,
    issuer: issuerOf(options),
    advertiseIssuer: options['advertise-issuer'],
  };
}

function tlsOf({ 'tls-cert': cert, 'tls-key': key }: Options): Settings['tls'] {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) throw new Error('--tls-cert and --tls-key go together');
  return { cert: readFileSync(cert), key: readFileSync(key) };
}

function issuerOf(options: Options): Issuer | undefined {
  const { issuer: url, audience, 'role-map': roleMap, 'role-claim': claim, 'jwks-url': keysUrl } = options;
  if ((url ?? audience ?? roleMap ?? claim ?? keysUrl) === undefined && !options['advertise-issuer']) return undefined;
  if (url === undefined || audience === undefined || roleMap === undefined) {
    throw new Error('bearer tokens need all of --issuer, --audience and --role-map');
  }
  return { url, audience, keysUrl, claim: claim ?? 'sub', roles: readRoleMap(roleMap) };
}

function readRoleMap(path: string): [string, string][] {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    const { success } = z.record(z.string(), z.string().min(1)).safeParse(JSON.parse(text));
    if (!success) throw new Error('expected an object such as {"value of the claim": "role"}');
    // In the file's order, which an object would not keep for keys that are numbers.
    return [...new Json(text).members()].map(([value, role]) => [value, role.parse() as string]);
  } catch (error) {
    throw new Error(`--role-map ${path}: ${messageOf(error)}`);
  }
}

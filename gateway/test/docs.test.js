// Runs each example of docs/gateway.md, with the program as it installs outside the checkout. Only hosts, ports and
// passwords are replaced.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { before, describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SignJWT } from 'jose';

import { call, certificate, DEALER_A, fixture, HQ, scratch } from './support.js';

const page = readFileSync(new URL('../../docs/gateway.md', import.meta.url), 'utf8');
const examples = [...page.matchAll(/^```\w*\n(.*?)\n```$/gms)].map(([, code]) => code);
const [start, desktop, curl, python, bearer, beyond, ...untested] = examples;
const prefix = join(scratch, 'global');
const PATH = join(prefix, 'bin') + delimiter + process.env.PATH;
const env = { ...process.env, PATH, npm_config_prefix: prefix, npm_config_prefer_offline: 'true' };

const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: scratch, env })).stdout;
const shell = (line) => run('bash', '-ec', line);
const wordsOf = (line) => line.replace(/ *#.*/, '').split(' ');

function replaced(text, from, to) {
  assert.ok(text.includes(from), `${from} is not in ${text}`);
  return text.replace(from, to);
}

describe("the manual's examples", () => {
  const db = fixture();
  let gateway, dealer;

  function serve(line, variables = {}) {
    const [program, command, ...args] = wordsOf(line);
    assert.equal(command, 'serve');
    return db.gateway(args, { PATH, ...variables }, program);
  }

  before(async () => {
    symlinkSync(fileURLToPath(new URL('..', import.meta.url)), join(scratch, 'gateway'));
    await shell(/^npm install .*/m.exec(start)[0]);
    await db.sql(`CREATE ROLE analyst LOGIN PASSWORD 'password' IN ROLE ${HQ}`);
    gateway = await serve('coa-gateway serve');
    dealer = await db.value('SELECT name FROM manufacturer.dealers WHERE id = 1');
  });

  it('are all run here', () => assert.deepEqual(untested, []));

  it('run from the checkout', async () => {
    const [mcp, http] = start.match(/^gateway\/bin\/.*/gm).map((line) => join(scratch, line));
    assert.equal((await (await serve(http)).request(null, '/health')).status, 200);
    const [command, ...args] = wordsOf(mcp);
    const client = await db.mcp(new StdioClientTransport({ command, args, env: db.env }));
    assert.equal((await call(client, 'list_metrics', { namespaceId: 'manufacturer' })).rows.length, 4);
  });

  it('install the playground, with the licences of what it bundles', async () => {
    const { headers, text } = await gateway.request(HQ, '/');
    assert.match(headers.get('Content-Security-Policy'), /default-src 'none'/);
    assert.equal((await gateway.request(HQ, new URL(/src="(.+?)"/.exec(text)[1], gateway.url).pathname)).status, 200);
    assert.equal((await gateway.request(null, '/sign-in')).status, 200);
    assert.match((await gateway.request(HQ, '/assets/licences.txt')).text, /^vega-lite\n\nCopyright/m);
  });

  it('set up a desktop client', async () => {
    const socket = `${encodeURIComponent(process.env.PGHOST)}/${db.name}`;
    const { coa } = JSON.parse(replaced(desktop, 'localhost/shop', socket)).mcpServers;
    const client = await db.mcp(new StdioClientTransport({ ...coa, env: { PATH }, cwd: scratch }));
    assert.deepEqual((await call(client, 'query', { query: 'claim count' })).rows, [{ claim_count: 2000 }]);
  });

  it('ask with curl', async () => {
    const line = replaced(replaced(curl, 'http://127.0.0.1:8642', gateway.url), DEALER_A, `${DEALER_A}:secret`);
    const { rows } = JSON.parse(await shell(line));
    assert.equal(
      rows.reduce((sum, row) => sum + row.claim_count, 0),
      await db.value('SELECT count(*)::int FROM manufacturer.warranty_claims WHERE dealer_id = 1'),
    );
  });

  it('query with SPARQLWrapper', async () => {
    const script = `password = "secret"\n${replaced(python, 'http://127.0.0.1:8642', gateway.url)}`;
    assert.equal(await run(process.env.PYTHON ?? '/usr/bin/python3', '-X', 'utf8', '-c', script), `${dealer}\n`);
  });

  it('take bearer tokens', async () => {
    const { url, privateKey } = await db.issuer();
    const [mapRoles, passwords, command] = replaced(bearer, 'https://id.example', url).split('\n');
    await shell(`HOME=$PWD\n${mapRoles}\n${passwords}`);
    const signedIn = await serve(command, { HOME: scratch });
    const token = await new SignJWT({ iss: url, aud: 'coa', sub: 'someone', groups: ['analysts'] })
      .setExpirationTime('1h')
      .setProtectedHeader({ alg: 'ES256' })
      .sign(privateKey);
    const headers = { Authorization: `Bearer ${token}` };
    assert.equal((await signedIn.request(null, '/api/v1/namespaces', { headers })).json.rows[0].name, 'manufacturer');
  });

  it('serve a public name, with a certificate or behind a proxy', async () => {
    for (const [name, path] of Object.entries(certificate())) copyFileSync(path, join(scratch, `${name}.pem`));
    for (const line of replaced(beyond, '0.0.0.0', '127.0.0.1').split('\n')) {
      const { url } = await serve(line);
      const request = `curl --cacert cert.pem -H 'Host: coa.example' -u ${HQ}:secret ${url}/api/v1/session`;
      assert.deepEqual(JSON.parse(await shell(request)), { role: HQ });
      assert.equal(url.startsWith('https:'), line.includes('--tls-cert'));
    }
  });
});

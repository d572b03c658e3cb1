import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import pg from 'pg';

export const PROGRAM = fileURLToPath(new URL('../bin/coa-gateway', import.meta.url));
export const MAKER = '/api/v1/namespaces/manufacturer';
export const LAB = '/api/v1/namespaces/lab';
export const [HQ, DEALER_A, DEALER_B] = ['demo_headquarters', 'demo_dealer_a', 'demo_dealer_b'];

export const basic = (user, password = 'secret') => `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

// It goes when the cluster does.
export const scratch = mkdtempSync(join(process.env.COA_CLUSTER, 'scratch-'));

export function scratchFile(content) {
  const path = join(scratch, randomUUID());
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

// The files of a self-signed certificate for 127.0.0.1 and localhost.
export function certificate() {
  const [cert, key] = [scratchFile(''), scratchFile('')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext';
  const names = 'subjectAltName=IP:127.0.0.1,DNS:localhost';
  execFileSync('openssl', [...request.split(' '), names, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  return { cert, key };
}

export async function until(condition) {
  for (let tries = 0; tries < 4000; tries++) {
    if (await condition()) return;
    await sleep(25);
  }
  assert.fail(`never came true: ${condition}`);
}

async function connect(database) {
  const client = new pg.Client({ database });
  await client.connect();
  return client;
}

class Gateway {
  log = '';

  async start(args, env, program = PROGRAM) {
    this.process = spawn(program, ['serve', '--port', '0', ...args], { env, cwd: scratch });
    this.process.stderr.on('data', (text) => (this.log += text));
    this.ended = once(this.process, 'close');
    const [line] = await Promise.race([once(createInterface(this.process.stdout), 'line'), this.ended]);
    assert.match(String(line), /^Listening on /, this.log);
    this.url = line.split(' ').at(-1);
    return this;
  }

  async stop() {
    this.process.kill();
    assert.deepEqual(await this.ended, [0, null], this.log);
  }

  // A body that is no string goes as JSON.
  fetch(role, path, { body, headers, ...rest } = {}) {
    return fetch(this.url + path, {
      method: body === undefined ? 'GET' : 'POST',
      body: typeof body === 'object' ? JSON.stringify(body) : body,
      redirect: 'manual',
      ...rest,
      headers: { ...(role && { Authorization: basic(role) }), 'Content-Type': 'application/json', ...headers },
    });
  }

  async request(role, path, options) {
    const response = await this.fetch(role, path, options);
    const { status, headers } = response;
    // Unlike text(), this keeps a BOM.
    const text = Buffer.from(await response.arrayBuffer()).toString();
    const json = /json/.test(headers.get('Content-Type')) ? JSON.parse(text) : undefined;
    return { status, headers, text, json, error: json?.error };
  }

  async json(role, path, body) {
    const { status, text, json } = await this.request(role, path, { body });
    assert.ok(status < 300, text);
    return json;
  }
}

// A database for the enclosing describe(), and whatever its tests start.
export function fixture() {
  const name = `test_${randomUUID().slice(0, 8)}`;
  const cleanUps = [];
  let superuser;

  before(async () => {
    const cluster = await connect('postgres');
    await cluster.query(`CREATE DATABASE ${name} TEMPLATE gateway`).finally(() => cluster.end());
    superuser = await connect(name);
  });
  after(async () => {
    await Promise.all([...cleanUps.map((cleanUp) => cleanUp()), superuser.end()]);
  });

  return {
    name,
    env: { ...process.env, PGDATABASE: name },
    sql: (text, values) => superuser.query(text, values),

    async value(text, values) {
      return (await superuser.query({ text, values, rowMode: 'array' })).rows[0]?.[0];
    },

    async gateway(args = [], env = {}, program = undefined) {
      const gateway = await new Gateway().start(args, { ...this.env, ...env }, program);
      cleanUps.push(() => gateway.stop());
      return gateway;
    },

    async mcp(transport) {
      const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
      const client = new Client({ name: 'test', version: '1' });
      cleanUps.push(() => client.close());
      await client.connect(transport);
      // From then on the client checks each result against its tool's output schema.
      await client.listTools();
      return client;
    },

    async mcpOverHttp({ url }, role, headers = role ? { Authorization: basic(role) } : {}) {
      const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
      return this.mcp(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }));
    },

    async httpServer(handle) {
      const server = createServer(handle);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      cleanUps.push(() => server.close().closeAllConnections());
      return `http://127.0.0.1:${server.address().port}`;
    },

    // An OpenID Connect issuer, and the key that signs its tokens.
    async issuer() {
      const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
      const url = await this.httpServer((request, response) => {
        const document = {
          '/.well-known/openid-configuration': { issuer: url, jwks_uri: `${url}/keys` },
          '/keys': { keys: [publicKey.export({ format: 'jwk' })] },
        }[request.url];
        response.writeHead(document ? 200 : 500).end(JSON.stringify(document));
      });
      return { url, privateKey };
    },

    // Queries of lab.ovens wait until the work ends. It gets a function that waits until so many do.
    async withOvensLocked(work) {
      const holder = await connect(name);
      const waiting = `SELECT count(*)::int FROM pg_stat_activity WHERE datname = $1 AND wait_event_type = 'Lock'`;
      try {
        await holder.query('BEGIN; LOCK lab.ovens');
        return await work((count) => until(async () => (await this.value(waiting, [name])) === count));
      } finally {
        await holder.end();
      }
    },
  };
}

export async function* eventsOf(response) {
  const decoder = new TextDecoder();
  let unread = '';
  for await (const chunk of response.body) {
    const blocks = (unread + decoder.decode(chunk, { stream: true })).split('\n\n');
    unread = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = /^event: (.+)\ndata: (.+)$/.exec(block);
      yield { event, data: JSON.parse(data) };
    }
  }
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function call(client, name, given = {}, options = undefined) {
  const { isError, content, structuredContent } = await client.callTool({ name, arguments: given }, undefined, options);
  assert.ok(!isError, content[0].text);
  return structuredContent;
}

export async function errorOf(client, name, given = {}) {
  const { isError, content } = await client.callTool({ name, arguments: given });
  assert.ok(isError, content[0].text);
  return JSON.parse(content[0].text).error;
}

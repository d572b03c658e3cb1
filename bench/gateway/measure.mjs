// What the gateway adds to a metric question, and whether concurrent roles stay apart. Fails if a target is missed.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';

const PROGRAM = new URL('../../gateway/bin/coa-gateway', import.meta.url);
const require = createRequire(PROGRAM);
const pg = require('pg');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

const HIGHEST_RATIO = 3;
const ROUNDS = Number(process.env.ROUNDS ?? 500);
const WARM_UP = Math.ceil(ROUNDS / 2);
const CLIENTS = 100;
const REQUESTS_EACH = Math.ceil(ROUNDS / 20);
const PASSWORD = 'secret';
const options = { now: '2026-06-15' };
const QUESTIONS = [
  ['demo_dealer_a', 'claim count last month'],
  ['demo_dealer_a', 'warranty cost by month this year'],
  ['demo_headquarters', 'claim count by product family'],
];

const closers = [];

async function startGateway() {
  const gateway = spawn(fileURLToPath(PROGRAM), ['serve', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  closers.push(() => gateway.kill());
  return String(await once(gateway.stdout, 'data'))
    .trim()
    .split(' ')
    .at(-1);
}

// Each of these makes a function from a question to its rows, on a connection of its own.
async function byDriver(user) {
  const client = new pg.Client({ user, password: PASSWORD });
  await client.connect();
  closers.push(() => client.end());
  return async (question) => (await client.query('SELECT * FROM coa.ask($1, $2)', [question, options])).rows[0].rows;
}

function poster(url, user, Accept) {
  const agent = new Agent({ keepAlive: true });
  closers.push(() => agent.destroy());
  const settings = {
    method: 'POST',
    agent,
    auth: `${user}:${PASSWORD}`,
    headers: { 'Content-Type': 'application/json', Accept },
  };
  return async (body) => {
    const [response] = await once(request(url, settings).end(JSON.stringify(body)), 'response');
    const reply = await text(response);
    assert.equal(response.statusCode, 200, reply);
    return JSON.parse(/^data: (.*)/m.exec(reply)?.[1] ?? reply);
  };
}

function byRest(user, url) {
  const post = poster(`${url}/api/v1/namespaces/manufacturer/ask`, user, 'application/json');
  return async (question) => (await post({ question, options })).rows;
}

const toolCall = (query) => ({ name: 'query', arguments: { query, options } });

function byMcpOverHttp(user, url) {
  const post = poster(`${url}/mcp`, user, 'application/json, text/event-stream');
  return async (question) =>
    (await post({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: toolCall(question) })).result.structuredContent
      .rows;
}

async function byMcpOverStdio(user) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...process.env, PGUSER: user, PGPASSWORD: PASSWORD };
  await client.connect(new StdioClientTransport({ command: fileURLToPath(PROGRAM), args: ['mcp'], env }));
  closers.push(() => client.close());
  return async (question) => (await client.callTool(toolCall(question))).structuredContent.rows;
}

const WAYS = { 'node-postgres': byDriver, REST: byRest, 'MCP, stdio': byMcpOverStdio, 'MCP, HTTP': byMcpOverHttp };
const quantile = (times, share) => [...times].sort((a, b) => a - b)[Math.floor(times.length * share)];
const line = (cells) => console.log(`| ${cells.join(' | ')} |`);

// The ways take turns, so that each meets the same load. Returns the highest ratio.
async function compare(url, role, question) {
  const askers = await Promise.all(Object.values(WAYS).map((way) => way(role, url)));
  const expected = await askers[0](question);
  assert.ok(expected.length > 0, question);
  const times = askers.map(() => []);
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const [at, ask] of askers.entries()) {
      const start = performance.now();
      const rows = await ask(question);
      if (round >= 0) times[at].push(performance.now() - start);
      assert.deepEqual(rows, expected);
    }
  }
  const [direct, ...others] = times.map((all) => quantile(all, 0.5));
  line([
    question,
    `${direct.toFixed(2)} ms`,
    ...others.map((time) => `${time.toFixed(2)} ms, ${(time / direct).toFixed(2)}×`),
  ]);
  return Math.max(...others) / direct;
}

async function crowd(url) {
  const question = 'claim count by dealer';
  const roles = ['demo_dealer_a', 'demo_dealer_b'];
  const own = await Promise.all(roles.map(async (role) => (await byDriver(role))(question)));
  assert.notDeepEqual(own[0], own[1]);

  const times = [];
  let [errors, foreign] = [0, 0];
  const began = performance.now();
  await Promise.all(
    Array.from({ length: CLIENTS }, async (_, client) => {
      const ask = (client < CLIENTS / 2 ? byRest : byMcpOverHttp)(roles[client % 2], url);
      for (let sent = 0; sent < REQUESTS_EACH; sent++) {
        const start = performance.now();
        await ask(question).then(
          (rows) => (foreign += !isDeepStrictEqual(rows, own[client % 2])),
          () => errors++,
        );
        times.push(performance.now() - start);
      }
    }),
  );
  const perSecond = (1000 * times.length) / (performance.now() - began);
  console.log(
    `\n${CLIENTS} clients of two roles, ${times.length} questions: ${errors} errors, ${foreign} answers with other rows than the role's`,
  );
  console.log(
    `${perSecond.toFixed(0)} a second, median ${quantile(times, 0.5).toFixed(0)} ms, 99th percentile ${quantile(times, 0.99).toFixed(0)} ms`,
  );
  return errors + foreign;
}

try {
  const url = await startGateway();
  line(['Question', ...Object.keys(WAYS)]);
  const ratios = [];
  for (const [role, question] of QUESTIONS) ratios.push(await compare(url, role, question));
  assert.equal(await crowd(url), 0);
  assert.ok(Math.max(...ratios) <= HIGHEST_RATIO, `a ratio is over ${HIGHEST_RATIO}`);
} finally {
  await Promise.all(closers.map((close) => close()));
}

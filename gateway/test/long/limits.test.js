// `make test-limits`: the gateway's limits at their defaults, just below and far above, with 3 GB of memory.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { basic, call, DEALER_A, DEALER_B, errorOf, fixture, HQ, LAB, MAKER } from '../support.js';

const [KB, MB] = [2 ** 10, 2 ** 20];
const SESSION = '/api/v1/session';
const OVENS = JSON.stringify({ query: 'TABLE ovens' });

const CONNECTIONS = `SELECT count(*)::int FROM pg_stat_activity WHERE datname = $1 AND state = 'active' AND usename <> current_user`;

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const countOf = (statuses, wanted) => statuses.filter((status) => status === wanted).length;

async function cappedGateway(db, args = []) {
  const gateway = await db.gateway(args);
  execFileSync('prlimit', [`--pid=${gateway.process.pid}`, `--data=${3072 * MB}`]);
  return gateway;
}

// fetch() gives up on a reply after 300 s.
async function statusOf({ url }, role, path, body, agent = false) {
  const headers = { Authorization: basic(role), 'Content-Type': 'application/json' };
  const request = http.request(url + path, { method: body ? 'POST' : 'GET', headers, agent });
  const [response] = await once(request.end(body), 'response');
  await once(response.resume(), 'end');
  return response.statusCode;
}

describe('the limits of the gateway', { concurrency: true }, () => {
  for (const [seconds, status] of [
    [290, 200],
    [3600, 504],
  ]) {
    describe(`on time, with a wait of ${seconds} s`, () => {
      const db = fixture();
      it(`answers ${status}`, async () => {
        const gateway = await cappedGateway(db);
        const query = JSON.stringify({ query: 'SELECT ?oven { ?oven a :Oven }' });
        const [answered] = await db.withOvensLocked(async () => {
          const request = statusOf(gateway, 'chemist', `${LAB}/functions/sparql`, query);
          await Promise.race([request, sleep(1000 * seconds, undefined, { ref: false })]);
          return [request];
        });
        assert.equal(await answered, status);
      });
    });
  }

  describe('on size and number', { concurrency: false }, () => {
    const db = fixture();
    let gateway;
    before(async () => (gateway = await cappedGateway(db, ['--trust-proxy', 'loopback'])));

    const status = async (...request) => (await gateway.request(...request)).status;

    it('bounds a body', async () => {
      const padded = (size) => OVENS.padEnd(size);
      assert.equal(await status('chemist', `${LAB}/sql`, { body: padded(16 * MB - KB) }), 200);
      assert.equal(await status('chemist', `${LAB}/sql`, { body: padded(400 * MB) }), 413);
      const signIn = (size) => JSON.stringify({ user: HQ, password: 'secret' }).padEnd(size);
      assert.equal(await status(null, SESSION, { body: signIn(4000) }), 200);
      assert.equal(await status(null, SESSION, { body: signIn(MB) }), 413);
    });

    it('bounds the URL and the headers', async () => {
      const asking = (size) => `/sparql/lab?query=ASK%7B%7D${'+'.repeat(size)}`;
      assert.equal(await statusOf(gateway, 'chemist', asking(16000)), 200);
      assert.equal(await statusOf(gateway, 'chemist', asking(60 * KB)), 431);
    });

    it('bounds a result', async () => {
      const rows = (size) => ({
        query: `SELECT repeat('x', 1000) FROM generate_series(1, ${Math.floor(size / 1030)})`,
      });
      assert.equal(await status('chemist', `${LAB}/sql`, { body: rows(63 * MB) }), 200);
      assert.equal(await status('chemist', `${LAB}/sql`, { body: rows(240 * MB) }), 422);
    });

    it('bounds a page', async () => {
      assert.equal(await status(HQ, `${MAKER}/metrics?limit=50000`), 200);
      assert.equal(await status(HQ, `${MAKER}/metrics?limit=5000000000`), 400);
      const client = await db.mcpOverHttp(gateway, 'chemist');
      await call(client, 'list_metrics', { maxResults: 10000 });
      assert.match(JSON.stringify(await errorOf(client, 'list_metrics', { maxResults: 5e9 })), /10000/);
    });

    it('bounds the requests that wait, and the connections of a role', async () => {
      const waited = await db.withOvensLocked(async (waiting) => {
        const requests = times(2000, () => statusOf(gateway, 'chemist', `${LAB}/functions/run_sql`, OVENS));
        let refused = 0;
        await new Promise((resolve) => requests.forEach((each) => each.then(() => ++refused === 1490 && resolve())));
        await waiting(10);
        return requests;
      });
      const statuses = await Promise.all(waited);
      assert.deepEqual([countOf(statuses, 200), countOf(statuses, 503)], [510, 1490]);
    });

    it('bounds the connections of all roles', async () => {
      for (const count of [19, 500]) {
        const roles = times(count, (n) => `lab_reader_${count}_${n % 19}`);
        for (const role of new Set(roles)) {
          await db.sql(`CREATE ROLE ${role} LOGIN PASSWORD 'secret' IN ROLE chemist`);
          assert.equal(await status(role, SESSION), 200);
        }
        const waited = await db.withOvensLocked(async (waiting) => {
          const requests = roles.map((role) => statusOf(gateway, role, `${LAB}/functions/run_sql`, OVENS));
          await waiting(Math.min(count, 20));
          await sleep(3000);
          assert.equal(await db.value(CONNECTIONS, [db.name]), Math.min(count, 20));
          return requests;
        });
        assert.deepEqual(await Promise.all(waited), Array(count).fill(200));
      }
    });

    it("bounds a role's rate", async () => {
      const agent = new http.Agent({ keepAlive: true, maxSockets: 8 });
      const statuses = await Promise.all(times(20000, () => statusOf(gateway, DEALER_A, '/api/v1/none', '', agent)));
      agent.destroy();
      assert.deepEqual(statuses.slice(0, 11990), Array(11990).fill(404));
      assert.ok(countOf(statuses, 429) > 0);
    });

    it('bounds the failed sign-ins of an address', async () => {
      const guess = (n) => ({ headers: { Authorization: basic(`role${n}`), 'X-Forwarded-For': '192.0.2.1' } });
      const statuses = await Promise.all(times(1000, (n) => status(null, SESSION, guess(n))));
      assert.deepEqual([countOf(statuses, 401), countOf(statuses, 429)], [100, 900]);
    });

    it('bounds the failed sign-ins of an address for one role', async () => {
      const guess = (n) => ({
        headers: { Authorization: basic('nobody', `guess ${n}`), 'X-Forwarded-For': '192.0.2.2' },
      });
      const statuses = await Promise.all(times(1000, (n) => status(null, SESSION, guess(n))));
      assert.deepEqual([countOf(statuses, 401), countOf(statuses, 429)], [10, 990]);
    });

    it("bounds a role's sessions", async () => {
      const cookies = [];
      for (let n = 0; n < 1000; n++) {
        const { headers } = await gateway.request(null, SESSION, { body: { user: DEALER_B, password: 'secret' } });
        cookies.push(headers.get('Set-Cookie').split(';')[0]);
      }
      const statuses = await Promise.all(cookies.map((Cookie) => status(null, SESSION, { headers: { Cookie } })));
      assert.deepEqual(statuses, [...Array(900).fill(401), ...Array(100).fill(200)]);
    });
  });
});

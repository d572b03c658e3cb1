import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { before, describe, it } from 'node:test';
import { TLSSocket } from 'node:tls';

import { Connection } from '../dist/server/database/connection.js';
import { Login } from '../dist/server/database/login.js';
import { serverOf } from '../dist/server/database/server.js';
import { certificate, DEALER_A, DEALER_B, fixture, HQ, LAB, MAKER, scratch, until } from './support.js';

const OVENS = { body: { query: 'SELECT id FROM ovens' } };

const SSL_REQUEST = Buffer.from('0000000804d2162f', 'hex');

// The cluster has only a Unix socket. This gives it a port, with TLS if there is a certificate, and notes which was used.
async function frontOfCluster(files) {
  const front = createServer(async (client) => {
    const [first] = await once(client, 'data');
    const cluster = connect(`${process.env.PGHOST}/.s.PGSQL.${process.env.PGPORT}`);
    front.wasEncrypted = Boolean(files) && first.equals(SSL_REQUEST);
    if (front.wasEncrypted) {
      client.write('S');
      client = new TLSSocket(client, { isServer: true, cert: readFileSync(files.cert), key: readFileSync(files.key) });
    } else {
      cluster.write(first);
    }
    pipeline(client, cluster, client, () => undefined);
  });
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  return front;
}

describe('connections', () => {
  const db = fixture();
  let gateway;
  before(async () => (gateway = await db.gateway(['--connections', '2'])));

  const backends = (what) =>
    db.value(`SELECT count(${what})::int FROM pg_stat_activity WHERE datname = $1 AND usename <> 'postgres'`, [
      db.name,
    ]);

  it('gives three roles their own rows and settings on two connections', async () => {
    await db.sql(`ALTER ROLE ${DEALER_B} IN DATABASE ${db.name} SET TimeZone = 'Asia/Seoul'`);
    const query = "SELECT max(id), to_char(now(), 'TZ') AS zone FROM dealers";
    const last = await db.value('SELECT max(id) FROM manufacturer.dealers');
    const expected = [
      [HQ, { max: last, zone: 'UTC' }],
      [DEALER_A, { max: 1, zone: 'UTC' }],
      [DEALER_B, { max: 2, zone: 'KST' }],
    ];
    await Promise.all(
      Array.from({ length: 30 }, async (_, n) => {
        const [role, row] = expected[n % 3];
        assert.deepEqual((await gateway.json(role, `${MAKER}/sql`, { query })).rows, [row]);
      }),
    );
    await until(async () => (await backends('*')) <= 2);
  });

  it('keeps room for others while one role is stuck', async () => {
    const stuck = await db.withOvensLocked(async (waiting) => {
      const requests = [1, 2, 3].map(() => gateway.request('chemist', `${LAB}/sql`, OVENS));
      await waiting(1);
      assert.equal((await gateway.request(HQ, `${MAKER}/metrics`)).status, 200);
      return requests;
    });
    assert.deepEqual(
      (await Promise.all(stuck)).map(({ status }) => status),
      [200, 200, 200],
    );
  });

  it('replaces connections that the server ends', async () => {
    await db.withOvensLocked(async (waiting) => {
      const request = gateway.request('chemist', `${LAB}/sql`, OVENS);
      await waiting(1);
      await backends('pg_terminate_backend(pid, 10000)');
      assert.equal((await request).status, 503);
    });
    for (const role of ['chemist', HQ]) assert.equal((await gateway.request(role, '/api/v1/namespaces')).status, 200);
  });

  it('cancels a query at the time limit', async () => {
    const hasty = await db.gateway(['--timeout', '1']);
    await db.withOvensLocked(async (waiting) => {
      const { status, error } = await hasty.request('chemist', `${LAB}/sql`, OVENS);
      assert.deepEqual([status, error.message], [504, 'the request took longer than 1 s']);
      await waiting(0);
    });
  });

  it('cancels its queries when it is stopped', async () => {
    await db.withOvensLocked(async (waiting) => {
      const dropped = assert.rejects(gateway.request('chemist', `${LAB}/sql`, OVENS));
      await waiting(1);
      await Promise.all([gateway.stop(), dropped, waiting(0)]);
    });
  });

  it('reads sslmode and its certificates as psql does', async () => {
    const [own, other] = [certificate(), certificate()];
    const [secure, plain] = await Promise.all([frontOfCluster(own), frontOfCluster()]);
    for (const [front, search, env, expected] of [
      [secure, '', {}, 'TLS'],
      [plain, '', {}, 'plain'],
      [plain, '', { PGSSLMODE: 'prefer' }, 'plain'],
      [plain, '?sslmode=require', {}, 'refused'],
      [secure, '', { PGSSLMODE: 'require' }, 'TLS'],
      [secure, '?sslmode=disable', { PGSSLMODE: 'require' }, 'plain'],
      [secure, '?sslmode=verify-full', { PGSSLROOTCERT: own.cert }, 'TLS'],
      [secure, '?sslmode=verify-ca', { PGSSLROOTCERT: other.cert }, 'refused'],
      [secure, '?sslrootcert=system', {}, 'refused'],
      [plain, `?host=${process.env.PGHOST}&port=${process.env.PGPORT}`, { PGSSLMODE: 'require' }, 'plain'],
    ]) {
      const server = serverOf(`postgresql://localhost:${front.address().port}/${db.name}${search}`, env);
      const outcome = await Connection.open(server, Login.configured(HQ, 'secret')).then(
        (connection) => connection.close().then(() => (front.wasEncrypted ? 'TLS' : 'plain')),
        () => 'refused',
      );
      assert.equal(outcome, expected, search + JSON.stringify(env));
    }
    assert.throws(() => serverOf(undefined, { PGSSLMODE: 'required' }), /sslmode must be one of/);
  });

  it("sends every role to psql's database where none is named", () => {
    assert.equal(serverOf(undefined, { PGUSER: 'shop' }).config.database, 'shop');
  });

  it('says that the database is down, and not that the password is wrong', async () => {
    const lonely = await db.gateway([], { PGHOST: scratch });
    for (let attempt = 0; attempt < 12; attempt++)
      assert.equal((await lonely.request(HQ, `${MAKER}/metrics`)).status, 503);
  });
});

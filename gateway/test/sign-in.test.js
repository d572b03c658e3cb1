import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { before, describe, it } from 'node:test';

import { basic, DEALER_A, DEALER_B, fixture, HQ, LAB, MAKER, until } from './support.js';

const SESSION = '/api/v1/session';

// fetch() keeps Host and Sec-Fetch-Mode for itself.
async function statusOf(url, options) {
  const [response] = await once(http.get(url, { agent: false, ...options }), 'response');
  return response.resume().statusCode;
}

describe('signing in with a password', () => {
  const db = fixture();
  let gateway;
  before(async () => {
    const args = '--recheck 1 --max-body 1 --public-url https://coa.example --allow-origin https://friend.example';
    // Nor may the gateway fall back on a user of its own.
    gateway = await db.gateway([...args.split(' '), '--trust-proxy', 'loopback'], { PGUSER: HQ, PGPASSWORD: 'secret' });
  });

  const withPassword = (user, password, headers) =>
    gateway.request(null, SESSION, { headers: { Authorization: basic(user, password), ...headers } });

  async function signIn(user, password = 'secret') {
    const { status, text, headers } = await gateway.request(null, SESSION, { body: { user, password } });
    assert.equal(status, 200, text);
    assert.match(headers.get('Set-Cookie'), /; HttpOnly; Secure; SameSite=Strict$/);
    return { Cookie: headers.get('Set-Cookie').split(';')[0] };
  }

  it('serves a stranger the health check and nothing else', async () => {
    assert.deepEqual(await gateway.json(null, '/health'), { status: 'ok' });
    const closed = [
      '/api/v1/openapi.json',
      `${MAKER}/metrics`,
      '/sparql/lab',
      '/mcp',
      '/assets/app.js',
      '/nowhere',
      '/.well-known/oauth-protected-resource',
    ];
    for (const path of closed) {
      const { status, headers } = await gateway.request(null, path);
      assert.deepEqual([status, headers.get('WWW-Authenticate')], [401, 'Basic realm="coa", charset="UTF-8"'], path);
    }
    assert.equal((await gateway.request(null, '/')).headers.get('Location'), '/sign-in');
    assert.equal((await gateway.request(null, '/sign-in/..%2findex.html')).status, 403);
  });

  it('keeps a session until sign-out', async () => {
    const headers = await signIn(DEALER_A);
    assert.deepEqual((await gateway.request(null, SESSION, { headers })).json, { role: DEALER_A });
    assert.equal((await gateway.request(null, SESSION, { headers, method: 'DELETE' })).status, 204);
    const after = await gateway.request(null, `${MAKER}/metrics`, { headers });
    assert.deepEqual([after.status, after.headers.get('WWW-Authenticate')], [401, null]);
  });

  it('takes any name and password that PostgreSQL does', async () => {
    await db.sql(`CREATE ROLE "김 O'Neil" LOGIN PASSWORD '비밀:번호'`);
    assert.deepEqual((await withPassword("김 O'Neil", '비밀:번호')).json, { role: "김 O'Neil" });
  });

  it('gives one answer to all wrong credentials, though the role has a connection in the pool', async () => {
    await gateway.json(HQ, `${MAKER}/metrics`);
    const wrong = [
      [HQ, 'wrong'],
      [HQ, ''],
      ['', 'secret'],
      ['nobody', 'secret'],
      [`${HQ}\0application_name\0x`, 'secret'],
    ];
    for (const [user, password] of wrong) {
      const { status, error } = await withPassword(user, password);
      assert.deepEqual([status, error.message], [401, 'the user name or password is wrong'], user);
    }
  });

  it('refuses a role whose password the server does not ask for', async () => {
    const { status, error } = await withPassword('postgres', 'anything');
    assert.equal(status, 401);
    assert.match(error.hint, /pg_hba\.conf/);
    await until(() => gateway.log.includes('the server did not ask for the password'));
  });

  it('notices a changed password', async () => {
    await db.sql("CREATE ROLE leaver LOGIN PASSWORD 'secret'");
    const headers = await signIn('leaver');
    await db.sql("ALTER ROLE leaver PASSWORD 'other'");
    await until(async () => (await gateway.request(null, '/api/v1/namespaces', { headers })).status === 401);
    assert.equal((await withPassword('leaver', 'secret')).status, 401);
    await db.sql("ALTER ROLE leaver PASSWORD 'secret'");
    assert.equal((await gateway.request(null, SESSION, { headers })).status, 401);
  });

  it('checks a password again while the role has all its connections in use', async () => {
    const small = await db.gateway(['--connections', '2', '--recheck', '1']);
    const logins = () =>
      db.value("SELECT max(backend_start)::text FROM pg_stat_activity WHERE datname = $1 AND usename = 'chemist'", [
        db.name,
      ]);
    const { stuck } = await db.withOvensLocked(async (waiting) => {
      const stuck = small.request('chemist', `${LAB}/sql`, { body: { query: 'TABLE ovens' } });
      await waiting(1);
      const first = await logins();
      await until(async () => (await small.json('chemist', SESSION)) && (await logins()) !== first);
      return { stuck };
    });
    assert.equal((await stuck).status, 200);
  });

  it('stops checking passwords after ten failures from an address, but not its sessions', async () => {
    const from = { 'X-Forwarded-For': '192.0.2.1' };
    const session = await signIn(DEALER_B);
    const guesses = await Promise.all(Array.from({ length: 15 }, (_, n) => withPassword(DEALER_B, `guess ${n}`, from)));
    assert.deepEqual(guesses.map(({ status }) => status).sort(), [...Array(10).fill(401), ...Array(5).fill(429)]);
    assert.equal((await withPassword(DEALER_B, 'secret', from)).status, 429);
    assert.equal((await withPassword(DEALER_B, 'secret')).status, 200);
    assert.equal((await gateway.request(null, SESSION, { headers: { ...session, ...from } })).status, 200);
  });

  it('checks Host, Origin and where a browser says that a request comes from', async () => {
    const session = await signIn(HQ);
    const fetched = (site, mode) => ({ 'Sec-Fetch-Site': site, 'Sec-Fetch-Mode': mode });
    for (const [headers, expected] of [
      [{ Host: 'coa.example' }, 200],
      [{ Host: 'localhost:1234' }, 200],
      [{ Host: 'other.example' }, 403],
      [{ Origin: gateway.url, ...fetched('same-origin', 'cors') }, 200],
      [{ Origin: 'https://coa.example' }, 200],
      [{ Origin: 'http://127.0.0.1:1' }, 403],
      [{ Origin: 'null' }, 403],
      [fetched('same-site', 'no-cors'), 403],
      [{ Origin: 'https://friend.example', ...fetched('same-site', 'cors') }, 401],
      [{ Origin: 'https://friend.example', ...fetched('cross-site', 'cors'), Authorization: basic(HQ) }, 200],
    ]) {
      assert.equal(
        await statusOf(gateway.url + SESSION, { headers: { ...session, ...headers } }),
        expected,
        JSON.stringify(headers),
      );
    }
    const { status, headers } = await gateway.request(null, '/mcp', {
      method: 'OPTIONS',
      headers: { Origin: 'https://friend.example' },
    });
    assert.deepEqual([status, headers.get('Access-Control-Allow-Origin')], [204, 'https://friend.example']);
  });

  it('limits the size of a body', async () => {
    const { status, error } = await gateway.request(HQ, `${MAKER}/ask`, { body: { question: 'x'.repeat(2 ** 20) } });
    assert.deepEqual([status, error.sqlstate], [413, '54000']);
    assert.equal(
      (await gateway.request(null, SESSION, { body: { user: HQ, password: 'x'.repeat(5000) } })).status,
      413,
    );
  });

  it("limits each role's rate", async () => {
    const limited = await db.gateway(['--rate-limit', '2']);
    const statuses = [];
    for (const role of [HQ, HQ, HQ, DEALER_A]) statuses.push((await limited.request(role, SESSION)).status);
    assert.deepEqual(statuses, [200, 200, 429, 200]);
  });
});

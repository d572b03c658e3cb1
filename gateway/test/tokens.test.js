import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';

import { call, DEALER_A, fixture, HQ, MAKER, scratchFile } from './support.js';

describe('signing in with a bearer token', () => {
  const db = fixture();
  let gateway, issuer, privateKey, args;

  before(async () => {
    ({ url: issuer, privateKey } = await db.issuer());
    const roles = { staff: HQ, 'dealer-a': DEALER_A, lab: 'chemist', quality: 'approver' };
    const roleMap = scratchFile(`\uFEFF${JSON.stringify(roles, null, 1).replaceAll('\n', '\r\n')}`);
    args = ['--issuer', issuer, '--audience', 'coa', '--role-claim', 'groups', '--role-map', roleMap];
    const PGPASSFILE = scratchFile([HQ, DEALER_A, 'approver'].map((role) => `*:*:*:${role}:secret\n`).join(''));
    gateway = await db.gateway([...args, '--advertise-issuer'], { PGPASSFILE });
  });

  const claimsOf = (changes) => ({
    iss: issuer,
    aud: 'coa',
    sub: 'ann',
    groups: ['dealer-a'],
    exp: Date.now() / 1000 + 600,
    ...changes,
  });
  const sign = (changes, key = privateKey, alg = 'ES256') =>
    new SignJWT(claimsOf(changes)).setProtectedHeader({ alg }).sign(key);
  const request = async (token, path = '/api/v1/session', body = undefined, to = gateway) =>
    to.request(null, path, { body, headers: { Authorization: `Bearer ${await token}` } });

  it('logs in as the first role that the claim is mapped to', async () => {
    assert.deepEqual((await request(sign({ groups: ['other', 'dealer-a', 'staff'] }))).json, { role: HQ });
    const { json } = await request(sign({ groups: 'dealer-a' }), `${MAKER}/sql`, { query: 'SELECT id FROM dealers' });
    assert.deepEqual(json.rows, [{ id: 1 }]);
    const users =
      'SELECT array_agg(DISTINCT usename::text) FROM pg_stat_activity WHERE (datname, application_name) = ($1, $2)';
    assert.deepEqual(await db.value(users, [db.name, 'coa-gateway']), [DEALER_A, HQ]);
  });

  it('has no way to change role', async () => {
    for (const query of [`SET ROLE ${HQ}`, 'RESET ROLE', `SELECT set_config('role', '${HQ}', false)`]) {
      assert.equal((await request(sign(), `${MAKER}/sql`, { query })).error.sqlstate, '42501', query);
    }
  });

  it('refuses a token that is not in order', async () => {
    for (const [what, token] of Object.entries({
      expired: sign({ exp: Date.now() / 1000 - 600 }),
      endless: sign({ exp: undefined }),
      "another issuer's": sign({ iss: 'https://other.example' }),
      "another audience's": sign({ aud: 'other' }),
      "another key's": sign({}, (await generateKeyPair('ES256')).privateKey),
      'of a shared secret': sign({}, new Uint8Array(32), 'HS256'),
      unsigned: new UnsecuredJWT(claimsOf()).encode(),
      'no JWT': 'abc',
    })) {
      const { status, headers } = await request(token);
      assert.equal(status, 401, what);
      assert.match(headers.get('WWW-Authenticate'), /^Bearer /);
    }
  });

  it('never takes a role from the token itself', async () => {
    for (const groups of [['postgres'], HQ, 'constructor', undefined]) {
      assert.equal((await request(sign({ groups }))).status, 403);
    }
  });

  it('says so when the fault is in its own set-up', async () => {
    const { status, error } = await request(sign({ groups: 'lab' }));
    assert.equal(status, 503);
    assert.match(error.detail, /password file/);
    const keyless = await db.gateway([...args, '--jwks-url', `${issuer}/broken`]);
    assert.match((await request(sign(), undefined, undefined, keyless)).error.message, /issuer's keys/);
  });

  it("lets another person approve an agent's action, but not its own user under a second role", async () => {
    await db.sql(`SET coa.namespace = manufacturer;
      CREATE ROLE approver LOGIN PASSWORD 'secret' IN ROLE ${HQ};
      CREATE FUNCTION public.hold(target_key jsonb, arguments jsonb) RETURNS void LANGUAGE sql
        AS $$ UPDATE manufacturer.lots SET status = 'I' WHERE id = (target_key ->> 'id')::integer $$;
      SELECT coa.define_action('{name: hold, version: 1, target: Lot, execute: {function: public.hold}, irreversible: true,
        blast_radius: {max_targets: 1}, approver: approver, promotion_gate: {min_shadow_days: 0, min_samples: 0}}');
      SELECT coa.promote_action('hold')`);
    const agent = await db.mcpOverHttp(gateway, null, { Authorization: `Bearer ${await sign({ groups: 'staff' })}` });
    const [{ name }] = (await call(agent, 'list_actions')).rows;
    const { run, status } = await call(agent, 'propose_action', { name, targets: ['lots/1'] });
    assert.equal(status, 'awaiting_approval');

    const verdict = { run, approve: true, options: { on_behalf_of: 'someone else' } };
    const approve = (sub) => request(sign({ sub, groups: 'quality' }), `${MAKER}/functions/review_action`, verdict);
    assert.equal((await approve('ann')).status, 403);
    assert.equal((await approve('bob')).json.result, 'succeeded');
    assert.equal((await call(agent, 'list_action_runs', { run })).rows[0].status, 'succeeded');
    assert.equal(await db.value('SELECT status FROM manufacturer.lots WHERE id = 1'), 'I');
  });

  it('names its issuer when told to', async () => {
    const metadata = await gateway.json(null, '/.well-known/oauth-protected-resource/mcp');
    assert.deepEqual([metadata.resource, metadata.authorization_servers], [`${gateway.url}/mcp`, [issuer]]);
  });
});

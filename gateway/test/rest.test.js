import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { Validator } from '@seriousme/openapi-schema-validator';

import { collect, DEALER_A, eventsOf, fixture, HQ, LAB, MAKER, until } from './support.js';

const CSV = { Accept: 'text/csv' };
const EVENTS = { Accept: 'text/event-stream' };

describe('REST', () => {
  const db = fixture();
  let gateway;
  before(async () => (gateway = await db.gateway(['--max-result', '1'])));

  it("answers a question from each role's own rows", async () => {
    const count = async (role) => (await gateway.json(role, `${MAKER}/ask`, { question: '클레임 건수' })).rows;
    const own = await db.value('SELECT count(*)::int FROM manufacturer.warranty_claims WHERE dealer_id = 1');
    assert.deepEqual(await count(HQ), [{ claim_count: 2000 }]);
    assert.deepEqual(await count(DEALER_A), [{ claim_count: own }]);
  });

  it('streams the steps, then the result and the chart', async () => {
    const response = await gateway.fetch(HQ, `${MAKER}/ask`, {
      body: { question: 'claim count by region' },
      headers: EVENTS,
    });
    const events = await collect(eventsOf(response));
    assert.match(events.map(({ event }) => event).join(' '), /^(step )+result chart$/);
    const [result, chart] = events.splice(-2).map(({ data }) => data);
    const brief = ({ step, status }) => [step, status];
    assert.deepEqual(
      events.map(({ data }) => brief(data)),
      result.trace.map(brief),
    );
    assert.deepEqual(chart.data.values, result.rows);
  });

  it('sends a step while the question runs, and cancels it when the client goes', async () => {
    await gateway.json('chemist', `${LAB}/ask`, { question: 'oven count' });
    await db.withOvensLocked(async (waiting) => {
      const client = new AbortController();
      const request = { body: { question: 'oven count' }, headers: EVENTS, signal: client.signal };
      const first = await eventsOf(await gateway.fetch('chemist', `${LAB}/ask`, request)).next();
      assert.equal(first.value.event, 'step');
      await waiting(1);
      client.abort();
      await waiting(0);
    });
    assert.deepEqual((await gateway.json('chemist', `${LAB}/ask`, { question: 'oven count' })).rows, [
      { oven_count: 1 },
    ]);
  });

  it('ends a stream with an error, or fails before it starts', async () => {
    const request = { body: { question: 'oven count' }, headers: EVENTS };
    await gateway.json('chemist', `${LAB}/ask`, request.body);
    const events = await db.withOvensLocked(async (waiting) => {
      const response = await gateway.fetch('chemist', `${LAB}/ask`, request);
      await waiting(1);
      await db.sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE datname = $1 AND usename = 'chemist'", [
        db.name,
      ]);
      return collect(eventsOf(response));
    });
    assert.deepEqual([events.at(-1).event, events.at(-1).data.error.sqlstate], ['error', '57014']);
    assert.equal((await gateway.request(HQ, `${LAB}/ask`, request)).status, 403);
  });

  it('keeps a conversation', async () => {
    const { result: conversation } = await gateway.json(HQ, `${MAKER}/functions/create_conversation`, {
      title: 'Claims',
    });
    const questions = ['claim count in 2026', 'and in 2025?'];
    for (const question of questions) await gateway.json(HQ, `${MAKER}/ask`, { question, options: { conversation } });
    const turns = `${MAKER}/views/conversation_turns?conversation=${conversation}&select=question,status&order=turn`;
    assert.deepEqual(
      (await gateway.json(HQ, turns)).rows,
      questions.map((question) => ({ question, status: 'answered' })),
    );
    assert.deepEqual((await gateway.json(DEALER_A, turns)).rows, []);
  });

  it('lists and computes metrics, with the columns in order', async () => {
    assert.ok((await gateway.json(HQ, `${MAKER}/metrics`)).rows.some(({ name }) => name === 'claim_count'));
    const { rows: dimensions } = await gateway.json(HQ, `${MAKER}/metrics/claim_count/dimensions`);
    assert.ok(dimensions.some(({ dimension }) => dimension === 'dealers.region'));

    const query = {
      metrics: ['claim_count AS n'],
      dimensions: ['dealers.region'],
      options: { order: 'n desc', limit: 2 },
    };
    const { columns, rows, sql } = await gateway.json(HQ, `${MAKER}/metrics/query`, query);
    assert.deepEqual(columns, [
      { name: 'region', type: 'text' },
      { name: 'n', type: 'bigint' },
    ]);
    assert.deepEqual(
      rows,
      (await db.sql(sql)).rows.map(({ region, n }) => ({ region, n: Number(n) })),
    );
  });

  it('loses no digit of a number, coming or going', async () => {
    const body = '{"query": "SELECT ?id ?weight { [] :id ?id ; :weight ?weight }", "params": {"id": 9007199254740993}}';
    const { text } = await gateway.request('chemist', `${LAB}/functions/sparql`, { body });
    assert.match(text, /^\{"rows":\[\{"id": 9007199254740993, "weight": 12345678901234567890\.123456789\}\]/);
    const streamed = await gateway.request('chemist', `${LAB}/ask`, {
      body: { question: 'total weight' },
      headers: EVENTS,
    });
    assert.match(streamed.text, /"total_weight": 12345678901234567888\.623456789/);
  });

  it('gives CSV in which text stays text and numbers stay numbers', async () => {
    const body = { metrics: ['total_weight AS "=sum"'], dimensions: ['samples.id', 'samples.note'] };
    const { text, headers } = await gateway.request('chemist', `${LAB}/metrics/query`, { body, headers: CSV });
    assert.equal(headers.get('Content-Type'), 'text/csv; charset=utf-8');
    assert.deepEqual(text.split('\r\n'), [
      "\uFEFFid,note,'=sum",
      '2,"두 줄,\n""인용""",-1.50',
      "3,'-2+3,",
      `9007199254740993,"'=HYPERLINK(""http://example.com"")",12345678901234567890.123456789`,
      '',
    ]);
    const asked = (question) => gateway.request(HQ, `${MAKER}/ask`, { body: { question }, headers: CSV });
    assert.equal((await asked('claim count')).text, '\uFEFFclaim_count\r\n2000\r\n');
    assert.equal((await asked('flibber jabber')).status, 422);
  });

  it('pages through a view', async () => {
    const path = `${MAKER}/views/properties`;
    const { rows: all } = await gateway.json(HQ, `${path}?class=Lot&class=Dealer`);
    assert.deepEqual(new Set(all.map((row) => row.class)), new Set(['Lot', 'Dealer']));
    const paged = [];
    for (let query = '?class=Lot&class=Dealer&limit=3'; query;) {
      const { json, headers } = await gateway.request(HQ, path + query);
      paged.push(...json.rows);
      query = /^<(.+)>; rel="next"$/.exec(headers.get('Link'))?.[1];
      assert.equal(json.next_offset, query ? paged.length : null);
    }
    assert.deepEqual(paged, all);
    assert.deepEqual((await gateway.json(DEALER_A, '/api/v1/namespaces?select=name,level')).rows, [
      { name: 'manufacturer', level: 'reader' },
    ]);
  });

  it('reads every view of coa', async () => {
    for (const view of await db.value("SELECT array_agg(viewname::text) FROM pg_views WHERE schemaname = 'coa'")) {
      const { status, text } = await gateway.request(HQ, `/api/v1/views/${view}?limit=1`);
      assert.ok(status === 200 || status === 403, `${view}: ${text}`);
    }
  });

  it('calls a function with lists, objects and text that looks like SQL', async () => {
    const words = { description: "'); DROP TABLE lab.samples; --", synonyms: ['a "b"', 'c,d', '메모'] };
    await gateway.json('chemist', `${LAB}/functions/annotate`, {
      target: 'samples.note',
      meanings: { x: 'y' },
      ...words,
    });
    const { rows } = await gateway.json('chemist', `${LAB}/views/columns?column_name=note&select=description,synonyms`);
    assert.deepEqual(rows, [words]);
    const revoked = await gateway.json('chemist', `${LAB}/functions/revoke_access`, { role: HQ });
    assert.equal(revoked.result, null);
    assert.match(revoked.notices[0].message, /has no grant/);
  });

  it('runs a scan as a job, and reviews what it found all or nothing', async () => {
    await db.sql('CREATE TABLE lab.flasks (id int PRIMARY KEY); CREATE TABLE lab.junk (id int)');
    const started = await gateway.request('chemist', `${LAB}/jobs`, { body: { kind: 'scan' } });
    assert.equal(started.status, 202, started.text);
    const job = `${LAB}/jobs/${started.json.job}`;
    await until(async () => (await gateway.json('chemist', job)).status === 'succeeded');
    assert.deepEqual(await gateway.json('chemist', `${job}/cancel`, {}), { cancelled: false });
    assert.equal((await gateway.request('chemist', `${job}/retry`, { body: {} })).status, 409);
    assert.equal((await gateway.request('chemist', job, { method: 'DELETE' })).status, 204);
    assert.equal((await gateway.request('chemist', job)).status, 404);

    const pending = async () =>
      (await gateway.json('chemist', `${LAB}/review?kind=table&order=target`)).rows.map(({ id }) => id);
    const [flasks, junk] = await pending();
    const review = (body) => gateway.request('chemist', `${LAB}/review`, { body });
    assert.equal((await review({ approve: [flasks], reject: [0] })).status, 404);
    assert.equal((await review({ approve: [flasks], reject: [String(flasks)] })).status, 400);
    assert.deepEqual(await pending(), [flasks, junk]);
    assert.deepEqual((await review({ approve: [flasks], reject: [String(junk)] })).json, { changed: 4 });

    const { job: proposal } = await gateway.json('chemist', `${LAB}/jobs`, { kind: 'induce' });
    await gateway.json('chemist', `${LAB}/functions/wait_for_job`, { job: proposal });
    const { rows } = await gateway.json('chemist', `${LAB}/functions/diff`, { proposal });
    assert.deepEqual(
      rows.filter(({ kind }) => kind === 'class').map(({ term }) => term),
      [':Flask'],
    );
  });

  const deep = `{"question": "x", "options": {"a": ${'['.repeat(1e5)}${']'.repeat(1e5)}}}`;
  // prettier-ignore
  const faults = [
    ['a hidden namespace', `${LAB}/metrics`, {}, 403, '42501', /does not exist, or/],
    ["a steward's call", `${MAKER}/review`, { body: { approve: [1] } }, 403, '42501', /level steward/],
    ['an unknown metric', `${MAKER}/metrics/claim_cont/dimensions`, {}, 404, '42704', /claim_count/],
    ['an unknown option', `${MAKER}/ask`, { body: { question: 'x', options: { max_row: 1 } } }, 400, '22023', /max_rows/],
    ['an unknown member', `${MAKER}/ask`, { body: { query: 'x' } }, 400, '22023', /question/],
    ['an unknown argument', `${MAKER}/functions/sparql`, { body: { q: 'x' } }, 400, '22023', /query text, \[params/],
    ['a second namespace', `${MAKER}/functions/drift`, { body: { namespace: 'lab' } }, 400, '22023', /namespace/],
    ['a function of the server', `${MAKER}/functions/set_config`, { body: {} }, 404, '42883', /no function/],
    ['a view of the server', `${MAKER}/views/pg_roles`, {}, 404, '42P01', /no view/],
    ['an unknown column', `${MAKER}/metrics?order=1;--`, {}, 400, '22023', /Its columns are/],
    ['a bad limit', `${MAKER}/metrics?limit=-1`, {}, 400, '22023', /limit/],
    ['a write', `${MAKER}/sql`, { body: { query: 'DELETE FROM dealers' } }, 403, '42501', /SELECT/],
    ['a NUL', `${MAKER}/ask`, { body: { question: 'a\0' } }, 400, '22P05', /u0000/],
    ['broken JSON', `${MAKER}/ask`, { body: '{"question"' }, 400, '22023', /not JSON/],
    ['deep JSON', `${MAKER}/ask`, { body: deep }, 422, '54001', /depth/],
    ['a form', `${MAKER}/ask`, { body: 'a=b', headers: { 'Content-Type': 'text/plain' } }, 415, null, /Content-Type/],
    ['an unknown format', `${MAKER}/metrics`, { headers: { Accept: 'image/png' } }, 406, null, /text\/csv/],
    ['the wrong method', `${MAKER}/ask`, {}, 405, null, /POST/],
    ['a broken path', '/api/v1/namespaces/%E0/metrics', {}, 400, null, /decode/],
    ['an unknown path', '/api/v2', {}, 404, null, /openapi/],
    ['a huge result', `${MAKER}/sql`, { body: { query: "SELECT repeat('x', 2000000)" } }, 422, '54000', /1 MB/],
  ];
  for (const [what, path, options, status, sqlstate, words] of faults) {
    it(`says what is wrong with ${what}`, async () => {
      const reply = await gateway.request(DEALER_A, path, options);
      assert.deepEqual([reply.status, reply.error?.sqlstate], [status, sqlstate], reply.text);
      assert.match(reply.text, words);
    });
  }

  it('describes itself in valid OpenAPI', async () => {
    const description = await gateway.json(HQ, '/api/v1/openapi.json');
    assert.deepEqual(await new Validator().validate(description), { valid: true });
    const { content } = description.paths['/namespaces/{namespace}/ask'].post.responses[200];
    const answer = await gateway.json(HQ, `${MAKER}/ask`, { question: 'claim count' });
    assert.deepEqual(Object.keys(content['application/json'].schema.properties).sort(), Object.keys(answer).sort());
  });
});

import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

import { call, DEALER_A, DEALER_B, errorOf, fixture, PROGRAM } from './support.js';

describe('MCP', () => {
  const db = fixture();
  const dealers = {};
  const chemists = {};
  let gateway;

  const overStdio = (args, env) =>
    db.mcp(
      new StdioClientTransport({
        command: PROGRAM,
        args: ['mcp', ...args],
        env: { ...db.env, ...env },
        stderr: 'ignore',
      }),
    );

  before(async () => {
    gateway = await db.gateway();
    [dealers.stdio, dealers.http, chemists.stdio, chemists.http] = await Promise.all([
      overStdio([], { PGUSER: DEALER_A, PGPASSWORD: 'secret' }),
      db.mcpOverHttp(gateway, DEALER_B),
      overStdio([`postgresql://chemist:secret@/${db.name}`], { PGDATABASE: 'other' }),
      db.mcpOverHttp(gateway, 'chemist'),
    ]);
  });

  for (const [transport, dealer] of [
    ['stdio', 1],
    ['http', 2],
  ]) {
    it(`answers from the role's own rows over ${transport}, with progress`, async () => {
      const steps = [];
      const onprogress = ({ message }) => steps.push(message);
      const answer = await call(
        dealers[transport],
        'query',
        { query: 'claim count', namespaceId: null },
        { onprogress },
      );
      const own = await db.value('SELECT count(*)::int FROM manufacturer.warranty_claims WHERE dealer_id = $1', [
        dealer,
      ]);
      assert.deepEqual(answer.rows, [{ claim_count: own }]);
      // The client drops a notification that it reads together with the result.
      assert.deepEqual(steps, answer.trace.map(({ step, status }) => `${step}: ${status}`).slice(0, steps.length));
    });

    it(`cancels a call over ${transport}`, async () => {
      await call(chemists[transport], 'query', { query: 'oven count' });
      await db.withOvensLocked(async (waiting) => {
        const user = new AbortController();
        const cancelled = assert.rejects(
          call(chemists[transport], 'query', { query: 'oven count' }, { signal: user.signal }),
        );
        await waiting(1);
        user.abort();
        await Promise.all([cancelled, waiting(0)]);
      });
    });
  }

  it('tells of a step while the question runs', async () => {
    const { answer } = await db.withOvensLocked(
      () =>
        new Promise((resolve) => {
          const answer = call(
            chemists.http,
            'query',
            { query: 'oven count' },
            { onprogress: () => resolve({ answer }) },
          );
        }),
    );
    assert.deepEqual((await answer).rows, [{ oven_count: 1 }]);
  });

  it('needs a sign-in over HTTP', async () => {
    await assert.rejects(db.mcpOverHttp(gateway, null), { code: 401 });
  });

  it('lists tools with output schemas, of which two write', async () => {
    const { tools } = await dealers.stdio.listTools();
    const names = tools.map(({ name }) => name);
    for (const name of 'query list_metrics describe_schema translate_sparql rag_retrieval graph_traversal'.split(' ')) {
      assert.ok(names.includes(name), name);
    }
    assert.ok(tools.every(({ outputSchema }) => outputSchema.type === 'object'));
    assert.deepEqual(tools[names.indexOf('query')].inputSchema.required, ['query']);
    const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
    assert.deepEqual(writing, ['propose_action', 'record_assertion']);
  });

  it('leads an agent with no model in coa from a declined question to rows', async () => {
    const agent = dealers.stdio;
    const query = 'Which batches were yanked off the market?';
    assert.match((await call(agent, 'query', { query })).next, /describe_schema/);

    const { sparql, remark, schema } = await call(agent, 'translate_sparql', { query });
    assert.equal(sparql, null);
    assert.match(remark, /yanked/);
    const [lot] = schema.classes;
    const status = lot.properties.find(({ meanings }) => meanings);
    const code = Object.keys(status.meanings).find((key) => status.meanings[key].includes('recalled'));

    const written = `SELECT ?number { [] a :${lot.name} ; :${status.name} "${code}" ; :lotNumbr ?number } ORDER BY ?number`;
    const { hint } = await errorOf(agent, 'translate_sparql', { query: written });
    const mended = written.replace(':lotNumbr', /:\w+/.exec(hint)[0]);
    const { sql } = await call(agent, 'translate_sparql', { query: mended });
    const { rows } = await call(agent, 'run_sparql', { query: mended });
    assert.ok(rows.some(({ number }) => number === 'L-2231'));
    assert.deepEqual(rows, (await db.sql(sql)).rows);
  });

  it('translates a question that it can read without running it', async () => {
    const { sql, reading, schema } = await call(dealers.http, 'translate_sparql', {
      query: 'How many lots are recalled?',
    });
    assert.match(reading, /recalled/);
    assert.equal(await db.value(sql), await db.value("SELECT count(*) FROM manufacturer.lots WHERE status = 'R'"));
    assert.equal(schema.classes[0].name, 'Lot');
  });

  it('has the model of the namespace write SPARQL, where there is one', async () => {
    const query = 'SELECT ?id { [] a :Oven ; :id ?id }';
    const url = await db.httpServer((_request, response) => {
      const content = `READING: the ids of ovens\n${query}`;
      response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] }));
    });
    await db.sql(
      "SELECT coa.add_model('scripted', 'openai', $1, 'any'), coa.use_model('scripted', 'chat', namespace => 'lab')",
      [`${url}/v1`],
    );
    const translation = await call(chemists.http, 'translate_sparql', { query: 'List the ovens' });
    await db.sql("SELECT coa.use_model(NULL, 'chat', namespace => 'lab')");
    assert.deepEqual([translation.sparql, translation.schema], [query, undefined], translation.remark);
  });

  it('describes classes by page, by name and by search', async () => {
    const names = async (given) => (await call(dealers.http, 'describe_schema', given)).classes.map(({ name }) => name);
    const all = await names({});
    assert.equal(all.length, 8);
    assert.deepEqual([...(await names({ maxResults: 5 })), ...(await names({ offset: 5 }))], all);
    assert.deepEqual(await names({ search: '대리점' }), ['Dealer']);

    await db.sql("SELECT coa.set_filter('shipments', 'quantity > 0', namespace => 'manufacturer')");
    const [shipment] = (await call(dealers.http, 'describe_schema', { classes: [':Shipment'] })).classes;
    assert.deepEqual([shipment.table, shipment.key], ['manufacturer.shipments', ['id']]);
    assert.match(shipment.filter, /quantity > 0/);
    assert.deepEqual(
      shipment.joins.find(({ columns }) => columns[0] === 'lot_id'),
      { columns: ['lot_id'], to_table: 'manufacturer.lots', to_columns: ['id'] },
    );
    assert.equal(shipment.properties.find(({ name }) => name === 'lot').range, ':Lot');
  });

  it('lists and computes metrics, page by page', async () => {
    const agent = dealers.http;
    const first = await call(agent, 'list_metrics', { maxResults: 1 });
    assert.deepEqual([first.rows[0].name, first.next_offset], ['claim_amount', 1]);
    const { rows: dimensions } = await call(agent, 'list_dimensions', { metric: 'claim_amount' });
    const { dimension } = dimensions.find(({ dimension }) => dimension === 'warranty_claims.status');
    const given = { metrics: ['claim_amount'], dimensions: [dimension], order: 'status desc', maxResults: 2 };
    const pages = [
      await call(agent, 'query_metrics', given),
      await call(agent, 'query_metrics', { ...given, offset: 2 }),
    ];
    assert.deepEqual(
      pages.map(({ rows, next_offset }) => [rows.map(({ status }) => status), next_offset]),
      [
        [['P', 'O'], 2],
        [['D'], null],
      ],
    );
  });

  it('keeps every digit', async () => {
    const query = 'SELECT id, weight FROM samples WHERE weight IS NOT NULL ORDER BY id';
    const { structuredContent, content } = await chemists.stdio.callTool({ name: 'run_sql', arguments: { query } });
    assert.deepEqual(structuredContent.rows, [
      { id: 2, weight: -1.5 },
      { id: '9007199254740993', weight: '12345678901234567890.123456789' },
    ]);
    assert.match(content[0].text, /"id": 9007199254740993,/);
  });

  it('gives errors and notices that say what to change', async () => {
    const agent = dealers.stdio;
    for (const [tool, given, sqlstate, words] of [
      ['query', { question: 'x' }, '22023', /arguments of query are: query, namespaceId/],
      ['list_metrics', { namespaceId: 'manufactory' }, '42501', /Did you mean .*manufacturer/],
      ['query_metrics', { metrics: ['claim_cont'] }, '42704', /claim_count/],
      ['describe_schema', { classes: ['Nothing'] }, '42704', /search/],
      ['run_sql', { query: 'SELECT regoin FROM dealers' }, '42703', /region/],
    ]) {
      const error = await errorOf(agent, tool, given);
      assert.equal(error.sqlstate, sqlstate, error.message);
      assert.match(error.hint, words);
    }
    const { notices } = await call(agent, 'run_sparql', { query: 'SELECT * { ?x :region ?r ; :lotNumber ?n }' });
    assert.equal(notices.length, 1);
    await assert.rejects(agent.callTool({ name: 'nothing' }), { code: -32602 });
  });

  it('starts with a wrong password, and tells the agent', async () => {
    const { sqlstate, detail } = await errorOf(
      await overStdio([], { PGUSER: DEALER_A, PGPASSWORD: 'wrong' }),
      'list_metrics',
    );
    assert.equal(sqlstate, '28P01');
    assert.match(detail, /password authentication failed/);
  });
});

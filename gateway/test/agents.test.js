// The tools for documents, the graph, templates and findings.

import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { call, DEALER_A, errorOf, fixture, HQ, LAB, MAKER } from './support.js';

describe('what else an agent can do', () => {
  const db = fixture();
  let gateway, headquarters, dealer;

  before(async () => {
    gateway = await db.gateway();
    await db.sql(`SET coa.namespace = manufacturer;
      SELECT coa.create_template('dealer_region', 'SELECT ?region { [] a :Dealer ; :id $id ; :region ?region }',
                                 '{"id": "integer"}', 'Where a dealer is')`);
    [headquarters, dealer] = await Promise.all([HQ, DEALER_A].map((role) => db.mcpOverHttp(gateway, role)));
  });

  it('searches the documents that its role may read', async () => {
    const add = (name, text, options) =>
      gateway.json(HQ, `${MAKER}/functions/add_file`, { name, content: Buffer.from(text).toString('base64'), options });
    await add('policy.md', '# 보증\n\nThe impeller guarantee lasts ten years.');
    await add('memo.txt', 'An impeller vendor is in trouble.', { roles: [HQ] });

    const { rows } = await call(dealer, 'rag_retrieval', { query: 'impeller' });
    assert.deepEqual(
      rows.map(({ document, heading }) => [document, heading]),
      [['policy.md', '보증']],
    );
    assert.deepEqual((await gateway.json(DEALER_A, `${MAKER}/search`, { query: 'impeller' })).rows, rows);

    const given = { query: 'impeller vendor', topK: 1 };
    const pages = [
      await call(headquarters, 'rag_retrieval', given),
      await call(headquarters, 'rag_retrieval', { ...given, offset: 1 }),
    ];
    assert.deepEqual(
      pages.map(({ rows, next_offset }) => [rows[0].document, next_offset]),
      [
        ['memo.txt', 1],
        ['policy.md', null],
      ],
    );
    assert.equal((await call(headquarters, 'rag_retrieval', { query: given.query, minScore: 0.9 })).rows.length, 1);
  });

  it('runs a template by name and as a tool of its own', async () => {
    const { description, inputSchema } = (await dealer.listTools()).tools.find(({ name }) => name === 'dealer_region');
    assert.match(description, /^Where a dealer is/);
    assert.deepEqual([inputSchema.properties.id.type, inputSchema.required], ['integer', ['id']]);

    const { rows } = await db.sql('SELECT region FROM manufacturer.dealers WHERE id = 2');
    assert.deepEqual((await call(headquarters, 'dealer_region', { id: 2 })).rows, rows);
    assert.deepEqual(
      (await call(headquarters, 'run_template', { name: 'dealer_region', arguments: { id: 2 } })).rows,
      rows,
    );
    assert.deepEqual((await call(dealer, 'dealer_region', { id: 2 })).rows, []);
    assert.equal((await errorOf(dealer, 'dealer_region', { id: 'two' })).sqlstate, '22023');
  });

  it('needs a namespace only where there are several, and pages through many tools', async () => {
    await db.sql(`SELECT coa.grant_access('chemist', 'reader');
      SELECT coa.create_template('oven_' || n, 'SELECT ?o { ?o a :Oven }', namespace => 'lab') FROM generate_series(1, 90) AS n`);
    const chemist = await db.mcpOverHttp(gateway, 'chemist');
    assert.match((await errorOf(chemist, 'list_metrics')).detail, /lab, manufacturer/);
    assert.equal((await call(chemist, 'list_metrics', { namespaceId: 'lab' })).rows.length, 2);
    assert.equal((await call(chemist, 'oven_90')).rows.length, 1);

    const first = await chemist.listTools();
    const second = await chemist.listTools({ cursor: first.nextCursor });
    assert.equal([...first.tools, ...second.tools].filter(({ name }) => name.startsWith('oven_')).length, 90);
    assert.equal(second.nextCursor, undefined);
    assert.equal((await gateway.json('chemist', `${LAB}/views/templates?built_in=false`)).rows.length, 90);
  });

  it('walks the links that its role may see', async () => {
    const given = {
      startUri: 'https://coa.example/manufacturer/dealers/2',
      maxDepth: 1,
      direction: 'incoming',
      maxResults: 3,
    };
    const pages = [
      await call(headquarters, 'graph_traversal', given),
      await call(headquarters, 'graph_traversal', { ...given, offset: 3 }),
    ];
    const rows = pages.flatMap((page) => page.rows);
    assert.deepEqual(rows, (await call(headquarters, 'graph_traversal', { ...given, maxResults: 6 })).rows.slice(0, 6));
    assert.deepEqual(
      rows.map(({ object }) => object),
      Array(6).fill(given.startUri),
    );
    const hidden = await call(dealer, 'graph_traversal', given);
    assert.deepEqual(hidden.rows, []);
    assert.match(hidden.next, /run_sparql/);
    assert.equal(pages[0].next, undefined);
    assert.deepEqual((await call(headquarters, 'graph_traversal', { ...given, offset: 20_000 })).rows, []);
  });

  it('explains a change, with passages and entities that the other tools find again', async () => {
    const options = { now: '2026-06-15', search_ms: 60_000, walk_ms: 60_000, budget_ms: 60_000 };
    const { answer, citations, graph } = await call(dealer, 'query', { query: 'Why did claims rise?', options });
    assert.match(answer, /L-2231.*\[1\]/s);

    const [{ document, chunk, quote }] = citations;
    const [passage] = (await call(dealer, 'rag_retrieval', { query: quote, documents: [document] })).rows;
    assert.equal(passage.chunk, chunk);

    const lot = graph.entities.find(({ label }) => label === 'L-2231');
    const { rows } = await call(dealer, 'graph_traversal', { startUri: lot.iri, maxDepth: 1, direction: 'outgoing' });
    assert.deepEqual(
      rows.map((link) => [link.subject_label, link.object_label]),
      [['L-2231', 'AC-300']],
    );
  });

  it('records a finding, but not without evidence', async () => {
    const statement = 'Dealer 1 has many claims';
    const { id } = await call(dealer, 'record_assertion', { statement, evidence: [{ metric: 'claim_count' }] });
    assert.equal(await db.value('SELECT statement FROM coa.assertions WHERE id = $1', [id]), statement);
    assert.equal((await errorOf(dealer, 'record_assertion', { statement, evidence: [] })).sqlstate, '23514');
  });

  it('has only the templates where its role is limited to them', async () => {
    await db.sql(`SELECT coa.limit_role('${DEALER_A}', '{"templates": true}')`);
    assert.ok((await call(dealer, 'list_templates')).rows.some(({ name }) => name === 'dealer_region'));
    assert.equal((await call(dealer, 'dealer_region', { id: 1 })).rows.length, 1);
    assert.equal((await errorOf(dealer, 'run_sql', { query: 'TABLE dealers' })).sqlstate, '42501');
  });
});

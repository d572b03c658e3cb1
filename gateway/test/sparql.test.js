import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { before, describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { DEALER_A, fixture, HQ } from './support.js';

describe('the SPARQL protocol', () => {
  const db = fixture();
  let gateway;
  before(async () => (gateway = await db.gateway()));

  const get = (parameters, Accept = '*/*') =>
    gateway.request('chemist', `/sparql/lab?${new URLSearchParams(parameters)}`, { headers: { Accept } });
  const post = (type, body, search = '') =>
    gateway.request('chemist', `/sparql/lab${search}`, { body, headers: { 'Content-Type': type, Accept: 'text/csv' } });

  it('serves SPARQLWrapper', async () => {
    const script = fileURLToPath(new URL('sparql_client.py', import.meta.url));
    const args = [script, `${gateway.url}/sparql/manufacturer`, DEALER_A, 'secret'];
    const { stdout } = await promisify(execFile)(process.env.PYTHON ?? '/usr/bin/python3', args);
    const { regions, ...others } = JSON.parse(stdout);
    const region = await db.value('SELECT region FROM manufacturer.dealers WHERE id = 1');
    assert.deepEqual(Object.values(regions), Array(8).fill(region));
    assert.deepEqual(others, { ask: false, bad: 'QueryBadFormed' });
  });

  it('negotiates by the form of the query and by weight', async () => {
    const either =
      'text/turtle;q=0.5, application/n-triples;q=0.6, text/csv;q=0.1, application/sparql-results+xml;q=0.2';
    for (const [query, accept, expected] of [
      ['ASK {}', '*/*', 'application/sparql-results+json'],
      ['DESCRIBE <ovens/1>', '*/*', 'text/turtle'],
      ['# CONSTRUCT\nPREFIX describe: <urn:construct#> select*{}', either, 'application/sparql-results+xml'],
      ['base<urn:a>prefix select:<urn:b>PREFIX : <urn:ask>\r\nconstruct{}{}', either, 'application/n-triples'],
    ]) {
      const { status, headers, text } = await get({ query }, accept);
      assert.deepEqual([status, headers.get('Content-Type')], [200, `${expected}; charset=utf-8`], text);
    }
    assert.equal((await get({ query: 'ASK {}' }, 'text/turtle')).status, 406);
  });

  it("lets the request's dataset replace the query's", async () => {
    const document = '<urn:one> { <a> <b> 1 } <urn:two> { <a> <b> 2 }';
    await gateway.json('chemist', '/api/v1/namespaces/lab/functions/load_graph', { document, format: 'trig' });
    const query = 'SELECT ?o FROM <urn:one> { <a> <b> ?o }';
    assert.equal((await get({ query, 'default-graph-uri': '' }, 'text/csv')).text, 'o\r\n1\r\n');
    assert.equal((await get({ query, 'default-graph-uri': 'urn:two' }, 'text/csv')).text, 'o\r\n2\r\n');
    const named = await post('application/sparql-query', 'SELECT ?g { GRAPH ?g {} }', '?named-graph-uri=urn:two');
    assert.equal(named.text, 'g\r\nurn:two\r\n');
  });

  it('reads a query as an editor saves it', async () => {
    const { text } = await post('application/sparql-query', '\uFEFF\r\nselect ?x\r\n{ BIND("서울" AS ?x) }\r\n');
    assert.equal(text, 'x\r\n서울\r\n');
  });

  it('describes the service', async () => {
    assert.match((await get({})).text, /sd:supportedLanguage sd:SPARQL11Query/);
    assert.equal((await gateway.request(HQ, '/sparql/lab')).status, 403);
  });

  it('refuses what the protocol does not allow, and updates', async () => {
    for (const [reply, status, words] of [
      [get('query=ASK{}&query=ASK{}'), 400, /exactly one query/],
      [get({ 'default-graph-uri': 'urn:one' }), 400, /exactly one query/],
      [get({ query: 'SELECT {' }), 400, /42601/],
      [get({ query: 'SELEKT' }, 'text/turtle'), 400, /42601/],
      [post('application/sparql-update', 'CLEAR ALL'), 400, /0A000/],
      [post('application/x-www-form-urlencoded', 'update=CLEAR+ALL'), 400, /0A000/],
      [post('text/plain', 'ASK {}'), 415, /application\/sparql-query/],
      [gateway.request('chemist', '/sparql/lab?query=ASK{}', { method: 'PUT' }), 405, /GET or POST/],
    ]) {
      assert.equal((await reply).status, status);
      assert.match((await reply).text, words);
    }
  });
});

-- The tour that `make demo` runs. It needs a superuser and a database without the example.

\set ON_ERROR_STOP on
\encoding UTF8
\pset pager off
\pset footer off
\pset format wrapped
\pset columns 120

\echo
\echo '== 1. An appliance maker: products, lots, dealers, shipments and warranty claims, with a row policy per dealer'
\echo
\ir manufacturer/load.sql
SELECT (SELECT count(*) FROM manufacturer.lots) AS lots,
       (SELECT count(*) FROM manufacturer.dealers) AS dealers,
       (SELECT count(*) FROM manufacturer.shipments) AS shipments,
       (SELECT count(*) FROM manufacturer.warranty_claims) AS claims;

\echo '== 2. coa.quickstart() scans the schema and induces an ontology. A steward adds synonyms and metrics.'
\echo
CREATE EXTENSION IF NOT EXISTS coa;
\ir manufacturer/semantics.sql

\echo '== 3. SPARQL: the dealers with the most claims on recalled lots'
\echo
SELECT $$SELECT ?dealer (COUNT(*) AS ?claims) (SUM(?amount) AS ?total)
WHERE {
  ?claim a :WarrantyClaim ; :amount ?amount ; :dealer ?d ; :shipment ?shipment .
  ?shipment :lot ?lot .
  ?lot :status "R" .
  ?d :name ?dealer .
}
GROUP BY ?dealer
ORDER BY DESC(?claims) ?dealer
LIMIT 5$$ AS query \gset
\echo :query

\echo
\echo '-- It compiles to this SQL, which runs as the caller:'
\echo
SELECT coa.sparql_to_sql(:'query') AS compiled \gset
\echo :compiled
\echo

SET ROLE demo_headquarters;
\pset title 'As headquarters'
SELECT * FROM coa.sparql_rows(:'query') AS t(dealer text, claims bigint, total numeric);

SET ROLE demo_dealer_a;
\pset title 'As dealer A'
SELECT * FROM coa.sparql_rows(:'query') AS t(dealer text, claims bigint, total numeric);
\pset title

\echo '== 4. Plain questions, with no language model'
\echo
\pset expanded on
\pset tuples_only on

SET ROLE demo_headquarters;
\set question '총 클레임 건수는?'
SELECT current_user AS role, :'question' AS question, status, answer, reading, sql FROM coa.ask(:'question');

SET ROLE demo_dealer_a;
SELECT current_user AS role, :'question' AS question, status, answer, reading, sql FROM coa.ask(:'question');

SET ROLE demo_headquarters;
\set question '지난 분기 리콜된 로트를 출하받은 딜러별 클레임 건수는?'
SELECT :'question' AS question, status, reading, sql FROM coa.ask(:'question');

\echo '-- The SQL runs on its own, and shows the rows as a table:'
\echo
\set question 'What was the warranty cost by product family last month?'
SELECT :'question' AS question, status, reading, chart ->> 'mark' AS chart FROM coa.ask(:'question');
\pset expanded off
\pset tuples_only off
SELECT sql FROM coa.ask(:'question') \gexec
\pset expanded on
\pset tuples_only on

\echo '-- A follow-up, in a stored conversation:'
\echo
SELECT jsonb_build_object('conversation', coa.create_conversation('Claims')) AS talk \gset
SELECT question, status, answer
FROM unnest(ARRAY['How many claims were there this year?', 'and last year?']) AS question, coa.ask(question, :'talk');

\echo '-- No word is dropped in silence, and a steward sees which ones went unanswered:'
\echo
\set question 'What is the claim count on Mars?'
SELECT :'question' AS question, status, answer FROM coa.ask(:'question');
RESET ROLE;
SELECT word AS unanswered_word, questions FROM coa.unanswered_words;

\echo '-- A steward verifies a question once, and it then takes other values:'
\echo
SELECT coa.verify_question('Whom should we call in 서울?', $sql$SELECT d.name FROM dealers AS d
JOIN warranty_claims AS c ON c.dealer_id = d.id
WHERE d.region = '서울' AND c.status = 'O'
GROUP BY d.id ORDER BY count(*) DESC, d.name LIMIT 1$sql$) \gset
SET ROLE demo_headquarters;
\set question 'Whom should we call in 부산?'
SELECT :'question' AS question, status, answer, reading FROM coa.ask(:'question');

\echo '== 5. Why did it change? The figures find the lot, and a quality bulletin says what is wrong with it'
\echo
RESET ROLE;
\ir manufacturer/bulletins.sql
SET ROLE demo_headquarters;
\set question 'A딜러 클레임이 왜 늘었나?'
SELECT :'question' AS question, status, answer FROM coa.ask(:'question');
\set question 'How can a dealer appeal a denied claim?'
SELECT :'question' AS question, status, answer FROM coa.ask(:'question');

RESET ROLE;
\pset expanded off
\pset tuples_only off
\echo 'To look around, run `make psql` and enter: \\i examples/demo.sql'

-- SPARQL over ordinary tables.
\pset format unaligned
\set SHOW_CONTEXT never
SET DateStyle = ISO;
CREATE SCHEMA orchard;
CREATE TABLE orchard.growers (id int PRIMARY KEY, name text NOT NULL, region text);
CREATE TABLE orchard.harvests (id int PRIMARY KEY, grower_id int NOT NULL REFERENCES orchard.growers, fruit text NOT NULL,
                               picked_on date NOT NULL, kilos numeric(6, 1));
INSERT INTO orchard.growers VALUES (1, 'Park', 'Naju'), (2, 'Silva', NULL), (3, 'Moreau', 'Anjou');
INSERT INTO orchard.harvests VALUES (1, 1, 'pear', '2025-09-12', 420.5), (2, 1, 'plum', '2025-07-02', 80),
                                    (3, 2, 'pear', '2025-10-01', NULL);
SELECT count(*) > 0 AS started FROM coa.quickstart('orchard');
SET coa.namespace = 'orchard';

-- One JSON object per solution. Tables are classes, columns are properties, and rows have IRIs.
SELECT * FROM coa.sparql('SELECT * { ?grower :name ?name OPTIONAL { ?grower :region ?region } } ORDER BY ?name');
SELECT * FROM coa.sparql('ASK { <harvests/2> :fruit "plum" }');

-- Typed rows, by position. A foreign key is a link.
SELECT * FROM coa.sparql_rows($$
  SELECT ?name (SUM(?kilos) AS ?total) (MAX(?day) AS ?last)
  { ?harvest :grower/:name ?name ; :kilos ?kilos ; :pickedOn ?day } GROUP BY ?name
$$) AS t(grower text, total numeric, last date);

-- Values go in params. A string is read as a date or an IRI where it meets one.
SELECT * FROM coa.sparql('SELECT ?fruit { ?h :grower ?who ; :fruit ?fruit ; :pickedOn ?day FILTER(?day >= ?since) }',
                         '{"who": "https://coa.example/orchard/growers/1", "since": "2025-08-01"}');

-- The SQL behind a query.
SELECT coa.sparql_to_sql('SELECT ?fruit ?kilos { <harvests/1> :fruit ?fruit ; :kilos ?kilos }');

-- A view, for tools that speak only SQL.
SELECT coa.create_sparql_view('orchard.idle', 'SELECT ?name { ?g :name ?name FILTER NOT EXISTS { [] :grower ?g } }');
SELECT * FROM orchard.idle;

-- Mistakes are explained.
SELECT * FROM coa.sparql('SELECT ?f { ?h :fruit ?f');
SELECT * FROM coa.sparql('SELECT ?f { ?h :friut ?f }');
SELECT * FROM coa.sparql('SELECT ?h { ?h :pickedOn ?day FILTER(?day > "2025-08-01") }');
SELECT * FROM coa.sparql('SELECT ?h { ?h :fruit ?f ; :region ?r }');

SELECT coa.drop_namespace('orchard');
SET client_min_messages = warning;
DROP SCHEMA orchard CASCADE;

-- Every kind of SHACL constraint, on live rows and on the same triples in a stored graph.
BEGIN;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE TABLE shop.people (id integer PRIMARY KEY, name text, email text, age integer, boss_id integer REFERENCES shop.people);
CREATE TABLE shop.orders (id integer PRIMARY KEY, buyer_id integer NOT NULL REFERENCES shop.people, status char(1) NOT NULL,
                          ordered date, shipped date, total numeric);
INSERT INTO shop.people VALUES (1, 'Ada', 'ada@x.example', 36, NULL), (2, 'Bo', 'nope', 17, 1), (3, NULL, NULL, NULL, 2);
INSERT INTO shop.orders VALUES (11, 1, 'S', '2024-01-01', '2024-01-03', 10), (12, 1, 'S', '2024-02-02', '2024-02-01', 0),
  (13, 2, 'X', '2024-03-01', NULL, 500), (14, 2, 'N', '2024-03-01', '2024-03-01', -1.5);
SELECT count(*) FROM coa.quickstart('shop') \gset
SELECT coa.create_namespace('copy', 'https://coa.example/shop/') \gset
SELECT coa.load_graph(string_agg(line, E'\n'), 'nquads', namespace => 'copy')
FROM coa.export_graph(namespace => 'shop') AS line \gset
SET LOCAL coa.namespace = shop;

CREATE FUNCTION pg_temp.failing(shapes text, namespace text DEFAULT 'shop') RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(id, ' ' ORDER BY id), '')
  FROM coa.violations(shapes, namespace => namespace), split_part(focus_node, '/', -1) AS id
$$;

CREATE TEMP TABLE cases AS
SELECT format('[] sh:targetClass :%s ; %s .', class, CASE WHEN path IS NULL THEN constraints
              ELSE format('sh:property [ sh:path %s ; %s ]', path, constraints) END) AS shapes, expected
FROM (VALUES
  ('Person', ':name', 'sh:minCount 1', '3'),
  ('Person', '[ sh:inversePath :buyer ]', 'sh:maxCount 1', '1 2'),
  ('Person', '[ sh:inversePath :buyer ]', 'sh:minCount 2', '3'),
  ('Person', ':age', 'sh:datatype xsd:string', '1 2'),
  ('Person', ':age', 'sh:datatype xsd:integer ; sh:nodeKind sh:Literal', ''),
  ('Person', ':boss', 'sh:class :Order', '2 3'),
  ('Person', ':boss', 'sh:nodeKind sh:BlankNode', '2 3'),
  ('Person', ':age', 'sh:minInclusive 18 ; sh:maxExclusive 36', '1 2'),
  ('Order', ':total', 'sh:minExclusive 0 ; sh:maxInclusive 500', '12 14'),
  ('Order', ':ordered', 'sh:minInclusive "2024-02-02"^^xsd:date', '11'),
  ('Person', ':name', 'sh:minInclusive 1', '1 2'),
  ('Person', ':name', 'sh:minLength 3', '2'),
  ('Person', ':name', 'sh:maxLength 2', '1'),
  ('Person', ':email', 'sh:pattern "^[A-Z]+@" ; sh:flags "i"', '2'),
  ('Person', ':name', 'sh:languageIn ("en") ; sh:uniqueLang true', '1 2'),
  ('Order', ':status', 'sh:in ("N" "S")', '13'),
  ('Order', ':status', 'sh:hasValue "S"', '13 14'),
  ('Order', ':ordered', 'sh:lessThan :shipped', '12 14'),
  ('Order', ':ordered', 'sh:lessThanOrEquals :shipped', '12'),
  ('Order', ':ordered', 'sh:disjoint :shipped', '14'),
  ('Order', ':ordered', 'sh:equals :shipped', '11 11 12 12 13'),
  ('Order', '(:buyer :age)', 'sh:minInclusive 18', '13 14'),
  ('Person', '[ sh:oneOrMorePath :boss ]', 'sh:maxCount 1', '3'),
  ('Person', '[ sh:zeroOrMorePath :boss ]', 'sh:minCount 2', '1'),
  ('Person', '[ sh:zeroOrOnePath :boss ]', 'sh:maxCount 1', '2 3'),
  ('Person', '[ sh:alternativePath (:name :email) ]', 'sh:minCount 2', '3'),
  ('Order', ':buyer', 'sh:node [ sh:property [ sh:path :boss ; sh:minCount 1 ] ]', '11 12'),
  ('Person', '[ sh:inversePath :buyer ]',
   'sh:qualifiedValueShape [ sh:path :status ; sh:hasValue "S" ] ; sh:qualifiedMinCount 1 ; sh:qualifiedMaxCount 1', '1 2 3'),
  ('Order', NULL, 'sh:not [ sh:path :shipped ; sh:maxCount 0 ]', '13'),
  ('Order', NULL, 'sh:or ([ sh:path :status ; sh:hasValue "S" ] [ sh:path :shipped ; sh:maxCount 0 ])', '14'),
  ('Order', NULL, 'sh:and ([ sh:path :status ; sh:hasValue "S" ] [ sh:path :total ; sh:minInclusive 1 ])', '12 13 14'),
  ('Order', NULL, 'sh:xone ([ sh:path :status ; sh:hasValue "S" ] [ sh:path :total ; sh:minInclusive 1 ])', '11 14'),
  ('Person', NULL, 'sh:closed true ; sh:ignoredProperties (rdf:type :id :name :age :boss :bossId)', '1 2'),
  ('Person', ':name', 'sh:minCount 1 ; sh:deactivated true', ''),
  ('Person', NULL, $$sh:sparql [ sh:select """SELECT $this WHERE { ?o :buyer $this ; :total ?t }
                                             GROUP BY $this HAVING (SUM(?t) > 100)""" ]$$, '2'),
  ('Order', ':total', $$sh:sparql [ sh:select "SELECT $this ?value { $this $PATH ?value FILTER(?value < 0) }" ]$$, '14')
) AS cases(class, path, constraints, expected)
UNION ALL VALUES
  ($$<urn:x:Multiple> a sh:ConstraintComponent ; sh:parameter [ sh:path <http://x.example/of> ] ;
       sh:validator [ sh:ask "ASK { FILTER($value / $of = FLOOR($value / $of)) }" ] .
     [] sh:targetClass :Order ; sh:property [ sh:path :total ; <http://x.example/of> 100 ] .$$, '11 14'),
  ('[] sh:targetNode <people/1>, <people/9> ; sh:class :Person .', '9'),
  ('[] sh:targetSubjectsOf :boss ; sh:path :name ; sh:minCount 1 .', '3'),
  ('[] sh:targetObjectsOf :buyer ; sh:path :boss ; sh:minCount 1 .', '1'),
  (E'\uFEFF@prefix s: <http://www.w3.org/ns/shacl#> .\r\n\r\n[] s:targetClass :Person ;\r\n s:path :age ; s:minCount 1 .', '3');

SELECT is(pg_temp.failing(shapes, namespace), expected, namespace || ': ' || regexp_replace(shapes, '\s+', ' ', 'g'))
FROM cases, unnest('{shop,copy}'::text[]) AS namespace;

SELECT results_eq($q$SELECT focus_node, path, value, message, severity, component FROM coa.violations($$
    :Adult sh:targetClass :Person ; sh:path :age ; sh:minInclusive 18 ; sh:severity sh:Warning ; sh:message "too young" .$$)$q$,
  $$VALUES ('https://coa.example/shop/people/2', 'https://coa.example/shop/schema#age', '17', 'too young', 'Warning',
            'MinInclusiveConstraintComponent')$$, 'a violation as a row');
SELECT is(message, '{1} 1 is 1, not {?other}{', 'a message is filled in')
FROM coa.violations('[] sh:targetNode 1 ; sh:in () ; sh:message "{{$this}} {$this} is {?value}, not {?other}{" .');
SELECT results_eq(format('SELECT focus_node FROM coa.violations(%L)', format('[] sh:targetNode 1, 0 ; sh:xone (%s) .',
                         string_agg(format('[ sh:hasValue %s ]', n), ' '))), $$VALUES ('0')$$, 'sh:xone with a long list')
FROM generate_series(1, 101) AS n;
SELECT alike(coa.validate_graph(), '%sh:conforms true%', 'the rows conform to the published shapes');
SELECT coa.create_namespace('reports') \gset
SELECT coa.load_graph(coa.validate_graph('[] sh:targetClass :Order ; sh:path (:buyer :age) ; sh:minInclusive 18 .'),
                      namespace => 'reports') \gset
SELECT is(coa.sparql('SELECT (COUNT(*) AS ?n) { [] sh:conforms false ; sh:result [ sh:value 17 ] }', namespace => 'reports'),
          '{"n": 2}', 'the report is Turtle');
SELECT is(count(*), 1::bigint, 'results can be capped')
FROM coa.violations('[] sh:targetClass :Order ; sh:path :id ; sh:maxCount 0 .', options => '{"max_per_constraint": 1}');
SELECT isnt_empty(sql, 'the SQL of a constraint runs on its own')
FROM coa.shapes_to_sql('[] sh:targetClass :Order ; sh:path :ordered ; sh:lessThanOrEquals :shipped .');

SELECT throws_ok(format('SELECT coa.validate_graph(%L)', shapes), state, NULL, shapes) FROM (VALUES
  ('[] sh:targetClass :Order ; sh:path :id ; sh:minCount "one" .', '42P17'),
  ('[] sh:targetClass :Order ; sh:path :id ; sh:mincount 1 .', '42P17'),
  ('[] sh:targetClass :Ordr ; sh:path :id ; sh:minCount 1 .', '42704'),
  ('[] sh:targetClass :Order ; sh:path _:p ; sh:minCount 1 . _:p sh:inversePath _:p .', '42P17'),
  (':S sh:targetClass :Person ; sh:property [ sh:path :boss ; sh:node :S ] .', '0A000'),
  ('[] sh:targetNode 1 ; sh:sparql [ sh:select "SELECT $this {}" ;
      sh:prefixes [ sh:declare [ sh:prefix "e" ; sh:namespace "urn:a> SELECT $this {} #" ] ] ] .', '42P17'),
  ('[] sh:targetClass', '42601')) AS bad(shapes, state);

ALTER TABLE shop.orders ALTER status DROP NOT NULL;
UPDATE shop.orders SET status = NULL WHERE id IN (11, 13);
SELECT is(pg_temp.failing(NULL), '11 13', 'the published shapes see the rows as they are now');

CREATE ROLE shacl_reader;
SELECT coa.grant_access('shacl_reader', 'reader') \gset
GRANT USAGE ON SCHEMA shop TO shacl_reader;
GRANT SELECT ON shop.orders TO shacl_reader;
ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON shop.orders USING (buyer_id = 2);
SET ROLE shacl_reader;
SAVEPOINT writable;
SET LOCAL transaction_read_only = on;
SELECT pg_temp.failing('[] sh:targetClass :Order ; sh:path :status ; sh:minCount 1 .') AS seen \gset
ROLLBACK TO writable;
SELECT is(:'seen'::text, '13', 'row policies apply, and nothing is written');
SELECT throws_ok('SELECT coa.validate_graph()', '42501', NULL, 'and so do grants');

SELECT * FROM finish();
ROLLBACK;

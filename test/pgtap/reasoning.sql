-- Each kind of axiom against the plain SQL that means the same.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\ir support/sparql.sql
\ir support/library.sql
\ir support/ontology.sql

SELECT is_empty($$SELECT * FROM axioms('
  :Author rdfs:subClassOf :Person . :Member rdfs:subClassOf [ owl:intersectionOf (:Person :Customer) ] .
  :Person rdfs:subClassOf :Agent . :Agent rdfs:subClassOf :Actor . :Actor rdfs:subClassOf :Agent .
  :Writer owl:equivalentClass :Author .
  [ owl:unionOf (:Book :Loan) ] rdfs:subClassOf :Record .
  :name rdfs:subPropertyOf :called . :title rdfs:subPropertyOf :called . :called owl:equivalentProperty :named .
  :wrote owl:inverseOf :author . :nameOf owl:inverseOf :name .
  :price rdfs:domain :Priced . :author rdfs:range :Published . :country rdfs:range :Place .
  :Mentored owl:equivalentClass [ owl:onProperty :mentor ; owl:someValuesFrom owl:Thing ] .
  [ owl:onProperty [ owl:inverseOf :book ] ; owl:minCardinality 1 ] rdfs:subClassOf :Lent .
  :mentor rdfs:subPropertyOf :knows , :follows . :knows a owl:SymmetricProperty .
  :follows a owl:TransitiveProperty ; rdfs:subPropertyOf :near . :author rdfs:subPropertyOf :near .
  :leads owl:inverseOf :follows .')$$, 'all of these are honoured');

-- Hierarchies
CREATE VIEW people AS SELECT iri('authors', id), name FROM authors UNION ALL SELECT iri('members', id), name FROM members;
SELECT same_rows('members of ' || class, format('SELECT ?x { ?x a :%s }', class), plain) FROM (VALUES
  ('Person', 'SELECT iri FROM people'),
  ('Actor', 'SELECT iri FROM people'),
  ('Customer', $$SELECT iri('members', id) FROM members$$),
  ('Writer', $$SELECT iri('authors', id) FROM authors$$),
  ('Record', $$SELECT iri('books', id) FROM books UNION ALL SELECT iri('loans', id) FROM loans$$),
  ('Priced', $$SELECT iri('books', id) FROM books WHERE price IS NOT NULL$$),
  ('Published', $$SELECT DISTINCT iri('authors', author_id) FROM books WHERE author_id IS NOT NULL$$),
  ('Mentored', $$SELECT iri('authors', id) FROM authors WHERE mentor_id IS NOT NULL$$),
  ('Lent', $$SELECT DISTINCT iri('books', book_id) FROM loans$$)) AS t(class, plain);
SELECT same_rows('equivalent and sub properties', 'SELECT ?n { ?x :named ?n }',
  'SELECT name FROM people UNION ALL SELECT title FROM books');
SELECT same_rows('a class joined with a property', 'SELECT ?n { ?x a :Person ; :called ?n }', 'SELECT name FROM people');
SELECT same_rows('an inverse', 'SELECT ?n ?t { ?a :wrote ?b ; :name ?n . ?b :title ?t }',
  'SELECT name, title FROM books JOIN authors a ON a.id = author_id');
SELECT same_rows('a symmetric property', 'SELECT ?n { <authors/3> :knows/:name ?n }', $$VALUES ('Han'), ('de Waal')$$);
SELECT is(solutions('SELECT ?x { { ?x a :Place } UNION { ?x :nameOf ?y } UNION { [] :country ?x . ?x a :Place } }'), '[]',
  'a literal is never a subject');
SELECT same_rows('the classes of a row', 'SELECT (STRAFTER(STR(?c), "#") AS ?name) { <authors/4> a ?c }',
  $$SELECT unnest('{Author,Writer,Person,Agent,Actor,Published,Mentored}'::text[])$$);
SELECT same_rows('the links between two rows', 'SELECT (STRAFTER(STR(?p), "#") AS ?name) { <authors/5> ?p <authors/3> }',
  $$SELECT unnest('{mentor,knows,follows,near}'::text[])$$);
SELECT is(answers('SELECT ?n { ?x a ?c ; :name ?n }', '{"c": "https://coa.example/library/schema#Customer"}'),
  '["Ada", "Ada", "Kim", "Noor"]', 'a class as a parameter');

-- Transitivity
CREATE RECURSIVE VIEW lineage (pupil, master) AS
SELECT id, mentor_id FROM authors WHERE mentor_id IS NOT NULL
UNION SELECT pupil, mentor_id FROM lineage JOIN authors ON id = master WHERE mentor_id IS NOT NULL;
SELECT same_rows('a transitive property', 'SELECT ?a ?b { [ :id ?a ] :follows [ :id ?b ] }', 'TABLE lineage');
SELECT same_rows('its inverse', 'SELECT ?a ?b { [ :id ?b ] :leads [ :id ?a ] }', 'TABLE lineage');
SELECT same_rows('a path over it', 'SELECT ?b { <authors/5> :follows* [ :id ?b ] }', 'VALUES (5), (3), (1)');
SELECT same_rows('a property above it is not transitive', 'SELECT ?a ?b { [ :id ?a ] :near [ :id ?b ] }',
  'TABLE lineage UNION ALL SELECT id, author_id FROM books WHERE author_id IS NOT NULL');
SELECT same_rows('a wildcard sees chains', 'SELECT (STRAFTER(STR(?p), "#") AS ?name) { <authors/5> ?p <authors/1> }',
  $$VALUES ('follows'), ('near')$$);
UPDATE authors SET mentor_id = 5 WHERE id = 1;
SELECT same_rows('a circle of rows', 'SELECT ?a ?b { [ :id ?a ] :follows [ :id ?b ] }', 'TABLE lineage');
UPDATE authors SET mentor_id = NULL WHERE id = 1;

-- Stored triples, and the ontology's own
SELECT coa.load_graph(prefixes() || '<urn:zed> a :Writer ; :name "Zed" ; :mentor <authors/5> . [] :price 3 .',
  base => 'https://coa.example/library/') \gset
SELECT coa.load_graph(prefixes() || '<urn:yan> a :Member .', graph => 'urn:guests') \gset
SELECT same_rows('stored and mapped triples alike', 'SELECT ?n { ?x a :Person ; :called ?n ; :follows <authors/1> }',
  $$VALUES ('Kim'), ('Zed'), ('de Waal')$$);
SELECT same_rows('the classes of a stored thing', 'SELECT (STRAFTER(STR(?c), "#") AS ?name) { <urn:zed> a ?c }',
  $$SELECT unnest('{Writer,Author,Person,Agent,Actor,Mentored}'::text[])$$);
SELECT is(answers('SELECT (COUNT(?x) AS ?n) { ?x a :Priced FILTER isBlank(?x) }'), '[1]', 'a blank node gets a class');
SELECT is(solutions('SELECT * { GRAPH ?g { ?x a :Agent } }'), '[{"g": "urn:guests", "x": "urn:yan"}]',
  'what follows stays in its graph');
SELECT is_empty($$SELECT * FROM axioms('<urn:p/ann> a :Member ; :name "Ann" . <urn:p/bo> a :Member ; :name "Bo''s"@en ;
  :mentor <urn:p/ann> . <urn:p/cy> :name "Cy" .', 'urn:facts')$$);
SELECT same_rows('facts in an ontology', 'SELECT ?x (STR(?n) AS ?s) { ?x a :Customer ; :called ?n FILTER CONTAINS(STR(?x), "urn") }',
  $$VALUES ('urn:p/ann', 'Ann'), ('urn:p/bo', 'Bo''s')$$);
SELECT is(answers('SELECT ?x { <urn:p/ann> :knows ?x }'), '["urn:p/bo"]', 'and what follows from them');
SELECT is_empty($$SELECT FROM coa.export_graph() AS line WHERE line LIKE '%#Person>%'$$, 'exports hold what is stated');
SET LOCAL coa.enable_reasoning = off;
SELECT is(solutions('SELECT ?x { ?x a :Person }'), '[]', 'reasoning can be turned off');
SELECT is(detail, coa.sparql_to_sql('SELECT ?x { ?x a :Person }'), 'for explain too')
FROM coa.explain('SELECT ?x { ?x a :Person }') WHERE kind = 'sql';
RESET coa.enable_reasoning;

SELECT * FROM finish();
ROLLBACK;

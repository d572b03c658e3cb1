-- Things that an ontology says exist, though no row names them.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\ir support/sparql.sql
\ir support/library.sql
\ir support/ontology.sql

SELECT is_empty($$SELECT * FROM axioms('
  :Book rdfs:subClassOf [ owl:onProperty :author ; owl:someValuesFrom :Author ] ,
                        [ owl:onProperty :price ; owl:someValuesFrom xsd:decimal ] .
  :author rdfs:subPropertyOf :creator . :Author rdfs:subClassOf :Person .
  :Person rdfs:subClassOf [ owl:onProperty :parent ; owl:someValuesFrom :Person ] ,
    [ owl:onProperty :home ; owl:someValuesFrom [ owl:intersectionOf (:Town [ owl:onProperty :mayor ; owl:minCardinality 1 ]) ] ] .
  :mayor rdfs:range :Official .
  :Member rdfs:subClassOf [ owl:onProperty [ owl:inverseOf :holder ] ; owl:someValuesFrom :Card ] .')$$);

SELECT same_rows(pattern, format('SELECT DISTINCT ?t { ?b :title ?t . %s }', pattern), 'SELECT title FROM books')
FROM unnest(ARRAY['?b :author []', '?b :creator ?unused', '?b :price []', '?b :author [ a :Person ]',
  '?b :author/:parent/:parent/:home [ a :Town ; :mayor [ a :Official ] ]', '?b :author ?a . ?c :creator ?a',
  'FILTER EXISTS { ?b :author [] }', '[] a :Official']) AS pattern;
SELECT same_rows(pattern, format('SELECT DISTINCT ?t { ?b :title ?t . %s }', pattern),
  'SELECT title FROM books WHERE author_id IS NOT NULL')
FROM unnest(ARRAY['?b :author [ :name [] ]', '?b :author ?a FILTER isIRI(?a)', '?b :author [ ?p [] ]',
  '?b :author ?a . ?a :parent [] OPTIONAL { ?a :born ?d }']) AS pattern;
SELECT is(solutions(format('SELECT ?t { ?b :title ?t . %s }', pattern)), '[]', pattern)
FROM unnest(ARRAY['?b :author [ a :Town ]', '?b :author ?a . ?a :parent ?a', '?b :author ?a . ?a :home ?h ; :parent ?h',
  'FILTER NOT EXISTS { ?b :author [] }', 'MINUS { ?b :price [] }', '[] a :Card , :Town']) AS pattern;

SELECT same_rows('a selected variable needs a name', 'SELECT ?b ?a { ?b :author ?a }',
  $$SELECT iri('books', id), iri('authors', author_id) FROM books WHERE author_id IS NOT NULL$$);
SELECT same_rows('an inverse role', 'SELECT ?n { [ a :Card ] :holder ?m . ?m :name ?n }', 'SELECT name FROM members');
SELECT same_rows('an unnamed thing stands in only where no named one does',
  'SELECT ?t { ?b :title ?t ; :author [ a :Person ] ; :price ?unused }', 'SELECT title FROM books');
SELECT same_rows('so it counts once', 'SELECT (COUNT(*) AS ?n) { ?b :author [ :parent [] ] }', 'SELECT count(*) FROM books');
SELECT same_rows('COUNT(*) needs every variable', 'SELECT (COUNT(*) AS ?n) { ?b :author ?a }', 'SELECT count(author_id) FROM books');
SELECT same_rows('two ends of one unnamed thing are one thing', 'SELECT DISTINCT ?b ?c { ?b :author ?a . ?c :author ?a }',
  $$SELECT iri('books', b.id), iri('books', c.id) FROM books b JOIN books c ON b.author_id = c.author_id OR b.id = c.id$$);
SELECT same_rows('each side of a UNION', 'SELECT ?t { ?b :title ?t { ?b :author ?x } UNION { ?b :price ?x } }',
  'SELECT title FROM books, generate_series(1, 2)');
SELECT same_rows('beside a path', 'SELECT ?t { ?b :title ?t ; :author [] ; :mentor* ?same }', 'SELECT title FROM books');
SELECT is(answers('ASK { <books/5> :author [ :home [] ] }'), '[true]', 'of a given row');
SELECT is(answers('ASK { <books/5> :author ?a . <books/4> :author ?a }'), '[false]', 'two rows share nothing unnamed');
SELECT is(answers('ASK { <books/99> :author [] }'), '[false]', 'a row that is not there has nothing');
SELECT is(answers('SELECT ?t { ?b :title ?t ; :author ?a }', jsonb_build_object('a', iri('authors', 3))), '["100% Cotton"]',
  'a parameter has a name');
SELECT unalike(coa.sparql_to_sql('SELECT DISTINCT ?t { ?b a :Book ; :title ?t ; :author [] }'), '%author%',
  'what the ontology guarantees is not looked up');
SELECT alike(sparql_error('SELECT ?b { ' || string_agg(format('?b :author ?a%s . ?a%1$s :parent ?p .', n), ' ') || ' }'),
  'no error', 'many variables that hang together') FROM generate_series(1, 4) AS n;
SELECT alike(sparql_error('SELECT ?b { ?b :author ?a . ' || string_agg(format('?a :parent ?p%s .', n), ' ') || ' }'),
  '54001 | pattern has too many ways%', 'too many are refused') FROM generate_series(1, 30) AS n;

SELECT * FROM finish();
ROLLBACK;

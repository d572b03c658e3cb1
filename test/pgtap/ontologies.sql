-- Importing, listing and dropping ontologies, and who may read what follows from them.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\ir support/sparql.sql
\ir support/library.sql
\ir support/ontology.sql

SELECT results_eq($$SELECT line, effect FROM axioms('<urn:test> owl:imports <urn:other> ; rdfs:label "Test" .
  :Author rdfs:subClassOf :Person ; owl:disjointWith :Book .
  :name a owl:FunctionalProperty .
  :Book rdfs:subClassOf [ owl:onProperty :author ; owl:allValuesFrom :Person ] .
  :Guest owl:equivalentClass [ owl:unionOf (:Author :Member) ] .
  :Member rdfs:subclassOf :Person .
  :Person rdfs:label "person" ; rdfs:comment "Someone" . :wrote owl:inverseOf :author ; rdfs:domain :Person .')$$,
  $$VALUES (1, 'not fetched'), (2, 'not checked'), (3, 'not checked'), (4, 'ignored'), (5, 'partly honoured'), (6, 'ignored')$$,
  'what cannot be honoured is listed by line');
SELECT results_eq('SELECT iri, label, axioms_not_honoured FROM coa.ontologies', $$VALUES ('urn:test', 'Test', 6::bigint)$$);
SELECT results_eq($$SELECT label, description, origin FROM coa.classes WHERE name = 'Person'$$,
  $$VALUES ('person', 'Someone', 'imported')$$);
SELECT results_eq($$SELECT table_name FROM coa.classes WHERE name = 'Author'$$, ARRAY['authors'], 'a mapped class shows once');
SELECT results_eq($$SELECT class, kind FROM coa.properties WHERE name = 'wrote'$$, $$VALUES ('Person', 'link')$$);
SELECT alike(sparql_error('ASK { ?x a :Persn }'), '42704 %The nearest names are :Person%');
SELECT is(answers('SELECT ?l { GRAPH <urn:coa:ontology> { :Author rdfs:subClassOf/rdfs:label ?l } }'), '["person"]',
  'the axioms can be queried');
SELECT version AS imported, coa.export_ontology() AS exported FROM coa.namespaces \gset
SELECT alike(:'exported'::text, '%owl:allValuesFrom :Person%', 'the export has even those that are ignored');

CREATE FUNCTION people() RETURNS integer RETURN (answers('SELECT (COUNT(*) AS ?n) { ?x a :Person }') -> 0)::integer;
SELECT is(people(), 5);
SELECT alike(error_of($$SELECT axioms(E':Member rdfs:subClassOf :Person .\n:a :b .')$$), '42601 %line 2%', 'a bad document');
SELECT throws_ok($$SELECT coa.import_ontology('')$$, '22023', 'the ontology has no triples');
SELECT throws_ok($$SELECT coa.import_ontology(NULL)$$, '22004');
SELECT throws_ok($$SELECT coa.import_ontology('<a> <b> <c> .', options => '{"iri": 1}')$$, '22023');
SELECT is(people(), 5, 'loads nothing');
SELECT is(coa.accept(coa.induce()), :imported::bigint, 'induction leaves axioms alone');
SELECT count(*) FROM axioms(':Member rdfs:subClassOf :Person .') \gset
SELECT is(people(), 4, 'the same IRI replaces');
SELECT count(*) FROM axioms(':Author rdfs:subClassOf :Human . :Human rdfs:subClassOf :Person .', 'urn:second') \gset
SELECT is(people(), 9, 'another adds');
SELECT coa.drop_ontology('urn:test') \gset
SELECT is(people(), 5, 'one can be dropped');
SELECT throws_ok($$SELECT coa.drop_ontology('urn:test')$$, '42704');
SELECT coa.revert(:imported) \gset
SELECT is(coa.export_ontology(), :'exported'::text, 'revert restores them');

SELECT count(*) FROM coa.import_ontology('<#A> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <#B> .') \gset
SELECT count(*) FROM coa.import_ontology(E'<#A>\r\n<http://www.w3.org/2000/01/rdf-schema#subClassOf> <#B>.') \gset
SELECT is(count(*), 1::bigint, 'one with no IRI is named by its triples') FROM coa.ontologies WHERE iri LIKE 'urn:coa:%';
SELECT is(answers('ASK { ?x a :B }'), '[false]', 'and relative names are in the vocabulary');

-- Redundancy and privileges. Unlike an induced link, this one does not read the table that it points at.
SELECT count(*) FROM coa.import_mapping(prefixes() || '@prefix rr: <http://www.w3.org/ns/r2rml#> .
  <urn:by> rr:logicalTable [ rr:tableName "books" ] ; rr:subjectMap [ rr:template "https://coa.example/library/books/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :by ; rr:objectMap [ rr:template "https://coa.example/library/authors/{author_id}" ] ] .') \gset
SELECT count(*) FROM axioms(':Author rdfs:subClassOf :Person . :Member rdfs:subClassOf :Person .
  :member rdfs:range :Member . :by rdfs:range :Author . :born rdfs:domain :Author . :fine rdfs:domain :Fined .') \gset
SELECT unalike(coa.sparql_to_sql('SELECT ?x { ?x a :Author }'), '%born%', 'a rule that another contains is left out');
SELECT unalike(coa.sparql_to_sql('SELECT ?c { ?x a :Author ; :country ?c }'), '%books%', 'so is a class that a row implies');
SELECT alike(coa.sparql_to_sql('SELECT ?x { ?x a :Author }'), '%books%', 'SQL as text does not rest on a foreign key');

CREATE ROLE reasoning_reader;
GRANT USAGE ON SCHEMA library TO reasoning_reader;
GRANT SELECT ON authors, books TO reasoning_reader;
SELECT coa.grant_access('reasoning_reader', 'reader') \gset
ALTER TABLE authors ENABLE ROW LEVEL SECURITY;
CREATE POLICY korean ON authors USING (country = 'KR');
SET LOCAL ROLE reasoning_reader;
SELECT is(answers('SELECT (COUNT(*) AS ?n) { ?x a :Author }'), '[4]', 'a hidden row is still known from a visible link');
SELECT alike(sparql_error('SELECT ?x { ?x a :Person }'), '42501 %', 'a subclass that may not be read is an error');
SELECT alike(sparql_error('SELECT ?x { ?x a :Fined }'), '42501 %loans%', 'so is the property of a domain');
SELECT is(sparql_error('SELECT ?x { ?x a :Person ; :born ?d }'), 'no error', 'unless the answer cannot depend on it');
SELECT is(answers('SELECT (COUNT(*) AS ?n) { ?x a ?c FILTER STRENDS(STR(?c), "#Person") }'), '[4]', 'a wildcard leaves it out');
SELECT throws_ok($$SELECT axioms(':A a owl:Class .')$$, '42501');
SELECT throws_ok($$SELECT coa.drop_ontology('urn:test')$$, '42501');
RESET ROLE;

SELECT coa.create_namespace('bare') \gset
SET LOCAL coa.namespace = 'bare';
SELECT count(*) FROM coa.import_ontology('<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"><rdfs:Class rdf:about="urn:Cat">
  <rdfs:subClassOf rdf:resource="urn:Pet"/></rdfs:Class></rdf:RDF>', 'rdfxml') \gset
SELECT coa.load_graph('<urn:tom> a <urn:Cat> .') \gset
SELECT is(answers('SELECT ?x { ?x a <urn:Pet> }'), '["urn:tom"]', 'RDF/XML, and no scan');

SELECT * FROM finish();
ROLLBACK;

-- The SQL for imported mappings whose rules only types or language tags tell apart.
BEGIN;
SELECT plan(5);

CREATE SCHEMA press;
CREATE TABLE press.books (id integer PRIMARY KEY, kind integer NOT NULL, lang text NOT NULL, title text, pages integer);
CREATE TABLE press.bookshops (id integer PRIMARY KEY, town text);
INSERT INTO press.books VALUES (1, 7, 'ko', '강', 90), (2, 8, 'fr', 'Mer', NULL);
INSERT INTO press.bookshops VALUES (1, 'Lyon');
SELECT coa.create_namespace('press') \gset
SELECT coa.import_mapping($$
  @prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix p: <http://press.example/> .
  p:Books rr:logicalTable [ rr:tableName "press.books" ] ; rr:subjectMap [ rr:template "http://press.example/book{id}" ] ;
    rr:predicateObjectMap [ rr:predicate p:pages ; rr:objectMap [ rr:column "pages" ] ],
      [ rr:predicate <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ;
        rr:objectMap [ rr:template "http://press.example/Kind{kind}" ] ] .
  p:Shops rr:logicalTable [ rr:tableName "press.bookshops" ] ;
    rr:subjectMap [ rr:template "http://press.example/bookshop{id}" ] ;
    rr:predicateObjectMap [ rr:predicate p:town ; rr:objectMap [ rr:column "town" ] ] .
$$ || string_agg(format($$
  p:Titles_%1$s rr:logicalTable [ rr:sqlQuery "SELECT id, title FROM press.books WHERE lang = '%1$s'" ] ;
    rr:subjectMap [ rr:template "http://press.example/book{id}" ] ;
    rr:predicateObjectMap [ rr:predicate p:title ; rr:objectMap [ rr:column "title" ; rr:language "%1$s" ] ] .$$, tag), ''))
FROM unnest('{de,en,es,fr,ja,ko}'::text[]) AS tag \gset

\set korean 'PREFIX p: <http://press.example/> SELECT ?t ?n { ?b a ?k ; p:title ?t OPTIONAL { ?b p:pages ?n } FILTER langMatches(lang(?t), "KO") }'
SELECT is((SELECT jsonb_agg(s) FROM coa.sparql(:'korean') AS s), '[{"t": "강", "n": 90}]');
SELECT doesnt_match(coa.sparql_to_sql(:'korean'), 'UNION|JOIN|DISTINCT', 'one language of six is one scan');

SELECT matches(coa.sparql_to_sql('PREFIX p: <http://press.example/> SELECT * { ?x p:pages ?n ; p:town ?t }'), 'WHERE false',
               'book{id} with an integer id is never bookshop{id}');

SELECT is((SELECT s ->> 'b' FROM coa.sparql('SELECT ?b { ?b a <http://press.example/Kind7> }') AS s),
          'http://press.example/book1', 'a class read from rows');
SELECT is((SELECT s ->> 'b' FROM coa.sparql('SELECT ?b { ?b a <http://press.example/Kind8> }') AS s),
          'http://press.example/book2', 'and another, through the same plan');

SELECT * FROM finish();
ROLLBACK;

BEGIN;
SELECT plan(6);

CREATE SCHEMA yard;
CREATE TABLE yard.owners (id integer PRIMARY KEY, name text NOT NULL);
CREATE TABLE yard.boats (id integer PRIMARY KEY, owner_id integer REFERENCES yard.owners, length numeric);
SELECT count(*) AS steps FROM coa.quickstart('yard') \gset

CREATE TEMP TABLE explained AS
SELECT * FROM coa.explain('SELECT DISTINCT ?name ?double {
  ?boat :length ?length ; :owner ?owner . ?owner :name ?name BIND(?length * 2 AS ?double) BIND(1 AS ?one) }');

SELECT alike((SELECT detail FROM explained WHERE kind = 'sql'), 'SELECT DISTINCT%yard.boats%', 'the SQL is given');
SELECT alike((SELECT detail FROM explained WHERE subject = '?double'), 'yard.boats.length, through <%> for :length',
             'a computed variable is traced to its column and rule');
SELECT is((SELECT count(*) FROM explained WHERE subject = '?owner'), 2::bigint, 'a joined variable has both its rules');
SELECT is((SELECT detail FROM explained WHERE subject = '?one'), 'no column');
SELECT is((SELECT detail FROM explained WHERE kind = 'join' AND subject = 'yard.owners'), 'It supplies name.');
SELECT alike((SELECT detail FROM explained WHERE kind = 'distinct' AND subject = 'yard.boats'), '%does not hold a key%');

SELECT * FROM finish();
ROLLBACK;

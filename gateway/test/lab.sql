-- A second namespace, of awkward values, which the role "chemist" owns.

\set ON_ERROR_STOP on
SET client_min_messages = warning;

CREATE ROLE chemist LOGIN PASSWORD 'secret';
CREATE SCHEMA lab AUTHORIZATION chemist;
SET search_path = lab;

CREATE TABLE samples (id bigint PRIMARY KEY, weight numeric, note text);
INSERT INTO samples VALUES
  (9007199254740993, 12345678901234567890.123456789, '=HYPERLINK("http://example.com")'),
  (2, -1.50, E'두 줄,\n"인용"'),
  (3, NULL, '-2+3');

-- A query of it lasts for as long as a test holds a lock on the table.
CREATE TABLE ovens (id integer PRIMARY KEY);
INSERT INTO ovens VALUES (1);

GRANT SELECT ON samples, ovens TO chemist;
SELECT * FROM coa.quickstart('lab');
SET coa.namespace = 'lab';
SELECT coa.create_metric('total_weight', 'sum(samples.weight)');
SELECT coa.create_metric('oven_count', 'count(ovens.id)');
SELECT coa.grant_access('chemist', 'owner');

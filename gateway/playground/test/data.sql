-- Three namespaces for what the manufacturer example lacks.
SET client_min_messages = error;
\ir ../../../examples/manufacturer/logins.sql

-- world: places, awkward values, and two metrics that one word names.
CREATE SCHEMA world;
CREATE TABLE world.stores (
  id integer PRIMARY KEY, name text, country text, latitude float8, longitude float8, turnover numeric
);
INSERT INTO world.stores VALUES
  (1, '서울점', '대한민국', 37.57, 126.98, 900), (2, '부산점', '대한민국', 35.18, 129.08, 500),
  (3, 'Osaka', 'JP', 34.69, 135.50, 700), (4, 'Shanghai', 'China', 31.23, 121.47, 1200),
  (5, 'Online', 'Atlantis', NULL, NULL, 300);
CREATE TABLE world.zones (id integer PRIMARY KEY, name text, outline text);
INSERT INTO world.zones VALUES
  (1, 'Jeju', 'POLYGON((126 33, 127 33, 127 33.7, 126 33.7, 126 33))'),
  (2, 'Ferry', '{"type": "LineString", "coordinates": [[126.5, 33.5], [129, 35.1]]}'), (3, 'Torn', 'POLYGON((1');
CREATE TABLE world.kiosks (id uuid PRIMARY KEY, plate_number text UNIQUE, area_code text, lat float8, lon float8);
CREATE TABLE world.areas (code text PRIMARY KEY);
INSERT INTO world.areas VALUES ('central');
ALTER TABLE world.kiosks ADD FOREIGN KEY (area_code) REFERENCES world.areas;
INSERT INTO world.kiosks SELECT md5(n::text)::uuid, 'K-' || n, 'central', 37.5 + n / 100.0, 127 FROM generate_series(1, 3) AS n;
CREATE TABLE world.notes (id integer PRIMARY KEY, body text, amount numeric);
INSERT INTO world.notes VALUES
  (1, '<img src=x onerror="document.title=1">', 9007199254740993), (2, '=SUM(A1:A9)', 12345678901234567890.10),
  (3, E'쉼표, "따옴표"\n줄', -5), (4, NULL, 9007199254740992);
COMMENT ON TABLE world.notes IS '<b>Remarks</b>';
SELECT FROM coa.quickstart('world');
SET coa.namespace = world;
SELECT coa.create_metric('gross_takings', 'sum(stores.turnover)', synonyms => '{sales}'),
  coa.create_metric('net_takings', 'sum(stores.turnover) / 2', synonyms => '{sales}');

-- legacy: a schema that declares little, so that findings await review.
CREATE SCHEMA legacy;
CREATE TABLE legacy.cust_mst (cust_no integer PRIMARY KEY, cust_nm text, del_flg char(1));
CREATE TABLE legacy.ord_hdr (
  ord_no integer PRIMARY KEY, cust_no integer, payer_no integer, start_date date, end_date date, total_amt numeric
);
INSERT INTO legacy.cust_mst SELECT n * 7, 'Firm ' || n, CASE WHEN n % 9 = 0 THEN 'Y' ELSE 'N' END FROM generate_series(1, 60) AS n;
INSERT INTO legacy.ord_hdr
SELECT n, (n % 60 + 1) * 7, (n % 40 + 1) * 7, date '2025-01-01' + n, date '2025-01-03' + n + n % 5, n * 1.5
FROM generate_series(1, 200) AS n;
SET coa.namespace = legacy;
SELECT coa.create_namespace('legacy'), coa.add_source('legacy'), coa.scan(), coa.approve('cust_mst'), coa.approve('ord_hdr');
SELECT coa.accept(coa.induce());
-- As enrichment would write it.
SELECT coa_internal.suggest(id, NULL, 'description', NULL, '"Custmers"', 'model', 0.6, 'from its columns')
FROM coa.tables WHERE table_name = 'cust_mst';

-- wide: 1,000 classes, of which the first is linked to by a tenth.
SET coa.namespace = wide;
SELECT coa.create_namespace('wide');
SELECT coa.import_ontology(
  '@prefix : <https://wide.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
   @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . : a owl:Ontology . :Kind1 a owl:Class . '
  || string_agg(format(':Kind%1$s a owl:Class ; rdfs:label "종류 %1$s" ; rdfs:subClassOf :Kind%2$s .', n,
                       CASE WHEN n % 10 = 0 THEN 1 ELSE n / 2 END), E'\n'))
FROM generate_series(2, 1000) AS n;

GRANT USAGE ON SCHEMA world, legacy TO demo_headquarters;
GRANT SELECT ON ALL TABLES IN SCHEMA world, legacy TO demo_headquarters;
SELECT coa.grant_access('demo_headquarters', 'steward', namespace => name) FROM unnest('{world,legacy,wide}'::text[]) AS name;

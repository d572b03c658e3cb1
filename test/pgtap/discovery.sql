-- What a scan learns of a legacy schema from its rows, and what queries then trust.
BEGIN;
SELECT no_plan();

CREATE SCHEMA s;
CREATE TABLE s."CUST_MST" AS
SELECT 1000 + i AS "CUST_NO", 'Name ' || i AS "CUST_NM", 'u' || i || '@example.com' AS "X1",
  CASE WHEN i % 10 = 0 THEN 'Y' ELSE 'N' END::char(1) AS "DEL_FLG", (ARRAY['W', 'R'])[1 + i % 2] AS "CUST_TYP"
FROM generate_series(1, 60) AS i;
COMMENT ON COLUMN s."CUST_MST"."CUST_TYP" IS 'Kind of account: W = wholesale, R = retail';
CREATE TABLE s.emp AS SELECT i AS emp_id, nullif(i / 3, 0) AS mgr_id FROM generate_series(1, 10) AS i;
CREATE TABLE s.ord_sts (sts_cd text, sts_desc text);
INSERT INTO s.ord_sts VALUES ('O', 'Open'), ('S', 'Shipped'), ('X', 'Cancelled');
CREATE TABLE s.ord_hdr AS
SELECT i AS ord_no, 1001 + i * 7 % 60 AS cust_no, 1 + i % 4 AS sls_rep_id, (ARRAY['O', 'S'])[1 + i % 2] AS sts_cd,
  date '2024-01-01' + i AS ord_dt, date '2024-01-01' + i + nullif(i % 5, 0) AS shp_dt, 1 + i % 10 AS rating,
  i * 2.5 AS tot_amt, (ARRAY['A', 'G'])[1 + i % 2] AS shp_mthd
FROM generate_series(1, 200) AS i;
CREATE TABLE s.ord_ln AS
SELECT o AS ord_no, l AS ln_no, 1 + o * l % 10 AS qty FROM generate_series(1, 200) AS o, generate_series(1, 1 + o % 3) AS l;
CREATE TABLE s.rtn AS
SELECT row_number() OVER () AS id, ord_no, ln_no, date '2024-01-09' + ord_no AS rtn_dt FROM s.ord_ln WHERE ord_no % 4 = 0;
CREATE TABLE s.cd_tbl (grp text, cd text, descr text);
INSERT INTO s.cd_tbl VALUES ('SHP_MTHD', 'A', 'By air'), ('SHP_MTHD', 'G', 'By ground'), ('GRADE', 'A', 'Best'),
  ('GRADE', 'G', 'Good');
CREATE TABLE s.lots (lot_id integer PRIMARY KEY, status char(1) CONSTRAINT known CHECK (status IN ('R', 'O')),
                     stage text CHECK (stage = 'IN_TRANSIT' OR stage = 'it''s'), weight integer CHECK (weight > 0),
                     doc json, valid_to date);
COMMENT ON CONSTRAINT known ON s.lots IS 'R (recalled), O (open)';
INSERT INTO s.lots VALUES (1, 'R', NULL, 5, '{}', NULL), (2, 'O', NULL, 6, NULL, NULL), (3, 'R', NULL, 7, NULL, '2020-01-01');
CREATE TABLE s.zz AS SELECT md5(i::text) AS k1, i % 7 AS k2 FROM generate_series(1, 30) AS i;
CREATE TABLE s.yy AS SELECT 1 + i % 10 AS q1, md5((1 + i % 9)::text) AS q2 FROM generate_series(1, 40) AS i;
CREATE VIEW s.broken AS SELECT "CUST_NM"::integer FROM s."CUST_MST";
SELECT count(*) FROM coa.quickstart('s') \gset

CREATE FUNCTION pg_temp.matches(pattern text) RETURNS bigint LANGUAGE sql
RETURN (SELECT count(*) FROM coa.sparql(format('SELECT * { %s }', pattern)));

SELECT results_eq($$SELECT sampled_rows, whole_table, null_share, distinct_count, min_value, max_value, domain
                    FROM coa.profiles WHERE column_name IN ('mgr_id', 'shp_dt') ORDER BY column_name$$,
  $$VALUES (10, true, 0.2::float8, 3, '1', '3', '{1,2,3}'::text[]),
           (200, true, 0.2, 160, '2024-01-03', '2024-07-22', NULL)$$, 'a profile');
SELECT set_has('SELECT column_name, role, personal FROM coa.columns', $$VALUES ('CUST_NO', 'identifier', false),
  ('CUST_NM', 'name', true), ('X1', 'other', true), ('DEL_FLG', 'flag', false), ('CUST_TYP', 'category', false),
  ('tot_amt', 'amount', false), ('ord_dt', 'time', false)$$, 'what each column is');
SELECT is_empty($$SELECT FROM coa_internal.profiles AS p WHERE p::text ~ 'example.com|Name '$$, 'personal values are not kept');
SELECT results_eq('SELECT table_name, profile_error FROM coa.tables WHERE profile_error IS NOT NULL',
  $$VALUES ('broken', 'reading it failed with SQLSTATE 22P02')$$, 'a table fails alone, and its error quotes no row');

SELECT set_eq($$SELECT from_table, from_columns, to_table, to_columns FROM coa.joins WHERE status = 'approved'$$, $$VALUES
  ('emp', '{mgr_id}'::text[], 'emp', '{emp_id}'::text[]), ('ord_hdr', '{cust_no}', 'CUST_MST', '{CUST_NO}'),
  ('ord_hdr', '{sls_rep_id}', 'emp', '{emp_id}'), ('ord_hdr', '{sts_cd}', 'ord_sts', '{sts_cd}'),
  ('ord_ln', '{ord_no}', 'ord_hdr', '{ord_no}'), ('rtn', '{ord_no}', 'ord_hdr', '{ord_no}'),
  ('rtn', '{ord_no,ln_no}', 'ord_ln', '{ord_no,ln_no}'), ('yy', '{q2}', 'zz', '{k1}')$$,
  'joins by name, by role, to itself, by two columns and by value alone');
SELECT is_empty($$SELECT FROM coa.joins WHERE from_columns && '{rating,qty,q1,k2}'$$, 'small integers are no joins');
SELECT is((SELECT evidence FROM coa.joins WHERE from_columns = '{cust_no}'),
          'named after "CUST_MST"; all 60 values tried are in "CUST_MST"');
SELECT is(pg_temp.matches('?o a :OrdHdr ; :custNoRef [ :custNm "Name 1" ]'), 3::bigint, 'an inferred join is a link');

SELECT set_has($$SELECT column_name, label, meanings FROM coa.columns$$, $$VALUES
  ('CUST_NM', 'customer name', NULL::jsonb), ('CUST_TYP', 'customer type', '{"R": ["retail"], "W": ["wholesale"]}'),
  ('status', NULL, '{"O": ["open"], "R": ["recalled"]}'), ('stage', NULL, '{"IN_TRANSIT": ["in transit"]}')$$,
  'labels and declared meanings are approved');
SELECT set_eq($$SELECT column_name, codes FROM coa.columns WHERE codes IS NOT NULL$$,
              $$VALUES ('status', '{R,O}'::text[]), ('stage', '{IN_TRANSIT,it''s}')$$, 'the codes of a CHECK');
SELECT set_has($$SELECT kind, substring(evidence FROM '^(.*): ') FROM coa.pending$$, $$VALUES
  ('meanings', '{"O": ["Open"], "S": ["Shipped"], "X": ["Cancelled"]}'), ('meanings', '{"A": ["By air"], "G": ["By ground"]}'),
  ('filter', '"DEL_FLG" IS DISTINCT FROM ''Y'''), ('filter', 'valid_to IS NULL'), ('class', 'RecalledLot where status = ''R'''),
  ('class', 'ShippedOrder where sts_cd = ''S'''), ('rule', 'sh:lessThanOrEquals shp_dt'),
  ('metric', 'total_order_amount = sum(ord_hdr.tot_amt)')$$, 'what would change answers, or show rows, waits');
SELECT is(coa.scan() -> 'changes', '0', 'a rescan finds the same');

-- The inferred key of ord_hdr stops being one.
INSERT INTO s.ord_hdr (ord_no, tot_amt) VALUES (1, 1000);
SELECT id AS order_key FROM coa.keys WHERE table_name = 'ord_hdr' \gset
SELECT coa.reject('broken'), coa.approve_all(), coa.accept(coa.induce()) \gset
SELECT is(pg_temp.matches('?o a :OrdHdr ; :ordNo 1 ; :totAmt ?a'), 2::bigint, 'neither quickstart nor approve_all trusts a key');
SELECT throws_ok(format('SELECT coa.approve(%s)', :order_key), '23505', NULL, 'confirming one checks it');
DELETE FROM s.ord_hdr WHERE cust_no IS NULL;
SELECT coa.approve(:order_key), coa.accept(coa.induce()) \gset
SELECT is(pg_temp.matches('<https://coa.example/s/ord_hdr/7> :totAmt ?a'), 1::bigint, 'and it then names the rows');

SELECT is(pg_temp.matches('?c a :CustMst'), 54::bigint, 'an accepted filter holds');
SELECT is(pg_temp.matches('?l a :RecalledLot'), 1::bigint, 'within a class too');
SELECT is((SELECT (m -> 'total_order_amount')::numeric FROM coa.query_metrics('{total_order_amount}') AS m), 50250.0);
SELECT is((SELECT (m -> 'n')::integer FROM coa.query_metrics('{"count(\"CUST_MST\".*) AS n"}') AS m), 54, 'and in metrics');
UPDATE s.ord_hdr SET shp_dt = ord_dt - 1 WHERE ord_no = 7;
UPDATE s.rtn SET rtn_dt = '2023-12-31' WHERE ord_no = 12;
SELECT set_eq($$SELECT substring(value FROM '2024-..-..') FROM coa.violations() WHERE component ~ 'LessThan'$$,
              ARRAY['2024-01-08', '2024-01-13'], 'accepted rules find the rows that break them, across a join too');

SELECT coa.reject(id) FROM coa.joins WHERE from_table = 'yy' \gset
ALTER TABLE s.emp ADD PRIMARY KEY (emp_id), ADD FOREIGN KEY (mgr_id) REFERENCES s.emp;
ALTER TABLE s.rtn DROP ln_no;
UPDATE s.ord_hdr SET cust_no = -ord_no;
INSERT INTO s.zz SELECT * FROM s.zz;
SELECT coa.scan() \gset
SELECT set_eq($$SELECT from_columns, origin, status, confidence > 0 FROM coa.joins
                WHERE from_columns && '{q2,mgr_id,ln_no,cust_no}'$$,
  $$VALUES ('{q2}'::text[], 'profiled', 'rejected', true), ('{mgr_id}', 'declared', 'approved', true),
           ('{cust_no}', 'profiled', 'approved', false)$$, 'a rescan keeps verdicts, and follows the schema and the rows');
SELECT is_empty($$SELECT FROM coa.keys WHERE table_name = 'zz'$$, 'and drops a key that the rows contradict');

SELECT throws_ok(format('SELECT coa.scan(%L)', jsonb_build_object('sample_rows', size)), '22023')
FROM jsonb_array_elements('[0, 10.5, 1e9, "100", null, [100]]') AS size;

-- Samples are for those who could read the rows.
CREATE ROLE clerk;
SELECT coa.grant_access('clerk', 'steward') \gset
GRANT USAGE ON SCHEMA s TO clerk;
GRANT SELECT (emp_id) ON s.emp TO clerk;
GRANT SELECT ON s.lots TO clerk;
ALTER TABLE s.lots ENABLE ROW LEVEL SECURITY;
CREATE POLICY some_rows ON s.lots USING (lot_id = 1);
SET ROLE clerk;
SELECT set_eq('SELECT column_name FROM coa.profiles', ARRAY['emp_id'], 'grants and policies hide profiles');
SELECT is((SELECT evidence FROM coa.joins WHERE from_columns = '{sts_cd}'), 'inferred from rows that you may not read');
SELECT is_empty($$SELECT FROM coa.suggestions WHERE evidence ~ 'By air'$$, 'and suggestions');
SELECT coa.scan() \gset
RESET ROLE;
SELECT set_has('SELECT column_name, sampled_rows FROM coa.profiles', $$VALUES ('lot_id', 3), ('tot_amt', 200)$$,
               'a scan by one who sees less keeps the earlier samples');
SELECT ok((SELECT personal FROM coa.columns WHERE column_name = 'X1'), 'and what they showed to be personal');

CREATE VIEW exported_findings AS
SELECT fact ->> 'evidence' AS evidence, fact -> 'matched_share' AS share
FROM CAST(coa.export_namespace() AS jsonb) AS export,
  jsonb_array_elements((export -> 'keys') || (export -> 'joins')) AS fact
WHERE fact ->> 'origin' = 'profiled';
GRANT SELECT ON exported_findings TO clerk;
SELECT coa.grant_access('clerk', 'owner') \gset
SELECT isnt_empty('SELECT FROM exported_findings WHERE evidence IS NOT NULL AND share IS NOT NULL');
SET ROLE clerk;
SELECT set_eq('TABLE exported_findings', 'VALUES (NULL::text, NULL::jsonb)', 'an export hides what the views hide');
RESET ROLE;
SELECT coa.grant_access('clerk', 'steward') \gset

SELECT id AS customers FROM coa.tables WHERE table_name = 'CUST_MST' \gset
SELECT is_empty(format('SELECT FROM jsonb_each(coa_internal.profiles_for_model(%s)) WHERE value ? ''values''', :customers),
                'a model gets no values');
SELECT coa.share_values('"CUST_MST"') \gset
SELECT set_eq(format('SELECT key FROM jsonb_each(coa_internal.profiles_for_model(%s)) WHERE value ? ''values''', :customers),
              '{CUST_NO,DEL_FLG,CUST_TYP}'::text[], 'until the owner allows it, and then no personal ones');

-- Tables larger than the sample.
CREATE SCHEMA big;
CREATE TABLE big.devices (serial text PRIMARY KEY, pad char(400) DEFAULT '');
INSERT INTO big.devices SELECT 'SN-' || i FROM generate_series(1, 6000) AS i;
CREATE TABLE big.events (f1 text, pad char(400) DEFAULT '') PARTITION BY HASH (f1);
CREATE TABLE big.events_0 PARTITION OF big.events FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE big.events_1 PARTITION OF big.events FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO big.events SELECT 'SN-' || 1 + i * 13 % 500 FROM generate_series(1, 6000) AS i;
SELECT count(*) FROM coa.quickstart('big', '{"sample_rows": 100}') \gset
SELECT set_eq($$SELECT sampled_rows, whole_table FROM coa.profiles WHERE namespace = 'big'$$, 'VALUES (100, false)');
SELECT set_eq($$SELECT from_columns, to_columns FROM coa.joins WHERE namespace = 'big' AND status = 'approved'$$,
              $$VALUES ('{f1}'::text[], '{serial}'::text[])$$, 'values are looked up where the sample lacks them');

CREATE SCHEMA c;
CREATE TEMPORARY TABLE comments (name, comment, meanings) AS VALUES
  ('a', '1=new 2=paid in full', '{"1": ["new"], "2": ["paid in full"]}'::jsonb),
  ('b', 'Status (''A'': active; ''C'': closed).', '{"A": ["active"], "C": ["closed"]}'),
  ('c', E'H - on hold\r\nR - 리콜', '{"H": ["on hold"], "R": ["리콜"]}'),
  ('d', 'Y for yes or N for no', '{"Y": ["yes"], "N": ["no"]}'),
  ('e', 'Format: YYYY-MM-DD, e.g. 2024-01-31', NULL), ('f', 'Price (USD), see ISO 4217', NULL), ('g', '=, (, ) :', NULL);
SELECT format('CREATE TABLE c.%1$s (x text); COMMENT ON COLUMN c.%1$s.x IS %2$L', name, comment) FROM comments \gexec
SELECT count(*) FROM coa.quickstart('c') \gset
SELECT is(c.meanings, e.meanings, to_json(e.comment)::text)
FROM comments AS e JOIN coa.columns AS c ON (c.namespace, c.table_name) = ('c', e.name);

-- Ways to mark a row as deleted. Each table has the listed values in turn, and its filter must keep the right ones.
CREATE SCHEMA d;
CREATE TEMPORARY TABLE marks (name, column_name, type, stored, kept) AS VALUES
  ('a', 'not_deleted', 'integer', '{0,1,1}'::text[], 2), ('b', 'del_flg', 'char(1)', '{X," "," "}', 2),
  ('c', 'deleted', 'integer', '{-1,0,0}', 2), ('d', 'is_removed', 'text', '{y,Y,N,n,NULL}', 3),
  ('e', 'deleted_at', 'timestamp', '{2024-01-01,1970-01-01,NULL}', 2), ('f', 'deleted_at', 'bigint', '{1700000000,0,0}', 2),
  ('g', 'valid_to', 'date', '{2024-01-01,9999-12-31,NULL}', 2), ('h', 'deleted_at', 'date', '{2024-01-01,2024-02-01}', NULL),
  ('i', 'can_delete', 'boolean', '{t,f}', NULL), ('j', 'delete_after', 'date', '{2030-01-01,NULL}', NULL),
  ('k', 'status', 'text', '{NOT_DELETED,DELETED,NOT_DELETED}', 2), ('l', 'not_current', 'boolean', '{t,f,f}', 2);
SELECT format('CREATE TABLE d.%I AS SELECT unnest(%L::text[])::%s AS %I', name, stored, type, column_name) FROM marks \gexec
SELECT count(*) FROM coa.quickstart('d') \gset
CREATE FUNCTION pg_temp.kept(name text, predicate text, OUT kept integer) STRICT LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('SELECT count(*) FROM d.%I WHERE %s', name, predicate) INTO kept;
END
$$;
SELECT is(pg_temp.kept(m.name, s.value ->> 'predicate'), m.kept, concat_ws(' ', m.column_name, m.stored))
FROM marks AS m LEFT JOIN coa.suggestions AS s ON (s.namespace, s.table_name, s.kind) = ('d', m.name, 'filter');

SELECT coa.grant_access('clerk', 'steward', namespace => 'd') \gset
SET ROLE clerk;
SELECT is(coa.scan(namespace => 'd') -> 'changes', '0', 'a scan that can read no rows does not guess them anew');
RESET ROLE;

CREATE SCHEMA e;
CREATE TABLE e.dept AS SELECT 10 * i AS deptno FROM generate_series(1, 4) AS i;
CREATE TABLE e.users AS
SELECT i AS id, 10 + i % 3 * 10 AS deptno, (ARRAY[4111111111111111, 4012888888881881])[1 + i % 2] AS q,
  1700000000000 + i AS z, md5(i::text) AS api_key,
  'Kim ' || i AS cntct, 'see ' || i AS remarks, (ARRAY['A', 'O'])[1 + i % 2] AS blood_type
FROM generate_series(1, 30) AS i;
CREATE TABLE e.shp_ln AS SELECT i AS shp_ln_id FROM generate_series(1, 200) AS i;
CREATE TABLE e.files AS
SELECT 1 + i % 3 AS ln_no, 1 + i % 30 AS owner_id, (ARRAY['User', 'Team'])[1 + i % 2] AS owner_type
FROM generate_series(1, 90) AS i;
SELECT count(*) FROM coa.quickstart('e') \gset
SELECT set_eq($$SELECT from_columns[1], status FROM coa.joins WHERE namespace = 'e'$$,
              $$VALUES ('deptno', 'approved'), ('owner_id', 'pending')$$,
              'a line number is no join, and a column that refers to several tables waits');
SELECT set_eq($$SELECT column_name FROM coa.columns WHERE namespace = 'e' AND personal$$,
              '{q,api_key,cntct,remarks,blood_type}'::text[], 'card numbers, secrets, names, notes and health are personal');

CREATE SCHEMA f;
CREATE TABLE f.sponsors (sponsorship text, dealershipid integer, workshop text, transport text, birthplace text,
                         orderline text, qtyship integer, workshopname text);
CREATE TABLE f.orders (status integer, kind text, valid_to_date text, stage integer);
COMMENT ON COLUMN f.orders.status IS '1 = open, 2 = closed, X = void, NULL = unknown';
COMMENT ON COLUMN f.orders.kind IS 'W = web, S = store, NULL = other';
INSERT INTO f.orders VALUES (1, 'W', '9999년12월31일', 1), (1, 'W', '2024년01월31일', 1);
SELECT count(*) FROM coa.quickstart('f') \gset
SET LOCAL coa.namespace = f;
SELECT set_eq($$SELECT label FROM coa.columns WHERE table_name = 'sponsors' AND label IS NOT NULL$$,
              ARRAY['dealership id', 'order line', 'quantity ship', 'workshop name'], 'ordinary words stay whole');
SELECT ok((SELECT personal FROM coa.columns WHERE column_name = 'birthplace'), 'and keep what their parts said');
SELECT set_eq($$SELECT jsonb_object_keys(meanings) FROM coa.columns WHERE namespace = 'f'$$, '{1,2,W,S}'::text[],
              'a comment gives only codes that the column can hold');
SELECT coa.annotate('orders.stage', meanings => '{"1": "early", "n/a": "skipped"}'), coa.scan(), coa.approve_all() \gset
SELECT lives_ok('SELECT coa.accept(coa.induce())', 'so every suggested class runs');
SELECT is(pg_temp.matches('?o a :EarlyOrder'), 1::bigint, 'as does a filter on a far-off date in text');

SELECT * FROM finish();
ROLLBACK;

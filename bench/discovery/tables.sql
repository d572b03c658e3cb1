-- Makes :tables tables of :rows rows in the schema `wide`. Each refers to another, and no foreign key says so.
CREATE SCHEMA wide;
CREATE TEMPORARY TABLE pattern AS
SELECT i AS id, 1 + (i::bigint * 7919 % :rows)::integer AS parent, 'Item ' || md5(i::text) AS name,
  (ARRAY['O', 'S', 'C'])[1 + i % 3] AS stat_cd, 1 + i * 7 % 40 AS qty, (i * 31 % 99999 / 100.0)::numeric(9, 2) AS amt,
  date '2020-01-01' + i % 1500 AS ord_dt, date '2020-01-01' + i % 1500 + i % 9 AS shp_dt, i % 50 = 0 AS is_deleted
FROM generate_series(1, :rows) AS i;
SELECT format($$
  CREATE TABLE wide.entity_%1$s (id, entity_%2$s_id) WITH (autovacuum_enabled = off) AS TABLE pattern;
  ALTER TABLE wide.entity_%1$s ADD PRIMARY KEY (id)$$, n, n / 2)
FROM generate_series(1, :tables) AS n \gexec

CREATE SCHEMA s;
CREATE TABLE s.cust_mst AS SELECT n AS cust_no, 'N' AS del_flg FROM generate_series(1, 60) AS n;
CREATE TABLE s.ord_hdr AS SELECT n AS ord_no, n % 60 + 1 AS cust_no FROM generate_series(1, 200) AS n;
SELECT coa.create_namespace('s'), coa.add_source('s');

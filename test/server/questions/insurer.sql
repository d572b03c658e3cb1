-- An insurer's old system, with terse names.
CREATE SCHEMA insurer; SET search_path = insurer;
CREATE TABLE brnch (brnch_cd text PRIMARY KEY, brnch_nm text, rgn text);
CREATE TABLE agt_mst (agt_id int PRIMARY KEY, agt_nm text, brnch_cd text REFERENCES brnch, hire_dt date,
                      comm_pct numeric, actv_flg char(1));
CREATE TABLE cust_mst (cust_no int PRIMARY KEY, frst_nm text, lst_nm text, dob date, gndr char(1), city text,
                       st_cd text, email_addr text);
CREATE TABLE pol_hdr (pol_no int PRIMARY KEY, cust_no int REFERENCES cust_mst, agt_id int REFERENCES agt_mst,
                      pol_typ text, eff_dt date, exp_dt date, prem_amt numeric, ded_amt numeric, pol_stat text);
CREATE TABLE clm (clm_no int PRIMARY KEY, pol_no int REFERENCES pol_hdr, loss_dt date, rpt_dt date, clm_amt numeric,
                  pd_amt numeric, clm_stat text, cause_desc text);
CREATE TABLE pmt_hist (pmt_id int PRIMARY KEY, pol_no int REFERENCES pol_hdr, pmt_dt date, pmt_amt numeric,
                       pmt_mthd text);
INSERT INTO brnch VALUES ('B1', 'Lakeside', 'North'), ('B2', 'Midtown', 'South'), ('B3', 'Uptown', 'North');
INSERT INTO agt_mst SELECT i, name, 'B' || 1 + i * i % 7 % 3, date '2016-01-01' + i::int * 410, 3 + i * 5 % 7,
  CASE WHEN i % 3 = 0 THEN 'N' ELSE 'Y' END
  FROM unnest(ARRAY['Tom Reed', 'Sue Park', 'Raj Nair', 'Liz Ford', 'Max Gray', 'Joy Tan', 'Ned Fox'])
  WITH ORDINALITY AS t(name, i);
INSERT INTO cust_mst SELECT i, (ARRAY['Amy', 'Carl', 'Dina', 'Earl', 'Faye'])[1 + i % 5],
  (ARRAY['Adams', 'Brown', 'Clark', 'Davis', 'Evans', 'Flynn'])[1 + i % 6], date '1950-01-01' + i * 601,
  (ARRAY['F', 'M'])[1 + i % 5 % 2], (ARRAY['Austin', 'Dallas', 'Fresno', 'Tampa'])[1 + i * i % 11 % 4],
  (ARRAY['TX', 'TX', 'CA', 'FL'])[1 + i * i % 11 % 4], CASE WHEN i % 7 > 0 THEN 'c' || i || '@example.com' END
  FROM generate_series(1, 30) AS i;
INSERT INTO pol_hdr SELECT 5000 + i, 1 + i * i % 71 % 27, 1 + i * i % 31 % 6,
  (ARRAY['AUTO', 'HOME', 'LIFE'])[1 + i * i % 11 % 3], date '2023-06-01' + i * 10, date '2024-06-01' + i * 10,
  400 + i * 271 % 2100, 250 * (1 + i % 4), (ARRAY['ACTIVE', 'LAPSED', 'ACTIVE', 'CANCELLED', 'ACTIVE'])[1 + i % 5]
  FROM generate_series(1, 70) AS i;
INSERT INTO clm SELECT i, 5001 + i * i % 103 % 60, date '2024-01-01' + i * 5, date '2024-01-01' + i * 5 + i * 7 % 23,
  300 + i * 1237 % 15000, CASE WHEN i % 4 > 1 THEN 200 + i * 1237 % 15000 ELSE 0 END,
  (ARRAY['OPEN', 'DENIED', 'CLOSED', 'CLOSED'])[1 + i % 4],
  (ARRAY['Fire', 'Theft', 'Collision', 'Water damage', 'Hail'])[1 + i * i % 17 % 5] FROM generate_series(1, 95) AS i;
INSERT INTO pmt_hist SELECT i, 5001 + i * i % 211 % 66, date '2024-01-01' + i * 3, 40 + i * 53 % 310,
  (ARRAY['CARD', 'CHECK', 'ACH'])[1 + i * i % 7 % 3] FROM generate_series(1, 165) AS i;

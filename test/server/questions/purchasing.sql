-- A factory's purchasing, with the short names of an older system.
CREATE SCHEMA purchasing; SET search_path = purchasing;
CREATE TABLE vendor_mst (vendor_no int PRIMARY KEY, vendor_nm text, country text, credit_limit numeric,
  active_yn char(1));
CREATE TABLE item_mst (item_no int PRIMARY KEY, item_nm text, item_cat text, unit_cost numeric, stock_qty int,
  wt_kg numeric);
CREATE TABLE warehouse (warehouse_cd text PRIMARY KEY, warehouse_nm text, city text, capacity int);
CREATE TABLE purchase_ord (ord_no int PRIMARY KEY, vendor_no int REFERENCES vendor_mst,
  warehouse_cd text REFERENCES warehouse,
                           ord_dt date, delivery_dt date, ord_status text, freight_amt numeric, total_amt numeric,
  buyer_nm text);
CREATE TABLE ord_line (ord_no int REFERENCES purchase_ord, line_no int, item_no int REFERENCES item_mst, qty int,
  unit_price numeric,
                       disc_pct numeric, PRIMARY KEY (ord_no, line_no));
INSERT INTO vendor_mst VALUES (1, 'Hanil', 'Korea', 50000, 'Y'), (2, 'Brandt', 'Germany', 80000, 'Y'), (3,
  'Osaka Steel', 'Japan', 65000, 'Y'),
  (4, 'Keller', 'Germany', 20000, 'N'), (5, 'Daesung', 'Korea', 35000, 'Y'), (6, 'Lyon Plast', 'France', 10000, 'N');
INSERT INTO item_mst VALUES (1, 'Hex Bolt', 'Fasteners', 0.2, 9000, 0.02), (2, 'Washer', 'Fasteners', 0.05, 20000,
  0.005),
  (3, 'Gasket', 'Seals', 1.5, 400, 0.03), (4, 'Bearing', 'Drives', 12, 150, 0.4), (5, 'Gearbox', 'Drives', 340, 8, 22),
  (6, 'Copper Wire', 'Electrical', 48, 0, 5), (7, 'Relay', 'Electrical', 7, 60, 0.1), (8, 'Pulley', 'Drives', 19, 35,
  1.2);
INSERT INTO warehouse VALUES ('W1', 'Main Depot', 'Busan', 9000), ('W2', 'Annex', 'Busan', 2500), ('W3', 'Airside',
  'Incheon', 4000);
INSERT INTO purchase_ord SELECT 5000 + i, 1 + i * i % 13 % 5, 'W' || 1 + i * i % 7 % 3, date '2024-01-02' + i * 4,
  CASE WHEN i % 10 > 1 THEN date '2024-01-05' + i * 4 + i % 17 END,
  CASE i % 10 WHEN 0 THEN 'cancelled' WHEN 1 THEN 'open' ELSE 'closed' END,
  20 + i * 29 % 310, 500 + i * 733 % 9100, (ARRAY['Yuna', 'Marco', 'Ines'])[1 + i * i % 5 % 3] FROM generate_series(1,
  123) AS i;
INSERT INTO ord_line SELECT 5000 + i, n, 1 + (i * i + n * 3) % 7, 5 + (i * 13 + n * 7) % 90, 1 + (i * 7 + n) % 60,
  (i + n) % 4 * 5
  FROM generate_series(1, 123) AS i, generate_series(1, 1 + i % 3) AS n;

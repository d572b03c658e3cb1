-- A chain of car repair shops.
CREATE SCHEMA garage; SET search_path = garage;
CREATE TABLE shops (id int PRIMARY KEY, name text, opened_on date);
CREATE TABLE vehicles (id int PRIMARY KEY, make text, model_year int, warranty_end_date date);
CREATE TABLE repair_orders (id int PRIMARY KEY, vehicle_id int REFERENCES vehicles, shop_id int REFERENCES shops,
                            created_at timestamp, labor_hours numeric, tax_amount numeric, total_amount numeric);
CREATE TABLE reviews (id int PRIMARY KEY, repair_order_id int REFERENCES repair_orders, stars int, review_date date);
CREATE TABLE parts (id int PRIMARY KEY, name text, unit_cost numeric, stock_qty int);
INSERT INTO shops VALUES (1, 'Eastgate', '2015-03-01'), (2, 'Riverside', '2019-06-01'), (3, 'Hilltop', '2024-02-01');
INSERT INTO vehicles SELECT i, (ARRAY['Toyota', 'Ford'])[1 + i % 2], 2008 + i * 5 % 16, date '2023-01-01' + i * 90
  FROM generate_series(1, 12) AS i;
INSERT INTO repair_orders SELECT i, 1 + i * i % 11, 1 + i * i % 7 % 3, timestamp '2024-01-01' + i * interval '8 days',
  1 + i * 7 % 13, 5 + i % 40, 90 + i * 173 % 1900 FROM generate_series(1, 60) AS i;
INSERT INTO reviews SELECT i, i * 2, 1 + i * i % 13 % 5, date '2024-02-12' + i * 16 FROM generate_series(1, 28) AS i;
INSERT INTO parts VALUES (1, 'Rotor', 40, 4), (2, 'Battery', 90, 12);

-- A repair service's warehouse, with few declared keys and several dates in a table.
CREATE SCHEMA repairs; SET search_path = repairs;
CREATE TABLE customers (customer_id int PRIMARY KEY, customer_name text, segment text, country text, signup_date date,
                        churn_date date);
CREATE TABLE technicians (technician_id int PRIMARY KEY, technician_name text, hourly_rate numeric, hire_date date);
CREATE TABLE jobs (job_id int PRIMARY KEY, customer_id int, technician_id int, priority text, status text,
                   created_at timestamp, completed_at timestamp, labor_hours numeric, total_cost numeric);
CREATE TABLE parts (part_id int PRIMARY KEY, part_name text, category text, unit_price numeric);
CREATE TABLE job_parts (job_id int REFERENCES jobs, part_id int REFERENCES parts, quantity int, PRIMARY KEY (job_id, part_id));
CREATE TABLE claims (claim_id int PRIMARY KEY, job_id int, claim_status text, claimed_amount numeric, paid_amount numeric,
                     filed_date date);
CREATE TABLE invoices (invoice_id int PRIMARY KEY, customer_id int, invoice_date date, due_date date, paid_date date,
                       amount numeric, discount_amount numeric);
INSERT INTO customers SELECT i, 'Firm ' || chr(64 + i), (ARRAY['SMB', 'Enterprise', 'Consumer'])[1 + i % 3],
  (ARRAY['France', 'Spain', 'Japan', 'Peru'])[1 + i * i % 7 % 4], date '2023-01-10' + i * 45,
  CASE WHEN i % 4 = 0 THEN date '2024-06-01' + i * 20 END FROM generate_series(1, 16) AS i;
INSERT INTO technicians VALUES (1, 'Ines', 40, '2020-03-01'), (2, 'Jon', 55, '2022-05-01'), (3, 'Kai', 35, '2024-02-01'),
  (4, 'Lou', 60, '2024-09-01'), (5, 'Mia', 45, '2025-01-05');
INSERT INTO jobs SELECT i, 1 + i * i % 23 % 14, 1 + i * i % 13 % 4, (ARRAY['low', 'high', 'medium'])[1 + i * 5 % 7 % 3],
  (ARRAY['open', 'completed', 'completed', 'cancelled', 'completed'])[1 + i % 5], timestamp '2024-01-03 09:00' + i * interval '8 days',
  CASE WHEN i % 5 IN (1, 2, 4) THEN timestamp '2024-01-03 09:00' + (i * 8 + i * 7 % 25) * interval '1 day' END,
  1 + i * 7 % 11, 50 + i * 97 % 800 FROM generate_series(1, 60) AS i;
INSERT INTO parts VALUES (1, 'Belt', 'Drive', 12), (2, 'Motor', 'Drive', 140), (3, 'Fuse', 'Electric', 2),
  (4, 'Relay', 'Electric', 18), (5, 'Hose', 'Water', 9), (6, 'Pump', 'Water', 75);
INSERT INTO job_parts SELECT 1 + i % 41, 1 + i * i % 13 % 5, 1 + i * i % 11 FROM generate_series(1, 70) AS i ON CONFLICT DO NOTHING;
INSERT INTO claims SELECT i, 1 + i * 7 % 50, (ARRAY['settled', 'rejected', 'pending'])[1 + i % 3], 100 + i * 61 % 500,
  CASE WHEN i % 3 = 0 THEN 50 + i * 7 ELSE 0 END, date '2024-03-01' + i * 17 FROM generate_series(1, 22) AS i;
INSERT INTO invoices SELECT i, 1 + i * i % 19 % 13, date '2024-01-05' + i * 11, date '2024-02-04' + i * 11,
  CASE WHEN i % 4 > 0 THEN date '2024-01-05' + i * 11 + i * 13 % 50 END, 100 + i * 173 % 1500, i % 3 * 10
  FROM generate_series(1, 42) AS i;
CREATE TABLE materials_used (id int PRIMARY KEY, job_id int REFERENCES jobs, grade text, qty int);
INSERT INTO materials_used SELECT i, 1 + i * 3 % 20, (ARRAY['copper', 'steel'])[1 + i % 2], 1 + i % 6
  FROM generate_series(1, 15) AS i;

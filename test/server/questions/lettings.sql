-- A landlord's buildings, leases, rent and repairs.
CREATE SCHEMA lettings; SET search_path = lettings;
CREATE TABLE buildings (id int PRIMARY KEY, name text, city text, year_built int, floors int);
CREATE TABLE apartments (id int PRIMARY KEY, building_id int REFERENCES buildings, apartment_number text, bedrooms int,
                         area_sqm numeric, is_furnished boolean);
CREATE TABLE tenants (id int PRIMARY KEY, name text, email text, birth_date date, credit_score int, created_at date);
CREATE TABLE leases (id int PRIMARY KEY, apartment_id int REFERENCES apartments, tenant_id int REFERENCES tenants,
                     start_date date, end_date date, monthly_rent numeric, deposit numeric, status text);
CREATE TABLE payments (id int PRIMARY KEY, lease_id int REFERENCES leases, due_date date, paid_date date,
  amount numeric,
                       late_fee numeric, method text);
CREATE TABLE contractors (id int PRIMARY KEY, name text, trade text, hourly_rate numeric);
CREATE TABLE repairs (id int PRIMARY KEY, apartment_id int REFERENCES apartments,
  contractor_id int REFERENCES contractors,
                      category text, priority text, reported_at date, completed_at date, cost numeric,
  labor_hours numeric);
INSERT INTO buildings VALUES (1, 'Maple Court', 'Leeds', 1978, 4), (2, 'Riverside', 'Leeds', 2005, 12),
  (3, 'Kings Wharf', 'Bristol', 2016, 9), (4, 'Elm House', 'York', 1931, 3);
INSERT INTO apartments SELECT i, 1 + i * i % 7 % 4, 'A' || 100 + i, 1 + i % 3, 35 + i * 17 % 61, i % 4 = 0
  FROM generate_series(1, 30) AS i;
UPDATE apartments SET building_id = 4 WHERE id % 8 = 5;
INSERT INTO tenants SELECT i, (ARRAY['Nora', 'Omar', 'Priya', 'Sven', 'Tess'])[1 + i % 5] || ' ' ||
    (ARRAY['Abbott', 'Baines', 'Cole', 'Dunn', 'Eze', 'Frost', 'Gill'])[1 + i % 7],
  CASE WHEN i % 6 > 0 THEN i || '@example.org' END,
  date '1960-01-01' + i * 3571 % 14000, 520 + i * 37 % 300, date '2022-01-01' + i * 33 FROM generate_series(1, 34) AS i;
INSERT INTO leases SELECT i, 1 + i * 7 % 27, 1 + i * 3 % 31, date '2023-01-05' + i * 21, date '2024-01-05' + i * 21,
  700 + i * 53 % 900, 900 + i * 71 % 800,
  CASE WHEN i % 11 = 0 THEN 'terminated' WHEN i > 23 THEN 'active' ELSE 'expired' END
  FROM generate_series(1, 40) AS i;
INSERT INTO payments SELECT i, 1 + i * i % 37, date '2024-01-01' + i * 2,
  CASE WHEN i % 9 > 0 THEN date '2023-12-28' + i * 2 + i % 8 END,
  650 + i * 97 % 950, CASE WHEN i % 8 > 4 THEN 25 ELSE 0 END, (ARRAY['card', 'transfer', 'transfer', 'cash',
  'cheque'])[1 + i % 5]
  FROM generate_series(1, 245) AS i;
INSERT INTO contractors VALUES (1, 'Pipeworks', 'plumber', 55), (2, 'Brightspark', 'electrician', 62),
  (3, 'Handy Sam', 'joiner', 38), (4, 'Warmco', 'plumber', 70), (5, 'Topcoat', 'decorator', 30);
INSERT INTO repairs SELECT i, 1 + i * i % 29, 1 + i * i % 11 % 4, (ARRAY['plumbing', 'heating', 'electrical',
  'roofing'])[1 + i * i % 7 % 4],
  (ARRAY['low', 'normal', 'urgent'])[1 + i % 3], date '2024-01-03' + i * 5,
  CASE WHEN i % 7 > 0 THEN date '2024-01-03' + i * 5 + i % 13 END,
  40 + i * 131 % 900, 1 + i % 9 FROM generate_series(1, 97) AS i;

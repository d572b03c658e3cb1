-- A consulting firm, with its projects, timesheets and invoices.
CREATE SCHEMA agency; SET search_path = agency;
CREATE TABLE offices (id int PRIMARY KEY, name text, country text);
CREATE TABLE consultants (id int PRIMARY KEY, full_name text, office_id int REFERENCES offices, level text,
                          hourly_rate numeric, hired_on date, left_on date);
CREATE TABLE clients (id int PRIMARY KEY, company_name text, industry text, country text, created_at timestamp);
CREATE TABLE projects (id int PRIMARY KEY, title text, client_id int REFERENCES clients,
                       lead_id int REFERENCES consultants, status text, budget numeric, start_date date, end_date date);
CREATE TABLE time_entries (id int PRIMARY KEY, project_id int REFERENCES projects,
                           consultant_id int REFERENCES consultants, work_date date, hours numeric, billable boolean);
CREATE TABLE invoices (id int PRIMARY KEY, project_id int REFERENCES projects, issued_on date, due_on date,
                       paid_on date, amount numeric);
CREATE TABLE expenses (id int PRIMARY KEY, project_id int REFERENCES projects, consultant_id int REFERENCES consultants,
                       category text, spent_on date, amount numeric, approved boolean);
INSERT INTO offices VALUES (1, 'London', 'UK'), (2, 'Berlin', 'Germany'), (3, 'Madrid', 'Spain');
INSERT INTO consultants SELECT i, name, 1 + i * i % 7 % 3, (ARRAY['junior', 'senior', 'partner'])[1 + i % 5 % 3],
  80 + i * 37 % 150, date '2019-02-01' + i::int * 190, CASE WHEN i % 4 = 0 THEN date '2024-09-01' + i::int * 20 END
  FROM unnest(ARRAY['Ana Ruiz', 'Ben Cole', 'Cara Holt', 'Dev Shah', 'Eva Lind', 'Finn Roe', 'Gia Conti', 'Hal Weber',
                    'Ida Moss', 'Jon Pike', 'Kai Berg']) WITH ORDINALITY AS t(name, i);
INSERT INTO clients SELECT i, name, (ARRAY['Retail', 'Banking', 'Energy'])[1 + i % 3],
  (ARRAY['UK', 'Germany', 'France', 'Spain'])[1 + i % 4], timestamp '2022-03-01' + i * interval '130 days'
  FROM unnest(ARRAY['Acme', 'Globex', 'Initech', 'Umbrella', 'Hooli', 'Vandelay', 'Wonka', 'Tyrell'])
  WITH ORDINALITY AS t(name, i);
INSERT INTO projects SELECT i, name, 1 + i * i % 13 % 7, 1 + i * i % 11 % 6,
  (ARRAY['active', 'completed', 'on_hold', 'active', 'cancelled'])[1 + i % 5], 20000 + i * 7919 % 90 * 1000,
  date '2023-06-01' + i::int * 45, date '2023-10-01' + i::int * 61
  FROM unnest(ARRAY['Apollo', 'Borealis', 'Cedar', 'Delta', 'Ember', 'Falcon', 'Granite', 'Helix', 'Indigo', 'Juniper',
                    'Kestrel', 'Lumen', 'Mosaic', 'Nimbus']) WITH ORDINALITY AS t(name, i);
INSERT INTO time_entries SELECT i, 1 + i * i % 101 % 12, 1 + i * i % 97 % 10, date '2024-01-01' + i * 13 % 498,
  1 + i * i % 17 / 2.0, i % 7 > 1 FROM generate_series(1, 400) AS i;
INSERT INTO invoices SELECT i, 1 + i * i % 53 % 11, date '2024-01-01' + i * 8, date '2024-01-31' + i * 8,
  CASE WHEN i % 5 > 0 THEN date '2024-01-05' + i * 8 + i * 11 % 45 END, 1000 + i * 613 % 9000
  FROM generate_series(1, 60) AS i;
INSERT INTO expenses SELECT i, 1 + i * i % 59 % 13, 1 + i * i % 61 % 9,
  (ARRAY['travel', 'meals', 'software', 'lodging'])[1 + i * i % 11 % 4], date '2024-01-01' + i * 6, 20 + i * 97 % 880,
  i % 6 > 0 FROM generate_series(1, 82) AS i;

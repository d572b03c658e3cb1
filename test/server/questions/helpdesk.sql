-- Plain names and declared keys, a table that refers to itself, names in two parts, and several times in one row.
CREATE SCHEMA helpdesk; SET search_path = helpdesk;
CREATE TABLE teams (id int PRIMARY KEY, name text, office text, monthly_budget numeric);
CREATE TABLE agents (id int PRIMARY KEY, first_name text, last_name text, email text, team_id int REFERENCES teams,
  manager_id int REFERENCES agents, hire_date date, termination_date date, hourly_rate numeric, is_remote boolean);
CREATE TABLE accounts (id int PRIMARY KEY, company_name text, industry text, country text, plan text, seats int,
  signup_date date, phone text);
CREATE TABLE tickets (id int PRIMARY KEY, subject text, account_id int REFERENCES accounts,
  assignee_id int REFERENCES agents, channel text, priority text, status text, created_at timestamp,
  resolved_at timestamp, satisfaction_score int);
CREATE TABLE invoices (id int PRIMARY KEY, account_id int REFERENCES accounts, invoice_date date, due_date date,
  paid_date date, amount numeric, payment_method text);
INSERT INTO teams VALUES (1, 'Billing', 'Lisbon', 9000), (2, 'Platform', 'Austin', 15000), (3, 'Onboarding', 'Lisbon', 4000),
  (4, 'Security', 'Tallinn', 7000);
INSERT INTO agents SELECT i, (ARRAY['Ines','Omar','Priya','Tomas','Wen','Zoe','Karl','Lena','Marta'])[i],
  (ARRAY['Silva','Haddad','Nair','Novak','Zhao','Adams','Berg','Fischer','Ruiz'])[i], 'a' || i || '@desk.example',
  1 + i * i % 7 % 3, CASE WHEN i > 2 THEN 1 + i / 7 END, date '2018-02-01' + i * 251,
  CASE WHEN i % 4 = 0 THEN date '2025-01-10' + i END, 18 + i * 7 % 20, i % 3 = 0 FROM generate_series(1, 9) i;
INSERT INTO accounts SELECT i, (ARRAY['Alder','Birch','Cedar','Dogwood','Elm','Fir','Ginkgo','Hazel','Ivy','Juniper','Kapok'])[i] || ' Ltd',
  (ARRAY['Retail','Energy','Media'])[1 + i * i % 5 % 3], (ARRAY['Canada','Germany','Japan','Canada'])[1 + i % 4],
  (ARRAY['free','standard','premium'])[1 + i % 3], i * 37 % 200, date '2022-03-05' + i * 97,
  CASE WHEN i % 5 > 0 THEN '555-01' || i END FROM generate_series(1, 11) i;
INSERT INTO tickets SELECT i, (ARRAY['Cannot log in','Refund request','Slow export','Password reset'])[1 + i % 4] || ' ' || i,
  1 + floor(sqrt(i * 7 % 97)), 1 + floor(sqrt(i * 11 % 61)), (ARRAY['email','chat','phone','chat','chat','email','web'])[1 + i % 7],
  (ARRAY['low','high','low','urgent','low'])[1 + i % 5], (ARRAY['resolved','open','resolved','escalated','resolved','resolved'])[1 + i % 6],
  at, CASE WHEN i % 6 NOT IN (1, 3) THEN at + (i * 13 % 211) * interval '1 hour' END, 1 + i * i % 11 % 5
  FROM generate_series(1, 300) i, LATERAL (SELECT timestamp '2025-05-14 09:00' - (i * i / 8 + i * 5) * interval '1 hour') t (at);
INSERT INTO invoices SELECT i, 1 + floor(sqrt(i * 5 % 79)), day, day + 30, CASE WHEN i % 5 > 0 THEN day + i * 7 % 45 END,
  100 + i * 53 % 907, (ARRAY['credit_card','bank_transfer','credit_card'])[1 + i % 3]
  FROM generate_series(1, 100) i, LATERAL (SELECT date '2025-05-14' - i * 7) t (day);

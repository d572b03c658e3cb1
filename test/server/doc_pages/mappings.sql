CREATE SCHEMA hr;
CREATE TABLE hr.people (id integer PRIMARY KEY, profile jsonb, active boolean);
INSERT INTO hr.people VALUES (1, '{"city": "Lima"}', true);

CREATE SCHEMA club;
CREATE TABLE club.people (id integer PRIMARY KEY, given_name text);
INSERT INTO club.people VALUES (1, 'first member');
SELECT coa.quickstart('club');

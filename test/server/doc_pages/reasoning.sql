CREATE SCHEMA library;
CREATE TABLE library.authors (id integer PRIMARY KEY, name text);
CREATE TABLE library.members (id integer PRIMARY KEY, name text);
INSERT INTO library.members VALUES (1, 'first member');
SELECT coa.quickstart('library');

-- A small library, with nulls, ties and rows that nothing refers to.

CREATE SCHEMA library;
SET LOCAL search_path = public, library;
CREATE TABLE library.authors (id integer PRIMARY KEY, name text NOT NULL, country text, born date,
                              mentor_id integer REFERENCES authors);
CREATE TABLE library.books (id integer PRIMARY KEY, title text NOT NULL, author_id integer REFERENCES authors,
                            price numeric(6, 2), pages integer NOT NULL, in_print boolean);
CREATE TABLE library.members (id integer PRIMARY KEY, name text NOT NULL, country text);
CREATE TABLE library.loans (id bigint PRIMARY KEY, book_id integer NOT NULL REFERENCES books,
                            member_id integer NOT NULL REFERENCES members, lent date NOT NULL, fine integer);
INSERT INTO authors VALUES (1, 'Han', 'KR', '1970-11-27', NULL), (2, 'Eco', 'IT', '1932-01-05', NULL),
  (3, 'Kim', 'KR', NULL, 1), (4, 'O''Brien', NULL, '1911-10-05', 2), (5, 'de Waal', 'NL', '1948-10-29', 3);
INSERT INTO books VALUES (1, 'Vegetarian', 1, 12.50, 190, true), (2, 'Human Acts', 1, NULL, 220, false),
  (3, 'The Rose', 2, 20, 510, true), (4, '100% Cotton', 3, 12.50, 90, NULL), (5, 'Beowulf', NULL, 5, 120, true),
  (6, 'a_b', 4, 0, 220, false), (10, 'Baudolino', 2, 31.99, 520, NULL);
INSERT INTO members VALUES (1, 'Kim', 'KR'), (2, 'Ada', NULL), (3, 'Noor', 'NL'), (4, 'Ada', 'GB');
INSERT INTO loans VALUES (1, 1, 1, '2024-01-31', NULL), (2, 1, 2, '2024-02-29', 3), (3, 3, 1, '2024-03-01', 0),
  (4, 5, 3, '2023-12-31', 7), (5, 1, 1, '2024-03-01', 3);
SELECT count(*) FROM coa.quickstart('library') \gset
SET LOCAL coa.namespace = 'library';

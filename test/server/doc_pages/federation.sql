CREATE SCHEMA shop;
CREATE TABLE shop.items (id integer PRIMARY KEY, name text);
INSERT INTO shop.items VALUES (1, 'kettle');
SELECT coa.quickstart('shop');

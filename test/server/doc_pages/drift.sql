CREATE SCHEMA shop;
CREATE TABLE shop.customers (id integer PRIMARY KEY, name text);
SELECT coa.quickstart('shop');
ALTER TABLE shop.customers RENAME name TO title;

CREATE SCHEMA shop;
CREATE TABLE shop.cust (id integer PRIMARY KEY, name text, fax text);
SELECT coa.quickstart('shop');

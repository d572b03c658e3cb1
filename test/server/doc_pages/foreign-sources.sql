CREATE ROLE analyst SUPERUSER;
CREATE SCHEMA shop;
CREATE TABLE shop.sales (id integer PRIMARY KEY, product_id integer);
SELECT coa.quickstart('shop');
SET SESSION AUTHORIZATION analyst;

CREATE SCHEMA shop;
CREATE TABLE shop.customers (id integer PRIMARY KEY, country text);
CREATE TABLE shop.orders (id integer PRIMARY KEY, customer_id integer REFERENCES shop.customers, order_date date,
                          shipped_date date);
INSERT INTO shop.customers VALUES (1, 'Peru');
INSERT INTO shop.orders VALUES (1, 1, '2025-03-02', '2025-03-01');
SELECT coa.quickstart('shop');

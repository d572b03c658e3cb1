CREATE SCHEMA store;
CREATE TABLE store.customer (id integer PRIMARY KEY, country text);
CREATE TABLE store.invoice (id integer PRIMARY KEY, customer_id integer REFERENCES store.customer, invoice_date date,
                            total numeric);
INSERT INTO store.customer SELECT n, 'Peru' FROM generate_series(1, 5) AS n;
INSERT INTO store.invoice SELECT n, n % 5 + 1, date '2024-01-01' + 20 * n, n FROM generate_series(1, 30) AS n;
SELECT coa.quickstart('store');

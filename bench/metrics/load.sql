-- A star schema with :rows sales, its metrics, and a metric view of them.
CREATE EXTENSION coa;
CREATE SCHEMA star;
SET search_path = star;

CREATE TABLE stores (id int PRIMARY KEY, country text NOT NULL, format text NOT NULL);
CREATE TABLE products (id int PRIMARY KEY, category text NOT NULL);
CREATE TABLE sales (
  id bigint NOT NULL, store_id int NOT NULL, product_id int NOT NULL, customer_id int NOT NULL, sold_on date NOT NULL,
  quantity int NOT NULL, amount numeric(10, 2) NOT NULL);
CREATE TABLE refunds (id bigint NOT NULL, store_id int NOT NULL, refunded_on date NOT NULL, amount numeric(10, 2) NOT NULL);

INSERT INTO stores SELECT n, 'country ' || n % 20, 'format ' || n % 3 FROM generate_series(1, 500) AS n;
INSERT INTO products SELECT n, 'category ' || n % 12 FROM generate_series(1, 5000) AS n;
INSERT INTO sales
SELECT n, 1 + abs(hashint8(n)) % 500, 1 + abs(hashint8(n + 1)) % 5000, abs(hashint8(n + 2)) % 200000,
  date '2022-01-01' + (n * 1095 / :rows)::int, 1 + n % 7, abs(hashint8(n + 3)) % 20000 / 100.0
FROM (SELECT generate_series(1, :rows::bigint) AS n) AS numbers;
INSERT INTO refunds SELECT id, store_id, sold_on + 3, amount FROM sales WHERE id % 20 = 0;

ALTER TABLE sales ADD PRIMARY KEY (id), ADD FOREIGN KEY (store_id) REFERENCES stores,
  ADD FOREIGN KEY (product_id) REFERENCES products;
ALTER TABLE refunds ADD PRIMARY KEY (id), ADD FOREIGN KEY (store_id) REFERENCES stores;
CREATE INDEX ON sales (sold_on);
VACUUM ANALYZE;

SELECT coa.quickstart('star');
SELECT coa.create_metric('revenue', 'sum(sales.amount)', 'sales.sold_on');
SELECT coa.create_metric('units', 'sum(sales.quantity)', 'sales.sold_on');
SELECT coa.create_metric('buyers', 'count(DISTINCT sales.customer_id)', 'sales.sold_on');
SELECT coa.create_metric('refunded', 'sum(refunds.amount)', 'refunds.refunded_on');
SELECT coa.create_metric('unit_price', 'revenue / units');
SELECT coa.create_metric('refund_rate', 'refunded / revenue');
SELECT coa.create_metric('running_units', 'cumulative(units)');
SELECT coa.create_metric_view('sales_metrics', '{revenue, units, buyers, unit_price, running_units}',
                              '{stores.country, stores.format, products.category, sales.sold_on}');
SELECT coa.create_metric_view('store_metrics', '{refund_rate}', '{stores.country, stores.format}');
CHECKPOINT;

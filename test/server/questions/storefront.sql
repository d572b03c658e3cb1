-- A warehouse's star: prefixed tables, several amounts and times in one fact, and a second fact that hangs on the first.
CREATE SCHEMA storefront; SET search_path = storefront;
CREATE TABLE dim_customer (customer_key int PRIMARY KEY, customer_name text, email text, segment text, region text,
  signup_date date, lifetime_value numeric, is_subscribed boolean);
CREATE TABLE dim_product (product_key int PRIMARY KEY, product_name text, category text, brand text, list_price numeric,
  units_in_stock int);
CREATE TABLE dim_store (store_key int PRIMARY KEY, store_name text, city text, region text, square_meters int);
CREATE TABLE fct_orders (order_key int PRIMARY KEY, customer_key int REFERENCES dim_customer,
  product_key int REFERENCES dim_product, store_key int REFERENCES dim_store, ordered_at timestamp, shipped_at timestamp,
  delivered_at timestamp, status text, source text, quantity int, revenue numeric, discount_pct numeric, shipping_fee numeric);
CREATE TABLE fct_refunds (refund_key int PRIMARY KEY, order_key int REFERENCES fct_orders, refunded_at timestamp,
  amount numeric, reason text);
INSERT INTO dim_customer SELECT i, (ARRAY['Aiko','Bram','Cleo','Dara','Emre','Faye','Gus','Hana','Ivo','Juno','Kip','Lior'])[i] || ' Moss',
  CASE WHEN i % 6 > 0 THEN 'c' || i || '@shop.example' END, (ARRAY['consumer','business','education'])[1 + i * i % 7 % 3],
  (ARRAY['North','South','West'])[1 + i % 3], date '2023-02-01' + i * 67, i * 313 % 1900, i % 3 = 0 FROM generate_series(1, 12) i;
INSERT INTO dim_product SELECT i, (ARRAY['Kettle','Toaster','Desk Lamp','Armchair','Blender','Bookcase','Floor Lamp','Stool'])[i],
  (ARRAY['Kitchen','Kitchen','Lighting','Furniture','Kitchen','Furniture','Lighting','Furniture'])[i],
  (ARRAY['Norda','Velo'])[1 + i % 2], 20 + i * 47 % 230, i * 13 % 39 FROM generate_series(1, 8) i;
INSERT INTO dim_store VALUES (1, 'Quayside', 'Leeds', 'North', 400), (2, 'Old Mill', 'Bath', 'South', 250), (3, 'Arcade', 'Leeds', 'North', 900);
INSERT INTO fct_orders SELECT i, 1 + floor(sqrt(i * 7 % 113)), 1 + floor(sqrt(i * 5 % 47)), 1 + i * i % 7 % 3, at,
  CASE WHEN i % 5 > 1 THEN at + i % 19 * interval '1 day' END, CASE WHEN i % 5 > 2 THEN at + (i % 19 + i % 4 + 1) * interval '1 day' END,
  (ARRAY['cancelled','pending','shipped','delivered','delivered'])[1 + i % 5], (ARRAY['email','search','social','search'])[1 + i % 4],
  1 + i % 6, 15 + i * 71 % 613, i % 4 * 5, i % 3 * 4
  FROM generate_series(1, 240) i, LATERAL (SELECT timestamp '2025-05-14 09:00' - i * interval '53 hours') t (at);
INSERT INTO fct_refunds SELECT i, i * 4, timestamp '2025-05-14' - i * interval '8 days', 5 + i * 29 % 140,
  (ARRAY['damaged','late','damaged','unwanted'])[1 + i % 4] FROM generate_series(1, 40) i;

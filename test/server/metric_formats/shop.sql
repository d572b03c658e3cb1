-- Tables as a warehouse has them: with no declared key or join.
CREATE SCHEMA shop;
CREATE TABLE shop.customers (customer_no integer, name text, country text);
INSERT INTO shop.customers VALUES (10, 'Ada', 'DE'), (20, 'Bo', 'DE'), (30, 'Cy', 'KR');
CREATE TABLE shop.orders (order_no integer, buyer integer, placed_at timestamp, status text, gross numeric, tax numeric);
INSERT INTO shop.orders VALUES
  (1, 10, '2024-01-05 09:00', 'paid', 100, 10), (2, 10, '2024-01-20 18:30', 'void', 50, 5),
  (3, 20, '2024-02-02 12:00', 'paid', 30, 3), (4, 30, '2024-02-02 15:00', 'paid', 20, 2);
CREATE TABLE shop.order_lines (of_order integer, line integer, quantity integer);
INSERT INTO shop.order_lines VALUES (1, 1, 2), (1, 2, 3), (3, 1, 1), (4, 1, 1);

"""A small shop with a metric view, and the same numbers by hand."""

import psycopg2
import pytest

SHOP = """
CREATE SCHEMA shop;
SET search_path = shop, public;
CREATE TYPE channel AS ENUM ('web', 'store', 'phone');
CREATE TABLE customers (id int PRIMARY KEY, country varchar(20), segment text NOT NULL);
COMMENT ON COLUMN customers.country IS 'Where the customer lives';
CREATE TABLE orders (
  id int PRIMARY KEY, customer_id int REFERENCES customers, ordered_on date NOT NULL, paid_at timestamptz,
  channel channel NOT NULL, amount numeric(10, 2) NOT NULL, items int NOT NULL);
CREATE TABLE tickets (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers);
INSERT INTO customers
SELECT n, (ARRAY['KR', 'US', 'DE', 'O''Z\\land', NULL])[1 + n * n % 11 % 5], (ARRAY['retail', 'trade'])[1 + n % 2]
FROM generate_series(1, 40) AS n;
INSERT INTO customers VALUES (41, 'NZ', 'retail');
INSERT INTO orders
SELECT n, nullif(n * 7 % 41, 0), date '2023-11-01' + n * 13 % 500, timestamptz '2024-01-01 00:00Z' + n * interval '5 h',
  (enum_range(NULL::channel))[1 + n % 3], n * 37 % 1000 / 4.0, 1 + n % 5
FROM generate_series(1, 600) AS n;
INSERT INTO tickets SELECT n, 1 + n * 3 % 41 FROM generate_series(1, 90) AS n;

CREATE TABLE public.regions (country text, region text);
INSERT INTO regions VALUES ('KR', 'far'), ('US', 'far'), ('DE', 'near'), (NULL, 'unknown');
CREATE VIEW public.flat AS
SELECT c.country, c.segment, o.* FROM orders AS o LEFT JOIN customers AS c ON c.id = o.customer_id;

SELECT coa.quickstart('shop');
SELECT coa.create_metric('revenue', 'sum(orders.amount)', 'orders.ordered_on', description => 'What was ordered');
SELECT coa.create_metric('order_count', 'count(orders.id)', 'orders.ordered_on');
SELECT coa.create_metric('buyers', 'count(DISTINCT orders.customer_id)', 'orders.ordered_on');
SELECT coa.create_metric('per_buyer', 'revenue / buyers');
SELECT coa.create_metric('mean_order', 'avg(orders.amount)', 'orders.ordered_on');
SELECT coa.create_metric('largest', 'max(orders.amount)', 'orders.ordered_on');
SELECT coa.create_metric('web_revenue', 'sum(orders.amount)', 'orders.ordered_on', $$orders.channel = 'web'$$);
SELECT coa.create_metric('running', 'cumulative(revenue)');
SELECT coa.create_metric('ticket_count', 'count(tickets.id)');
SELECT coa.create_metric_view('public.sales', '{revenue, buyers, per_buyer, mean_order, largest, order_count}',
  '{customers.country, customers.segment, orders.channel, orders.ordered_on, orders.paid_at}');
"""

BY_HAND = {
    "revenue": "sum(amount)",
    "buyers": "count(DISTINCT customer_id)",
    "per_buyer": "(sum(amount) / nullif(count(DISTINCT customer_id), 0))",
    "mean_order": "avg(amount)",
}


def shop_in(database):
    database.execute(SHOP)
    database.execute(f"ALTER DATABASE {database.name} SET search_path = shop, public")
    return database


def add_reader(database, role):
    """A role that may read the namespace, every table and every view."""
    database.execute(f"""
        CREATE ROLE {role} LOGIN;
        GRANT USAGE ON SCHEMA shop TO {role};
        GRANT SELECT ON ALL TABLES IN SCHEMA shop, public TO {role};
        SELECT coa.grant_access('{role}', 'reader')""")
    return database.connect(role)


def refusal(session, statement):
    with pytest.raises(psycopg2.Error) as raised:
        session.execute(statement)
    return raised.value


def comparable(rows):
    """Rows in one order, with numbers of any type rounded alike."""

    def cell(value):
        return round(float(value), 6) if hasattr(value, "as_integer_ratio") else value

    return sorted((tuple(map(cell, row)) for row in rows), key=repr)


def on_view(template, aggregate="sum"):
    """A query in which {v} is the view and {buyers} is a metric."""
    return template.format(v="sales", **{name: f"{aggregate}({name})" for name in BY_HAND})


def by_hand(template):
    return template.format(v="flat", **BY_HAND)

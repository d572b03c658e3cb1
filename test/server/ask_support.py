"""A small shop to ask about, and coa.ask as a function."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

SHOP = """
CREATE SCHEMA shop;
CREATE TABLE shop.customers (
  id int PRIMARY KEY, name text NOT NULL, country varchar(20), salary int, secret text, is_deleted boolean NOT NULL);
CREATE TABLE shop.orders (
  id int PRIMARY KEY, customer_id int NOT NULL REFERENCES shop.customers, placed_on date NOT NULL,
  status char(1) NOT NULL, amount numeric NOT NULL);
CREATE TABLE shop.payroll (id int PRIMARY KEY, wage int);
INSERT INTO shop.customers VALUES
  (1, 'Ana', 'Peru', 10, 's', false), (2, 'Bo', 'Canada', 20, 's', false), (3, 'Cy O''Neil', 'Canada', 30, 's', false),
  (4, 'Gone', 'Peru', 40, 's', true);
INSERT INTO shop.orders VALUES
  (1, 1, '2023-05-01', 'P', 10), (2, 1, '2024-02-01', 'R', 20), (3, 2, '2024-03-01', 'P', 40),
  (4, 3, '2024-03-05', 'P', 80);
ALTER TABLE shop.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY small ON shop.orders USING (amount < 50);
CREATE ROLE clerk LOGIN;
CREATE ROLE steward LOGIN;
GRANT USAGE ON SCHEMA shop TO PUBLIC;
GRANT SELECT ON shop.orders TO clerk;
GRANT SELECT (id, name, country, is_deleted) ON shop.customers TO clerk;
SELECT coa.quickstart('shop');
SELECT coa.reject('customers.secret'), coa.accept(coa.induce());
SELECT coa.annotate('orders.status', 'How far payment has got', meanings => '{"P": "paid", "R": "refunded"}');
SELECT coa.set_filter('customers', 'not is_deleted');
SELECT coa.create_metric('revenue', 'sum(orders.amount)', 'orders.placed_on', $$orders.status = 'P'$$);
SELECT coa.grant_access('clerk', 'reader'), coa.grant_access('steward', 'steward');
CREATE TABLE shop.unpublished (id int);
"""


def ask(session, question, **options):
    """The answer's fields as attributes, with `steps` as (step, status) and `values` as the rows' tuples."""
    answer = SimpleNamespace(
        **session.value("SELECT to_jsonb(a) FROM coa.ask(%s, %s) AS a", [question, json.dumps(options)])
    )
    answer.steps = [(step["step"], step["status"]) for step in answer.trace]
    answer.values = [tuple(row[column["name"]] for column in answer.columns) for row in answer.rows or []]
    return answer


def last_logged_question():
    lines = (Path(os.environ["COA_CLUSTER"]) / "server.log").read_text(encoding="utf-8", errors="replace").split("\n")
    return json.loads([line for line in lines if "coa.ask: " in line][-1].split("coa.ask: ", 1)[1])

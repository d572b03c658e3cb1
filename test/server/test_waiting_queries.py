"""A query that waits for a table to be reloaded or rewritten sees its rows afterwards, as plain SQL does."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

QUERIES = {
    "sparql": "SELECT n FROM coa.sparql_rows('SELECT (SUM(?c) AS ?n) { ?item :cost ?c }') AS (n numeric)",
    "metrics": "SELECT (r->>'total')::numeric FROM coa.query_metrics('{total}') AS r",
    "metric view": "SELECT sum(total) FROM totals",
    "run_sql": "SELECT (r->>'sum')::numeric FROM coa.run_sql('SELECT sum(cost) FROM shop.items') AS r",
    "ask": "SELECT (SELECT value::numeric FROM jsonb_each_text(rows->0)) FROM coa.ask('What is the total?')",
}
RELOAD = "TRUNCATE shop.some_items; INSERT INTO shop.items VALUES (1, 7)"
REWRITE = "ALTER TABLE shop.items ADD filler float8 DEFAULT random(); ALTER TABLE shop.items DROP filler"


@pytest.fixture(scope="module")
def shop(new_module_database):
    db = new_module_database()
    db.execute("""
        CREATE SCHEMA shop;
        CREATE TABLE shop.items (id integer PRIMARY KEY, cost integer) PARTITION BY LIST (id);
        CREATE TABLE shop.some_items PARTITION OF shop.items DEFAULT;
        INSERT INTO shop.items VALUES (1, 7);
        SELECT coa.quickstart('shop');
        SELECT coa.create_metric('total', 'sum(items.cost)');
        SELECT coa.create_metric_view('public.totals', '{total}')""")
    return db


def answer_behind(db, change, reader, query):
    writer = db.connect()
    is_blocked = f"SELECT pg_blocking_pids({reader.value('SELECT pg_backend_pid()')}) <> '{{}}'"
    writer.execute(f"BEGIN; {change}")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(reader.value, query)
        while not db.value(is_blocked) and not answer.done():
            time.sleep(0.01)
        writer.execute("COMMIT")
        return answer.result()


@pytest.mark.parametrize("door", QUERIES)
def test_the_rows_are_there(shop, door):
    reader = shop.connect()
    assert [answer_behind(shop, change, reader, QUERIES[door]) for change in (REWRITE, RELOAD)] == [7, 7]


def test_a_change_of_rows_alone_keeps_the_snapshot(shop):
    change = "LOCK shop.items; INSERT INTO shop.items VALUES (2, 1)"
    assert answer_behind(shop, change, shop.connect(), QUERIES["sparql"]) == 7
    shop.execute("DELETE FROM shop.items WHERE id = 2")

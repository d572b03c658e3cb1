"""Drift and validation across sessions and dumps."""

import psycopg2
import pytest

CHANGES = "SELECT kind, table_name, column_name FROM coa.drift()"


@pytest.fixture(scope="module")
def shop(new_module_database):
    db = new_module_database()
    db.execute("""
        CREATE SCHEMA shop;
        CREATE TABLE shop.orders (old integer, id integer PRIMARY KEY, amount integer, status text);
        ALTER TABLE shop.orders DROP old;
        INSERT INTO shop.orders SELECT n, n, chr(65 + n % 2) FROM generate_series(1, 50) AS n;
        SELECT coa.quickstart('shop');
        SELECT coa.set_filter('orders', 'amount > 0'), coa.create_metric('revenue', 'sum(orders.amount)')""")
    return db


def test_checking_leaves_no_lock_that_would_block_ddl(shop):
    steward, developer = shop.connect(), shop.connect()
    steward.execute("BEGIN READ ONLY; SELECT coa.drift(); SELECT coa.validate()")
    developer.execute("BEGIN; LOCK shop.orders NOWAIT")
    assert developer.value("SELECT count(*) FROM pg_locks WHERE relation = 'shop.orders'::regclass") == 1
    developer.execute("ROLLBACK")
    steward.execute("ROLLBACK")


@pytest.mark.parametrize("function", ["drift", "validate"])
def test_a_cancellation_is_not_taken_for_a_finding(shop, function):
    steward, developer = shop.connect(), shop.connect()
    developer.execute("BEGIN; LOCK shop.orders")
    steward.execute("SET statement_timeout = 500")
    with pytest.raises(psycopg2.errors.QueryCanceled):
        steward.execute(f"SELECT coa.{function}()")
    developer.execute("ROLLBACK")


def test_renames_are_recognised_after_a_restore(shop, new_database):
    restored = new_database(extension=False)
    restored.psql(stdin=shop.dump())
    assert restored.rows(CHANGES) == []
    restored.execute("ALTER TABLE shop.orders RENAME amount TO total; UPDATE shop.orders SET status = 'Z'")
    assert restored.rows(CHANGES) == [("column_renamed", "orders", "amount"), ("new_codes", "orders", "status")]

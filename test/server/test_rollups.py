"""A rollup must give what the tables give, and be used only when it is fresh and its reader may see all its sources."""

import itertools
import random

import pytest

from metric_view_support import add_reader, comparable, refusal, shop_in

MONTHLY = (
    "SELECT coa.create_rollup('monthly', '{revenue, order_count, mean_order, largest, buyers, web_revenue}', "
    "'{customers.country, orders.channel, orders.ordered_on:month}', %s)"
)
EXACT_GRAIN = ["customers.country", "orders.channel", "orders.ordered_on:month"]
IN_2024 = "orders.ordered_on >= '2024-01-01' AND orders.ordered_on < '2025-01-01'"

# The rollup that answers, or None; then the metrics, dimensions and filter.
QUERIES = [
    ("monthly", ["revenue", "order_count", "mean_order", "largest"], [], None),
    ("monthly", ["revenue / order_count AS each"], ["upper(customers.country)", "orders.ordered_on:quarter"], IN_2024),
    ("monthly", ["order_count", "revenue"], [], "customers.country = 'nowhere'"),
    ("monthly", ["revenue"], ["orders.ordered_on:year"], "orders.ordered_on BETWEEN '2024-02-01' AND '2024-02-29'"),
    ("monthly", ["revenue"], ["customers.country"], "extract(year FROM orders.ordered_on) = 2024 AND revenue > 100"),
    ("monthly", ["web_revenue"], ["customers.country", "orders.channel"], None),
    ("monthly", ["web_revenue", "revenue"], ["orders.channel"], None),
    ("monthly", ["running", "previous(revenue) AS before"], ["orders.ordered_on:month"], IN_2024),
    ("monthly", ["share(revenue) AS part"], ["orders.channel"], None),
    ("monthly", ["per_buyer"], EXACT_GRAIN, None),
    ("monthly", ["buyers"], EXACT_GRAIN[1:], "customers.country = 'KR'"),
    ("by_customer", ["buyers"], [], None),
    ("by_customer", ["per_buyer"], ["customers.segment"], "customers.country <> 'US'"),
    ("by_ticket", ["revenue"], ["tickets.id % 3 AS any_name"], None),
    (None, ["revenue"], ["customers.segment", "orders.items"], None),
    ("seoul", ["revenue"], ["orders.paid_at:month"], None),
    (None, ["buyers"], EXACT_GRAIN[1:], None),
    (None, ["revenue"], ["orders.ordered_on:week"], None),
    (None, ["revenue"], [], "orders.ordered_on >= '2024-01-02'"),
    (None, ["revenue"], [], "orders.ordered_on <= '2024-02-01'"),
    (None, ["revenue"], [], "orders.items > 2"),
    (None, ["sum(orders.items) AS items"], [], None),
    (None, ["ticket_count"], ["customers.country"], None),
]


def shop_with_rollup(database, options=None):
    shop_in(database).execute(MONTHLY, (options,))
    return database


@pytest.fixture(scope="module")
def shop(new_module_database):
    database = shop_with_rollup(new_module_database())
    database.execute("""
        SET TimeZone = 'Asia/Seoul';
        SELECT coa.create_rollup('by_customer', '{revenue}', '{orders.customer_id}');
        SELECT coa.create_rollup('by_ticket', '{revenue}', '{tickets.id % 3 AS kind}');
        SELECT coa.create_rollup('seoul', '{revenue}', '{orders.paid_at:day}')""")
    return database


def sql_of(session, metrics=("revenue",), dimensions=(), condition=None, options=None):
    arguments = (list(metrics), list(dimensions), condition, options)
    return session.value("SELECT coa.metrics_to_sql(%s, %s::text[], %s, %s)", arguments)


def uses_rollup(session, *query):
    return "coa_derived" in sql_of(session, *query)


def check_same_rows(session, *query):
    """Returns the SQL, having compared its rows and their types with those from the tables."""
    results = []
    for setting in ("off", "on"):
        session.execute(f"SET coa.use_rollups = {setting}")
        sql = sql_of(session, *query)
        with session.connection.cursor() as cursor:
            cursor.execute(sql)
            results.append(([column.type_code for column in cursor.description], comparable(cursor.fetchall())))
    assert results[0] == results[1], query
    return sql


@pytest.mark.parametrize(("rollup", "metrics", "dimensions", "condition"), QUERIES)
def test_is_used_where_it_gives_the_same(shop, rollup, metrics, dimensions, condition):
    sql = check_same_rows(shop, metrics, dimensions, condition)
    assert ("shop.orders" not in sql and f"_{rollup} " in sql) if rollup else "coa_derived" not in sql


def test_random_queries_give_the_same(shop):
    metrics = ["revenue", "order_count", "mean_order", "largest", "buyers", "per_buyer", "web_revenue"]
    dimensions = [*EXACT_GRAIN, "orders.ordered_on:fiscal_year", "customers.segment", "orders.paid_at:week"]
    conditions = [
        "true",
        IN_2024,
        "orders.channel = 'web'",
        "customers.country IS NULL",
        "orders.paid_at < '2024-03-01'",
    ]
    choose = random.Random(1)
    used = 0
    for _ in range(80):
        condition = choose.choice([" AND ", " OR "]).join(
            f"({c})" for c in choose.sample(conditions, choose.randint(1, 2))
        )
        query = (
            choose.sample(metrics, choose.randint(1, 2)),
            choose.sample(dimensions, choose.randint(0, 2)),
            condition,
        )
        used += "coa_derived" in check_same_rows(shop, *query, '{"fiscal_year_start": 4, "week_start": "sunday"}')
    assert used > 10


@pytest.mark.parametrize(
    "query",
    [
        "SELECT country, sum(revenue) FROM sales WHERE channel <> 'web' GROUP BY 1",
        "SELECT extract(month FROM ordered_on), sum(revenue) FROM sales WHERE extract(year FROM ordered_on) = 2024 "
        "GROUP BY 1",
        "SELECT date_trunc('quarter', ordered_on), sum(mean_order) FROM sales "
        "WHERE ordered_on >= to_timestamp('2024-02', 'YYYY-MM') AND '2024-12-31' >= ordered_on GROUP BY 1",
    ],
)
def test_a_metric_view_uses_it(shop, query):
    assert "Rollups: monthly" in "".join(shop.column("EXPLAIN " + query))
    assert comparable(shop.rows(query)) == comparable(shop.rows("SET LOCAL coa.use_rollups = off; " + query))


def test_another_zone_reads_the_tables(shop):
    session = shop.connect()
    session.execute("SET TimeZone = 'America/Lima'")
    assert not uses_rollup(session, ["revenue"], ["orders.paid_at:day"])
    assert uses_rollup(session, ["revenue"], ["orders.ordered_on:month"])
    assert not uses_rollup(shop, ["revenue"], ["orders.paid_at:day"], None, '{"time_zone": "UTC"}')


def test_a_total_of_nothing_makes_no_group(shop):
    shop.execute("""
        SELECT coa.create_metric('refunds', 'count(tickets.*)', filter => 'tickets.id < 0');
        SELECT coa.create_rollup('nothing', '{refunds}')""")
    assert "coa_derived" in check_same_rows(shop, ["refunds"], ["upper('all') AS label"])
    shop.execute("SELECT coa.drop_rollup('nothing')")


def test_the_trace_names_it(shop):
    assert "_by_customer" in shop.value("SELECT trace::text FROM coa.ask('revenue')")


def test_any_change_to_a_source_ends_its_use(db):
    shop_with_rollup(db)
    reader = db.connect()
    reader.execute("PREPARE total AS SELECT sum(revenue) FROM sales")
    for change in [
        "UPDATE orders SET amount = amount + 1",
        "UPDATE customers SET country = 'FR' WHERE id = 1",
        "SET session_replication_role = replica; DELETE FROM orders WHERE id = 1; RESET session_replication_role",
        "ALTER TABLE orders DISABLE TRIGGER USER; DELETE FROM orders WHERE id = 2; "
        "ALTER TABLE orders ENABLE TRIGGER USER",
        "CREATE TABLE more_orders () INHERITS (orders)",
        "INSERT INTO more_orders SELECT * FROM orders WHERE id = 3",
        "TRUNCATE orders",
    ]:
        assert uses_rollup(reader), change
        db.execute(change)
        assert not uses_rollup(reader), change
        assert reader.value("EXECUTE total") == db.value("SELECT sum(amount) FROM orders")
        assert db.column("SELECT fresh FROM coa.rollups") == [False]
        db.execute("SELECT coa.refresh_rollup('monthly')")

    db.execute("SELECT coa.create_metric('revenue', 'sum(orders.amount * 2)', 'orders.ordered_on')")
    assert not uses_rollup(reader)
    assert uses_rollup(reader, ["order_count"])


def test_each_snapshot_has_its_own_freshness(db):
    shop_with_rollup(db)
    total = "SELECT sum(order_count) FROM sales"
    writer, other_writer, old = db.connect(), db.connect(), db.connect()
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    writer.execute("BEGIN; DELETE FROM orders WHERE id = 1")
    other_writer.execute("SET lock_timeout = '5s'; DELETE FROM orders WHERE id = 2")
    db.execute("SET lock_timeout = '5s'; SELECT coa.refresh_rollup('monthly')")
    assert [(uses_rollup(s), s.value(total)) for s in (old, db, writer)] == [(True, 600), (True, 599), (False, 598)]
    writer.execute("COMMIT")
    assert (uses_rollup(db), db.value(total)) == (False, 598)


def test_with_a_staleness_it_outlives_writes_for_that_long(db):
    shop_with_rollup(db, '{"max_staleness": "1 hour"}')
    assert db.value("SELECT count(*) FROM pg_trigger WHERE tgname LIKE 'coa_rollup%'") == 0
    db.execute("DELETE FROM orders WHERE id <= 100")
    assert db.value("SELECT sum(order_count) FROM sales") == 600
    db.execute("UPDATE coa_internal.rollups SET refreshed_at = refreshed_at - interval '61 minutes'")
    assert db.value("SELECT sum(order_count) FROM sales") == 500


def test_never_for_a_role_that_cannot_see_all_its_sources(db):
    shop_with_rollup(db)
    reader = add_reader(db, "analyst")
    stored = "SELECT count(*) FROM " + db.value("SELECT tables[1] FROM coa.rollups")
    for hide, show in [
        ("ALTER TABLE customers ENABLE ROW LEVEL SECURITY", "ALTER TABLE customers DISABLE ROW LEVEL SECURITY"),
        ("REVOKE SELECT ON customers FROM analyst", "GRANT SELECT (id, country) ON customers TO analyst"),
        ("ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON orders USING (id <= 7)", "SELECT"),
    ]:
        assert uses_rollup(reader)
        assert reader.value("SELECT sum(order_count) FROM sales") == 600
        db.execute(hide)
        assert not uses_rollup(reader)
        assert refusal(reader, stored).pgcode == "42501"
        db.execute(show)
    assert reader.value("SELECT sum(order_count) FROM sales") == 7
    assert uses_rollup(db)

    assert refusal(reader, "SELECT coa.refresh_rollup('monthly')").pgcode == "42501"
    db.execute("SELECT coa.grant_access('analyst', 'steward')")
    assert "row policy" in refusal(reader, "SELECT coa.refresh_rollup('monthly')").diag.message_detail
    assert "TRIGGER" in refusal(reader, "SELECT coa.create_rollup('r', '{ticket_count}')").diag.message_hint


def test_a_partition_written_directly_or_through_its_parent(db):
    db.execute("""
        CREATE TABLE readings (id int PRIMARY KEY, amount int) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF readings FOR VALUES FROM (0) TO (10);
        CREATE TABLE spare (LIKE readings);
        INSERT INTO spare VALUES (11, 100);
        SELECT coa.quickstart('public');
        SELECT coa.create_metric('revenue', 'sum(readings.amount)')""")
    changes = [
        "INSERT INTO readings VALUES (1, 1)",
        "INSERT INTO low VALUES (2, 10)",
        "ALTER TABLE readings ATTACH PARTITION spare DEFAULT",
        "DROP TABLE low",
    ]
    for change, total in zip(changes, itertools.accumulate([1, 10, 100, -11]), strict=True):
        db.execute("SELECT coa.create_rollup('everything', '{revenue}')")
        assert uses_rollup(db)
        db.execute(change)
        assert db.rows(sql_of(db)) == [(total,)]


@pytest.mark.parametrize(
    ("call", "state"),
    [
        ("create_rollup('r', '{revenu}')", "42704"),
        ("create_rollup('r', NULL)", "22004"),
        ("""create_rollup('r', '{revenue}', NULL, '{"max_staleness": "-1 day"}')""", "22023"),
        ("""create_rollup('r', '{revenue}', NULL, '{"limit": 1}')""", "22023"),
        ("create_rollup('r', '{revenue}', '{orders.ordered_on > current_date - 7 AS recent}')", "0A000"),
        ("create_rollup('r', '{revenue}', $${orders.ordered_on > 'today' AS future}$$)", "0A000"),
        ("refresh_rollup('montly')", "42704"),
    ],
)
def test_refusals(shop, call, state):
    assert refusal(shop, "SELECT coa." + call).pgcode == state


def test_a_dump_and_then_dropping(shop, new_database):
    restored = new_database(extension=False)
    restored.psql(stdin=shop.dump())
    assert not uses_rollup(restored)
    restored.execute("SELECT coa.refresh_rollup('monthly')")
    assert "_monthly" in check_same_rows(restored, ["revenue"], ["customers.country"])

    restored.execute("SELECT coa.drop_rollup('monthly')")
    assert sorted(restored.column("SELECT name FROM coa.rollups")) == ["by_customer", "by_ticket", "seoul"]
    restored.execute("SELECT coa.drop_namespace('shop')")
    assert restored.value("SELECT count(*) FROM pg_trigger WHERE tgname LIKE 'coa_rollup%'") == 0
    assert restored.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'coa_derived'") == 0

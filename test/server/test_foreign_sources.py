"""A local schema, a second PostgreSQL through postgres_fdw and MariaDB through mysql_fdw, as one model."""

import shutil
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import psycopg2
import pytest

from other_servers import MariaDB, Postgres

ACROSS = """SELECT ?region ?title (SUM(?q) AS ?sold) {
  ?sale a :Sale ; :quantity ?q ; :customer [ :region ?region ] ; :product [ :title ?title ] }
  GROUP BY ?region ?title ORDER BY ?region ?title"""
SOLD = [("east", "Bolt", 3), ("east", "너트", 5), ("west", "Bolt", 7)]
COUNTS = {"Sale": 4, "Customer": 2, "Product": 3}
SOURCES = [("crm", "Customer", "customers"), ("erp", "Product", "products")]


@pytest.fixture(scope="module")
def world(new_module_database):
    db = new_module_database()
    wrappers = db.column("SELECT name FROM pg_available_extensions WHERE name IN ('postgres_fdw', 'mysql_fdw')")
    if len(wrappers) < 2 or not shutil.which("mariadb-install-db"):
        pytest.skip("this server lacks postgres_fdw or mysql_fdw, or there is no MariaDB")
    with ExitStack() as running:
        servers = {"crm": Postgres(), "erp": MariaDB()}
        for server in servers.values():
            server.start()
            running.callback(server.stop)
        servers["crm"].execute("""
            CREATE SCHEMA crm;
            CREATE TABLE crm.customers (id integer PRIMARY KEY, region text);
            INSERT INTO crm.customers VALUES (1, 'east'), (2, 'west');""")
        servers["erp"].execute("""
            CREATE DATABASE erp;
            CREATE TABLE erp.products (id int PRIMARY KEY, title varchar(40), price decimal(8, 2), launched date);
            INSERT INTO erp.products VALUES (10, 'Bolt', 0.5, '2020-01-31'), (20, '너트', 2, '2021-06-01'),
                                            (30, 'bolt', 9, NULL);""")
        for (name, server), wrapper in zip(servers.items(), ("postgres_fdw", "mysql_fdw"), strict=True):
            db.execute(f"""
                CREATE EXTENSION {wrapper};
                CREATE SERVER {name} FOREIGN DATA WRAPPER {wrapper} OPTIONS ({server.server_options});
                CREATE USER MAPPING FOR CURRENT_USER SERVER {name} OPTIONS ({server.user_options});
                CREATE SCHEMA {name};
                IMPORT FOREIGN SCHEMA {name} FROM SERVER {name} INTO {name}""")
        db.execute("""
            CREATE SCHEMA shop;
            CREATE TABLE shop.sales (id integer PRIMARY KEY, customer_id integer, product_id integer, quantity integer);
            INSERT INTO shop.sales VALUES (1, 1, 10, 1), (2, 1, 10, 2), (3, 1, 20, 5), (4, 2, 10, 7);
            SELECT coa.create_namespace('firm'), coa.add_source('shop'), coa.add_source('crm'), coa.add_source('erp');
            SELECT coa.scan();
            SELECT coa.approve(table_name), coa.set_key(table_name, '{id}') FROM coa.tables;
            SELECT coa.set_join('sales', '{customer_id}', 'customers', '{id}'),
                   coa.set_join('sales', '{product_id}', 'products', '{id}');
            SELECT coa.accept(coa.induce());
            SELECT coa.create_metric('units', 'sum(sales.quantity)'), coa.create_metric('products', 'count(products)'),
                   coa.create_metric('customers', 'count(customers)')""")
        yield SimpleNamespace(db=db, servers=servers)


@contextmanager
def down(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


def answers(session, query):
    return [tuple(row.values()) for row in session.column("SELECT coa.sparql(%s)", (query,))]


def count(session, name):
    return answers(session, f"SELECT (COUNT(*) AS ?n) {{ [] a :{name} }}")[0][0]


def sold(session):
    return session.rows("SELECT * FROM coa.sparql_rows(%s) AS t(region text, title text, sold integer)", (ACROSS,))


def test_one_query_reads_all_three(world):
    assert sold(world.db) == SOLD
    assert world.db.rows("SELECT * FROM coa.drift()") == []
    assert world.db.rows("SELECT * FROM coa.validate()") == []


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [
        ('?p :title "Bolt"', [10]),
        ('?p :title "Bolt "', []),
        ('?p :title "너트"', [20]),
        ('?p :title ?t FILTER(?t != "Bolt")', [20, 30]),
        ('?p :title ?t FILTER(?t IN ("bolt", "x"))', [30]),
        ('?p :title ?t FILTER(?t < "a")', [10]),
        ('?p :title ?t FILTER(STRSTARTS(?t, "b"))', [30]),
        ('?p :title ?t FILTER(REGEX(?t, "^B"))', [10]),
        ('?p :title ?t FILTER(CONTAINS(LCASE(?t), "bol"))', [10, 30]),
        ("?p :price ?x FILTER(?x > 1.5)", [20, 30]),
        ('?p :launched ?d FILTER(?d > "2020-12-31"^^xsd:date)', [20]),
        ("?p :launched ?d FILTER(YEAR(?d) = 2020)", [10]),
        ("?p a :Product FILTER NOT EXISTS { [] :product ?p }", [30]),
        ("VALUES ?p { <products/20> } ?p :price []", [20]),
    ],
)
def test_mariadb_answers_as_a_local_table_would(world, pattern, ids):
    assert answers(world.db, f"SELECT ?id {{ {pattern} . ?p :id ?id }} ORDER BY ?id") == [(each,) for each in ids]


def test_mariadb_groups_and_sorts_text_exactly(world):
    query = "SELECT ?t (COUNT(*) AS ?n) { [] :title ?t } GROUP BY ?t ORDER BY DESC(?t)"
    rows = world.db.rows("SELECT * FROM coa.sparql_rows(%s) AS t(title text, n integer)", (query,))
    assert rows == [("너트", 1), ("bolt", 1), ("Bolt", 1)]


def test_conditions_reach_the_other_server(world):
    sql = world.db.value("""SELECT coa.sparql_to_sql('SELECT ?r { <customers/2> :region ?r }')""")
    plan = "\n".join(world.db.column("EXPLAIN (VERBOSE) " + sql))
    assert "Remote SQL: SELECT region FROM crm.customers WHERE" in plan
    assert "(id = 2)" in plan


def test_a_metric_by_dimensions_of_both_servers(world):
    query = """SELECT * FROM coa.metric_rows('{units}', '{customers.region, products.title}')
               AS t(region text, title text, units bigint)"""
    assert world.db.rows(query) == SOLD


def test_shapes_run_across_sources(world):
    shape = "[] sh:targetClass :Sale ; sh:property [ sh:path (:product :price) ; sh:maxInclusive 1 ] ."
    assert world.db.column("SELECT focus_node FROM coa.violations(%s)", (shape,)) == [
        "https://coa.example/firm/sales/3"
    ]


@pytest.mark.parametrize(("source", "name", "table"), SOURCES)
def test_an_unreachable_source_fails_alone(world, source, name, table):
    db = world.db.connect()
    assert sold(db) == SOLD
    with down(world.servers[source]):
        with pytest.raises(psycopg2.Error):
            count(db, name)
        others = {other: rows for other, rows in COUNTS.items() if other != name}
        assert {other: count(db, other) for other in others} == others
        assert db.value("SELECT rows FROM coa.ask('units')") == [{"units": 15}]
        assert db.rows("SELECT kind, table_name, metrics FROM coa.drift()") == [("source_unreachable", table, [table])]
        assert db.rows("SELECT severity, kind FROM coa.validate()") == [("warning", "unreachable_source")]
        db.execute("SELECT coa.scan(); SELECT coa.accept(coa.induce())")
        assert name in db.column("SELECT name FROM coa.classes")
    assert sold(db) == SOLD


@pytest.mark.parametrize(
    ("source", "change", "undo", "found"),
    [
        ("crm", "crm.customers RENAME region TO zone", "crm.customers RENAME zone TO region", "column region"),
        ("crm", "crm.customers RENAME TO clients", "crm.clients RENAME TO customers", "table"),
        ("erp", "erp.products CHANGE launched x date", "erp.products CHANGE x launched date", "column launched"),
        ("erp", "erp.products RENAME TO erp.items", "erp.items RENAME TO erp.products", "table"),
    ],
)
def test_what_is_gone_from_the_other_server(world, source, change, undo, found):
    world.servers[source].execute(f"ALTER TABLE {change};")
    try:
        db = world.db.connect()
        changes = db.column("SELECT concat_ws(' ', replace(kind, '_dropped', ''), column_name) FROM coa.drift()")
        assert changes == [found]
        assert db.rows("SELECT severity, kind FROM coa.validate()") == [("error", "broken_mapping")]
        assert count(db, "Sale") == COUNTS["Sale"]
    finally:
        world.servers[source].execute(f"ALTER TABLE {undo};")

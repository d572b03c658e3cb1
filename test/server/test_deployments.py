"""coa on a hot standby, behind a transaction pooler, and over shards."""

import re
import time
from contextlib import ExitStack, closing

import psycopg2
import pytest

import in_use
from ask_support import ask
from other_servers import PgBouncer, Postgres
from support import Database


@pytest.fixture(scope="module")
def primary(cluster):
    with Postgres() as server:
        with closing(server.database()) as database:
            database.execute("CREATE EXTENSION coa")
            in_use.fill(database)
        yield server


@pytest.fixture
def writer(primary):
    with closing(primary.database()) as database:
        yield database


@pytest.fixture(scope="module")
def standby(primary):
    with Postgres(primary) as server, closing(server.database()) as database:
        yield database


def catch_up(standby, writer):
    position = writer.value("SELECT pg_current_wal_lsn()")
    deadline = time.monotonic() + 60
    while not standby.value("SELECT pg_last_wal_replay_lsn() >= %s", [position]):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_standby_answers_as_its_primary_does(writer, standby):
    assert standby.value("SELECT pg_is_in_recovery()")
    expected = in_use.answers(writer)
    assert all(all(rows for rows in of_role.values()) for of_role in expected.values())
    assert expected["demo_headquarters"] != expected["demo_dealer_a"]
    assert in_use.answers(standby) == expected
    assert in_use.catalog(standby) == in_use.catalog(writer)
    assert "standby_cancels" in standby.column("SELECT kind FROM coa.doctor()")


def test_a_standbys_session_sees_a_new_version_and_a_lost_grant(writer, standby):
    reader = standby.connect("demo_headquarters")
    reader.execute("SET default_transaction_read_only = off")
    count = "SELECT coa.sparql('SELECT (COUNT(*) AS ?n) { ?p a :Part }')"
    parts = reader.value(count)["n"]
    assert ask(reader, "How many depots are there?").status == "no_answer"

    writer.execute("""
        CREATE TABLE manufacturer.depots (id integer PRIMARY KEY); INSERT INTO manufacturer.depots VALUES (1), (2);
        GRANT SELECT ON manufacturer.depots TO demo_headquarters;
        SELECT coa.scan(), coa.approve('depots'), coa.accept(coa.induce()), coa.set_filter('parts', 'id > 1')""")
    catch_up(standby, writer)
    answer = ask(reader, "How many depots are there?")
    assert (answer.values, answer.version) == ([(2,)], writer.value("SELECT version FROM coa.namespaces"))
    assert reader.value(count)["n"] == parts - 1

    writer.execute("SELECT coa.revoke_access('demo_headquarters')")
    catch_up(standby, writer)
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        reader.value(count)
    writer.execute("SELECT coa.grant_access('demo_headquarters', 'reader')")


def test_a_standby_refuses_to_write(standby):
    with pytest.raises(psycopg2.errors.ReadOnlySqlTransaction):
        standby.execute("SELECT coa.create_metric('lots', 'count(lots.id)')")


def test_clients_of_a_transaction_pooler_share_a_backend_and_no_rows(primary, writer):
    expected = in_use.answers(writer)
    with (
        PgBouncer(primary, ["postgres", *expected]) as pooler,
        closing(Database("postgres", str(pooler.directory))) as pooled,
    ):
        clients = {role: pooled.connect() for role in expected}
        assert len({client.value("SELECT pg_backend_pid()") for client in clients.values()}) == 1
        for _ in range(2):
            for role, client in clients.items():
                client.execute(f"BEGIN; SET LOCAL ROLE {role}")
                assert in_use.answers_of(client) == expected[role]
                client.execute("COMMIT")
        # A pooler may also be set to wipe the backend between transactions.
        pooled.execute("DISCARD ALL")
        assert in_use.answers_of(pooled.connect("demo_dealer_a")) == expected["demo_dealer_a"]
        pooled.execute("SET ROLE demo_headquarters")
        assert in_use.answers_of(pooled) == expected["demo_headquarters"]


SALES = "sales (id integer NOT NULL, store integer NOT NULL, channel text NOT NULL, amount numeric NOT NULL)"
SALE_ROWS = "SELECT n, n % 4, (ARRAY['web', 'shop', 'phone'])[n % 3 + 1], n % 97 FROM generate_series(1, 3000) AS n"


@pytest.fixture(scope="module")
def sharded(new_module_database):
    database = new_module_database()
    database.execute("CREATE EXTENSION postgres_fdw; CREATE SCHEMA shop")
    database.execute(f"CREATE TABLE shop.{SALES} PARTITION BY LIST (store)")
    with ExitStack() as stack:
        for number, stores in enumerate(["0, 1", "2, 3"]):
            shard = stack.enter_context(Postgres())
            shard.execute(f"CREATE TABLE {SALES}")
            database.execute(f"""
                CREATE SERVER shard_{number} FOREIGN DATA WRAPPER postgres_fdw OPTIONS ({shard.server_options});
                CREATE USER MAPPING FOR postgres SERVER shard_{number} OPTIONS ({shard.user_options});
                CREATE FOREIGN TABLE shop.sales_{number} PARTITION OF shop.sales FOR VALUES IN ({stores})
                  SERVER shard_{number} OPTIONS (schema_name 'public', table_name 'sales')""")
        database.execute(f"INSERT INTO shop.sales {SALE_ROWS}; ANALYZE shop.sales, shop.sales_0, shop.sales_1")
        database.execute("""
            SELECT coa.quickstart('shop');
            SELECT coa.set_key('sales', '{id}'), coa.accept(coa.induce());
            SELECT coa.create_metric('revenue', 'sum(sales.amount)');
            SELECT coa.create_metric_view('shop.summary', '{revenue}', '{sales.store, sales.channel}')""")
        assert "shards_send_rows" in database.column("SELECT kind FROM coa.doctor()")
        database.execute("SET enable_partitionwise_aggregate = on")
        yield database


def remote_statements(database, sql):
    return re.findall(r"Remote SQL: (.*)", "\n".join(database.column(f"EXPLAIN (VERBOSE) {sql}")))


@pytest.mark.parametrize(
    "sql_of",
    [
        """coa.sparql_to_sql('SELECT ?store (SUM(?a) AS ?total)
             { ?s :store ?store ; :amount ?a ; :channel "web" } GROUP BY ?store')""",
        "coa.metrics_to_sql('{revenue}', '{sales.store}', $$sales.channel = 'web'$$)",
        """(coa.ask('revenue by store where channel is "web"')).sql""",
    ],
)
def test_filters_and_aggregates_run_on_the_shards(sharded, sql_of):
    sql = sharded.value(f"SELECT {sql_of}")
    expected = sharded.rows("SELECT store, sum(amount) FROM shop.sales WHERE channel = 'web' GROUP BY 1 ORDER BY 1")
    assert sorted(sharded.rows(sql)) == expected
    statements = remote_statements(sharded, sql)
    assert len(statements) == 2
    assert all(re.search(r"sum\(amount\).*WHERE.*'web'.*GROUP BY", statement) for statement in statements), statements


def test_a_filter_on_the_shard_key_asks_one_shard(sharded):
    sql = sharded.value("SELECT coa.sparql_to_sql('SELECT (SUM(?a) AS ?total) { ?s :store 3 ; :amount ?a }')")
    assert sharded.value(sql) == sharded.value("SELECT sum(amount) FROM shop.sales WHERE store = 3")
    assert len(remote_statements(sharded, sql)) == 1


def test_a_metric_view_aggregates_on_the_shards(sharded):
    sql = "SELECT store, coa.measure(revenue) FROM shop.summary WHERE channel = 'web' GROUP BY store ORDER BY store"
    assert sharded.rows(sql) == sharded.rows(
        sql.replace("coa.measure(revenue)", "sum(amount)").replace("summary", "sales")
    )
    inner = re.search(r"SQL: (SELECT.*)", "\n".join(sharded.column(f"EXPLAIN (VERBOSE) {sql}")), re.DOTALL)
    assert [("GROUP BY" in statement) for statement in remote_statements(sharded, inner[1])] == [True, True]

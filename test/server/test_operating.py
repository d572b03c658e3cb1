"""The statistics view, the doctor, and the comments that make psql a manual."""

import psycopg2
import pytest

from support import CHECKOUT

SHOP = """
CREATE SCHEMA shop;
CREATE TABLE shop.customers (id integer PRIMARY KEY, name text);
CREATE TABLE shop.orders (id integer PRIMARY KEY, customer_id integer REFERENCES shop.customers, amount integer);
INSERT INTO shop.customers VALUES (1, 'Ann');
INSERT INTO shop.orders VALUES (1, 1, 5), (2, 1, 7);
CREATE ROLE clerk LOGIN;
GRANT USAGE ON SCHEMA shop TO clerk;
GRANT SELECT ON ALL TABLES IN SCHEMA shop TO clerk;
SELECT coa.quickstart('shop');
SELECT coa.grant_access('clerk', 'reader'), coa.create_metric('revenue', 'sum(orders.amount)');
"""


@pytest.fixture
def shop(db):
    db.execute(SHOP)
    return db


def statistics(session, kind, *columns):
    rows = session.rows(f"SELECT name, {', '.join(columns)} FROM coa.statistics WHERE kind = %s", [kind])
    return {name: tuple(values) for name, *values in rows}


def findings(session, options=None):
    return set(session.column("SELECT kind FROM coa.doctor(%s)", [options]))


def test_calls_and_cache_hits_are_counted_for_each_role_of_a_backend(shop):
    session = shop.connect()
    for amount in (1, 2, 3):
        session.rows(f"SELECT coa.sparql('SELECT ?o {{ ?o :amount ?a FILTER(?a > {amount}) }}')")
        session.rows("SELECT coa.query_metrics('{revenue}')")
    with pytest.raises(psycopg2.errors.SyntaxError):
        session.rows("SELECT coa.sparql('SELECT {')")
    assert statistics(session, "function", "calls", "failures", "total_ms > 0", "scope") == {
        "sparql": (4, 1, True, "backend"),
        "query_metrics": (3, 0, True, "backend"),
    }
    assert statistics(session, "cache", "calls", "hits") == {"plans": (3, 2), "metric SQL": (3, 2)}
    assert statistics(shop.connect(), "function", "calls") == {}
    session.execute("SET ROLE clerk")
    assert statistics(session, "function", "calls") == {}


def test_the_manual_names_the_functions_that_are_not_counted(db):
    uncounted = db.column("""
        SELECT proname FROM pg_proc AS p JOIN pg_language AS l ON l.oid = p.prolang
        WHERE pronamespace = 'coa'::regnamespace AND lanname <> 'c'""")
    section = (CHECKOUT / "docs/operating.md").read_text().partition("## Statistics")[2].partition("\n## ")[0]
    assert [name for name in uncounted if f"`{name}`" not in section] == []


def test_questions_and_tokens_are_counted_for_the_database(shop, scripted_model):
    shop.connect("clerk").rows("SELECT coa.ask('total revenue')")
    shop.rows("SELECT coa.ask('total revenue'), coa.ask('how many customers'), coa.ask('how many zebras')")
    assert statistics(shop.connect(), "questions", "calls") == {"tier 1": (2,), "tier 2": (1,), "no_answer": (1,)}
    assert statistics(shop.connect("clerk"), "questions", "calls") == {"tier 1": (1,)}

    scripted_model.register(shop, "chat")
    scripted_model.say("OK")
    shop.execute("SELECT coa.try_model(name) FROM coa.models")
    assert list(statistics(shop, "model", "calls", "input_tokens > 0").values()) == [(1, True)]


def test_the_doctor_finds_nothing_in_a_sound_set_up(shop):
    shop.execute("SET default_transaction_read_only = on")
    assert shop.column("SELECT severity FROM coa.doctor()") == ["ok"]


def test_the_doctors_hints_cure_what_it_finds(shop):
    shop.execute("""
        GRANT CREATE ON SCHEMA coa TO clerk; GRANT USAGE ON SCHEMA coa_internal TO PUBLIC;
        ALTER TABLE shop.orders SET (autovacuum_enabled = off);
        INSERT INTO shop.orders SELECT n, 1, 1 FROM generate_series(3, 100001) AS n""")
    for expected in ({"schema_open", "catalog_open", "not_analysed"}, {"join_not_indexed"}):
        assert findings(shop) == expected
        for hint in shop.column("SELECT hint FROM coa.doctor()"):
            shop.execute(hint.removeprefix("Run ").removesuffix("."))
    assert findings(shop) == {"none"}


@pytest.mark.parametrize(
    "tables",
    [
        """CREATE TABLE shop.visits (customer_id integer, n integer) PARTITION BY HASH (n);
           CREATE TABLE public.rows_0 PARTITION OF shop.visits FOR VALUES WITH (MODULUS 2, REMAINDER 0);
           CREATE TABLE public.rows_1 PARTITION OF shop.visits FOR VALUES WITH (MODULUS 2, REMAINDER 1);
           ANALYZE shop.visits;
           INSERT INTO shop.visits SELECT 1, generate_series(1, 110000); ANALYZE public.rows_0, public.rows_1""",
        """CREATE TABLE shop.visits (customer_id integer, n integer);
           CREATE TABLE public.rows_0 () INHERITS (shop.visits);
           INSERT INTO public.rows_0 SELECT 1, generate_series(1, 110000); ANALYZE public.rows_0""",
    ],
    ids=["partitions", "children"],
)
def test_the_doctor_counts_the_rows_below_a_table(shop, tables):
    shop.execute(tables)
    shop.execute("""
        SELECT coa.scan(), coa.approve_all(), coa.set_join('visits', '{customer_id}', 'customers', '{id}');
        SELECT coa.accept(coa.induce())""")
    assert findings(shop) == {"not_analysed", "join_not_indexed"}
    for hint in shop.column("SELECT hint FROM coa.doctor()"):
        shop.execute(hint.removeprefix("Run ").removesuffix("."))
    assert findings(shop) == {"none"}


def test_the_doctor_shows_a_namespace_to_its_stewards_only(shop):
    shop.execute("""
        SELECT coa.create_rollup('daily', '{revenue}'); INSERT INTO shop.orders VALUES (3, 1, 1);
        CREATE ROLE gone; CREATE ROLE bare;
        SELECT coa.grant_access('gone', 'reader'), coa.grant_access('bare', 'reader');
        DROP ROLE gone; ALTER TABLE shop.customers DROP name; SELECT coa.create_namespace('empty')""")
    assert findings(shop) == {"rollup_stale", "grant_lapsed", "reads_nothing", "drift", "nothing_published"}
    clerk = shop.connect("clerk")
    assert findings(clerk) == {"none"}
    assert "No namespace was checked" in clerk.value("SELECT hint FROM coa.doctor()")
    clerk.execute("SET coa.namespace = empty")
    assert findings(clerk) == {"unknown_namespace"}


def test_the_doctor_asks_no_grant_for_a_role_that_an_owners_template_serves(shop):
    shop.execute("CREATE ROLE portal; SELECT coa.grant_access('portal', 'reader')")
    for run_as, expected in [("caller", "reads_nothing"), ("owner", "none")]:
        shop.execute(
            "SELECT coa.create_template('any_order', 'ASK { ?o a :Order }', options => %s)",
            [f'{{"run_as": "{run_as}", "roles": ["portal"]}}'],
        )
        assert findings(shop) == {expected}


def test_the_doctor_finds_an_action_whose_function_is_gone(shop):
    shop.execute("""
        CREATE FUNCTION shop.ship(jsonb, jsonb) RETURNS void LANGUAGE sql AS '';
        SELECT coa.define_action('{name: ship, version: 1, target: Order, irreversible: true,
                                   execute: {function: shop.ship, role: clerk}}')""")
    assert findings(shop) == {"none"}
    shop.execute("DROP FUNCTION shop.ship")
    assert findings(shop) == {"action_function_missing"}


def test_the_doctor_calls_models_only_when_a_superuser_asks(shop, scripted_model):
    scripted_model.register(shop, "chat")
    shop.execute("""UPDATE coa_internal.models SET options = options || '{"key_env": "COA_NO_SUCH_KEY"}'""")
    assert findings(shop) == {"none"}
    assert findings(shop, '{"models": true}') == {"model_unusable"}
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        findings(shop.connect("clerk"), '{"models": true}')


def test_every_object_has_a_comment(db):
    assert not db.column("""
        SELECT o.type || ' ' || o.identity
        FROM pg_depend AS d JOIN pg_extension AS e ON e.oid = d.refobjid, pg_identify_object(d.classid, d.objid, 0) AS o
        WHERE e.extname = 'coa' AND d.deptype = 'e'
          AND NOT EXISTS (SELECT FROM pg_type AS t WHERE t.oid = d.objid AND d.classid = 'pg_type'::regclass
                          AND (t.typcategory = 'A' OR t.typrelid IN (SELECT oid FROM pg_class WHERE relkind <> 'c')))
          AND NOT EXISTS (SELECT FROM pg_description AS c WHERE (c.classoid, c.objoid) = (d.classid, d.objid))""")


def test_a_schema_that_another_role_made_first_is_refused(new_database):
    database = new_database(extension=False)
    database.execute("CREATE ROLE squatter; CREATE SCHEMA coa AUTHORIZATION squatter")
    with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState, match="not a superuser"):
        database.execute("CREATE EXTENSION coa")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII", "EUC_KR"])
def test_a_database_that_is_not_utf8_is_refused(new_database, encoding):
    database = new_database(extension=False, options=f"ENCODING '{encoding}' LOCALE 'C'")
    with pytest.raises(
        psycopg2.errors.FeatureNotSupported, match=f"needs a UTF-8 database, and this one is {encoding}"
    ):
        database.execute("CREATE EXTENSION coa")


def test_no_view_of_a_small_catalog_is_planned_dear_enough_for_the_jit(shop):
    threshold = float(shop.value("SHOW jit_above_cost"))
    views = shop.column("SELECT viewname FROM pg_views WHERE schemaname = 'coa'")
    costs = {view: shop.value(f"EXPLAIN (FORMAT JSON) TABLE coa.{view}")[0]["Plan"]["Total Cost"] for view in views}
    assert {view: cost for view, cost in costs.items() if cost > threshold} == {}

"""How compiled SQL runs: joins that foreign keys remove, parallel workers, errors, nested calls and dumps."""

import re

import pytest

from sparql_support import SHOP, answers, executed_plan, fails_with, server_log, solutions

NAMES = "SELECT ?n { ?i a :Item ; :name ?n }"
MAKERS = "SELECT ?m { ?i :maker ?m }"
ACME, ZENITH = (f"https://coa.example/shop/makers/{n}" for n in (1, 7))


@pytest.fixture
def shop(db):
    db.execute(SHOP)
    return db


def reads_makers(session):
    return "makers" in re.findall(r" on (\w+)", executed_plan(session, "SELECT coa.sparql(%s)", [MAKERS]))


def guard_items(shop, body):
    shop.execute(
        f"""CREATE FUNCTION allowed(id integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $f$ BEGIN {body} END $f$;
            ALTER TABLE items ENABLE ROW LEVEL SECURITY;
            CREATE POLICY guard ON items USING (allowed(id))"""
    )
    return shop.connect("buyer")


def test_a_foreign_key_removes_a_join_only_while_it_is_certain(shop):
    assert not reads_makers(shop)
    assert "shop.makers" in shop.value("SELECT coa.sparql_to_sql(%s)", [MAKERS])
    shop.execute("BEGIN; UPDATE items SET stock = 1")
    assert reads_makers(shop)
    shop.execute("COMMIT")
    assert not reads_makers(shop)
    shop.execute("SET coa.trust_foreign_keys = off")
    assert reads_makers(shop)


def test_a_removed_parent_still_needs_its_grant(shop):
    shop.execute("REVOKE SELECT ON makers FROM buyers")
    assert answers(shop, MAKERS) == [ACME, ACME, ZENITH]
    shop.execute("SET ROLE buyer")
    with fails_with("42501"):
        solutions(shop, MAKERS)


def test_a_policy_on_the_parent_keeps_the_join_for_those_it_binds(shop):
    shop.execute("ALTER TABLE makers ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON makers USING (id = 7)")
    for role, expected in [("NONE", [ACME, ACME, ZENITH]), ("buyer", [ZENITH])] * 2:
        shop.execute(f"SET ROLE {role}")
        assert answers(shop, MAKERS) == expected
        assert answers(shop, "SELECT (COUNT(?m) AS ?n) { ?i a :Item OPTIONAL { ?i :maker ?m } }") == [len(expected)]
    shop.connect().execute("ALTER ROLE buyer BYPASSRLS")
    assert len(answers(shop, MAKERS)) == 3
    shop.connect().execute("ALTER ROLE buyer NOBYPASSRLS")
    assert answers(shop, MAKERS) == [ZENITH]


def test_an_orphan_in_the_middle_of_a_statement_has_no_link(shop):
    assert len(answers(shop, MAKERS)) == 3
    shop.execute(
        f"""CREATE FUNCTION adopt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              INSERT INTO makers SELECT 9, count(*) FROM coa.sparql('{MAKERS}');
              RETURN NULL;
            END $$;
            CREATE TRIGGER "A first" AFTER INSERT ON items FOR EACH ROW EXECUTE FUNCTION adopt()"""
    )
    shop.execute("INSERT INTO items VALUES (9, 9, 'orphan')")
    assert shop.value("SELECT name FROM makers WHERE id = 9") == "3"


def test_reading_writes_nothing(shop):
    buyer = shop.connect("buyer")
    buyer.execute("BEGIN READ ONLY")
    assert answers(buyer, NAMES) == ["nail", "saw", "vice"]
    assert buyer.column("SELECT * FROM coa.sparql_rows(%s) AS t(n text) ORDER BY 1", [NAMES]) == ["nail", "saw", "vice"]
    assert sorted(buyer.column(buyer.value("SELECT coa.sparql_to_sql(%s)", [NAMES]))) == ["nail", "saw", "vice"]
    assert buyer.value("SELECT pg_current_xact_id_if_assigned()") is None


def test_parallel_workers_are_launched(shop):
    shop.execute("INSERT INTO items SELECT n, 1, 'bolt ' || n, n FROM generate_series(10, 20000) AS n; ANALYZE items")
    shop.execute("SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0")
    call = "SELECT * FROM coa.sparql_rows(%s) AS t(total bigint)"
    query = 'SELECT (SUM(?s) AS ?total) { ?i :stock ?s ; :name ?n FILTER(?s > 100 && STRENDS(UCASE(?n), "7")) }'

    assert re.search("Workers Launched: [1-9]", executed_plan(shop, call, [query]))
    assert shop.value(call, [query]) == shop.value("SELECT sum(stock) FROM items WHERE stock > 100 AND name LIKE '%7'")


def test_a_certain_type_error_is_noticed_on_every_call(shop):
    for _ in range(2):
        with server_log(shop) as messages:
            assert solutions(shop, 'SELECT ?i { ?i :added ?d FILTER(?d > "2024-01-01") }') == []
        assert "^^xsd:date" in "".join(messages)


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("?r :client/:address/:town ?x", "Did you mean the link :addressRef?"),
        ("?r :client/:address/:name ?x", "Did you mean the link :addressRef?"),
        ("?r :clientId ?c . ?c :name ?x", "Did you mean the link :client?"),
        ("?r :client/:name/:town ?x", "Did you mean the link :addressRef?"),
        ("?r :town/:name ?x", "shows which properties are links"),
        ("?x rdfs:subClassOf :Client", "GRAPH <urn:coa:ontology>"),
    ],
)
def test_a_pattern_that_cannot_match_is_told_what_it_probably_means(db, pattern, hint):
    db.execute("""
        BEGIN;
        CREATE SCHEMA hire;
        CREATE TABLE hire.address (id int PRIMARY KEY, address text, town text);
        CREATE TABLE hire.client (id int PRIMARY KEY, name text, address_id int REFERENCES hire.address);
        CREATE TABLE hire.rental (id int PRIMARY KEY, client_id int REFERENCES hire.client);
        SELECT coa.quickstart('hire');
        SET LOCAL coa.namespace = hire;
    """)
    with server_log(db) as messages:
        assert solutions(db, f"SELECT ?x {{ {pattern} }}") == []
    db.execute("ROLLBACK")
    assert [hint in message for message in messages] == [True]


def test_a_server_error_passes_through_whole(shop):
    buyer = guard_items(
        shop, "RAISE 'closed' USING ERRCODE = 'ZZ123', DETAIL = '재고 조사', HINT = 'Come back.', TABLE = 't';"
    )
    for _ in range(3):
        with fails_with("ZZ123") as caught:
            solutions(buyer, NAMES)
        error = caught.value.diag
        assert (error.message_primary, error.message_detail, error.message_hint) == (
            "closed",
            "재고 조사",
            "Come back.",
        )
        assert error.table_name == "t"
        assert "allowed" in error.context
    assert answers(buyer, "SELECT ?n { <makers/1> :name ?n }") == ["Acme"]


def test_an_error_of_a_nested_call_passes_through_whole(shop):
    buyer = guard_items(shop, "RETURN EXISTS (SELECT coa.sparql('ASK { ?m :nam ?n }'));")
    with fails_with("42704") as caught:
        solutions(buyer, NAMES)
    assert "line 1, column 10" in caught.value.diag.message_detail
    assert ":name" in caught.value.diag.message_hint
    assert buyer.value("SELECT current_user") == "buyer"


def test_a_policy_may_call_coa_until_the_running_plan_leaves_the_cache(shop):
    buyer = guard_items(
        shop,
        """PERFORM coa.sparql(format('SELECT ?v%s { <makers/1> :name ?n }', n)) FROM generate_series(1, 300) AS n;
           RETURN (SELECT * FROM coa.sparql_rows(format('ASK { <makers/%s> a :Maker }', id)) AS t(found boolean));""",
    )
    assert answers(buyer, NAMES) == answers(buyer, NAMES) == ["nail", "vice"]


def test_a_policy_that_calls_itself_runs_out_of_stack(shop):
    buyer = guard_items(shop, f"RETURN EXISTS (SELECT coa.sparql('{NAMES}'));")
    with fails_with("54001"):
        solutions(buyer, NAMES)
    assert answers(buyer, "ASK { ?m a :Maker }") == [True]


@pytest.mark.parametrize("stage", ["compiling", "running"])
def test_a_timeout_stays_a_cancel(shop, stage):
    buyer = guard_items(shop, "PERFORM pg_sleep(600); RETURN true;")
    if stage == "compiling":
        shop.execute("BEGIN; LOCK items")
    buyer.execute("SET statement_timeout = '100ms'")
    with fails_with("57014"):
        buyer.execute(f"SELECT coa.{'sparql_to_sql' if stage == 'compiling' else 'sparql'}(%s)", [NAMES])
    buyer.execute("RESET statement_timeout")
    assert answers(buyer, "ASK { ?m a :Maker }") == [True]


def test_a_timeout_interrupts_a_regular_expression(shop):
    shop.execute("UPDATE items SET name = repeat('a', 60); SET statement_timeout = '200ms'")
    with fails_with("57014"):
        solutions(shop, r'SELECT (REPLACE(?n, "(a+)+\\1b", "") AS ?r) { ?i :name ?n }')


def test_a_view_survives_dump_and_restore(shop, new_database):
    query = "SELECT ?i (UCASE(?n) AS ?name) ?added { ?i :name ?n ; :maker [] OPTIONAL { ?i :added ?added } }"
    shop.execute("SELECT coa.create_sparql_view('listing', %s)", [query])
    restored = new_database(extension=False)
    restored.psql(stdin=shop.dump())

    listing = "SELECT * FROM shop.listing ORDER BY 1"
    assert restored.rows(listing) == shop.rows(listing) != []
    assert restored.rows("SELECT table_name, query FROM coa.sparql_views") == [("listing", query)]
    assert (
        restored.value("SELECT reloptions::text FROM pg_class WHERE relname = 'listing'") == "{security_invoker=true}"
    )
    assert answers(restored.connect("buyer"), NAMES) == ["nail", "saw", "vice"]


@pytest.mark.parametrize(
    ("aggregates", "plain"),
    [
        ("(COUNT(*) AS ?a) (SUM(?s) AS ?b)", "count(*), sum(stock)"),
        ("(AVG(?s) AS ?a) (COUNT(?s) AS ?b)", "avg(stock), count(stock)"),
        ("(MIN(?s) AS ?a) (COUNT(DISTINCT ?s) AS ?b)", "min(stock), count(DISTINCT stock)"),
        ("(MAX(?s) AS ?a) (SUM(?s * ?k) AS ?b)", "max(stock), sum(stock * m.id)"),
    ],
)
def test_groups_over_a_large_table_add_up(shop, aggregates, plain):
    shop.execute(
        """INSERT INTO makers VALUES (2, 'Acme'), (3, 'Unstocked'), (4, 'Idle');
           INSERT INTO items SELECT n, n % 3 + 1, 'bolt', CASE WHEN n % 3 < 2 THEN nullif(n % 50, 7) END
           FROM generate_series(10, 20000) AS n;
           ANALYZE items, makers"""
    )
    pattern = "?i :maker [ :name ?n ; :id ?k ] OPTIONAL { ?i :stock ?s }"
    assert shop.rows(
        "SELECT * FROM coa.sparql_rows(%s) AS t(name text, a numeric, b numeric)",
        [f"SELECT ?n {aggregates} {{ {pattern} }} GROUP BY ?n ORDER BY ?n"],
    ) == shop.rows(f"SELECT m.name, {plain} FROM items JOIN makers m ON m.id = maker_id GROUP BY 1 ORDER BY 1")

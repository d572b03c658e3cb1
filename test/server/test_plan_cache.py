"""A plan is reused for new constants, and never once it would be wrong."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sparql_support import SHOP, answers, fails_with, server_log, solutions, wait_until_blocked

NAMES = "SELECT ?n { ?i a :Item ; :name ?n }"
LINKED = "SELECT ?id { ?i :maker ?m ; :id ?id }"
ALL_NAMES = ["nail", "saw", "vice"]


@pytest.fixture
def shop(db):
    db.execute(SHOP)
    return db


@pytest.fixture
def buyer(shop):
    """Another session, whose plans are already cached."""
    session = shop.connect("buyer")
    assert answers(session, NAMES) == ALL_NAMES
    assert answers(session, LINKED) == [1, 2, 7]
    return session


def compiles(session, query, **params):
    """Whether the server analysed any SQL but the call itself."""
    with server_log(session, "log_parser_stats") as messages:
        solutions(session, query, **params)
        return sum("PARSE ANALYSIS STATISTICS" in message for message in messages) > 1


def test_new_constants_reuse_a_plan(shop):
    for template, first, second in [
        ("SELECT ?n { <items/%s> :name ?n }", 1, 20),
        ('SELECT ?i { ?i :size "%s" }', "small", "large"),
        ("SELECT ?i { ?i :stock ?s FILTER(?s > %s) }", 1, 5),
        ('SELECT ?i { ?i :added ?d FILTER(?d < "%s"^^xsd:date) }', "2024-01-01", "2025-01-01"),
        ('SELECT ?i { ?i :name ?n FILTER(CONTAINS(?n, "%s")) }', "a", "ice"),
        ("SELECT ?s { VALUES ?i { <items/1> <items/%s> } ?i :stock ?s }", 2, 7),
    ]:
        assert compiles(shop, template % first)
        assert not compiles(shop, template % second), template
    assert compiles(shop, NAMES, n="saw")
    assert not compiles(shop, NAMES, n="nail")


def test_unrelated_ddl_keeps_plans(shop):
    solutions(shop, NAMES)
    shop.connect().execute("CREATE TABLE shop.other (id integer); DROP TABLE shop.other")
    assert not compiles(shop, NAMES)


def test_the_least_recently_used_plan_goes_first(shop):
    shapes = [f"SELECT ?v{n} {{ ?i :stock ?v{n} }}" for n in range(300)]
    for shape in shapes:
        solutions(shop, shape)
        solutions(shop, NAMES)
    assert (compiles(shop, NAMES), compiles(shop, shapes[-1]), compiles(shop, shapes[0])) == (False, False, True)


LOOKALIKES = {
    "SELECT ?n { <%s> :name ?n }": {
        "items/7": ["vice"],
        "items/007": [],
        "items/99999999999": [],
        "items/1": ["nail"],
        "makers/7": ["Zenith"],
        "items/7/1": [],
        "item": [],
        "urn:x": [],
    },
    "SELECT ?n { ?i :stock ?s ; :name ?n FILTER(?s >= %s) }": {
        "5": ["nail", "saw"],
        "5.5": ["saw"],
        "5.0": ["nail", "saw"],
        "006": ["saw"],
        "99999999999": [],
        "-99999999999999999999999": ["nail", "saw"],
        '"x"^^xsd:integer': [],
    },
    'SELECT ?n { ?i :size "%s" ; :name ?n }': {"small": ["nail"], "huge": [], "large": ["saw", "vice"], "Small": []},
    'SELECT ?n { ?i :added "%s"^^xsd:date ; :name ?n }': {"2024-01-02": ["saw"], "2024-02-30": [], "today": []},
    "SELECT ?v { <items/1> :%s ?v }": {"name": ["nail"], "stock": [5], "size": ["small"]},
    "SELECT (COUNT(*) AS ?n) { ?x a :%s }": {"Item": [3], "Maker": [2]},
    "SELECT ?n { <items/1> :stock [] . <items/%s> :name ?n }": {"1": ["nail"], "2": ["saw"], "3": []},
    "SELECT ?n { VALUES ?i { <items/1> <items/%s> } ?i :name ?n }": {"2": ["nail", "saw"], "1": ["nail", "nail"]},
    "SELECT ?n { ?i :stock [] ; :name ?n FILTER(%s) }": {"true": ["nail", "saw"], "false": []},
    'SELECT ?n { ?i :stock [] ; :name ?n FILTER(REGEX(?n, "%s")) }': {
        "ai": ["nail"],
        "^s": ["saw"],
        "l|w": ["nail", "saw"],
    },
    'SELECT (sameTerm("a", "%s") AS ?same) { }': {"a": [True], "b": [False]},
    "SELECT ?n { ?i :size [] ; :name ?n } ORDER BY ?n LIMIT %s": {"1": ["nail"], "2": ["nail", "saw"], "0": []},
}


def test_constants_that_compile_differently_never_share_a_plan(shop):
    for template, cases in LOOKALIKES.items():
        for first in cases:
            session = shop.connect()
            for constant in [first, *cases]:
                assert answers(session, template % constant) == cases[constant], (template, first, constant)
            session.close()


def test_a_cached_shape_still_reports_unknown_names(shop):
    solutions(shop, "SELECT * { ?i <urn:other> ?o FILTER(?o = <urn:other>) }")
    for query in ["SELECT * { ?i :nam ?o FILTER(?o = <urn:x>) }", "SELECT * { ?i <urn:other> ?o FILTER(?o = :Itm) }"]:
        with fails_with("42704"):
            solutions(shop, query)


def test_column_lists_and_namespaces_have_their_own_plans(shop):
    for sql_type, expected in [("integer", 5), ("text", "5"), ("float8", 5.0)]:
        value = shop.value(f"SELECT * FROM coa.sparql_rows('SELECT ?s {{ <items/1> :stock ?s }}') AS t(s {sql_type})")
        assert (value, type(value)) == (expected, type(expected))
    shop.execute("CREATE SCHEMA b; CREATE TABLE b.items AS SELECT 'other' AS name; SELECT coa.quickstart('b')")
    for namespace, expected in [("shop", ALL_NAMES), ("b", ["other"]), ("shop", ALL_NAMES)]:
        shop.execute("SET coa.namespace = %s", [namespace])
        assert answers(shop, NAMES) == expected


@pytest.mark.parametrize(
    ("change", "query", "expected"),
    [
        (
            "ALTER TABLE items ALTER name DROP NOT NULL; UPDATE items SET name = NULL WHERE id = 1",
            NAMES,
            ["saw", "vice"],
        ),
        ("ALTER TABLE items DROP CONSTRAINT items_pkey; INSERT INTO items TABLE items", NAMES, ALL_NAMES),
        ("CREATE TABLE heirs () INHERITS (items); INSERT INTO heirs TABLE items", NAMES, ALL_NAMES),
        ("ALTER TABLE items ALTER name TYPE integer USING length(name)", NAMES, None),
        (
            "ALTER TABLE items RENAME TO old; CREATE TABLE items AS TABLE old LIMIT 1; GRANT SELECT ON items TO buyer",
            NAMES,
            ["nail"],
        ),
        ("ALTER TABLE items ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON items USING (id = 2)", NAMES, ["saw"]),
        ("ALTER TABLE items DROP CONSTRAINT items_maker_id_fkey; DELETE FROM makers WHERE id = 7", LINKED, [1, 2]),
        ("ALTER TABLE makers DISABLE TRIGGER ALL; DELETE FROM makers WHERE id = 7", LINKED, [1, 2]),
        ("ALTER TABLE makers ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON makers USING (id = 7)", LINKED, [7]),
    ],
)
def test_ddl_from_another_connection_counts_at_once(shop, buyer, change, query, expected):
    shop.execute(change)
    assert answers(buyer, query) == (expected or answers(shop.connect("buyer"), query))


@pytest.mark.parametrize(
    ("change", "query", "sqlstate"),
    [
        ("REVOKE SELECT ON items FROM buyers", NAMES, "42501"),
        ("REVOKE SELECT ON makers FROM buyers", LINKED, "42501"),
        ("REVOKE USAGE ON SCHEMA shop FROM buyers", NAMES, "42501"),
        ("REVOKE buyers FROM buyer", NAMES, "42501"),
        ("SELECT coa.revoke_access('buyers')", NAMES, "42501"),
        ("ALTER TABLE items DROP name", NAMES, "42703"),
        ("ALTER SCHEMA shop RENAME TO store", NAMES, "42P01"),
        ("SELECT coa.reject('items'); SELECT coa.accept(coa.induce())", NAMES, "42704"),
    ],
)
@pytest.mark.parametrize("in_transaction", [False, True])
def test_what_is_taken_away_is_gone_at_once(shop, buyer, change, query, sqlstate, in_transaction):
    if in_transaction:
        buyer.execute("BEGIN; SELECT 1")
    shop.execute(change)
    with fails_with(sqlstate):
        solutions(buyer, query)


def test_a_new_enum_label_can_be_matched(shop, buyer):
    query = 'SELECT ?n { ?i :size "huge" ; :name ?n }'
    assert answers(buyer, query) == []
    shop.execute("ALTER TYPE size RENAME VALUE 'small' TO 'huge'")
    assert answers(buyer, query) == ["nail"]


def test_a_wildcard_follows_grants_and_versions(shop, buyer):
    values = "SELECT (STR(?o) AS ?text) { <makers/1> ?p ?o FILTER(isLiteral(?o)) }"
    shop.execute("ALTER TABLE makers ADD city text DEFAULT 'Ulm'")
    assert answers(buyer, values) == ["1", "Acme"]
    shop.execute("SELECT coa.quickstart('shop')")
    assert answers(buyer, values) == ["1", "Acme", "Ulm"]
    shop.execute("SELECT coa.revert(1)")
    assert answers(buyer, values) == ["1", "Acme"]
    shop.execute("REVOKE SELECT ON makers FROM buyers; GRANT SELECT (id) ON makers TO buyers")
    assert answers(buyer, values) == ["1"]


def test_a_version_from_another_connection_reaches_an_open_transaction(shop, buyer):
    shop.execute("ALTER TABLE makers ADD city text DEFAULT 'Ulm'")
    buyer.execute("BEGIN")
    assert answers(buyer, NAMES) == ALL_NAMES
    shop.execute("SELECT coa.quickstart('shop')")
    assert answers(buyer, "SELECT ?c { <makers/1> :city ?c }") == ["Ulm"]


@pytest.mark.parametrize(("begin", "undo"), [("BEGIN", "ROLLBACK"), ("BEGIN; SAVEPOINT s", "ROLLBACK TO s")])
def test_a_rollback_takes_its_plans_with_it(shop, buyer, begin, undo):
    query = "SELECT ?o { <makers/1> ?p ?o FILTER(isLiteral(?o) && !isNumeric(?o)) }"
    shop.execute("ALTER TABLE makers ADD city text DEFAULT 'Ulm'")
    shop.execute(f"{begin}; SELECT coa.quickstart('shop'); DELETE FROM items WHERE stock IS NULL")
    assert answers(buyer, query) == ["Acme"]
    shop.execute("ALTER TABLE items ALTER stock SET NOT NULL")
    assert answers(shop, query) == ["Acme", "Ulm"]
    assert answers(shop, "SELECT ?s { ?i :stock ?s }") == [5, 6]
    shop.execute(undo)
    assert answers(shop, query) == ["Acme"]
    assert answers(shop, "SELECT ?s { ?i :stock ?s }") == [5, 6]


def test_a_call_that_waits_for_ddl_sees_it(shop, buyer):
    shop.execute("BEGIN; ALTER TABLE makers ENABLE ROW LEVEL SECURITY")
    with ThreadPoolExecutor() as pool:
        result = pool.submit(answers, buyer, LINKED)
        try:
            wait_until_blocked(shop, buyer)
        finally:
            shop.execute("COMMIT")
        assert result.result() == []

"""Each way in which a key, a foreign key or an equality can prove less than it seems to.

Most tests publish a sound schema, leave a plan that relies on it in the cache, and then take the proof away.
"""

import pytest

from sparql_support import executed_plan, fails_with, solutions

BASE = "https://coa.example/s/"
SOUND = """
    CREATE TABLE makers (id integer PRIMARY KEY, city text);
    CREATE TABLE items (id integer PRIMARY KEY, maker_id integer NOT NULL CONSTRAINT made_by REFERENCES makers,
                        name text NOT NULL, stock integer NOT NULL);
    INSERT INTO makers VALUES (1, 'Oslo'), (2, 'Rome');
    INSERT INTO items VALUES (1, 1, 'nail', 5), (2, 2, 'saw', 6)"""

# A foreign key lets these skip the parent, and a key lets PAIRS read each row once.
LINKED = "SELECT ?name { ?item :name ?name ; :maker ?maker }"
OPTIONALLY_LINKED = "SELECT ?name ?maker { ?item :name ?name OPTIONAL { ?item :maker ?maker } }"
PAIRS = "SELECT ?name ?stock { ?item :name ?name ; :stock ?stock }"
SECOND_ROW_1 = "VALUES (1, 1, 'tack', 7)"
PAIRS_OF_TWO_ROWS_1 = [("nail", 5), ("nail", 7), ("saw", 6), ("tack", 5), ("tack", 7)]
ORPHAN = "INSERT INTO items VALUES (3, 9, 'stray', 0)"


def publish(db, tables, review=None):
    db.execute(f"CREATE SCHEMA s; SET search_path = s; {tables}")
    db.execute("SELECT coa.quickstart('s')")
    if review:
        db.execute(f"{review}; SELECT coa.quickstart('s')")
    db.execute(
        """CREATE ROLE reader LOGIN;
           GRANT USAGE ON SCHEMA s TO reader;
           GRANT SELECT ON ALL TABLES IN SCHEMA s TO reader;
           SELECT coa.grant_access('reader', 'reader')"""
    )
    return db.connect("reader")


def rows(session, query):
    """The sorted solutions, which must be the same without rewrites and from the query's SQL."""
    with session.connection.cursor() as cursor:
        cursor.execute(session.value("SELECT coa.sparql_to_sql(%s)", [query]))
        names, from_sql = [column.name for column in cursor.description], sorted(cursor.fetchall(), key=str)
    for setting in ("off", "on"):
        session.execute(f"SET coa.enable_rewrites = {setting}")
        found = [tuple(solution[name] for name in names) for solution in solutions(session, query)]
        assert sorted(found, key=str) == from_sql, f"rewrites are {setting}"
    return from_sql


def restrict(db, table, condition):
    db.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON {table} USING ({condition})")


def plan_of(db, query, role="NONE"):
    return executed_plan(db, f"SET LOCAL ROLE {role}; SELECT coa.sparql(%s)", [query])


def assert_orphan_has_no_link(session):
    assert rows(session, LINKED) == [("nail",), ("saw",)]
    assert ("stray", None) in rows(session, OPTIONALLY_LINKED)


@pytest.fixture
def reader(db):
    """A plain role's session on the sound schema. It and `db` have cached the plans that rely on the constraints."""
    session = publish(db, SOUND)
    for each in (session, db):
        assert [len(rows(each, query)) for query in (LINKED, OPTIONALLY_LINKED, PAIRS)] == [2, 2, 2]
    return session


def test_sound_constraints_are_used(db, reader):
    assert "on makers" not in plan_of(db, LINKED, "reader")
    assert "on makers" not in plan_of(db, OPTIONALLY_LINKED, "reader")
    assert plan_of(db, PAIRS, "reader").count("on items") == 1


def test_policy_on_the_parent(db, reader):
    restrict(db, "makers", "city = 'Oslo'")
    assert rows(reader, LINKED) == [("nail",)]
    assert rows(reader, OPTIONALLY_LINKED) == [("nail", f"{BASE}makers/1"), ("saw", None)]
    assert rows(reader, "SELECT ?maker { ?maker a :Maker }") == [(f"{BASE}makers/1",)]
    assert rows(db, LINKED) == [("nail",), ("saw",)]


def test_policy_on_the_child_leaves_its_keys_usable(db, reader):
    restrict(db, "items", "stock = 6")
    assert rows(reader, LINKED) == [("saw",)]
    assert rows(reader, PAIRS) == [("saw", 6)]
    assert "on makers" not in plan_of(db, LINKED, "reader")
    assert plan_of(db, PAIRS, "reader").count("on items") == 1


def test_policy_leaves_the_index_usable(db, reader):
    db.execute("INSERT INTO items SELECT n, 1, 'bolt', 1 FROM generate_series(3, 5000) AS n; ANALYZE items")
    restrict(db, "items", "stock > 0")
    assert "Index Cond: (id = " in plan_of(db, f"SELECT ?name {{ <{BASE}items/2> :name ?name }}", "reader")
    leakproof = "SELECT proname FROM pg_proc WHERE proleakproof AND pronamespace::regnamespace::text LIKE 'coa%'"
    assert db.column(leakproof) == []


def test_no_privilege_on_the_table_that_would_be_skipped(db, reader):
    db.execute("REVOKE SELECT ON makers FROM reader")
    for query in (LINKED, OPTIONALLY_LINKED):
        with fails_with("42501"):
            solutions(reader, query)


def test_column_privileges(db, reader):
    db.execute("REVOKE SELECT ON items FROM reader; GRANT SELECT (id, name) ON items TO reader")
    assert rows(reader, "SELECT ?name { ?item a :Item ; :name ?name }") == [("nail",), ("saw",)]
    db.execute("REVOKE SELECT (id) ON items FROM reader")
    with fails_with("42501"):
        solutions(reader, "SELECT ?name { ?item :name ?name }")


@pytest.mark.parametrize(
    "pattern", ["MINUS { ?i :stock 5 }", "FILTER NOT EXISTS { ?i :stock 5 }", "OPTIONAL { ?i :stock ?s }"]
)
def test_an_unreadable_property_is_an_error_where_named_and_left_out_of_a_wildcard(db, reader, pattern):
    db.execute("REVOKE SELECT ON items FROM reader; GRANT SELECT (id, name) ON items TO reader")
    with fails_with("42501"):
        solutions(reader, f"SELECT (COUNT(*) AS ?n) {{ ?i :name ?name {pattern} }}")
    properties = rows(reader, f"SELECT ?p {{ <{BASE}items/1> ?p ?o FILTER(isLiteral(?o)) }}")
    assert properties == [(f"{BASE}schema#id",), (f"{BASE}schema#name",)]


def test_inheritance_breaks_keys(db, reader):
    db.execute(f"CREATE TABLE old_items () INHERITS (items); INSERT INTO old_items {SECOND_ROW_1}")
    assert rows(reader, PAIRS) == PAIRS_OF_TWO_ROWS_1
    assert len(rows(reader, "SELECT ?item { ?item a :Item }")) == 2


def test_inheritance_breaks_foreign_keys_and_not_null(db, reader):
    db.execute("CREATE TABLE old_items (LIKE items); ALTER TABLE old_items INHERIT items")
    db.execute(ORPHAN.replace("items", "old_items"))
    assert_orphan_has_no_link(reader)
    if db.connection.server_version < 180000:
        db.execute("ALTER TABLE old_items ALTER name DROP NOT NULL; UPDATE old_items SET name = NULL")
        assert rows(reader, "SELECT ?name { ?item :name ?name }") == [("nail",), ("saw",)]


PARTITIONED = """
    CREATE TABLE items (id integer PRIMARY KEY, name text, stock integer) PARTITION BY RANGE (id);
    CREATE TABLE low PARTITION OF items FOR VALUES FROM (0) TO (2);
    CREATE TABLE high PARTITION OF items DEFAULT;
    INSERT INTO items VALUES (1, 'nail', 5), (2, 'saw', 6)"""


def test_a_partitioned_key_holds_only_while_its_index_is_valid(db):
    reader = publish(db, PARTITIONED)
    assert plan_of(db, PAIRS).count("on low") == 1
    db.execute(
        """ALTER TABLE items DROP CONSTRAINT items_pkey;
           INSERT INTO items VALUES (1, 'tack', 7);
           ALTER TABLE high ADD PRIMARY KEY (id);
           ALTER TABLE ONLY items ADD PRIMARY KEY (id)"""
    )
    assert rows(reader, PAIRS) == PAIRS_OF_TWO_ROWS_1


def test_partitions_are_read_through_their_root(db):
    reader = publish(db, PARTITIONED)
    restrict(db, "items", "id = 2")
    assert rows(reader, PAIRS) == [("saw", 6)]


def test_foreign_key_that_is_not_valid(db, reader):
    db.execute(f"ALTER TABLE items DROP CONSTRAINT made_by; {ORPHAN}")
    db.execute("ALTER TABLE items ADD FOREIGN KEY (maker_id) REFERENCES makers NOT VALID")
    assert_orphan_has_no_link(reader)


def test_check_that_is_not_valid(db, reader):
    db.execute("ALTER TABLE items ADD CHECK (stock > 5) NOT VALID")
    assert rows(reader, "SELECT ?name { ?item :name ?name ; :stock 5 }") == [("nail",)]


def test_deferred_key(db, reader):
    db.execute("ALTER TABLE items DROP CONSTRAINT items_pkey, ADD PRIMARY KEY (id) DEFERRABLE INITIALLY DEFERRED")
    db.execute(f"BEGIN; INSERT INTO items {SECOND_ROW_1}")
    assert rows(db, PAIRS) == PAIRS_OF_TWO_ROWS_1


def test_deferred_foreign_key(db, reader):
    db.execute("ALTER TABLE items ALTER CONSTRAINT made_by DEFERRABLE INITIALLY DEFERRED")
    db.execute(f"BEGIN; {ORPHAN}")
    assert_orphan_has_no_link(db)


def test_foreign_key_in_the_middle_of_a_statement(db, reader):
    # A volatile function sees the statement's own rows, and the foreign key is checked only at its end.
    db.execute(
        """CREATE FUNCTION linked(query text) RETURNS bigint VOLATILE LANGUAGE plpgsql
           AS 'BEGIN RETURN (SELECT count(*) FROM coa.sparql(query)); END'"""
    )
    statement = """WITH orphan AS (INSERT INTO items VALUES (3, 9, 'stray', 0) RETURNING linked(%s) AS seen)
                   INSERT INTO makers SELECT 9, seen FROM orphan RETURNING city"""
    assert db.value(statement, [LINKED]) == "2"


def test_disabled_triggers(db, reader):
    db.execute(f"ALTER TABLE items DISABLE TRIGGER ALL; {ORPHAN}")
    assert_orphan_has_no_link(reader)


def test_rows_written_as_a_replica_need_the_setting(db, reader):
    db.execute(f"SET session_replication_role = replica; {ORPHAN}")
    reader.execute("SET coa.trust_foreign_keys = off")
    assert_orphan_has_no_link(reader)


@pytest.mark.parametrize(
    "index", ["(id) WHERE stock < 7", "((id + stock * 10))", "(id, (stock + 1))", "(stock) INCLUDE (id)"]
)
def test_unique_index_that_is_no_key(db, reader, index):
    db.execute(f"ALTER TABLE items DROP CONSTRAINT items_pkey; CREATE UNIQUE INDEX ON items {index}")
    db.execute(f"INSERT INTO items {SECOND_ROW_1}")
    assert rows(reader, PAIRS) == PAIRS_OF_TWO_ROWS_1


def test_unique_index_whose_build_failed(db, reader):
    db.execute(f"ALTER TABLE items DROP CONSTRAINT items_pkey; INSERT INTO items {SECOND_ROW_1}")
    with fails_with("23505"):
        db.execute("CREATE UNIQUE INDEX CONCURRENTLY ON items (id)")
    assert rows(reader, PAIRS) == PAIRS_OF_TWO_ROWS_1


def test_nullable_unique_column(db):
    reader = publish(
        db,
        """CREATE TABLE items (id integer PRIMARY KEY, serial integer UNIQUE, name text);
           INSERT INTO items VALUES (1, NULL, 'nail'), (2, NULL, 'saw'), (3, 7, 'vice')""",
    )
    optional = "{ ?item a :Item OPTIONAL { ?item :serial ?serial } }"
    assert rows(reader, f"SELECT DISTINCT ?serial {optional}") == [(7,), (None,)]
    assert rows(reader, f"SELECT ?serial (COUNT(*) AS ?n) {optional} GROUP BY ?serial") == [(7, 1), (None, 2)]
    twin = "SELECT ?name { ?item a :Item OPTIONAL { ?item :serial ?serial . ?twin :serial ?serial ; :name ?name } }"
    assert rows(reader, twin) == [("vice",), (None,), (None,)]


CASELESS = "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"


@pytest.mark.parametrize(
    ("setup", "caseless"),
    [(CASELESS, "text COLLATE caseless"), ("CREATE EXTENSION citext;", "citext")],
    ids=["icu", "citext"],
)
def test_equal_values_with_different_text(db, setup, caseless):
    reader = publish(
        db,
        f"""{setup}
            CREATE TABLE makers (id {caseless} PRIMARY KEY, city text);
            CREATE TABLE items (id integer PRIMARY KEY, maker_id {caseless} NOT NULL REFERENCES makers);
            INSERT INTO makers VALUES ('abc', 'Oslo');
            INSERT INTO items VALUES (1, 'abc'), (2, 'ABC')""",
    )
    assert rows(reader, "SELECT ?maker { ?item :maker ?maker }") == [(f"{BASE}makers/abc",)] * 2
    assert rows(reader, f"SELECT ?city {{ <{BASE}makers/abc> :city ?city }}") == [("Oslo",)]
    assert rows(reader, f"SELECT ?city {{ <{BASE}makers/ABC> :city ?city }}") == []
    assert rows(reader, "SELECT DISTINCT ?id { ?item :makerId ?id }") == [("ABC",), ("abc",)]
    assert rows(reader, "SELECT ?id { ?item :makerId ?id . ?maker a :Maker ; :id ?id }") == [("abc",)]
    assert rows(reader, "SELECT ?id { ?item :makerId ?id FILTER(STRSTARTS(?id, 'A')) }") == [("ABC",)]


def test_index_with_another_collation_than_its_column(db):
    reader = publish(
        db,
        f"""{CASELESS}
            CREATE TABLE makers (id text COLLATE caseless PRIMARY KEY, city text);
            CREATE TABLE items (id integer PRIMARY KEY, maker_id text COLLATE caseless REFERENCES makers);
            INSERT INTO makers VALUES ('abc', 'Oslo');
            INSERT INTO items VALUES (1, 'abc')""",
    )
    db.execute(
        """ALTER TABLE makers DROP CONSTRAINT makers_pkey CASCADE;
           CREATE UNIQUE INDEX ON makers (id COLLATE "C");
           INSERT INTO makers VALUES ('ABC', 'Rome')"""
    )
    named = rows(reader, "SELECT ?id ?city { ?maker :id ?id ; :city ?city }")
    assert named == [("ABC", "Rome"), ("abc", "Oslo")]
    assert rows(reader, "SELECT ?city { ?item :maker/:city ?city }") == [("Oslo",), ("Rome",)]


@pytest.mark.parametrize(
    ("sql_type", "key", "reference"),
    [
        ("numeric", "1.0", "1.00"),
        ("double precision", "0", "-0"),
        ("interval", "1 day", "24 hours"),
        ("bpchar", "a", "a  "),
        ("date", "2024-02-03", "2024-02-03"),
        ("timestamptz", "2024-02-03 01:00+00", "2024-02-03 10:00+09"),
    ],
)
def test_a_row_has_one_iri_however_its_key_is_spelled(db, sql_type, key, reference):
    reader = publish(
        db,
        f"""CREATE TABLE makers (id {sql_type} PRIMARY KEY, city text);
            CREATE TABLE items (id integer PRIMARY KEY, maker_id {sql_type} NOT NULL REFERENCES makers);
            INSERT INTO makers VALUES ('{key}', 'Oslo');
            INSERT INTO items VALUES (1, '{reference}'), (2, '{key}')""",
    )
    ((maker,),) = rows(db, "SELECT ?maker { ?maker a :Maker }")
    reader.execute("SET DateStyle = 'SQL, DMY'; SET IntervalStyle = sql_standard; SET TimeZone = 'Asia/Seoul'")
    assert rows(reader, "SELECT ?maker { ?item :maker ?maker }") == [(maker,)] * 2
    assert rows(reader, f"SELECT ?city {{ ?item :maker <{maker}> . <{maker}> :city ?city }}") == [("Oslo",)] * 2


def test_constant_iri_that_does_not_fit_the_column(reader):
    for key in ("1", "01", "+1", "1.0", "%31", "%201", "99999999999999999999", "4294967297", "x", "", "1/1"):
        expected = [("nail",)] if key == "1" else []
        assert rows(reader, f"SELECT ?name {{ <{BASE}items/{key}> :name ?name }}") == expected, key


FOREIGN_ITEMS = """
    CREATE EXTENSION file_fdw;
    CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
    CREATE FOREIGN TABLE {} SERVER files
      OPTIONS (program 'echo 1,nail,5; echo 1,tack,7; echo 2,saw,6; echo 3,,8', format 'csv')"""


@pytest.mark.parametrize(
    "replacement",
    [
        FOREIGN_ITEMS.format("items (id integer NOT NULL, name text NOT NULL, stock integer)"),
        "CREATE TABLE items (id integer NOT NULL, name text NOT NULL, stock integer) PARTITION BY LIST (id);"
        + FOREIGN_ITEMS.format("far PARTITION OF items DEFAULT"),
    ],
    ids=["table", "partition"],
)
def test_foreign_tables_enforce_nothing(db, replacement):
    publish(db, PARTITIONED)
    db.execute(f"DROP TABLE items; {replacement}")
    if db.connection.server_version >= 170000:
        # The planner itself now believes NOT NULL there, and drops a test for it.
        db.execute("ALTER TABLE items ALTER name DROP NOT NULL")
    assert rows(db, PAIRS) == PAIRS_OF_TWO_ROWS_1


def test_a_view_is_not_merged_with_its_table(db):
    reader = publish(
        db,
        f"{SOUND}; CREATE VIEW offers AS SELECT id, name AS label FROM items",
        "SELECT coa.set_key('offers', '{id}')",
    )
    restrict(db, "items", "id = 1")
    both = "SELECT ?label ?name { ?offer :id ?id ; :label ?label OPTIONAL { ?item :id ?id ; :name ?name } }"
    assert rows(reader, both) == [("nail", "nail"), ("saw", None)]


@pytest.mark.parametrize("test", ["xsd:integer(?name) = 1", "xsd:date(?name) = ?name", "1 / (?stock - 6) = 1"])
def test_no_error_reveals_a_row_that_a_view_leaves_out(db, test):
    reader = publish(
        db,
        """CREATE TABLE public.hidden (id integer, name text, stock integer);
           INSERT INTO public.hidden VALUES (1, 'nail', 5), (2, 'secret', 6);
           CREATE FUNCTION shown(id integer) RETURNS boolean COST 100000 LANGUAGE plpgsql STABLE
             AS 'BEGIN RETURN id = 1; END';
           CREATE VIEW items AS SELECT * FROM public.hidden WHERE shown(id)""",
        "SELECT coa.set_key('items', '{id}')",
    )
    query = f"SELECT ?name {{ ?item :name ?name ; :stock ?stock FILTER(COALESCE({test}, true) || ?stock < 6) }}"
    assert rows(reader, query) == [("nail",)]


def test_a_materialized_view_has_its_own_rows_and_privileges(db):
    reader = publish(
        db,
        f"""{SOUND};
            CREATE MATERIALIZED VIEW offers AS SELECT id, name AS label FROM items;
            CREATE UNIQUE INDEX ON offers (id)""",
    )
    db.execute("DELETE FROM items WHERE id = 2; REVOKE SELECT ON offers FROM reader")
    both = "SELECT ?label ?name { ?offer :id ?id ; :label ?label OPTIONAL { ?item :id ?id ; :name ?name } }"
    assert rows(db, both) == [("nail", "nail"), ("saw", None)]
    with fails_with("42501"):
        solutions(reader, both)


def test_saved_sql_outlives_no_proof_about_the_role(db, reader):
    db.execute("SELECT coa.create_sparql_view('linked', %s); GRANT SELECT ON linked TO reader", [LINKED])
    restrict(db, "makers", "city = 'Oslo'")
    assert reader.rows("SELECT * FROM s.linked") == [("nail",)]

"""The limits past which a scan reads or proposes less."""

import psycopg2
import pytest

from capped import both_sides
from statements import each, made_up_word

MOST_ROWS = 100000
SAMPLE = "SELECT DISTINCT sampled_rows, whole_table FROM coa.profiles WHERE namespace = 't'"


def suggested(session, kind, table="orders"):
    query = "SELECT value FROM coa.suggestions WHERE (namespace, kind, table_name) = ('t', %s, %s)"
    return session.column(query, [kind, table])


def parents_of_orders(session):
    return session.rows("SELECT to_table, evidence FROM coa.joins WHERE (namespace, from_table) = ('t', 'orders')")


@both_sides(MOST_ROWS)
def test_rows_of_a_sample(capped, size, fits):
    session = capped.model(f"CREATE TABLE orders AS SELECT generate_series(1, {size}) AS id", sample_rows=MOST_ROWS)
    assert session.rows(SAMPLE) == [(min(size, MOST_ROWS), fits)]


def test_a_larger_sample_is_refused(capped):
    with pytest.raises(psycopg2.errors.InvalidParameterValue, match="sample_rows"):
        capped.model("CREATE TABLE orders (id integer)", sample_rows=50 * MOST_ROWS)


@both_sides(1000000)
def test_values_of_a_sample(capped, size, fits):
    columns = 1000
    table = f"""CREATE TABLE orders AS SELECT {each("n + # AS c#", columns, ",")}
                FROM generate_series(1, {size // columns}) AS n"""
    ((rows, whole),) = capped.model(table, sample_rows=MOST_ROWS).rows(SAMPLE)
    assert (rows * columns, whole) == (min(size, 1000000), fits)


@both_sides(100, far=100000)
def test_characters_of_a_value(capped, size, fits):
    table = f"CREATE TABLE orders AS SELECT n AS id, repeat('x', {size}) AS remark FROM generate_series(1, 500) AS n"
    longest = "SELECT length(max_value) FROM coa.profiles WHERE (namespace, column_name) = ('t', 'remark')"
    assert capped.model(table).value(longest) == (size if fits else 100)


@both_sides(2048, far=20)
def test_blocks_of_a_parent_with_no_index(capped, size, fits):
    rows_in_block = 226
    session = capped.model(f"""
        CREATE TABLE customers AS SELECT generate_series(1, {size * rows_in_block}) AS customer_id;
        CREATE TABLE orders AS SELECT n AS id, 7 * n AS customer_id FROM generate_series(1, 200) AS n""")
    assert session.value("SELECT pg_relation_size('customers') / 8192") == size
    ((parent, evidence),) = parents_of_orders(session)
    assert (parent, "all 200 values tried" in evidence) == ("customers", fits)


@both_sides(2000)
def test_rows_of_a_foreign_parent(capped, size, fits):
    session = capped.model(f"""
        CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE FOREIGN TABLE customers (customer_id integer) SERVER files OPTIONS (program 'seq {size}');
        CREATE TABLE orders AS SELECT n AS id, 7 * n AS customer_id FROM generate_series(1, 200) AS n""")
    ((parent, evidence),) = parents_of_orders(session)
    assert (parent, "all 200 values tried" in evidence) == ("customers", fits)


@both_sides(16)
def test_tables_that_a_name_may_refer_to(capped, size, fits):
    parent = "CREATE TABLE p# (stuid integer PRIMARY KEY); INSERT INTO p# SELECT 100 * # + generate_series(1, 30);"
    child = "CREATE TABLE orders AS SELECT n AS id, 1 + n % 5 AS stuid FROM generate_series(1, 60) AS n"
    found = parents_of_orders(capped.model(each(parent, size) + child))
    assert [parent for parent, _ in found] == (["p0"] if fits else [])


def explained_codes(capped, rows=5, columns=2, kinds=1):
    """A shared table of codes, of which the first kind explains a column."""
    values = ", ".join(
        f"('{made_up_word(n % kinds)}', 'c{n // kinds}', 'State {made_up_word(n)}')" for n in range(rows)
    )
    session = capped.model(f"""
        CREATE TABLE codes (code_type text, code text, description text {each(", n# integer", columns - 3)},
                            PRIMARY KEY (code_type, code));
        INSERT INTO codes VALUES {values};
        CREATE TABLE orders AS SELECT n AS id, 'c' || n % 3 AS {made_up_word(0)} FROM generate_series(1, 60) AS n""")
    return [len(meanings) for meanings in suggested(session, "meanings")]


@both_sides(500)
def test_rows_of_a_lookup_table(capped, size, fits):
    assert explained_codes(capped, rows=size, kinds=size // 5) == ([5] if fits else [])


@both_sides(8)
def test_columns_of_a_lookup_table(capped, size, fits):
    assert explained_codes(capped, rows=10, columns=size, kinds=2) == ([5] if fits else [])


def with_states(capped, count):
    states = ", ".join(f"'NOT_{made_up_word(n)}'" for n in range(count))
    return capped.model(f"""
        CREATE TABLE orders (id integer PRIMARY KEY, status text CHECK (status IN ({states})));
        INSERT INTO orders SELECT row_number() OVER (), state
        FROM unnest(ARRAY[{states}]) AS state, generate_series(1, 5)""")


@both_sides(100)
def test_codes_of_a_column(capped, size, fits):
    assert [len(meanings) for meanings in suggested(with_states(capped, size), "meanings")] == ([size] if fits else [])


@both_sides(8, far=12)
def test_classes_of_a_column(capped, size, fits):
    assert len(suggested(with_states(capped, size), "class")) == (size if fits else 0)

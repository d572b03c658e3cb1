"""The limit on a proposal, which takes tens of thousands of tables to reach."""

import psycopg2
import pytest

from statements import call, just_below

TABLES = 25000


def add_tables(database, first, last):
    columns = """name varchar(80) NOT NULL, code text, note text, amount numeric(12, 2), quantity integer,
                 is_open boolean, created_on date, changed_at timestamptz"""
    for number in range(first, last + 1):
        parent = f"parent_id integer REFERENCES s.entity_{max(number // 2, 1)}"
        database.execute(f"CREATE TABLE s.entity_{number} (id integer PRIMARY KEY, {columns}, {parent})")
    database.execute("ANALYZE pg_class, pg_attribute, pg_constraint, pg_index, pg_depend, pg_type")


def test_below_and_above(database, capped):
    capped.session.execute("COMMIT")
    add_tables(database, 1, just_below(TABLES))
    capped(call("induce"), "SELECT coa.scan(); SELECT coa.approve_all()")
    print(database.rows("SELECT pg_column_size(upserts || '[]') FROM coa_internal.proposals"))

    add_tables(database, just_below(TABLES) + 1, 2 * TABLES)
    with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="proposal is larger"):
        capped(call("induce"), "SELECT coa.scan(); SELECT coa.approve_all()")

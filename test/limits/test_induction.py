"""The limits on what one namespace models. No transaction can hold the locks of so many new tables."""

from contextlib import closing, nullcontext

import psycopg2
import pytest

from ask_support import ask
from capped import Backend, both_sides
from statements import MB, call, each, just_below

TABLES, COLUMNS = 20000, 200000
MEMORY = 4096 * MB  # Accepting so large a proposal takes a little over the usual cap.
TEN_COLUMNS = """id integer PRIMARY KEY, name varchar(80) NOT NULL, code text, note text, amount numeric(12, 2),
    quantity integer, is_open boolean, created_on date, changed_at timestamptz,
    parent_id integer REFERENCES s.t{parent}"""


@pytest.fixture
def approved(db, request):
    """Makes and approves tables, and returns a backend that has done so."""
    with closing(Backend(db, request.node.name, MEMORY)) as backend:

        def make(count, columns):
            backend.session.execute("COMMIT; CREATE SCHEMA s")
            for number in range(count):
                db.execute(f"CREATE TABLE s.t{number} ({columns.format(parent=number // 2)})")
            db.execute("ANALYZE pg_class, pg_attribute, pg_constraint, pg_index, pg_depend, pg_type")
            db.execute("SELECT coa.create_namespace('s'); SELECT coa.add_source('s')")
            backend(call("scan"))
            backend(call("approve_all"))
            return backend

        yield make


def test_the_most_tables_fit_into_a_proposal_and_with_the_most_words_do_not(approved):
    backend = approved(just_below(TABLES), TEN_COLUMNS)
    describe = "SELECT coa.annotate('t' || n, repeat('word ', 200000)) FROM generate_series(1, 64) AS n"
    with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="larger than 256 MB"):
        backend(call("induce"), f"BEGIN; {describe}")
    backend("SELECT coa.accept(coa.induce())", "ROLLBACK")
    assert backend("SELECT count(*) FROM coa.classes WHERE condition IS NULL") == [(just_below(TABLES),)]


@pytest.mark.parametrize(("tables", "columns"), [(3 * TABLES, 1), (3 * COLUMNS // 1000, 1000)])
def test_more_tables_or_columns_are_refused(approved, tables, columns):
    backend = approved(tables, each("c# integer", columns, ","))
    with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="too much is approved"):
        backend(call("induce"))


@both_sides(32000, far=3)
def test_joins_that_the_reader_takes(approved, size, fits):
    backend = approved(size // 10, "id integer PRIMARY KEY, " + each("r#_id integer REFERENCES s.t{parent}", 10, ","))
    backend("SELECT coa.accept(coa.induce())")
    with nullcontext() if fits else pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="32000 joins"):
        assert ask(backend, "How many t7 are there?").values == [(0,)]

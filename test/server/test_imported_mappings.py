"""What imported mappings and the SQL guard do across connections and dumps."""

import psycopg2
import pytest

SETUP = """
CREATE SCHEMA s;
CREATE TABLE s.t (id int PRIMARY KEY, n int);
INSERT INTO s.t VALUES (1, 10), (2, 20);
CREATE FUNCTION s.half(int) RETURNS int LANGUAGE sql IMMUTABLE RETURN $1 / 2;
SELECT coa.create_namespace('n'), coa.allow_function('s.half(int)');
SET search_path = s;
SELECT coa.import_mapping($$@prefix rr: <http://www.w3.org/ns/r2rml#> .
  <m> rr:logicalTable [ rr:sqlQuery "SELECT id, half(n) AS h FROM t" ] ; rr:subjectMap [ rr:template "{id}" ] ;
    rr:predicateObjectMap [ rr:predicate <urn:half> ; rr:objectMap [ rr:column "h" ] ] .$$);
RESET search_path;
"""
HALVES = "SELECT h FROM coa.sparql_rows('SELECT ?h { ?s <urn:half> ?h } ORDER BY ?h') AS t(h int)"


@pytest.fixture
def mapped(db):
    db.execute(SETUP)
    return db


def sqlstate_of(session, statement):
    with pytest.raises(psycopg2.Error) as failure:
        session.execute(statement)
    return failure.value.pgcode


def test_mapping_and_allowlist_survive_a_dump(mapped, new_database):
    restored = new_database(extension=False)
    restored.psql(stdin=mapped.dump())
    assert restored.column(HALVES) == [5, 10]
    assert restored.column("SELECT coa.run_sql('SELECT s.half(sum(n)::int) FROM t')") == [{"half": 15}]


def test_reading_works_in_a_read_only_transaction_and_importing_does_not(mapped):
    mapped.execute("SET default_transaction_read_only = on")
    assert mapped.column("SELECT coa.run_sql('SELECT count(*) FROM t')") == [{"count": 2}]
    assert sqlstate_of(mapped, "SELECT coa.import_mapping(coa.export_mapping())") == "25006"


def test_the_timer_ends_a_wait_for_a_lock(mapped):
    other = mapped.connect()
    other.execute("BEGIN; LOCK s.t")
    assert sqlstate_of(mapped, """SELECT coa.run_sql('SELECT id FROM t', '{"timeout_ms": 50}')""") == "57014"
    other.execute("ROLLBACK")
    assert len(mapped.column("SELECT coa.run_sql('SELECT id FROM t')")) == 2


def test_a_cancel_during_an_import_stays_a_cancel(mapped):
    document = mapped.value("SELECT coa.export_mapping()")
    mapped.connect().execute("BEGIN; LOCK s.t")
    mapped.execute("SET statement_timeout = 200")
    with pytest.raises(psycopg2.errors.QueryCanceled):
        mapped.execute("SELECT coa.import_mapping(%s)", [document])


def test_a_parallel_plan_spills_its_result_and_leaves_no_lock(mapped):
    mapped.execute("""INSERT INTO s.t SELECT i, i FROM generate_series(3, 20000) AS i; ANALYZE s.t""")
    mapped.execute("""SET work_mem = 64; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
                      SET min_parallel_table_scan_size = 0; BEGIN""")
    assert mapped.value("SELECT count(DISTINCT r) FROM coa.run_sql('SELECT id, n FROM t WHERE n > 0') AS r") == 20000
    assert mapped.value("SELECT count(*) FROM pg_locks WHERE relation = 's.t'::regclass") == 0


def test_a_syntax_error_points_into_the_guarded_text(mapped):
    with pytest.raises(psycopg2.Error) as failure:
        mapped.execute("SELECT coa.run_sql('SELECT id FORM t')")
    place = failure.value.diag
    assert (place.statement_position, place.internal_query, place.internal_position) == (None, "SELECT id FORM t", "16")


def test_a_large_real_mapping_is_taken_apart(shared, db):
    db.psql("-f", shared / "suites" / "npd" / "schema.sql")
    db.execute("SELECT coa.create_namespace('npd')")
    schemas = db.value(
        "SELECT string_agg(DISTINCT quote_ident(schemaname), ',') FROM pg_tables WHERE tablename = 'company'"
    )
    db.execute(f"SET search_path = {schemas}")
    db.execute("SELECT coa.import_mapping(%s)", [(shared / "suites" / "npd" / "mapping.r2rml.ttl").read_text("utf-8")])
    assert db.rows("SELECT count(*), count(*) FILTER (WHERE opaque) FROM coa.mappings") == [(1177, 0)]

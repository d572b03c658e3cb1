"""The NPD benchmark: 1,177 triples maps, an OWL 2 QL ontology and 31 queries."""

import gzip

import pytest

PREFIX = "PREFIX npdv: <http://sws.ifi.uio.no/vocab/npd-v2#> "


@pytest.fixture(scope="module")
def suite(shared):
    return shared / "suites" / "npd"


@pytest.fixture(scope="module")
def npd(suite, new_module_database):
    db = new_module_database()
    db.psql("-f", suite / "schema.sql")
    db.psql(stdin=gzip.decompress((suite / "data.sql.gz").read_bytes()).decode())
    db.psql("-f", suite / "fkeys.sql")
    db.execute("ANALYZE; SELECT coa.create_namespace('npd')")
    db.execute("SELECT coa.import_mapping(%s)", [(suite / "mapping.r2rml.ttl").read_text("utf-8")])
    db.execute("SELECT coa.import_ontology(%s, 'rdfxml')", [(suite / "npd-v2-ql.owl").read_text("utf-8")])
    return db


def count(db, query):
    return db.value("SELECT count(*) FROM coa.sparql(%s)", [query])


@pytest.mark.parametrize("number", range(1, 32))
def test_query_has_answers(npd, suite, number):
    assert count(npd, (suite / "queries" / f"{number:02}.rq").read_text("utf-8")) > 0


def test_a_union_with_bind_stays_joined_to_the_pattern_beside_it(npd, suite):
    # Query 12 is query 11 with a second branch, for a unit that no row has.
    assert npd.value("""SELECT count(*) FROM wellbore_core WHERE "wlbCoreIntervalUom" = '[ft   ]'""") == 0
    solutions = "SELECT s::text FROM coa.sparql(%s) AS s ORDER BY 1"
    plain, united = ((suite / "queries" / f"{number}.rq").read_text("utf-8") for number in (11, 12))
    assert npd.column(solutions, [united]) == npd.column(solutions, [plain])


def test_a_class_gathers_its_subclasses_domains_and_ranges(npd):
    wellbores = set(
        npd.column("SELECT s ->> 'w' FROM coa.sparql(%s) AS s", [PREFIX + "SELECT ?w { ?w a npdv:Wellbore }"])
    )
    for table in ("wellbore_development_all", "wellbore_exploration_all", "wellbore_shallow_all", "wellbore_mud"):
        keys = npd.column(f'SELECT "wlbNpdidWellbore" FROM {table}')
        assert {f"http://sws.ifi.uio.no/data/npd-v2/wellbore/{key}" for key in keys} <= wellbores


@pytest.mark.parametrize("number", [6, 9, 10, 21, 22, 28])
def test_dropping_redundant_rules_changes_no_answer(npd, suite, number):
    query = (suite / "queries" / f"{number:02}.rq").read_text("utf-8")
    solutions = "SELECT s::text FROM coa.sparql(%s) AS s ORDER BY 1"
    plain = npd.connect()
    plain.execute("SET coa.enable_rewrites = off")
    assert npd.column(solutions, [query]) == plain.column(solutions, [query])

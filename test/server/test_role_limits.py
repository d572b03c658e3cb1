"""Guardrails on a reader, through every door."""

import json

import pytest

from provenance_support import BASE, VOCABULARY, Clinic, failure, run_template, save, sparql

NAMES = "SELECT ?name { ?w :name ?name }"
SPARQL_DOORS = [
    "SELECT * FROM coa.sparql(%s)",
    "SELECT * FROM coa.sparql_rows(%s) AS t(value text)",
    "SELECT coa.sparql_text(%s, 'csv')",
    "SELECT coa.sparql_to_sql(%s)",
    "SELECT * FROM coa.explain(%s)",
]
OTHER_DOORS = [
    "SELECT * FROM coa.ask('how many visits')",
    "SELECT * FROM coa.run_sql('SELECT note FROM visits')",
    "SELECT * FROM coa.query_metrics('{income}')",
    "SELECT coa.metrics_to_sql('{income}')",
    "SELECT * FROM coa.violations()",
    "SELECT * FROM coa.lineage('income')",
    "SELECT * FROM coa.search('ward')",
    f"SELECT coa.create_sparql_view('pg_temp.names', '{NAMES}')",
]


@pytest.fixture(scope="module")
def loaded(new_module_database):
    clinic = Clinic(new_module_database())
    clinic.db.execute("""
        SELECT coa.load_graph('<wards/1> <floor> 1 ; <code> "x" .'), coa.grant_graph('public');
        SELECT coa.load_graph('<wards/1> <floor> 2 ; <code> "y" .', graph => g), coa.grant_graph('public', g)
        FROM unnest('{open,closed}'::text[]) AS g;
        CREATE ROLE agents ROLE ann""")
    save(clinic.keeper, "names", NAMES)
    save(clinic.keeper, "notes", "SELECT ?note { ?v :note ?note }")
    return clinic


@pytest.fixture
def clinic(loaded):
    yield loaded
    loaded.db.execute("SELECT coa.drop_limits(role) FROM coa.role_limits")


def limit(clinic, role="ann", **limits):
    clinic.chief.execute("SELECT coa.limit_role(%s, %s)", [role, json.dumps(limits)])


def values(session, query):
    return {value for row in sparql(session, query) for value in row.values()}


def test_a_role_limited_to_templates_has_no_other_door(clinic):
    for door in OTHER_DOORS:
        clinic.ann.execute(door)
    limit(clinic, templates=True)
    for door in SPARQL_DOORS:
        failure("42501", clinic.ann.execute, door, [NAMES])
    for door in [*OTHER_DOORS, "SELECT coa.export_graph()"]:
        failure("42501", clinic.ann.execute, door)
    assert len(run_template(clinic.ann, "notes")) == 2
    assert run_template(clinic.ann, "get_primary_sources", {"entity": ":fee"})
    assert len(sparql(clinic.bob, NAMES)) == 3

    limit(clinic, templates=["names"])
    assert clinic.ann.column("SELECT name FROM coa.templates") == ["names"]
    failure("42704", run_template, clinic.ann, "notes")
    clinic.chief.execute("SELECT coa.drop_limits('ann')")
    assert len(sparql(clinic.ann, NAMES)) == 3


@pytest.mark.parametrize(
    "pattern",
    [
        "?v :note ?x",
        "?w :name ?x FILTER NOT EXISTS { [] :note [] }",
        "?w :name ?x { SELECT ?v { ?v :note [] } }",
        "?w (:name|^:ward/:note) ?x",
        "?w :ward+ ?x",
        "?x a :Ward",
        "VALUES ?p { :note } ?v ?p ?x",
        "?w <code> ?x",
        "SERVICE <urn:elsewhere> { ?w :name ?x }",
    ],
)
def test_naming_an_unlisted_predicate_is_denied(clinic, pattern):
    limit(clinic, predicates=[":name", ":parent"])
    for door in SPARQL_DOORS:
        failure("42501", clinic.ann.execute, door, [f"SELECT ?x {{ {pattern} }}"])


def test_a_variable_predicate_finds_only_listed_ones(clinic):
    listed = {VOCABULARY + "name", VOCABULARY + "parent", BASE + "floor"}
    everything = "SELECT ?p { ?s ?p ?o }"
    assert values(clinic.ann, everything) > listed
    limit(clinic, predicates=[":name", ":parent", "floor"])
    assert values(clinic.ann, everything) == listed
    assert values(clinic.bob, everything) > listed
    assert values(clinic.ann, "SELECT ?p { GRAPH ?g { ?s ?p ?o } }") == {BASE + "floor"}
    assert values(clinic.ann, "SELECT ?p { GRAPH <urn:coa:provenance> { ?s ?p ?o } }") == set()
    assert values(clinic.ann, "SELECT ?o { <wards/1> !:name ?o }") == {1}
    assert values(clinic.ann, "SELECT ?o { <wards/3> :parent+/:name ?o }") == {"East", "Main"}
    assert {row["predicate"] for row in sparql(clinic.ann, "DESCRIBE <wards/1> <wards/2> <visits/1>")} == listed
    assert {line.split()[1][1:-1] for line in clinic.ann.column("SELECT coa.export_graph()")} == listed
    assert "note" not in clinic.ann.value("SELECT coa.sparql_to_sql(%s)", [everything])
    assert sparql(clinic.ann, "SELECT ?o { ?s ?p ?o }", {"p": VOCABULARY + "name"})
    failure("42501", sparql, clinic.ann, "SELECT ?o { ?s ?p ?o }", {"p": VOCABULARY + "note"})
    failure("42501", run_template, clinic.ann, "notes")
    for door in OTHER_DOORS:
        failure("42501", clinic.ann.execute, door)


def test_only_listed_graphs_are_in_the_dataset(clinic):
    limit(clinic, graphs=["open"])
    assert values(clinic.ann, "SELECT ?g { GRAPH ?g { ?s ?p ?o } }") == {BASE + "open"}
    assert values(clinic.ann, "SELECT ?g { GRAPH ?g {} }") == {BASE + "open"}
    assert values(clinic.ann, "SELECT ?o FROM <open> { ?s <floor> ?o }") == {2}
    assert sparql(clinic.ann, "SELECT * { ?s ?p ?o }") == []
    assert len(clinic.ann.column("SELECT coa.export_graph()")) == 2
    for query in (
        NAMES,
        "ASK { GRAPH <closed> { ?s ?p ?o } }",
        "ASK FROM <closed> { ?s ?p ?o }",
        "ASK FROM NAMED <urn:coa:provenance> { GRAPH ?g { ?s ?p ?o } }",
    ):
        failure("42501", sparql, clinic.ann, query)
    failure("42501", sparql, clinic.ann, "ASK { GRAPH ?g { ?s ?p ?o } }", {"g": BASE + "closed"})
    limit(clinic, graphs=["default", "urn:coa:ontology"])
    assert len(sparql(clinic.ann, NAMES)) == 3
    assert sparql(clinic.ann, "ASK FROM <urn:coa:ontology> { :Ward a owl:Class }") == [{"boolean": True}]


def test_caps_hold_at_each_door(clinic):
    doors = [door % f"'{NAMES}'" for door in SPARQL_DOORS[:3]] + [
        "SELECT coa.export_graph()",
        "SELECT * FROM coa.run_template('names')",
        "SELECT * FROM coa.run_sql('SELECT name FROM wards')",
        "SELECT * FROM coa.query_metrics('{income}', '{visits.day}')",
    ]
    for cap in ("max_rows", "max_cost"):
        limit(clinic, **{cap: 1})
        for door in doors:
            assert failure("54000", clinic.ann.execute, door).constraint_name == cap
    assert clinic.ann.value("SELECT count(*) FROM clinic.wards") == 3
    assert "max_cost" in clinic.ann.value("SELECT answer FROM coa.ask('list the wards')")
    limit(clinic, max_rows=2, max_cost=1000000)
    assert len(sparql(clinic.ann, NAMES + " LIMIT 2")) == 2
    assert clinic.ann.rows("SELECT jsonb_array_length(rows), partial FROM coa.ask('list the wards')") == [(2, True)]

    limit(clinic, timeout_ms=50)
    clinic.db.execute("""ALTER TABLE clinic.wards ENABLE ROW LEVEL SECURITY;
                         CREATE POLICY slow ON clinic.wards USING (pg_sleep(30) IS NOT NULL)""")
    try:
        for door in [*doors[:-1], "SELECT * FROM coa.ask('list the wards')"]:
            failure("57014", clinic.ann.execute, door)
    finally:
        clinic.db.execute("DROP POLICY slow ON clinic.wards; ALTER TABLE clinic.wards DISABLE ROW LEVEL SECURITY")


def test_the_limits_of_all_its_roles_bind_a_reader_and_none_a_steward(clinic):
    limit(clinic, "agents", predicates=[":name", ":note"])
    limit(clinic, "public", predicates=[":name", ":fee"])
    assert values(clinic.ann, "SELECT ?p { ?s ?p ?o }") == {VOCABULARY + "name"}
    assert clinic.bob.rows("SELECT role, applies FROM coa.role_limits") == [("public", True)]
    assert len(sparql(clinic.keeper, "SELECT ?n { ?v :note ?n }")) == 3
    failure("42501", clinic.keeper.execute, "SELECT coa.drop_limits('public')")


def test_bad_limits_are_refused(clinic):
    for code, limits in [
        ("22023", {}),
        ("22023", {"rows": 1}),
        ("22023", {"max_rows": 0}),
        ("22023", {"graphs": ["a b"]}),
        ("42704", {"predicates": [":nam"]}),
        ("42704", {"templates": ["nams"]}),
    ]:
        failure(code, limit, clinic, **limits)
    failure("42704", limit, clinic, "nobody", templates=True)

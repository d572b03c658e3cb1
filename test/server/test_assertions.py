"""Recording, reviewing and revising an agent's findings."""

import pytest

from provenance_support import BASE, Clinic, as_json, failure, provenance, run_template, sparql

PAGE = {"url": "https://example.com/report", "quote": "Fees fell."}


@pytest.fixture(scope="module")
def loaded(new_module_database):
    return Clinic(new_module_database())


@pytest.fixture
def clinic(loaded):
    yield loaded
    loaded.db.execute("SELECT coa.drop_assertion(id) FROM coa.assertions")


def record(session, statement, evidence=None, run=None, **options):
    return session.value(
        "SELECT coa.record_assertion(%s, %s, %s, %s)", [statement, as_json(evidence), run, as_json(options)]
    )


def review(session, assertion, approve, comment=None):
    session.execute("SELECT coa.review_assertion(%s, %s, %s)", [assertion, approve, comment])


def iri(assertion):
    return f"urn:coa:assertion:{assertion}"


def objects(session, graph):
    return {row["o"] for row in sparql(session, f"SELECT ?o FROM <urn:coa:{graph}> {{ ?s ?p ?o }}")}


def test_an_assertion_has_its_agent_activity_and_evidence(clinic):
    found = record(
        clinic.ann,
        "<wards/2> <isBusy> true",
        [{"row": "visits/2"}, PAGE],
        "r1",
        model="m",
        prompt="p",
        prompt_version=3,
    )
    assert provenance(
        clinic.ann,
        "?agent ?model ?prompt ?version ?run ?status ?about",
        f"""<{iri(found)}> a coa:Assertion ; prov:wasAttributedTo/rdfs:label ?agent ; coa:status ?status ;
              coa:about ?about ; prov:wasGeneratedBy [ coa:model ?model ; coa:prompt ?prompt ;
                coa:promptVersion ?version ; coa:run ?run ; prov:used [ a coa:Evidence ] ]""",
    ) == {("ann", "m", "p", "3", "r1", "pending", BASE + "wards/2")}
    sources = run_template(clinic.ann, "get_primary_sources", {"entity": iri(found)})
    assert [(row["source"], row["kind"], row["evidence"]) for row in sources] == [
        (BASE + "visits/2", "row", None),
        (PAGE["url"], "url", "Fees fell."),
    ]


def test_it_stays_apart_from_source_facts(clinic):
    record(clinic.ann, '<wards/2> :name "Renamed"@en ; <beds> [ <count> 4 ] .', [PAGE])
    joined = "SELECT ?name ?n { GRAPH <urn:coa:assertions> { ?w <beds>/<count> ?n } ?w :name ?name }"
    assert sparql(clinic.ann, joined) == [{"name": "East", "n": 4}]
    assert sparql(clinic.ann, "SELECT (LANG(?n) AS ?l) FROM <urn:coa:assertions> { ?w :name ?n }") == [{"l": "en"}]
    assert sparql(clinic.ann, "SELECT * { GRAPH ?g { ?s ?p ?o } }") == []
    assert not [line for line in clinic.ann.column("SELECT coa.export_graph()") if "Renamed" in line or "urn:" in line]


def test_the_shapes_refuse_a_models_assertion_without_evidence(clinic):
    for evidence in (None, []):
        error = failure("23514", record, clinic.ann, "Fees will rise.", evidence)
        assert error.constraint_name == "urn:coa:schema#ModelAssertionShape"
    failure("42501", record, clinic.ann, "Fees will rise.", written_by="person")
    record(clinic.keeper, "Fees will rise.", written_by="person")
    assert clinic.db.rows("SELECT agent, origin FROM coa.assertions") == [("keeper", "steward")]


@pytest.mark.parametrize(
    ("code", "statement", "evidence", "options"),
    [
        ("22023", "x", [PAGE], {"agent": "keeper"}),
        ("22023", " ", [PAGE], {}),
        ("22023", "x", ["a hunch"], {}),
        ("22023", "x", [{"url": "not a url"}], {}),
        ("22023", "x", [{"url": BASE + "visits/3"}], {}),
        ("22023", "x", [{"row": "visits/1", "metric": "income"}], {}),
        ("42704", "x", [{"row": "visits/3"}], {}),
        ("42704", "x", [{"row": "visits/99"}], {}),
        ("42704", "x", [{"metric": "incme"}], {}),
        ("42703", "x", [{"column": "visits.fea"}], {}),
        ("42704", "x", [{"assertion": 999}], {}),
        ("42704", "x", [{"document": "none", "chunk": 1}], {}),
        ("42601", "<wards/1> <p>", [PAGE], {}),
        ("42704", "<wards/1> :nam 'x' .", [PAGE], {}),
        ("0A000", "<wards/1> <p> '1'^^xsd:byte .", [PAGE], {}),
        ("54000", "x", [PAGE] * 101, {}),
    ],
)
def test_a_bad_assertion_is_refused(clinic, code, statement, evidence, options):
    failure(code, record, clinic.ann, statement, evidence, **options)
    assert clinic.db.rows("TABLE coa.assertions") == []


def test_only_who_could_read_its_evidence_sees_it(clinic):
    record(clinic.ann, "page", [PAGE])
    record(clinic.ann, "ward", [{"row": "wards/1"}])
    own = record(clinic.ann, "visit", [{"row": "visits/2"}])
    record(clinic.ann, "cites", [{"assertion": own}, PAGE])
    record(clinic.ann, "metric", [{"metric": "income"}])
    record(clinic.keeper, "column", {"column": "visits.note"})
    failure("42501", record, clinic.guest, "x", [{"column": "visits.note"}])
    failure("42704", record, clinic.bob, "x", [{"assertion": own}])
    for session, seen in [
        (clinic.keeper, {"page", "ward", "visit", "cites", "metric", "column"}),
        (clinic.ann, {"page", "ward", "visit", "cites", "metric"}),
        (clinic.chief, {"page", "ward", "visit", "cites"}),
        (clinic.bob, {"page", "ward"}),
        (clinic.guest, {"page"}),
    ]:
        assert set(session.column("SELECT statement FROM coa.assertions")) == seen
        assert objects(session, "assertions") == seen
        assert provenance(session, "?v", '?a coa:kind "finding" ; prov:value ?v') == {(each,) for each in seen}
    assert BASE + "visits/2" in objects(clinic.ann, "provenance") - objects(clinic.bob, "provenance")


def test_a_passage_is_quoted_only_to_its_readers_and_only_while_it_lasts(clinic):
    clinic.db.execute("""
        SELECT coa.add_document('memo', 'The east ward is full. Send nobody.', '{"roles": ["ann", "keeper"]}');
        SELECT coa.add_document_column('notes', 'visits.note'), coa.refresh_documents()""")
    memo = {"document": "memo", "chunk": 1}
    failure("22023", record, clinic.ann, "x", [memo | {"quote": "is empty"}])
    failure("42704", record, clinic.bob, "x", [memo])
    failure("42704", record, clinic.bob, "x", [{"document": "notes/1", "chunk": 1}])
    record(clinic.ann, "Full.", [memo | {"quote": "is full"}])
    record(clinic.ann, "Noted.", [{"document": "notes/1", "chunk": 1}])
    pattern = '?a coa:kind "finding" ; prov:value ?said OPTIONAL { ?a coa:evidence/prov:value ?quote }'
    assert provenance(clinic.keeper, "?said ?quote", pattern) == {("Full.", "is full"), ("Noted.", "secret one")}
    assert provenance(clinic.bob, "?said ?quote", pattern) == set()
    clinic.db.execute("SELECT coa.drop_document('memo'), coa.drop_document('notes')")
    assert provenance(clinic.ann, "?said ?quote", pattern) == {("Full.", None), ("Noted.", None)}
    assert clinic.keeper.rows("TABLE coa.assertions") == []


def test_only_who_could_read_the_rows_that_it_names_sees_it(clinic):
    record(clinic.ann, "<visits/1> <overcharged> 40", [PAGE])
    record(clinic.ann, "<wards/1> <worstVisit> <visits/1>", [PAGE])
    record(clinic.ann, "Overcharged.", [PAGE], about="visits/1")
    failure("23514", record, clinic.ann, "<visits/1> <overcharged> 40")
    failure("54000", lambda: record(clinic.ann, "Overcharged.", [PAGE], about="visits/" + "1" * 2000))
    counts = [len(session.rows("TABLE coa.assertions")) for session in (clinic.keeper, clinic.bob, clinic.guest)]
    assert counts == [3, 0, 0]


def test_hits_and_citations_are_evidence_as_they_stand(clinic):
    memo = "Beds (all 12) were\nmoved. " + "The hall is narrow, " * 20
    clinic.db.execute("BEGIN; SELECT coa.add_document('memo', %s)", [memo + "and beds stay."])
    record(clinic.db, "Hit.", clinic.db.value("SELECT jsonb_agg(hit) FROM coa.search_passages('beds') AS hit"))
    hits = clinic.db.value("SELECT jsonb_agg(hit) FROM coa.search('beds') AS hit")
    for question in ("Were beds moved?", "Is the hall narrow?"):
        record(clinic.db, "Cited.", clinic.db.value("SELECT citations FROM coa.ask(%s)", [question]))
    quotes = provenance(clinic.db, "?quote", '?a prov:value "Cited." ; coa:evidence/prov:value ?quote')
    assert sorted(quote[:26] for (quote,) in quotes) == ["Beds (all 12) were\nmoved.", "The hall is narrow, The ha"]
    clinic.db.execute("SELECT coa.add_document('memo', 'Beds are back.')")
    failure("55000", record, clinic.db, "Stale.", hits)
    clinic.db.execute("ROLLBACK")


def test_evidence_and_text_columns_follow_a_rename(clinic):
    clinic.db.execute("BEGIN; SELECT coa.add_document_column('notes', 'visits.note')")
    record(clinic.db, "Notes are short.", {"column": "visits.note"})
    clinic.db.execute("ALTER TABLE clinic.visits RENAME note TO remark; ALTER TABLE clinic.visits RENAME TO calls")
    clinic.db.execute("SELECT coa.refresh_documents()")
    assert "is gone" in clinic.db.connection.notices[-1]
    clinic.db.execute("SELECT coa.accept(coa.follow_renames()); SET LOCAL ROLE keeper")
    assert clinic.db.column("SELECT document FROM coa.search('three')") == ["notes/3"]
    assert clinic.db.column("SELECT statement FROM coa.assertions") == ["Notes are short."]
    clinic.db.execute("ROLLBACK")


def test_review_and_revision(clinic):
    first = record(clinic.ann, "<wards/1> <beds> 1 .", [PAGE], "r1")
    other = record(clinic.bob, "Unrelated.", [PAGE], "r2")
    assert [row["assertion"] for row in run_template(clinic.ann, "get_unvalidated_results", {"run": "r1"})] == [
        iri(first)
    ]
    assert {iri(first), iri(other)} <= {row["assertion"] for row in run_template(clinic.ann, "get_unvalidated_results")}
    clinic.bob.execute("SELECT coa.drop_assertion(%s)", [other])
    failure("42501", review, clinic.ann, first, True)
    failure("42501", record, clinic.bob, "x", [PAGE], revises=first)

    review(clinic.keeper, first, True, "Counted them")
    assert run_template(clinic.ann, "get_unvalidated_results", {"run": "r1"}) == []
    assert provenance(
        clinic.bob,
        "?by ?verdict ?comment",
        f"""<{iri(first)}> coa:review
              [ prov:wasAssociatedWith/rdfs:label ?by ; coa:verdict ?verdict ; rdfs:comment ?comment ]""",
    ) == {("keeper", "approved", "Counted them")}
    failure("42501", clinic.ann.execute, "SELECT coa.drop_assertion(%s)", [first])

    second = record(clinic.ann, "<wards/1> <beds> 2 .", [PAGE], revises=first)
    assert (objects(clinic.bob, "assertions"), objects(clinic.bob, "assertions:approved")) == ({2}, {1})
    review(clinic.keeper, second, False)
    assert objects(clinic.bob, "assertions") == {1}
    failure("55000", record, clinic.ann, "x", [PAGE], revises=first)
    third = record(clinic.keeper, "<wards/1> <beds> 3 .", [PAGE], revises=second)
    failure("42501", review, clinic.keeper, third, True)
    review(clinic.chief, third, True)
    assert objects(clinic.bob, "assertions:approved") == {3}
    trace = run_template(clinic.bob, "trace_revision", {"entity": iri(second)})
    assert [(row["revision"], row["revises"], row["status"], row["agent"]) for row in trace] == [
        (iri(first), None, "superseded", "ann"),
        (iri(second), iri(first), "rejected", "ann"),
        (iri(third), iri(second), "approved", "keeper"),
    ]


def test_a_restore_keeps_all_provenance(clinic, new_database):
    review(clinic.keeper, record(clinic.ann, "<wards/1> <beds> 1 .", [{"row": "visits/1"}]), True)
    copy = new_database(extension=False)
    copy.psql(stdin=clinic.db.dump())
    assert provenance(copy.connect("ann"), "?s ?p ?o", "?s ?p ?o") == provenance(clinic.ann, "?s ?p ?o", "?s ?p ?o")
    copy.execute("SELECT coa.drop_namespace('clinic')")
    for table in ("assertions", "asserted_triples", "citations"):
        assert copy.rows(f"TABLE coa_internal.{table}") == []

"""The provenance of the catalog, and coa.lineage."""

import pytest

from provenance_support import VOCABULARY, Clinic, failure, provenance, run_template, sparql
from shop import described


@pytest.fixture(scope="module")
def clinic(new_module_database):
    return Clinic(new_module_database())


def lineage(session, name):
    return session.rows("SELECT depth, kind, name, parent FROM coa.lineage(%s)", [name])


def columns(session, name):
    return {step.removeprefix("clinic.") for _, kind, step, _ in lineage(session, name) if kind in ("column", "table")}


def test_it_is_in_the_dataset_only_where_it_is_named(clinic):
    assert sparql(clinic.ann, "ASK { GRAPH <urn:coa:provenance> { ?a a prov:Activity } }") == [{"boolean": True}]
    assert sparql(clinic.ann, "SELECT * { { ?a a prov:Activity } UNION { GRAPH ?g { ?a ?p ?o } } }") == []
    clinic.db.execute("CREATE ROLE stranger LOGIN")
    derive = "SELECT * FROM coa_runtime.derived_triples('clinic', 'urn:coa:provenance', NULL, 1)"
    failure("42501", clinic.db.connect("stranger").execute, derive)


def test_each_predicate_alone_gives_its_part_of_the_whole(clinic):
    whole = provenance(clinic.ann, "?s ?p ?o", "?s ?p ?o")
    predicates = {p for _, p, _ in whole}
    assert len(predicates) > 15
    assert {(s, p, o) for p in predicates for s, o in provenance(clinic.ann, "?s ?o", f"?s <{p}> ?o")} == whole


def test_every_term_metric_and_join_has_a_source_an_agent_and_a_review(clinic):
    complete = provenance(
        clinic.guest,
        "?kind ?about",
        """?a a coa:Assertion ; coa:kind ?kind ; coa:about ?about ;
             coa:evidence/prov:hadPrimarySource [ a coa:Source ] ;
             prov:wasGeneratedBy [ a prov:Activity ; prov:wasAssociatedWith [ a prov:Agent ] ] ;
             coa:review [ a coa:Review ; coa:verdict "approved" ]""",
    )
    terms = clinic.db.rows("SELECT 'class', iri FROM coa.classes UNION SELECT 'property', iri FROM coa.properties")
    assert complete >= {*terms, ("metric", "urn:coa:metric:income"), ("join", VOCABULARY + "ward")}


def test_a_description_is_traced_from_its_comment_through_each_version(clinic):
    clinic.keeper.execute("SELECT coa.annotate('visits.fee', 'The fee before tax')")
    trace = run_template(clinic.guest, "trace_revision", {"entity": ":fee"})
    assert [(row["statement"], row["status"], row["agent"]) for row in trace if row["kind"] == "description"] == [
        ("What the patient paid", "superseded", "postgres"),
        ("The fee before tax", "approved", "keeper"),
    ]
    old, new = (row for row in trace if row["kind"] == "property")
    assert (new["revises"], new["activity"]) == (old["revision"], "annotate clinic.visits.fee")
    assert {row["label"] for row in run_template(clinic.guest, "get_primary_sources", {"entity": ":fee"})} == {
        "clinic.visits.fee"
    }


def test_a_models_words_name_the_model_and_the_prompt(clinic, scripted_model):
    scripted_model.register(clinic.db, "chat")
    scripted_model.chat = described
    enrich = """SELECT coa.enrich('{"tables": ["wards"], "passes": ["words"]}')"""
    pattern = """?a coa:about :Ward ; coa:kind "description" ; coa:status ?status ; prov:value ?value ;
                    prov:wasGeneratedBy [ coa:model "scripted" ; coa:prompt "enrich.words" ;
                      coa:promptVersion ?version ; prov:wasAssociatedWith [ a prov:SoftwareAgent ] ]
                 OPTIONAL { ?a coa:review/prov:wasAssociatedWith/rdfs:label ?by }"""

    def seen(session):
        return provenance(session, "?value ?status ?version ?by", pattern)

    clinic.keeper.execute(enrich)
    assert (seen(clinic.keeper), seen(clinic.ann)) == ({("A row of wards.", "pending", "0", None)}, set())
    clinic.chief.execute("SELECT coa.approve(id) FROM coa.pending WHERE kind = 'description'")
    clinic.chief.execute("SELECT coa.set_prompt('enrich.words', 'Be brief.')")
    scripted_model.chat = lambda request: described(request) | {"description": "A ward."}
    clinic.keeper.execute(enrich)
    approved = ("A row of wards.", "approved", "0", "chief")
    assert (seen(clinic.keeper), seen(clinic.ann)) == ({approved, ("A ward.", "pending", "1", None)}, {approved})
    assert (
        clinic.db.rows("""
        SELECT * FROM coa.violations(coa.provenance_shapes(), options => '{"graph": "urn:coa:provenance"}')""")
        == []
    )
    unmet = "[] sh:targetClass prov:SoftwareAgent ; sh:property [ sh:path rdfs:label ; sh:maxCount 0 ] ."
    assert clinic.db.column(
        """SELECT focus_node FROM coa.violations(%s, options => '{"graph": "urn:coa:provenance"}')""", [unmet]
    ) == ["urn:coa:model:scripted"]


def test_evidence_from_rows_is_for_those_who_may_read_them(db):
    db.execute("""
        CREATE SCHEMA s;
        CREATE TABLE s.customers (id integer PRIMARY KEY);
        CREATE TABLE s.orders (id integer PRIMARY KEY, customer_id integer);
        INSERT INTO s.customers SELECT generate_series(1001, 1040);
        INSERT INTO s.orders SELECT i, 1001 + i % 40 FROM generate_series(1, 200) AS i;
        CREATE ROLE outsider LOGIN;
        SELECT coa.quickstart('s'), coa.grant_access('outsider', 'reader')""")
    pattern = '?a coa:kind "join" ; coa:origin ?origin OPTIONAL { ?a coa:evidence/prov:value ?why }'
    (why,) = db.column("SELECT evidence FROM coa.joins")
    assert provenance(db, "?origin ?why", pattern) == {("profiled", why)}
    assert provenance(db.connect("outsider"), "?origin ?why", pattern) == {
        ("profiled", "inferred from rows that you may not read")
    }


def test_lineage_goes_through_formulas(clinic):
    clinic.keeper.execute("""
        SELECT coa.create_metric('main_cost', 'sum(visits.cost)', filter => $$wards.name = 'Main'$$);
        SELECT coa.create_metric('profit', 'income - main_cost');
        SELECT coa.create_metric('per_nurse', 'profit / count(DISTINCT visits.nurse)');
        SELECT coa.create_metric('running', 'cumulative(income)');
        SELECT coa.create_metric('longest', 'SELECT max(length(note)) FROM visits')""")
    assert lineage(clinic.guest, "per_nurse")[:5] == [
        (0, "metric", "per_nurse", None),
        (1, "column", "clinic.visits.nurse", "per_nurse"),
        (1, "metric", "profit", "per_nurse"),
        (2, "metric", "income", "profit"),
        (2, "metric", "main_cost", "profit"),
    ]
    income = {"visits.fee", "visits.day", "visits.is_void"}
    assert columns(clinic.guest, "running") == income
    assert columns(clinic.guest, "profit") == income | {"visits.cost", "visits.ward_id", "wards.id", "wards.name"}
    assert columns(clinic.ann, "longest") == {"visits.note"}
    sources = run_template(clinic.guest, "get_primary_sources", {"entity": "urn:coa:metric:running"})
    assert {row["label"].removeprefix("clinic.") for row in sources} == income
    assert "income" in failure("42704", lineage, clinic.ann, "incme").message_hint


def test_lineage_of_terms(clinic):
    clinic.keeper.execute("""SELECT coa.import_mapping($$
        @prefix rr: <http://www.w3.org/ns/r2rml#> .
        <urn:map> rr:logicalTable [ rr:sqlQuery "SELECT id, fee - cost AS gain FROM clinic.visits" ] ;
          rr:subjectMap [ rr:template "urn:visit:{id}" ] ;
          rr:predicateObjectMap [ rr:predicate <urn:gain> ; rr:objectMap [ rr:column "gain" ] ] .$$)""")
    assert lineage(clinic.guest, ":cost") == [
        (0, "property", ":cost", None),
        (1, "column", "clinic.visits.cost", ":cost"),
    ]
    assert columns(clinic.guest, "Visit") == {"visits.id"}
    assert columns(clinic.guest, VOCABULARY + "ward") == {"visits.ward_id", "wards.id"}
    assert columns(clinic.guest, "urn:gain") == {"visits.fee", "visits.cost"}
    assert run_template(clinic.guest, "get_primary_sources", {"entity": "urn:gain"})


def test_a_definition_from_a_document_leads_to_its_passage(clinic):
    text = "visits.cost: What the ward spent on supplies."
    clinic.db.execute("""SELECT coa.add_document('terms', %s, '{"roles": "ann"}')""", [text])
    clinic.db.execute("SELECT coa.create_metric('spent', 'sum(visits.cost)')")
    passages = "SELECT parent, document, chunk, detail FROM coa.lineage('spent') WHERE kind = 'passage'"
    assert clinic.ann.rows(passages) == []
    clinic.db.execute("SELECT coa.approve(id) FROM coa.pending WHERE origin = 'imported'")
    assert clinic.ann.rows(passages) == [("clinic.visits.cost", "terms", 1, text)]
    assert clinic.bob.rows(passages) == []
    assert text in {row["evidence"] for row in run_template(clinic.ann, "get_primary_sources", {"entity": ":cost"})}
    for session in (clinic.bob, clinic.keeper):
        assert not [o for (o,) in provenance(session, "?o", "?s ?p ?o") if "supplies" in str(o) or "terms" in str(o)]


def test_what_a_model_extracts_has_its_quote(clinic, scripted_model):
    scripted_model.register(clinic.db, "chat")
    scripted_model.chat = {
        "classes": [{"name": "Donor", "description": "Who gives.", "quote": "Each donor"}],
        "relations": [],
    }
    clinic.db.execute("SELECT coa.add_document('gifts', 'Each donor gets a letter.'), coa.propose_terms()")
    assert provenance(
        clinic.keeper,
        "?quote ?source ?model ?version",
        """?a coa:kind "class" ; coa:status "pending" ;
              coa:evidence [ prov:value ?quote ; prov:hadPrimarySource ?source ] ;
              prov:wasGeneratedBy [ coa:model ?model ; coa:promptVersion ?version ]""",
    ) == {("Each donor", "urn:coa:document:gifts:1:1", "scripted", "0")}

"""Grounding in other ontologies."""

import pytest

from scripted_model import failure
from shop import HERE, class_matches, error_of, induce, open_shop, sparql

ONTOLOGY = """
@prefix : <http://trade.example/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://trade.example/> a owl:Ontology ; rdfs:label "Trade vocabulary" .
:Agent a owl:Class ; rdfs:label "agent" .
:Human a owl:Class ; rdfs:label "human" ; rdfs:subClassOf :Agent .
:Order a owl:Class ; rdfs:label "order" .
:Worker a owl:Class ; rdfs:label "worker" ; rdfs:comment "staff badge title" .
:Ship a owl:Class ; rdfs:label "ship" .
:Port a owl:Class ; rdfs:label "port" .
:givenName a owl:DatatypeProperty ; rdfs:domain :Human .
:familyName a owl:DatatypeProperty ; rdfs:domain :Human .
:birthDate a owl:DatatypeProperty ; rdfs:domain :Human .
:email a owl:DatatypeProperty ; rdfs:domain :Human .
"""


@pytest.fixture
def db(shop_database):
    open_shop(shop_database)
    shop_database.execute("SELECT coa.import_ontology(%s)", [ONTOLOGY])
    return shop_database


def count_of(db, name):
    return sparql(db, f"SELECT (COUNT(*) AS ?n) {{ ?x a <http://trade.example/{name}> }}")[0][0]


def test_labels_and_structure_give_subclasses_and_scored_matches(db):
    proposal = induce(db, ground_in=["trade"], subclass_score=0.6)
    assert class_matches(db) == {"orders": ("Order", "closeMatch"), "customer": ("Human", "broadMatch")}
    version = db.value("SELECT coa.accept(%s)", [proposal])
    assert (count_of(db, "Order"), count_of(db, "Agent")) == (120, 60)
    assert db.value(f"SELECT superclasses FROM coa.classes WHERE {HERE} AND name = 'Customer'") == [
        "http://trade.example/Human"
    ]
    assert sparql(
        db,
        """SELECT ?score { GRAPH <urn:coa:ontology> { :firstName skos:closeMatch <http://trade.example/givenName> .
           [ owl:annotatedSource :firstName ; <urn:coa:schema#score> ?score ] } }""",
    ) == [(0.9,)]
    assert sparql(db, "SELECT ?s { ?s ?p ?o FILTER (?p IN (skos:closeMatch, owl:annotatedSource)) }") == []
    assert db.value("SELECT coa.accept(coa.induce())") == version
    assert db.value("SELECT coa.accept(coa.induce(ground_in => '{http://trade.example/}'))") == version


def test_a_name_is_a_kind_of_its_last_word_unless_a_preposition_comes_first(db):
    db.execute("""
        CREATE SCHEMA fleet; CREATE TABLE fleet.cargo_ships (id int); CREATE TABLE fleet.calls_by_port (id int);
        SELECT coa.add_source('fleet'); SELECT coa.scan(); SELECT coa.approve_all()""")
    induce(db, ground_in=["trade"], steps=["Labels"])
    assert class_matches(db) == {"orders": ("Order", "closeMatch"), "cargo_ships": ("Ship", "broadMatch")}


def test_a_rejected_match_stays_out(db):
    reject = f"SELECT coa.reject(id) FROM coa.matches WHERE {HERE} AND iri LIKE '%/Order'"
    first = induce(db, ground_in=["Trade vocabulary"])
    db.execute(reject)
    assert "stale" in str(error_of(db, "SELECT coa.accept(%s)", [first]))
    db.execute("SELECT coa.accept(coa.induce(ground_in => '{trade}'))")
    assert count_of(db, "Order") == 0


def test_matches_go_with_their_table_or_ontology(db):
    db.execute("SELECT coa.accept(coa.induce(ground_in => '{trade}'))")
    db.execute("SELECT coa.reject('orders'); SELECT coa.accept(coa.induce())")
    assert db.column(f"SELECT iri FROM coa.classes WHERE {HERE} AND name LIKE 'Order%'") == [
        "http://trade.example/Order"
    ]
    db.execute("SELECT coa.drop_ontology('http://trade.example/'); SELECT coa.accept(coa.induce())")
    assert db.rows(f"SELECT FROM coa.ontologies WHERE {HERE}") == []


def test_embeddings_find_candidates_and_the_reranker_chooses(db, scripted_model):
    scripted_model.register(db, "embedding", "chat")
    choices = {"staff": "http://trade.example/Worker", "order": "http://trade.example/Order"}
    scripted_model.chat = lambda request: {
        "iri": choices.get(request.data["table"]["label"], "none"),
        "relation": "same",
    }
    induce(db, ground_in=["trade"])
    assert class_matches(db) == {"staff": ("Worker", "exactMatch"), "orders": ("Order", "exactMatch")}


def test_a_step_that_cannot_run_is_an_error(db, scripted_model):
    ground = "SELECT coa.induce(NULL, '{trade}', %s)"
    for step in ["embeddings", "rerank"]:
        error = error_of(db, ground, [f'{{"steps": ["labels", "{step}"]}}'])
        assert (error.pgcode, step in str(error)) == ("55000", True)
    scripted_model.register(db, "chat")
    for scripted_model.chat in [failure(500), {"iri": "http://trade.example/MadeUp", "relation": "same"}]:
        assert "could not ground" in str(error_of(db, ground, ["{}"]))
    scripted_model.register(db, "embedding")
    scripted_model.embed = lambda _text: []
    assert "embedding" in str(error_of(db, ground, ["{}"]))
    assert error_of(db, "SELECT coa.induce(NULL, '{fibo}')").pgcode == "42704"
    assert error_of(db, ground, ['{"min_score": 2}']).pgcode == "22023"


def test_public_ontologies(shop_database, shared):
    db = shop_database
    open_shop(db)
    db.execute("""
        CREATE SCHEMA office;
        CREATE TABLE office.activities (id int PRIMARY KEY, title text, created_at date);
        CREATE TABLE office.agreement (id int PRIMARY KEY);
        SELECT coa.add_source('office'); SELECT coa.scan(); SELECT coa.approve_all()""")
    for name in ["schemaorg-30.0-current-https.ttl", "prov-o.ttl", "dcterms.ttl", "fibo-fnd-agreements.rdf"]:
        document = (shared / "suites/ontologies" / name).read_text("utf-8")
        db.execute("SELECT coa.import_ontology(%s, %s)", [document, "turtle" if name.endswith(".ttl") else "rdfxml"])
    db.execute("SELECT coa.accept(coa.induce(ground_in => '{schema.org,PROV-O,Dublin Core,FIBO}'))")
    assert set(db.rows(f"SELECT coalesce(column_name, table_name), iri FROM coa.matches WHERE {HERE}")) >= {
        ("customer", "https://schema.org/Person"),
        ("orders", "https://schema.org/Order"),
        ("last_name", "https://schema.org/familyName"),
        ("activities", "http://www.w3.org/ns/prov#Activity"),
        ("created_at", "http://purl.org/dc/terms/created"),
        ("agreement", "https://spec.edmcouncil.org/fibo/ontology/FND/Agreements/Agreements/Agreement"),
    }

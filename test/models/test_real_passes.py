"""Enrichment, rigor and grounding with real models. A chat model this small is often wrong, so of its replies only the
form is checked, and that the rows keep its mistakes out."""

import pytest

from shop import HERE, class_matches, enrich, induce, open_shop, sparql

CLASSES = {
    "Client": "Someone who buys from a business.",
    "Purchase": "A request by a buyer for a quantity of goods.",
    "Employee": "A member of the personnel, with a job.",
    "Volcano": "A mountain that erupts.",
    "Symphony": "A long piece of music for an orchestra.",
    "Bacterium": "A living thing of one cell.",
    "Galaxy": "A system of stars.",
    "Glacier": "A slow river of ice.",
}
ONTOLOGY = "<http://trade.example/> a <http://www.w3.org/2002/07/owl#Ontology> ." + "".join(
    f"<http://trade.example/{name}> a <http://www.w3.org/2002/07/owl#Class> ; "
    f'<http://www.w3.org/2000/01/rdf-schema#comment> "{comment}" .\n'
    for name, comment in CLASSES.items()
)


@pytest.fixture
def db(shop_database):
    open_shop(shop_database)
    yield shop_database
    print(shop_database.psql("-c", f"SELECT target, kind, confidence, evidence FROM coa.pending WHERE {HERE}"))


def test_enrichment_describes_a_table_in_a_job(db, real_models):
    real_models.register(db, "chat")
    job = enrich(db, ["staff"], passes=["words"], background=True)["job"]
    result = db.value("SELECT coa.wait_for_job(%s)", [job])
    assert (result["tables"], result["failed"]) == (1, [])
    assert result["tokens"] == db.value(f"SELECT sum(input_tokens + output_tokens) FROM coa.model_usage WHERE {HERE}")
    assert db.value(f"SELECT count(*) FROM coa.pending WHERE {HERE} AND kind = 'description' AND target = 'shop.staff'")


def test_no_false_join_gets_past_the_rows(db, real_models):
    real_models.register(db, "chat")
    result = enrich(db, ["orders"], passes=["joins"])
    assert (result["failed"], result["tokens"] > 0) == ([], True)
    found = db.rows(f"SELECT from_columns, to_table FROM coa.joins WHERE {HERE} AND origin = 'model'")
    assert found in ([], [(["taken_by"], "staff")])


def test_rigor_gives_a_proposal_that_answers(db, real_models):
    real_models.register(db, "chat")
    db.execute("SELECT coa.reject('orders'), coa.reject('customer')")
    db.execute("SELECT coa.accept(%s)", [induce(db, "rigor")])
    prompts = db.column(f"SELECT DISTINCT prompt FROM coa.model_usage WHERE {HERE} ORDER BY 1")
    assert prompts == ["rigor.generator", "rigor.judge"]
    assert sparql(db, "SELECT (COUNT(*) AS ?n) { ?x a :Staff }") == [(5,)]


def test_embeddings_match_classes_that_share_no_word_with_the_table(db, real_models):
    db.execute("SELECT coa.import_ontology(%s)", [ONTOLOGY])
    induce(db, ground_in=["trade"], min_score=0.1)
    assert class_matches(db) == {}
    real_models.register(db, "embedding")
    induce(db, ground_in=["trade"], min_score=0.1)
    classes = {table: name for table, (name, _relation) in class_matches(db).items()}
    assert classes == {"customer": "Client", "orders": "Purchase", "staff": "Employee"}


def test_the_reranker_chooses_among_the_candidates(db, real_models):
    db.execute("SELECT coa.import_ontology(%s)", [ONTOLOGY])
    real_models.register(db, "embedding", "chat")
    induce(db, ground_in=["trade"])
    usage = f"SELECT count(*) FROM coa.model_usage WHERE {HERE} AND prompt = 'ground.rerank' AND error_code IS NULL"
    assert db.value(usage) == 3
    assert db.value(f"SELECT bool_and(evidence LIKE '%%the reranker chose%%') FROM coa.matches WHERE {HERE}")

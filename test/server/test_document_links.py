"""What documents give the ontology: mentions, definitions, and the terms that a model proposes."""

import psycopg2
import pytest

from scripted_model import failure

SETUP = """
CREATE ROLE dealer LOGIN; CREATE ROLE editor LOGIN;
CREATE SCHEMA plant; SET search_path = plant;
CREATE TABLE dealers (id integer PRIMARY KEY, name text NOT NULL UNIQUE, region text);
CREATE TABLE lots (id integer PRIMARY KEY, lot_number text NOT NULL UNIQUE, produced_on date,
                   status char(1) CHECK (status IN ('N', 'I', 'R')));
INSERT INTO dealers VALUES (1, 'A딜러', 'north'), (2, 'Blue River Trading', 'south'), (3, 'Target', 'south');
INSERT INTO lots SELECT n, 'L-' || n, '2024-01-01', 'N' FROM generate_series(1, 10100) AS n;
ALTER TABLE dealers ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON dealers USING (id = 1);
GRANT USAGE ON SCHEMA plant TO PUBLIC; GRANT SELECT ON dealers TO dealer;
CREATE TABLE inspectors (id integer PRIMARY KEY, first_name text, last_name text);
INSERT INTO inspectors VALUES (1, 'Mark', 'Stone'), (2, 'Ida', 'Stone'), (3, 'Ida', 'Bell');
SELECT coa.quickstart('plant');
SELECT coa.annotate('lots', synonyms => '{로트}'), coa.grant_access('dealer', 'reader');
SELECT coa.grant_access('editor', 'steward');
"""
BASE = "https://coa.example/plant/"
BULLETIN = "L-2231 로트가 A딜러에 갔다. Blue River\nTrading and other dealers missed the target; see L-7-B."
DERIVED = "audiences audience_roles documents document_revisions chunks segments postings mentions document_terms"


@pytest.fixture(scope="module")
def database(new_module_database):
    database = new_module_database()
    database.execute(SETUP)
    return database


@pytest.fixture
def plant(database):
    """Dropping a test's documents must leave nothing of them."""
    yield database
    database.execute("SELECT coa.drop_document(name, namespace => namespace) FROM coa.documents")
    for table in DERIVED.split():
        assert not database.rows(f"TABLE coa_internal.{table}"), table
    assert not database.rows("SELECT FROM coa.suggestions WHERE origin = 'imported'")


def mentioned(session, document=None):
    return [iri.removeprefix(BASE) for iri in session.column("SELECT iri FROM coa.mentions(%s)", [document])]


def test_mentions_name_terms_and_the_rows_that_the_caller_can_read(plant):
    plant.execute("SELECT coa.add_document('bulletin', %s)", [BULLETIN])
    spans = plant.rows("SELECT start_offset, end_offset FROM coa.mentions('bulletin', 1)")
    assert [BULLETIN[start:end] for start, end in spans] == [
        "L-2231",
        "로트",
        "A딜러",
        "Blue River\nTrading",
        "dealers",
    ]
    assert mentioned(plant) == ["lots/2231", "schema#Lot", "dealers/1", "dealers/2", "schema#Dealer"]
    assert mentioned(plant.connect("dealer")) == ["schema#Lot", "dealers/1", "schema#Dealer"]
    assert plant.column("""SELECT label FROM coa.mentions(options => '{"iri": "lots/2231"}')""") == ["L-2231"]


def test_mentions_are_a_graph_apart_that_joins_with_the_rows(plant):
    plant.execute("SELECT coa.add_document('bulletin', %s)", [BULLETIN])
    plant.execute("""SELECT coa.add_document('audit', 'A딜러 is late.', '{"roles": "editor"}')""")
    query = """SELECT s ->> 'title', s ->> 'name' FROM coa.sparql('PREFIX coa: <urn:coa:schema#> SELECT ?title ?name {
        GRAPH <urn:coa:mentions> { ?p coa:mentions ?row ; coa:document/rdfs:label ?title } ?row :name ?name
        } ORDER BY ?title ?name') AS s"""
    assert plant.rows(query) == [("audit", "A딜러"), ("bulletin", "A딜러"), ("bulletin", "Blue River Trading")]
    assert plant.connect("dealer").rows(query) == [("bulletin", "A딜러")]
    assert not plant.rows("SELECT coa.sparql('SELECT * { ?p <urn:coa:schema#mentions> ?row }')")


def test_a_person_is_mentioned_by_the_whole_name(plant):
    plant.execute("SELECT coa.add_document('memo', 'Mark each box for Ida Stone and Tom Bell.')")
    assert mentioned(plant) == ["inspectors/2"]


def test_mentions_follow_the_tables(plant):
    plant.execute("SELECT coa.add_document('news', 'Target bought Acme Parts.')")
    plant.execute("BEGIN; INSERT INTO dealers VALUES (4, 'Acme Parts', 'Target'); DELETE FROM dealers WHERE id = 3")
    assert mentioned(plant) == []
    assert plant.value("SELECT coa.refresh_documents()") == {"documents": 1, "embedding_model": None}
    assert mentioned(plant) == ["dealers/4"]
    plant.execute("ROLLBACK")


def test_the_rows_of_a_text_column_mention_too(plant):
    plant.execute("UPDATE dealers SET region = 'Has L-90.' WHERE id < 3; GRANT SELECT ON lots TO dealer")
    plant.execute("SELECT coa.add_document_column('regions', 'dealers.region')")
    query = "SELECT document FROM coa.mentions() WHERE label = 'L-90'"
    assert plant.column(query) == ["regions/1", "regions/2"]
    assert plant.connect("dealer").column(query) == ["regions/1"]
    plant.execute("UPDATE dealers SET region = 'east'; REVOKE SELECT ON lots FROM dealer")
    assert plant.column(query) == []


MEANINGS = {"N": ["normal"], "R": ["recalled"]}
STATUS = {("plant.lots.status", "description"): "Quality state.", ("plant.lots.status", "meanings"): MEANINGS}
LOT = {("plant.lots", "description"): "Units made in one run.", ("plant.lots", "synonyms"): ["batch"]}
GLOSSARIES = {
    "glossary.txt": """
Lot (batch): Units made
in one run.
Widget: Unknown.
Status - Quality state. N = normal, R = recalled""",
    "list.md": """# Glossary
- **Lots**: Units made in one run. Also called a batch.
- Lot status: Quality state.
  - N: normal
  - R: recalled
  - X: none""",
    "Data dictionary.md": """## Table lots
Units made in one run.

Synonyms: batch
### status
Quality state.

| Code | Meaning |
|-|-|
| n | normal |
| R | recalled |""",
    "table.md": """
| Table | Column | Type | Description | Synonyms | Values |
|-|-|-|-|-|-|
| lots | | | Units made in one run. | batch | |
| | status | char | Quality state. | - | N: normal; R: recalled |""",
    "korean.md": """
| 테이블명 | 컬럼명 | 설명 | 동의어 |
|-|-|-|-|
| 로트 | | Units made in one run. | batch |
| LOTS | STATUS | Quality state. (N=normal, R=recalled) | |""",
    "용어집.html": """<dl><dt>Lot<dd>Units made in one run. 동의어: batch
<dt>lots.status<dd>Quality state. Codes: N = normal; R = recalled.</dl>""",
}


def definitions(session):
    return {
        (target, kind): value
        for target, kind, value in session.rows("SELECT target, kind, value FROM coa.document_suggestions")
    }


@pytest.mark.parametrize("name", GLOSSARIES)
def test_a_glossary_proposes_words(plant, name):
    plant.execute("SELECT coa.add_document(%s, %s)", [name, GLOSSARIES[name]])
    assert definitions(plant) == LOT | STATUS


LONG = " ".join(["Units made in one run."] * 60 + ["Dealer: see the contract."] + ["Samples do not count."] * 4)
FIRMS = "Firms that sell."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("glossary.txt", f"Lot: {LONG}\nDealer: {FIRMS}"),
        ("glossary.txt", f"Lot: {LONG.replace('. ', '.  ')}\n\nDealer: {FIRMS}"),
        ("glossary.txt", f"Lot: {LONG}\nDealer: {FIRMS}".replace("run. U", "run.\n    U", 50)),
        ("glossary.txt", f"1. Lot: {LONG}\n2. Dealer: {FIRMS}"),
        ("glossary.txt", f"Lot: {LONG}\n\fDealer: {FIRMS}".replace("one run", "one\n\frun", 1)),
        ("glossary.md", f"| Table | Description |\n|-|-|\n| lots | {LONG} |\n| dealers | {FIRMS} |"),
        ("glossary.md", f"# Lots\n{LONG}\n# Dealers\n{FIRMS}"),
    ],
    ids=["line", "blanks", "indents", "numbers", "pages", "table", "headings"],
)
def test_a_definition_is_whole_wherever_chunks_and_pages_end(plant, name, text):
    plant.execute("SELECT coa.add_document(%s, %s)", [name, text + "\n\n" + "Filler words here. " * 60])
    assert definitions(plant) == {("plant.lots", "description"): LONG, ("plant.dealers", "description"): FIRMS}
    assert plant.column("SELECT chunk FROM coa.document_suggestions WHERE target = 'plant.lots'") == [1]


def test_a_definition_that_is_too_long_costs_no_other(plant):
    plant.execute("SELECT coa.add_document('glossary.txt', %s)", [f"Dealer: {FIRMS}\nLot: {LONG * 3}"])
    assert definitions(plant) == {("plant.dealers", "description"): FIRMS}


def test_a_bulletin_defines_nothing(plant):
    plant.execute("SELECT coa.add_document('bulletin.md', E'# Lots\\nWe checked them.\\n\\nStatus: open\\nDealer: A')")
    assert definitions(plant) == {}


def test_a_definition_is_reviewed_revised_and_withdrawn_with_its_document(plant):
    def add(text):
        plant.execute("""SELECT coa.add_document('memo', %s, '{"roles": "dealer"}')""", [text])

    described = "SELECT description FROM coa.properties WHERE name = 'producedOn'"
    add("lots.produced_on: The day it left the line.\nlots.status: A guess.")
    editor = plant.connect("editor")
    assert not editor.rows("SELECT FROM coa.pending WHERE origin = 'imported'")
    assert definitions(editor) == {}
    plant.execute("SELECT coa.quickstart('plant')")
    assert plant.value(described) is None
    plant.execute("SELECT coa.approve(id) FROM coa.pending WHERE target = 'plant.lots.produced_on'")
    plant.execute("SELECT coa.accept(coa.induce())")
    assert plant.value(described) == "The day it left the line."

    add("lots.produced_on: The day it left the line.")
    assert plant.rows("SELECT status, revision, passage FROM coa.document_suggestions") == [
        ("approved", 2, "lots.produced_on: The day it left the line.")
    ]
    plant.execute("SELECT coa.drop_document('memo')")
    assert plant.value(described) is None


def term(name, quote, **ends):
    return {"name": name, "description": f'A "{name}".', "quote": quote} | ends


def test_a_model_proposes_terms_for_a_namespace_with_only_documents(db, scripted_model):
    db.execute(
        "SELECT coa.create_namespace('papers'), coa.add_document('memo', 'Suppliers deliver each raw material.')"
    )
    with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState, match="needs a model"):
        db.execute("SELECT coa.propose_terms()")
    scripted_model.register(db, "chat")
    relations = [
        term("delivers", "suppliers deliver", **{"from": "Supplier", "to": "raw material"}),
        term("owns", "each", **{"from": "Supplier", "to": "Unicorn"}),
    ]
    classes = [term("suppliers", "Suppliers"), term("Raw material", "raw material"), term("Unicorn", "not there")]
    scripted_model.say(failure(401), {"classes": classes, "relations": relations})
    with pytest.raises(psycopg2.errors.InvalidAuthorizationSpecification):
        db.execute("SELECT coa.propose_terms()")
    job = db.value("SELECT coa.propose_terms('{\"background\": true}')")["job"]
    result = db.value("SELECT coa.wait_for_job(%s)", [job])
    assert result == {"passages": 1, "classes": 2, "relations": 1, "dropped": 1, "failed": 0, "tokens": 15}
    assert scripted_model.requests[-1].data["passage"] == "Suppliers deliver each raw material."
    assert sorted(db.column("SELECT target FROM coa.pending")) == [":RawMaterial", ":Supplier", ":delivers"]
    assert not db.rows("TABLE coa.classes")

    db.execute("SELECT coa.approve_all(); SELECT coa.refresh_documents()")
    assert db.rows("SELECT name, class, range FROM coa.properties") == [
        ("delivers", "Supplier", "https://coa.example/papers/schema#RawMaterial")
    ]
    assert db.column("SELECT label FROM coa.mentions() WHERE kind = 'class'") == ["supplier", "raw material"]
    # Another namespace with the same terms, as an imported copy has them, keeps no mention of them alive here.
    db.execute("""
        SET coa.namespace = 'papers';
        SELECT coa.add_document('note', 'Ask the supplier.');
        SELECT coa.import_namespace(coa.export_namespace(), '{"name": "copy"}');
        SELECT coa.drop_document('memo')""")
    assert not db.rows("SELECT * FROM coa.mentions()")
    db.execute("SELECT coa.drop_namespace('copy'), coa.drop_document('note')")
    assert not db.rows("TABLE coa.classes")

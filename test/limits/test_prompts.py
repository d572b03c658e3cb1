"""The limits on what a model is shown, and on what is kept of its words."""

import pytest

from ask_support import ask
from capped import both_sides
from statements import each, made_up_word

UNREADABLE = "Which items are splendid?"


@pytest.fixture
def shown(capped, scripted_model):
    """Asks, and returns what the model was sent."""

    def send(question=UNREADABLE, **options):
        scripted_model.register(capped.session, "chat")
        scripted_model.say("UNKNOWN: splendid")
        ask(capped, question, strategy="nl_to_sql", **options)
        (request,) = scripted_model.requests
        return request.data

    return send


@both_sides(5, far=800)
def test_earlier_questions(shown, size, fits):
    history = [f"How many items have id {n}?" for n in range(size)]
    assert [turn["question"] for turn in shown(history=history)["earlier_questions"]] == history[0 if fits else -5 :]


@both_sides(12, far=100)
def test_classes(capped, shown, size, fits):
    children = each("CREATE TABLE part# (id integer PRIMARY KEY, item_id integer REFERENCES items);", size - 1)
    capped.model(f"CREATE TABLE items (id integer PRIMARY KEY); {children}")
    assert len(shown()["tables"]) == (size if fits else 12)


@both_sides(60, far=25)
def test_properties_of_a_class(capped, shown, size, fits):
    capped.model(f"CREATE TABLE items ({each('c# integer', size, ',')})")
    assert len(shown()["tables"][0]["columns"]) == (size if fits else 60)


@both_sides(8, far=100)
def test_metrics(capped, shown, size, fits):
    capped.session.execute(each("SELECT coa.create_metric('splendour_#', 'sum(items.id + #)');", size))
    assert len(shown("Is the splendour splendid?")["metrics"]) == (size if fits else 8)


@both_sides(3, far=300)
def test_verified_questions(capped, shown, size, fits):
    for n in range(size):
        verified = [f"Which items are splendid in {made_up_word(n)}?", f"SELECT name FROM items WHERE id > {n}"]
        capped.session.execute("SELECT coa.verify_question(%s, %s)", verified)
    assert len(shown()["verified_examples"]) == (size if fits else 3)


@both_sides(300, far=3000)
def test_characters_of_a_description(capped, shown, size, fits):
    capped.session.execute("SELECT coa.annotate('items', %s)", ["q" * size])
    length = shown()["tables"][0]["table"].count("q")
    assert length == size if fits else 290 < length <= 300


def words(count, length):
    return [made_up_word(n).lower().ljust(length, "q") for n in range(count)]


def enriched(capped, model, description=20, phrases=1, phrase=20):
    """The lengths of what is kept of a table's description, and of its synonyms, tags and terms."""
    said = words(phrases, phrase)
    model.register(capped.session, "chat")
    model.chat = lambda request: {
        "description": "q" * description,
        "synonyms": said,
        "tags": said,
        "glossary": [{"term": term, "definition": "A thing."} for term in said],
        "columns": {column["name"]: {"description": "", "synonyms": []} for column in request.data["columns"]},
    }
    capped("""SELECT coa.enrich(options => '{"passes": ["words"]}')""")
    kept = "SELECT {} FROM coa.suggestions WHERE (origin, kind) = ('model', %s)"
    one = {"description": "value #>> '{}'", "glossary": "name"}
    return {
        kind: list(
            map(len, capped.session.column(kept.format(one.get(kind, "jsonb_array_elements_text(value)")), [kind]))
        )
        for kind in ("description", "synonyms", "tags", "glossary")
    }


@both_sides(300, far=50000)
def test_a_models_description(capped, scripted_model, size, fits):
    assert enriched(capped, scripted_model, description=size)["description"] == [size if fits else 300]


@both_sides(40, far=100000)
def test_a_models_phrase(capped, scripted_model, size, fits):
    kept = enriched(capped, scripted_model, phrase=size)
    assert kept["synonyms"] == kept["tags"] == kept["glossary"] == [size if fits else 40]


@both_sides(4, far=1000)
def test_a_models_phrases(capped, scripted_model, size, fits):
    kept = enriched(capped, scripted_model, phrases=size)
    assert kept["synonyms"] == kept["tags"] == kept["glossary"] == [20] * (size if fits else 4)


def requests_for_joins(capped, model):
    model.register(capped.session, "chat")
    model.chat = {"joins": []}
    capped("""SELECT coa.enrich(options => '{"passes": ["joins"]}')""")
    return [request.data for request in model.requests]


@both_sides(100, far=15)
def test_columns_in_a_request_for_joins(capped, scripted_model, size, fits):
    capped.model(f"CREATE TABLE items ({each('c# integer', size, ',')}, PRIMARY KEY (c0))")
    (request,) = requests_for_joins(capped, scripted_model)
    assert len(request["tables"][0]["columns"]) == (size if fits else 100)


@both_sides(150, far=10)
def test_parents_in_a_request_for_joins(capped, scripted_model, size, fits):
    capped.model(each("CREATE TABLE t# (id integer PRIMARY KEY, other integer);", size))
    requests = requests_for_joins(capped, scripted_model)
    assert {len(request["parents"]) for request in requests} == {size if fits else 150}

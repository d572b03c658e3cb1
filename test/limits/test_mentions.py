"""The limits past which a document gives the ontology nothing."""

from capped import both_sides
from statements import call, made_up_word


def is_mentioned(capped, name):
    capped.session.execute("UPDATE s.items SET name = %s WHERE id = 1", [name])
    capped("SELECT coa.add_document('memo', %s)", parameters=[f"We have sold {name} again."])
    return capped("SELECT FROM coa.mentions() WHERE iri LIKE '%/items/1'") != []


def fill(capped, rows):
    more = f"INSERT INTO s.items (id, name) SELECT n, 'Item ' || n FROM generate_series(2, {rows}) AS n"
    capped.session.execute(f"{more}; ANALYZE s.items")


def name_of(words):
    return " ".join(made_up_word(n).title() for n in range(words))


@both_sides(200, far=5000)
def test_bytes_of_a_label(capped, size, fits):
    assert is_mentioned(capped, name_of(size)[:size]) == fits


@both_sides(5, far=4)
def test_words_of_a_label_in_a_large_table(capped, size, fits):
    """More words would pass the limit on bytes too."""
    fill(capped, 500000)
    assert is_mentioned(capped, name_of(size)) == fits


@both_sides(10000)
def test_rows_of_a_table_whose_labels_may_be_long(capped, size, fits):
    fill(capped, size)
    assert is_mentioned(capped, name_of(20)) == fits


@both_sides(2000, far=1000)
def test_a_definition_in_a_glossary(capped, size, fits):
    entry = ("Item: " + "A thing that is sold. " * size)[: size - 1] + "."
    capped(call("add_document", "glossary.txt", entry))
    defined = capped.session.column("SELECT value FROM coa.document_suggestions WHERE kind = 'description'")
    assert defined == ([entry.removeprefix("Item: ")] if fits else [])

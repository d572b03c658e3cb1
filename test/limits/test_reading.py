"""The limits past which the reader declines. It may never answer another question instead."""

import pytest

from ask_support import ask
from capped import both_sides
from statements import each, made_up_word

TOO_MUCH = "too long or too involved"
UNCONNECTED = "not how they belong together"
UNKNOWN = "I do not know"


def assert_answered_only_if(fits, answer, values, reason):
    assert (answer.status, answer.values) == (("answered", values) if fits else ("no_answer", [])), answer.answer
    assert fits or reason in answer.answer


@both_sides(160, far=12)
def test_words_of_a_question(capped, size, fits):
    name = each("x", size - 7)
    capped.session.execute("UPDATE s.items SET name = %s", [name])
    assert_answered_only_if(fits, ask(capped, f'How many items are named "{name}"'), [(1,)], TOO_MUCH)


@both_sides(160, far=15)
def test_syllables_of_a_question(capped, size, fits):
    name = "가" * (size - 10)
    capped.session.execute("SELECT coa.annotate('items', synonyms => '{품목}'); UPDATE s.items SET name = %s", [name])
    assert_answered_only_if(fits, ask(capped, f'"{name}" 품목은 몇 개?'), [(1,)], "너무 길거나")


@pytest.mark.parametrize(("conditions", "fits"), [(6, True), (22, False)])
def test_steps_of_parsing(capped, conditions, fits):
    """Each condition may be on any of the parents before it. Both questions are within the limit on words."""
    question = f"How many items {each('whose parent has id over 0', conditions, ' and ')}"
    assert_answered_only_if(fits, ask(capped, question), [(1,)], TOO_MUCH)


@both_sides(40)
def test_tables_for_one_question(capped, size, fits):
    """A value is found in any table that is considered, and otherwise only in one that the question names."""
    names = [made_up_word(n).lower() + "s" for n in range(size)]
    tables = "".join(f"CREATE TABLE {name} (id integer PRIMARY KEY, name text, weight integer);" for name in names)
    capped.model(f"{tables} INSERT INTO {names[-1]} VALUES (1, 'Zorro', 7), (2, 'Other', 8)")
    assert_answered_only_if(fits, ask(capped, "What is the weight of Zorro?"), [(7,)], UNKNOWN)
    assert ask(capped, f"What is the weight of the {names[-1]} named Zorro?").values == [(7,)]


@pytest.mark.parametrize(("joins", "fits"), [(5, True), (6, False), (35, False), (250, False)])
def test_joins_between_two_things(capped, joins, fits):
    names = ["countries", *(made_up_word(n) for n in range(joins - 1)), "parcels"]
    tables = "CREATE TABLE countries (id integer PRIMARY KEY, name text); INSERT INTO countries VALUES (1, 'Peru');"
    for parent, child in zip(names, names[1:], strict=False):
        tables += f"""CREATE TABLE {child} (id integer PRIMARY KEY, {parent}_id integer NOT NULL REFERENCES {parent});
                      INSERT INTO {child} VALUES (1, 1);"""
    capped.model(tables)
    assert_answered_only_if(fits, ask(capped, "How many parcels are there by country?"), [("Peru", 1, 1)], UNCONNECTED)


@pytest.mark.parametrize(("turns", "fits"), [(8, True), (19, False), (400, False)])
def test_earlier_questions_of_a_follow_up(capped, turns, fits):
    history = ["How many items are there in 2024?", *["and in 2023?"] * (turns - 1)]
    assert_answered_only_if(fits, ask(capped, "and in 2024?", history=history), [(1,)], "Ask it in full")


@both_sides(10000)
def test_rows_in_which_a_value_has_any_case(capped, size, fits):
    capped.session.execute(f"""
        INSERT INTO s.items (id, name) SELECT n, 'item ' || n FROM generate_series(2, {size}) AS n;
        INSERT INTO s.items (id, name) VALUES (0, 'zOrRo'); ANALYZE s.items""")
    assert_answered_only_if(fits, ask(capped, "How many Zorro items are there?"), [(1,)], UNKNOWN)


@both_sides(10, far=14)
def test_words_of_a_value(capped, size, fits):
    name = " ".join(made_up_word(n).lower()[-4:] for n in range(size))
    capped.session.execute("UPDATE s.items SET name = %s", [name])
    assert_answered_only_if(fits, ask(capped, f"What is the day of {name}?"), [("2024-01-01",)], UNKNOWN)
    assert ask(capped, f'What is the day of the item named "{name}"?').values == [("2024-01-01",)]

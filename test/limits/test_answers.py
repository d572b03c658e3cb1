"""The limits past which an answer is cut short, or is not compared."""

import json

import pytest

from ask_support import ask
from capped import both_sides
from statements import KB, MB, each

UNREADABLE = "Which items are splendid?"


def with_items(capped, count, name="'a'"):
    capped.session.execute(f"""
        DELETE FROM s.items; INSERT INTO s.items (id, name) SELECT n, {name} FROM generate_series(1, {count}) AS n;
        ANALYZE s.items""")


@both_sides(1000)
def test_rows_of_an_answer(capped, size, fits):
    with_items(capped, size)
    answer = ask(capped, "List the items", max_rows=1000)
    assert (len(answer.rows), answer.partial) == (min(size, 1000), not fits)


@both_sides(64 * MB)
def test_bytes_of_an_answer(capped, size, fits):
    with_items(capped, size // MB, f"repeat('x', {MB - KB})")
    query = "SELECT jsonb_array_length(rows), partial FROM coa.ask('List the items', '{\"max_rows\": 10000}')"
    assert capped(query) == [(min(size // MB, 64), not fits)]


@both_sides(100000, far=10)
def test_rows_that_best_compares(capped, scripted_model, size, fits):
    with_items(capped, size, "'item ' || n")
    scripted_model.register(capped.session, "chat")
    scripted_model.say("SELECT id, name FROM items", "SELECT ?name ?id { ?item :id ?id ; :name ?name }")
    answer = ask(capped, UNREADABLE, strategy="best")
    assert (answer.status, dict(answer.steps)["compare"]) == ("answered", "ok" if fits else "skipped")


@both_sides(100000, far=10)
def test_rows_that_evaluate_compares(capped, size, fits):
    with_items(capped, size, "'item ' || n")
    proposing = """
        SELECT coa.verify_question('What are they?', 'SELECT ?name { ?item a :Item ; :name ?name }');
        ALTER TABLE s.items ADD is_deleted boolean NOT NULL DEFAULT false; SELECT coa.scan(), coa.approve_all()"""
    assert capped("SELECT status FROM coa.evaluate(coa.induce())", proposing) == [("passed" if fits else "skipped",)]


@both_sides(20)
def test_earlier_questions(capped, size, fits):
    """A verified question is followed up for as long as it counts."""
    verify = "SELECT coa.verify_question('Which items are splendid in 2020?', %s)"
    capped.session.execute(verify, ["SELECT name FROM items WHERE extract(year FROM day) = 2020"])
    history = ["Which items are splendid in 2021?", *["and in 2022?"] * (size - 1)]
    assert ask(capped, "and in 2024?", history=history).values == ([("a",)] if fits else [])


def change_by(capped, tables, columns, values):
    """Revenue rose in March, and only in the rows whose number is a multiple of three."""
    capped.model(f"""
        {tables} CREATE TABLE sales (id integer PRIMARY KEY, sold_on date NOT NULL, amount integer, {columns});
        INSERT INTO sales SELECT n, day, CASE WHEN n % 3 = 0 AND day >= '2024-03-01' THEN 50 ELSE 10 END, {values}
        FROM generate_series(0, 1819) AS n, LATERAL (SELECT date '2023-10-02' + n / 10) AS d (day); ANALYZE sales""")
    capped.session.execute("SELECT coa.create_metric('revenue', 'sum(sales.amount)', 'sales.sold_on')")
    return ask(capped, "Why did revenue rise in March 2024?", now="2024-04-11")


@both_sides(40, far=30)
def test_dimensions_of_a_change(capped, size, fits):
    answer = change_by(capped, "", each("kind# text", size, ","), each("'k' || n % 3", size, ","))
    assert (answer.status, answer.partial, "k0" in answer.answer) == ("answered", not fits, True)


@pytest.mark.parametrize(("joins", "fits"), [(4, True), (200, False)])
def test_joins_to_a_dimension_of_a_change(capped, joins, fits):
    """Only the farthest table has a column to split by."""
    link = """CREATE TABLE d@@ (id integer PRIMARY KEY, d#_id integer NOT NULL REFERENCES d#);
              INSERT INTO d@@ SELECT id, id FROM d#;"""
    chain = f"""CREATE TABLE d0 (id integer PRIMARY KEY, kind text);
                INSERT INTO d0 SELECT n, 'k' || n % 3 FROM generate_series(0, 29) AS n; {each(link, joins - 1)}"""
    answer = change_by(capped, chain, f"d{joins - 1}_id integer NOT NULL REFERENCES d{joins - 1}", "n % 30")
    assert (answer.status, "k0" in answer.answer) == ("answered", fits)


def test_an_agent_that_wants_far_more_takes_the_most_steps_and_branches(capped, scripted_model):
    def thousand_calls(_request):
        years = range(1000 + 10 * len(scripted_model.requests), 3000)
        return {"thought": "", "answer": "", "calls": [{"tool": "metric", "input": f"m0 in {year}"} for year in years]}

    scripted_model.register(capped.session, "chat")
    scripted_model.chat = thousand_calls
    answer = ask(capped, UNREADABLE, mode="agentic", max_steps=30, max_branches=8)
    done = [len(json.loads(each.body["messages"][1]["content"])["retrieved_data"]) for each in scripted_model.requests]
    assert (sorted(set(done)), answer.partial) == ([0, 8, 16, 24, 30], True)

"""The limits on time past which work goes on without a slow table."""

import os
from contextlib import closing

import pytest

from ask_support import ask
from capped import FOR_EVER, after

SLOW_VIEW = """
    CREATE FUNCTION nap() RETURNS boolean LANGUAGE plpgsql STABLE AS
      $$BEGIN PERFORM pg_sleep(current_setting('test.nap')::float); RETURN true; END$$;
    CREATE VIEW parrots AS SELECT 1 AS id, 'Zorro' AS name WHERE nap(); SET test.nap = 0"""
FAULT = "SELECT profile_error FROM coa.tables WHERE table_name = %s"


def waits(allowed, too_long):
    """One on each side of the limit, with room for a busy machine, and one that has no end."""
    return pytest.mark.parametrize(("seconds", "fits"), [(allowed, True), (too_long, False), (FOR_EVER, False)])


@waits(9, 12)
def test_scan_of_a_table(capped, database, seconds, fits):
    database.execute(f"CREATE OR REPLACE VIEW public.remote AS SELECT 1 AS id FROM pg_sleep({seconds})")
    place = f"host '{os.environ['PGHOST']}', dbname '{database.name}'"
    session = capped.model(f"""
        CREATE EXTENSION postgres_fdw; CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS ({place});
        CREATE USER MAPPING FOR CURRENT_USER SERVER here;
        CREATE FOREIGN TABLE remote (id integer) SERVER here OPTIONS (schema_name 'public')""")
    assert session.value(FAULT, ["remote"]) == (None if fits else "reading it took too long")


@waits(0.7, 3)
def test_scan_of_a_view(capped, seconds, fits):
    session = capped.model(f"{SLOW_VIEW}; SET test.nap = {seconds}")
    assert session.value(FAULT, ["parrots"]) == (None if fits else "reading it took too long")


@waits(0.7, 3)
def test_scan_of_a_locked_table(capped, database, seconds, fits):
    with closing(database.connect()) as holder:
        holder.execute("BEGIN; LOCK s.items")
        with after(seconds, holder.close):
            capped("SELECT coa.scan()")
    assert capped.session.value(FAULT, ["items"]) == (None if fits else "it was locked")


def look_ups(capped, seconds, question, limit):
    capped.session.execute(f"SET test.nap = {seconds}")
    return [step["status"] for step in ask(capped, question, execute=False).trace if limit in step["detail"]]


@waits(0.7, 3)
def test_look_ups_of_the_reader(capped, seconds, fits):
    capped.model(SLOW_VIEW)
    assert look_ups(capped, seconds, "How many parrots are named Zorro?", "1000 ms") == ["ok" if fits else "failed"]


@waits(0.35, 0.8)
def test_look_ups_for_a_verified_question(capped, seconds, fits):
    verify = "SELECT coa.verify_question('Is Polly splendid?', $$SELECT id FROM parrots WHERE name = 'Polly'$$)"
    capped.model(SLOW_VIEW).execute(verify)
    assert look_ups(capped, seconds, "Is Zorro splendid?", "500 ms") == ["ok" if fits else "failed"]


@waits(27, 33)
def test_run_of_a_models_query(capped, scripted_model, seconds, fits):
    scripted_model.register(capped.model(SLOW_VIEW), "chat")
    scripted_model.say("SELECT id FROM parrots", "UNKNOWN: splendid")
    capped.session.execute(f"SET test.nap = {seconds}")
    answer = ask(capped, "Which parrots are splendid?", strategy="nl_to_sql")
    assert answer.values == ([(1,)] if fits else [])
    assert any("more than 30000 ms" in step["detail"] for step in answer.trace) != fits

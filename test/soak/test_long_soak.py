"""`make test-soak`. COA_SOAK_SECONDS and COA_SOAK_QUERIES shorten it."""

import itertools
import os
import re
from pathlib import Path

import psycopg2
import pytest

import soak

SECONDS = int(os.environ.get("COA_SOAK_SECONDS", "600"))
QUERIES = int(os.environ.get("COA_SOAK_QUERIES", "100000"))

# In each, # becomes a new number. A variable's name is part of a query's shape, so no plan can be used twice.
DISTINCT = (
    45 * [soak.sparql("SELECT ?n { ?sale# :tenant ?t ; :amount ?n FILTER(?n > #) }")]
    + 5 * [soak.sparql("SELECT (1 AS ?n) { ?r :name ?t FILTER REGEX(?t, '^x#') OPTIONAL { ?s# :region ?r } }")]
    + 35 * [soak.metric("revenue + #")]
    + 5 * ["SELECT * FROM coa.search('ledger word#')"]
    + 7 * ["SELECT sum(revenue) FROM revenues WHERE name <> 'region #'"]
    + 3 * [soak.ask("How many sales have an amount over #?")]
)
# From each layer: the parser, the compiler, privileges, the executor, options, the catalog and the planner's hook.
FAILING = (
    30 * [soak.sparql("SELECT ?n { ?sale# :amount }")]
    + 15 * [soak.sparql("SELECT ?n { ?secret# a :Secret }")]
    + 15 * [soak.metric("missing_#")]
    + 10 * ["SELECT coa.query_metrics('{revenue}', filter => 'sales.tenant::integer > #')"]
    + 10 * ["SELECT coa.run_sql('SELECT pg_sleep(#)')"]
    + 10 * ["""SELECT coa.sparql('ASK {}', options => '{"option_#": 1}')"""]
    + 5 * ["SELECT coa.ask('How many?', namespace => 'missing_#')"]
    + 4 * ["SELECT stddev(revenue) FROM revenues WHERE name <> 'region #'"]
    + 1 * [soak.ask("How many secrets are there?")]
)


def test_answers_hold_while_everything_changes(db):
    soak.load(db)
    tally = soak.Soak(db).run(connections=32, seconds=SECONDS)
    print(f"\n{SECONDS} s: {dict(tally)}")
    assert tally["cancelled"] > 0


def error_of(session, statement):
    try:
        return session.execute(statement)
    except psycopg2.DatabaseError as error:
        return error


@pytest.mark.parametrize("statements", [DISTINCT, FAILING], ids=["queries", "errors"])
def test_memory_is_flat(db, statements):
    soak.load(db)
    db.execute("REVOKE confidants FROM tenant_0")
    session = db.connect("tenant_0")
    status = Path(f"/proc/{session.value('SELECT pg_backend_pid()')}/status")
    numbered = (text.replace("#", str(n)) for n, text in enumerate(itertools.cycle(statements)))

    def kilobytes_after(count):
        for statement in itertools.islice(numbered, count):
            error = error_of(session, statement)
            assert (error is not None) == (statements is FAILING), (statement, error)
        return int(re.search(r"RssAnon:\s*(\d+)", status.read_text())[1])

    # By then the bounded caches are full.
    warm = kilobytes_after(3000)
    later = [kilobytes_after(QUERIES // 4) for _ in range(4)]
    print(f"\n{warm} kB when warm, then {later} by quarters of {QUERIES}: a ratio of {later[-1] / warm:.3f}")
    assert later[-1] / warm < 1.15

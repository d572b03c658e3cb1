"""`make test-limits`: the limits of docs/limits.md, just below and far above, in a backend with 3 GB of memory."""

import os
import re
import subprocess
from pathlib import Path

import psycopg2
import pytest

from cases import LIMITS
from loopback import results, serving
from statements import KB, MB, PATIENT, call, sparql

CAP = 3072 * MB


@pytest.fixture(scope="module")
def database(new_module_database):
    db = new_module_database()
    db.execute("""
        CREATE SCHEMA s;
        CREATE TABLE s.items (id integer PRIMARY KEY, name text, day date, parent_id integer REFERENCES s.items);
        INSERT INTO s.items VALUES (1, 'a', '2024-01-01', 1);
        SELECT coa.quickstart('s');
        SELECT coa.create_metric('m0', 'count(items.id)', 'items.day')""")
    return db


@pytest.fixture
def capped(database, request):
    """Runs a statement in a new backend, and prints what it took. All is rolled back."""
    session = database.connect()
    session.execute("BEGIN; SET coa.namespace = s; SET statement_timeout = '4min'")
    process = Path(f"/proc/{session.value('SELECT pg_backend_pid()')}")
    subprocess.run(
        ["prlimit", "--pid", process.name, f"--data={CAP}"],
        check=True,
        user=process.stat().st_uid,
        group=process.stat().st_gid,
    )

    def seconds():
        return sum(map(int, (process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def run(statement, setup="SELECT"):
        session.execute(setup)
        start = seconds()
        try:
            session.execute(statement)
        finally:
            peak = int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1])
            print(f"\n{seconds() - start:6.2f} s of CPU, {peak // KB:5} MB at most: {request.node.name} ", end="")

    yield run
    session.close()


def just_below(value):
    return value - max(1, value // 50)


@pytest.mark.parametrize("name", LIMITS)
def test_below(capped, name):
    limit = LIMITS[name]
    capped(limit.statement(just_below(limit.value)), limit.setup(just_below(limit.value)))


@pytest.mark.parametrize("name", LIMITS)
def test_above(capped, name):
    limit = LIMITS[name]
    size = int(limit.value * limit.far)
    with pytest.raises(psycopg2.Error) as refusal:
        capped(limit.statement(size), limit.setup(size))
    assert re.fullmatch(limit.state, refusal.value.pgcode or ""), str(refusal.value)[:300]
    assert "stack depth" not in refusal.value.diag.message_primary


def solutions(count, variables):
    return results(*({name: {"type": "literal", "value": f"{name}{i}"} for name in variables} for i in range(count)))


# The limit, the variables, and the reply.
REPLIES = {
    "bytes": (32 * MB, "a", lambda n: results(*[{"a": {"type": "literal", "value": "x" * MB}}] * (n // MB))),
    "solutions": (50000, "a", lambda n: solutions(n, "a")),
    "values": (250000, "abcdefghij", lambda n: solutions(n // 10, "abcdefghij")),
}


@pytest.mark.parametrize("name", REPLIES)
@pytest.mark.parametrize("side", ["below", "above"])
def test_service_reply(capped, name, side):
    value, variables, reply = REPLIES[name]
    with serving() as server:
        server.routes["/"] = reply(just_below(value) if side == "below" else 2 * value)
        query = sparql(f"SERVICE <{server.url('/')}> {{ [] :p ?{', ?'.join(variables)} }}")
        listing = call("add_endpoint", server.url("/"), PATIENT)
        if side == "below":
            capped(query, listing)
        else:
            with pytest.raises(psycopg2.errors.ProgramLimitExceeded):
                capped(query, listing)

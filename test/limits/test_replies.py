"""The limits on what other servers send."""

import gzip

import psycopg2
import pytest

from action_support import AUTO, eventually, propose, run_of
from capped import cap
from loopback import Reply, results, serving
from scripted_model import completion
from statements import KB, MB, PATIENT, call, each, just_below, nested, sparql

CHAT = call("try_model", "scripted")


def solutions(count, variables):
    return results(*({name: {"type": "literal", "value": f"{name}{i}"} for name in variables} for i in range(count)))


def long_values(size):
    return results(*[{"a": {"type": "literal", "value": "x" * MB}}] * (size // MB))


def compressed(reply):
    return Reply(gzip.compress(reply.body), headers=reply.headers | {"Content-Encoding": "gzip"})


def stream(size):
    return Reply([b"x" * KB] * (size // KB))


def completion_with(extra):
    return Reply(completion("OK").body[:-1] + f', "extra": {extra}}}'.encode())


# The limit, the variables, and the reply.
SERVICE_REPLIES = {
    "bytes": (32 * MB, "a", long_values),
    "compressed bytes": (32 * MB, "a", lambda n: compressed(long_values(n))),
    "solutions": (50000, "a", lambda n: solutions(n, "a")),
    "values": (250000, "abcdefghij", lambda n: solutions(n // 10, "abcdefghij")),
    "values of several datatypes": (
        250000,
        "a",
        lambda n: results(
            *({"a": {"type": "literal", "value": "1", "datatype": f"urn:t{i % 10}"}} for i in range(n // 10))
        ),
    ),
}
# The limit, and the reply.
MODEL_REPLIES = {
    "text": (32 * MB, lambda n: completion("word " * (n // 5))),
    "values": (32 * MB, lambda n: completion_with(f"[{'[],' * (n // 3)} 1]")),
    "nesting": (64, lambda n: completion_with(nested("[", "", "]", n - 1))),
    "members": (10000, lambda n: completion_with("{" + each('"m#": 1', n, ",") + "}")),
}


@pytest.mark.parametrize("name", SERVICE_REPLIES)
@pytest.mark.parametrize("side", ["below", "above"])
def test_service_reply(capped, name, side):
    value, variables, reply = SERVICE_REPLIES[name]
    with serving() as server:
        server.routes["/"] = reply(just_below(value) if side == "below" else 2 * value)
        query = sparql(f"SERVICE <{server.url('/')}> {{ [] :p ?{', ?'.join(variables)} }}")
        listing = call("add_endpoint", server.url("/"), PATIENT)
        if side == "below":
            capped(query, listing)
        else:
            with pytest.raises(psycopg2.errors.ProgramLimitExceeded):
                capped(query, listing)


@pytest.mark.parametrize("keyword", ["SERVICE", "SERVICE SILENT"])
def test_all_service_replies_to_one_query(capped, keyword):
    def calls(count):
        return sparql(each(f"{{ {keyword} <{server.url('/')}> {{ [] :p# ?a }} }}", count, " UNION "))

    with serving() as server:
        server.routes["/"] = solutions(just_below(250000) // 5, "a")
        capped(calls(5), call("add_endpoint", server.url("/"), PATIENT))
        with pytest.raises(psycopg2.errors.ProgramLimitExceeded, match="250000"):
            capped(calls(200))


@pytest.mark.parametrize("name", MODEL_REPLIES)
def test_model_reply(capped, scripted_model, name):
    value, reply = MODEL_REPLIES[name]
    scripted_model.register(capped.session)
    scripted_model.say(reply(just_below(value)), reply(10 * value))
    capped(CHAT)
    with pytest.raises(psycopg2.Error) as refusal:
        capped(CHAT)
    assert refusal.value.pgcode == ("54000" if value == 32 * MB else "38000")


@pytest.mark.parametrize("side", ["below", "above"])
def test_key_file(capped, scripted_model, server_file, side):
    size = just_below(64 * KB) if side == "below" else 64 * MB
    scripted_model.register(capped.session, key_file=server_file("k" * size))
    scripted_model.say("OK")
    if side == "below":
        capped(CHAT)
    else:
        with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState, match="longer than"):
            capped(CHAT)


@pytest.mark.parametrize(("size", "status"), [(just_below(16 * MB), "succeeded"), (4096 * MB, "failed")])
def test_reply_of_an_actions_endpoint(plant, size, status):
    def reply(_query):
        for pid in plant.db.column("SELECT pid FROM pg_stat_activity WHERE backend_type = 'coa job worker'"):
            cap(pid)
        return stream(size)

    with serving() as server:
        server.routes["/"] = reply
        plant.db.execute("SELECT coa.add_action_endpoint('erp', %s)", [server.url("/")])
        by_http = {"endpoint": "erp"}
        name = plant.define(execute=by_http, rollback=by_http, ceiling_by_tier=AUTO, time_box_seconds=10)
        run = propose(plant.agent, name, [1]).run
        ended = eventually(lambda: (found := run_of(plant.db, run))["status"] != "delivering" and found)
    assert ended["status"] == status
    assert ("reply is longer" in (ended["error"] or "")) == (status == "failed")

"""Retries, time-outs, cancellation, bad replies, budgets and keys."""

import json
import os
import threading
from email.utils import formatdate
from pathlib import Path

import pytest

from loopback import Reply
from scripted_model import completion, failure, json_reply
from shop import error_of

KEY = "sk-test-0123456789abcdef"
CHAT = "SELECT coa.try_model('scripted')"


@pytest.fixture(scope="module")
def db(new_module_database):
    database = new_module_database()
    database.execute("CREATE ROLE olga LOGIN; SELECT coa.create_namespace('n'), coa.grant_access('olga', 'owner')")
    return database


def test_a_429_is_retried_no_sooner_than_it_asks(db, scripted_model):
    scripted_model.register(db, retries=1)
    scripted_model.say(failure(429, headers={"Retry-After": "1"}), "OK")
    assert db.value(CHAT) == "OK"
    first, second = scripted_model.requests
    assert second.at - first.at >= 1
    assert db.value("SELECT attempts FROM coa.model_usage ORDER BY called_at DESC LIMIT 1") == 2


@pytest.mark.parametrize("status", [408, 500, 503, 529])
def test_a_passing_failure_is_retried(db, scripted_model, status):
    scripted_model.register(db, retries=1)
    scripted_model.say(failure(status, headers={"Retry-After": formatdate(0, usegmt=True)}), "OK")
    assert db.value(CHAT) == "OK"


@pytest.mark.parametrize(
    ("reply", "code", "words", "attempts"),
    [
        (failure(429, headers={"Retry-After": "0"}), "53000", "HTTP status 429", 3),
        (failure(429, headers={"Retry-After": "3600"}), "53000", "again in 3600 s", 1),
        (failure(400, "context too long"), "38000", "context too long", 1),
        (failure(401), "28000", "Check the key", 1),
        (failure(404), "42704", "Check the URL", 1),
        (Reply(b"", 307, {"Location": "/elsewhere"}), "42704", "HTTP status 307", 1),
        (completion('{"a": "b', "length"), "38000", "max_tokens", 1),
        (Reply(b'{"choices": [{"message": {"content": "O'), "38000", "not JSON", 1),
        (Reply(b"<html>Bad gateway</html>"), "38000", "not JSON", 1),
        (Reply(b""), "38000", "not JSON", 1),
        (Reply(b'{"choices": "\xff"}'), "38000", "not text", 1),
        (Reply(b"[" * 100_000 + b"]" * 100_000), "38000", "not JSON", 1),
        (json_reply({"choices": []}), "38000", "provider openai would not", 1),
        (json_reply({"choices": [{"message": {"content": 7}}]}), "38000", "provider openai would not", 1),
        (json_reply([1]), "38000", "provider openai would not", 1),
    ],
)
def test_a_bad_reply_names_its_cause(db, scripted_model, reply, code, words, attempts):
    scripted_model.register(db, retries=2)
    scripted_model.chat = reply
    error = error_of(db, CHAT)
    assert (error.pgcode, len(scripted_model.requests)) == (code, attempts)
    assert words in str(error)


@pytest.mark.parametrize("embedding", [[], [0, 0], ["a"], None])
def test_a_bad_embedding_is_an_error(db, scripted_model, embedding):
    scripted_model.register(db)
    scripted_model.embed = lambda _text: embedding
    assert error_of(db, "SELECT coa.try_model('scripted', 'embedding')").pgcode == "38000"


def test_a_connection_that_breaks_off_is_retried(db, scripted_model):
    scripted_model.register(db, retries=1)
    scripted_model.say(Reply(b'{"choices"', headers={"Content-Length": "500"}), "O\0K")
    assert db.value(CHAT) == "OK"


def test_a_silent_server_times_out(db, scripted_model):
    scripted_model.register(db, timeout_ms=100)
    scripted_model.chat = scripted_model.hang
    assert error_of(db, CHAT).pgcode == "08006"


@pytest.mark.parametrize("waits_to_retry", [False, True])
def test_a_call_can_be_cancelled(db, scripted_model, waits_to_retry):
    scripted_model.register(db, retries=1)

    def cancel_soon(request):
        threading.Timer(0.05, db.connection.cancel).start()
        return failure(429, headers={"Retry-After": "200"}) if waits_to_retry else scripted_model.hang(request)

    scripted_model.say(cancel_soon, "OK")
    assert error_of(db, CHAT).pgcode == "57014"
    assert db.value(CHAT) == "OK"


def test_the_daily_budget_stops_requests(db, scripted_model):
    scripted_model.register(db, name="thrifty", daily_tokens=50)
    scripted_model.chat = json_reply({"choices": [{"message": {"content": "OK"}}], "usage": {"prompt_tokens": 45}})
    db.execute("SELECT coa.try_model('thrifty')")
    assert error_of(db, "SELECT coa.try_model('thrifty')").pgcode == "53400"
    assert len(scripted_model.requests) == 1


def test_the_key_shows_nowhere(db, scripted_model, server_file):
    path = server_file(f"\ufeff{KEY}\r\n")
    scripted_model.register(db, "chat", key_file=path)
    scripted_model.say(failure(401, KEY[:12]), failure(400, f"bad key {KEY}"), f"You sent {KEY}")
    seen = [str(error_of(db, CHAT)), str(error_of(db, CHAT)), db.value(CHAT)]
    assert scripted_model.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    seen += [
        db.dump(),
        db.psql("-c", "TABLE coa.models"),
        Path(os.environ["COA_CLUSTER"], "server.log").read_text("latin-1"),
    ]
    assert [text for text in seen if KEY[:12] in text] == []
    assert path not in str(db.connect("olga").rows("TABLE coa.models"))


def test_a_key_comes_from_the_servers_environment(db, scripted_model):
    scripted_model.register(db, key_env="TZ")
    scripted_model.say("OK")
    db.execute(CHAT)
    assert scripted_model.requests[0].headers["Authorization"] == "Bearer UTC"


@pytest.mark.parametrize("content", ["", "export KEY=abc", "one\ntwo"])
def test_a_key_file_holds_the_key_alone(db, scripted_model, server_file, content):
    scripted_model.register(db, key_file=server_file(content))
    assert error_of(db, CHAT).pgcode == "55000"
    assert scripted_model.requests == []


@pytest.mark.parametrize(
    ("provider", "path", "options", "words"),
    [
        ("opnai", "/v1", {}, "unknown provider"),
        ("openai", "/v1?key=abc", {}, "must not contain"),
        ("openai", "/v1", {"api_key": "abc"}, "cannot be given in SQL"),
        ("openai", "/v1", {"key_file": "key.txt"}, "absolute path"),
        ("openai", "/v1", {"retries": -1}, "whole number"),
        ("openai", "/v1", {"timeout": 1}, "unknown option"),
    ],
)
def test_bad_settings_are_refused(db, scripted_model, provider, path, options, words):
    arguments = [provider, scripted_model.url(path), json.dumps(options)]
    assert words in str(error_of(db, "SELECT coa.add_model('bad', %s, %s, 'm', %s)", arguments))


def test_only_a_superuser_sets_endpoints(db, scripted_model):
    scripted_model.register(db)
    owner = db.connect("olga")
    for call in [f"add_model('m', 'openai', '{scripted_model.url('/v1')}', 'm')", "drop_model('scripted')", CHAT[11:]]:
        assert error_of(owner, f"SELECT coa.{call}").pgcode == "42501"
    owner.execute("SELECT coa.use_model('scripted', 'chat')")
    scripted_model.register(db, name="private", namespaces=["other"])
    assert error_of(owner, "SELECT coa.use_model('private', 'chat')").pgcode == "42704"

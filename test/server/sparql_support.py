"""Calls of the SPARQL functions, and a small schema to try them on."""

import json
import time
from contextlib import contextmanager

import psycopg2
import pytest

SHOP = """
    CREATE SCHEMA shop;
    SET search_path = shop;
    CREATE TYPE size AS ENUM ('small', 'large');
    CREATE TABLE makers (id integer PRIMARY KEY, name text NOT NULL);
    CREATE TABLE items (id integer PRIMARY KEY, maker_id integer NOT NULL REFERENCES makers, name text NOT NULL,
                        stock integer, size size, added date);
    INSERT INTO makers VALUES (1, 'Acme'), (7, 'Zenith');
    INSERT INTO items VALUES (1, 1, 'nail', 5, 'small', '2024-01-01'), (2, 1, 'saw', 6, 'large', '2024-01-02'),
                             (7, 7, 'vice', NULL, 'large', NULL);
    SELECT coa.quickstart('shop');
    CREATE ROLE buyers;
    CREATE ROLE buyer LOGIN IN ROLE buyers;
    GRANT USAGE ON SCHEMA shop TO buyers;
    GRANT SELECT ON makers, items TO buyers;
    SELECT coa.grant_access('buyers', 'reader')"""


def solutions(session, query, **params):
    return session.column("SELECT coa.sparql(%s, %s)", [query, json.dumps(params) if params else None])


def answers(session, query, **params):
    """The sorted values of a query's only variable."""
    return sorted(value for solution in solutions(session, query, **params) for value in solution.values())


@contextmanager
def fails_with(sqlstate):
    with pytest.raises(psycopg2.Error) as caught:
        yield caught
    assert caught.value.pgcode == sqlstate, caught.value


@contextmanager
def server_log(session, *settings):
    """Yields a list that receives what the server logs for the session while the settings are on."""
    messages = []
    session.execute("SET client_min_messages = log")
    for setting in settings:
        session.execute(f"SET {setting} = on")
    session.connection.notices = type("Sink", (), {"append": staticmethod(messages.append)})()
    try:
        yield messages
    finally:
        session.connection.notices = []
        for setting in (*settings, "client_min_messages"):
            session.execute(f"RESET {setting}")


def executed_plan(session, statement, parameters):
    """What auto_explain shows of the SQL that a call ran. Needs a superuser."""
    session.execute("LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0")
    with server_log(session, "auto_explain.log_nested_statements", "auto_explain.log_analyze") as messages:
        session.execute(statement, parameters)
        *_, inner, _outer = messages
    session.execute("RESET auto_explain.log_min_duration")
    return inner


def wait_until_blocked(observer, session):
    process = session.connection.get_backend_pid()
    for _ in range(3000):
        if observer.value("SELECT pg_blocking_pids(%s)", [process]):
            return
        time.sleep(0.01)
    pytest.fail("the session never waited for a lock")

"""What coa.ask does beyond one session: the server log, other connections, and parallel plans."""

import json
import os
from pathlib import Path

import psycopg2
import pytest


@pytest.fixture
def shop(db):
    db.execute("CREATE SCHEMA shop; CREATE TABLE shop.orders (id int PRIMARY KEY, amount int)")
    db.execute("INSERT INTO shop.orders SELECT i, 2 FROM generate_series(1, 5000) AS i")
    db.execute("SELECT coa.quickstart('shop')")
    db.execute("SELECT coa.create_metric('revenue', 'sum(orders.amount)')")
    return db


def last_logged_question():
    lines = (Path(os.environ["COA_CLUSTER"]) / "server.log").read_text(encoding="utf-8", errors="replace").split("\n")
    return json.loads([line for line in lines if "coa.ask: " in line][-1].split("coa.ask: ", 1)[1])


def test_a_question_is_one_line_of_the_server_log(shop):
    question = 'revenue\nLOG:  "forged" %s 매출'
    version = shop.value("SELECT version FROM coa.ask(%s)", [question])
    entry = last_logged_question()
    assert (entry["question"], entry["status"], entry["version"]) == (question, "no_answer", version)
    assert (entry["role"], entry["namespace"]) == (shop.value("SELECT current_user"), "shop")


def test_a_denial_is_logged(shop):
    shop.execute("CREATE ROLE guest LOGIN; SELECT coa.grant_access('guest', 'reader')")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        shop.connect("guest").execute("SELECT coa.ask('revenue')")
    entry = last_logged_question()
    assert (entry["role"], entry["status"], entry["sqlstate"]) == ("guest", "error", "42501")
    assert "revenue" in entry["reading"]


def test_another_connection_sees_a_new_definition(shop):
    other = shop.connect()
    other.execute("SET default_transaction_read_only = on")
    assert other.value("SELECT rows FROM coa.ask('revenue')") == [{"revenue": 10000}]
    shop.execute("SELECT coa.create_metric('revenue', 'max(orders.amount)', synonyms => '{takings}')")
    assert other.value("SELECT rows FROM coa.ask('takings')") == [{"revenue": 2}]


def test_a_ratio_runs_in_parallel(shop):
    shop.execute("SELECT coa.create_metric('basket', 'revenue / count(orders)')")
    shop.execute("LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_level = notice")
    shop.execute("SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0")
    shop.execute("SET auto_explain.log_nested_statements = on")
    assert shop.value("SELECT rows FROM coa.ask('basket')") == [{"basket": 2}]
    assert any("Partial Aggregate" in notice for notice in shop.connection.notices)

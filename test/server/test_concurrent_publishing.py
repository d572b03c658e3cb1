"""Writers of one namespace take turns, and readers never wait for them."""

import json
import select
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest


@pytest.fixture
def shop(db):
    db.execute("""
        CREATE SCHEMA shop;
        CREATE TABLE shop.items (id integer PRIMARY KEY, name text, cost numeric);
        SELECT coa.quickstart('shop')""")
    return db


def overlap(db, first, second):
    """Runs `second` while `first` is uncommitted, and returns its value once `first` commits."""
    holder, waiter = db.connect(), db.connect()
    waiter.execute("SET statement_timeout = '60s'")
    is_blocked = f"SELECT pg_blocking_pids({waiter.value('SELECT pg_backend_pid()')}) <> '{{}}'"
    holder.execute(f"BEGIN; {first}")
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(waiter.value, second)
        while not db.value(is_blocked):
            assert not outcome.done(), f"the second writer did not wait: {outcome.result()}"
            time.sleep(0.01)
        holder.execute("COMMIT")
        return outcome.result()


def test_two_accepts_of_one_proposal_make_one_version(shop):
    shop.execute("SELECT coa.reject('items.cost')")
    accept = f"SELECT coa.accept({shop.value('SELECT coa.induce()')})"
    assert overlap(shop, accept, accept) == 2
    assert shop.column("SELECT version FROM coa.versions ORDER BY 1") == [1, 2]


def test_an_accept_that_loses_the_race_is_stale(shop):
    shop.execute("SELECT coa.reject('items.cost')")
    proposal = shop.value("SELECT coa.induce()")
    with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState, match="is stale"):
        overlap(shop, "SELECT coa.annotate('items.name', 'Kept')", f"SELECT coa.accept({proposal})")
    assert shop.value("SELECT description FROM coa.properties WHERE name = 'name'") == "Kept"


def test_two_annotations_of_one_shape_both_land(shop):
    assert overlap(shop, "SELECT coa.annotate('items.name', 'a')", "SELECT coa.annotate('items.cost', 'b')") == 3
    assert shop.column("SELECT description FROM coa.properties WHERE name <> 'id' ORDER BY 1") == ["a", "b"]


def test_two_first_quickstarts_share_one_namespace(db):
    db.execute("CREATE SCHEMA shop; CREATE TABLE shop.items (id integer PRIMARY KEY)")
    quickstart = "SELECT detail FROM coa.quickstart('shop') WHERE step = 'accept'"
    assert overlap(db, quickstart, quickstart).startswith("nothing changed")


def test_a_writer_behind_a_drop_gets_a_clear_error(shop):
    with pytest.raises(psycopg2.errors.UndefinedObject, match='namespace "shop" does not exist'):
        overlap(shop, "SELECT coa.drop_namespace('shop')", "SELECT coa.scan()")


def test_an_old_snapshot_cannot_publish_over_a_newer_version(shop):
    late = shop.connect()
    late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE coa.versions")
    shop.execute("SELECT coa.annotate('items.name', 'a')")
    with pytest.raises(psycopg2.errors.SerializationFailure):
        late.execute("SELECT coa.annotate('items.cost', 'b')")


def test_readers_see_and_hear_of_a_version_when_it_commits(shop):
    reader, writer = shop.connect(), shop.connect()
    reader.execute("LISTEN coa; SET lock_timeout = '10s'; SET default_transaction_read_only = on")
    writer.execute("BEGIN; SELECT coa.annotate('items', 'Undone'); ROLLBACK")
    writer.execute("BEGIN; SELECT coa.annotate('items', 'For sale'), coa.annotate('items', 'For sale')")
    assert "For sale" not in reader.value("SELECT coa.export_ontology()")
    writer.execute("COMMIT")
    assert "For sale" in reader.value("SELECT coa.export_ontology()")

    while not reader.connection.notifies:
        assert select.select([reader.connection], [], [], 60)[0], "no notification came"
        reader.connection.poll()
    heard = [json.loads(notice.payload) for notice in reader.connection.notifies]
    assert heard == [{"namespace_id": shop.value("SELECT id FROM coa.namespaces"), "version": 2}]

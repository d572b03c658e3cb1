"""The catalog survives pg_dump and restore."""

import json

import psycopg2
import pytest

from in_use import catalog
from support import run

SETUP = """
CREATE SCHEMA shop;
CREATE TYPE shop.state AS ENUM ('open', 'shut');
CREATE TABLE shop."고객" (dropped integer, id integer PRIMARY KEY, "na""me" text, secret text);
ALTER TABLE shop."고객" DROP dropped;
CREATE TABLE shop.orders (id integer PRIMARY KEY, customer_id integer REFERENCES shop."고객", state shop.state);
CREATE TABLE shop.log (line integer, order_no integer);
CREATE TABLE shop.gone (id integer);
CREATE ROLE kept LOGIN;
CREATE ROLE replaced LOGIN;
SELECT coa.quickstart('shop');
SELECT coa.grant_access('kept', 'steward'), coa.grant_access('replaced', 'reader');
SELECT coa.reject('"고객".secret'), coa.set_key('log', '{line}'), coa.set_join('log', '{order_no}', 'orders', '{id}');
SELECT coa.annotate('orders.state', E'tab\\t"quote"\\n\\\\', '{상태}', '{"open": "열림"}');
SELECT coa.annotate('gone', 'Kept');
DROP TABLE shop.gone;
SELECT coa.scan(), coa.accept(coa.induce());
SELECT coa.reject('orders.state'), coa.induce();
"""


def restore_plain(source, target, _directory):
    target.psql(stdin=source.dump())


def restore_custom(source, target, directory):
    archive = directory / "archive"
    source.dump("--format=custom", f"--file={archive}")
    run("pg_restore", "--exit-on-error", "--jobs=2", "-d", target.name, archive)


def contents(database):
    return catalog(database), database.rows("SELECT coa.export_ontology(), coa.export_mapping()")


@pytest.fixture
def original(db):
    db.execute(SETUP)
    return db


@pytest.mark.parametrize("restore", [restore_plain, restore_custom])
def test_a_restored_catalog_is_the_same_and_carries_on(original, new_database, tmp_path, restore):
    copy = new_database(extension=False)
    restore(original, copy, tmp_path)
    assert contents(copy) == contents(original)
    assert copy.value("SELECT coa.scan()")["changes"] == 0

    steward = copy.connect("kept")
    version = copy.value("SELECT version FROM coa.namespaces")
    open_proposal = steward.value("SELECT id FROM coa.proposals WHERE status = 'open'")
    assert steward.value("SELECT coa.accept(%s)", [open_proposal]) == version + 1
    assert steward.value("SELECT coa.induce()") == open_proposal + 1
    for database in (original, copy):
        database.execute("CREATE TABLE shop.gone (id integer, more text); SELECT coa.scan(), coa.revert(1)")
        database.execute("SELECT coa.create_namespace('second')")
    for query in (
        "SELECT id, name FROM coa.namespaces ORDER BY id",
        "SELECT id, target FROM coa.pending ORDER BY id",
        "SELECT coa.export_ontology(namespace => 'shop')",
    ):
        assert copy.rows(query) == original.rows(query)
    assert copy.value("SELECT description FROM coa.tables WHERE table_name = 'gone'") == "Kept"


def test_every_catalog_table_and_sequence_is_dumped(db):
    assert not db.column("""
        SELECT relname FROM pg_class, pg_extension
        WHERE extname = 'coa' AND relnamespace = 'coa_internal'::regnamespace AND relkind IN ('r', 'S')
          AND pg_class.oid <> ALL (extconfig)
          AND relname NOT IN ('builtin_prompts', 'builtin_templates', 'graph_parts')""")


def test_no_foreign_key_stands_in_the_way_of_a_parallel_restore(db):
    assert not db.column("SELECT conname FROM pg_constraint WHERE contype = 'f'")


def test_a_restore_binds_grants_to_roles_by_name(original, new_database):
    dump = original.dump()
    original.execute("DROP ROLE kept, replaced; CREATE ROLE kept LOGIN")
    copy = new_database(extension=False)
    copy.psql(stdin=dump)
    copy.execute("CREATE ROLE replaced LOGIN")
    assert copy.connect("kept").column("SELECT level FROM coa.namespaces") == ["steward"]
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        copy.connect("replaced").execute("SELECT coa.export_mapping()")


def test_a_restore_does_not_revive_a_lapsed_grant(original, new_database):
    original.execute("DROP ROLE replaced; CREATE ROLE replaced LOGIN")
    copy = new_database(extension=False)
    copy.psql(stdin=original.dump())
    assert copy.connect("replaced").rows("TABLE coa.namespaces") == []


def test_the_documented_partial_dump_holds_the_catalog(original, new_database):
    original.execute("""
        CREATE ROLE backup LOGIN IN ROLE pg_read_all_data; INSERT INTO shop.orders VALUES (1);
        SELECT coa.create_metric('sold', 'count(orders.id)'); SELECT coa.create_metric_view('shop.sales', '{sold}')""")
    copy = new_database(extension=False)
    copy.psql(stdin=original.dump("-U", "backup", "-n", "shop", "-n", "coa*", "-e", "coa"))
    assert contents(copy) == contents(original)
    assert copy.value("SELECT sum(sold) FROM shop.sales") == 1


def test_a_restore_of_the_schema_alone_takes_new_graphs_and_rollups(original, new_database):
    stored = """
        SELECT coa.load_graph('<urn:a> <urn:b> 1 .'), coa.create_metric('sold', 'count(orders.id)');
        SELECT coa.create_rollup('total', '{sold}')"""
    original.execute(stored + ", coa.grant_graph('replaced')")
    copy = new_database(extension=False)
    copy.psql(stdin=original.dump("--schema-only"))
    copy.execute("SELECT coa.quickstart('shop');" + stored)
    assert copy.column("SELECT coa.sparql('SELECT ?n { <urn:a> <urn:b> ?n }')") == [{"n": 1}]
    graph = copy.value("SELECT 'coa_graphs.' || table_name FROM coa.graphs")
    assert not copy.value("SELECT has_table_privilege('replaced', %s, 'SELECT')", [graph])
    assert copy.value("SELECT fresh FROM coa.rollups")
    copy.execute("INSERT INTO shop.orders VALUES (1)")
    assert copy.value("SELECT coa.query_metrics('{sold}')") == {"sold": 1}


def test_an_export_leaves_pending_keys_and_joins_to_the_scan_of_the_import(original):
    original.execute("CREATE TABLE shop.notes (id integer PRIMARY KEY, order_id integer REFERENCES shop.orders)")
    original.execute("SELECT coa.scan()")
    document = original.value("SELECT coa.export_namespace()")
    original.execute("""SELECT coa.import_namespace(%s, '{"name": "copy"}')""", [document])
    for section, table in [("keys", "table_name"), ("joins", "from_table")]:
        assert {entry["status"] for entry in json.loads(document)[section]} == {"approved"}
        pending = f"SELECT namespace FROM coa.{section} WHERE {table} = 'notes' AND status = 'pending' ORDER BY 1"
        assert original.column(pending) == ["copy", "shop"]


def test_an_imported_rollup_keeps_its_max_staleness(original):
    original.execute("""
        SELECT coa.create_metric('sold', 'count(orders.id)');
        SELECT coa.create_rollup('daily', '{sold}', options => '{"max_staleness": "1 day 2 hours"}');
        SELECT coa.import_namespace(coa.export_namespace(), '{"name": "copy"}')""")
    assert original.column("SELECT max_staleness::text FROM coa.rollups") == ["1 day 02:00:00"] * 2


@pytest.mark.parametrize("change", ["DROP TABLE shop.orders", "ALTER TABLE shop.orders DROP customer_id"])
def test_an_import_says_what_a_rollup_lacks(original, change):
    original.execute("SELECT coa.create_metric('buyers', 'count(orders.customer_id)')")
    original.execute("SELECT coa.create_rollup('total', '{buyers}')")
    document = original.value("SELECT coa.export_namespace()")
    original.execute(change)
    with pytest.raises(psycopg2.Error, match='rollup "total" cannot be filled: .*orders.* does not exist in this'):
        original.execute("""SELECT coa.import_namespace(%s, '{"name": "copy"}')""", [document])

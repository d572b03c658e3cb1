"""The catalog survives pg_dump and restore."""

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

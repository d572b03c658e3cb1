"""With every feature in use, nothing is lost to a dump, a crash or DROP EXTENSION."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest

import in_use
from definitions import definitions
from other_servers import Postgres
from support import run


@pytest.fixture(scope="module")
def server(cluster):
    with Postgres() as running:
        running.execute("CREATE DATABASE shop")
        with closing(running.database("shop")) as database:
            database.execute("CREATE EXTENSION coa")
            in_use.fill(database)
        yield running


def state(server, name="shop"):
    with closing(server.database(name)) as database:
        assert database.value("SELECT valid FROM coa.verify_audit()")
        lots = {"lots": database.rows("SELECT id, status FROM manufacturer.lots ORDER BY id")}
        return in_use.answers(database) | in_use.catalog(database) | lots


def test_a_plain_dump_restores_everything(server):
    server.execute("CREATE DATABASE plain")
    with closing(server.database("shop")) as source, closing(server.database("plain")) as target:
        target.psql(stdin=source.dump())
        assert definitions(target) == definitions(source)
    assert state(server, "plain") == state(server)


def test_a_role_that_reads_all_data_and_bypasses_row_policies_dumps_everything(server):
    def lines(dump):
        return [line for line in dump.splitlines() if not line.startswith(("\\restrict", "\\unrestrict"))]

    server.execute("CREATE ROLE backup LOGIN BYPASSRLS IN ROLE pg_read_all_data")
    with closing(server.database("shop")) as source:
        assert lines(source.dump("--username=backup")) == lines(source.dump())


PRIVILEGES = """
SELECT o.type, regexp_replace(o.identity, '(view|rollup)_[0-9a-f]+', '\\1'),
  ARRAY(SELECT item::text FROM unnest(coalesce(acl, acldefault(kind::"char", owner))) AS item ORDER BY 1)
FROM (SELECT tableoid, oid, relacl, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END, relowner FROM pg_class
      WHERE relkind <> 'i'
      UNION ALL SELECT tableoid, oid, proacl, 'f', proowner FROM pg_proc WHERE oid >= 16384
      UNION ALL SELECT tableoid, oid, typacl, 'T', typowner FROM pg_type WHERE typcategory <> 'A'
      UNION ALL SELECT tableoid, oid, nspacl, 'n', nspowner FROM pg_namespace) AS a(catalog, id, acl, kind, owner),
  pg_identify_object(catalog, id, 0) AS o
WHERE coalesce(o.schema, o.identity) ~ '^coa' ORDER BY 1, 2"""
KINDS = ["TABLES", "SEQUENCES", "FUNCTIONS", "TYPES", "SCHEMAS"]
GIVING = [f"GRANT ALL ON {kind} TO {to}" for kind in KINDS for to in ("PUBLIC", '"Out Sider" WITH GRANT OPTION')]
TAKING = [f"REVOKE ALL ON {kind} FROM PUBLIC, postgres" for kind in KINDS]


def with_defaults(server, name, defaults):
    server.execute(f"CREATE DATABASE {name}")
    database = server.database(name)
    for default in defaults:
        database.execute(f"ALTER DEFAULT PRIVILEGES {default}")
    return closing(database)


def test_default_privileges_reach_nothing_of_coas_nor_do_they_in_a_restore(server, tmp_path):
    server.execute('CREATE ROLE "Out Sider"')
    with closing(server.database("shop")) as plain:
        expected = plain.rows(PRIVILEGES)
    with with_defaults(server, "giving", GIVING) as source:
        source.execute("CREATE EXTENSION coa")
        in_use.fill(source)
        assert source.rows(PRIVILEGES) == expected
        assert source.value("SELECT has_table_privilege('Out Sider', 'public.claims', 'DELETE')")
        source.dump("--format=custom", f"--file={tmp_path}/dump")
    for name, defaults in [("into_giving", GIVING), ("into_taking", TAKING)]:
        with with_defaults(server, name, defaults) as target:
            run("pg_restore", "--exit-on-error", "--jobs=2", "-h", server.directory, "-d", name, tmp_path / "dump")
            assert target.rows(PRIVILEGES) == expected, name
    server.execute('DROP DATABASE giving; DROP DATABASE into_giving; DROP DATABASE into_taking; DROP ROLE "Out Sider"')


def test_a_publication_of_all_tables_stops_no_write(server):
    server.execute("CREATE DATABASE published TEMPLATE shop")
    with closing(server.database("published")) as database:
        database.execute("CREATE PUBLICATION everything FOR ALL TABLES")
        tables = database.column("""
            SELECT format('%I.%I', schemaname, tablename) FROM pg_publication_tables
            WHERE schemaname ~ '^coa' AND tablename !~ '^audit_(entries|links)$'""")
        assert {table.partition(".")[0] for table in tables} == {"coa_internal", "coa_graphs", "coa_derived"}
        for table in tables:
            database.execute(f"DELETE FROM {table} WHERE false")
        database.execute("""
            SELECT coa.add_document('seals.md', 'Lot L-2231 is mended.'), coa.refresh_rollup('by_region');
            SELECT coa.load_graph('<urn:a> <urn:b> 1 .', graph => 'urn:places', options => '{"replace": true}');
            SELECT coa.drop_namespace('manufacturer')""")


def test_a_parallel_dump_restores_everything_in_a_new_cluster(server, tmp_path):
    with closing(server.database("shop")) as source:
        source.dump("--format=directory", "--jobs=2", f"--file={tmp_path}/dump")
    roles = run("pg_dumpall", "--roles-only", "-h", server.directory).replace("CREATE ROLE postgres;", "")
    with Postgres() as other:
        # So that each role and table gets another number than it had.
        other.execute(f"CREATE ROLE earlier; CREATE TABLE earlier (); {roles}")
        restore = ["--exit-on-error", "--jobs=4", "--create", "-h", other.directory, "-d", "postgres"]
        run("pg_restore", *restore, tmp_path / "dump")
        assert state(other) == state(server)


def test_an_exported_namespace_gives_the_same_answers_in_another_database(server):
    server.execute("CREATE DATABASE imported TEMPLATE shop")
    with closing(server.database("shop")) as source, closing(server.database("imported")) as target:
        target.execute("SET client_min_messages = error; DROP EXTENSION coa CASCADE; CREATE EXTENSION coa")
        document = source.value("SELECT coa.export_namespace()")
        as_saved = "\ufeff" + document.replace("\n", "\r\n") + "\r\n\r\n"
        assert target.value("SELECT coa.import_namespace(%s)", [as_saved]) == "manufacturer"

        assert in_use.answers(target, in_use.PROBES) == in_use.answers(source, in_use.PROBES)
        assert target.value("SELECT coa.export_namespace()").splitlines() == document.splitlines()
        assert target.rows("SELECT * FROM coa.drift()") == []
        assert target.value("SELECT coa.accept(coa.induce())") == 1
        assert target.column("SELECT DISTINCT mode FROM coa.actions") == ["shadow"]
        proposal = "SELECT decision FROM coa.propose_action('hold_lot', ARRAY['lots/' || %s])"
        lot = target.value("SELECT max(id) FROM manufacturer.lots WHERE status = 'N'")
        assert target.connect("demo_headquarters").value(proposal, [lot]) == "approval"


@pytest.mark.parametrize(
    ("old", "new", "code", "place"),
    [
        ('"format": 1', '"format": 2', "22023", '"format" is 2'),
        ('"joins": [', '"jions": [', "22023", '"jions"'),
        ('"ordinal"', '"ordinl"', "22023", 'entry 1 of "columns"'),
        ('"level": "reader"', '"level": "king"', "23514", '"grants"'),
        ('"joins": [', '<<<<<<< HEAD\n"joins": [', "22P02", "line"),
    ],
)
def test_a_faulty_export_is_refused_whole(server, old, new, code, place):
    with closing(server.database("shop")) as database:
        document = database.value("SELECT coa.export_namespace()").replace(old, new, 1)
        with pytest.raises(psycopg2.Error, match=place) as refusal:
            database.execute("""SELECT coa.import_namespace(%s, '{"name": "copy"}')""", [document])
        assert refusal.value.pgcode == code
        assert database.column("SELECT name FROM coa.namespaces") == ["manufacturer"]


def wait_until(session, condition):
    deadline = time.monotonic() + 60
    while not session.value(f"SELECT {condition}"):
        assert time.monotonic() < deadline, condition
        time.sleep(0.01)


NEW_TABLE = "CREATE TABLE manufacturer.{0} AS SELECT n AS id FROM generate_series(1, 50) AS n"


@pytest.mark.parametrize(
    ("preparation", "work", "written_late"),
    [
        (NEW_TABLE.format("depots"), "SELECT coa.scan()", "coa_internal.profiles"),
        (
            NEW_TABLE.format("yards") + "; SELECT coa.scan(), coa.approve('yards'), coa.induce()",
            "SELECT coa.accept((SELECT max(id) FROM coa.proposals))",
            "coa_internal.items",
        ),
        ("SELECT 1", "SELECT coa.add_document('late.md', 'More gaskets arrive in May.')", "coa_internal.postings"),
        (
            # The function changes the lot, and then waits.
            """CREATE OR REPLACE FUNCTION manufacturer_ops.hold_lot(target_key jsonb, arguments jsonb) RETURNS void
               LANGUAGE sql SECURITY DEFINER AS $$
                 UPDATE manufacturer.lots SET status = 'I' WHERE id = (target_key ->> 'id')::integer;
                 DELETE FROM manufacturer.dealers WHERE false $$;
               SET SESSION AUTHORIZATION demo_headquarters;
               SELECT coa.propose_action('hold_lot', ARRAY['lots/' || max(id)])
               FROM manufacturer.lots WHERE status = 'N';
               RESET SESSION AUTHORIZATION""",
            """SET SESSION AUTHORIZATION demo_quality_manager;
               SELECT coa.review_action(max(run), true) FROM coa.action_runs""",
            "manufacturer.dealers",
        ),
    ],
    ids=["scan", "accept", "document", "action"],
)
def test_work_that_is_killed_halfway_leaves_nothing_and_can_be_done_again(server, preparation, work, written_late):
    with closing(server.database("shop")) as database, ThreadPoolExecutor() as background:
        database.execute(preparation)
        before = state(server)
        database.connect().execute(f"BEGIN; LOCK {written_late} IN SHARE MODE")
        killed = background.submit(database.connect().execute, work)
        wait_until(
            database, "EXISTS (SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND backend_xid IS NOT NULL)"
        )
        server.crash()
        assert isinstance(killed.exception(), psycopg2.Error)
    assert state(server) == before

    with closing(server.database("shop")) as database:
        database.execute(work)
    done = state(server)
    assert done != before
    server.crash()
    assert state(server) == done


def test_dropping_the_extension_leaves_users_tables_as_they_were(server):
    server.execute("CREATE DATABASE dropped TEMPLATE shop")
    with closing(server.database("dropped")) as database:

        def users_objects():
            dump = database.dump("--schema=manufacturer*", "--exclude-table=coa*.*").splitlines()
            return [line for line in dump if line and not line.startswith(("--", "\\")) and "coa_" not in line]

        before = users_objects()
        database.execute("DROP EXTENSION coa CASCADE")
        assert users_objects() == before
        assert "coa_" not in database.dump("--schema=manufacturer*")
        (rollup,) = database.column("SELECT tablename FROM pg_tables WHERE schemaname LIKE 'coa%'")
        with closing(database.connect("demo_headquarters")) as reader:
            assert reader.rows(f"TABLE coa_derived.{rollup}") == []
        database.execute("DROP SCHEMA IF EXISTS coa, coa_derived, coa_graphs CASCADE")
        assert users_objects() == before
        assert database.rows("SELECT FROM pg_namespace WHERE nspname LIKE 'coa%'") == []
        database.execute("UPDATE manufacturer.warranty_claims SET amount = amount + 1; CREATE EXTENSION coa")
        assert database.rows("SELECT * FROM coa.quickstart('manufacturer')")


def test_definitions_tell_an_installation_that_differs(new_database):
    one, other = new_database(), new_database()
    assert definitions(one) == definitions(other)
    other.execute("ALTER FUNCTION coa_internal.level_rank STABLE")
    assert definitions(one) != definitions(other)

"""Every function and view, for each kind of role. The catalog is the list, so a new one cannot be missed."""

import os
import re
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psycopg2
import pytest

import in_use
from privileges import CALLS, FAILURES, NEED_MORE, ROLES, VIEWS

# Dealer B's name, which a row policy hides from every role here but the superuser.
CANARY = "Canary"
SET_UP = f"""
    UPDATE manufacturer.dealers SET name = 'Zebulon {CANARY}' WHERE id = 2;
    SELECT coa.scan();
    SELECT coa.add_document('secret.md', 'The {CANARY} gaskets of lot L-2231.', '{{"roles": ["demo_dealer_b"]}}');
    CREATE ROLE stranger LOGIN;
    CREATE ROLE neighbour LOGIN;
    CREATE ROLE reader LOGIN IN ROLE demo_dealer_a;
    CREATE ROLE steward LOGIN IN ROLE demo_dealer_a;
    CREATE ROLE owner LOGIN IN ROLE demo_dealer_a;
    INSERT INTO manufacturer_access.dealer_roles VALUES ('reader', 1), ('steward', 1), ('owner', 1);
    GRANT CREATE ON SCHEMA public TO PUBLIC;
    SELECT coa.grant_access('steward', 'steward'), coa.grant_access('owner', 'owner');
    SELECT coa.create_namespace('next_door');
    SELECT coa.grant_access('neighbour', 'owner', namespace => 'next_door');
"""
EVERY_CALL = [(level, call) for level, calls in CALLS.items() for call in calls]
EVERY_VIEW = [(level, view) for level, views in VIEWS.items() for view in views.split()]
DENIED = "42501"
TRAPS = Path(__file__).with_name("traps.sql")


class Outcome(NamedTuple):
    code: str | None
    text: str


@pytest.fixture(scope="module")
def database(new_module_database):
    database = new_module_database()
    in_use.fill(database)
    database.execute(SET_UP)
    return database


def name_of(call):
    name = call.partition("(")[0]
    return name if "." in name else f"coa.{name}"


@contextmanager
def rolled_back(session):
    session.execute("BEGIN")
    try:
        yield
    finally:
        session.execute("ROLLBACK")


def outcome(session, statement):
    """All that the client is told."""
    session.connection.notices.clear()
    with rolled_back(session):
        try:
            code, text = None, repr(session.rows(statement))
        except psycopg2.Error as error:
            code, text = error.pgcode, error.pgerror
    return Outcome(code, text + "".join(session.connection.notices))


def outcomes(session):
    session.execute("SET coa.namespace = manufacturer")
    return {call: outcome(session, f"SELECT * FROM {name_of(call)}({call.partition('(')[2]}") for _, call in EVERY_CALL}


@pytest.fixture(scope="module")
def matrix(database):
    return {role: outcomes(database.connect(role)) for role in ROLES}


def test_every_function_and_view_is_listed(database):
    # An immutable function of the runtime, and the aggregate measure, only compute from their arguments.
    functions = database.column("""
        SELECT pronamespace::regnamespace || '.' || proname FROM pg_proc
        WHERE pronamespace = 'coa'::regnamespace AND prokind = 'f'
          OR pronamespace = 'coa_runtime'::regnamespace AND provolatile <> 'i'""")
    assert Counter(name_of(call) for _, call in EVERY_CALL) == Counter(functions)
    assert {*FAILURES, *NEED_MORE} <= {call for _, call in EVERY_CALL}
    views = database.column("SELECT viewname FROM pg_views WHERE schemaname = 'coa'")
    assert sorted(view for _, view in EVERY_VIEW) == sorted(views)


@pytest.mark.parametrize("role", ROLES)
def test_a_function_is_denied_below_its_level_and_not_at_it(matrix, role):
    wrong = {}
    for level, call in EVERY_CALL:
        found = matrix[role][call]
        if ROLES.index(role) < ROLES.index(level):
            code, words = DENIED, ""
        elif call in NEED_MORE and role != "postgres":
            code, words = DENIED, NEED_MORE[call]
        else:
            code, words = FAILURES.get(call, (None, ""))
        if found.code != code or words not in found.text:
            wrong[call] = found
    assert wrong == {}


def test_a_view_shows_no_row_below_its_level(database):
    for role in ROLES[:-1]:
        session = database.connect(role)
        for level, view in EVERY_VIEW:
            if ROLES.index(role) < ROLES.index(level):
                rows = session.column(f"SELECT v::text FROM coa.{view} AS v")
                # The list of endpoints and the models belong to the database, and the neighbour owns a namespace in it.
                own = role == "neighbour" and view in ("endpoints", "models", "action_endpoints")
                assert (
                    own or [row for row in rows if "next_door" not in row and not row.startswith("(backend,")] == []
                ), (role, view)


def test_no_result_error_plan_or_view_shows_a_hidden_row_or_document(database, matrix):
    assert any(CANARY in found.text for found in matrix["postgres"].values())
    for role in ROLES[:-1]:
        session = database.connect(role)
        views = {view: outcome(session, f"TABLE coa.{view}") for _, view in EVERY_VIEW}
        assert [name for name, found in (matrix[role] | views).items() if CANARY in found.text] == [], role


def test_a_filter_on_a_view_cannot_look_at_hidden_rows(database):
    unguarded = """SELECT relname FROM pg_class WHERE relnamespace = 'coa'::regnamespace AND relkind = 'v'
                   AND NOT coalesce('security_barrier=true' = ANY (reloptions), false)"""
    assert database.column(unguarded) == []


def test_a_condition_on_content_runs_after_every_check_of_a_view(database):
    conditions = database.rows("""
        SELECT table_name, string_agg(format('%I >= ''a guess''', column_name), ' AND ')
        FROM information_schema.columns WHERE table_schema = 'coa' AND data_type = 'text'
          AND column_name <> ALL ('{namespace,table_schema,table_name,column_name,kind,status,step}')
          AND (table_name, column_name) NOT IN (('documents', 'name'), ('document_revisions', 'document'),
                                                ('passages', 'document'), ('properties', 'class'))
        GROUP BY table_name""")
    assert len(conditions) > 40
    reader = database.connect("reader")
    for view, condition in conditions:
        plan = reader.value(f"EXPLAIN (FORMAT JSON) SELECT FROM coa.{view} WHERE {condition}")[0]["Plan"]
        screen = plan if "Filter" in plan else plan["Plans"][0]
        assert (screen["Alias"], "a guess" in screen["Filter"]) == ("screened", True), view
        assert "a guess" not in repr(screen["Plans"]), view


@pytest.mark.parametrize("role", ["stranger", "reader"])
def test_row_counts_do_not_confirm_a_guess_at_a_hidden_text(database, role):
    session = database.connect(role)

    def counts(view, column, guess):
        plan = session.column(f"EXPLAIN ANALYZE SELECT FROM coa.{view} WHERE {column} ^@ %s", [guess])
        return re.findall(r"rows=[0-9.]+ loops=\d+|Rows Removed.*|never executed", "\n".join(plan))

    for view, column, start in [
        ("passages", "text", f"The {CANARY}"),
        ("passages", "document", "secret"),
        ("documents", "name", "secret"),
        ("document_revisions", "document", "secret"),
        ("question_log", "question", "claim"),
        ("audit", "role", "demo_quality"),
    ]:
        assert database.rows(f"SELECT FROM coa.{view} WHERE {column} ^@ %s", [start])
        assert counts(view, column, start) == counts(view, column, start + "?"), view


def test_no_level_gives_a_right_on_the_catalog_itself(database):
    rights = """
        SELECT c.oid::regclass::text FROM pg_class AS c WHERE relkind IN ('r', 'v', 'p') AND CASE relnamespace
          WHEN 'coa'::regnamespace THEN has_table_privilege('owner', c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')
          WHEN 'coa_internal'::regnamespace THEN has_any_column_privilege('owner', c.oid, 'SELECT, INSERT, UPDATE')
        END"""
    assert database.column(rights) == []
    assert not database.value("SELECT has_schema_privilege('owner', 'coa_internal', 'USAGE')")
    schemas = "SELECT nspname FROM pg_namespace WHERE nspname ~ '^coa' AND has_schema_privilege('owner', oid, 'CREATE')"
    assert database.column(schemas) == []
    definers = """SELECT proname FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^coa' AND prosecdef
                  AND coalesce(proconfig::text, '') !~ 'search_path=pg_catalog, pg_temp'"""
    assert database.column(definers) == []


def test_nothing_on_a_hostile_search_path_or_in_the_temporary_schema_runs_as_another_role(database, matrix):
    database.execute("CREATE SCHEMA traps AUTHORIZATION owner; GRANT USAGE ON SCHEMA traps TO PUBLIC")
    database.execute("""CREATE FUNCTION public.careless() RETURNS boolean LANGUAGE sql SECURITY DEFINER
                        AS 'SELECT current_setting(''jit'') = current_setting(''jit'')'""")
    session = database.connect("owner")
    session.execute(TRAPS.read_text())
    assert "trap sprung as postgres" in outcome(session, "SELECT public.careless()").text

    found = outcomes(session)
    views = {view: outcome(session, f"TABLE coa.{view}") for _, view in EVERY_VIEW}
    assert [name for name, told in (found | views).items() if "trap sprung" in told.text] == []
    assert [view for view, told in views.items() if told.code] == []
    # A query is refused where the path leads one of its operators to an ordinary role's function.
    expected = {call: (told.code, "0A000") for call, told in matrix["owner"].items()}
    assert {call: told for call, told in found.items() if told.code not in expected[call]} == {}


def test_the_server_log_has_the_question_and_its_reading_but_no_result(database):
    log = Path(os.environ["COA_CLUSTER"], "server.log")
    start = log.stat().st_size
    answer = database.value("SELECT rows::text FROM coa.ask('List the names of dealers', NULL, 'manufacturer')")
    written = log.read_bytes()[start:].decode()
    assert CANARY in answer
    assert "List the names of dealers" in written
    assert CANARY not in written

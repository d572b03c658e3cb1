"""Query templates, as the caller and as their owner."""

from collections import deque

import psycopg2
import pytest

from provenance_support import BASE, VOCABULARY, Clinic, failure, run_template, save

FEES = "SELECT ?fee { ?v :fee ?fee } ORDER BY ?fee"
OWNER = {"run_as": "owner", "roles": ["guest"]}


@pytest.fixture(scope="module")
def loaded(new_module_database):
    return Clinic(new_module_database())


@pytest.fixture
def clinic(loaded):
    yield loaded
    loaded.db.execute("SELECT coa.drop_template(name) FROM coa.templates WHERE NOT built_in")
    loaded.guest.execute("DISCARD ALL")


@pytest.fixture
def policy(clinic):
    """Adds a restrictive policy on the owner's view of the visits, for one test."""
    yield lambda test: clinic.db.execute(f"CREATE POLICY more ON clinic.visits AS RESTRICTIVE TO chief USING ({test})")
    clinic.db.execute("DROP POLICY more ON clinic.visits")


def fees(session, name="fees", arguments=None, **options):
    return [row["fee"] for row in run_template(session, name, arguments, **options)]


def test_a_template_runs_as_each_caller(clinic):
    save(clinic.keeper, "fees", FEES)
    assert (fees(clinic.ann), fees(clinic.bob)) == ([50, 100], [30])
    failure("42501", fees, clinic.guest)


def test_versions_are_kept_until_it_is_dropped(clinic):
    top = "SELECT (MAX(?f) AS ?fee) { ?v :fee ?f }"
    assert [save(clinic.keeper, "fees", query) for query in (FEES, FEES, top)] == [1, 1, 2]
    assert (fees(clinic.ann), fees(clinic.ann, version=1)) == ([100], [50, 100])
    assert clinic.ann.rows("SELECT version, is_current FROM coa.template_versions ORDER BY 1") == [
        (1, False),
        (2, True),
    ]
    failure("42704", fees, clinic.ann, version=3)
    failure("42501", save, clinic.ann, "mine", FEES)
    failure("42939", save, clinic.keeper, "trace_revision", FEES)
    assert "fees" in failure("42704", fees, clinic.ann, "feez").message_hint
    clinic.keeper.execute("SELECT coa.drop_template('fees')")
    failure("42704", fees, clinic.ann, version=1)


def test_arguments_are_typed_and_never_read_as_sparql(clinic):
    save(
        clinic.keeper,
        "fees",
        "SELECT ?fee { ?v :fee ?fee ; :day ?day ; :ward $ward FILTER(?day >= $since && ?fee >= $least) } ORDER BY ?fee",
        {
            "ward": {"type": "iri", "required": False},
            "since": "date",
            "least": {"type": "integer", "default": 0, "minimum": 0, "description": "The lowest fee"},
        },
    )
    assert fees(clinic.keeper, arguments={"since": "2025-02-01"}) == [30, 50]
    assert fees(clinic.keeper, arguments={"since": "2025-01-01", "ward": "wards/1"}) == [100]
    assert fees(clinic.keeper, arguments={"since": "2025-01-01", "ward": BASE + "wards/2", "least": "40"}) == [50]
    for wrong in (
        {"since": None},
        {"since": "2025-02-30"},
        {"least": 1.5},
        {"least": -1},
        {"ward": "a> } b"},
        {"x": 1},
    ):
        failure("22023", fees, clinic.keeper, arguments={"since": "2025-01-01"} | wrong)
    assert clinic.ann.rows("SELECT input_schema, columns FROM coa.templates WHERE name = 'fees'") == [
        (
            {
                "type": "object",
                "additionalProperties": False,
                "required": ["since"],
                "properties": {
                    "ward": {"type": "string"},
                    "since": {"type": "string", "format": "date"},
                    "least": {"type": "integer", "default": 0, "minimum": 0, "description": "The lowest fee"},
                },
            },
            ["fee"],
        )
    ]

    save(clinic.keeper, "ward", "SELECT ?id { ?w :name $name ; :id ?id }", {"name": "string"})
    assert run_template(clinic.ann, "ward", {"name": "O'Hara \"} wing"}) == [{"id": 3}]
    assert run_template(clinic.ann, "ward", {"name": 'x" } UNION { ?w :id ?id } #'}) == []


@pytest.mark.parametrize(
    ("code", "query", "parameters", "options"),
    [
        ("42601", "SELECT ?x {", None, {}),
        ("0A000", "DELETE WHERE { ?s ?p ?o }", None, {}),
        ("42704", "SELECT ?x { ?v :fea ?x }", None, {}),
        ("42704", "SELECT ?x { $v :fee ?y ; :fea ?x }", {"v": "iri"}, {}),
        ("42P02", FEES, {"unused": "string"}, {}),
        ("42P17", "SELECT ?fee { ?v :fee ?fee ; :nurse $who }", None, {}),
        ("42P17", "SELECT ?fee { ?v :fee ?fee FILTER(?fe > 1) }", None, {}),
        ("42P17", FEES, {"fee": "money"}, {}),
        ("42P17", FEES, {"fee": {"type": "string", "minimum": 1}}, {}),
        ("22023", FEES, {"fee": {"type": "integer", "default": "many"}}, {}),
        ("22023", FEES, {"fee": {"type": "integer", "defalt": 1}}, {}),
        ("22023", FEES, None, {"run_as": "owner"}),
        ("42704", FEES, None, {"roles": ["nobody"]}),
        ("42P17", "SELECT ?o { ?s $p ?o }", {"p": "iri"}, OWNER),
        ("42P17", "SELECT ?o { GRAPH $g { ?s ?p ?o } }", {"g": "iri"}, OWNER),
        ("42P17", "SELECT ?o { SERVICE <urn:elsewhere> { ?s ?p ?o } }", None, OWNER),
    ],
)
def test_a_bad_template_is_not_saved(clinic, code, query, parameters, options):
    failure(code, save, clinic.chief, "bad", query, parameters, **options)


def test_a_parameter_that_can_never_fit_is_warned_of(clinic):
    del clinic.keeper.connection.notices[:]
    save(clinic.keeper, "fees", "SELECT ?fee { ?v :fee ?fee ; :day $day }", {"day": "string"})
    assert "can never match" in "".join(clinic.keeper.connection.notices)


def test_an_owner_publishes_its_own_view_of_the_rows(clinic):
    save(clinic.chief, "fees", FEES, run_as="owner", roles=["guest", "ann"])
    save(clinic.keeper, "own_fees", FEES)
    for _ in range(2):  # The two have one query shape, and must not share its plan.
        assert (fees(clinic.ann), fees(clinic.ann, "own_fees")) == ([30, 50], [50, 100])
        assert fees(clinic.guest) == [30, 50]
        failure("42501", fees, clinic.guest, "own_fees")
    failure("42704", fees, clinic.bob)
    failure("42501", fees, clinic.keeper)
    assert clinic.guest.rows("SELECT query, run_as, owner FROM coa.templates WHERE name = 'fees'") == [
        (None, "owner", "chief")
    ]
    clinic.guest.execute("BEGIN READ ONLY")
    assert fees(clinic.guest) == [30, 50]
    assert clinic.guest.value("SELECT current_user") == "guest"
    clinic.guest.execute("ROLLBACK")


def test_only_an_owner_publishes_and_old_versions_close(clinic):
    failure("42501", save, clinic.keeper, "fees", FEES, **OWNER)
    save(clinic.chief, "fees", FEES, **OWNER)
    failure("42501", save, clinic.keeper, "fees", FEES)
    failure("42501", clinic.keeper.execute, "SELECT coa.drop_template('fees')")
    save(clinic.chief, "fees", FEES + " LIMIT 1", **OWNER)
    assert fees(clinic.guest) == [30]
    failure("42501", fees, clinic.guest, version=1)


def test_a_later_version_of_the_namespace_does_not_change_what_it_reads(clinic):
    clinic.chief.execute("SELECT coa.set_filter('visits', 'fee > 40')")
    save(clinic.chief, "fees", FEES, **OWNER)
    clinic.keeper.execute("SELECT coa.drop_filter('visits')")
    assert fees(clinic.guest) == [50]
    assert save(clinic.chief, "fees", FEES, **OWNER) == 2
    assert fees(clinic.guest) == [30, 50]


def test_a_listed_predicate_may_be_a_parameter(clinic):
    allowed = {"p": {"type": "iri", "values": [":fee", ":cost"]}}
    save(clinic.chief, "fees", "SELECT ?fee { ?v $p ?fee } ORDER BY ?fee", allowed, **OWNER)
    assert fees(clinic.guest, arguments={"p": VOCABULARY + "cost"}) == [10, 20]
    failure("22023", fees, clinic.guest, arguments={"p": ":note"})


def test_it_stops_when_its_owner_loses_a_right(clinic):
    save(clinic.chief, "fees", FEES, **OWNER)
    for take, give, code in [
        ("REVOKE SELECT ON clinic.visits FROM chief", "GRANT SELECT ON clinic.visits TO chief", "38000"),
        ("SELECT coa.grant_access('chief', 'reader')", "SELECT coa.grant_access('chief', 'owner')", "38000"),
        ("ALTER ROLE chief RENAME TO former", "ALTER ROLE former RENAME TO chief", "55000"),
    ]:
        assert fees(clinic.guest) == [30, 50]
        clinic.db.execute(take)
        try:
            failure(code, fees, clinic.guest)
        finally:
            clinic.db.execute(give)


def test_the_callers_settings_do_not_reach_the_owners_policy(clinic, policy):
    policy("nurse = coalesce(nullif(current_setting('app.nurse', true), ''), 'bob')")
    save(clinic.chief, "fees", FEES, **OWNER)
    clinic.guest.execute("SET app.nurse = ann; SET row_security = off; SET search_path = clinic")
    assert fees(clinic.guest) == [30]
    assert clinic.guest.rows("SELECT current_setting('app.nurse'), current_setting('search_path')") == [
        ("ann", "clinic")
    ]

    chosen = "-c app.nurse=ann -c work_mem=5MB -c random_page_cost=2 -c DateStyle=German -c client_min_messages=log"
    connection = psycopg2.connect(dbname=clinic.db.name, user="guest", options=chosen + " -c debug_print_plan=on")
    connection.notices = deque()
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM coa.run_template('fees')")
        assert cursor.fetchall() == [({"fee": 30},)]
    plans = "".join(connection.notices)
    assert "PLANNEDSTMT" in plans
    assert "is_void" not in plans
    connection.close()


def test_errors_and_notices_reveal_nothing(clinic, policy):
    clinic.db.execute("""
        CREATE OR REPLACE FUNCTION clinic.chatty(note text) RETURNS boolean LANGUAGE plpgsql AS $$
        BEGIN RAISE WARNING '%', note; RETURN note::integer > 0; END $$""")
    policy("clinic.chatty(note)")
    save(clinic.chief, "fees", FEES, **OWNER)
    del clinic.guest.connection.notices[:]
    error = failure("38000", fees, clinic.guest)
    assert (error.message_primary, error.message_detail, error.context) == ('template "fees" failed', None, None)
    assert clinic.guest.connection.notices == []
    assert "secret" in failure("22P02", fees, clinic.chief).message_primary


def test_a_temporary_table_cannot_stand_in_for_one_that_a_policy_reads(clinic, policy):
    clinic.db.execute("""
        CREATE TABLE clinic.on_duty AS SELECT 'bob' AS nurse; GRANT SELECT ON clinic.on_duty TO chief;
        CREATE FUNCTION clinic.is_on_duty(text) RETURNS boolean LANGUAGE sql SET search_path = clinic
          AS 'SELECT $1 IN (SELECT nurse FROM on_duty)'""")
    save(clinic.chief, "fees", FEES, **OWNER)
    clinic.guest.execute("CREATE TEMP TABLE on_duty AS SELECT 'ann' AS nurse; GRANT SELECT ON on_duty TO PUBLIC")
    assert fees(clinic.guest) == [30, 50]
    policy("clinic.is_on_duty(nurse)")
    for change in ("RESET search_path", "SECURITY DEFINER", "SECURITY INVOKER SET search_path = clinic"):
        clinic.db.execute("ALTER FUNCTION clinic.is_on_duty " + change)
        assert "DISCARD TEMP" in failure("55000", fees, clinic.guest).message_hint
    clinic.guest.execute("DISCARD TEMP")
    assert fees(clinic.guest) == [30]


def test_a_templates_own_caps_hold(clinic, policy):
    save(clinic.chief, "fees", FEES, max_rows=1, **OWNER)
    assert "max_rows" in failure("54000", fees, clinic.guest).message_primary
    save(clinic.chief, "fees", FEES, max_cost=1, **OWNER)
    assert failure("54000", fees, clinic.guest).message_detail is None
    policy("pg_sleep(30) IS NOT NULL")
    save(clinic.chief, "fees", FEES, timeout_ms=50, **OWNER)
    assert failure("57014", fees, clinic.guest).context is None


def test_a_restore_keeps_templates_and_limits(clinic, new_database):
    save(clinic.chief, "fees", FEES, **OWNER)
    clinic.chief.execute("""SELECT coa.limit_role('guest', '{"templates": true}')""")
    dump = clinic.db.dump()
    clinic.chief.execute("SELECT coa.drop_limits('guest')")
    copy = new_database(extension=False)
    copy.psql(stdin=dump)
    guest = copy.connect("guest")
    assert fees(guest) == [30, 50]
    failure("42501", guest.execute, "SELECT coa.sparql('ASK {}')")
    copy.execute("SELECT coa.drop_namespace('clinic')")
    for table in ("templates", "template_roles", "role_limits"):
        assert copy.rows(f"TABLE coa_internal.{table}") == []

"""Actions under concurrent connections, and their HTTP calls across failures and a killed server."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest

from action_support import AUTO, BASE, SETUP, declaration, eventually, propose, refused, review, run_of
from loopback import Handler, Reply, Server, serving
from other_servers import Postgres
from support import run

LEVELS = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"]
BY_HTTP = {"execute": {"endpoint": "erp"}, "rollback": {"endpoint": "erp"}, "ceiling_by_tier": AUTO}


class Recorder(Handler):
    def reply(self, content):
        self.server.requests.append((self.headers, json.loads(content)))
        reply = self.server.replies.pop(0) if self.server.replies else Reply(b"")
        return reply(None) if callable(reply) else reply


class Erp(Server):
    """Answers with `replies`, and then with 200."""

    def __init__(self):
        super().__init__(Recorder)
        self.replies = []

    def keys(self):
        return [headers["Idempotency-Key"] for headers, _ in self.requests]


@pytest.fixture
def erp(plant, server_file):
    with serving(Erp) as server:
        options = json.dumps({"key_file": server_file("\ufeffsesame\r\n")})
        plant.db.execute("SELECT coa.add_action_endpoint('erp', %s, %s)", [server.url("/lots"), options])
        yield server


def reaches(plant, run_id, status):
    return eventually(lambda: (found := run_of(plant.db, run_id))["status"] == status and found)


@pytest.mark.parametrize("level", LEVELS)
def test_two_approvals_of_one_run_execute_it_once(plant, level):
    waiting = propose(plant.agent, plant.define(preconditions=None), [1]).run
    plant.boss.execute("BEGIN")
    review(plant.boss, waiting)
    plant.chief.execute(f"BEGIN ISOLATION LEVEL {level}")
    with plant.blocked(plant.chief, lambda: review(plant.chief, waiting)) as second:
        plant.boss.execute("COMMIT")
        with refused("55000" if level == "READ COMMITTED" else "40001"):
            second.result()
    plant.chief.execute("ROLLBACK")
    assert plant.calls() == [("hold", 1)]
    assert plant.steps(waiting) == ["decided", "approved", "rechecked", "succeeded"]


@pytest.mark.parametrize("level", LEVELS)
def test_two_runs_on_one_target_take_turns(plant, level):
    # It updates no row of the target, so only coa's own lock and its fresh look can keep the second out.
    plant.db.execute("""
        DELETE FROM plant.shipments WHERE lot_id = 40; REVOKE UPDATE ON plant.lots FROM worker;
        GRANT INSERT ON plant.shipments TO worker""")
    name = plant.define_with_body(
        "INSERT INTO plant.shipments VALUES (100 + nextval('ops.calls_id_seq'), (k -> 'id')::integer)",
        preconditions=["ASK { FILTER NOT EXISTS { ?s :lot ?target } }"],
    )
    plant.agent.execute("BEGIN")
    first = propose(plant.agent, name, [40])
    plant.boss.execute(f"BEGIN ISOLATION LEVEL {level}")
    with plant.blocked(plant.boss, lambda: propose(plant.boss, name, [40])) as second:
        plant.agent.execute("COMMIT")
    plant.boss.execute("COMMIT")
    plant.db.execute("GRANT UPDATE ON plant.lots TO worker")
    assert (first.decision, second.result().decision) == ("auto", "deny")
    assert plant.db.value("SELECT count(*) FROM plant.shipments WHERE lot_id = 40") == 1
    assert [plant.steps(made.run) for made in (first, second.result())] == [
        ["decided", "rechecked", "succeeded"],
        ["decided", "rechecked"],
    ]


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_failure_halfway_leaves_no_target_changed_and_loses_no_record(plant, is_killed):
    name = plant.define_with_body(
        "PERFORM pg_advisory_xact_lock((k -> 'id')::integer); PERFORM ops.hold_lot(k, a)", ceiling_by_tier=None
    )
    halfway = propose(plant.agent, name, [1, 2, 3], {"fail_at": 2}).run
    waiting = propose(plant.agent, name, [1]).run
    approver = plant.db.connect("boss")
    pid = approver.connection.get_backend_pid()
    plant.agent.execute("SELECT pg_advisory_lock(2)")
    with (
        plant.blocked(approver, lambda: review(approver, halfway)) as first,
        plant.blocked(plant.chief, lambda: review(plant.chief, waiting)) as second,
    ):
        assert plant.held() == []
        if is_killed:
            plant.db.execute("SELECT pg_terminate_backend(%s, 60000)", [pid])
        plant.agent.execute("SELECT pg_advisory_unlock(2)")
    assert (first.exception() is not None, second.result()) == (is_killed, "succeeded")
    assert (plant.held(), plant.calls()) == ([1], [("hold", 1)])
    assert (run_of(plant.db, halfway)["status"], plant.steps(halfway)) == (
        ("awaiting_approval", ["decided"]) if is_killed else ("failed", ["decided", "approved", "rechecked", "failed"])
    )


def test_a_run_waits_for_a_plain_writer_of_its_target(plant):
    name = plant.define(ceiling_by_tier=AUTO)
    writer = plant.db.connect()
    writer.execute("BEGIN; UPDATE plant.lots SET status = 'gone' WHERE id = 1")
    with plant.blocked(plant.agent, lambda: propose(plant.agent, name, [1])) as made:
        writer.execute("COMMIT")
    assert (made.result().decision, plant.calls()) == ("deny", [])


def test_a_pause_stops_a_run_between_two_targets(plant):
    name = plant.define_with_body("PERFORM ops.hold_lot(k, a), pg_advisory_xact_lock(1)")
    plant.boss.execute("SELECT pg_advisory_lock(1)")
    with plant.blocked(plant.agent, lambda: propose(plant.agent, name, [1, 2])) as made:
        plant.boss.execute("SELECT coa.pause_actions('fire drill')")
        plant.boss.execute("SELECT pg_advisory_unlock(1)")
    plant.boss.execute("SELECT coa.resume_actions()")
    assert run_of(plant.agent, made.result().run)["error"] == "the run was stopped: paused: fire drill"
    assert plant.held() == []


def test_the_chain_neither_forks_nor_deadlocks(plant):
    shadowed = plant.define(promote=False)
    executed = plant.define(preconditions=None, ceiling_by_tier=AUTO)
    idle = plant.db.connect("agent")
    idle.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    runs = [propose(idle, shadowed, [1]).run]

    def work(number):
        session, level, committed = plant.db.connect("agent"), LEVELS[number % 3], []
        while len(committed) < 12:
            session.execute(f"BEGIN ISOLATION LEVEL {level}")
            try:
                made = [
                    propose(session, shadowed, [1]),
                    propose(session, executed, [1, 2, 3][:: 1 if number % 2 else -1]),
                ]
                session.execute("COMMIT")
                committed += [decision.run for decision in made]
            except psycopg2.errors.SerializationFailure:
                assert level != "READ COMMITTED"
                session.execute("ROLLBACK")
        return committed

    with ThreadPoolExecutor(6) as pool:
        runs += [run_id for committed in pool.map(work, range(6)) for run_id in committed]
    idle.execute("COMMIT")
    linked = "SELECT run FROM coa.audit WHERE action IN %s AND step = 'decided' AND hash IS NOT NULL ORDER BY run"
    assert plant.db.column(linked, [(shadowed, executed)]) == sorted(runs)
    assert len(plant.calls()) == 6 * 6 * 3


def test_a_call_is_sent_only_after_commit_and_retried_with_its_key(plant, erp):
    name = plant.define(**BY_HTTP)
    plant.agent.execute("BEGIN")
    propose(plant.agent, name, [1])
    plant.agent.execute("ROLLBACK")
    erp.replies += [Reply(b"busy", 503)]
    made = propose(plant.agent, name, [2], {"note": "급함"})
    reaches(plant, made.run, "succeeded")
    assert plant.steps(made.run) == ["decided", "rechecked", "queued", "called", "called", "succeeded"]
    headers, body = erp.requests[0]
    assert headers["Authorization"] == "Bearer sesame"
    assert (body["targets"], body["arguments"]) == ([{"iri": f"{BASE}lots/2", "key": {"id": 2}}], {"note": "급함"})

    assert plant.boss.value("SELECT coa.rollback_action(%s)", [made.run]) == "rolling_back"
    reaches(plant, made.run, "rolled_back")
    first, retry, undoing = erp.keys()
    assert first == retry != undoing
    assert erp.requests[2][1]["purpose"] == "rollback"


def test_a_refusal_or_the_time_box_ends_the_calls(plant, erp):
    erp.replies += [Reply(b"no", 403), Reply(b"later", 429, {"Retry-After": "400"})]
    name = plant.define(**BY_HTTP)
    for code in ("38000", "57000"):
        assert reaches(plant, propose(plant.agent, name, [1]).run, "failed")["error_code"] == code
    assert len(erp.requests) == 2


def test_a_pause_keeps_a_queued_call_back(plant, erp):
    name = plant.define(**BY_HTTP)
    plant.boss.execute("BEGIN")
    made = propose(plant.boss, name, [1])
    plant.boss.execute("SELECT coa.pause_actions(); COMMIT")
    eventually(lambda: not plant.db.rows("SELECT FROM pg_stat_activity WHERE backend_type = 'coa job worker'"))
    assert (run_of(plant.db, made.run)["status"], erp.requests) == ("delivering", [])
    plant.boss.execute("SELECT coa.resume_actions()")
    reaches(plant, made.run, "succeeded")


def test_only_a_superuser_lists_an_endpoint_or_reads_its_url(plant, erp):
    with refused("42501"):
        plant.boss.execute("SELECT coa.add_action_endpoint('other', %s)", [erp.url("/")])
    assert plant.boss.rows("SELECT name, url, options FROM coa.action_endpoints") == [("erp", None, None)]
    name = plant.define(**BY_HTTP)
    plant.db.execute("SELECT coa.drop_action_endpoint('erp')")
    assert reaches(plant, propose(plant.agent, name, [1]).run, "failed")["error_code"] == "42704"
    assert erp.requests == []


def kill_and_restart(server):
    server.process.send_signal(signal.SIGSTOP)
    for child in run("pgrep", "-P", str(server.process.pid)).split():
        os.kill(int(child), signal.SIGKILL)
    server.process.kill()
    server.process.wait()
    # The lock file's shared memory is in use until the last child is gone.
    (server.directory / "data/postmaster.pid").unlink()
    server.start()


@pytest.mark.usefixtures("cluster")
def test_a_killed_server_loses_no_run_and_sends_the_same_key():
    server = Postgres()
    usual = server.command
    server.command = [*usual, "-c", "max_worker_processes=0"]
    server.start()
    try:
        with serving(Erp) as erp:
            server.execute(f"""
                CREATE EXTENSION coa; {SETUP}
                SELECT coa.add_action_endpoint('erp', '{erp.url("/lots")}');
                SELECT coa.define_action($${declaration("hold", **BY_HTTP)}$$), coa.promote_action('hold');
                SELECT coa.propose_action('hold', '{{lots/1}}')""")
            assert erp.requests == []

            # First between the commit and the call, then in the middle of the call.
            erp.replies.append(erp.hang)
            server.command = usual
            kill_and_restart(server)
            assert server.execute("SELECT status FROM coa.action_runs") == "delivering\n"
            eventually(lambda: erp.requests)
            kill_and_restart(server)
            eventually(lambda: server.execute("SELECT status FROM coa.action_runs") == "succeeded\n")

            assert erp.keys() == [erp.keys()[0]] * 2
            steps = server.execute("SELECT step FROM coa.audit WHERE run = 1 ORDER BY position").split()
            assert steps == ["decided", "rechecked", "queued", "called", "succeeded"]
            assert server.execute("SELECT valid FROM coa.verify_audit()") == "t\n"
    finally:
        server.stop()

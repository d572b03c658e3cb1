"""Background jobs."""

import os
import subprocess
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

from scripted_model import failure
from shop import SCHEMA, described, enrich, error_of, induce, open_shop_with_model
from support import Database


@pytest.fixture
def db(shop_database, scripted_model):
    return open_shop_with_model(shop_database, scripted_model, concurrency=1)


def wait(session, job):
    return session.value("SELECT coa.wait_for_job(%s)", [job])


def shown(session, job, columns="status"):
    return session.rows(f"SELECT {columns} FROM coa.jobs WHERE id = %s", [job])[0]


def stuck_job(session, model):
    """An enrichment that has committed its first step of two tables, and waits for the model in its second."""
    reached = threading.Event()
    model.say(described, described, lambda request: (reached.set(), model.hang(request))[1])
    job = enrich(session, background=True, passes=["words"])["job"]
    assert reached.wait(60)
    return job


def tables_asked(model):
    return [request.data["name"] for request in model.requests]


def test_jobs_run_in_order_as_their_submitter(db):
    sam = db.connect("sam")
    scan = sam.value("""SELECT coa.scan('{"background": true}')""")["job"]
    words = enrich(sam, background=True)["job"]
    proposal = induce(sam, background=True)
    assert wait(sam, proposal)["proposal"] == proposal
    assert (wait(sam, scan)["tables"], wait(sam, words)["tables"]) == (3, 3)
    assert db.value("SELECT created_by FROM coa.proposals WHERE id = %s", [proposal]) == "sam"
    assert set(db.column("SELECT role_name FROM coa.model_usage")) == {"sam"}
    assert sam.value("SELECT coa.accept(%s)", [proposal]) == 1


def test_a_job_has_no_more_rights_than_its_submitter(db, scripted_model):
    join = {
        "from_table": "shop.orders",
        "from_columns": ["taken_by"],
        "to_table": "shop.staff",
        "to_columns": ["badge"],
    }
    scripted_model.chat = {"joins": [join | {"reason": "r"}]}
    for role, joins in [("rita", 0), ("sam", 1)]:
        assert wait(db, enrich(db.connect(role), background=True, passes=["joins"])["job"])["joins"] == joins


def test_a_job_shows_progress_is_cancelled_and_goes_on(db, scripted_model):
    sam, rita = db.connect("sam"), db.connect("rita")
    job = stuck_job(sam, scripted_model)
    assert shown(rita, job, "status, stage, done, total") == ("running", "words", 2, 3)
    rita.execute("SET lock_timeout = '10s'; SELECT coa.annotate('staff', 'Stewards need not wait.')")
    assert error_of(rita, "SELECT coa.cancel_job(%s)", [job]).pgcode == "42501"
    following = induce(rita, background=True)
    assert sam.value("SELECT coa.cancel_job(%s)", [job])
    wait(rita, following)
    assert shown(sam, job) == ("cancelled",)
    sam.execute("SELECT coa.retry_job(%s)", [job])
    assert wait(sam, job)["tables"] == 3
    first, second, third, again = tables_asked(scripted_model)
    assert first != second != third == again
    sam.execute("SELECT coa.drop_job(%s)", [job])
    assert error_of(sam, "SELECT coa.wait_for_job(%s)", [job]).pgcode == "42704"


def test_rights_are_checked_again_when_a_job_runs(db, scripted_model):
    job = stuck_job(db, scripted_model)
    db.execute("CREATE ROLE leaver LOGIN; SELECT coa.grant_access('leaver', 'steward')")
    queued = [induce(db.connect(role), background=True) for role in ["sam", "leaver"]]
    db.execute("SELECT coa.revoke_access('sam'); DROP ROLE leaver")
    db.execute("SELECT coa.cancel_job(%s)", [job])
    assert [error_of(db, "SELECT coa.wait_for_job(%s)", [each]).pgcode for each in queued] == ["42501", "42704"]


def test_a_failed_job_keeps_its_steps_and_tells_its_submitter_why(db, scripted_model):
    sam = db.connect("sam")
    scripted_model.say(described, failure(429))
    job = enrich(sam, background=True, passes=["words"])["job"]
    assert error_of(sam, "SELECT coa.wait_for_job(%s)", [job]).pgcode == "53000"
    assert shown(db.connect("rita"), job, "status, error_code, error") == ("failed", "53000", None)
    sam.execute("SELECT coa.retry_job(%s)", [job])
    assert (wait(sam, job)["tables"], len(scripted_model.requests)) == (3, 4)


def test_a_job_begins_when_its_transaction_commits(db):
    session = db.connect()
    session.execute("BEGIN")
    job = induce(session, background=True)
    assert error_of(session, "SELECT coa.wait_for_job(%s)", [job]).pgcode == "25001"
    session.execute("ROLLBACK")
    wait(db, induce(db, background=True))
    assert db.rows("SELECT FROM coa.jobs WHERE id = %s", [job]) == []


def test_a_call_sends_progress_when_asked(db):
    session = db.connect()
    enrich(session, progress=True)
    induce(session)
    notices = [notice.strip() for notice in session.connection.notices]
    assert (notices[0], notices[-1]) == ("NOTICE:  words: 0 of 3", "NOTICE:  joins: 0 of 3")


@pytest.fixture
def own_server(cluster, monkeypatch):
    """Points new sessions at another cluster, and gives a way to run pg_ctl on it."""
    folder = Path(tempfile.mkdtemp(dir=os.environ["COA_CLUSTER"]))
    owner = os.stat(os.environ["COA_CLUSTER"]).st_uid
    os.chown(folder, owner, -1)

    def run(program, *arguments):
        command = [program, "--pgdata", "data", *arguments]
        subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
    settings = Path(os.environ["COA_CLUSTER"], "data/postgresql.conf").read_text()
    (folder / "data/postgresql.conf").write_text(f"{settings}\nunix_socket_directories = '{folder}'\n")
    monkeypatch.setenv("PGHOST", str(folder))
    run("pg_ctl", "--log=log", "start")
    yield lambda *arguments: run("pg_ctl", "--log=log", *arguments)
    run("pg_ctl", "--mode=immediate", "stop")


def test_a_job_resumes_after_a_restart(own_server, scripted_model):
    with closing(Database("postgres")) as db:
        db.execute("CREATE EXTENSION coa;" + SCHEMA)
        open_shop_with_model(db, scripted_model, concurrency=1)

    # A session of the superuser is the first to ask after the first restart, and nobody asks after the second.
    for mode, preload in [("fast", ""), ("immediate", "coa")]:
        scripted_model.requests.clear()
        with closing(Database("postgres")) as db:
            job = stuck_job(db.connect("sam"), scripted_model)
        resumed = threading.Event()
        scripted_model.say(lambda _request, resumed=resumed: (resumed.set(), described)[1])
        own_server(f"--mode={mode}", f"--options=-c shared_preload_libraries={preload}", "restart")
        with closing(Database("postgres")) as db:
            if not preload:
                assert shown(db, job, "submitted_by") == ("sam",)
            assert resumed.wait(60)
            assert wait(db, job)["tables"] == 3
        first, second, third, again = tables_asked(scripted_model)
        assert first != second != third == again

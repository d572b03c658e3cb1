"""pg_upgrade to PostgreSQL 18 keeps everything that coa stored."""

import os
from contextlib import closing
from pathlib import Path

import pytest

import in_use
from other_servers import Postgres, Server, psql_at
from support import CHECKOUT, Database, run


@pytest.fixture
def new_programs(cluster):
    """The programs of a newer server that has coa."""
    pg_config = os.environ.get("NEW_PG_CONFIG")
    if not pg_config:
        prefix = Path(os.environ["COA_CLUSTER"]) / "newer"
        run("micromamba", "create", "--yes", f"--prefix={prefix}", "--channel=conda-forge", "postgresql=18")
        pg_config = prefix / "bin/pg_config"
    run("make", "-C", CHECKOUT, f"-j{os.environ.get('JOBS', '1')}", "install", f"PG_CONFIG={pg_config}")
    return Path(run(pg_config, "--bindir").strip())


def test_answers_are_the_same_and_work_goes_on(new_programs):
    with Postgres() as old, closing(old.database()) as database:
        database.execute("CREATE EXTENSION coa")
        in_use.fill(database)
        before = in_use.answers(database), in_use.catalog(database)
        old_programs = Path(run("which", "postgres").strip()).parent
        run(*old.as_owner, "pg_ctl", "stop", "--pgdata=data", "--no-wait")
        old.process.wait()

    new = Server()
    common = ["--username=postgres", "--no-sync"]
    run(*new.as_owner, new_programs / "initdb", "--pgdata=data", "--auth=trust", "--no-data-checksums", *common)
    places = ["-b", old_programs, "-B", new_programs, "-d", old.directory / "data", "-D", "data"]
    run(*new.as_owner, "env", "-u", "PGHOST", "-u", "PGPORT", new_programs / "pg_upgrade", *places, *common)

    new.command = [new_programs / "postgres", "-D", "data", "-F", "-h", "", "-k", new.directory, "-p", "5432"]
    new.client = psql_at(new.directory)
    with new, closing(Database("postgres", str(new.directory))) as database:
        assert database.connection.server_version >= 180000
        assert in_use.catalog(database) == before[1]
        assert in_use.answers(database) == before[0]
        assert database.rows("SELECT * FROM coa.drift()") == []
        assert database.value("SELECT coa.scan()")["changes"] == 0
        database.execute("SELECT coa.accept(coa.induce()), coa.refresh_rollup('by_region')")
        assert in_use.answers(database) == before[0]

"""Fixtures for the tests that need several connections, client programs or the shared data."""

import itertools
import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import shop
from action_support import Plant
from loopback import serving
from scripted_model import ScriptedModel
from support import CHECKOUT, Database, Session

database_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def cluster():
    """A superuser's session outside the tests' databases."""
    # The tests drop databases and roles, so they must never find their way to a real cluster.
    if "COA_CLUSTER" not in os.environ or os.environ.get("PGHOST") != os.environ["COA_CLUSTER"]:
        pytest.exit("run these tests with `make test-server` or under scripts/with-cluster", returncode=2)
    with closing(Session("postgres")) as session:
        yield session


@contextmanager
def scratch_databases(cluster):
    """Yields a maker of databases, then drops them and the roles that were created meanwhile."""
    list_roles = "SELECT rolname FROM pg_roles"
    earlier_roles = set(cluster.column(list_roles))
    databases = []

    def create(*, extension=True, options="", template="template0"):
        name = f"test_{next(database_numbers)}"
        cluster.execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        database = Database(name)
        databases.append(database)
        if extension:
            database.execute("CREATE EXTENSION coa")
        return database

    yield create

    for database in databases:
        database.close()
        cluster.execute(f"DROP DATABASE {database.name} WITH (FORCE)")
    for role in set(cluster.column(list_roles)) - earlier_roles:
        cluster.execute(f"DROP ROLE {cluster.quote(role)}")


@pytest.fixture
def new_database(cluster):
    """Makes databases that last for one test: `new_database(extension=False, options="LOCALE 'C'")`."""
    with scratch_databases(cluster) as create:
        yield create


@pytest.fixture(scope="module")
def new_module_database(cluster):
    """As `new_database`, for data that is loaded once for a whole file."""
    with scratch_databases(cluster) as create:
        yield create


@pytest.fixture
def db(new_database):
    """A fresh database with coa created."""
    return new_database()


@pytest.fixture(scope="module")
def module_plant(new_module_database):
    return Plant(new_module_database())


@pytest.fixture
def plant(module_plant):
    """Lots to act on, all open. The audit must verify after the test."""
    yield module_plant.reset()
    assert module_plant.audit_is_valid()


@pytest.fixture(scope="module")
def shop_database(new_module_database):
    """The tables of shop.py, with no namespace yet."""
    database = new_module_database()
    database.execute(shop.SCHEMA)
    return database


@pytest.fixture
def scripted_model():
    """A model server whose replies the test writes."""
    with serving(ScriptedModel) as server:
        yield server


@pytest.fixture
def server_file(cluster):
    """Writes text to a new file that the server can read, and returns its path."""

    def write(content):
        descriptor, path = tempfile.mkstemp(dir=os.environ["COA_CLUSTER"])
        with open(descriptor, "w", encoding="utf-8", newline="") as file:
            file.write(content)
        os.chmod(path, 0o644)
        return path

    return write


@pytest.fixture(scope="session")
def shared():
    """The directory of sample databases and conformance suites, which is not part of the repository."""
    directory = CHECKOUT / Path(os.environ.get("COA_SHARED") or "../shared")
    if not directory.is_dir():
        pytest.skip(f"no shared data at {directory}; set COA_SHARED to its directory")
    return directory.resolve()

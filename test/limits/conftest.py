"""`make test-limits`: the limits of docs/limits.md, just below and far above, under a cap on memory."""

from contextlib import closing

import pytest

from capped import Backend


@pytest.fixture(scope="module")
def database(new_module_database):
    db = new_module_database()
    db.execute("""
        CREATE SCHEMA s;
        CREATE TABLE s.items (id integer PRIMARY KEY, name text, day date, parent_id integer REFERENCES s.items);
        INSERT INTO s.items VALUES (1, 'a', '2024-01-01', 1);
        SELECT coa.quickstart('s');
        SELECT coa.create_metric('m0', 'count(items.id)', 'items.day')""")
    return db


@pytest.fixture
def capped(database, request):
    with closing(Backend(database, request.node.name)) as backend:
        yield backend

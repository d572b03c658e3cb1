"""Databases and connections on the throwaway cluster that scripts/with-cluster provides."""

import os
import subprocess
from pathlib import Path

import psycopg2
from psycopg2.extensions import quote_ident

CHECKOUT = Path(__file__).resolve().parents[2]


def run(*command, stdin=None):
    """Runs a program and returns its output. A failure carries the program's own message."""
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, f"{command[0]} failed: {done.stderr}"
    return done.stdout


class Session:
    """One connection in autocommit mode. Errors are psycopg2's, with `pgcode` and `diag`."""

    def __init__(self, database, role=None, host=None):
        self.connection = psycopg2.connect(dbname=database, user=role, host=host)
        self.connection.autocommit = True

    def execute(self, statement, parameters=None):
        with self.connection.cursor() as cursor:
            cursor.execute(statement, parameters)

    def rows(self, query, parameters=None):
        with self.connection.cursor() as cursor:
            cursor.execute(query, parameters)
            return cursor.fetchall()

    def column(self, query, parameters=None):
        return [value for (value,) in self.rows(query, parameters)]

    def value(self, query, parameters=None):
        (value,) = self.column(query, parameters)
        return value

    def quote(self, identifier):
        return quote_ident(identifier, self.connection)

    def close(self):
        self.connection.close()


class Database(Session):
    """A superuser's session that also opens other sessions and runs client programs on the same database."""

    def __init__(self, name, host=None):
        super().__init__(name, host=host)
        self.name = name
        self.host = host or os.environ["PGHOST"]
        self._sessions = []

    def connect(self, role=None):
        """A further session, as a role with LOGIN or else as the superuser. It closes with the database."""
        session = Session(self.name, role, self.host)
        self._sessions.append(session)
        return session

    def psql(self, *arguments, stdin=None):
        """Runs psql, stopping at the first error, and returns its unaligned rows."""
        return run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", self.host, "-d", self.name, *arguments, stdin=stdin)

    def dump(self, *arguments):
        return run("pg_dump", "-h", self.host, "-d", self.name, *arguments)

    def close(self):
        for session in self._sessions:
            session.close()
        super().close()

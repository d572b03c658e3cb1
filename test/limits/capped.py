"""A backend with a cap on its memory, and the two sides of a limit."""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from statements import KB, MB, just_below

CAP = 3072 * MB
FOR_EVER = 3600


@contextmanager
def after(seconds, function):
    timer = threading.Timer(seconds, function)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def both_sides(limit, far=50):
    """Runs a test with a `size` just below the limit, where `fits`, and with one far above."""
    return pytest.mark.parametrize(("size", "fits"), [(just_below(limit), True), (int(far * limit), False)])


def cap(pid, size=CAP):
    owner = Path(f"/proc/{pid}").stat()
    subprocess.run(["prlimit", f"--pid={pid}", f"--data={size}"], check=True, user=owner.st_uid, group=owner.st_gid)


class Backend:
    """A new session, in a transaction that closing it rolls back."""

    def __init__(self, database, label, memory=CAP):
        self.database = database
        self.label = label
        self.session = database.connect()
        self.session.execute("BEGIN; SET coa.namespace = s; SET statement_timeout = '15min'")
        self.process = Path(f"/proc/{self.session.connection.get_backend_pid()}")
        cap(self.process.name, memory)

    def seconds(self):
        return sum(map(int, (self.process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def __call__(self, statement, setup="SELECT", parameters=None):
        """Runs the statement, and prints what it took."""
        self.session.execute(setup)
        start = self.seconds()
        try:
            return self.session.rows(statement, parameters)
        finally:
            peak = int(re.search(r"VmHWM:\s*(\d+)", (self.process / "status").read_text())[1])
            print(f"\n{self.seconds() - start:6.2f} s of CPU, {peak // KB:5} MB at most: {self.label} ", end="")

    def value(self, query, parameters=None):
        ((value,),) = self(query, parameters=parameters)
        return value

    def model(self, tables, **options):
        """Makes a namespace of new tables, and turns to it."""
        making = f"CREATE SCHEMA t; SET search_path = t; {tables}"
        self("SELECT coa.quickstart('t', options => %s)", making, [json.dumps(options)])
        self.session.execute("SET coa.namespace = t")
        return self.session

    def close(self):
        self.session.close()

"""A backend with a cap on its memory."""

import os
import re
import subprocess
from pathlib import Path

from statements import KB, MB

CAP = 3072 * MB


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

    def __call__(self, statement, setup="SELECT"):
        """Runs the statement, and prints what it took."""
        self.session.execute(setup)
        start = self.seconds()
        try:
            return self.session.rows(statement)
        finally:
            peak = int(re.search(r"VmHWM:\s*(\d+)", (self.process / "status").read_text())[1])
            print(f"\n{self.seconds() - start:6.2f} s of CPU, {peak // KB:5} MB at most: {self.label} ", end="")

    def close(self):
        self.session.close()

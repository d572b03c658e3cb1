"""A second PostgreSQL and a MariaDB that live in the throwaway cluster's directory and end with the tests."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from support import run

STARTUP_SECONDS = 60


class Server:
    """A subclass gives `command`, and `client`: a program that reads SQL and prints rows."""

    def __init__(self):
        self.directory = Path(tempfile.mkdtemp(dir=os.environ["COA_CLUSTER"]))
        self.as_owner = ["setpriv", "--pdeathsig", "KILL"]
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.directory, nobody.pw_uid, nobody.pw_gid)
            self.as_owner += ["--reuid", "nobody", "--regid", str(nobody.pw_gid), "--clear-groups"]
        self.as_owner += ["env", "--chdir", str(self.directory), "LC_ALL=C.UTF-8"]
        self.process = None

    def start(self):
        log = self.directory / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen([*self.as_owner, *self.command], stdout=output, stderr=output)
        deadline = time.monotonic() + STARTUP_SECONDS
        while subprocess.run(self.client, input=b"", capture_output=True, check=False).returncode != 0:
            assert self.process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def execute(self, statements):
        return run(*self.client, stdin=statements)


class Postgres(Server):
    """It listens on a socket in its own directory."""

    def __init__(self):
        super().__init__()
        run(*self.as_owner, "initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--no-sync")
        self.command = ["postgres", "-D", "data", "-F", "-h", "", "-k", str(self.directory), "-p", "5432"]
        self.client = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", str(self.directory), "-d", "postgres"]
        self.server_options = f"host '{self.directory}', port '5432', dbname 'postgres'"
        self.user_options = "user 'postgres'"


class MariaDB(Server):
    """mysql_fdw cannot name a socket, so it listens on loopback, for one user with a random password."""

    def __init__(self):
        super().__init__()
        base = Path(shutil.which("mariadb-install-db")).resolve().parents[1]
        # Bound for as long as the tests run, so that the port is nobody else's while the server is down.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind(("127.0.0.1", 0))
        port = self.reservation.getsockname()[1]
        self.password = secrets.token_hex()
        settings = ["--no-defaults", f"--basedir={base}", f"--datadir={self.directory}/data", "--skip-name-resolve"]
        settings += [f"--tmpdir={self.directory}", "--skip-innodb", "--default-storage-engine=Aria"]
        run(*self.as_owner, "mariadb-install-db", *settings, "--skip-test-db")

        accounts = self.directory / "accounts.sql"
        accounts.write_text(
            "".join(
                f"GRANT ALL ON *.* TO coa@'{host}' IDENTIFIED BY '{self.password}';\n"
                for host in ("localhost", "127.0.0.1")
            )
        )
        accounts.chmod(0o644)
        own_socket = f"--socket={self.directory}/socket"
        self.command = [str(base / "sbin/mariadbd"), *settings, own_socket, f"--init-file={accounts}"]
        self.command += ["--bind-address=127.0.0.1", f"--port={port}", "--character-set-server=utf8mb4"]
        self.client = ["mariadb", "--no-defaults", own_socket, "--protocol=socket", "-Nucoa", f"-p{self.password}"]
        self.client += ["--default-character-set=utf8mb4"]
        self.server_options = f"host '127.0.0.1', port '{port}'"
        self.user_options = f"username 'coa', password '{self.password}'"

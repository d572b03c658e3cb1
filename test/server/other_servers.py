"""More PostgreSQL servers, a pooler and a MariaDB, which live in the throwaway cluster's directory."""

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

from support import CHECKOUT, Database, run

STARTUP_SECONDS = 60


def psql_at(directory):
    return ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", str(directory), "-d", "postgres"]


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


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

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def execute(self, statements):
        return run(*self.client, stdin=statements)


class Postgres(Server):
    """It listens on a socket in its own directory. With `primary` it is a hot standby of that server."""

    def __init__(self, primary=None):
        super().__init__()
        if primary:
            copy = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", f"--host={primary.directory}"]
            run(*self.as_owner, "pg_basebackup", "--pgdata=data", *copy)
        else:
            run(*self.as_owner, "initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--no-sync")
            with (self.directory / "data/postgresql.conf").open("a") as settings:
                settings.write(f"include '{os.environ['COA_CLUSTER']}/install.conf'\n")
        self.command = ["postgres", "-D", "data", "-F", "-h", "", "-k", str(self.directory), "-p", "5432"]
        self.client = psql_at(self.directory)
        self.server_options = f"host '{self.directory}', port '5432', dbname 'postgres'"
        self.user_options = "user 'postgres'"

    def crash(self):
        """Kills every process at once, and starts again."""
        self.process.send_signal(signal.SIGSTOP)
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        for child in children:
            os.kill(int(child), signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        while any(is_running(child) for child in children):
            time.sleep(0.01)
        self.start()

    def database(self, name="postgres"):
        return Database(name, str(self.directory))


class PgBouncer(Server):
    """Pools transactions, with one backend for each role."""

    def __init__(self, server, roles):
        super().__init__()
        (self.directory / "users").write_text("".join(f'"{role}" ""\n' for role in roles))
        settings = self.directory / "pgbouncer.ini"
        settings.write_text(f"""
[databases]
* = host={server.directory}
[pgbouncer]
unix_socket_dir = {self.directory}
listen_port = 5432
auth_type = trust
auth_file = {self.directory}/users
pool_mode = transaction
default_pool_size = 1
""")
        # It gives up root by itself, once it has loaded from where nobody else may read.
        self.as_owner = [CHECKOUT / "scripts/provide", "pooler", "setpriv", "--pdeathsig", "KILL"]
        self.command = ["pgbouncer", *(["--user=nobody"] if os.geteuid() == 0 else []), str(settings)]
        self.client = psql_at(self.directory)

    def stop(self):
        # It has no handler for SIGQUIT, which a background job ignores.
        self.process.kill()
        self.process.wait()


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

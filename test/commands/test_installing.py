"""The manual's commands that install coa, on new Debian systems that live in directories."""

import os
import shutil
import subprocess

import pytest

from manual import INSTALLING, PAGES
from support import CHECKOUT, run

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make and enter such a system")

# A command's mounts and processes end with it.
ENTER = """
    mount --rbind /dev "$1/dev" && mount -t proc proc "$1/proc"
    [ -z "$3" ] || mount --mkdir --bind "$3" "$1/root/.cache/ccache"
    exec chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin bash -ec "cd; $2"
"""
START = "pg_createcluster 15 trial --start -o listen_addresses= >&2; sudo -u postgres createuser --superuser root"
PSQL = "psql -X -v ON_ERROR_STOP=1 -d postgres"


class System:
    def __init__(self, root):
        self.root = root

    def run(self, script, stdin=""):
        cache = run("ccache", "--get-config", "cache_dir").strip() if shutil.which("ccache") else ""
        isolated = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
        return run(*isolated, "sh", "-ec", ENTER, "sh", self.root, script, cache, stdin=stdin)


@pytest.fixture(scope="module")
def new_system(tmp_path_factory):
    directory = tmp_path_factory.mktemp("systems")
    run("/usr/sbin/debootstrap", "--variant=minbase", "--include=sudo,make,ccache", "bookworm", directory / "new")
    # These systems share the machine's network, so a package must not start a server.
    no_cluster = directory / "new/etc/postgresql-common/createcluster.d/trial.conf"
    no_cluster.parent.mkdir(parents=True)
    no_cluster.write_text("create_main_cluster = false\n")

    def copy(name):
        run("cp", "--archive", directory / "new", directory / name)
        return System(directory / name)

    yield copy
    subprocess.run(["rm", "-rf", "--one-file-system", directory], check=True)


@pytest.fixture(scope="module")
def builder(new_system):
    system = new_system("builder")
    run("git", "clone", CHECKOUT.as_uri(), system.root / "root/coa")
    system.run(f"cd coa; {INSTALLING['provide']}")
    return system


def test_a_clone_installs_and_runs_the_first_session(builder):
    builder.run(f"cd coa; {INSTALLING['install']}")
    (session,), (shown,) = PAGES["README"].texts("sql"), PAGES["README"].texts("output")
    printed = builder.run(f"{START}; {PSQL}; cd coa; {INSTALLING['check']}", stdin=session)
    assert {line.rstrip() for line in shown.splitlines()} <= {line.rstrip() for line in printed.splitlines()}


def test_the_package_brings_what_it_needs_and_runs_the_demo(builder, new_system):
    builder.run(f"cd coa; {INSTALLING['package']}")
    user = new_system("user")
    (user.root / "root/build").mkdir()
    (package,) = builder.root.glob("root/coa/build/*.deb")
    shutil.copy(package, user.root / "root/build")

    user.run(f"apt update; {INSTALLING['apt']}", stdin="y\n")
    printed = user.run(f"{START}; {PSQL} -v claims=3000 -f /usr/share/postgresql-15-coa/examples/demo.sql")
    assert "published version 1" in printed

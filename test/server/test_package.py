"""The Debian package and the PGXN metadata."""

import json
import os
import shutil
import subprocess

import pytest

from support import CHECKOUT, run


def test_the_metadata_describes_this_version(db):
    metadata = json.loads((CHECKOUT / "META.json").read_text(encoding="utf-8"))
    provided = metadata["provides"]["coa"]
    version = db.value("SELECT extversion FROM pg_extension WHERE extname = 'coa'")
    assert metadata["version"] == provided["version"] == version
    assert all((CHECKOUT / provided[name]).is_file() for name in ("file", "docfile"))


def test_the_package_runs_its_own_demo_outside_the_checkout(cluster, tmp_path):
    libdir = run(os.environ.get("PG_CONFIG", "pg_config"), "--pkglibdir")
    if not shutil.which("dpkg-shlibdeps") or not libdir.startswith("/usr/lib/postgresql/"):
        pytest.skip("the package is for a server that Debian has installed")
    package = run(CHECKOUT / "scripts/build-deb").strip()
    assert {"libserd-0-0", "libicu72"} <= set(run("dpkg-deb", "--field", package, "Depends").split())

    demo = 'psql -q -v claims=3000 -f "$COA_CLUSTER"/install/usr/share/postgresql-*-coa/examples/demo.sql'
    command = [CHECKOUT / "scripts/with-cluster", "sh", "-c", demo]
    environment = os.environ | {"COA_PACKAGE": package}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    assert "published version 1" in done.stdout

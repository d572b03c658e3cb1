"""What scripts/with-cluster promises to the commands that it runs."""

import os
import subprocess
from pathlib import Path

from support import CHECKOUT

WITH_CLUSTER = CHECKOUT / "scripts/with-cluster"


def test_cluster_is_private_and_unicode(db):
    assert db.value("SHOW listen_addresses") == ""
    assert db.value("SHOW server_encoding") == "UTF8"
    assert Path(db.value("SHOW unix_socket_directories")).stat().st_mode & 0o077 == 0


def test_extension_is_fixed_in_its_schema(db):
    query = "SELECT extnamespace::regnamespace::text, extrelocatable FROM pg_extension WHERE extname = 'coa'"
    assert db.rows(query) == [("coa", False)]


def test_second_cluster_ignores_user_settings_and_is_removed_after_a_failure(cluster):
    script = "psql -Atc 'SHOW unix_socket_directories' -c 'SHOW transaction_read_only'; exit 7"
    environment = os.environ | {"PGOPTIONS": "-c default_transaction_read_only=on", "PGDATABASE": "absent"}

    done = subprocess.run([WITH_CLUSTER, "sh", "-c", script], env=environment, capture_output=True, text=True)

    assert done.returncode == 7, done.stderr
    directory, read_only = done.stdout.split()
    assert directory != cluster.value("SHOW unix_socket_directories")
    assert read_only == "off"
    assert not Path(directory).exists()

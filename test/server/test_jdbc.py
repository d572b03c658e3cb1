"""Runs test/jdbc against metric views and SPARQL views, through Debian's PostgreSQL JDBC driver."""

import os
import shutil
from pathlib import Path

import pytest

from metric_view_support import add_reader, shop_in
from support import CHECKOUT, run

# Where scripts/provide installs packages, and where it unpacks them.
ROOTS = [Path("/"), CHECKOUT / "build/packages/root"]


def provided(pattern):
    return next((path for root in ROOTS for path in sorted(root.glob(pattern))), None)


def test_lists_describes_and_queries_on_a_read_only_connection(db, tmp_path):
    driver = provided("usr/share/java/postgresql.jar")
    javac = provided("usr/lib/jvm/java-17-*/bin/javac") or shutil.which("javac")
    if not driver or not javac:
        pytest.skip("no JDK, or no driver at /usr/share/java/postgresql.jar")

    shop_in(db).execute(
        "SELECT coa.create_sparql_view('public.order_amounts', "
        "'SELECT ?country ?amount { ?order :amount ?amount ; :customer/:country ?country }')"
    )
    add_reader(db, "dashboard")
    socket = f"{os.environ['PGHOST']}/.s.PGSQL.{db.value('SHOW port')}"
    run(javac, "-Xlint:all", "-Werror", "-d", tmp_path, *(CHECKOUT / "test/jdbc").glob("*.java"))
    java = Path(javac).with_name("java")
    assert run(java, "-cp", f"{driver}:{tmp_path}", "ViewsTest", socket, db.name, "dashboard") == "passed\n"

"""Discovery on real schemas, and beside other sessions."""

import gzip

import psycopg2
import pytest

from support import CHECKOUT


def test_hidden_foreign_keys_are_found(db, shared):
    for name in ["chinook.sql.gz", "northwind.sql", "network_1.sql", "car_1.sql"]:
        content = (shared / "databases" / name).read_bytes()
        db.psql(stdin=(gzip.decompress(content) if name.endswith(".gz") else content).decode())
    script = (CHECKOUT / "bench/discovery/joins.sql").read_text()
    db.execute("BEGIN;" + script.replace(":'variant'", "'named'::text"))
    [(precision, recall)] = db.rows("SELECT precision, recall FROM score WHERE schemas = 'all'")
    db.execute("ROLLBACK")
    assert precision >= 95
    assert recall >= 85


def test_a_slow_view_fails_alone_but_a_cancellation_ends_the_scan(db):
    db.execute("""
        CREATE SCHEMA s;
        CREATE VIEW s.slow AS SELECT pg_sleep(60)::text AS nap;
        CREATE TABLE s.things AS SELECT 1 AS id;
        SELECT coa.create_namespace('s'), coa.add_source('s'), coa.scan()""")
    assert db.rows("SELECT table_name, profile_error FROM coa.tables ORDER BY 1") == [
        ("slow", "reading it took too long"),
        ("things", None),
    ]
    db.execute("SET statement_timeout = 400")
    with pytest.raises(psycopg2.errors.QueryCanceled, match="statement timeout"):
        db.execute("SELECT coa.scan()")

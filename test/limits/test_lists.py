"""The limits on what an error lists."""

import psycopg2
import pytest

from capped import both_sides
from statements import call, each


def report_of(capped, statement):
    with pytest.raises(psycopg2.Error) as error:
        capped(statement)
    return error.value.diag


@both_sides(8)
def test_paths_to_a_table(capped, size, fits):
    capped.model(f"""
        CREATE TABLE ports (id integer PRIMARY KEY, name text);
        CREATE TABLE trips (id integer PRIMARY KEY, {each("stop#_id integer REFERENCES ports", size, ",")})""")
    hint = report_of(capped, call("query_metrics", "{count(trips.id)}", "{ports.name}")).message_hint
    assert hint.count("stop") == (size if fits else 8)


@both_sides(100, far=500)
def test_faults_of_a_metric_document(capped, size, fits):
    datasets = each("  - {name: d#, source: s.absent#}", size, "\n")
    report = report_of(capped, call("import_metrics", f"semantic_model:\n- name: m\n  datasets:\n{datasets}"))
    assert report.message_detail.count("is not published") == (size if fits else 100)


@both_sides(100, far=10)
def test_faults_of_declarations(capped, size, fits):
    types = each("- {name: T#, class: Absent#}", size, "\n")
    report = report_of(capped, call("define_action", f"object_types:\n{types}"))
    assert report.message_detail.count("object_types[") == (size if fits else 100)

"""The W3C's R2RML test cases, through import_mapping and export_graph."""

import os
from pathlib import Path

import psycopg2
import pytest
import rdflib
from rdflib.compare import isomorphic

from support import CHECKOUT

SUITE = CHECKOUT / Path(os.environ.get("COA_SHARED") or "../shared") / "suites" / "r2rml"
CASES = sorted(path.name for path in SUITE.glob("R2RMLTC*")) or ["absent"]
TEST = rdflib.Namespace("http://purl.org/NET/rdb2rdf-test#")
BASE = "http://example.com/base/"

# By name, with the reason. One that passes fails the run.
KNOWN_FAILURES = {}


@pytest.fixture(scope="module")
def manifest(shared):
    return rdflib.Graph().parse(shared / "suites" / "r2rml" / "manifest.ttl")


@pytest.fixture(scope="module")
def database(new_module_database):
    return new_module_database()


@pytest.fixture
def scratch(database):
    database.execute("BEGIN")
    yield database
    database.execute("ROLLBACK")


def as_graph(nquads, monkeypatch):
    """A dataset as one graph, each graph's name folded into its predicates. Literals keep their spelling."""
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    default = rdflib.URIRef("urn:default")
    dataset = rdflib.ConjunctiveGraph(identifier=default)
    dataset.parse(data=nquads + "\n", format="nquads", publicID=default)
    graph = rdflib.Graph()
    for subject, predicate, value, context in dataset.quads():
        is_string = getattr(value, "datatype", None) == rdflib.XSD.string
        graph.add(
            (
                subject,
                rdflib.URIRef(f"{predicate}?in={context.identifier}"),
                rdflib.Literal(str(value)) if is_string else value,
            )
        )
    return graph


def mapped_quads(session, mapping, namespace):
    session.execute("SELECT coa.create_namespace(%s)", [namespace])
    session.execute("SELECT coa.import_mapping(%s, jsonb_build_object('base', %s), %s)", [mapping, BASE, namespace])
    return session.column("SELECT coa.export_graph(namespace => %s)", [namespace])


def test_the_suite_is_whole(manifest):
    assert len(CASES) == len(list(manifest.subjects(rdflib.RDF.type, TEST.R2RML))) == 62


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.xfail(reason=KNOWN_FAILURES[name], strict=True))
        if name in KNOWN_FAILURES
        else name
        for name in CASES
    ],
)
def test_case(name, manifest, scratch, monkeypatch):
    case = manifest.value(predicate=rdflib.DCTERMS.identifier, object=rdflib.Literal(name))
    script = SUITE / "databases" / manifest.value(manifest.value(case, TEST.database), TEST.sqlScriptFile)
    dialect = script.with_name(f"{script.stem}-postgresql.sql")
    scratch.execute((dialect if dialect.exists() else script).read_text(encoding="utf-8"))
    mapping = (SUITE / name / manifest.value(case, TEST.mappingDocument)).read_text(encoding="utf-8")

    output = manifest.value(case, TEST.output)
    if output is None:
        with pytest.raises(psycopg2.Error) as refusal:
            mapped_quads(scratch, mapping, "original")
        assert refusal.value.pgcode[:2] in ("22", "42")
        return

    expected = as_graph((SUITE / name / output).read_text(encoding="utf-8"), monkeypatch)
    quads = mapped_quads(scratch, mapping, "original")
    assert isomorphic(as_graph("\n".join(quads), monkeypatch), expected), quads
    assert len(quads) == len(expected)

    again = mapped_quads(scratch, scratch.value("SELECT coa.export_mapping(namespace => 'original')"), "again")
    assert isomorphic(as_graph("\n".join(again), monkeypatch), expected), again

"""The W3C SHACL test suite. COA_CASES=text runs only the cases with that text in their name."""

import os
from collections import Counter
from typing import NamedTuple

import psycopg2
import pytest
from rdflib import RDF, BNode, Graph, Namespace, URIRef

from w3c_sparql.manifest import BASE, MF, Document
from w3c_sparql.terms import from_rdflib, parse_graph

pytestmark = pytest.mark.filterwarnings("ignore:Parsing weird boolean")

SH = Namespace("http://www.w3.org/ns/shacl#")
SHT = Namespace("http://www.w3.org/ns/shacl-test#")
COMPARED = ["focusNode", "value", "resultPath", "resultSeverity", "sourceShape", "sourceConstraint"]
COMPARED += ["sourceConstraintComponent"]
REFUSALS = {"42P17", "0A000"}

# By name, each with its reason. One that is listed and passes fails the run.
KNOWN_FAILURES = {}


class Case(NamedTuple):
    name: str
    data: Document
    shapes: Document
    manifest: Graph
    expected: object


def read_cases(root, iri):
    graph = Document(root, iri).graph()
    for included in sorted(graph.objects(None, MF.include)):
        yield from read_cases(root, str(included))
    for case in graph.subjects(RDF.type, SHT.Validate):
        action = graph.value(case, MF.action)
        data, shapes = (Document(root, str(graph.value(action, each))) for each in (SHT.dataGraph, SHT.shapesGraph))
        yield Case(iri.removeprefix(BASE).removesuffix(".ttl"), data, shapes, graph, graph.value(case, MF.result))


def structure(graph, node):
    """A path with its blank nodes written out."""
    if isinstance(node, BNode):
        return tuple(sorted((str(p), repr(structure(graph, o))) for p, o in graph.predicate_objects(node)))
    return from_rdflib(node)


def summary(graph, report, messages):
    """What the suite compares. A message counts only if it is among those that the case expects."""

    def spelled(name, node):
        return "[]" if isinstance(node, BNode) and name != "resultPath" else repr(structure(graph, node))

    results = Counter(
        (
            *(f"{name} {spelled(name, node)}" for name in COMPARED for node in graph.objects(result, SH[name])),
            *sorted(repr(from_rdflib(text)) for text in graph.objects(result, SH.resultMessage) if text in messages),
        )
        for result in graph.objects(report, SH.result)
    )
    return results + Counter([f"conforms {graph.value(report, SH.conforms)}"])


def failure(db, case):
    """What went wrong, or None."""
    db.execute("SELECT coa.create_namespace(%s)", (namespace := case.name.replace("/", "_"),))
    db.execute("SELECT coa.load_graph(%s, base => %s, namespace => %s)", (case.data.text(), case.data.iri, namespace))
    arguments = (case.shapes.text(), case.shapes.iri, namespace)
    try:
        report = parse_graph(db.value("SELECT coa.validate_graph(%s, %s, namespace => %s)", arguments))
    except psycopg2.Error as error:
        refused = case.expected == SHT.Failure and error.pgcode in REFUSALS
        return None if refused else f"{error.pgcode} {error.diag.message_primary}"
    if isinstance(case.expected, URIRef):
        return "it should have been refused"
    messages = set(case.manifest.objects(None, SH.resultMessage))
    expected = summary(case.manifest, case.expected, messages)
    actual = summary(report, report.value(None, RDF.type, SH.ValidationReport), messages)
    return None if actual == expected else f"missing {list(expected - actual)}, extra {list(actual - expected)}"


def test_shacl_suite(db, shared, capsys):
    cases = list(read_cases(shared / "suites/shacl", BASE + "manifest.ttl"))
    assert Counter(case.name.split("/")[0] for case in cases) == {"core": 98, "sparql": 22}
    assert set(KNOWN_FAILURES) <= {case.name for case in cases}, "a known failure names no case"
    db.execute("SET statement_timeout = '60s'")
    failures = {case.name: failure(db, case) for case in cases if os.environ.get("COA_CASES", "") in case.name}
    with capsys.disabled():
        for part in ("core", "sparql"):
            passed = [found is None for name, found in failures.items() if name.startswith(part)]
            print(f"\nSHACL {part}: {sum(passed)} of {len(passed)} tests pass", end="")

    surprises = [
        f"{name}: {found or 'passes, but is listed as a known failure'}"
        for name, found in failures.items()
        if (found is None) == (name in KNOWN_FAILURES)
    ]
    if surprises:
        pytest.fail("\n".join(surprises), pytrace=False)

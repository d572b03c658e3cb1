"""The evaluation tests that the manifests list."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from rdflib import RDF, Namespace

from w3c_sparql.terms import parse_graph

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
QT = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-query#")
DAWG = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-dawg#")
# Where the suite's files are said to be. Nothing is fetched.
BASE = "http://suite.example/"


@dataclass(frozen=True)
class Document:
    root: Path
    iri: str

    @property
    def suffix(self):
        return self.iri.rpartition(".")[2]

    def text(self):
        # Some tests depend on their line endings.
        return (self.root / self.iri.removeprefix(BASE)).read_bytes().decode()

    def graph(self):
        return parse_graph(self.text(), self.iri, xml=self.suffix == "rdf")


@dataclass(frozen=True)
class Case:
    name: str
    approved: bool
    query: Document
    dataset: tuple  # Of (graph name or None, Document).
    result: Document
    lax_cardinality: bool


def read_case(root, manifest, graph, entry):
    action = graph.value(entry, MF.action)
    query = Document(root, str(graph.value(action, QT.query)))
    named = set(map(str, graph.objects(action, QT.graphData)))
    named.update(urljoin(query.iri, iri) for iri in re.findall(r"(?i)\bFROM\s+(?:NAMED\s+)?<(.*?)>", query.text()))
    dataset = [(None, Document(root, str(iri))) for iri in sorted(graph.objects(action, QT.data))]
    dataset += [(iri, Document(root, iri)) for iri in sorted(named)]
    return Case(
        name=manifest.removeprefix(BASE).rpartition("/")[0] + "/" + entry.rpartition("#")[2],
        approved=graph.value(entry, DAWG.approval) == DAWG.Approved,
        query=query,
        dataset=tuple(dataset),
        result=Document(root, str(graph.value(entry, MF.result))),
        lax_cardinality=graph.value(entry, MF.resultCardinality) == MF.LaxCardinality,
    )


def read_cases(root, *manifests):
    """The cases of these manifests and of those they include."""
    for manifest in manifests:
        iri = urljoin(BASE, manifest)
        graph = Document(root, iri).graph()
        for included in graph.objects(None, MF.include):
            yield from read_cases(root, *map(str, graph.items(included)))
        for entries in graph.objects(None, MF.entries):
            for entry in graph.items(entries):
                if graph.value(entry, RDF.type) in (MF.QueryEvaluationTest, MF.CSVResultFormatTest):
                    yield read_case(root, iri, graph, entry)

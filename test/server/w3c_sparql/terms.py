"""RDF terms with their exact lexical forms, read by a parser other than coa's."""

import logging
import re
from typing import NamedTuple

import rdflib
from rdflib.plugins.parsers.notation3 import RDFSink, SinkParser

XSD = "http://www.w3.org/2001/XMLSchema#"
BARE_NUMBER = re.compile(r"[+-]?(?:(?P<double>(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+)|(?P<decimal>\d*\.\d+)|(?P<integer>\d+))")

rdflib.NORMALIZE_LITERALS = False
# The suites have ill-typed literals on purpose.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class Term(NamedTuple):
    kind: str  # uri, bnode or literal
    value: str
    datatype: str = ""
    language: str = ""

    def __repr__(self):
        if self.kind != "literal":
            return f"<{self.value}>" if self.kind == "uri" else f"_:{self.value}"
        return repr(self.value) + (f"@{self.language}" if self.language else "^^" + self.datatype.removeprefix(XSD))


def make_term(kind, value, datatype=None, language=None):
    if kind in ("uri", "bnode"):
        return Term(kind, value)
    if language:
        return Term("literal", value, "", language.lower())
    return Term("literal", value, str(datatype or XSD + "string"))


def from_rdflib(node):
    if isinstance(node, rdflib.Literal):
        return make_term("literal", str(node), node.datatype, node.language)
    return Term("bnode" if isinstance(node, rdflib.BNode) else "uri", str(node))


class ExactTurtleParser(SinkParser):
    """rdflib's own would read 01 and +1 as 1."""

    def nodeOrLiteral(self, text, position, found):  # noqa: N802
        number = BARE_NUMBER.match(text, max(self.skipSpace(text, position), position))
        if not number:
            return super().nodeOrLiteral(text, position, found)
        found.append(rdflib.Literal(number[0], datatype=XSD + number.lastgroup))
        return number.end()


def parse_graph(text, base=None, *, xml=False):
    graph = rdflib.Graph()
    if xml:
        return graph.parse(data=text.encode(), format="xml", publicID=base)
    ExactTurtleParser(RDFSink(graph), baseURI=base, turtle=True).loadBuf(text)
    return graph


def triples_of(graph):
    return [tuple(map(from_rdflib, triple)) for triple in graph]

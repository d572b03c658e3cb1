"""Result documents as a boolean, or as Solutions. A graph is read as solutions of s, p and o."""

import csv
import io
import json
from typing import NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree

from rdflib import RDF, Namespace

from w3c_sparql.terms import BARE_NUMBER, XSD, Term, from_rdflib, make_term, parse_graph, triples_of

RS = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/result-set#")
SRX = {"": "http://www.w3.org/2005/sparql-results#"}


class Solutions(NamedTuple):
    variables: set
    rows: list  # Of dictionaries, which leave out what is unbound.


def read_json(text, _base):
    document = json.loads(text)
    if "boolean" in document:
        return document["boolean"]
    rows = [
        {name: make_term(t["type"], t["value"], t.get("datatype"), t.get("xml:lang")) for name, t in row.items()}
        for row in document["results"]["bindings"]
    ]
    return Solutions(set(document["head"]["vars"]), rows)


def read_xml(text, base):
    def term(element):
        kind, value = element.tag.rpartition("}")[2], element.text or ""
        if kind == "uri" and ":" not in value:
            value = urljoin(base, value)
        return make_term(
            kind, value, element.get("datatype"), element.get("{http://www.w3.org/XML/1998/namespace}lang")
        )

    document = ElementTree.fromstring(text.encode())
    if (answer := document.findtext("boolean", namespaces=SRX)) is not None:
        return answer.strip() == "true"
    rows = [{b.get("name"): term(b[0]) for b in row} for row in document.iterfind("results/result", SRX)]
    return Solutions({variable.get("name") for variable in document.iterfind("head/variable", SRX)}, rows)


def read_table(header, lines, term):
    rows = [{name: term(field) for name, field in zip(header, line, strict=True) if field} for line in lines]
    return Solutions(set(header), rows)


def read_csv(text, _base):
    header, *lines = csv.reader(io.StringIO(text, newline=""))
    return read_table(header, lines, lambda field: Term("bnode" if field.startswith("_:") else "literal", field))


def read_tsv(text, base):
    def term(field):
        if field.startswith("_:"):
            return Term("bnode", field)
        if number := BARE_NUMBER.fullmatch(field):
            # The suite spells its data's 1.0E6 as 1.0e6.
            return Term("literal", field.upper(), XSD + number.lastgroup)
        return triples_of(parse_graph(f"<s> <p> {field} .", base))[0][2]

    header, *lines = (line.split("\t") for line in text.splitlines())
    return read_table([name.removeprefix("?") for name in header], lines, term)


def read_graph(text, base, *, xml=False):
    graph = parse_graph(text, base, xml=xml)
    result = graph.value(None, RDF.type, RS.ResultSet)
    if result is None:
        return Solutions(set("spo"), [dict(zip("spo", triple, strict=True)) for triple in triples_of(graph)])
    if (answer := graph.value(result, RS.boolean)) is not None:
        return str(answer) == "true"
    solutions = sorted(graph.objects(result, RS.solution), key=lambda s: int(graph.value(s, RS["index"]) or 0))
    rows = [
        {str(graph.value(b, RS.variable)): from_rdflib(graph.value(b, RS.value)) for b in graph.objects(s, RS.binding)}
        for s in solutions
    ]
    return Solutions(set(map(str, graph.objects(result, RS.resultVariable))), rows)


def read_ntriples(text, base):
    """Line by line, so that a repeated triple shows."""
    graph = read_graph(text, base)
    assert len(graph.rows) == text.count("\n"), "a triple is repeated"
    return graph


# By file extension, each of which sparql_text also takes as a format.
READERS = {
    "srj": read_json,
    "srx": read_xml,
    "csv": read_csv,
    "tsv": read_tsv,
    "ttl": read_graph,
    "nt": read_ntriples,
    "rdf": lambda text, base: read_graph(text, base, xml=True),
}

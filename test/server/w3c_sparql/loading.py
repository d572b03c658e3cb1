"""The ways to make a case's data the dataset of a namespace."""

import re
from collections import defaultdict
from typing import NamedTuple

from w3c_sparql.terms import XSD, triples_of

# The lexical forms that a column of each type gives back unchanged.
DATE = r"[1-9]\d{3}-\d\d-\d\d"
TIME = r"([01]\d|2[0-3]):\d\d:\d\d"
COLUMN_TYPES = [
    ("integer", "bigint", r"0|-?[1-9]\d{0,17}"),
    ("decimal", "numeric", r"-?(0|[1-9]\d*)\.\d*[1-9]"),
    ("double", "float8", r"0\.0E0|-?[1-9]\.(0|\d{0,13}[1-9])E(0|-?[1-9]\d?)"),
    ("boolean", "boolean", r"true|false"),
    ("date", "date", DATE),
    ("dateTime", "timestamp", f"{DATE}T{TIME}"),
    ("dateTime", "timestamptz", f"{DATE}T{TIME}Z"),
]


class Column(NamedTuple):
    sql_type: str
    term_map: str  # With COLUMN for its name.


def store(db, namespace, dataset):
    for graph, document in dataset:
        db.execute(
            "SELECT coa.load_graph(%s, %s, %s, %s, namespace => %s)",
            (document.text(), document.suffix, graph, document.iri, namespace),
        )


def store_and_reason(db, namespace, dataset):
    """The data holds axioms and facts together, so it is both stored and imported as an ontology."""
    store(db, namespace, dataset)
    for _, document in dataset:
        db.execute(
            "SELECT coa.import_ontology(%s, %s, jsonb_build_object('base', %s), %s)",
            (document.text(), document.suffix, document.iri, namespace),
        )


def column_for(term):
    """How a table holds a term, and the value that it holds."""
    if term.kind == "bnode":
        return Column("text", 'rr:column "COLUMN"; rr:termType rr:BlankNode'), term.value
    if term.kind == "uri":
        if parts := re.fullmatch(r"(.*[/#])([A-Za-z0-9_-]+)", term.value):
            return Column("text", f'rr:template "{parts[1]}{{COLUMN}}"'), parts[2]
        return Column("text", 'rr:column "COLUMN"; rr:termType rr:IRI'), term.value
    for datatype, sql_type, canonical in COLUMN_TYPES:
        if term.datatype == XSD + datatype and re.fullmatch(canonical, term.value):
            return Column(sql_type, 'rr:column "COLUMN"'), term.value
    annotation = f'rr:language "{term.language}"' if term.language else f"rr:datatype <{term.datatype}>"
    return Column("text", f'rr:column "COLUMN"; {annotation}'), term.value


def map_tables(db, namespace, dataset):
    """One table for each graph, predicate and pair of column kinds, and an R2RML mapping over them."""
    tables = defaultdict(set)
    for graph, document in dataset:
        for subject, predicate, object_ in triples_of(document.graph()):
            (s_column, s), (o_column, o) = column_for(subject), column_for(object_)
            tables[graph or "", predicate.value, s_column, o_column].add((s, o))
    if not tables:
        return

    db.execute(f"CREATE SCHEMA {namespace}")
    mapping = ["@prefix rr: <http://www.w3.org/ns/r2rml#> ."]
    for number, ((graph, predicate, s, o), rows) in enumerate(sorted(tables.items())):
        table = f"{namespace}.t{number}"
        db.execute(
            f"CREATE TABLE {table} (s {s.sql_type}, o {o.sql_type}, PRIMARY KEY (s, o));"
            f"INSERT INTO {table} VALUES {', '.join(['%s'] * len(rows))}; ANALYZE {table}",
            sorted(rows),
        )
        mapping.append(f"""
            <urn:map:{number}> rr:logicalTable [ rr:tableName "{table}" ];
              rr:subjectMap [ {s.term_map.replace("COLUMN", "s")} {f"; rr:graph <{graph}>" if graph else ""} ];
              rr:predicateObjectMap [
                rr:predicate <{predicate}>; rr:objectMap [ {o.term_map.replace("COLUMN", "o")} ] ] .""")
    db.execute("SELECT coa.import_mapping(%s, namespace => %s)", ("\n".join(mapping), namespace))

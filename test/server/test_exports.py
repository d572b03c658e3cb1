"""The exports are read back by Serd, and the mapping is run as any R2RML processor would run it."""

import gzip
import json
import re
import shutil
from collections import defaultdict

import pytest

from support import run

pytestmark = pytest.mark.skipif(not shutil.which("serdi"), reason="serdi is not installed")

RR = "http://www.w3.org/ns/r2rml#"


def read_turtle(document):
    """The objects of each subject and predicate, as plain strings."""
    graph = defaultdict(list)
    for line in run("serdi", "-i", "turtle", "-o", "ntriples", "-", stdin=document).splitlines():
        subject, predicate, value = (plain(term) for term in line.removesuffix(" .").split(" ", 2))
        graph[subject, predicate].append(value)
    return graph


def plain(term):
    text = term[1 : term.rindex('"' if term[0] == '"' else ">")] if term[0] in '"<' else term
    return json.loads(f'"{text}"')


class Mapping:
    """Just enough of R2RML for induced mappings. A subject is its template's text and values."""

    def __init__(self, database, namespace):
        self.database = database
        self.graph = read_turtle(database.value("SELECT coa.export_mapping(namespace => %s)", [namespace]))

    def all(self, node, name):
        return self.graph.get((node, RR + name), [])

    def one(self, node, *path):
        for name in path:
            (node,) = self.all(node, name)
        return node

    def table(self, triples_map):
        table = self.one(triples_map, "logicalTable")
        return f"({self.one(table, 'sqlQuery')})" if self.all(table, "sqlQuery") else self.one(table, "tableName")

    def subject(self, triples_map, alias):
        parts = re.split(r"\{((?:\\.|[^\\}])*)\}", self.one(triples_map, "subjectMap", "template"))
        parts = [re.sub(r"\\(.)", r"\1", part) for part in parts]
        return " || ".join(f"{alias}.{part}" if i % 2 else f"$q${part}$q$::text" for i, part in enumerate(parts))

    def queries(self, triples_map):
        """Yields each class or predicate with the SQL for its subjects and objects."""
        select, source = f"SELECT {self.subject(triples_map, 'c')}", f"FROM {self.table(triples_map)} AS c"
        for iri in self.all(self.one(triples_map, "subjectMap"), "class"):
            yield "a " + iri.split("#")[1], f"{select}, '' {source}"
        for pair in self.all(triples_map, "predicateObjectMap"):
            name, target = self.one(pair, "predicate").split("#")[1], self.one(pair, "objectMap")
            if self.all(target, "column"):
                yield name, f"{select}, c.{self.one(target, 'column')}::text {source}"
                continue
            parent = self.one(target, "parentTriplesMap")
            conditions = self.all(target, "joinCondition")
            on = " AND ".join(f"c.{self.one(c, 'child')} = p.{self.one(c, 'parent')}" for c in conditions)
            yield name, f"{select}, {self.subject(parent, 'p')} {source} JOIN {self.table(parent)} AS p ON {on}"

    def triples(self):
        found = defaultdict(set)
        for triples_map in [subject for subject, predicate in self.graph if predicate == RR + "logicalTable"]:
            for name, query in self.queries(triples_map):
                found[name] |= {row for row in self.database.rows(query) if None not in row}
        return found


def test_hostile_names_and_comments_stay_text(db):
    comment = '""" . <urn:a> <urn:b> <urn:c> .\r\n\\u0041 \'한글\' \\'
    db.execute(
        r"""
        CREATE SCHEMA "S ""x";
        SET search_path = "S ""x";
        CREATE TABLE "고객" ("{번호}\" integer PRIMARY KEY, "a> . #" text);
        CREATE TABLE notes (code integer UNIQUE, body text);
        CREATE TABLE "Tags;--" (customer_id integer REFERENCES "고객", note_code integer REFERENCES notes (code));
        INSERT INTO "고객" VALUES (1, 'x'), (2, NULL);
        INSERT INTO notes VALUES (NULL, 'same'), (NULL, 'same'), (7, 'seven');
        INSERT INTO "Tags;--" VALUES (1, 7), (1, 7), (2, NULL);
        COMMENT ON TABLE "고객" IS %s;
        SELECT coa.quickstart('S "x', namespace => 'n')""",
        [comment],
    )
    ontology = read_turtle(db.value("SELECT coa.export_ontology()"))
    assert ontology["https://coa.example/n/schema#고객", "http://www.w3.org/2000/01/rdf-schema#comment"] == [comment]
    assert ("urn:a", "urn:b") not in ontology

    triples = Mapping(db, "n").triples()
    customer = "https://coa.example/n/고객/1"
    (seven,) = (note for note, body in triples["body"] if body == "seven")
    assert triples["a"] == {(customer, "x")}
    assert (len(triples["a Note"]), len(triples["a Tag"])) == (3, 3)
    assert triples["tagNote"] == {(customer, seven)}
    assert triples["tagCustomer"] == {(seven, customer)}


@pytest.mark.parametrize("name", ["acme", "chinook", "northwind", "pagila"])
def test_each_row_of_a_real_database_is_one_member_of_its_class(db, shared, name):
    (path,) = (shared / "databases").glob(f"{name}.sql*")
    db.psql(stdin=(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode())
    db.execute("SELECT coa.quickstart(%s)", [name])
    ontology = read_turtle(db.value("SELECT coa.export_ontology()"))
    triples = Mapping(db, name).triples()

    classes = db.rows("SELECT name, iri, format('%I.%I', table_schema, table_name) FROM coa.classes")
    assert len(classes) > 10
    for class_name, iri, table in classes:
        assert (iri, "http://www.w3.org/2000/01/rdf-schema#label") in ontology
        assert len(triples[f"a {class_name}"]) == db.value(f"SELECT count(*) FROM {table}")
    assert db.value("SELECT detail FROM coa.quickstart(%s) WHERE step = 'accept'", [name]).startswith("nothing changed")

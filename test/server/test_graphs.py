"""Stored graphs across connections and dumps, and against another RDF parser."""

import gzip

import psycopg2
import pytest
import rdflib

from w3c_sparql.terms import parse_graph, triples_of

EXPORT = "SELECT line FROM coa.export_graph() AS line ORDER BY line"
OBJECTS = "SELECT o FROM coa.sparql_rows('SELECT ?o { ?s ?p ?o } ORDER BY ?o') AS t(o text)"


@pytest.fixture
def space(db):
    db.execute("SELECT coa.create_namespace('n')")
    return db


def test_a_dump_carries_graphs_and_their_grants(space, new_database):
    space.execute("""
        CREATE ROLE graph_reader LOGIN;
        SELECT coa.grant_access('graph_reader', 'reader'),
          coa.load_graph('_:b <p> "first"@en . <open> { <s> <p> 1.50 } <closed> { <s> <p> 2 }', 'trig'),
          coa.grant_graph('graph_reader', 'open')""")
    restored = new_database(extension=False)
    restored.psql(stdin=space.dump())

    assert restored.column(EXPORT) == space.column(EXPORT)
    assert ['"1.50"' in line for line in restored.connect("graph_reader").column(EXPORT)] == [True]
    assert restored.value("""SELECT coa.load_graph('_:b <p> "first"@en . <new> { <s> <p> 3 }', 'trig')""") == 2
    assert len(restored.column(EXPORT)) == 5


def test_other_connections_see_a_load_once_it_commits(space):
    space.execute("SELECT coa.load_graph('<s> <p> 1 .')")
    reader = space.connect()
    reader.execute("SET lock_timeout = '10s'")
    space.execute("""BEGIN; SELECT coa.load_graph('<s> <q> "new" .', options => '{"replace": true}')""")
    assert reader.column(OBJECTS) == ["1"]
    space.execute("COMMIT")
    assert reader.column(OBJECTS) == ["new"]
    space.execute("SELECT coa.drop_graph()")
    assert reader.column(OBJECTS) == []


def test_a_document_of_several_batches_is_still_a_set(space):
    load = """SELECT coa.load_graph(string_agg(format('<s%s> <p> "%s" .', i % 30, repeat('x', 1000000)), ''))
              FROM generate_series(1, 70) AS i"""
    assert space.value(load) == 30
    assert space.value("SELECT triples FROM coa.graphs") == space.value("SELECT count(*) FROM coa.export_graph()") == 30


def test_a_load_can_be_cancelled(space):
    space.execute("CREATE TABLE document AS SELECT '<s> <p> (' || repeat('1 ', 20000000) || ') .' AS body")
    space.execute("SET statement_timeout = '200ms'")
    with pytest.raises(psycopg2.errors.QueryCanceled):
        space.execute("SELECT coa.load_graph(body) FROM document")
    space.execute("RESET statement_timeout")
    assert space.rows("TABLE coa.graphs") == []


def test_graphs_are_not_kept_in_another_roles_schema(space):
    space.execute("CREATE ROLE squatter; CREATE SCHEMA coa_graphs AUTHORIZATION squatter")
    with pytest.raises(psycopg2.errors.ObjectNotInPrerequisiteState):
        space.execute("SELECT coa.load_graph('')")


def test_dropping_the_extension_does_not_lose_graphs_unasked(space):
    space.execute("SELECT coa.load_graph('<s> <p> 1 .')")
    with pytest.raises(psycopg2.errors.DependentObjectsStillExist):
        space.execute("DROP EXTENSION coa")
    space.execute("DROP EXTENSION coa CASCADE; CREATE EXTENSION coa; SELECT coa.create_namespace('n')")
    assert space.value("SELECT coa.load_graph('<s> <p> 1 .')") == 1


def without_labels(graph):
    return sorted(
        tuple(term._replace(value="") if term.kind == "bnode" else term for term in t) for t in triples_of(graph)
    )


def test_real_ontologies_come_back_as_rdflib_reads_them(space, shared):
    paths = [*shared.glob("suites/ontologies/*.rdf"), *shared.glob("suites/ontologies/prov*.ttl")]
    for path in [*paths, shared / "suites/npd/npd-v2-ql.owl"]:
        text = path.read_text(encoding="utf-8")
        space.execute(
            """SELECT coa.load_graph(%s, %s, base => 'http://b.example/', options => '{"replace": true}')""",
            (text, path.suffix),
        )
        expected = parse_graph(text, "http://b.example/", xml=path.suffix != ".ttl")
        exported = rdflib.Graph().parse(data="\n".join(space.column(EXPORT)) + "\n", format="nt")
        assert without_labels(exported) == without_labels(expected), path.name


def test_ntriples_come_back_line_for_line(space, shared):
    text = gzip.decompress((shared / "suites/bsbm/data/bsbm-100.nt.gz").read_bytes()).decode()
    space.execute("SELECT coa.load_graph(%s, 'ntriples')", (text,))
    expected = {line.replace("^^<http://www.w3.org/2001/XMLSchema#string>", "") for line in text.splitlines()}
    assert sorted(space.column(EXPORT)) == sorted(expected)

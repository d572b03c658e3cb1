"""coa.traverse over rows, terms, imported mappings and stored graphs."""

import json

import psycopg2
import pytest

from ask_support import SHOP

BASE = "https://coa.example/shop/"
EDGES = "SELECT depth, subject_label, predicate_label, object_label, truncated FROM coa.traverse(%s, %s, %s, %s)"


@pytest.fixture(scope="module")
def shop(new_module_database):
    database = new_module_database()
    database.execute(SHOP)
    return database


def walk(session, iri, depth=1, direction="both", **options):
    return session.rows(EDGES, [iri, depth, direction, json.dumps(options)])


def test_rows_nearest_first_and_each_link_once(shop):
    assert walk(shop, BASE + "orders/1", 3) == [
        (1, "order 1", "customer", "Ana", False),
        (2, "order 2", "customer", "Ana", False),
    ]
    assert shop.rows("SELECT subject, subject_type, predicate, object FROM coa.traverse('orders/3')") == [
        (BASE + "orders/3", BASE + "schema#Order", BASE + "schema#customer", BASE + "customers/2")
    ]


def test_direction(shop):
    assert walk(shop, "customers/1", 2, "out") == walk(shop, "orders/1", 2, "in") == []
    assert len(walk(shop, "customers/1", 2, "IN")) == 2


@pytest.mark.parametrize("limit", ["fan_out", "max_edges"])
def test_says_when_it_was_cut_short(shop, limit):
    assert [edge[-1] for edge in walk(shop, "customers/1", **{limit: 1})] == [True]
    assert [edge[-1] for edge in walk(shop, "customers/1", **{limit: 2})] == [False, False]


def test_terms(shop):
    assert (1, "order", "customer", "customer", False) in walk(shop, ":Customer")
    assert walk(shop, ":customer") == [
        (1, "customer", "domain", "order", False),
        (1, "customer", "range", "customer", False),
    ]


def test_a_role_sees_only_what_it_may_read(shop):
    clerk = shop.connect("clerk")
    clerk.execute("SET default_transaction_read_only = on")

    assert walk(shop, "customers/3") != []
    assert walk(clerk, "customers/3") == walk(clerk, "orders/4") == walk(clerk, "orders/99") == []
    assert walk(clerk, ":Payroll") == walk(shop.connect("steward"), "orders/1") == []
    assert {edge[1] for edge in walk(shop, ":Customer")} - {edge[1] for edge in walk(clerk, ":Customer")} == {"salary"}


@pytest.mark.parametrize(
    ("arguments", "sqlstate"),
    [
        ("NULL", "22004"),
        ("''", "22023"),
        ("'orders/1> ?p ?o'", "22023"),
        ("':Custmer'", "42704"),
        ("'orders/1', 0", "22023"),
        ("'orders/1', 6", "22023"),
        ("'orders/1', 1, 'up'", "22023"),
        ("""'orders/1', options => '{"fanout": 1}'""", "22023"),
        ("""'orders/1', options => '{"fan_out": 1001}'""", "22023"),
    ],
)
def test_bad_arguments(shop, arguments, sqlstate):
    with pytest.raises(psycopg2.Error) as raised:
        shop.execute(f"SELECT * FROM coa.traverse({arguments})")
    assert raised.value.pgcode == sqlstate


def test_a_row_with_no_name_goes_by_its_code_and_a_missing_one_draws_a_notice(db):
    db.execute("""
        CREATE TABLE buses (id int PRIMARY KEY, fleet_number text NOT NULL UNIQUE);
        CREATE TABLE trips (id int PRIMARY KEY, bus_id int REFERENCES buses);
        INSERT INTO buses SELECT n, 'BX' || 400 + n FROM generate_series(1, 30) AS n; INSERT INTO trips VALUES (7, 1);
        SELECT coa.quickstart('public')""")
    assert db.rows("SELECT subject_label, object_label FROM coa.traverse('buses/1')") == [("trip 7", "BX401")]
    assert ("trip",) in db.rows("SELECT subject_label FROM coa.traverse('Bus')")
    assert db.value("SELECT answer FROM coa.ask('What is linked to BX401?')") == "The links of BX401 are trip: trip 7."
    assert db.rows("SELECT FROM coa.traverse('BX401')") == []
    assert "does not exist, or you may not read it" in db.connection.notices[-1]


def test_imported_mappings_ontologies_and_stored_graphs(db):
    db.execute("""
        CREATE TABLE staff (id int PRIMARY KEY, name text, boss int);
        INSERT INTO staff VALUES (1, 'Ida', 2), (2, 'Jo', 1);
        SELECT coa.create_namespace('firm');
        SELECT coa.import_mapping($$@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix e: <http://e.example/> .
          e:map rr:logicalTable [rr:tableName "staff"];
            rr:subjectMap [rr:template "http://e.example/p/{id}"; rr:class e:Person];
            rr:predicateObjectMap [rr:predicate e:name; rr:objectMap [rr:column "name"]],
              [rr:predicate e:boss; rr:objectMap [rr:template "http://e.example/p/{boss}"]] .$$);
        SELECT coa.import_ontology(
          '<http://e.example/Person> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <http://e.example/Agent> .');
        SELECT coa.load_graph('<http://e.example/p/2> <http://e.example/wrote> <http://e.example/memo> .',
                              graph => 'http://e.example/notes')""")

    assert sorted(edge[:4] for edge in walk(db, "http://e.example/p/1", 5)) == [
        (1, "Ida", "boss", "Jo"),
        (1, "Jo", "boss", "Ida"),
        (2, "Jo", "wrote", "memo"),
    ]
    assert (1, "Person", "subClassOf", "Agent", False) in walk(db, "http://e.example/Agent")

"""SERVICE, against a server on loopback."""

import gzip
import itertools
import json
import socket

import pytest

from loopback import Reply, namespace_endpoint, results, serving
from sparql_support import SHOP, answers, fails_with, solutions

ITEMS = "https://coa.example/shop/items/"
XSD = "http://www.w3.org/2001/XMLSchema#"
REVIEWS = f"""
    PREFIX : <https://coa.example/shop/schema#>
    <{ITEMS}1> :stars 4 ; :review "sharp"@en .
    <{ITEMS}2> :stars 2.5 ; :review "say \\"no\\" }} #" .
    <{ITEMS}9> :stars 5 ."""


def literal(value, **more):
    return {"type": "literal", "value": value, **more}


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def listed(db, server):
    """Lists a new endpoint with the given reply, and returns its URL."""
    db.execute(SHOP)
    db.execute("SET coa.namespace = shop")

    def add(reply, options=None):
        path = f"/{len(server.routes)}"
        server.routes[path] = reply
        db.execute("SELECT coa.add_endpoint(%s, %s)", [server.url(path), options and json.dumps(options)])
        return server.url(path)

    return add


@pytest.fixture
def reviews(db, listed):
    db.execute("SELECT coa.create_namespace('far'); SELECT coa.load_graph(%s, namespace => 'far')", [REVIEWS])
    return listed(namespace_endpoint(db, "far"))


def test_a_reply_joins_with_tables(db, server, reviews):
    stars = f"SERVICE <{reviews}> {{ ?item :stars ?stars }}"
    buyer = db.connect("buyer")
    assert solutions(buyer, f"SELECT ?name ?stars {{ ?item :name ?name {stars} }} ORDER BY ?stars") == [
        {"name": "saw", "stars": 2.5},
        {"name": "nail", "stars": 4},
    ]
    assert answers(db, f"SELECT (SUM(?stars) AS ?sum) {{ {stars} }}") == [11.5]
    assert answers(db, f"SELECT ?name {{ ?item a :Item ; :name ?name MINUS {{ {stars} }} }}") == ["vice"]
    optional = f"SELECT ?name {{ ?item a :Item ; :name ?name OPTIONAL {{ {stars} }} FILTER(!BOUND(?stars)) }}"
    assert answers(db, optional) == ["vice"]
    server.requests.clear()
    assert answers(db, f"SELECT ?name {{ ?item :name ?name FILTER EXISTS {{ {stars} }} }}") == ["nail", "saw"]
    assert len(server.requests) == 1


def test_base_and_prefixes_travel_with_the_group(db, reviews):
    group = "{ <items/1> ex:stars ?n FILTER(DATATYPE(?n) = xsd:integer) # a comment }\n }"
    query = f"PREFIX ex: <schema#> PREFIX : <urn:other:> SELECT ?n {{ SERVICE <{reviews}> {group} }}"
    assert answers(db, query) == [4]


def test_every_kind_of_term_comes_back(db, listed):
    terms = [
        {"type": "uri", "value": "urn:it's"},
        literal("'); DROP TABLE items; -- $1 \\ 한"),
        literal("chat", **{"xml:lang": "fr"}),
        literal("cat", **{"xml:lang": "en"}),
        literal("007", datatype=XSD + "integer"),
        literal("7", datatype=XSD + "integer"),
        literal("soon", datatype=XSD + "date"),
        literal("x", datatype="urn:type'"),
    ]
    rows = [{"v": term} for term in terms] + [{}, {}]
    document = db.value(
        "SELECT coa.sparql_text(%s, 'json')", [f"SELECT * {{ SERVICE <{listed(results(*rows))}> {{ [] ?p ?v }} }}"]
    )
    assert json.loads(document)["results"]["bindings"] == rows


def test_blank_nodes_of_two_replies_differ(db, listed):
    url = listed(results(*[dict.fromkeys("ab", {"type": "bnode", "value": label}) for label in ("b0", "b0", "b1")]))
    call = f"SERVICE <{url}> {{ ?a ?p ?b }}"
    assert answers(db, f"SELECT (COUNT(DISTINCT ?a) AS ?n) {{ {call} FILTER(?a = ?b) }}") == [2]
    assert answers(db, f"SELECT (COUNT(DISTINCT ?a) AS ?n) {{ {{ {call} }} UNION {{ {call} }} }}") == [4]
    assert solutions(db, f"SELECT * {{ {call} {call} }}") == []


def test_each_run_calls_again(db, listed):
    numbers = itertools.count()
    url = listed(lambda _query: results({"n": literal(str(next(numbers)))}))
    query = f"SELECT ?n {{ SERVICE <{url}> {{ ?s ?p ?n }} }}"
    db.execute("BEGIN READ ONLY")
    assert [answers(db, query) for _ in range(3)] == [["0"], ["1"], ["2"]]
    db.execute("COMMIT; SELECT coa.drop_endpoint(%s)", [url])
    with fails_with("42501"):
        solutions(db, query)


def test_lasting_sql_is_refused(db, server, reviews):
    for call in ("sparql_to_sql(%s)", "create_sparql_view('v', %s)"):
        with fails_with("0A000"):
            db.execute(f"SELECT coa.{call}", [f"SELECT * {{ SERVICE SILENT <{reviews}> {{ ?s ?p ?o }} }}"])
    assert server.requests == []


def test_only_listed_urls_are_called(db, server, reviews):
    for url in (reviews + "/", reviews + "?x", reviews + "#x", reviews[:-1], reviews.replace("http", "HTTP")):
        for pattern in (f"SERVICE <{url}> {{}}", f"SERVICE SILENT <{url}> {{}}", "SERVICE SILENT ?e {}"):
            with fails_with("42501"):
                solutions(db, f"SELECT ?e {{ SERVICE <{reviews}> {{}} {pattern} }}", e=url)
        with fails_with("42501"):
            solutions(db, f"SELECT * {{ VALUES ?e {{ <{reviews}> <{url}> }} SERVICE SILENT ?e {{}} }}")
    assert server.requests == []


def test_variable_endpoints(db, listed):
    first, second = (listed(results({"v": literal(value)})) for value in "12")
    call = "SERVICE ?e { ?s ?p ?v }"
    both = solutions(db, f"SELECT ?e ?v {{ {call} VALUES ?e {{ <{first}> <{second}> }} }} ORDER BY ?v")
    assert both == [{"e": first, "v": "1"}, {"e": second, "v": "2"}]
    assert answers(db, f"SELECT ?v {{ BIND(<{second}> AS ?e) {call} }}") == ["2"]
    assert answers(db, f"SELECT ?v {{ VALUES ?e {{ <{first}> <{second}> }} OPTIONAL {{ {call} }} }}") == ["1", "2"]
    assert answers(db, f"SELECT ?v {{ {call} }}", e=first) == ["1"]
    db.execute("SELECT coa.load_graph(%s)", [f"<urn:a> <urn:at> <{second}> ."])
    assert answers(db, f"SELECT ?v {{ ?a <urn:at> ?e VALUES ?e {{ <{first}> <{second}> }} {call} }}") == ["2"]
    for binding in ("", "?a <urn:at> ?e", f"VALUES ?e {{ <{first}> UNDEF }}"):
        with fails_with("0A000"):
            solutions(db, f"SELECT ?v {{ {binding} {call} }}")


def test_parameters_are_sent_as_values(db, server, reviews):
    def items(group, value):
        return answers(db, f"SELECT ?item {{ SERVICE <{reviews}> {{ {group} }} }}", v=value)

    assert items("{ ?item :stars ?n FILTER(?n>$v) } FILTER('?v' = CONCAT('?', 'v'))", 4) == [f"{ITEMS}9"]
    assert items("?item :review ?v", 'say "no" } #') == [f"{ITEMS}2"]
    assert items("?item :review ?v", literal("sharp", **{"xml:lang": "EN"})) == [f"{ITEMS}1"]
    assert items("?v :stars ?item", {"type": "uri", "value": f"{ITEMS}1"}) == [4]
    assert items("?item :review ?v", "\\u0022 } UNION { ?item ?p ?o } #") == []
    server.requests.clear()
    for sqlstate, group, value in [
        ("0A000", "SELECT ?item ?v { ?item :stars ?v }", 4),
        ("0A000", "?item :stars ?v FILTER BOUND(?v)", 4),
        ("22023", "?v :stars ?item", f"{ITEMS}1"),
        ("22023", "?item :review ?v", literal("x", **{"xml:lang": "en . ?item ?p ?o"})),
        ("22023", "?item :review ?v", literal("x", datatype="urn:a> . ?item ?p <urn:b")),
    ]:
        with fails_with(sqlstate):
            items(group, value)
    assert server.requests == []


ONE = results({"v": literal("é")}).body.replace(b"\\u00e9", "é".encode())


def test_replies_as_servers_send_them(db, listed):
    latin = {"Content-Type": 'application/json; Charset="ISO-8859-1"'}
    for reply in [
        Reply(b"\xef\xbb\xbf" + ONE + b"\r\n"),
        Reply(gzip.compress(ONE), headers={"Content-Encoding": "gzip"}),
        Reply(ONE.decode().encode("latin-1"), headers=latin),
        Reply(ONE, headers=latin),
        Reply([ONE[:20], ONE[20:]]),
        Reply(ONE.replace(b'"literal"', b'"typed-literal", "note": [{"value": 1}]')),
        Reply(ONE.replace(b'"bindings"', b'"distinct": false, "bindings"')),
    ]:
        assert answers(db, f"SELECT ?v {{ SERVICE <{listed(reply)}> {{ ?s ?p ?v }} }}") == ["é"], reply


def test_a_failure_is_an_error_or_if_silent_a_notice(db, server, listed):
    spaces = b" " * (1 << 20)
    types = [{"v": literal("x", datatype=f"urn:type{n}")} for n in range(600)]
    failures = [
        ("38000", "status 500", Reply(b"out of order", 500)),
        ("38000", "status 503", Reply(b"\xff\x00", 503)),
        ("38000", "status 307", Reply(b"", 307, {"Location": server.url("/moved")})),
        ("38000", "invalid at byte", Reply(b"<html>")),
        ("38000", "invalid at byte", Reply(b"")),
        ("38000", "invalid at byte", Reply(ONE[:-1])),
        ("38000", "no list of bindings", Reply(b'{"boolean": true}')),
        ("38000", "not a JSON object", Reply(b"[]")),
        ("38000", "levels deep", Reply(b'{"head": ' + b"[" * 1000000)),
        ("38000", "wrong JSON type", results({"v": literal(1)})),
        ("38000", "unknown type", results({"v": {"type": "other", "value": ""}})),
        ("38000", "NUL", results({"v": literal("a\0b")})),
        ("38000", "not text", Reply(ONE.decode().encode("latin-1"))),
        ("08006", "could not get a reply", Reply(ONE, headers={"Content-Length": 999})),
        ("54000", "bytes", Reply(b"", headers={"Content-Length": 1 << 40})),
        ("54000", "bytes", Reply(itertools.repeat(spaces))),
        ("54000", "bytes", Reply(gzip.compress(spaces * 33, 1), headers={"Content-Encoding": "gzip"})),
        ("54000", "50000 solutions", results(*[{}] * 50001)),
    ]
    for sqlstate, reason, reply in failures:
        url = listed(reply)
        with fails_with(sqlstate) as caught:
            solutions(db, f"SELECT ?v {{ SERVICE <{url}> {{ ?s ?p ?v }} }}")
        assert url in str(caught.value)
        assert reason in str(caught.value)
        silent = f"SELECT ?name ?v {{ <items/1> :name ?name SERVICE SILENT <{url}> {{ ?s ?p ?v }} }}"
        assert solutions(db, silent) == [{"name": "nail", "v": None}]
        assert reason in db.connection.notices.pop()
    assert "/moved" not in dict(server.requests)
    with fails_with("54000"):
        solutions(db, f"SELECT ?v {{ SERVICE <{listed(results(*types))}> {{ ?s ?p ?v }} }}")


def test_the_largest_reply(db, listed):
    url = listed(results(*[{"item": {"type": "uri", "value": f"{ITEMS}{n}"}} for n in range(50000)]))
    assert answers(db, f"SELECT ?name {{ ?item :name ?name SERVICE <{url}> {{ ?item ?p [] }} }}") == [
        "nail",
        "saw",
        "vice",
    ]


@pytest.mark.usefixtures("listed")
def test_a_closed_port(db):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        db.execute("SELECT coa.add_endpoint(%s)", [url])
        with fails_with("08006"):
            solutions(db, f"ASK {{ SERVICE <{url}> {{}} }}")


def test_a_hang_ends_at_either_timeout(db, server, listed):
    with fails_with("08006"):
        solutions(db, f"ASK {{ SERVICE <{listed(server.hang, {'timeout_ms': 100})}> {{}} }}")
    url = listed(server.hang)
    db.execute("SET statement_timeout = 200")
    with fails_with("57014"):
        solutions(db, f"ASK {{ SERVICE SILENT <{url}> {{}} }}")
    db.execute("RESET statement_timeout")
    assert answers(db, f"SELECT ?v {{ SERVICE <{listed(Reply(ONE))}> {{ ?s ?p ?v }} }}") == ["é"]


def test_only_a_superuser_changes_the_list(db, server, reviews):
    buyer = db.connect("buyer")
    for function in ("add_endpoint", "drop_endpoint"):
        with fails_with("42501"):
            buyer.execute(f"SELECT coa.{function}(%s)", [reviews])
    db.execute("CREATE ROLE stranger LOGIN")
    assert buyer.column("SELECT url FROM coa.endpoints") == [reviews]
    assert db.connect("stranger").column("SELECT url FROM coa.endpoints") == []
    for sqlstate, url, options in [
        ("22004", None, None),
        ("22023", reviews.replace("http", "ftp"), None),
        ("22023", reviews.replace("//", "//me:secret@"), None),
        ("22023", reviews + " ", None),
        ("22023", reviews, '{"timeout_ms": 0}'),
        ("22023", reviews, '{"timeout": 5}'),
    ]:
        with fails_with(sqlstate):
            db.execute("SELECT coa.add_endpoint(%s, %s)", [url, options])
    with fails_with("42704"):
        db.execute("SELECT coa.drop_endpoint(%s)", [server.url("/other")])


def test_the_list_survives_a_dump(db, new_database, reviews):
    db.execute("""SELECT coa.add_endpoint(%s, '{"timeout_ms": 30000}')""", [reviews])
    restored = new_database(extension=False)
    restored.psql(stdin=db.dump())
    assert restored.rows("SELECT url, timeout_ms FROM coa.endpoints") == [(reviews, 30000)]

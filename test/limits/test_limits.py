"""`make test-limits`: the limits of docs/limits.md, just below and far above, in a backend with 3 GB of memory."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psycopg2
import pytest
from psycopg2.extensions import QuotedString

from loopback import results, serving

KB, MB = 1 << 10, 1 << 20
CAP = 3072 * MB
PATIENT = '{"timeout_ms": 300000}'
PREFIXES = """
    @prefix : <https://coa.example/s/schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
    @prefix rr: <http://www.w3.org/ns/r2rml#> ."""
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">{}</rdf:RDF>'


@dataclass
class Limit:
    value: int
    statement: Callable[[int], str]  # With input of about that size.
    state: str = "5400[01]"
    far: int = 50  # Times the limit.
    setup: Callable[[int], str] = lambda _: "SELECT"


def call(function, *arguments):
    quoted = (each if isinstance(each, Sql) else str(QuotedString(each)) for each in arguments)
    return f"SELECT count(*) FROM coa.{function}({', '.join(quoted)})"


class Sql(str):
    """An argument that the server computes, so that the statement's own text takes none of the memory."""


def padded(text, size):
    # The subquery keeps the planner from making a constant of it, which it would copy.
    return Sql(f"{QuotedString(text)} || repeat(repeat(' ', 1000), (SELECT {size // 1000}))")


def each(template, count, separator=" "):
    return separator.join(template.replace("#", str(i)).replace("@@", str(i + 1)) for i in range(count))


def array(template, count):
    return "{" + each(f'"{template}"', count, ",") + "}"


def nested(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


def sparql(pattern, prologue=""):
    return call("sparql", f"{prologue} SELECT ?a {{ {pattern} }}")


def regex(pattern):
    return sparql(f'?s :name ?a FILTER REGEX(?a, "{pattern}")')


def xml(body, doctype=""):
    return call("load_graph", doctype + RDF.format(body), "rdfxml")


def shapes(text):
    return call("violations", f"{PREFIXES} :s0 sh:targetClass :Item . {text}")


def mapping(table='rr:tableName "s.items"', rest=""):
    subject = 'rr:subjectMap [ rr:template "urn:x:{id}" ; rr:class :Thing ]'
    return f"{PREFIXES} :map rr:logicalTable [ {table} ] ; {subject} {rest} ."


def formula(expression):
    return call("query_metrics", "{" + json.dumps(expression) + "}")


def ask(**options):
    return call("ask", "How many items are there?", json.dumps(options))


def osi(extra):
    return f"semantic_model: [{{name: m, datasets: [{{name: items, source: s.items}}]}}]\nextra: {extra}\n"


def star(count):
    """A table that refers to so many others."""
    return f"""
        CREATE SCHEMA star; {each("CREATE TABLE star.d# (id integer PRIMARY KEY, v integer);", count)}
        CREATE TABLE star.facts (id integer PRIMARY KEY, {each("d#_id integer REFERENCES star.d#", count, ",")});
        SELECT coa.quickstart('star'); SET LOCAL coa.namespace = star"""


LIMITS = {
    "query text": Limit(4 * MB, lambda n: sparql(f"?s :id ?a VALUES ?a {{ {each('1000000#', n // 14)} }}"), far=10),
    "query terms": Limit(
        64 * MB, lambda n: sparql(f"VALUES ?a {{ {each('p:#', n // 10000)} }}", f"PREFIX p: <urn:{'x' * 9990}>")
    ),
    "nested groups": Limit(128, lambda n: sparql(nested("{", "?s :id ?a", "}", n)), far=5000),
    "nested brackets": Limit(128, lambda n: sparql(f"BIND({nested('(', '1', ')', n - 2)} AS ?a)"), far=5000),
    "nested calls": Limit(128, lambda n: sparql(f"?s :id ?i BIND({nested('ABS(', '?i', ')', n - 2)} AS ?a)")),
    "nested conditions": Limit(
        128, lambda n: sparql(f"?s :id ?i BIND({nested('IF(?i > 1, 0.5, ', '?i', ')', n - 2)} AS ?a)")
    ),
    "nested paths": Limit(128, lambda n: sparql(f"?s {nested('(', ':parent', ')?', n - 2)} ?a")),
    "nested repetitions": Limit(6, lambda n: sparql(f"?s {nested('(', ':parent', ')+', n)} ?a"), far=20),
    "parts of the SQL": Limit(
        8, lambda n: sparql(f"?s :id ?i BIND({nested('IF(', '?i', ' > 1, ?i, 0.5)', n)} AS ?a)"), far=15
    ),
    "nested exists": Limit(
        128, lambda n: sparql("?s :id ?a " + nested("FILTER EXISTS { ?s :id ?a ", "", "}", n // 2 - 1))
    ),
    "chain of arithmetic": Limit(1020, lambda n: sparql(f"?s :id ?i BIND(?i {'+ ?i ' * n} AS ?a)")),
    "chain of OPTIONAL": Limit(2000, lambda n: sparql(f"?s :id ?a {each('OPTIONAL { ?s :name ?v# }', n)}")),
    "chain of MINUS": Limit(1020, lambda n: sparql(f"?s :id ?a {each('MINUS { ?s :id 1# }', n)}")),
    "triple patterns": Limit(2000, lambda n: sparql(f"?s :id ?a . {each('?s :name ?v# .', n)}")),
    "alternatives": Limit(4000, lambda n: sparql(each("{ ?s ?p ?a FILTER(?a != #) }", n // 6, " UNION ")), far=2),
    "result document": Limit(
        512 * MB,
        lambda n: call("sparql_text", "SELECT ?a { ?s :name ?a . ?t a :Item }", "csv"),
        far=4,
        setup=lambda n: (
            f"""UPDATE s.items SET name = repeat('x', {MB});
                            INSERT INTO s.items (id) SELECT generate_series(2, {n // MB})"""
        ),
    ),
    "regex length": Limit(32 * KB, lambda n: regex("a" * n + "+"), "2201B"),
    "regex nesting": Limit(40, lambda n: regex(nested("(", "a", ")", n)), "2201B", far=400),
    "regex escapes": Limit(1000, lambda n: regex(r"\\w" * n), "2201B", far=10),
    "regex backtracking": Limit(
        64 * MB,
        lambda n: regex("^(a|b)*\\\\1c"),
        far=20,
        setup=lambda n: f"UPDATE s.items SET name = repeat('a', {n // 64})",
    ),
    "result of REPLACE": Limit(
        256 * MB,
        lambda n: sparql(f'?s :name ?n BIND(STRLEN(REPLACE(?n, "x", "{"y" * KB}")) AS ?a)'),
        setup=lambda n: f"UPDATE s.items SET name = repeat('x', {n // KB})",
    ),
    "endpoint URL": Limit(2000, lambda n: call("add_endpoint", "http://unused.invalid/".ljust(n, "x"))),
    "RDF document": Limit(512 * MB, lambda n: call("load_graph", padded("<urn:a> <urn:b> 1 .", n)), far=1.2),
    "Turtle nesting": Limit(
        250, lambda n: call("load_graph", f"<urn:a> <urn:b> {nested('[ <urn:b> ', '1', ']', n)} ."), far=5000
    ),
    "XML nesting": Limit(250, lambda n: xml(nested("<x:a><x:b>", "", "</x:b></x:a>", n // 2)), far=5000),
    "datatypes": Limit(200, lambda n: call("load_graph", each('<urn:a> <urn:b> "1"^^<urn:t#> .', n))),
    "stored graphs": Limit(
        500, lambda n: call("load_graph", each("<urn:a> <urn:b> 1 <urn:g#> .\n", n).replace(" 1 ", ' "1" '), "nquads")
    ),
    "graph IRI": Limit(
        2000, lambda n: call("load_graph", "<urn:a> <urn:b> 1 .", "turtle", "urn:".ljust(n, "x")), "42622"
    ),
    "XML attributes": Limit(5000, lambda n: xml("<x:a " + each('x:p#="1"', n) + "/>")),
    "XML entities": Limit(
        MB,
        lambda n: xml(f"<x:a><x:b>{'&e;' * (n // 10000)}</x:b></x:a>", f'<!DOCTYPE r [<!ENTITY e "{"x" * 10000}">]>'),
        far=5000,
    ),
    "mapping": Limit(64 * MB, lambda n: call("import_mapping", padded(mapping(), n)), far=8),
    "mapping constant": Limit(
        2000, lambda n: call("import_mapping", mapping().replace(":Thing", f"<{'urn:'.ljust(n, 'x')}>"))
    ),
    "mapping query": Limit(
        MB,
        lambda n: call(
            "import_mapping",
            mapping(f'rr:sqlQuery "SELECT id FROM s.items WHERE id IN ({each("1000000#", n // 14, ",")})"'),
        ),
        far=20,
    ),
    "shapes graph": Limit(
        64 * MB, lambda n: call("violations", padded(f"{PREFIXES} :s0 sh:targetClass :Item .", n)), far=8
    ),
    "nested shapes": Limit(64, lambda n: shapes(each(":s# sh:node :s@@ .", n) + f":s{n} sh:class :Item .")),
    "shapes": Limit(10000, lambda n: shapes(each(":s0 sh:property [ sh:path :id ; sh:maxInclusive @@ ] .", n)), far=10),
    "steps of a path": Limit(
        1000, lambda n: shapes(f":s0 sh:property [ sh:path [ sh:alternativePath ({':id ' * n}) ] ; sh:minCount 1 ] .")
    ),
    "guarded text": Limit(
        MB, lambda n: call("run_sql", f"SELECT id FROM s.items WHERE id IN ({each('1000000#', n // 14, ',')})"), far=20
    ),
    "guarded operators": Limit(1000, lambda n: call("run_sql", f"SELECT id {'+ id ' * n} FROM s.items"), far=150),
    "guarded unions": Limit(1000, lambda n: call("run_sql", each("SELECT #", n, " UNION ALL ")), far=40),
    "guarded rows": Limit(1000000, lambda n: call("run_sql", f"SELECT generate_series(1, {n})", PATIENT)),
    "guarded bytes": Limit(
        256 * MB,
        lambda n: call("run_sql", f"SELECT name FROM s.items, generate_series(1, {n // MB})", PATIENT),
        setup=lambda _: f"UPDATE s.items SET name = repeat('x', {MB})",
    ),
    "namespace name": Limit(63, lambda n: call("create_namespace", "x" * n), "42622"),
    "base IRI": Limit(500, lambda n: call("create_namespace", "other", "http://x/".ljust(n, "x"))),
    "description": Limit(MB, lambda n: call("annotate", "items", "word " * (n // 5))),
    "synonyms": Limit(MB, lambda n: call("annotate", "items", "", array("word 10000#", n // 20)), far=10),
    "edit": Limit(
        MB,
        lambda n: call("edit_proposal", Sql("coa.induce()"), "Item", json.dumps({"description": "x" * n})),
        setup=lambda _: "ALTER TABLE s.items ADD more text; SELECT coa.scan(); SELECT coa.approve_all()",
    ),
    "new name": Limit(200, lambda n: call("rename_term", "Item", "X" * n), "42602"),
    "key columns": Limit(
        32,
        lambda n: call("set_key", "wide", array("c#", n)),
        "54011",
        far=10,
        setup=lambda n: f"CREATE TABLE s.wide ({each('c# integer', n, ',')}); SELECT coa.scan()",
    ),
    "metric name": Limit(63, lambda n: call("create_metric", "m" * n, "count(items)"), "42622"),
    "metric synonyms": Limit(
        1000, lambda n: call("create_metric", "m", "count(items)", Sql("NULL"), Sql("NULL"), array("x" * 190 + "#", n))
    ),
    "expression text": Limit(64 * KB, lambda n: formula(f"count(items.name || '{'x' * n}')")),
    "expression parts": Limit(
        4000, lambda n: formula(f"count(items.id) FILTER (WHERE id IN ({each('#', n // 2 - 10, ',')}))")
    ),
    "expression nesting": Limit(500, lambda n: formula(f"sum(items.id {'+ 1 ' * n})")),
    "nested formulas": Limit(
        64, lambda n: each("SELECT coa.create_metric('m@@', 'm# + 1');", n - 1) + formula(f"m{n - 1}")
    ),
    "uses of metrics": Limit(
        2000, lambda n: call("query_metrics", array(f"m0 {'+ m0 ' * (n // 20 - 1)} AS a#", 20)), far=4
    ),
    "metric columns": Limit(500, lambda n: call("query_metrics", array("sum(items.id + #) AS a#", n))),
    "metric joins": Limit(
        200, lambda n: call("query_metrics", "{count(facts.id)}", array("d#.v", n)), far=2, setup=star
    ),
    "rollup name": Limit(63, lambda n: call("create_rollup", "r" * n, "{m0}"), "42622"),
    "window": Limit(
        100000,
        lambda n: call(
            "query_metrics",
            array(f"rolling(m0, '{n} days')", 1),
            "{metric_time:day}",
        ),
        "22023",
    ),
    "question": Limit(4000, lambda n: call("ask", ("items of " * n)[:n]), far=5000),
    "options of ask": Limit(4 * MB, lambda n: ask(history=["How many items? " * 60] * (n // 1000)), far=20),
    "dimension values": Limit(1000, lambda n: ask(dimensions={"items.name": each("v#", n).split()})),
    "selection": Limit(1000, lambda n: ask(selection=each("https://coa.example/s/items/#", n).split())),
    "verified question": Limit(400, lambda n: call("verify_question", "x" * n, "SELECT 1")),
    "verified query": Limit(64 * KB, lambda n: call("verify_question", "What is it?", f"SELECT '{'x' * n}' AS x")),
    "conversation title": Limit(1000, lambda n: call("create_conversation", "x" * n)),
    "prompt": Limit(64 * KB, lambda n: call("set_prompt", Sql("(SELECT min(name) FROM coa.prompts)"), "x" * n)),
    "unfinished jobs": Limit(
        100, lambda n: each("""SELECT coa.scan('{"background": true, "sample_rows": 10#}');""", n), far=2
    ),
    "document file": Limit(64 * MB, lambda n: call("add_document", "a.html", padded("<p>word</p>", n)), far=8),
    "document text": Limit(
        16 * MB, lambda n: call("add_document", "a.txt", ("word " * 199 + "end\n\n") * (n // 1000)), far=3
    ),
    "paragraphs": Limit(300000, lambda n: call("add_document", "a.txt", "word\n\n" * n), far=8),
    "headings": Limit(30000, lambda n: call("add_document", "a.md", "# Title\n\nword\n\n" * n), far=4),
    "HTML nesting": Limit(
        1000, lambda n: call("add_document", "a.html", nested("<div>", "word", "</div>", n)), far=1000
    ),
    "document name": Limit(1000, lambda n: call("add_document", "x" * n, "word"), "42622"),
    "search": Limit(4000, lambda n: call("search", each("w#", n)[:n]), setup=lambda _: call("add_document", "a", "w1")),
    "declarations text": Limit(
        MB, lambda n: call("define_action", f"object_types: [{{name: Item, description: {'x' * n}}}]")
    ),
    "declarations": Limit(
        1000, lambda n: call("define_action", f"object_types: [{each('{name: T#, class: Item}', n, ',')}]"), far=30
    ),
    "entries of a declaration": Limit(
        100,
        lambda n: call("define_action", f"object_types: [{{name: Item}}, {{name: All, includes: [{'Item,' * n}]}}]"),
    ),
    "metric document": Limit(16 * MB, lambda n: call("import_metrics", osi("x" * n)), far=10),
    "metric document values": Limit(1000000, lambda n: call("import_metrics", osi(f"[{'1,' * n}]")), far=7),
    "metric document nesting": Limit(64, lambda n: call("import_metrics", osi(nested("[", "", "]", n))), far=5000),
}


@pytest.fixture(scope="module")
def database(new_module_database):
    db = new_module_database()
    db.execute("""
        CREATE SCHEMA s;
        CREATE TABLE s.items (id integer PRIMARY KEY, name text, day date, parent_id integer REFERENCES s.items);
        INSERT INTO s.items VALUES (1, 'a', '2024-01-01', 1);
        SELECT coa.quickstart('s');
        SELECT coa.create_metric('m0', 'count(items.id)', 'items.day')""")
    return db


@pytest.fixture
def capped(database, request):
    """Runs a statement in a new backend, and prints what it took. All is rolled back."""
    session = database.connect()
    session.execute("BEGIN; SET coa.namespace = s; SET statement_timeout = '4min'")
    process = Path(f"/proc/{session.value('SELECT pg_backend_pid()')}")
    subprocess.run(
        ["prlimit", "--pid", process.name, f"--data={CAP}"],
        check=True,
        user=process.stat().st_uid,
        group=process.stat().st_gid,
    )

    def seconds():
        return sum(map(int, (process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def run(statement, setup="SELECT"):
        session.execute(setup)
        start = seconds()
        try:
            session.execute(statement)
        finally:
            peak = int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1])
            print(f"\n{seconds() - start:6.2f} s of CPU, {peak // KB:5} MB at most: {request.node.name} ", end="")

    yield run
    session.close()


def just_below(value):
    return value - max(1, value // 50)


@pytest.mark.parametrize("name", LIMITS)
def test_below(capped, name):
    limit = LIMITS[name]
    capped(limit.statement(just_below(limit.value)), limit.setup(just_below(limit.value)))


@pytest.mark.parametrize("name", LIMITS)
def test_above(capped, name):
    limit = LIMITS[name]
    size = int(limit.value * limit.far)
    with pytest.raises(psycopg2.Error) as refusal:
        capped(limit.statement(size), limit.setup(size))
    assert re.fullmatch(limit.state, refusal.value.pgcode or ""), str(refusal.value)[:300]
    assert "stack depth" not in refusal.value.diag.message_primary


def solutions(count, variables):
    return results(*({name: {"type": "literal", "value": f"{name}{i}"} for name in variables} for i in range(count)))


# The limit, the variables, and the reply.
REPLIES = {
    "bytes": (32 * MB, "a", lambda n: results(*[{"a": {"type": "literal", "value": "x" * MB}}] * (n // MB))),
    "solutions": (50000, "a", lambda n: solutions(n, "a")),
    "values": (250000, "abcdefghij", lambda n: solutions(n // 10, "abcdefghij")),
}


@pytest.mark.parametrize("name", REPLIES)
@pytest.mark.parametrize("side", ["below", "above"])
def test_service_reply(capped, name, side):
    value, variables, reply = REPLIES[name]
    with serving() as server:
        server.routes["/"] = reply(just_below(value) if side == "below" else 2 * value)
        query = sparql(f"SERVICE <{server.url('/')}> {{ [] :p ?{', ?'.join(variables)} }}")
        listing = call("add_endpoint", server.url("/"), PATIENT)
        if side == "below":
            capped(query, listing)
        else:
            with pytest.raises(psycopg2.errors.ProgramLimitExceeded):
                capped(query, listing)

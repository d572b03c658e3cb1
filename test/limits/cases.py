"""A statement for each limit of docs/limits.md that refuses input."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from statements import (
    KB,
    MB,
    PATIENT,
    PREFIXES,
    WORD_PARAGRAPH,
    Sql,
    action,
    array,
    ask,
    assertion,
    call,
    crossed_mapping,
    dbt_models,
    described_alike,
    described_columns,
    each,
    formula,
    limited,
    mapping,
    nested,
    osi,
    owned_by,
    padded,
    proposal,
    regex,
    shapes,
    shared_template,
    sparql,
    spilling,
    star,
    template,
    traverse,
    with_like_parameters,
    word_body,
    xml,
)

LONG_NAME = f"UPDATE s.items SET name = repeat('x', {MB})"
SHORT_NAME = "sh:path :name ; sh:maxLength 1"


@dataclass
class Limit:
    value: int
    statement: Callable[[int], str]  # With input of about that size.
    state: str = "5400[01]"
    far: int = 50  # Times the limit.
    setup: Callable[[int], str] = lambda _: "SELECT"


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
    "properties of a path": Limit(2000, lambda n: sparql(f"?s ({each(':parent', n, '|')})? ?a")),
    "nested repetitions": Limit(6, lambda n: sparql(f"?s {nested('(', ':parent', ')+', n)} ?a"), far=20),
    "parts of the SQL": Limit(
        8, lambda n: sparql(f"?s :id ?i BIND({nested('IF(', '?i', ' > 1, ?i, 0.5)', n)} AS ?a)"), far=15
    ),
    "nested exists": Limit(
        128, lambda n: sparql("?s :id ?a " + nested("FILTER EXISTS { ?s :id ?a ", "", "}", n // 2 - 1))
    ),
    "chain of sums": Limit(1000, lambda n: sparql(f"?s :id ?i BIND(?i {'+ ?i ' * n} AS ?a)")),
    "chain of quotients": Limit(1000, lambda n: sparql(f"?s :id ?i BIND(?i {'/ ?i ' * n} AS ?a)")),
    "chain in a filter": Limit(1000, lambda n: sparql(f"?s :id ?a FILTER(?a {'* 1e0 ' * n} > 0)")),
    "arguments of CONCAT": Limit(
        1000, lambda n: sparql(f"?s :name ?n BIND(CONCAT({each('?n', n, ',')}) AS ?a)"), far=400
    ),
    "arguments of COALESCE": Limit(1000, lambda n: sparql(f"?s :id ?i BIND(COALESCE({each('# / ?i', n, ',')}) AS ?a)")),
    "chain of BIND": Limit(2500, lambda n: sparql(f"?s :id ?a {each('BIND(?a + # AS ?v#) OPTIONAL {}', n // 2)}")),
    "chain of joins": Limit(2500, lambda n: sparql(each("?s :id ?a OPTIONAL {}", n // 2))),
    "chain of OPTIONAL": Limit(2000, lambda n: sparql(f"?s :id ?a {each('OPTIONAL { ?s :name ?v# }', n)}")),
    "chain of MINUS": Limit(2000, lambda n: sparql(f"?s :id ?a {each('MINUS { ?s :id 1# }', n)}")),
    "triple patterns": Limit(2000, lambda n: sparql(f"?s :id ?a . {each('?s :name ?v# .', n)}")),
    "alternatives": Limit(4000, lambda n: sparql(each("{ ?s ?p ?a FILTER(?a != #) }", n // 6, " UNION ")), far=2),
    "unnamed things": Limit(
        7, lambda n: sparql(f"?a :owner ?o . {each('?o :owner ?p# .', n)}"), setup=lambda _: owned_by("Item")
    ),
    "steps to unnamed things": Limit(
        14,
        lambda n: sparql(f"?a :owner ?p0 . {each('?p# :owner ?p@@ .', n)}"),
        far=140,
        setup=lambda _: owned_by("Firm", "Person"),
    ),
    "result document": Limit(
        512 * MB,
        lambda n: call("sparql_text", "SELECT ?a { ?s :name ?a . ?t a :Item }", "csv"),
        far=4,
        setup=lambda n: f"{LONG_NAME}; INSERT INTO s.items (id) SELECT generate_series(2, {n // MB})",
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
    "XML entities in a large document": Limit(
        21 * MB,
        lambda n: xml(
            f"<x:a><x:b>{'&e;' * (n // 10000)}</x:b></x:a>{' ' * MB}", f'<!DOCTYPE r [<!ENTITY e "{"x" * 10000}">]>'
        ),
    ),
    "ontology": Limit(512 * MB, lambda n: call("import_ontology", padded(f"{PREFIXES} :A a owl:Class .", n)), far=1.2),
    "nesting of an ontology": Limit(
        250,
        lambda n: call(
            "import_ontology", f"{PREFIXES} :A a owl:Class ; rdfs:seeAlso {nested('[ rdfs:seeAlso ', '1', ']', n)} ."
        ),
        far=5000,
    ),
    "mapping": Limit(64 * MB, lambda n: call("import_mapping", padded(mapping(), n)), far=8),
    "mapping constant": Limit(
        2000, lambda n: call("import_mapping", mapping().replace(":Thing", f"<{'urn:'.ljust(n, 'x')}>"))
    ),
    "mapping written out": Limit(
        64 * MB,
        lambda n: crossed_mapping(100, n // 30000),
    ),
    "shared nodes of a mapping": Limit(64 * MB, lambda n: shared_template(n // 200000)),
    "nesting of a mapping's query": Limit(
        1000,
        lambda n: call("import_mapping", mapping(f'rr:sqlQuery "SELECT id {"+ 1 " * n} AS id FROM s.items"')),
        far=150,
    ),
    "parts of a template": Limit(
        500,
        lambda n: sparql("?a a :Thing"),
        far=400,
        setup=lambda n: call("import_mapping", mapping().replace("{id}", "{id}/" * n)),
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
    "SHACL report": Limit(
        256 * MB,
        lambda _: call("validate_graph", f"{PREFIXES} :s0 sh:targetClass :Item ; sh:property [ {SHORT_NAME} ] ."),
        setup=lambda n: f"INSERT INTO s.items SELECT generate_series(2, {n // 10400}), repeat('x', 10000)",
        far=10,
    ),
    "guarded text": Limit(
        MB, lambda n: call("run_sql", f"SELECT id FROM s.items WHERE id IN ({each('1000000#', n // 14, ',')})"), far=20
    ),
    "guarded operators": Limit(1000, lambda n: call("run_sql", f"SELECT id {'+ id ' * n} FROM s.items"), far=150),
    "guarded unions": Limit(1000, lambda n: call("run_sql", each("SELECT #", n, " UNION ALL ")), far=40),
    "guarded joins": Limit(
        1000,
        lambda n: call(
            "run_sql", f"SELECT 1 FROM s.items {each('LEFT JOIN s.items AS t# ON t#.id = items.id', n)}", PATIENT
        ),
        far=15,
    ),
    "guarded rows": Limit(1000000, lambda n: call("run_sql", f"SELECT generate_series(1, {n})", PATIENT)),
    "guarded bytes": Limit(
        256 * MB,
        lambda n: call("run_sql", f"SELECT name FROM s.items, generate_series(1, {n // MB})", PATIENT),
        setup=lambda _: LONG_NAME,
    ),
    "temporary files": Limit(4096 * MB, spilling, "53400", setup=lambda _: LONG_NAME),
    "a lower limit on temporary files": Limit(
        64 * MB, spilling, "53400", setup=lambda _: f"{LONG_NAME}; SET temp_file_limit = '64MB'"
    ),
    "namespace name": Limit(63, lambda n: call("create_namespace", "x" * n), "42622"),
    "base IRI": Limit(500, lambda n: call("create_namespace", "other", "http://x/".ljust(n, "x"))),
    "description": Limit(MB, lambda n: call("annotate", "items", "word " * (n // 5))),
    "synonyms": Limit(MB, lambda n: call("annotate", "items", "", array("word 10000#", n // 20)), far=10),
    "meanings": Limit(
        MB,
        lambda n: call("annotate", "items.name", "", "{}", json.dumps({f"{i:08}": "word" for i in range(n // 20)})),
        far=10,
    ),
    "words to induce": Limit(64 * MB, lambda _: call("induce"), far=10, setup=lambda n: described_columns(n // MB)),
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
    "template parameters": Limit(64 * KB, lambda n: template({"type": "string", "default": "x" * n})),
    "template arguments": Limit(
        64 * KB, lambda n: call("run_template", "t", json.dumps({"p": "x" * n})), setup=lambda _: template("string")
    ),
    "template description": Limit(10000, lambda n: template("string", "x" * n)),
    "listed predicates": Limit(1000, lambda n: limited(predicates=each("urn:p#", n).split())),
    "listed graphs": Limit(1000, lambda n: limited(graphs=each("urn:g#", n).split())),
    "statement": Limit(64 * KB, lambda n: assertion("x" * n)),
    "triples of a statement": Limit(1000, lambda n: assertion(f"<items/1> <urn:p> {each('#', n, ',')} ."), far=8),
    "evidence": Limit(
        100, lambda n: assertion(evidence=[{"url": f"https://example.org/{i}", "quote": "Q"} for i in range(n)])
    ),
    "quote": Limit(10000, lambda n: assertion(evidence=[{"url": "https://example.org/", "quote": "Q" * n}]), "22023"),
    "IRI in about": Limit(2000, lambda n: assertion(about=["urn:".ljust(n, "x")])),
    "about": Limit(100, lambda n: assertion(about=each("urn:x:#", n).split())),
    "run of an assertion": Limit(200, lambda n: assertion(run="x" * n), "22023"),
    "model of an assertion": Limit(200, lambda n: assertion(model="x" * n), "22023"),
    "prompt of an assertion": Limit(200, lambda n: assertion(prompt="x" * n), "22023"),
    "prompt version of an assertion": Limit(200, lambda n: assertion(prompt_version="x" * n), "22023"),
    "comment of a review": Limit(
        10000,
        lambda n: call("review_assertion", Sql("(SELECT id FROM coa.assertions)"), "true", "x" * n),
        setup=lambda _: assertion(),
    ),
    "metric name": Limit(63, lambda n: call("create_metric", "m" * n, "count(items)"), "42622"),
    "metric synonyms": Limit(
        1000, lambda n: call("create_metric", "m", "count(items)", Sql("NULL"), Sql("NULL"), array("x" * 190 + "#", n))
    ),
    "metric synonym": Limit(
        200, lambda n: call("create_metric", "m", "count(items)", Sql("NULL"), Sql("NULL"), array("x" * n, 1))
    ),
    "expression text": Limit(64 * KB, lambda n: formula(f"count(items.name || '{'x' * n}')")),
    "filter text": Limit(64 * KB, lambda n: call("query_metrics", "{m0}", "{}", f"items.name <> '{'x' * n}'")),
    "expression parts": Limit(
        4000, lambda n: formula(f"count(items.id) FILTER (WHERE id IN ({each('id', n - 10, ',')}))"), far=5
    ),
    "expression nesting": Limit(500, lambda n: formula(f"sum(items.id {'+ 1 ' * n})"), far=3),
    "nested formulas": Limit(
        64, lambda n: each("SELECT coa.create_metric('m@@', 'm# + 1');", n - 1) + formula(f"m{n - 1}")
    ),
    "uses of metrics": Limit(
        2000, lambda n: call("query_metrics", array(f"m0 {'+ m0 ' * (n // 20 - 1)} AS a#", 20)), far=4
    ),
    "metric columns": Limit(500, lambda n: call("query_metrics", array("sum(items.id + #) AS a#", n))),
    "metric dimensions": Limit(500, lambda n: call("query_metrics", "{m0}", array("items.id AS a#", n))),
    "metric sort keys": Limit(
        500, lambda n: call("query_metrics", "{m0}", "{}", Sql("NULL"), json.dumps({"order": ["m0"] * n}))
    ),
    "metric joins": Limit(
        200, lambda n: call("query_metrics", "{count(facts.id)}", array("d#.v", n)), far=2, setup=star
    ),
    "matches of a metric view": Limit(
        1000000,
        lambda _: "SELECT sum(m0) FROM counts JOIN s.items AS other USING (id)",
        far=5,
        setup=lambda n: (
            f"""INSERT INTO s.items (id) SELECT generate_series(2, {n}); ANALYZE s.items;
                SELECT coa.create_metric_view('counts', '{{m0}}', '{{items.id}}')"""
        ),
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
    "offset": Limit(
        100000, lambda n: call("query_metrics", array(f"previous(m0, '{n} days')", 1), "{metric_time:day}"), "22023"
    ),
    "question": Limit(4000, lambda n: call("ask", ("items of " * n)[:n]), far=5000),
    "earlier question": Limit(4000, lambda n: ask(history=[("items of " * n)[:n]]), far=500),
    "options of ask": Limit(4 * MB, lambda n: ask(history=["How many items? " * 60] * (n // 1000)), far=20),
    "dimension values": Limit(1000, lambda n: ask(dimensions={"items.name": each("v#", n).split()})),
    "selection": Limit(1000, lambda n: ask(selection=each("https://coa.example/s/items/#", n).split())),
    "depth of a walk": Limit(5, traverse, "22023"),
    "fan-out of a walk": Limit(1000, lambda n: traverse(fan_out=n), "22023"),
    "edges of a walk": Limit(10000, lambda n: traverse(max_edges=n), "22023"),
    "steps of an agent": Limit(30, lambda n: ask(max_steps=n), "22023"),
    "branches of an agent": Limit(8, lambda n: ask(max_branches=n), "22023"),
    "verified question": Limit(400, lambda n: call("verify_question", "x" * n, "SELECT 1")),
    "verified query": Limit(64 * KB, lambda n: call("verify_question", "What is it?", f"SELECT '{'x' * n}' AS x")),
    "conversation title": Limit(1000, lambda n: call("create_conversation", "x" * n)),
    "prompt": Limit(64 * KB, lambda n: call("set_prompt", Sql("(SELECT min(name) FROM coa.prompts)"), "x" * n)),
    "unfinished jobs": Limit(
        100, lambda n: each("""SELECT coa.scan('{"background": true, "sample_rows": 10#}');""", n), far=2
    ),
    "document file": Limit(64 * MB, lambda n: call("add_document", "a.html", padded("<p>word</p>", n)), far=8),
    "bytes of a file": Limit(
        64 * MB, lambda n: call("add_file", "a.html", Sql(f"convert_to({padded('<p>word</p>', n)}, 'UTF8')")), far=8
    ),
    "time for a parser": Limit(
        600000, lambda n: call("add_document", "a.html", "word", json.dumps({"timeout_ms": n})), "22023"
    ),
    "part of a DOCX": Limit(128 * MB, lambda n: word_body(WORD_PARAGRAPH, n // len(WORD_PARAGRAPH)), far=15),
    # An element of one paragraph takes the parser about 130 bytes.
    "memory of a parser": Limit(2048 * MB, lambda n: word_body("<a/>", n // 150, "<w:p>", "</w:p>"), far=2),
    "memory for HTML": Limit(
        2048 * MB, lambda n: call("add_document", "a.html", Sql(f"repeat('<br>', {n // 190}) || 'word'")), far=1.45
    ),
    "document text": Limit(
        16 * MB, lambda n: call("add_document", "a.txt", ("word " * 199 + "end\n\n") * (n // 1000)), far=3
    ),
    "paragraphs": Limit(300000, lambda n: call("add_document", "a.txt", "word\n\n" * n), far=8),
    "headings": Limit(30000, lambda n: call("add_document", "a.md", "# Title\n\nword\n\n" * n), far=4),
    "pages": Limit(30000, lambda n: call("add_document", "a.txt", "word\f" * n), far=8),
    "HTML nesting": Limit(
        1000, lambda n: call("add_document", "a.html", nested("<div>", "word", "</div>", n)), far=1000
    ),
    "document name": Limit(1000, lambda n: call("add_document", "x" * n, "word"), "42622"),
    "search": Limit(4000, lambda n: call("search", each("w#", n)[:n]), setup=lambda _: call("add_document", "a", "w1")),
    "passages of a search": Limit(
        1000,
        lambda n: call("search", "word", Sql(n)),
        "22023",
        setup=lambda _: call("add_document", "a.txt", "word " * 400000),
    ),
    "declarations text": Limit(
        MB, lambda n: call("define_action", f"object_types: [{{name: Item, description: {'x' * n}}}]")
    ),
    "declarations": Limit(
        1000, lambda n: call("define_action", f"object_types: [{each('{name: T#, class: Item}', n, ',')}]"), far=30
    ),
    "text of a declaration's aliases": Limit(16 * MB, described_alike, far=50),
    "values of a declaration's aliases": Limit(1000000, with_like_parameters, far=10),
    "entries of a declaration": Limit(
        100,
        lambda n: call("define_action", f"object_types: [{{name: Item}}, {{name: All, includes: [{'Item,' * n}]}}]"),
    ),
    "parameters of an action": Limit(100, lambda n: action(parameters={f"p{i}": "string" for i in range(n)})),
    "action name": Limit(63, lambda n: action("x" * n), "42622"),
    "targets": Limit(
        1000,
        lambda n: proposal(array("items/@@", n)),
        setup=lambda n: f"INSERT INTO s.items (id) SELECT generate_series(2, {n})",
    ),
    "target IRI": Limit(2000, lambda n: proposal("{" + "items/".ljust(n - 30, "x") + "}"), "22023"),
    "arguments of an action": Limit(65536, lambda n: proposal(arguments={"note": "x" * n})),
    "payload of an event": Limit(
        65536, lambda n: call("emit_event", "event", "{items/1}", json.dumps({"note": "x" * n}))
    ),
    "value of the context": Limit(2000, lambda n: call("set_action_context", "fact", "x" * n)),
    "comment of a proposal": Limit(2000, lambda n: proposal(comment="x" * n), "22023"),
    "rows of a blast radius": Limit(
        1000000, lambda n: action(blast_radius={"max_targets": 1, "max_rows": n, "links": ["parent"]}), "22023"
    ),
    "steps of a link": Limit(
        10, lambda n: action(blast_radius={"max_targets": 1, "max_rows": 9, "links": [each("parent", n, "/")]}), "22023"
    ),
    "time box": Limit(86400, lambda n: action(time_box_seconds=n), "22023"),
    "imported joins": Limit(141, dbt_models, far=2, setup=star),
    "metric document": Limit(16 * MB, lambda n: call("import_metrics", osi("x" * n)), far=10),
    "metric document values": Limit(1000000, lambda n: call("import_metrics", osi(f"[{'1,' * n}]")), far=7),
    "metric document aliases": Limit(
        1000000, lambda n: call("import_metrics", osi(f"[&a [{'1,' * 999}], {'*a,' * (n // 1000 - 1)}]")), far=1000
    ),
    "metric document text in aliases": Limit(
        16 * MB, lambda n: call("import_metrics", osi(f"[&a {'x' * 10000}, {'*a,' * (n // 10000)}]")), far=1000
    ),
    "metric document anchor": Limit(16 * MB, lambda n: call("import_metrics", osi("&a " + "x" * n)), far=10),
    "metric document nesting": Limit(64, lambda n: call("import_metrics", osi(nested("[", "", "]", n))), far=5000),
}

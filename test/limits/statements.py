"""Builds statements whose input has a given size."""

import json

from psycopg2.extensions import QuotedString

from document_files import archive

KB, MB = 1 << 10, 1 << 20
PATIENT = '{"timeout_ms": 300000}'
PREFIXES = """
    @prefix : <https://coa.example/s/schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
    @prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">{}</rdf:RDF>'


WORD_RUN = '<w:r><w:rPr><w:rFonts w:ascii="Arial" w:cs="Arial"/><w:sz w:val="22"/></w:rPr><w:t>word, </w:t></w:r>'
WORD_PARAGRAPH = f"<w:p>{WORD_RUN * 10}</w:p>"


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


def crossed_mapping(predicates, objects):
    pairs = f"rr:predicate {each(':p#', predicates, ',')} ; rr:object {each('#', objects, ',')}"
    return call("import_mapping", mapping(rest=f"; rr:predicateObjectMap [ {pairs} ]"))


def shared_template(uses):
    """One object map of 100,000 bytes, used so often."""
    pairs = each("; rr:predicateObjectMap [ rr:predicate :p# ; rr:objectMap _:shared ]", uses)
    return call("import_mapping", mapping(rest=pairs) + f' _:shared rr:template "urn:{"x" * 99900}{{id}}" .')


def spilling(size):
    """Needs an item whose name has a megabyte."""
    rows = f"SELECT name || i FROM s.items, generate_series(1, {size // MB}) AS i"
    return call("run_sql", f"WITH t AS MATERIALIZED ({rows}) SELECT count(*) FROM t", PATIENT)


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


def template(parameters, description=""):
    query = "SELECT ?a { ?s :name ?a FILTER(?a != $p) }"
    return call("create_template", "t", query, json.dumps({"p": parameters}), description)


def limited(**lists):
    return "CREATE ROLE limited; " + call("limit_role", "limited", json.dumps(lists))


def assertion(statement="A finding.", evidence=({"row": "items/1"},), run="run", **options):
    return call("record_assertion", statement, json.dumps(evidence), run, json.dumps(options))


def action(name="act", **keys):
    path = {"change": "manual", "instructions": "Do it."}
    declared = {
        "name": name,
        "target": "Item",
        "execute": path,
        "rollback": path,
        "blast_radius": {"max_targets": 1000},
    }
    return call("define_action", json.dumps(declared | keys)) + "; "


def described_alike(size):
    """A thousand types that share one description."""
    first = f"{{name: First, class: Item, description: &d {'x' * (size // 1000 - 50)}}}"
    return call(
        "define_action", f"object_types: [{first}, {each('{name: T#, class: Item, description: *d}', 999, ',')}]"
    )


def with_like_parameters(values):
    """Actions that share their parameters, which have about 10,000 values."""
    shared = f"{{p: &p {{type: string, values: [{each('v#', 96, ',')}]}}, {each('p#: *p', 99, ',')}}}"
    rest = "target: Item, execute: {change: manual}, rollback: {change: manual}, blast_radius: {max_targets: 1}"
    others = each(f"{{name: a#, parameters: *all, {rest}}}", values // 10000 - 1, ",")
    return call("define_action", f"actions: [{{name: first, parameters: &all {shared}, {rest}}}, {others}]")


def proposal(targets="{items/1}", arguments=None, **options):
    return action() + call("propose_action", "act", targets, json.dumps(arguments or {}), json.dumps(options))


def traverse(depth=1, **options):
    return call("traverse", "items/1", Sql(depth), "both", json.dumps(options))


def dbt_models(count):
    """Each pair of them implies a join."""
    model = "- {name: m#, model: ref('d#'), entities: [{name: item, type: primary, expr: id}]}"
    return call("import_metrics", "semantic_models:\n" + each(model, count, "\n"))


def owned_by(*classes):
    """An ontology in which every item, and every owner, has an owner of each class, though no row names one."""
    owners = ", ".join(f"[ owl:onProperty :owner ; owl:someValuesFrom :{name} ]" for name in classes)
    axioms = " ".join(f":{name} rdfs:subClassOf {owners} ." for name in sorted({"Item", *classes}))
    return call("import_ontology", PREFIXES + axioms)


def word_body(markup, count, opening="", closing=""):
    head = b'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
    body = [opening.encode(), *[markup.encode() * 1000] * (count // 1000), closing.encode()]
    file = archive("word/document.xml", head, *body, WORD_PARAGRAPH.encode(), b"</w:body></w:document>")
    return call("add_file", "a.docx", Sql(f"decode('{file.hex()}', 'hex')"))


def described_columns(count):
    """Each has a megabyte of words."""
    return f"""
        CREATE TABLE s.wide ({each("c# integer", count, ",")}); SELECT coa.scan(); SELECT coa.approve_all();
        SELECT coa.annotate('wide.c' || n, repeat('word ', {MB // 5})) FROM generate_series(0, {count - 1}) AS n"""


def just_below(value):
    return value - max(1, value // 50)


def made_up_word(number):
    return "".join("BDFGHKLMNZ"[int(digit)] + "A" for digit in f"{number:04}")

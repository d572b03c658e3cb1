"""A database with every feature in use, and what it answers."""

from contextlib import closing
from pathlib import Path

# Not that of support.py: the update test runs this file from an older checkout.
CHECKOUT = Path(__file__).resolve().parents[2]
TODAY = "2025-06-15"
ASK = f"""SELECT status, answer, rows, citations FROM coa.ask(%s, '{{"now": "{TODAY}"}}')"""
SPARQL = "SELECT coa.sparql(%s)"
PROBES = [
    (SPARQL, "SELECT ?name (COUNT(*) AS ?n) { ?c a :WarrantyClaim ; :dealer/:name ?name } GROUP BY ?name"),
    (SPARQL, "SELECT ?number { ?lot a :RecalledLot ; :lotNumber ?number }"),
    (SPARQL, "SELECT ?old ?new { ?product :listPrice ?old ; :retailPrice ?new }"),
    (SPARQL, "SELECT ?party { ?party a <urn:Party> }"),
    (SPARQL, "SELECT ?name { ?colour <urn:named> ?name }"),
    ("SELECT coa.query_metrics('{claim_amount}', %s)", "{dealers.region}"),
    ("SELECT coa.query_metrics('{warranty_cost, claim_count}', %s)", "{warranty_claims.size}"),
    ("SELECT coa.run_sql(%s)", "SELECT count(*) FROM manufacturer.shipments"),
    (ASK, "지난달 제품군별 클레임 건수는?"),
    (ASK, "How many lots were recalled?"),
    (ASK, "Who sells in 서울?"),
    ("SELECT coa.run_template('lot_status', %s)", '{"number": "L-2231"}'),
    ("SELECT coa.run_template(%s)", "all_claims"),
]
# These need more than the definitions that export_namespace gives.
CONTENT_PROBES = [
    (SPARQL, "SELECT ?name { GRAPH <urn:places> { ?place <urn:named> ?name } }"),
    (SPARQL, "SELECT ?thing { GRAPH <urn:coa:mentions> { ?passage <urn:coa:schema#mentions> ?thing } }"),
    ("SELECT * FROM coa.search(%s)", "gaskets"),
    ("SELECT * FROM coa.lineage(%s)", "warranty_cost"),
    ("SELECT region FROM public.regions WHERE region <> %s", ""),
    ("SELECT region, coa.measure(claim_count) FROM public.claims WHERE status <> %s GROUP BY region", "I"),
]
# What these show belongs to one backend, or grows with each question.
CHANGING_VIEWS = {"statistics", "question_log", "unanswered_words"}


def fill(database):
    files = [CHECKOUT / f"examples/manufacturer/{name}.sql" for name in ("load", "semantics", "actions")]
    files.append(Path(__file__).with_suffix(".sql"))
    database.psql("-v", "claims=500", "-v", f"today={TODAY}", *(f"--file={file}" for file in files))


def answers_of(session, probes=(*PROBES, *CONTENT_PROBES)):
    return {text: sorted(map(repr, session.rows(statement, [text]))) for statement, text in probes}


def answers(database, probes=(*PROBES, *CONTENT_PROBES)):
    """For two roles with different rows."""
    found = {}
    for role in ("demo_headquarters", "demo_dealer_a"):
        with closing(database.connect(role)) as session:
            session.execute("SET default_transaction_read_only = on")
            found[role] = answers_of(session, probes)
    return found


def catalog(database):
    names = set(database.column("SELECT viewname FROM pg_views WHERE schemaname = 'coa'")) - CHANGING_VIEWS
    # A restore cannot know whether a rollup is fresh.
    rows = "SELECT (to_jsonb(v) - 'fresh')::text FROM coa.{} AS v"
    return {name: sorted(database.column(rows.format(name))) for name in names}

"""Runs the SQL of each page through psql, in order, on its schema in doc_pages/ or on the manufacturer example."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import document_files
from loopback import results, serving
from other_servers import MariaDB
from shop import described, drafted
from support import CHECKOUT

SCHEMAS = Path(__file__).parent / "doc_pages"
# Queries for faults, of which the examples have none.
MAY_FIND_NOTHING = re.compile(
    r"provenance_shapes|coa\.validate|coa\.reject|coa\.import_|coa\.action_runs WHERE|unnest\(notes\)"
)
ONTOLOGY = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  <https://schema.org/Person> a rdfs:Class ; rdfs:label "Person" ."""


def examples(page):
    """The blocks of SQL, and the commands of psql transcripts."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    for language, text in blocks:
        if language == "sql":
            yield text
        elif language in ("", "text"):
            yield from re.findall(r"^=> (.*\n)", text, re.MULTILINE)


PAGES = [page for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))] if any(examples(page))]


@pytest.fixture(scope="module")
def example(new_module_database):
    database = new_module_database()
    files = [CHECKOUT / f"examples/manufacturer/{name}.sql" for name in ("load", "semantics", "bulletins")]
    database.psql("-v", "claims=3000", *(f"--file={file}" for file in files))
    database.close()
    return database.name


@pytest.fixture
def users_files(tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(SCHEMAS.parent / "metric_formats/dbt.yml", tmp_path / "models")
    (tmp_path / "manual.pdf").write_bytes(document_files.pdf([(12, "Clean the filter every month.")]))
    for name in ("vocabulary.ttl", "schemaorg-current-https.ttl"):
        (tmp_path / name).write_text(ONTOLOGY)
    return tmp_path


@pytest.fixture
def endpoint():
    with serving() as server:
        yield server


def chat(request):
    if "parents" in request.text or "columns" in request.text:
        return drafted(request) if isinstance(request.data.get("table"), dict) else described(request)
    return "Hello."


def with_local_servers(script, database, model, request):
    """Points the addresses in the examples at servers of the test's own."""
    model.chat = chat
    script = script.replace("http://localhost:8080", model.url("")).replace(', \'{"key_file": "/etc/coa/key"}\'', "")
    if re.search(r"coa\.enrich|agentic", script):
        model.register(database, "chat")
    if "reviews.example" in script:
        item = {"type": "uri", "value": "https://coa.example/shop/items/1"}
        endpoint = request.getfixturevalue("endpoint")
        endpoint.routes["/sparql"] = results({"item": item, "stars": {"type": "literal", "value": "5"}})
        script = script.replace("https://reviews.example", endpoint.url(""))
    if "mysql_fdw" in script:
        if not database.rows("SELECT FROM pg_available_extensions WHERE name = 'mysql_fdw'"):
            pytest.skip("this server lacks mysql_fdw")
        erp = MariaDB()
        erp.start()
        request.addfinalizer(erp.stop)
        erp.execute("CREATE DATABASE erp; CREATE TABLE erp.products (id int PRIMARY KEY)")
        script = script.replace("host 'erp.example', port '3306'", erp.server_options)
        script = script.replace("username 'reader', password '...'", erp.user_options)
    return script


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run_and_find_something(page, example, new_database, users_files, scripted_model, request):
    schema = SCHEMAS / f"{page.stem}.sql"
    if schema.exists():
        database, preamble = new_database(), f"\\i {schema}\n"
    else:
        database, preamble = (
            new_database(extension=False, template=example),
            "SET search_path = public, manufacturer;\n",
        )
    script = with_local_servers("".join(examples(page)), database, scripted_model, request)

    command = ["psql", "-XqeA", "-v", "ON_ERROR_STOP=1", "-d", database.name]
    done = subprocess.run(command, input=preamble + script, capture_output=True, encoding="utf-8", cwd=users_files)
    assert done.returncode == 0, done.stdout[-600:] + done.stderr
    outputs = re.findall(r"(.*?)^\((\d+) rows?\)$", done.stdout, re.DOTALL | re.MULTILINE)
    assert outputs
    assert [text for text, rows in outputs if rows == "0" and not MAY_FIND_NOTHING.search(text)] == []
    assert database.rows("SELECT question, status FROM coa.question_log WHERE status <> 'answered'") == []

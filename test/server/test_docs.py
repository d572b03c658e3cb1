"""Runs the examples of each page in order, on a copy of the example database and with no other set-up."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml

import document_files
from loopback import results, serving
from manual import INSTALLING, PAGES, all_command_lines, is_task
from other_servers import MariaDB
from shop import described, drafted
from support import CHECKOUT, run

# The blocks other than sql, output and sh, by page and language. Each has a test below, unless it says otherwise.
OTHER_BLOCKS = {
    ("actions", "yaml"): 3,
    ("questions", "log"): 1,
    ("reader-languages", "text"): 2,
    # Run by gateway/test/docs.test.js, with the page's sh blocks.
    ("gateway", "json"): 1,
    ("gateway", "python"): 1,
    # Diagrams.
    ("actions", "text"): 1,
    ("architecture", ""): 1,
    ("provenance", "text"): 1,
}
OTHER_COMMANDS = {
    "apt-get install",  # What scripts/provide does.
    "pytest -k",  # What T stands for.
    "ontop mapping to-r2rml",  # Another product's.
    INSTALLING["apt"],
}
INLINE_STATEMENT = re.compile(
    r"SET [\w.]+ = .*|ALTER EXTENSION coa .*|DROP EXTENSION coa CASCADE|\\d[fv].*|SELECT (\* FROM )?coa\.(?!.*\.\.\.).*"
)
# Queries for faults, of which the examples have none.
MAY_FIND_NOTHING = re.compile(
    r"provenance_shapes|coa\.validate|coa\.import_ontology|coa\.action_runs WHERE|unnest\(notes\)"
)
END_OF_BLOCK = "-- end of block\n"

ONTOLOGY = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  <https://schema.org/Product> a rdfs:Class ; rdfs:label "Product" ."""
DBT_MODEL = """semantic_models:
  - {name: lots, model: ref('lots'), measures: [{name: lots_made, agg: count, expr: id, create_metric: true}]}"""
DECLARATION = {
    "name": "inspect_lot",
    "target": "Lot",
    "execute": {"change": "manual"},
    "rollback": {"change": "manual"},
}


def inline_statements(page):
    return [span for span in page.spans if INLINE_STATEMENT.fullmatch(span)]


def shell_examples(page):
    return [] if page.name == "gateway" else [line for line in page.command_lines() if not is_task(line)]


@pytest.fixture(scope="module")
def example(new_module_database):
    database = new_module_database(extension=False)
    database.psql("-v", "claims=3000", "-f", CHECKOUT / "examples/manufacturer.sql")
    database.close()
    return database.name


@pytest.fixture
def manufacturer(example, new_database):
    return new_database(extension=False, template=example)


@pytest.fixture
def users_files(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/lots.yml").write_text(DBT_MODEL)
    (tmp_path / "actions.yaml").write_text(yaml.safe_dump(DECLARATION))
    (tmp_path / "manual.pdf").write_bytes(document_files.pdf([(12, "Clean the filter every month.")]))
    for name in ("vocabulary.ttl", "schemaorg-current-https.ttl"):
        (tmp_path / name).write_text(ONTOLOGY)
    return tmp_path


@pytest.fixture
def endpoint():
    with serving() as server:
        yield server


def chat(request):
    if "retrieved_data" in request.text:
        calls = [] if request.data["retrieved_data"] else [{"tool": "metric", "input": "claim count by dealer"}]
        return {"thought": "", "calls": calls, "answer": "" if calls else "The first one.", "rows_of_step": 1}
    if "parents" in request.text or "columns" in request.text:
        return drafted(request) if isinstance(request.data.get("table"), dict) else described(request)
    return "Hello."


def with_local_servers(sql, request):
    """Points the addresses in an example at servers of the test's own, and gives it a model if it needs one."""
    if re.search(r"add_model|coa\.enrich|agentic", sql):
        model = request.getfixturevalue("scripted_model")
        model.chat = chat
        if "add_model" not in sql:
            sql = f"SELECT coa.add_model('m', 'openai', '{model.url('/v1')}', 'm'), coa.use_model('m', 'chat');\n{sql}"
        sql = sql.replace("http://localhost:8080", model.url(""))
        sql = sql.replace("/etc/coa/key", request.getfixturevalue("server_file")("secret"))
    if "add_endpoint" in sql:
        product = {"type": "uri", "value": "https://coa.example/manufacturer/products/1"}
        endpoint = request.getfixturevalue("endpoint")
        endpoint.routes["/sparql"] = results({"product": product, "stars": {"type": "literal", "value": "5"}})
        sql = sql.replace("https://reviews.example", endpoint.url(""))
    if "mysql_fdw" in sql:
        if not request.getfixturevalue("cluster").rows("SELECT FROM pg_available_extensions WHERE name = 'mysql_fdw'"):
            pytest.skip("this server lacks mysql_fdw")
        erp = MariaDB()
        erp.start()
        request.addfinalizer(erp.stop)
        erp.execute("CREATE DATABASE erp; CREATE TABLE erp.stock AS SELECT 1 AS id, 7 AS part_id, 40 AS units")
        sql = sql.replace("host 'erp.example', port '3306'", erp.server_options)
        sql = sql.replace("username 'reader', password '...'", erp.user_options)
    addresses = re.findall(r"(?:add_model\(.*?|add_\w*endpoint\(.*?)://([^/:']+)|host '(.*?)'", sql)
    assert {"".join(address) for address in addresses} <= {"127.0.0.1"}
    return sql


def sql_examples(page):
    """Each block of SQL with the output that the page shows for it, and then the statements in its prose."""
    for block, after in zip(page.blocks, [*page.blocks[1:], None], strict=False):
        if block.language == "sql":
            yield block.text, after.text if after and after.language == "output" else ""
    for statement in inline_statements(page):
        yield f"BEGIN;\n{statement}\n;\nROLLBACK;\n", ""


def check_output(printed, shown):
    printed = re.sub(r" +$", "", printed, flags=re.MULTILINE)
    for paragraph in shown.split("\n\n"):
        assert paragraph.rstrip("\n") in printed, printed
    assert [line for line in re.findall(r"^(?:ERROR|WARNING):.*", printed, re.MULTILINE) if line not in shown] == []
    outputs = re.findall(r"(.*?)^\((\d+) rows?\)$", printed, re.DOTALL | re.MULTILINE)
    assert [text for text, rows in outputs if rows == "0" and not MAY_FIND_NOTHING.search(text)] == []


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(sql_examples(page))])
def test_the_sql_runs_and_prints_what_the_page_shows(name, example, new_database, users_files, request):
    # The README starts from an empty database, and the others from where examples/manufacturer.sql ends.
    template, script = ("template0", "") if name == "README" else (example, "SET coa.namespace = manufacturer;\n")
    database = new_database(extension=False, template=template)
    examples = list(sql_examples(PAGES[name]))
    script += "".join(f"{with_local_servers(sql, request)}\\echo {END_OF_BLOCK}" for sql, _ in examples)

    done = subprocess.run(
        ["psql", "-Xqe", "-d", database.name],
        input=script,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        cwd=users_files,
        check=True,
    )

    for printed, (_, shown) in zip(done.stdout.split(END_OF_BLOCK)[:-1], examples, strict=True):
        check_output(printed, shown)
    assert database.rows("SELECT question, status FROM coa.question_log WHERE status <> 'answered'") == []


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if shell_examples(page)])
def test_the_shell_commands_run_and_write_their_files(name, manufacturer, cluster, tmp_path, request):
    request.addfinalizer(lambda: cluster.execute("DROP DATABASE IF EXISTS restored"))
    manufacturer.execute("SELECT coa.load_graph('<a> <b> <c> .')")
    script = "\n".join(shell_examples(PAGES[name]))

    run("env", f"--chdir={tmp_path}", f"PGDATABASE={manufacturer.name}", "bash", "-ec", script.replace(" && ", "\n"))

    written = re.findall(r"(?:-f |>)(\S+)", script)
    assert written
    assert all(b"warranty_claims" in (tmp_path / file).read_bytes() for file in written)


def test_the_parts_of_declarations_load(manufacturer):
    for function in ("set_price", "restore_price"):
        manufacturer.execute(f"""CREATE SCHEMA IF NOT EXISTS ops;
            CREATE FUNCTION ops.{function}(target_key jsonb, arguments jsonb) RETURNS numeric RETURN 1""")
    for text in PAGES["actions"].texts("yaml"):
        part = yaml.safe_load(text)
        rest = {key: value for key, value in DECLARATION.items() if key not in part}
        manufacturer.execute("SELECT coa.define_action(%s)", [yaml.safe_dump(rest) + text])
    assert manufacturer.value("SELECT count(*) FROM coa.action_versions") == OTHER_BLOCKS["actions", "yaml"]


def test_the_line_of_the_log_is_as_shown(manufacturer):
    (line,) = PAGES["questions"].texts("log")
    prefix, entry = line.split("{", 1)
    shown = json.loads("{" + entry)
    manufacturer.execute(f"SET ROLE {shown['role']}")
    manufacturer.execute("SELECT coa.ask(%s)", [shown["question"]])

    log = (Path(os.environ["COA_CLUSTER"]) / "server.log").read_text(encoding="utf-8", errors="replace")
    logged = json.loads(log.rpartition(prefix)[2].partition("\n")[0])
    assert logged | {key: shown[key] for key in ("version", "reading", "sql", "duration_ms")} == shown
    assert list(logged) == list(shown)


def test_the_lines_of_grammar_are_from_the_english_one():
    files = (CHECKOUT / "src/reader/languages/en").glob("*.txt")
    english = {line for file in files for line in file.read_text(encoding="utf-8").splitlines()}
    assert set("".join(PAGES["reader-languages"].texts("text")).splitlines()) - english == set()


def test_no_example_is_left_out():
    blocks = [(name, block.language) for name, page in PAGES.items() for block in page.blocks]
    assert Counter(block for block in blocks if block[1] not in ("sql", "output", "sh")) == OTHER_BLOCKS
    for page in PAGES.values():
        assert [shown for _, shown in sql_examples(page) if shown] == page.texts("output"), "output must follow SQL"
    inline = {line for page in PAGES.values() for line in page.inline_command_lines() if not is_task(line)}
    assert inline == OTHER_COMMANDS, "put a command in an sh block, where it is run"
    assert set(INSTALLING.values()) <= set(all_command_lines())

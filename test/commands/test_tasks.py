"""`make test-commands`: the manual's commands that build, serve and measure coa, as they are written there."""

import os
import re
import signal
import subprocess
import tempfile
import urllib.request
import zipfile

import pytest

from loopback import serving
from manual import INSTALLING, PAGES, task_lines
from scripted_model import ScriptedModel
from support import CHECKOUT

# Enough to show that a benchmark runs and that its answers are right. It is too little to measure.
SMALL = "CLAIMS=3000 DURATION=1 ENTRIES=1000 PRODUCTS=1000 ROUNDS=1 ROWS=20000 TABLES=100 WARM_UP=1"
# Tests and linters check themselves, and test_doc_references.py checks the names in the rest.
CHECKS_OR_PATTERNS = re.compile(r"make (test|fuzz|lint|format)|\*|\[COMMAND")
READS_SHARED_DATA = re.compile(r"bench-(suites|discovery|compile|questions)")
# Each of these has a test of its own below.
OWN_TESTS = re.compile(r"make (demo|psql|playground|dist)|micromamba|my\.sql")
OTHERS = sorted(
    line
    for line in set(task_lines()) - {*INSTALLING.values(), "make install"}
    if not CHECKS_OR_PATTERNS.search(line) and not OWN_TESTS.search(line)
)


def start(line):
    environment = os.environ | dict(setting.split("=") for setting in SMALL.split()) | {"MAKEFLAGS": "", "T": ""}
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(
        ["bash", "-ec", line], cwd=CHECKOUT, env=environment, encoding="utf-8", start_new_session=True, **streams
    )


def output_of(line, stdin=""):
    with start(line) as process:
        output = process.communicate(stdin)[0]
    assert process.returncode == 0, output[-4000:]
    return output


def documented(text):
    (line,) = {line for line in task_lines() if text in line}
    return line


@pytest.mark.parametrize("line", OTHERS)
def test_a_build_or_a_benchmark_succeeds(line, request):
    if READS_SHARED_DATA.search(line):
        request.getfixturevalue("shared")
    output = output_of(line)
    assert "bench" not in line or re.search(r"\d\.\d|\d%", output), output


def test_the_demo_answers():
    assert re.search(r"status +\| answered", output_of(documented("make demo")))


def test_psql_has_the_extension():
    assert "there is no namespace yet" in output_of(documented("make psql"), "SELECT coa.scan();\nSELECT;\n")


def test_a_file_runs_on_a_throwaway_cluster(tmp_path):
    (tmp_path / "my.sql").write_text("SELECT kind FROM coa.doctor();")
    assert "none" in output_of(documented("my.sql").replace("my.sql", str(tmp_path / "my.sql")))


def test_the_archive_has_the_metadata():
    with zipfile.ZipFile(CHECKOUT / re.search(r"build/\S+\.zip", output_of(documented("make dist")))[0]) as archive:
        assert {"META.json", "Makefile"} <= {name.partition("/")[2] for name in archive.namelist()}


def test_the_playground_serves_its_page():
    with start(documented("make playground") + " PORT=0") as process:
        try:
            url = next(line.split()[-1] for line in process.stdout if line.startswith("Listening on"))
            with urllib.request.urlopen(url) as page:
                assert "<title>Sign in · coa" in page.read().decode()
        finally:
            os.killpg(process.pid, signal.SIGINT)


def test_a_model_of_ones_own_is_scored():
    """A scripted one, which shows that the command works and says nothing of accuracy."""
    with serving(ScriptedModel) as model:
        model.chat = "UNKNOWN: everything"
        line = documented("COA_MODEL").replace("http://localhost:8000/v1", model.url("/v1"))
        output = output_of(f"export MY_KEY=the-key; {line}")
    assert len(re.findall(r"(?:nl_to_sql|vkg): 18 questions: 0 right, 0 wrong", output)) == 2, output
    assert {(request.body["model"], request.headers["Authorization"]) for request in model.requests} == {
        ("my-model", "Bearer the-key")
    }


def test_the_tests_pass_on_postgresql_18():
    (block,) = [text for text in PAGES["development"].texts("sh") if "micromamba" in text]
    # The server's user cannot enter pytest's directories.
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        output = output_of(block.replace("/tmp/pg18", f"{directory}/pg18"), "y\n")
    print(*re.findall(r".*\b(?:passed|PASSED|Tests=)\b.*", output), sep="\n")
    assert re.search(r"\d+ passed", output)

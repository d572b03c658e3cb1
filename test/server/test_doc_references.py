"""What the manual names exists: pages, headings, files, tasks, functions, views and settings."""

import fnmatch
import itertools
import re

import pytest

from manual import PAGES, SPAN, VARIABLE, Page, commands, task_lines
from support import CHECKOUT

LINK = re.compile(r"\]\((?!https://)([^)#]*)(?:#([^)]*))?\)")
PATH = re.compile(r"(?:src|test|bench|scripts|examples|control|gateway|sql|expected|\.ci)/[\w./*<>-]*")
CALL = re.compile(r"(?:coa\.)?([a-z_]+)\(([a-z_, \[\]]*)\)(?: AS t\(\.\.\.\))?")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    found = LINK.findall(SPAN.sub("code", page.prose))
    return [((page.path.parent / file).resolve() if file else page.path, anchor) for file, anchor in found]


def text_of(*patterns):
    files = [file for pattern in patterns for file in CHECKOUT.glob(pattern) if file.is_file()]
    return "\n".join(f"{file.name}\n{file.read_text(encoding='utf-8')}" for file in files)


def starts(parameters, arguments):
    pairs = itertools.zip_longest(parameters[: len(arguments)], arguments)
    return all(argument in (parameter, "true", "false") for parameter, argument in pairs)


@pytest.fixture(scope="module")
def installed(new_module_database):
    return new_module_database()


def test_links_lead_to_files_and_headings():
    assert [
        (page.name, file.name, anchor)
        for page in PAGES.values()
        for file, anchor in links(page)
        if not file.exists() or anchor and anchor not in anchors(Page(file))
    ] == []


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links(PAGES["README"])}
    assert [name for name, page in PAGES.items() if page.path not in linked] == ["README"]


def test_paths_exist():
    words = {word for page in PAGES.values() for span in page.spans for word in span.split()}
    words |= {word for line in task_lines() for word in line.split()}
    paths = {re.sub(r"<\w+>|\bname\b", "*", word) for word in words if PATH.fullmatch(word) and "/dist/" not in word}
    assert {
        path for path in paths if not any(any(root.glob(path)) for root in (CHECKOUT, CHECKOUT / "gateway"))
    } == set()


def test_make_has_the_targets():
    rules = re.findall(r"^([a-z][a-z -]*):(?!=)", text_of("scripts/tasks.mk"), re.MULTILINE)
    targets = " ".join([*rules, "install installcheck"]).split()
    goals = {goal for line in task_lines() for program, *words in commands(line) if program == "make" for goal in words}
    assert "demo" in goals
    assert {goal for goal in goals if not fnmatch.filter(targets, goal)} == set()


def test_tasks_read_the_variables_and_have_the_tests():
    code = text_of("Makefile", "scripts/*", "bench/*", "bench/*/run*", "bench/suites/src/**/*.java", "test/*/test_*.py")
    assert {
        name for line in task_lines() for name in VARIABLE.findall(line) if not re.search(rf"\b{name}\b", code)
    } == set()
    names = " ".join(re.findall(r"^test_\w+\.py|^def test_\w+", text_of("test/server/test_*.py"), re.MULTILINE))
    filters = {name for line in task_lines() for name in re.findall(r"make test-server T=(\w+)", line)}
    assert {name for name in filters if name not in names} == set()


def test_calls_have_the_arguments_of_their_functions(installed):
    signatures = installed.rows("""
        SELECT proname, proargnames[:pronargs], pronargs - pronargdefaults FROM pg_proc
        WHERE pronamespace = 'coa'::regnamespace AND prokind = 'f'""")
    shown = [call.groups() for page in PAGES.values() for call in map(CALL.fullmatch, page.spans) if call]
    wrong = []
    for function, arguments in shown:
        given = [argument.split()[0] for argument in re.findall(r"\w[\w ]*", arguments)]
        required = len(re.findall(r"\w[\w ]*", arguments.partition("[")[0]))
        known = [(names or [], least) for name, names, least in signatures if name == function]
        fits = (starts(names, given) and ("[" not in arguments or required == least) for names, least in known)
        if known and not any(fits):
            wrong.append(f"{function}({arguments})")
    assert len(shown) > 100
    assert wrong == []


def test_the_manual_and_the_extension_name_the_same_things(installed):
    installed.execute("LOAD 'coa'")
    objects = installed.column("""
        SELECT proname FROM pg_proc WHERE pronamespace = 'coa'::regnamespace
        UNION SELECT relname FROM pg_class WHERE relnamespace = 'coa'::regnamespace AND relkind = 'v'
        UNION SELECT substr(name, 5) FROM pg_settings WHERE name LIKE 'coa.%'""")
    code = " ".join(text for page in PAGES.values() for text in page.spans + page.texts("sql"))
    assert set(objects) - set(re.findall(r"\w+", code)) == set()
    assert set(re.findall(r"(?<![/\w])coa\.(\w+)(?![\w:])", code)) - set(objects) == {"so"}

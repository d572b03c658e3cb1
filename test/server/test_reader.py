"""The reader, as a user of coa.ask meets it."""

import gzip
import json
from datetime import date

import psycopg2
import pytest

from question_files import CLAIM_FACTS, NOW, cases_of, fault_of
from support import CHECKOUT

LIBRARY = """
    CREATE SCHEMA library; SET search_path = library;
    CREATE TABLE branches (id int PRIMARY KEY, name text UNIQUE, town text, is_staffed boolean);
    CREATE TABLE members (id int PRIMARY KEY, name text, town text, age int, pin text, is_deleted boolean NOT NULL);
    CREATE TABLE loans (id int PRIMARY KEY, member_id int REFERENCES members, branch_id int REFERENCES branches,
                        loan_date date, fee numeric);
    CREATE TABLE routes (id int PRIMARY KEY, origin_id int REFERENCES branches, target_id int REFERENCES branches);
    INSERT INTO branches VALUES (1, 'Harbour', 'Oban', true), (2, 'O''Neill 100%', 'Perth', false);
    INSERT INTO members VALUES (1, 'Ada', 'Oban', 30, 'Zebra', false), (2, 'Bo', 'Perth', 50, 'x', false),
      (3, 'Cy', 'Oban', 70, 'y', false), (4, 'Ghost', 'Oban', 20, 'z', true);
    INSERT INTO loans VALUES (1, 1, 1, '2025-02-01', 1), (2, 1, 1, '2025-03-01', 2), (3, 2, 2, '2025-03-05', 4),
      (4, 2, 1, '2024-06-01', 8), (5, 2, 2, '2024-07-01', 16);
    INSERT INTO routes VALUES (1, 1, 2), (2, 1, 1);
    SELECT coa.quickstart('library');
    SELECT coa.set_filter('members', 'not is_deleted');
    SELECT coa.create_metric('income', 'sum(loans.fee)', time_column => 'loans.loan_date');
    SELECT coa.create_metric('net_income', 'sum(loans.fee) - count(loans.id)', time_column => 'loans.loan_date');
    SELECT coa.create_dimension('members.cohort', $$CASE WHEN members.age >= 50 THEN 'senior' ELSE 'junior' END$$);
    CREATE ROLE clerk LOGIN; SELECT coa.grant_access('clerk', 'reader');
    GRANT USAGE ON SCHEMA library TO clerk; GRANT SELECT (id, name, town, is_deleted) ON members TO clerk"""


@pytest.fixture(scope="module")
def library(new_module_database):
    database = new_module_database()
    database.execute(LIBRARY)
    return database


@pytest.fixture(scope="module")
def styles(new_module_database):
    return new_module_database()


def ask(session, question, **options):
    call = [question, json.dumps({"now": NOW, **options})]
    return session.value("SELECT to_jsonb(a) FROM coa.ask(%s, %s) AS a", call)


def values_of(answer):
    assert answer["status"] == "answered", answer["answer"]
    return [tuple(row[column["name"]] for column in answer["columns"]) for row in answer["rows"]]


def faults_in(database, name):
    cursor = database.connection.cursor()
    return [fault for case in cases_of(name) if (fault := fault_of(cursor, name, case))]


def test_the_manufacturer_in_korean_and_english(new_database):
    database = new_database()
    example = CHECKOUT / "examples/manufacturer"
    today = date.fromisoformat(NOW[:10])
    database.psql(
        "-v", "claims=3000", "-v", f"today={today}", "-f", example / "load.sql", "-f", example / "semantics.sql"
    )
    database.execute(CLAIM_FACTS)
    assert faults_in(database, "manufacturer") == []


@pytest.mark.parametrize("name", ["chinook", "northwind", "pagila"])
def test_sample_databases_straight_after_quickstart(db, shared, name):
    (path,) = (shared / "databases").glob(f"{name}.sql*")
    script = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    db.psql("-f", "-", stdin=script.decode())
    db.execute("ANALYZE; SELECT coa.quickstart(%s)", [name])
    assert faults_in(db, name) == []


@pytest.mark.parametrize("name", sorted(path.stem for path in (CHECKOUT / "test/server/questions").glob("*.sql")))
def test_schemas_in_other_styles(styles, name):
    styles.psql("-f", CHECKOUT / f"test/server/questions/{name}.sql")
    styles.execute("ANALYZE; SELECT coa.quickstart(%s)", [name])
    assert faults_in(styles, name) == []


@pytest.mark.parametrize(
    ("question", "loans"),
    [("latest loans", [3, 2, 1, 5, 4]), ("earliest loans", [4, 5, 1, 2, 3]), ("highest fees", [5, 4, 3, 2, 1])],
)
def test_a_plural_after_a_superlative_lists_in_that_order(library, question, loans):
    assert [row[0] for row in values_of(ask(library, question))] == loans


def test_a_second_sort_key_follows_a_count(library):
    reading = ask(library, "names of members ordered by number of loans descending and then by name")["reading"]
    assert reading.endswith("from the lowest name of member.")


@pytest.mark.parametrize(
    ("question", "options", "tier", "rows"),
    [
        ("How many members are there?", {}, 2, [(3,)]),
        ("What is the lowest age of members in Oban?", {}, 2, [(30,)]),
        ("How many loans are there at O'Neill 100%?", {}, 2, [(2,)]),
        ("How many branches have a name containing '0%'?", {}, 2, [(1,)]),
        ("names of unstaffed branches", {}, 2, [("O'Neill 100%",)]),
        ("income", {}, 1, [(31,)]),
        ("net income", {}, 1, [(26,)]),
        ("income by branch this year", {}, 1, [("Harbour", 3), ("O'Neill 100%", 4)]),
        ("income from members older than 40", {}, 1, [(28,)]),
        ("income of members with more than 2 loans", {}, 1, [(28,)]),
        ("branches with income above 15", {}, 1, [("O'Neill 100%",)]),
        ("and last year?", {"history": ["income this year"]}, 1, [(24,)]),
        ("last year", {"history": ["How many loans were there this year?"]}, 2, [(2,)]),
        ("그럼 작년은?", {"history": ["income this year"]}, 1, [(24,)]),
        ("only at Harbour", {"history": ["income this year", "and last year?"]}, 1, [(8,)]),
        ("What about Perth?", {"history": ["How many members are in Oban?"]}, 2, [(1,)]),
        ("How many of them are older than 40?", {"history": ["members in Oban"]}, 2, [(1,)]),
        ("How many branches are there?", {"history": ["income this year"]}, 2, [(2,)]),
        ("How many loans does this one have?", {"selection": ["https://coa.example/library/members/2"]}, 2, [(3,)]),
        ("income", {"dimensions": {"branches.name": ["Harbour"]}}, 1, [(11,)]),
        ("income", {"dimensions": {"branches.name": ["HARBOUR"]}}, 1, [(11,)]),
        ("How many of these are there?", {"selection": ["https://coa.example/library/schema#Loan"]}, 2, [(5,)]),
        ("income by cohort", {}, 1, [("junior", 3), ("senior", 28)]),
        ("income from senior members", {}, 1, [(28,)]),
        ("How many senior members are there?", {}, 2, [(2,)]),
        ("name and cohort of members in Perth", {}, 2, [("Bo", "senior")]),
        ("income this year vs last year", {}, 1, [(7, 24)]),
        ("top members by age", {}, 2, [("Cy", 3, 70), ("Bo", 2, 50), ("Ada", 1, 30)]),
        ("top 1", {"history": ["members sorted by age"]}, 2, [("Cy", 3, 70)]),
        ("bottom 1", {"history": ["members sorted by age descending"]}, 2, [("Ada", 1, 30)]),
        ("income on weekends", {}, 1, [(11,)]),
        ("income by day of the week", {}, 1, [("Monday", 16), ("Wednesday", 4), ("Saturday", 11)]),
        ("Which branch has the second highest income?", {}, 1, [("Harbour", 11)]),
    ],
)
def test_answers(library, question, options, tier, rows):
    answer = ask(library, question, **options)
    assert (values_of(answer), answer["tier"]) == (rows, tier)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How many members are in Obam?", ['"Obam"', '"Oban"']),
        ("How many overdue loans are there?", ['"overdue"']),
        ("What is the age of Ghost?", ['"Ghost"']),
        ("How many loans does this one have?", ["selection"]),
        ("How many loans are staffed?", ["not sure"]),
        ("share of income", []),
        ("Are loans in Oban?", []),
        ("and last year?", []),
        ("members " * 400, ["too long"]),
    ],
)
def test_declines(library, question, said):
    answer = ask(library, question)
    assert (answer["status"], answer["sql"]) == ("no_answer", None)
    assert all(part in answer["answer"] for part in said), answer["answer"]


def test_an_unknown_word_is_shown_only_names_that_are_near(library):
    said = ask(library, "What is the salary of members?")["answer"]
    assert "nearest" not in said
    assert said.endswith('Of member I know "name", "town", "age", "pin", "is deleted".')
    clerk = library.connect("clerk")
    assert "pin" not in ask(clerk, "What is the salary of members?")["answer"]
    assert '"pin"' in ask(library, "What is the pinx of members?")["answer"]
    assert '"pin"' not in ask(clerk, "What is the pinx of members?")["answer"]


def test_the_shares_of_a_metric(library):
    rows = values_of(ask(library, "percentage of income by branch"))
    assert rows == [("Harbour", pytest.approx(1100 / 31)), ("O'Neill 100%", pytest.approx(2000 / 31))]


@pytest.mark.parametrize(("question", "said"), [("Does Bo have any loans?", "Yes."), ("Is Cy in Perth?", "No.")])
def test_yes_or_no(library, question, said):
    assert ask(library, question)["answer"] == said


def test_two_joins_that_differ_are_a_choice(library):
    answer = ask(library, "number of routes per branch")
    assert answer["status"] == "clarify"
    assert "origin_id" in answer["answer"]
    assert "target_id" in answer["answer"]


def test_a_slip_lowers_the_confidence(library):
    exact, slip = (ask(library, f"How many {word} are there?") for word in ["members", "membres"])
    assert values_of(slip) == values_of(exact)
    assert 0.3 < slip["confidence"] < exact["confidence"]


def test_values_are_looked_up_as_the_caller(library):
    question = "How many members are Zebra?"
    assert values_of(ask(library, question)) == [(1,)]
    clerk = library.connect("clerk")
    assert ask(clerk, question)["status"] == "no_answer"
    assert "Zebra" not in ask(clerk, "How many members are Zebro?")["answer"]
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        ask(clerk, "average age of members")

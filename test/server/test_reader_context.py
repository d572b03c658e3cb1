"""Words that take their meaning from other words: periods within periods, pronouns, follow-ups and choices."""

import json

import pytest

SCHOOL = """
    CREATE SCHEMA school; SET search_path = school;
    CREATE TABLE pupils (id int PRIMARY KEY, name text, town text, team text);
    CREATE TABLE payments (id int PRIMARY KEY, pupil_id int REFERENCES pupils, payment_date date, fee int);
    CREATE TABLE letters (id int PRIMARY KEY, sender_id int REFERENCES pupils, receiver_id int REFERENCES pupils);
    CREATE TABLE 강좌 (강좌번호 int PRIMARY KEY, 강좌명 text, 수강료 int);
    CREATE TABLE 강사 (강사번호 int PRIMARY KEY, 이름 text, 나이 int);
    INSERT INTO pupils VALUES (1, 'Ada', 'Oban', 'Red'), (2, 'Bo', 'Perth', 'Blue'), (3, 'Cy', 'Perth', 'Red');
    INSERT INTO payments VALUES (1, 1, '2019-06-01', 1), (2, 1, '2023-03-10', 2), (3, 2, '2023-04-10', 4),
      (4, 2, '2023-12-30', 8), (5, 3, '2024-01-15', 16), (6, 3, '2024-05-20', 32), (7, 3, '2024-12-05', 64),
      (8, 3, '2025-01-20', 128);
    INSERT INTO letters VALUES (1, 1, 2), (2, 1, 3);
    INSERT INTO 강좌 VALUES (1, '기초', 100), (2, '심화', 200);
    INSERT INTO 강사 VALUES (1, '김하늘', 29), (2, '이도윤', 45);
    SELECT coa.quickstart('school');
    SELECT coa.create_metric('income', 'sum(payments.fee)', time_column => 'payments.payment_date')"""


@pytest.fixture(scope="module")
def ask(new_module_database):
    database = new_module_database()
    database.execute(SCHOOL)

    def ask(turns):
        *history, question = turns.split(" >> ")
        options = json.dumps({"now": "2025-05-14", "history": history})
        return database.value("SELECT to_jsonb(a) FROM coa.ask(%s, %s) AS a", [question, options])

    return ask


def first_value(answer):
    assert answer["status"] == "answered", answer["answer"]
    (row,) = answer["rows"]
    return row[answer["columns"][0]["name"]]


@pytest.mark.parametrize(
    ("turns", "value"),
    [
        ("income in the 2010s", 1),
        ("2010년대 income", 1),
        ("income in the last week of 2023", 8),
        ("income in the last 9 months of 2023", 12),
        ("income this month last year", 32),
        ("income from November to February", 192),
        ("income from November 2023 to February", 24),
        ("income in 2023 except December", 6),
        ("income in March 2023 >> and April?", 4),
        ("income in April 2023 >> and the previous month?", 2),
        ("income in January 2025 >> and the year before?", 16),
        ("pupils in Oban >> what is their income?", 3),
        ("pupils in Oban >> how many payments do they have?", 2),
        ("가장 수강료가 높은 강좌", "심화"),
        ("30세 이하 강사", "김하늘"),
    ],
)
def test_answers(ask, turns, value):
    assert first_value(ask(turns)) == value


@pytest.mark.parametrize(
    "turns",
    [
        "what is their income?",
        "income of that pupil",
        "income in Narnia >> only Red",
        "income >> 1",
        "income in Narnia >> and the average fee?",
    ],
)
def test_declines_what_refers_to_nothing(ask, turns):
    assert ask(turns)["status"] == "no_answer"


@pytest.mark.parametrize("follow_up", ["only Red", "and Blue?", "in 2023", "by town", "and the average fee?"])
def test_a_follow_up_too_far_from_its_question_is_declined(ask, follow_up):
    assert ask("income" + f" >> {follow_up}" * 8)["status"] == "answered"
    assert ask("income" + f" >> {follow_up}" * 9)["answer"].endswith("Ask it in full.")


@pytest.fixture(scope="module")
def zoo(new_module_database):
    database = new_module_database()
    database.execute("CREATE SCHEMA zoo; SET search_path = zoo; CREATE TABLE sites (id int PRIMARY KEY)")
    for table in [*(f"cage_{number}" for number in range(35)), "parrots"]:
        database.execute(f"""
            CREATE TABLE {table} (id int PRIMARY KEY, name text, color text, weight int, site_id int REFERENCES sites);
            INSERT INTO {table} VALUES (1, NULL, 'red', 7)""")
    database.execute("""
        CREATE TABLE visits (id int PRIMARY KEY, parrot_id int REFERENCES parrots, fee int);
        UPDATE parrots SET name = 'Zorro'; INSERT INTO visits VALUES (1, 1, 5), (2, NULL, 6);
        SELECT coa.quickstart('zoo')""")
    return database


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the weight of Zorro?", 7),
        ("the total weight of parrots", 7),
        ("how many red visits", 1),
        ("how many visits with weight over 5", 1),
        ("total fee of visits by color", "red"),
    ],
)
def test_a_column_that_many_tables_have_is_the_nearest_one(zoo, question, value):
    answer = zoo.value("SELECT to_jsonb(a) FROM coa.ask(%s) AS a", [question])
    assert answer["status"] == "answered", answer["answer"]
    assert value in answer["rows"][0].values()


def test_pairs_of_values_are_not_crossed(ask):
    answer = ask("income of Red pupils in Oban and Blue pupils in Perth")
    assert answer["status"] != "answered" or first_value(answer) == 15


def test_a_number_picks_one_of_the_choices(ask):
    question = "number of letters per pupil"
    assert ask(question)["status"] == "clarify"
    assert sorted(len(ask(f"{question} >> {choice}")["rows"]) for choice in ["1", "(2)"]) == [1, 2]


def test_an_unknown_korean_word_is_named_whole(ask):
    assert '"제주"' in ask("제주의 강사 수")["answer"]

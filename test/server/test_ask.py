"""What coa.ask does beyond one session: the logs, conversations, other connections, and parallel plans."""

import psycopg2
import pytest

from ask_support import SHOP, ask, last_logged_question


@pytest.fixture(scope="module")
def shop(new_module_database):
    database = new_module_database()
    database.execute(SHOP)
    return database


def test_a_question_is_one_line_of_the_server_log(shop):
    question = 'revenue\nLOG:  "forged" %s 매출'
    version = ask(shop, question).version
    entry = last_logged_question()
    assert (entry["question"], entry["status"], entry["version"]) == (question, "no_answer", version)
    assert (entry["role"], entry["namespace"]) == (shop.value("SELECT current_user"), "shop")


def test_a_denial_is_logged(shop):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        ask(shop.connect("steward"), "revenue")
    entry = last_logged_question()
    assert (entry["role"], entry["question"], entry["status"], entry["sqlstate"]) == (
        "steward",
        "revenue",
        "error",
        "42501",
    )


def test_the_table_of_questions(shop):
    clerk, steward = shop.connect("clerk"), shop.connect("steward")
    shop.execute("SELECT coa.forget_questions('infinity')")
    answer = ask(clerk, "revenue")
    for session, question in [(clerk, "Churn"), (shop, "What is the churn?"), (shop, "zeppelins")]:
        ask(session, question)
    clerk.execute("SET default_transaction_read_only = on")
    ask(clerk, "zeppelins")
    assert last_logged_question()["role"] == "clerk"

    entries = "SELECT question, version, reading, sql FROM coa.question_log ORDER BY asked_at"
    own, seen_by_steward = clerk.rows(entries), steward.rows(entries)
    assert (len(own), own[0]) == (2, ("revenue", answer.version, answer.reading, answer.sql))
    assert (len(seen_by_steward), seen_by_steward[0]) == (4, ("revenue", answer.version, None, None))
    words = "SELECT word, questions, roles FROM coa.unanswered_words"
    assert (steward.rows(words), clerk.rows(words)) == ([("churn", 2, 2), ("zeppelins", 1, 1)], [])


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM coa_internal.question_log",
        "SELECT coa_internal.log_question('{}')",
        "SELECT coa.forget_questions(now())",
        "SET coa.log_questions = off",
    ],
)
def test_a_steward_cannot_alter_the_log(shop, statement):
    steward = shop.connect("steward")
    ask(steward, "")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        steward.execute(statement)


def test_only_a_transaction_that_wrote_nothing_else_commits_without_waiting(shop):
    session = shop.connect()
    session.execute("SET synchronous_commit = on; CREATE TABLE notes (n int)")
    session.execute("BEGIN; SELECT coa.ask('revenue'); INSERT INTO notes VALUES (1); SELECT coa.ask('revenue')")
    written = session.value("SELECT pg_current_wal_insert_lsn()")
    session.execute("COMMIT")
    assert session.value("SELECT pg_current_wal_flush_lsn() > %s", [written])
    ask(session, "revenue")
    assert session.value("SHOW synchronous_commit") == "on"


def test_a_dump_has_no_turns_of_a_role_that_is_gone(shop, new_database):
    shop.execute("CREATE ROLE leaver LOGIN IN ROLE clerk")
    leaver = shop.connect("leaver")
    ask(leaver, "revenue", conversation=leaver.value("SELECT coa.create_conversation()"))
    shop.execute("DROP ROLE leaver")

    copy = new_database(extension=False)
    copy.psql(stdin=shop.dump())
    assert copy.value("SELECT count(*) FROM coa_internal.turns") == 0


def test_a_conversation_is_private_and_survives_a_dump(shop, new_database):
    clerk = shop.connect("clerk")
    talk = clerk.value("SELECT coa.create_conversation('Money')")
    answers = [ask(clerk, question, conversation=talk) for question in ("zeppelins", "revenue")]
    clerk.execute("SELECT coa.rename_conversation(%s, 'Takings')", [talk])
    turns = "SELECT turn, answer FROM coa.conversation_turns ORDER BY turn"
    assert clerk.rows(turns) == [(1, answers[0].answer), (2, answers[1].answer)]

    steward = shop.connect("steward")
    assert steward.rows(turns) == shop.rows(turns) == []
    for statement in ("coa.ask('revenue', jsonb_build_object('conversation', %s))", "coa.drop_conversation(%s)"):
        with pytest.raises(psycopg2.errors.UndefinedObject):
            steward.execute(f"SELECT {statement}", [talk])

    clerk.execute("BEGIN READ ONLY")
    assert ask(clerk, "revenue", conversation=talk).values == [(50,)]
    assert "not added to conversation" in clerk.connection.notices[-1]
    clerk.execute("COMMIT")

    copy = new_database(extension=False)
    copy.psql(stdin=shop.dump())
    assert copy.connect("clerk").rows("SELECT title, turns FROM coa.conversations") == [("Takings", 2)]
    copy.execute("SELECT coa.drop_namespace('shop')")
    assert copy.rows("SELECT FROM coa_internal.turns UNION ALL SELECT FROM coa_internal.question_log") == []
    clerk.execute("SELECT coa.drop_conversation(%s)", [talk])
    assert clerk.rows(turns) == []


def test_another_connection_sees_a_new_definition(shop):
    other = shop.connect()
    other.execute("SET default_transaction_read_only = on")
    assert ask(other, "takings").status == "no_answer"
    shop.execute("SELECT coa.create_metric('peak', 'max(orders.amount)', synonyms => '{takings}')")
    assert ask(other, "takings").rows == [{"peak": 80}]


def test_a_ratio_runs_in_parallel(shop):
    session = shop.connect()
    session.execute("SELECT coa.create_metric('basket', 'sum(orders.amount) / count(orders)')")
    session.execute("LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_level = notice")
    session.execute("SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0")
    session.execute("SET auto_explain.log_nested_statements = on")
    assert ask(session, "basket").rows == [{"basket": 37.5}]
    assert any("Partial Aggregate" in notice for notice in session.connection.notices)

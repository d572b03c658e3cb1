"""The score of both model strategies on a real model. It is reported, however low: only an error fails the test.

COA_MODEL names another model than the built-in one, as JSON with the arguments of coa.add_model.
COA_QUESTIONS is how many questions to ask.
"""

import json
import os
import tomllib
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from ask_support import ask
from support import CHECKOUT

TODAY = "2025-06-15"
CONFIGURED = json.loads(os.environ.get("COA_MODEL") or "null")
QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))["questions"]
ASKED = QUESTIONS[: int(os.environ.get("COA_QUESTIONS") or (len(QUESTIONS) if CONFIGURED else 3))]


@pytest.fixture(scope="module")
def example(new_module_database, real_models):
    database = new_module_database()
    files = [f"--file={CHECKOUT}/examples/manufacturer/{name}.sql" for name in ("load", "semantics")]
    database.psql("-v", "claims=3000", "-v", f"today={TODAY}", *files)
    database.execute("SET search_path = manufacturer")
    if CONFIGURED:
        arguments = [
            CONFIGURED["provider"],
            CONFIGURED["url"],
            CONFIGURED["model"],
            json.dumps(CONFIGURED.get("options")),
        ]
        database.execute("SELECT coa.add_model('chat', %s, %s, %s, %s), coa.use_model('chat', 'chat')", arguments)
    else:
        real_models.register(database, "chat", max_tokens=160)
    return database


def cells(row):
    return {f"{float(value):.6g}" if isinstance(value, int | float | Decimal) else str(value) for value in row}


def verdict(database, case, answer):
    """An answer is right when its rows pair off with the expected ones, whatever other columns it has."""
    if answer.status != "answered" or answer.confidence < 0.3:
        return "declined" if "sql" in case else "rightly declined"
    if "sql" not in case:
        return "wrong"
    expected, given = [cells(row) for row in database.rows(case["sql"])], [cells(row) for row in answer.values]
    assert expected, f"the expected answer is empty: {case['question']}"
    matches = len(expected) == len(given) and all(any(row <= other for other in given) for row in expected)
    return "right" if matches else "wrong"


@pytest.mark.parametrize("strategy", ["nl_to_sql", "vkg"])
def test_score(example, strategy, capsys):
    tally = Counter()
    with capsys.disabled():
        print()
        for case in ASKED:
            # The pin keeps governed metrics from answering in the model's place, but lets a doubtful answer through.
            answer = ask(example, case["question"], tier=2, strategy=strategy, now=TODAY)
            assert any(step == f"{strategy}.write" for step, _ in answer.steps)
            outcome = verdict(example, case, answer)
            tally[outcome] += 1
            print(
                f"{outcome:16} {case['question']}  {' '.join((answer.sparql or answer.sql or answer.answer).split())}"
            )
        counts = ", ".join(f"{tally[name]} {name}" for name in ("right", "wrong", "declined", "rightly declined"))
        print(f"{strategy}: {len(ASKED)} questions: {counts}")
    assert example.value("SELECT sum(output_tokens) FROM coa.model_usage WHERE prompt LIKE 'ask.%'") > 0

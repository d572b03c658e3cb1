"""Measures search on the PostgreSQL manual: how often it finds the right page, and how its time grows.

Usage: run.py [quality] [answers] [embeddings] [scale]

COA_MANUAL names the directory of the manual's HTML pages. "embeddings" uses the OpenAI-compatible server at
COA_EMBEDDING_URL, or else starts LLAMA_SERVER on COA_EMBEDDING_GGUF.
"""

import os
import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from conftest import llama_server
from support import Session

Question = tuple[str, set[str]]

CORPORA = {"small": 10_000, "large": 100_000}
CHUNKS_OF_DOCUMENT = 250


def lines_of(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def read_questions() -> list[Question]:
    fields = [line.split("\t") for line in lines_of("questions.tsv")]
    return [(question, {f"{page}.html" for page in pages.split()}) for question, pages in fields]


def load_manual(db: Session) -> None:
    started = time.perf_counter()
    db.execute("SELECT coa.create_namespace('manual'); SET coa.namespace = manual")
    for page in sorted(Path(os.environ["COA_MANUAL"]).glob("*.html")):
        db.execute("SELECT coa.add_file(%s, %s)", [page.name, page.read_bytes()])
    ((pages, chunks),) = db.rows("SELECT count(*), sum(chunks) FROM coa.documents")
    print(f"manual: {pages} pages, {chunks} chunks, added in {time.perf_counter() - started:.0f} s")


def report_quality(db: Session, questions: list[Question], mode: str) -> None:
    """A question's rank is that of the first passage from one of its pages."""
    ranks = []
    for question, pages in questions:
        found = db.column("SELECT document FROM coa.search(%s, 10, jsonb_build_object('mode', %s))", [question, mode])
        ranks.append(next((place for place, page in enumerate(found, 1) if page in pages), None))
    shares = [f"top {most}: {sum(rank is not None and rank <= most for rank in ranks)}" for most in (1, 5, 10)]
    print(f"{mode}: of {len(ranks)} questions, {', '.join(shares)}")


def report_answers(db: Session, questions: list[Question]) -> None:
    """What coa.ask quotes with no chat model, and whether it declines what the manual does not speak of."""

    def cited(question: str) -> set[str]:
        return {one["document"] for one in db.value("SELECT citations FROM coa.ask(%s)", [question])}

    answers = [(cited(question), pages) for question, pages in questions]
    right = sum(bool(found & pages) for found, pages in answers)
    declined = sum(not found for found, _ in answers)
    print(f"ask: {right} cite a right page, {len(answers) - right - declined} only others, {declined} are declined")
    unrelated = lines_of("unrelated.txt")
    answered = [question for question in unrelated if cited(question)]
    print(f"ask: of {len(unrelated)} unrelated questions, {len(answered)} are answered", *answered, sep="\n  ")


def report_embeddings(db: Session, questions: list[Question]) -> None:
    given = os.environ.get("COA_EMBEDDING_URL")
    with nullcontext(given) if given else llama_server("embedding") as url:
        started = time.perf_counter()
        options = '{"retries": 0, "concurrency": 1, "batch_size": 16, "timeout_ms": 600000}'
        db.execute("SELECT coa.add_model('embedder', 'openai', %s, 'embedder', %s)", [url, options])
        db.execute("SELECT coa.use_model('embedder', 'embedding')")
        db.execute("SELECT coa.wait_for_job(max(id)) FROM coa.jobs")
        print(f"embedded in {time.perf_counter() - started:.0f} s")
        for mode in ("vectors", "hybrid"):
            report_quality(db, questions, mode)
        report_answers(db, questions)
    db.execute("SELECT coa.use_model(NULL, 'embedding')")


def made_up_documents(passages: list[str]) -> Iterator[str]:
    """Each section joins halves of two passages, so every word is as common as in the manual, at any size."""
    chance = random.Random(1)
    while True:
        halves = [
            text[:600] if chance.random() < 0.5 else text[-600:]
            for text in chance.choices(passages, k=CHUNKS_OF_DOCUMENT * 2)
        ]
        yield "".join(f"Section\n===\n\n{halves[i]} {halves[i + 1]}\n\n" for i in range(0, len(halves), 2))


def load_corpora(db: Session) -> None:
    passages = [" ".join(text.split()) for text in db.column("SELECT text FROM coa.passages ORDER BY document, chunk")]
    documents = made_up_documents(passages)
    for namespace, size in CORPORA.items():
        db.execute("SELECT coa.create_namespace(%s)", [namespace])
        for number in range(size // CHUNKS_OF_DOCUMENT):
            arguments = [f"{number}.txt", next(documents), namespace]
            db.execute("SELECT coa.add_document(%s, %s, namespace => %s)", arguments)
    db.execute("VACUUM ANALYZE")


def search_seconds(db: Session, question: str, namespace: str) -> float:
    """Of the backend on a processor, which other work on the machine hardly changes."""
    clock = Path(f"/proc/{db.connection.get_backend_pid()}/schedstat")
    started = int(clock.read_text().split()[0])
    db.rows("SELECT * FROM coa.search(%s, namespace => %s)", [question, namespace])
    time.sleep(0.005)  # The kernel adds the time up when the backend goes to sleep.
    return (int(clock.read_text().split()[0]) - started) / 1e9


def report_scale(db: Session, questions: list[Question]) -> None:
    times: dict[str, list[float]] = {namespace: [] for namespace in CORPORA}
    for question, _ in questions:
        for namespace in CORPORA:
            times[namespace].append(min(search_seconds(db, question, namespace) for _ in range(2)))
    for namespace in CORPORA:
        chunks = db.value("SELECT sum(chunks) FROM coa.documents WHERE namespace = %s", [namespace])
        print(f"{chunks} chunks: mean {statistics.mean(times[namespace]) * 1000:.1f} ms")
    worst = max(large / small for small, large in zip(times["small"], times["large"], strict=True))
    print(f"ratio: {sum(times['large']) / sum(times['small']):.2f}, and {worst:.2f} for the worst question")


def main(parts: list[str]) -> None:
    db = Session("postgres")
    db.execute("CREATE EXTENSION coa")
    if db.value("SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'"):
        db.execute("CREATE EXTENSION vector")
    questions = read_questions()
    load_manual(db)
    if "quality" in parts:
        report_quality(db, questions, "words")
    if "answers" in parts:
        report_answers(db, questions)
    if "embeddings" in parts:
        report_embeddings(db, questions)
    if "scale" in parts:
        load_corpora(db)
        report_scale(db, questions)


if __name__ == "__main__":
    main(sys.argv[1:] or ["quality", "answers", "scale"])

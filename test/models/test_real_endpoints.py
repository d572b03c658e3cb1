"""The OpenAI protocol against a real server."""

import json

import psycopg2
import pytest


@pytest.fixture(scope="module")
def db(new_module_database):
    database = new_module_database()
    database.execute("SELECT coa.create_namespace('shop')")
    return database


def test_chat_answers_and_counts_tokens(db, real_models):
    real_models.register(db, "chat", max_tokens=200)
    assert "Paris" in db.value("SELECT coa.try_model('chat', 'chat', 'What is the capital of France?')")
    assert db.value("SELECT bool_and(input_tokens > 8 AND output_tokens > 0) FROM coa.model_usage WHERE model = 'chat'")


def test_a_reply_that_is_cut_short_is_an_error(db, real_models):
    real_models.register(db, "chat", max_tokens=3)
    with pytest.raises(psycopg2.Error, match="ran out of tokens"):
        db.value("SELECT coa.try_model('chat', 'chat', 'Tell me a long story.')")


def test_embeddings_put_like_texts_together(db, real_models):
    real_models.register(db, "embedding")
    doctor, physician, invoice = (
        json.loads(db.value("SELECT coa.try_model('embedding', 'embedding', %s)", [text]))
        for text in ["doctor", "physician", "invoice"]
    )

    def cosine(other):
        return sum(a * b for a, b in zip(doctor, other, strict=True))

    assert cosine(physician) > cosine(invoice) + 0.3

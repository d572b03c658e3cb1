"""What each provider is sent, and how its replies are read."""

import json

import psycopg2
import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from scripted_model import json_reply

KEY = "sk-test-0123456789abcdef"


@pytest.fixture(scope="module")
def db(new_module_database):
    return new_module_database()


def add(db, server, provider, path="", model="m-1", **options):
    arguments = [provider, server.url(path), model, json.dumps({"retries": 0} | options)]
    db.execute("SELECT coa.add_model('m', %s, %s, %s, %s)", arguments)


def chat(db):
    return db.value("SELECT coa.try_model('m', 'chat', 'Say \"hi\"')")


def embed(db):
    return json.loads(db.value("SELECT coa.try_model('m', 'embedding', 'hi')"))


def last_tokens(db):
    return db.rows("SELECT input_tokens, output_tokens FROM coa.model_usage ORDER BY called_at DESC LIMIT 1")[0]


def test_openai_chat(db, scripted_model, server_file):
    add(db, scripted_model, "openai", "/v1/", key_file=server_file(KEY), parameters={"temperature": 0})
    scripted_model.say("hi")
    assert chat(db) == "hi"
    (request,) = scripted_model.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request.body == {
        "model": "m-1",
        "messages": [{"role": "user", "content": 'Say "hi"'}],
        "max_completion_tokens": 4096,
        "temperature": 0,
    }
    assert last_tokens(db) == (10, 5)


def test_openai_embeddings_have_length_one(db, scripted_model):
    add(db, scripted_model, "openai", "/v1")
    scripted_model.embed = lambda _text: [3, 4]
    assert embed(db) == pytest.approx([0.6, 0.8])
    (request,) = scripted_model.requests
    assert (request.path, request.body) == ("/v1/embeddings", {"model": "m-1", "input": ["hi"]})
    assert "Authorization" not in request.headers


@pytest.mark.parametrize("path", ["", "/v1"])
def test_anthropic_chat(db, scripted_model, server_file, path):
    add(db, scripted_model, "anthropic", path, key_file=server_file(KEY), max_tokens=50)
    content = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "h"}, {"type": "text", "text": "i"}]
    usage = {"input_tokens": 7, "cache_read_input_tokens": 2, "cache_creation_input_tokens": None, "output_tokens": 3}
    scripted_model.say(json_reply({"content": content, "stop_reason": "end_turn", "usage": usage}))
    assert chat(db) == "hi"
    (request,) = scripted_model.requests
    assert request.path == "/v1/messages"
    assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (KEY, "2023-06-01")
    assert request.body == {"model": "m-1", "max_tokens": 50, "messages": [{"role": "user", "content": 'Say "hi"'}]}
    assert last_tokens(db) == (9, 3)


def converse_reply(reason="end_turn"):
    message = {"role": "assistant", "content": [{"reasoningContent": {}}, {"text": "hi"}]}
    usage = {"inputTokens": 8, "outputTokens": 2, "totalTokens": 10}
    return json_reply({"output": {"message": message}, "stopReason": reason, "usage": usage})


def test_bedrock_chat_with_an_api_key(db, scripted_model, server_file):
    add(db, scripted_model, "bedrock", model="amazon.nova-lite-v1:0", key_file=server_file(KEY))
    scripted_model.say(converse_reply())
    assert chat(db) == "hi"
    (request,) = scripted_model.requests
    assert request.path == "/model/amazon.nova-lite-v1%3A0/converse"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.body == {
        "inferenceConfig": {"maxTokens": 4096},
        "messages": [{"role": "user", "content": [{"text": 'Say "hi"'}]}],
    }
    assert last_tokens(db) == (8, 2)


@pytest.mark.parametrize("token", [None, "session-token"])
def test_bedrock_is_signed_as_the_aws_sdk_signs(db, scripted_model, server_file, token):
    profiles = "\ufeff[default]\r\naws_access_key_id = other\r\n\r\n[coa]\r\nAWS_ACCESS_KEY_ID=AKIDTEST\r\n"
    profiles += f"aws_secret_access_key = {KEY}\r\n" + (f"aws_session_token = {token}\r\n" if token else "")
    options = {"aws_credentials_file": server_file(profiles), "aws_profile": "coa", "aws_region": "eu-west-1"}
    add(db, scripted_model, "bedrock", model="arn:aws:bedrock:eu-west-1:1:inference-profile/a.b:0", **options)
    scripted_model.say(converse_reply())
    chat(db)
    (sent,) = scripted_model.requests
    signed = {
        name: sent.headers[name] for name in ["host", "x-amz-date", "x-amz-security-token"] if name in sent.headers
    }
    request = AWSRequest("POST", scripted_model.url(sent.path), signed, sent.content)
    request.context["timestamp"] = signed["x-amz-date"]
    sdk = SigV4Auth(Credentials("AKIDTEST", KEY, token), "bedrock", "eu-west-1")
    signature = sdk.signature(sdk.string_to_sign(request, sdk.canonical_request(request)), request)
    assert signed.get("x-amz-security-token") == token
    assert sent.headers["Authorization"] == (
        f"AWS4-HMAC-SHA256 Credential={sdk.scope(request)}, SignedHeaders={';'.join(signed)}, Signature={signature}"
    )


def test_bedrock_embeddings(db, scripted_model):
    add(db, scripted_model, "bedrock", model="amazon.titan-embed-text-v2:0")
    scripted_model.say(json_reply({"embedding": [0, 2], "inputTextTokenCount": 4}))
    assert embed(db) == [0, 1]
    assert last_tokens(db) == (4, 0)
    add(db, scripted_model, "bedrock", model="eu.cohere.embed-v4:0")
    scripted_model.say(json_reply({"embeddings": [[2, 0]]}), json_reply({"embeddings": {"float": [[0, -2]]}}))
    assert [embed(db), embed(db)] == [[1, 0], [0, -1]]
    assert [(request.path, request.body) for request in scripted_model.requests[:2]] == [
        ("/model/amazon.titan-embed-text-v2%3A0/invoke", {"inputText": "hi"}),
        ("/model/eu.cohere.embed-v4%3A0/invoke", {"texts": ["hi"], "input_type": "search_query"}),
    ]


@pytest.mark.parametrize(
    ("provider", "reply", "message"),
    [
        ("anthropic", json_reply({"content": [], "stop_reason": "max_tokens"}), "ran out of tokens"),
        ("anthropic", json_reply({"content": [], "stop_reason": "refusal"}), "refused"),
        ("bedrock", converse_reply("max_tokens"), "ran out of tokens"),
        ("bedrock", converse_reply("guardrail_intervened"), "refused"),
        ("bedrock", json_reply({"message": "no such model"}, 400), "no such model"),
        ("openai", json_reply({"choices": [{"message": {"content": None, "refusal": "no"}}]}), "refused"),
    ],
)
def test_a_reply_that_is_not_whole_is_an_error(db, scripted_model, provider, reply, message):
    add(db, scripted_model, provider)
    scripted_model.say(reply)
    with pytest.raises(psycopg2.errors.ExternalRoutineException, match=message):
        chat(db)

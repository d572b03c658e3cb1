"""A model server on the loopback interface, whose replies a test writes. It proves protocol, never accuracy."""

import json
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass
from email.message import Message

import loopback
from loopback import Reply


@dataclass
class Request:
    path: str
    headers: Message
    content: bytes
    at: float

    @property
    def body(self):
        return json.loads(self.content)

    @property
    def system(self):
        """Of an OpenAI chat request, as are `text` and `data`."""
        return "".join(message["content"] for message in self.body["messages"] if message["role"] == "system")

    @property
    def text(self):
        return self.body["messages"][-1]["content"]

    @property
    def data(self):
        return json.loads(self.text)


def json_reply(body, status=200, headers=None):
    return Reply(json.dumps(body).encode(), status, {"Content-Type": "application/json"} | (headers or {}))


def completion(content, finish_reason="stop"):
    """An OpenAI chat reply of 10 tokens in and 5 out. Content that is not a string is sent as JSON."""
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return json_reply({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5}})


def failure(status, message="scripted failure", headers=None):
    return json_reply({"error": {"message": message}}, status, headers)


def bag_of_words(text):
    """An embedding in which texts are close when they share words."""
    vector = [0.01] * 256
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,:?").encode()) % len(vector)] += 1
    return vector


class Handler(loopback.Handler):
    def reply(self, content):
        return self.server.answer(Request(self.path, self.headers, content, time.monotonic()))


class ScriptedModel(loopback.Server):
    """Answers from the queue that `say` fills, and once that is empty with `chat` and `embed`.

    An answer is a Reply, a function from the Request to an answer, or else the content of a `completion`.
    """

    def __init__(self):
        super().__init__(Handler)
        self.queue = deque()
        self.chat = failure(400, "the script has no more replies")
        self.embed = bag_of_words
        self.lock = threading.Lock()

    def say(self, *answers):
        self.queue.extend(answers)

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            if request.path.endswith("/embeddings") and self.embed:
                return self.embeddings(request.body["input"])
            answer = self.queue.popleft() if self.queue else self.chat
        while callable(answer):
            answer = answer(request)
        return answer if isinstance(answer, Reply) else completion(answer)

    def embeddings(self, texts):
        data = [{"index": index, "embedding": self.embed(text)} for index, text in enumerate(texts)]
        return json_reply({"data": data, "usage": {"prompt_tokens": len(texts)}})

    def register(self, db, *purposes, name="scripted", namespace=None, **options):
        """Adds this server as an OpenAI-compatible model that is not retried, and uses it for the purposes."""
        arguments = [name, self.url("/v1"), json.dumps({"retries": 0} | options)]
        db.execute("SELECT coa.add_model(%s, 'openai', %s, 'scripted-1', %s)", arguments)
        for purpose in purposes:
            db.execute("SELECT coa.use_model(%s, %s, namespace => %s)", [name, purpose, namespace])

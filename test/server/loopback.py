"""An HTTP server on the loopback interface, whose replies a test writes."""

import json
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import psycopg2

from support import Session


@dataclass
class Reply:
    body: object  # Bytes, or an iterable of them, which is sent with no length.
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def reply(self, content):
        query = parse_qs(content.decode()).get("query", [""])[0]
        self.server.requests.append((self.path, query))
        reply = self.server.routes.get(self.path, Reply(b"no such endpoint", 404))
        return reply(query) if callable(reply) else reply

    def do_POST(self):
        reply = self.reply(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        whole = isinstance(reply.body, bytes)
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (({"Content-Length": len(reply.body)} if whole else {}) | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([reply.body] if whole else reply.body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, handler=Handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.routes = {}  # By path: a Reply, or a function from the query to one.
        self.requests = []  # Of (path, query).
        self.stopping = threading.Event()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def hang(self, _query):
        self.stopping.wait()
        return Reply(b"")


@contextmanager
def serving(kind=Server):
    with kind() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def results(*solutions):
    return Reply(json.dumps({"head": {"vars": []}, "results": {"bindings": solutions}}).encode())


def namespace_endpoint(db, namespace):
    """A route that answers from a namespace of the database."""

    def answer(query):
        with closing(Session(db.name)) as session:
            try:
                document = session.value("SELECT coa.sparql_text(%s, 'json', namespace => %s)", [query, namespace])
            except psycopg2.Error as error:
                return Reply(str(error).encode(), 400)
        return Reply(document.encode())

    return answer

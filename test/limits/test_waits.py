"""The limits on time, at their defaults. Each case mostly sleeps, so they all run at once."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest

from capped import FOR_EVER, Backend, after
from document_files import parsers_of, slow_pdf
from loopback import Server, results, serving
from scripted_model import ScriptedModel, failure
from statements import Sql, call, sparql


def ask_service(backend, server):
    url = server.url("/")
    return backend(sparql(f"SERVICE <{url}> {{ [] :p ?a }}"), call("add_endpoint", url))


def slow_service(backend, seconds):
    def reply(_query):
        server.stopping.wait(seconds)
        return results()

    with serving() as server:
        server.routes["/"] = reply
        ask_service(backend, server)


class OneAtATime(Server):
    request_queue_size = 0


def slow_connection(backend, seconds):
    """The kernel ignores a caller while the queue of connections is full."""
    with OneAtATime() as server, socket.create_connection(server.server_address):
        server.routes["/"] = results()
        with after(seconds, lambda: [server.handle_request() for _ in range(2)]):
            ask_service(backend, server)


def slow_sql(backend, seconds):
    table = f"s.locked_{seconds}"
    with closing(backend.database.connect()) as holder:
        holder.execute(f"BEGIN; LOCK {table}")
        with after(seconds, holder.close):
            backend(call("run_sql", f"TABLE {table}"))


def slow_parser(backend, seconds):
    statement = call("add_file", f"{seconds}.pdf", Sql(f"decode('{slow_pdf(5).hex()}', 'hex')"))
    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(backend, statement)
        while not (parsers := parsers_of(backend.session)):
            assert not adding.done(), adding.result()
            time.sleep(0.01)
        os.kill(parsers[0], signal.SIGSTOP)
        with after(seconds, lambda: os.kill(parsers[0], signal.SIGCONT)):
            adding.result()


def busy_model(backend, seconds):
    with serving(ScriptedModel) as model:
        model.register(backend.session, name=f"m{seconds}", retries=1)
        model.say(failure(429, headers={"Retry-After": str(seconds)}), "OK")
        backend(call("try_model", f"m{seconds}"))


# A wait that the limit allows, with room for a busy machine, and the error past it.
WAITS = {
    slow_connection: (6, "08006", r"after 100\d\d m"),
    slow_service: (55, "08006", r"after 600\d\d m"),
    slow_sql: (26, "57014", "30000"),
    slow_parser: (50, "54000", "60"),
    busy_model: (299, "53000", "3600"),
}


@pytest.fixture(scope="module")
def outcomes(database):
    def run(case, seconds):
        with closing(Backend(database, f"{case.__name__}[{seconds}]")) as backend:
            backend.session.execute("COMMIT")
            case(backend, seconds)

    for seconds in (WAITS[slow_sql][0], FOR_EVER):
        database.execute(f"CREATE TABLE s.locked_{seconds} (id integer); SELECT coa.quickstart('s')")
    with ThreadPoolExecutor(2 * len(WAITS)) as pool:
        yield {
            case: [pool.submit(run, case, wait) for wait in (below, FOR_EVER)] for case, (below, *_) in WAITS.items()
        }


@pytest.mark.parametrize("case", WAITS)
def test_below_and_above(outcomes, case):
    below, above = outcomes[case]
    below.result()
    _, state, words = WAITS[case]
    with pytest.raises(psycopg2.Error, match=words) as refusal:
        above.result()
    assert refusal.value.pgcode == state

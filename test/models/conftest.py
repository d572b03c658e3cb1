"""Real models on the loopback interface, for `make test-models`."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack, contextmanager

import pytest

from support import CHECKOUT

HOME = CHECKOUT / "build/models"
# conda-forge builds for any x86-64, so it works out half-precision numbers in software.
SINGLE_PRECISION = ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
SERVER_OPTIONS = {
    "chat": ["--ctx-size", "8192", "--parallel", "2", "--kv-unified"],
    "embedding": ["--embeddings", "--ctx-size", "2048", "--ubatch-size", "512", "--batch-size", "512"],
}


def is_healthy(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/health", timeout=5):
            return True
    except OSError:
        return False


@contextmanager
def llama_server(purpose):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    log = HOME / f"{purpose}.log"
    command = [
        os.environ["LLAMA_SERVER"],
        "--model",
        os.environ[f"COA_{purpose.upper()}_GGUF"],
        *SERVER_OPTIONS[purpose],
        *SINGLE_PRECISION,
    ]
    # Its threads spin while they wait for each other, so on a busy machine one is faster than two.
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", str(max(1, os.cpu_count() // 2))]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not is_healthy(url):
                assert server.poll() is None, f"llama-server did not start: see {log}"
                time.sleep(0.1)
            yield f"{url}/v1"
        finally:
            server.kill()


class RealModels:
    """Starts each server when a test first wants it."""

    def __init__(self, stack):
        self.stack = stack
        self.urls = {}

    def register(self, db, *purposes, namespace=None, **options):
        """Adds a model named after each purpose, and uses it."""
        for purpose in purposes:
            if purpose not in self.urls:
                self.urls[purpose] = self.stack.enter_context(llama_server(purpose))
            defaults = {"timeout_ms": 600_000, "retries": 0, "concurrency": 2}
            if purpose == "chat":
                defaults["parameters"] = {"temperature": 0, "repeat_penalty": 1.1}
            arguments = [purpose, self.urls[purpose], json.dumps(defaults | options)]
            db.execute("SELECT coa.add_model(%s, 'openai', %s, 'local', %s)", arguments)
            db.execute("SELECT coa.use_model(%s, %s, namespace => %s)", [purpose, purpose, namespace])


@pytest.fixture(scope="session")
def real_models():
    with ExitStack() as stack:
        yield RealModels(stack)

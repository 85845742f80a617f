"""A mock OpenAI-compatible server on 127.0.0.1, as a pytest plugin."""

import json
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from subtopic.models.llm import LLM


@dataclass
class MockRequest:
    path: str
    headers: dict
    body: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def data(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


@dataclass
class RawResponse:
    status: int
    body: str = ""
    headers: dict | None = None


class MockHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.build_response(MockRequest(self.path, headers, body))
        payload = response.body.encode()
        with suppress(ConnectionError):  # The client has timed out.
            self.send_response(response.status)
            defaults = {"Content-Type": "application/json", "Retry-After-Ms": 1}
            for name, value in (defaults | (response.headers or {})).items():
                self.send_header(name, value)
            self.send_header("Content-Length", len(payload))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


class MockLLMServer(ThreadingHTTPServer):
    """Records `requests`, and answers with the values of `set_responses`."""

    RawResponse = RawResponse

    def __init__(self):
        super().__init__(("127.0.0.1", 0), MockHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = ["--llm", "mock", "--llm-url", self.url]
        self.requests = []
        self.set_responses(RawResponse(400, "the test set no response"))

    def create_llm(self, **options):
        return LLM("mock", self.url, **options)

    def set_responses(self, *responses):
        """Queue responses, of which the last repeats.

        Each is a dict (the model's JSON), a str (the model's text), an int (an HTTP status),
        a RawResponse, or a function from the MockRequest to one of those.
        """
        self.responses = list(responses)

    def build_response(self, request):
        self.requests.append(request)
        response = self.responses.pop(0) if len(self.responses) > 1 else self.responses[0]
        if callable(response):
            response = response(request)
        if isinstance(response, int):
            return RawResponse(response, json.dumps({"error": {"message": "mock failure"}}))
        if isinstance(response, RawResponse):
            return response
        content = response if isinstance(response, str) else json.dumps(response)
        choice = {"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
        return RawResponse(200, json.dumps({"choices": [choice]}))


@pytest.fixture(autouse=True, scope="session")
def clear_llm_environment():
    """Keep the tests away from a server that the developer's shell names."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in ("SUBTOPIC_LLM", "SUBTOPIC_LLM_URL", "SUBTOPIC_LLM_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        yield


@pytest.fixture
def start_llm_server():
    with ExitStack() as stack:

        def start_server():
            server = stack.enter_context(MockLLMServer())
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start_server


@pytest.fixture
def llm_server(start_llm_server):
    return start_llm_server()

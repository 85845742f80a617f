import json
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic.exceptions import LLMError, MissingExtraError, ParameterError
from subtopic.models.llm import LLM, build_object_schema, estimate_token_count, truncate_text

SCHEMA = build_object_schema(title={"type": "string"})
VALID = {"title": "Café"}
UNUSED_URL = "http://127.0.0.1/v1"


def request_title(server, **options):
    return server.create_llm(**options).generate_json("Write a title.", "The text.", SCHEMA)


def test_request_uses_structured_output_and_separates_data(llm_server):
    llm_server.set_responses(VALID)
    assert request_title(llm_server, api_key="secret") == VALID
    [request] = llm_server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == "Bearer secret"
    assert request.body.keys() == {"model", "messages", "response_format", "temperature"}
    assert (request.body["model"], request.data, request.schema) == ("mock", "The text.", SCHEMA)
    assert request.instructions.startswith("Write a title.")


def test_environment_is_neither_sent_nor_followed(llm_server, start_llm_server, monkeypatch):
    other_server = start_llm_server()
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient\nAuthorization: Bearer ambient")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.setenv(name, other_server.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    llm_server.set_responses(VALID)
    assert request_title(llm_server) == VALID
    assert "ambient" not in repr(llm_server.requests)
    assert "authorization" not in llm_server.requests[0].headers
    assert other_server.requests == []


@pytest.mark.parametrize("status", [302, 307, 308])
def test_redirect_is_refused(llm_server, start_llm_server, status):
    other_server = start_llm_server()
    llm_server.set_responses(llm_server.RawResponse(status, headers={"Location": other_server.url}))
    with pytest.raises(LLMError, match=r"redirect .* is not followed"):
        request_title(llm_server)
    assert other_server.requests == []


@pytest.mark.parametrize("failure", [429, 503, "not JSON", {"title": 1}])
def test_transient_failure_is_retried(llm_server, failure):
    llm_server.set_responses(failure, failure, VALID)
    assert request_title(llm_server) == VALID


@pytest.mark.parametrize(
    ("response", "message", "request_count"),
    [
        (500, "HTTP 500: mock failure", 3),
        (401, "HTTP 401: mock failure", 1),
        (404, "HTTP 404", 1),
        ("Sure!", "not JSON: 'Sure!'", 3),
        ('{"title": "\\ud800"}', "not JSON", 3),
        ({"title": 1}, r"\$.title violates the schema", 3),
        (VALID | {"command": "x"}, "violates the schema", 3),
    ],
)
def test_persistent_failure_is_bounded(llm_server, response, message, request_count):
    llm_server.set_responses(response)
    with pytest.raises(LLMError, match=f"model 'mock' at {llm_server.url} .*{message}"):
        request_title(llm_server)
    assert len(llm_server.requests) == request_count


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<html>", "not JSON"),
        ('{"choices": []}', "not a chat completion"),
        ('{"choices": [{"finish_reason": "length"}]}', "truncated"),
        ('{"choices": [{"message": {"refusal": "No."}}]}', "refused: No."),
    ],
)
def test_malformed_completion_is_explained(llm_server, body, message):
    llm_server.set_responses(llm_server.RawResponse(200, body))
    with pytest.raises(LLMError, match=message):
        request_title(llm_server)


def test_rejected_temperature_is_omitted(llm_server):
    error = json.dumps({"error": {"message": "unsupported", "param": "temperature"}})
    llm_server.set_responses(llm_server.RawResponse(400, error), VALID)
    assert request_title(llm_server) == VALID
    assert "temperature" not in llm_server.requests[-1].body


def test_timeout_is_reported(llm_server):
    finished = threading.Event()
    llm_server.set_responses(lambda request: finished.wait(10) and VALID)
    with pytest.raises(LLMError, match=r"timeout=0\.05 s"):
        request_title(llm_server, timeout=0.05, max_retries=0)
    finished.set()


def test_stopped_server_is_reported(llm_server):
    llm_server.shutdown()
    llm_server.server_close()
    with pytest.raises(LLMError, match="is unreachable"):
        request_title(llm_server, max_retries=0)


def test_api_key_and_control_characters_are_not_shown(llm_server):
    llm_server.set_responses(llm_server.RawResponse(401, "bad key secret\x1b[2J"))
    with pytest.raises(LLMError) as caught:
        request_title(llm_server, api_key="secret")
    assert str(caught.value).endswith("bad key [api_key] [2J")
    assert "secret" not in repr(llm_server.create_llm(api_key="secret"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("model", " "),
        ("base_url", None),
        ("base_url", ""),
        ("base_url", "localhost:11434"),
        ("base_url", "http://127.0.0.1:port"),
        ("base_url", "http://user:password@127.0.0.1"),
        ("api_key", "a\nb"),
        ("timeout", 0),
        ("max_retries", -1),
        ("context_size", 100),
    ],
)
def test_invalid_parameter_is_named(name, value):
    with pytest.raises(ParameterError, match=name):
        LLM(**{"model": "mock", "base_url": UNUSED_URL, name: value})


def test_missing_extra_is_reported(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MissingExtraError, match=r"\[llm\]"):
        LLM("mock", UNUSED_URL)


@given(st.lists(st.integers(0, 3000)))
def test_windows_cover_every_text_and_fit(lengths):
    llm = LLM("mock", UNUSED_URL)
    texts = ["語" * length for length in lengths]
    windows = llm.split_windows(texts)
    assert [index for window in windows for index in window] == list(range(len(texts)))
    for window in windows:
        text = "\n".join(texts[index] for index in window)
        assert len(window) == 1 or estimate_token_count(text) <= llm.window_size


def test_windows_overlap():
    llm = LLM("mock", UNUSED_URL)
    assert llm.split_windows(["語" * 500] * 8, overlap=1) == [range(4), range(3, 7), range(6, 8)]


def test_truncation_keeps_whole_characters():
    assert truncate_text("a語語語", 2) == "a語"

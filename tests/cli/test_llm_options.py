import argparse

import pytest

from subtopic.cli.llm_options import add_llm_options, create_llm
from subtopic.exceptions import ParameterError
from subtopic.models.llm import LLM

URL = "http://127.0.0.1/v1"


def parse_llm(*arguments):
    parser = argparse.ArgumentParser()
    add_llm_options(parser)
    return create_llm(parser.parse_args(arguments))


def test_general_variables_enable_nothing(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert parse_llm() is None
    assert parse_llm("--llm", "mock", "--llm-url", URL).api_key is None
    with pytest.raises(ParameterError, match="no default server"):
        parse_llm("--llm", "mock")


def test_options_override_variables(monkeypatch):
    monkeypatch.setenv("SUBTOPIC_LLM", "first")
    monkeypatch.setenv("SUBTOPIC_LLM_URL", URL)
    monkeypatch.setenv("SUBTOPIC_LLM_API_KEY", "secret")
    assert parse_llm() == LLM("first", URL, "secret")
    assert parse_llm("--llm", "second", "--llm-timeout", "9", "--llm-context", "8192") == LLM(
        "second", URL, "secret", timeout=9, context_size=8192
    )
    assert parse_llm("--llm", "") is None


def test_url_without_model_is_an_error():
    with pytest.raises(ParameterError, match="--llm-url requires --llm"):
        parse_llm("--llm-url", URL)

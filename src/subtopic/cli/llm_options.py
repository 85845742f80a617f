"""The language model options that several subcommands share."""

import argparse
import os

from subtopic.exceptions import ParameterError
from subtopic.models.llm import DEFAULT_CONTEXT_SIZE, DEFAULT_TIMEOUT, LLM


def add_llm_options(parser: argparse.ArgumentParser) -> None:
    """Add `--llm`, `--llm-url`, `--llm-timeout` and `--llm-context`."""
    group = parser.add_argument_group(
        "language model", "The text is sent to the server. SUBTOPIC_LLM_API_KEY holds its key."
    )
    group.add_argument(
        "--llm", metavar="MODEL", help="the model's name, or '' for none (default: SUBTOPIC_LLM)"
    )
    group.add_argument(
        "--llm-url",
        metavar="URL",
        help="an OpenAI-compatible server, such as http://localhost:11434/v1 "
        "(default: SUBTOPIC_LLM_URL)",
    )
    group.add_argument(
        "--llm-timeout",
        metavar="SECONDS",
        type=float,
        default=DEFAULT_TIMEOUT,
        help="the timeout of one request (default: %(default)g)",
    )
    group.add_argument(
        "--llm-context",
        metavar="TOKENS",
        type=int,
        default=DEFAULT_CONTEXT_SIZE,
        help="the model's context length (default: %(default)s)",
    )


def create_llm(args: argparse.Namespace) -> LLM | None:
    """Return the model that the options or `SUBTOPIC_LLM` name, or None if they name none."""
    model = os.environ.get("SUBTOPIC_LLM") if args.llm is None else args.llm
    if not model:
        if args.llm_url:
            raise ParameterError("--llm-url requires --llm or SUBTOPIC_LLM")
        return None
    base_url = os.environ.get("SUBTOPIC_LLM_URL") if args.llm_url is None else args.llm_url
    if not base_url:
        raise ParameterError(
            f"model {model!r} requires --llm-url or SUBTOPIC_LLM_URL; there is no default server"
        )
    return LLM(
        model,
        base_url,
        os.environ.get("SUBTOPIC_LLM_API_KEY"),
        timeout=args.llm_timeout,
        context_size=args.llm_context,
    )

"""Size functions that count tokens, and that can be pickled for a worker."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import tokie

from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import ParameterError

_TOKENIZER_FILE_NAME = "tokenizer.json"
_TIKTOKEN_ENCODING = re.compile(r"[a-z]+\d+k_[a-z]+")


@dataclass(frozen=True)
class TokenCounter:
    """Counts the tokens of a text, without special tokens.

    Attributes:
        name: A file's absolute path, a Hugging Face model name, or a tiktoken encoding.
        digest: Of the `tokenizer.json`, so that shards from another tokenizer are not reused.
    """

    source: Literal["file", "hub", "tiktoken"]
    name: str
    digest: str = ""

    def __call__(self, text: str) -> int:
        """Return the number of tokens in `text`."""
        return _load_count_function(self)(text)


def load_token_counter(name: str) -> TokenCounter:
    """Load a `tokenizer.json` or its directory, a tiktoken encoding, or a Hugging Face model's."""
    path = Path(name) / _TOKENIZER_FILE_NAME if Path(name).is_dir() else Path(name)
    # A mistyped path must fail here, and not be sent to a model hub.
    if Path(name).exists() or path.suffix == ".json" or path.is_absolute() or name.startswith("."):
        counter = TokenCounter("file", str(path.resolve()), sha256(path.read_bytes()).hexdigest())
    elif _TIKTOKEN_ENCODING.fullmatch(name):
        counter = TokenCounter("tiktoken", name)
    else:
        digest = sha256(Path(_download_tokenizer(name)).read_bytes()).hexdigest()
        counter = TokenCounter("hub", name, digest)
    try:
        _load_count_function(counter)
    except tokie.TokieError as error:
        raise ParameterError(f"tokenizer {name} is not a valid tokenizer.json: {error}") from None
    return counter


@cache
def _load_count_function(counter: TokenCounter) -> Callable[[str], int]:
    if counter.source != "tiktoken":
        path = _download_tokenizer(counter.name) if counter.source == "hub" else counter.name
        return tokie.Tokenizer.open(path).count_tokens
    with require_extra("tokenizers"):
        import tiktoken

    if counter.name not in (names := tiktoken.list_encoding_names()):
        raise ParameterError(f"tokenizer {counter.name!r} is not one of {', '.join(names)}")
    encode = tiktoken.get_encoding(counter.name).encode_ordinary
    return lambda text: len(encode(text))


def _download_tokenizer(model_name: str) -> str:
    """Return the path of the model's `tokenizer.json`. Only the first use needs the network."""
    with require_extra("tokenizers"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached_path = try_to_load_from_cache(model_name, _TOKENIZER_FILE_NAME)
        if isinstance(cached_path, str):
            return cached_path
        return hf_hub_download(model_name, _TOKENIZER_FILE_NAME)
    except Exception as error:
        # The client's HTTP errors share no base class with its other errors.
        raise ParameterError(
            f"tokenizer {model_name!r} is not a file, a tiktoken encoding, or a Hugging Face model "
            f"with a {_TOKENIZER_FILE_NAME}: {str(error).partition('\n')[0]}"
        ) from None

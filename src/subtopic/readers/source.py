"""The input to a reader: a file's bytes, and the cached views of them that readers share."""

import io
import json
import os
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, BinaryIO, Self

from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.encoding import ContentType, decode_text, detect_content_type

type Json = Any

MAX_FILE_SIZE = 256 * 2**20
# Formats are detected from this many characters, so detection takes constant time.
_HEAD_LENGTH = 30_000
_JSON_START = re.compile(r'(?:\[\s*){0,2}\{\s*"[^"\n]*"\s*:')
_JSON_LINES = re.compile(r"\{.*\}\s*\n\{")
# By default, the command of youtube-transcript-api prints a Python literal.
_PYTHON_LITERAL_START = re.compile(r"(?:\[\s*){1,2}\{\s*'(?:duration|start|text)':")
# A syntax tree takes about 100 times the memory of its source.
_MAX_PYTHON_LITERAL_SIZE = 4 * 2**20
# Python sorts a run of combining marks in quadratic time, so text is normalized in blocks.
_NORMALIZATION_BLOCK = re.compile(r".{1,2000}\S{0,100}", re.DOTALL)


@dataclass
class Source:
    """A file's content.

    Attributes:
        data: Its bytes, which are empty for a directory.
        name: Its name in error messages.
        path: Its path, if it was read from disk.
    """

    data: bytes
    name: str
    path: Path | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Load a file, or refer to a directory."""
        name = os.fspath(path)
        if name and Path(name).is_dir():
            return cls(b"", name, Path(name))
        with open(name, "rb") as stream:  # noqa: PTH123 (Path("") is the working directory)
            return cls.load(stream, name, Path(name))

    @classmethod
    def load(cls, stream: BinaryIO, name: str, path: Path | None = None) -> Self:
        """Read `stream` to its end, or until it exceeds the size limit."""
        # One read of the limit would allocate that much memory for the smallest file.
        data = io.BytesIO()
        while data.tell() <= MAX_FILE_SIZE and (block := stream.read(2**20)):
            data.write(block)
        return cls(data.getvalue(), name, path)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Wrap text that is already decoded, such as that of a Word file."""
        source = cls(b"", "")
        source.text = text
        return source

    @property
    def suffix(self) -> str:
        """The extension in lower case, with its dot."""
        return PurePath(self.name).suffix.lower()

    @property
    def is_directory(self) -> bool:
        """Whether this is a directory."""
        return self.path is not None and self.path.is_dir()

    @property
    def is_binary(self) -> bool:
        """Whether the bytes are not text in any encoding."""
        return self._content_type.encoding is None

    @cached_property
    def _content_type(self) -> ContentType:
        return detect_content_type(self.data)

    @cached_property
    def text(self) -> str:
        """The decoded file, without a byte order mark."""
        if self.is_directory:
            raise InputError("this is a directory, and not a Slack export; name one file in it")
        return decode_text(self.data, self._content_type)

    @cached_property
    def unix_text(self) -> str:
        """The text in NFC, with LF line endings and without no-break spaces."""
        return _normalize_text(self.text)

    @cached_property
    def head(self) -> str:
        """The start of `unix_text`, without leading whitespace."""
        return _normalize_text(self.text[:_HEAD_LENGTH]).lstrip()

    @cached_property
    def json(self) -> Json:
        """The value in a JSON file, the values in a JSON Lines file, or None for other text."""
        if _PYTHON_LITERAL_START.match(self.head):
            return _parse_python_literal(self.text)
        if not (_JSON_START.match(self.head) or self.suffix in (".json", ".jsonl")):
            return None
        try:
            if _JSON_LINES.match(self.text.lstrip()):
                return [json.loads(line) for line in self.text.split("\n") if line.strip()]
            return json.loads(self.text, strict=False)
        except json.JSONDecodeError as error:
            raise InputError(f"the JSON is damaged or truncated: {error}") from None
        except RecursionError:
            raise InputTooLargeError("the JSON is nested too deeply") from None

    def check_size(self) -> None:
        """Raise `InputTooLargeError` if the file exceeds the size limit."""
        if len(self.data) > MAX_FILE_SIZE:
            # A file this large is usually a recording, and decoding its start reports that.
            _ = Source(self.data[:_HEAD_LENGTH].rpartition(b" ")[0], self.name).text
            raise InputTooLargeError(
                f"the file is larger than the limit of {MAX_FILE_SIZE >> 20} MB"
            )


def _normalize_text(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\xa0", " ").replace("\ufeff", "")
    if text.isascii():
        return text
    return _NORMALIZATION_BLOCK.sub(lambda block: unicodedata.normalize("NFC", block[0]), text)


def _parse_python_literal(text: str) -> Json:
    import ast

    if len(text) > _MAX_PYTHON_LITERAL_SIZE:
        raise InputTooLargeError(
            f"the Python literal is larger than the limit of {_MAX_PYTHON_LITERAL_SIZE >> 20} MB; "
            "save it as JSON"
        )
    try:
        return ast.literal_eval(text.strip())
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        raise InputError("the Python literal is damaged or truncated; save it as JSON") from None

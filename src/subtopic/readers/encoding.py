"""Decode bytes to text, or raise an error that says what they are instead."""

from typing import NamedTuple

from subtopic.exceptions import InputError

_UNICODE_ENCODINGS = ("utf", "ascii")
# Damaged UTF-8 scores up to 0.03 as a CJK encoding, and four characters of real text 0.08.
_MIN_CONFIDENCE = 0.05


class ContentType(NamedTuple):
    """A file's encoding, which is None unless it is text, and its MIME type."""

    encoding: str | None
    mime_type: str
    is_certain: bool


def detect_content_type(data: bytes) -> ContentType:
    """Return the encoding and the MIME type of `data`."""
    import chardet

    result = chardet.detect(
        data,
        # Among all encodings, a DOS code page can outscore Windows-1252 on a few accents.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) or 1,
        prefer_superset=True,
    )
    # Only a multi-byte encoding has enough structure to rule out damaged UTF-8.
    is_certain = result["language"] in ("ja", "ko", "zh") and result["confidence"] > _MIN_CONFIDENCE
    return ContentType(
        result["encoding"], result["mime_type"] or "application/octet-stream", is_certain
    )


def decode_text(data: bytes, content_type: ContentType) -> str:
    """Return the text of `data`, without a byte order mark."""
    encoding = content_type.encoding
    if encoding is None:
        raise InputError(_describe_binary(content_type.mime_type))
    try:
        if not (content_type.is_certain or encoding.lower().startswith(_UNICODE_ENCODINGS)):
            _reject_damaged_utf8(data)
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"the file is damaged or truncated: byte {error.start} (line {line_number}) is not "
            f"valid {error.encoding}; remove it, or save the file as UTF-8"
        ) from None


def _reject_damaged_utf8(data: bytes) -> None:
    """Raise `UnicodeDecodeError` if at least half of the non-ASCII bytes are valid UTF-8.

    One invalid byte makes chardet report a legacy code page, which garbles every other character.
    """
    if data.isascii():
        return
    valid_text = data.decode("utf-8", "ignore")
    valid_count = len(valid_text.encode())
    if valid_count - len(valid_text.encode("ascii", "ignore")) >= len(data) - valid_count:
        data.decode("utf-8")


def _describe_binary(mime_type: str) -> str:
    media_type = mime_type.partition("/")[0]
    if media_type in ("audio", "video"):
        return (
            f"this is {media_type}; transcribe it first, or run `subtopic split FILE` "
            "with the extra `audio` installed"
        )
    if media_type == "image":
        return "this is an image; run text recognition (OCR) on it first"
    if mime_type == "application/zip":
        return "this is a zip archive; unzip it first"
    if "spreadsheet" in mime_type:
        return "this is a spreadsheet; save it as CSV first"
    return f"this is a binary file ({mime_type}), not text or a supported document"

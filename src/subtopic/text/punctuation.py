"""The definition of a sentence end and of a clause end, in any script."""

import re

# Latin, CJK, Arabic, Urdu, Devanagari, Armenian, Ethiopic, Myanmar and Khmer terminators.
SENTENCE_TERMINATORS = ".!?…。！？｡؟۔।॥։።။។"
CLAUSE_SEPARATORS = ",;:，、；：،؛—"
# Quotation marks and brackets that may follow a terminator. German closes with “ and «.
CLOSING_MARKS = "\"'”’“«»)]）」』"
# These need no space after them.
_UNSPACED_MARKS = "。！？｡，、；：—"


def _compile_end_pattern(marks: str) -> re.Pattern[str]:
    spaced = re.escape("".join(mark for mark in marks if mark not in _UNSPACED_MARKS))
    unspaced = "".join(mark for mark in marks if mark in _UNSPACED_MARKS)
    closing = re.escape(CLOSING_MARKS)
    # The lookbehind keeps the search linear on a long run of marks.
    return re.compile(
        rf"[{spaced}](?<![{spaced}]{{2}})[{spaced}]*+[{closing}]*+(?!\S)"
        rf"|[{unspaced}]++[”’)）」』]*+"
    )


# A run of terminators with its closing marks. It also matches the period of an abbreviation;
# `subtopic.text.sentences.find_sentences` tells those apart.
SENTENCE_END_PATTERN = _compile_end_pattern(SENTENCE_TERMINATORS)
CLAUSE_END_PATTERN = _compile_end_pattern(SENTENCE_TERMINATORS + CLAUSE_SEPARATORS)


def has_sentence_end(text: str) -> bool:
    """Return whether `text` ends with a terminator, apart from closing marks and whitespace."""
    last_character = text.rstrip().rstrip(CLOSING_MARKS)[-1:]
    return bool(last_character) and last_character in SENTENCE_TERMINATORS

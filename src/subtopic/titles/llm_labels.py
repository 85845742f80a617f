"""Summaries and titles from a language model.

Each segment is summarized from its text. All titles are then written together from the summaries,
which fit one request where the texts would not.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import batched

from subtopic._utils.progress import show_progress
from subtopic.models.llm import LLM, Schema, build_object_schema, truncate_text
from subtopic.text.language import ENGLISH, UNKNOWN
from subtopic.titles.excerpts import select_excerpts
from subtopic.titles.labels import Label, LabelRequest
from subtopic.titles.selection import find_fixed_titles, select_titles

_MAX_SUMMARY_LENGTH, _MAX_TITLE_LENGTH = 400, 100
_MAX_EXCERPT_WORDS = 2000
_TOKENS_PER_WORD = 2.5
# These bound a response, which shares the context with the request.
_MAX_SUMMARIES_PER_REQUEST, _MAX_TITLES_PER_REQUEST = 8, 60
# With more segments than fit one request, later requests see this much of the earlier titles.
# Titles are short, so they fit in the half of the context that is reserved for the response.
_EARLIER_TITLE_TOKENS = 150
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_QUOTED = re.compile(r'["“«]([^"“”«»]*)["”»]')
_SUMMARY_INSTRUCTIONS = (
    "The data has numbered sections of a transcript or a document; ... marks an omission. "
    "For each number, write one sentence of at most 30 words that summarizes that section. "
    "State its substance directly, without an opening such as 'This section'. "
    "Use only what the section says."
)
_TITLE_INSTRUCTIONS = (
    "The data has numbered summaries of consecutive sections of one recording or document. "
    "For each number, write a chapter title of two to seven words that names its subject. "
    "Make the titles distinct from each other and from any earlier titles, and alike in style: "
    "sentence case, with no number, quotation marks or final period. "
    "Give a conventional title to an intro, a sponsor message, a Q&A or a wrap-up."
)


def request_labels(request: LabelRequest, defaults: Sequence[Label], llm: LLM) -> list[Label]:
    """Return `defaults` with the model's summaries, and with its titles where they are usable."""
    language = request.document.language
    # English is also the detector's default, so it is no evidence.
    hint = "" if language in (ENGLISH, UNKNOWN) else f" (ISO 639-1 code: {language})"
    language_rule = f" Write in the language of the data{hint}."
    summaries = []
    with show_progress("Summarizing", len(defaults)) as advance:
        for summary in _iter_summaries(request, llm, _SUMMARY_INSTRUCTIONS + language_rule):
            summaries.append(summary)
            advance(1)
    titles = find_fixed_titles(request)
    if not all(titles):
        descriptions = [s or label.title for s, label in zip(summaries, defaults, strict=True)]
        titles = _request_titles(descriptions, llm, _TITLE_INSTRUCTIONS + language_rule)
    options = [filter(None, [t, label.title]) for t, label in zip(titles, defaults, strict=True)]
    rows = zip(select_titles(request, options), defaults, summaries, strict=True)
    return [Label(title, label.keywords, summary or None) for title, label, summary in rows]


def _iter_summaries(request: LabelRequest, llm: LLM, instructions: str) -> Iterator[str]:
    max_words = min(_MAX_EXCERPT_WORDS, int(llm.window_size / _TOKENS_PER_WORD))
    texts = list(select_excerpts(request, max_words))
    for sections in _group_sections(texts, llm, _MAX_SUMMARIES_PER_REQUEST):
        yield from _request_strings(llm, instructions, "", sections, _MAX_SUMMARY_LENGTH)


def _request_titles(summaries: Sequence[str], llm: LLM, instructions: str) -> list[str]:
    titles: list[str] = []
    for sections in _group_sections(summaries, llm, _MAX_TITLES_PER_REQUEST):
        earlier = f"Earlier titles: {'; '.join(reversed(titles[-_MAX_TITLES_PER_REQUEST:]))}"
        preamble = truncate_text(earlier, _EARLIER_TITLE_TOKENS) if titles else ""
        responses = _request_strings(llm, instructions, preamble, sections, _MAX_TITLE_LENGTH)
        titles += map(_strip_title, responses)
    return titles


def _group_sections(texts: Sequence[str], llm: LLM, max_count: int) -> Iterator[dict[str, str]]:
    """Yield the lines of each request by section number."""
    lines = [truncate_text(f"[{n}] {text}", llm.window_size) for n, text in enumerate(texts, 1)]
    for window in llm.split_windows(lines):
        for indexes in batched(window, max_count, strict=False):
            yield {str(index + 1): lines[index] for index in indexes}


def _request_strings(
    llm: LLM, instructions: str, preamble: str, sections: dict[str, str], max_length: int
) -> list[str]:
    """Return one line for each section. A key for each keeps the response aligned with them."""
    string: Schema = {"type": "string", "maxLength": max_length}
    schema = build_object_schema(**dict.fromkeys(sections, string))
    data = "\n".join([preamble, *sections.values()]).lstrip()
    response = llm.generate_json(instructions, data, schema)
    return [_clean_line(response[number]) for number in sections]


def _clean_line(text: str) -> str:
    """Collapse whitespace and control characters, which a terminal would interpret."""
    return " ".join(_CONTROL_CHARACTERS.sub(" ", text).split())


def _strip_title(title: str) -> str:
    """Remove enclosing quotation marks and a final period, but not the last period of "U.S."."""
    title = match[1] if (match := _QUOTED.fullmatch(title)) else title
    return title if "." in title.rpartition(" ")[2][:-1] else title.rstrip(".。").strip()

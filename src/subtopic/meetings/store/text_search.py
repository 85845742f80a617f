"""Exact search: FTS5 for words and phrases, and a scan for what its tokenizer cannot match."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from subtopic.exceptions import ParameterError
from subtopic.meetings.names import fold_text
from subtopic.meetings.store.database import Connection, fetch_column, sanitize_stored_text
from subtopic.meetings.store.fts import FTS_INDEXES, get_visibility_condition, quote_phrase
from subtopic.meetings.store.queries import get_item, select_quotes
from subtopic.meetings.store.row_types import SearchResults

_MAX_QUERY_WORDS = 100
_TERM = re.compile(r'"[^"]*"\*?|[^\s"]+')
# The scripts in which FTS5 finds no word boundaries. The partial index in schema.sql must match.
_UNSPACED_RANGES = "\u0e01-\u109f\u1780-\u17ff\u2e80-\ud7a3"
_HAS_UNSPACED = (
    "text GLOB '*[' || char(0xe01, 45, 0x109f, 0x1780, 45, 0x17ff, 0x2e80, 45, 0xd7a3) || ']*'"
)
_LETTER = rf"[^\W_{_UNSPACED_RANGES}]"
# A symbol that changes the meaning of its word, as in C++, C#, .NET, $5, #12 and 50%.
_SIGNIFICANT_SYMBOL = re.compile(r"\w[+#%]|(?<![\w.])[.#$€£¥@]\w")
_SENTENCE_PUNCTUATION = "\"'*()[]{}<>,;:!?“”‘’"


class SearchTerm(NamedTuple):
    """A word or a phrase of a query.

    Attributes:
        text: Its text, without quotes or a final `*`.
        is_prefix: Whether its last word may continue.
        is_quoted: Whether it was in quotes.
    """

    text: str
    is_prefix: bool
    is_quoted: bool

    @property
    def is_literal(self) -> bool:
        """Whether the stemmed FTS5 index would miss matches or return false ones."""
        patterns = (_SIGNIFICANT_SYMBOL, f"[{_UNSPACED_RANGES}]")
        return self.is_prefix or any(re.search(pattern, self.text) for pattern in patterns)


def search_store(db: Connection, text: str, limit: int, *, exact: bool) -> SearchResults:
    """Return the exact matches of `text`, followed by related ones unless `exact` is true."""
    if limit < 1:
        raise ParameterError(f"limit must be at least 1, not {limit}")
    terms = _parse_query(text)
    ids = {table: _find_exact_matches(db, table, terms, limit) for table in FTS_INDEXES}
    is_plain = terms and not any(term.is_quoted or term.is_literal for term in terms)
    if is_plain and not exact and min(map(len, ids.values())) < limit:
        from subtopic.meetings.store.semantic_search import SemanticQuery

        query = SemanticQuery(" ".join(term.text for term in terms))
        for table, matches in ids.items():
            ids[table] = list(dict.fromkeys(matches + query.find_matches(db, table)))[:limit]
    return SearchResults(
        [get_item(db, item_id) for item_id in ids["items"]],
        [select_quotes(db, "units AS unit", "unit.id = ?", each)[0] for each in ids["units"]],
    )


def _parse_query(text: str) -> list[SearchTerm]:
    """Split a query. Only quotes and a final `*` are syntax."""
    word_count = len(re.findall(r"[^\W_]+", text))
    if word_count > _MAX_QUERY_WORDS:
        raise ParameterError(f"text must have at most {_MAX_QUERY_WORDS} words, not {word_count}")
    return [
        SearchTerm(
            term.strip(_SENTENCE_PUNCTUATION).rstrip("."),
            is_prefix=term.rstrip('"').endswith("*"),
            is_quoted=term.startswith('"'),
        )
        for term in _TERM.findall(sanitize_stored_text(text))
        if any(map(str.isalnum, term))
    ]


def _find_exact_matches(
    db: Connection, table: str, terms: list[SearchTerm], limit: int
) -> list[int]:
    """Return the ids of the rows of `items` or `units` that have every term, last added first."""
    if not terms:
        return []
    patterns = [_compile_pattern(term) for term in terms]
    db.create_function("has_term", 2, lambda i, text: bool(patterns[i].search(fold_text(text))))
    conditions, values = zip(*_iter_conditions(table, terms), strict=True)
    where = " AND ".join([get_visibility_condition(table), *conditions])
    query = f"SELECT id FROM {table} WHERE {where} ORDER BY id DESC LIMIT ?"
    return fetch_column(db, query, *values, limit)


def _iter_conditions(table: str, terms: list[SearchTerm]) -> Iterator[tuple[str, str]]:
    """Yield an SQL condition for each term, with the value of its one parameter."""
    for index, term in enumerate(terms):
        has_term = f"has_term({index}, text)"
        if term.is_literal:
            # `instr` rules out most ASCII rows without a call into Python.
            is_ascii = "length(text) = length(CAST(text AS BLOB))"
            longest_word = max(re.findall(r"[^\W_]+", fold_text(term.text)), key=len, default="")
            yield f"(instr(lower(text), ?) OR NOT {is_ascii}) AND {has_term}", longest_word
        else:
            indexed = f"SELECT rowid FROM {FTS_INDEXES[table]}(?)"
            scanned = f"SELECT id FROM {table} WHERE {_HAS_UNSPACED} AND {has_term}"
            yield f"id IN ({indexed} UNION ALL {scanned})", quote_phrase(term.text)


def _compile_pattern(term: SearchTerm) -> re.Pattern[str]:
    text = fold_text(term.text)
    body = r"[\W_]+".join(map(re.escape, re.split(r"[\s-]+", text)))
    start = rf"(?<!{_LETTER})" if re.match(_LETTER, text) else ""
    is_closed = re.match(_LETTER, text[-1:]) and not term.is_prefix
    return re.compile(start + body + (rf"(?!{_LETTER})" if is_closed else ""))

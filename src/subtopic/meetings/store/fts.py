"""The FTS5 indexes, which exact search and search by meaning share."""

FTS_INDEXES = {"items": "item_search", "units": "unit_search"}


def quote_phrase(text: str) -> str:
    """Return `text` as an FTS5 string, in which nothing is syntax."""
    return '"' + text.replace('"', '""') + '"'


def get_visibility_condition(table: str) -> str:
    """Return the SQL condition for the rows of `items` or `units` that a search may return."""
    return "status != 'dismissed'" if table == "items" else "1"

"""Select values from JSON by path, for a whole list of objects at once.

A path is keys and list indexes joined by dots, as in `nBest.0.display`. Case and underscores in a
key do not matter. `a|b` is the first alternative that has a value, and `.` is the object itself.
"""

from collections.abc import Iterator, Sequence

from subtopic.readers.source import Json


def select_values(objects: Sequence[Json], path: str) -> list[Json]:
    """Return the value at `path` in each of `objects`, or None where there is none."""
    first, _, alternatives = path.partition("|")
    values = list(objects) if first else [None] * len(objects)
    for step in filter(None, first.split(".")):
        values = _select_step(values, step)
    if alternatives and (missing := [i for i, v in enumerate(values) if v is None or v == ""]):
        fallbacks = select_values([objects[index] for index in missing], alternatives)
        for index, fallback in zip(missing, fallbacks, strict=True):
            values[index] = values[index] if fallback is None else fallback
    return values


def select_value(root: Json, path: str) -> Json:
    """Return the value at `path` in `root`, or None."""
    return select_values([root], path)[0]


def select_objects(root: Json, path: str) -> list[Json]:
    """Return the objects at `path`, in which `*` stands for every item of a list."""
    for alternative in path.split("|"):
        values = [root]
        for step in filter(None, alternative.split(".")):
            if step == "*":
                values = [item for value in values if type(value) is list for item in value]
            else:
                values = _select_step(values, step)
        if objects := [value for value in values if type(value) is dict]:
            return objects
    return []


def iter_texts(value: Json, keys: Sequence[str]) -> Iterator[str]:
    """Yield the strings in `value`, in order, descending into lists and the given `keys`."""
    stack = [value]
    while stack:
        match stack.pop():
            case str(text):
                yield text
            case list(items):
                stack += reversed(items)
            case dict(members):
                stack += map(members.get, reversed(keys))


def _select_step(values: list[Json], step: str) -> list[Json]:
    if step.isdigit():
        index = int(step)
        return [v[index] if type(v) is list and index < len(v) else None for v in values]
    objects = [value if type(value) is dict else {} for value in values]
    keys = [key for key in set().union(*objects) if normalize_key(key) == normalize_key(step)]
    if not keys:
        return [None] * len(objects)
    key = step if step in keys else min(keys)
    return [member.get(key) for member in objects]


def normalize_key(key: object) -> str:
    """Return `key` in lower case and without underscores."""
    return str(key).replace("_", "").lower()

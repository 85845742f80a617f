"""Infer the layout of JSON whose objects have the usual column names, such as Whisper's."""

from collections.abc import Iterator

from subtopic.readers.source import Json
from subtopic.readers.transcripts.columns import CHAT_ROLES, COLUMN_NAMES, find_columns
from subtopic.readers.transcripts.json_layouts import Fields, JsonLayout
from subtopic.readers.transcripts.json_paths import normalize_key, select_objects, select_value

# The keys that may hold the records, best first.
_LIST_KEYS = """segments utterances transcription transcript chunks turns messages conversation
    chat_messages history paragraphs sentences phrases snippets captions subtitles cues entries
    events contents content body results data words word_segments""".split()  # noqa: SIM905
_WRAPPER_KEYS = ("result", "response", "output", "data", "transcription", "transcript")
_TEXT_ONLY_KEYS = {"text", "language", "duration", "task", "usage", *_LIST_KEYS}
_SAMPLE_SIZE = 20
# The ratio of the words' characters that a whole text must have to stand for them.
_MIN_TEXT_RATIO = 0.9


def infer_layout(root: Json) -> JsonLayout | None:
    """Return a layout for `root` if it has a list of objects with a text and a time or speaker."""
    lists = dict(_iter_lists(root))
    candidates = [(path, _infer_fields(objects)) for path, objects in lists.items()]
    path, fields = next(((p, f) for p, f in candidates if f.text), ("", Fields()))
    if not path:
        is_text_only = type(root) is dict and root.keys() <= _TEXT_ONLY_KEYS
        has_text = is_text_only and (isinstance(root.get("text"), str) or [] in root.values())
        return JsonLayout("Whisper", "", ".", Fields("text", "", "", "")) if has_text else None

    spans = (
        (p, f)
        for p, f in candidates
        if f.start and p != path and select_value(lists[p][0], f.speaker) is not None
    )
    span_path, span_fields = next(spans, ("", Fields()))
    words = select_objects(root, f"{path}.words.*")
    layout = JsonLayout(
        "transcript",
        signature="",
        records=path,
        fields=fields,
        word_fields=_infer_fields(words) if words else Fields(),
        time_unit=None,
        speaker_spans=span_path,
        span_fields=span_fields,
        preamble="system",
    )
    # Asked for word times, OpenAI's API has punctuation only in the whole text.
    if path == "words.*" and isinstance(text := select_value(root, "text"), str):
        length = sum(len(str(select_value(word, "word|text"))) for word in lists[path][:1000])
        if len(text) >= _MIN_TEXT_RATIO * length:
            return layout._replace(
                records=".", fields=Fields("text", "", "", ""), word_fields=fields
            )
    return layout


def _iter_lists(root: Json) -> Iterator[tuple[str, list[Json]]]:
    """Yield the path and the objects of each list that may hold records or speaker spans."""
    if type(root) is list:
        paths = ["*.messages.*", "*", "*.*"]
    elif type(root) is dict:
        prefixes = ["", *(f"{key}." for key in _WRAPPER_KEYS if type(root.get(key)) is dict)]
        keys = [*_LIST_KEYS, "speakers", "speaker_segments", "diarization"]
        paths = [f"{prefix}{key}.*" for prefix in prefixes for key in keys]
        # The only key may be an id, such as a video's.
        paths += [f"{key}.*" for key in root if len(root) == 1]
    else:
        return
    for path in paths:
        if objects := select_objects(root, path):
            yield path, objects


def _infer_fields(objects: list[Json]) -> Fields:
    """Return the path of each role in `objects`. There is no text unless it has another role."""
    sample = {
        str(key): value
        for record in reversed(objects[:_SAMPLE_SIZE])
        for key, value in record.items()
        if value is not None
    }
    keys = [*sample, "text"]
    roles = {role: keys[i] for role, i in find_columns(keys, list(sample.values())).items()}
    # LangChain's messages have their role in `type`.
    if sample.get("type") in CHAT_ROLES:
        roles.setdefault("speaker", "type")
    has_text = len(roles) > 1 and bool(
        find_columns(list(sample)) or sample.keys() & {"words", "parts"}
    )
    # Records may differ in their keys, as a `name` that only some chat messages have.
    all_keys = set(map(normalize_key, set().union(*objects)))
    paths = {
        role: "|".join([*filter(all_keys.__contains__, COLUMN_NAMES[role].split()), last_key])
        for role, last_key in [("text", "parts"), ("speaker", roles.get("speaker", "speaker"))]
    }
    return Fields(
        paths["text"] if has_text else "",
        paths["speaker"],
        *(roles.get(role, "") for role in ("start", "end", "duration")),
    )

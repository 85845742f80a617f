"""Time each transcript reader, and compare its time and peak memory with a tenth of the input."""

import html
import json
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import batched, cycle
from typing import NamedTuple

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import read_corpus
from subtopic.readers import read_bytes

_WORDS_PER_CUE, _CUES_PER_TURN, _SPEAKER_COUNT = 9, 4, 3
_WORD_DURATION = 0.35


class _Template(NamedTuple):
    """A file's layout. `cue` is formatted with the fields of `_iter_fields`."""

    cue: str
    header: str = ""
    footer: str = ""
    escape: Callable[[str], str] = str


def _quote_csv(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


_TEMPLATES = {
    "zoom.vtt": _Template("{number}\n{start} --> {end}\n{name}: {text}\n\n", "WEBVTT\n\n"),
    "teams.vtt": _Template("{start} --> {end}\n<v {name}>{text}</v>\n\n", "WEBVTT\n\n"),
    "youtube.vtt": _Template(
        "{start} --> {end}\n{previous}\n{timed_words}\n\n{end} --> {end}\n{text}\n \n\n",
        "WEBVTT\n\n",
    ),
    "subtitles.srt": _Template("{number}\n{start} --> {end}\n{text}\n\n"),
    "seconds.csv": _Template(
        "{start_seconds},{end_seconds},{name},{text}\n", "start,end,speaker,text\n", "", _quote_csv
    ),
    "times.csv": _Template(
        "{start},{end},{name},{text}\n", "start,end,speaker,text\n", "", _quote_csv
    ),
    "whisper.tsv": _Template("{start_ms}\t{end_ms}\t{text}\n", "start\tend\ttext\n"),
    "subtitles.ass": _Template("Dialogue: 0,{start},{end},A,{name},0,0,0,,{text}\n", "[Events]\n"),
    "subtitles.ttml": _Template(
        '<p begin="{start}" end="{end}">{text}</p>\n', "<tt><body>", "</body></tt>", html.escape
    ),
    "podcast.html": _Template("<cite>{name}:</cite><time>{start}</time><p>{text}</p>\n"),
    "whisper.json": _Template(
        '{{"start": {start_seconds}, "end": {end_seconds}, "text": {text}}},',
        '{"segments": [',
        "{}]}",
        json.dumps,
    ),
    "whisperx.json": _Template(
        '{{"start": {start_seconds}, "speaker": "{name}", "text": {text}, "words": {words}}},',
        '{"segments": [',
        "{}]}",
        json.dumps,
    ),
    "slack.json": _Template(
        '{{"ts": "{start_seconds}", "user": "{name}", "text": {text}}},',
        "[",
        '{"ts": 0}]',
        json.dumps,
    ),
    "speakers.txt": _Template("{name}: {text}\n"),
    "otter.txt": _Template("{name}  {start}\n{text}\n\n"),
    "meet.txt": _Template("{name}: {text}\n", "Sync - Transcript\n00:00:00\n"),
    "whatsapp.txt": _Template("[13/04/2025, {clock}] {name}: {text}\n"),
    "zoom_chat.txt": _Template("{clock} From {name} to Everyone:\n\t{text}\n"),
}


def _format_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _iter_fields(words: list[str], template: _Template) -> Iterator[dict[str, object]]:
    previous = " "
    for index, cue_words in enumerate(batched(cycle(words), _WORDS_PER_CUE, strict=True)):
        times = [round((index * _WORDS_PER_CUE + i) * _WORD_DURATION, 2) for i in range(10)]
        start, end, text = times[0], times[-1], " ".join(cue_words)
        fields: dict[str, object] = {
            "number": index + 1,
            "name": f"Speaker {index // _CUES_PER_TURN % _SPEAKER_COUNT}",
            "text": template.escape(text),
            "previous": previous,
            "start": _format_time(start),
            "end": _format_time(end),
            "clock": _format_time(start % 86_400)[:8],
            "start_seconds": start,
            "end_seconds": end,
            "start_ms": round(start * 1000),
            "end_ms": round(end * 1000),
        }
        pairs = list(zip(cue_words, times, strict=False))
        if "{words}" in template.cue:
            fields["words"] = json.dumps([{"word": word, "start": time} for word, time in pairs])
        if "{timed_words}" in template.cue:
            timed = (f"<{_format_time(time)}><c> {word}</c>" for word, time in pairs[1:])
            fields["timed_words"] = cue_words[0] + "".join(timed)
        yield fields
        previous = text


def _generate_file(words: list[str], template: _Template, size: float) -> bytes:
    cues, length = [], 0
    for fields in _iter_fields(words, template):
        cues.append(template.cue.format_map(fields))
        if (length := length + len(cues[-1])) >= size:
            break
    return "".join([template.header, *cues, template.footer]).encode()


def _measure_seconds(data: bytes, name: str, repeat_count: int) -> float:
    durations = []
    for _ in range(repeat_count):
        start = time.process_time()
        read_bytes(data, name)
        durations.append(time.process_time() - start)
    return min(durations)


def _measure_peak_bytes(data: bytes, name: str) -> int:
    tracemalloc.start()
    read_bytes(data, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    """Print the CPU time of each reader, and how its time and memory grow."""
    parser = create_parser(__doc__)
    parser.add_argument("--megabytes", type=float, default=20)
    parser.add_argument("--files", nargs="+", choices=_TEMPLATES, default=list(_TEMPLATES))
    parser.add_argument("--memory", action="store_true", help="trace memory, which is slow")
    args = parser.parse_args()
    texts = read_corpus(args.corpora, "podcasts", "dev")
    words = [word for text in texts for unit in text.units for word in unit.split()]
    rows = []
    for name in args.files:
        small, large = (
            _generate_file(words, _TEMPLATES[name], args.megabytes * s) for s in (1e5, 1e6)
        )
        small_seconds, seconds = _measure_seconds(small, name, 3), _measure_seconds(large, name, 2)
        rows.append([name, f"{seconds:.2f}", f"{seconds / small_seconds:.1f}"])
        if args.memory:
            small_peak, peak = (_measure_peak_bytes(data, name) for data in (small, large))
            rows[-1] += f"{peak / 1e6:.0f}", f"{peak / small_peak:.1f}"
    header = ["File", "Seconds", "Time ratio", *["Peak MB", "Memory ratio"] * args.memory]
    print_table(f"{args.megabytes:g} MB, and the ratio to a tenth of it", header, rows)

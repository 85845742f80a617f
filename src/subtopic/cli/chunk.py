"""`subtopic chunk`: split a corpus into chunks for retrieval."""

import argparse
import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from subtopic._utils.progress import show_progress
from subtopic.batch.arrow import create_output_schema
from subtopic.batch.chunk_rows import DocumentFailure, validate_kept_columns
from subtopic.batch.destination import Destination
from subtopic.batch.input_columns import infer_kept_schema, validate_named_columns
from subtopic.batch.input_files import InputFile, find_input_files
from subtopic.batch.input_splits import ReadOptions
from subtopic.batch.job import ChunkingJob, ShardTask
from subtopic.batch.output_formats import (
    OUTPUT_FORMAT_NAMES,
    JsonLinesOutput,
    OutputFormat,
    ParquetOutput,
)
from subtopic.batch.shard_directory import ShardManifest
from subtopic.batch.shard_plan import create_splits, group_splits
from subtopic.batch.token_counter import load_token_counter
from subtopic.batch.workers import TaskMapper, connect_to_cluster, start_local_workers
from subtopic.chunking import Chunker
from subtopic.cli.source import add_from_option
from subtopic.exceptions import InputError, ParameterError
from subtopic.methods import METHODS

_MEGABYTE = 1_000_000
_MAX_LISTED_SKIPPED_FILES = 3
_PARAMETER_NAME = re.compile(r"(?<!\S)(?:min_size|max_size|count_context|keep_columns)(?= )")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, directory, glob or URL, or - for stdin")
    add_from_option(parser)
    add("-o", "--output", default="-", metavar="OUT", help="NAME.jsonl, NAME.parquet or DIRECTORY/")
    add("--format", choices=OUTPUT_FORMAT_NAMES, type=str.lower, help="of a directory's parts")
    add("--overwrite", action="store_true", help="replace parts from other inputs or options")
    add("--context", action="store_true", help="add each chunk's topic and context")

    group = parser.add_argument_group("chunks")
    add = group.add_argument
    add("--max-size", type=float, default=1000, metavar="N", help="by default, 1000")
    add("--min-size", type=float, metavar="N", help="no chunk is smaller")
    add("--overlap", type=float, default=0, metavar="N", help="repeat up to this much")
    add("--count-context", action="store_true", help="add the context, within --max-size")
    add("--method", choices=METHODS, help="favour this method's boundaries too")
    add = group.add_mutually_exclusive_group().add_argument
    add("--size", choices=("chars", "words", "seconds"), help="what sizes count; by default, chars")
    add(
        "--tokenizer",
        metavar="NAME",
        help="count tokens: a tokenizer.json, a Hugging Face model or a tiktoken encoding",
    )

    add = parser.add_argument_group("JSON Lines and Parquet input").add_argument
    add("--text-column", metavar="NAME", help="by default, text")
    add("--id-column", metavar="NAME", help="by default id, or else FILE:ROW")
    add("--keep-columns", nargs="+", action="extend", metavar="NAME", help="copy to each chunk")

    group = parser.add_argument_group("workers")
    group.add_argument("--part-size", type=float, default=4, metavar="MB", help="by default, 4")
    add = group.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes; by default, one for each core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(args: argparse.Namespace) -> int:
    """Chunk every document that can be read. Return 1 if some could not."""
    try:
        with TemporaryDirectory() as temporary_directory:
            return _run_job(args, Path(temporary_directory))
    except (ParameterError, InputError) as error:
        message = _PARAMETER_NAME.sub(lambda name: "--" + name[0].replace("_", "-"), str(error))
        raise type(error)(message) from None


def _run_job(args: argparse.Namespace, temporary_directory: Path) -> int:
    keep_columns = tuple(dict.fromkeys(args.keep_columns or ()))
    options = ReadOptions(args.text_column, args.id_column, keep_columns, args.source_format)
    _validate_arguments(args, options)
    chunker = _create_chunker(args)
    validate_kept_columns(keep_columns, chunker.has_context)
    destination = Destination.parse_output(args.output, args.format, temporary_directory)
    files, skipped = _find_inputs(args.paths, options, temporary_directory)
    if not (files := destination.exclude_output_files(files)):
        _report_skipped(skipped)
        raise InputError("no document could be read, so nothing was written")

    with _start_workers(args) as map_tasks:
        shard_size = int(args.part_size * _MEGABYTE)
        splits = create_splits(files, shard_size, options, map_tasks)
        validate_named_columns(splits, options)
        output_format: OutputFormat = JsonLinesOutput()
        if destination.format_name == "parquet":
            schema = create_output_schema(chunker.has_context)
            for field in infer_kept_schema(splits, options, map_tasks):
                schema = schema.append(field)
            output_format = ParquetOutput(schema)
        job = ChunkingJob(chunker, options, output_format)
        tasks = job.create_tasks(group_splits(splits, shard_size), destination.format_name)
        overwrite = args.overwrite or destination.kind == "file"
        results = job.run_tasks(tasks, destination.directory, overwrite, map_tasks)
        # A progress bar would overwrite rows that are printed to the same terminal.
        has_progress_bar = not (destination.kind == "stream" and sys.stdout.isatty())
        reporter = _JobReporter(sum(task.size for task in tasks), has_progress_bar, skipped)
        destination.collect_shards(reporter.track_results(results), output_format)
    return int(reporter.last_error is not None)


@dataclass
class _JobReporter:
    """Shows progress on a terminal, and reports failed documents in input order."""

    total_size: int
    has_progress_bar: bool
    skipped: list[DocumentFailure]
    last_error: DocumentFailure | None = None

    def track_results(self, results: Iterator[tuple[ShardTask, ShardManifest]]) -> Iterator[str]:
        """Yield the name of each finished shard."""
        document_count = chunk_count = 0
        progress = show_progress("Chunking", self.total_size)
        try:
            with progress if self.has_progress_bar else nullcontext(lambda _: None) as advance:
                for task, manifest in results:
                    for failure in manifest.failures:
                        self._report_failure(failure)
                    document_count += manifest.document_count
                    chunk_count += manifest.chunk_count
                    advance(task.size)
                    yield task.name
        finally:
            _report_skipped(self.skipped)
        if self.has_progress_bar and sys.stderr.isatty():
            print(f"{chunk_count:,} chunks from {document_count:,} documents", file=sys.stderr)

    def _report_failure(self, failure: DocumentFailure) -> None:
        if failure.kind == "skipped":
            self.skipped.append(failure)
        # Every split of an unreadable file reports the same error.
        elif failure != self.last_error:
            print("subtopic:", *str(failure).splitlines(), file=sys.stderr)
            self.last_error = failure


def _report_skipped(skipped: list[DocumentFailure]) -> None:
    names_by_cause = defaultdict(list)
    for failure in skipped:
        names_by_cause[failure.cause].append(failure.location)
    for cause, names in names_by_cause.items():
        examples = sorted(names)[:_MAX_LISTED_SKIPPED_FILES]
        listing = ", ".join(examples) + ", ..." * (len(names) > len(examples))
        noun = "file" if len(names) == 1 else "files"
        print(f"subtopic: skipped {len(names):,} {noun} ({cause}): {listing}", file=sys.stderr)


def _validate_arguments(args: argparse.Namespace, options: ReadOptions) -> None:
    if args.jobs is not None and args.jobs < 1:
        raise ParameterError(f"--jobs must be 1 or more, not {args.jobs}")
    if not 0.001 <= args.part_size <= _MEGABYTE:
        raise ParameterError(
            f"--part-size must be from 0.001 to {_MEGABYTE}, not {args.part_size:g}"
        )
    if args.scheduler and (args.output == "-" or any(map(_is_stream, args.paths))):
        raise ParameterError("--scheduler needs input and -o paths that its workers can open")
    if options.source_format and options.named_columns:
        raise ParameterError(
            f"--from {options.source_format} reads each file as one document, "
            f"which has no column {options.named_columns[0]!r}"
        )


def _create_chunker(args: argparse.Namespace) -> Chunker:
    return Chunker(
        float(args.max_size),
        load_token_counter(args.tokenizer) if args.tokenizer else args.size or "chars",
        float(args.overlap),
        args.min_size,
        method=args.method,
        count_context=args.count_context,
        context=args.context,
    )


def _start_workers(args: argparse.Namespace) -> AbstractContextManager[TaskMapper[Any]]:
    if args.scheduler:
        return connect_to_cluster(args.scheduler)
    return start_local_workers(args.jobs or os.process_cpu_count() or 1)


def _find_inputs(
    patterns: list[str], options: ReadOptions, temporary_directory: Path
) -> tuple[list[InputFile], list[DocumentFailure]]:
    """Find the files. A stream is JSON Lines if a column is named, and else one document."""
    paths, stream_names = list(patterns), {}
    for index, pattern in enumerate(patterns):
        if _is_stream(pattern):
            # Workers need a file that they can open and seek in.
            copy_path = temporary_directory / f"{index}{'.jsonl' * bool(options.named_columns)}"
            with copy_path.open("wb") as target, _open_stream(pattern) as source:
                shutil.copyfileobj(source, target)
            paths[index] = str(copy_path)
            stream_names[copy_path] = "stdin" if pattern == "-" else pattern
    files, skipped = find_input_files(paths)
    files = [replace(file, name=stream_names.get(Path(file.path), file.name)) for file in files]
    return files, [entry for entry in skipped if entry.location not in stream_names.values()]


def _is_stream(path: str) -> bool:
    return path == "-" or Path(path).is_fifo()


def _open_stream(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")

"""Group the input into shards of about equal size, independently of the number of workers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from subtopic.batch.input_files import InputFile
from subtopic.batch.input_splits import (
    DocumentSplit,
    InputSplit,
    JsonLinesSplit,
    ParquetSplit,
    ReadOptions,
    UnreadableSplit,
    open_parquet,
)
from subtopic.batch.workers import TaskMapper

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_PARQUET_SUFFIXES = (".parquet", ".pq")
_MAX_SPLITS_PER_SHARD = 256
# A worker must decode a row group from its start, so more splits would cost more than they save.
_MAX_SPLITS_PER_ROW_GROUP = 16


def create_splits(
    files: list[InputFile], shard_size: int, options: ReadOptions, map_tasks: TaskMapper[Any]
) -> list[InputSplit]:
    """Return the splits in order. Any reading that this needs is done by `map_tasks`.

    A `.json` file is one document, unless the user named a column: then it is JSON Lines.
    """
    if options.source_format:
        return [DocumentSplit(file, file.size) for file in files]
    suffixes = (*_JSON_LINES_SUFFIXES, ".json") if options.named_columns else _JSON_LINES_SUFFIXES
    parquet_files = [file for file in files if file.name.lower().endswith(_PARQUET_SUFFIXES)]
    results = map_tasks(partial(_split_parquet_file, shard_size), parquet_files)
    parquet_splits = dict(zip(parquet_files, results, strict=True))
    splits = [
        split
        for file in files
        for split in parquet_splits.get(file, _split_text_file(shard_size, suffixes, file))
    ]
    return list(_assign_line_numbers(splits, map_tasks))


def group_splits(splits: list[InputSplit], shard_size: int) -> list[list[InputSplit]]:
    """Return the splits of each shard. There is at least one shard."""
    shards: list[list[InputSplit]] = [[]]
    size = 0
    for split in splits:
        is_full = size + split.size > shard_size or len(shards[-1]) == _MAX_SPLITS_PER_SHARD
        if shards[-1] and is_full:
            shards.append([])
            size = 0
        shards[-1].append(split)
        size += split.size
    return shards


def _split_text_file(
    shard_size: int, json_lines_suffixes: tuple[str, ...], file: InputFile
) -> Iterator[InputSplit]:
    if not file.uncompressed_path.lower().endswith(json_lines_suffixes):
        yield DocumentSplit(file, file.size)
    elif file.compression:
        yield JsonLinesSplit(file, file.size)
    else:
        for start in range(0, file.size, shard_size):
            yield JsonLinesSplit(file, min(shard_size, file.size - start), start)


def _split_parquet_file(shard_size: int, file: InputFile) -> list[InputSplit]:
    try:
        with file.open_stream() as stream:
            parquet = open_parquet(stream)
            metadata, column_names = parquet.metadata, tuple(parquet.schema_arrow.names)
    except (OSError, ValueError) as error:
        return [UnreadableSplit(file, str(error))]
    splits: list[InputSplit] = []
    preceding_row_count = 0
    for index in range(metadata.num_row_groups):
        row_group = metadata.row_group(index)
        row_count, size = row_group.num_rows, row_group.total_byte_size
        split_count = min(size // shard_size + 1, _MAX_SPLITS_PER_ROW_GROUP, row_count)
        edges = (row_count * edge // max(split_count, 1) for edge in range(split_count + 1))
        splits += [
            ParquetSplit(
                file, size // split_count, index, range(*rows), preceding_row_count, column_names
            )
            for rows in pairwise(edges)
        ]
        preceding_row_count += row_count
    return splits


def _assign_line_numbers(
    splits: list[InputSplit], map_tasks: TaskMapper[Any]
) -> Iterator[InputSplit]:
    """Set `preceding_line_count` on each split of a JSON Lines file."""
    continued_splits = [
        previous
        for previous, split in pairwise(splits)
        if isinstance(split, JsonLinesSplit) and split.start
    ]
    line_counts = iter(list(map_tasks(JsonLinesSplit.count_lines, continued_splits)))
    line_count = 0
    for split in splits:
        if isinstance(split, JsonLinesSplit):
            line_count = line_count + next(line_counts) if split.start else 0
            split = replace(split, preceding_line_count=line_count)
        yield split

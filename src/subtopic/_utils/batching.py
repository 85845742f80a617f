"""Group the items of an iterable into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator


def iter_batches[T](
    items: Iterable[T], get_size: Callable[[T], int], target_size: int, max_count: int
) -> Iterator[list[T]]:
    """Yield lists that each end once they reach `target_size` or hold `max_count` items.

    If `items` raises an exception, the items before it are yielded first.
    """
    batch: list[T] = []
    batch_size = 0
    try:
        for item in items:
            batch.append(item)
            batch_size += get_size(item)
            if batch_size >= target_size or len(batch) >= max_count:
                yield batch
                batch, batch_size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch

"""A sequence that creates its items on access."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import overload


class LazySequence[T](Sequence[T]):
    """Indexing, slicing and iteration, given a length and a way to make one item."""

    @abstractmethod
    def _get_item(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        indexes = range(len(self))
        if isinstance(index, slice):
            return [self._get_item(position) for position in indexes[index]]
        return self._get_item(indexes[index])

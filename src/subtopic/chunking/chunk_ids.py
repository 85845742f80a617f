"""Chunk ids, which depend on content and not on position, so that an edit changes few of them."""

from collections import Counter
from uuid import UUID, uuid5

_NAMESPACE = UUID("6f1d0c1e-5b0a-4c57-9a3e-2f8d7b64c9a1")


class ChunkIdGenerator:
    """Generates ids that are unique among those of one instance, even where a text repeats."""

    def __init__(self) -> None:
        self._occurrence_counts: Counter[tuple[str, str]] = Counter()

    def generate_id(self, document_id: str, text: str) -> str:
        """Return a UUID, since some vector stores accept no other kind of key."""
        self._occurrence_counts[document_id, text] += 1
        occurrence = self._occurrence_counts[document_id, text]
        name = f"{occurrence}:{len(document_id)}:{document_id}{text}"
        return str(uuid5(_NAMESPACE, name.encode(errors="surrogatepass")))

"""The fine-tuned MiniLM encoder: token windows, and inference with ONNX Runtime."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats32, Ints
from subtopic.document import Document
from subtopic.models.embeddings import StaticEmbeddings

# A window's outer tokens only give context: their states come from the neighboring windows.
WINDOW_TOKENS, CONTEXT_TOKENS = 256, 24
STRIDE_TOKENS = WINDOW_TOKENS - 2 * CONTEXT_TOKENS
# BERT's [PAD], [CLS] and [SEP]. One of the last two precedes each unit.
PADDING_ID, _TURN_MARKER_ID, _UNIT_MARKER_ID = 0, 101, 102
# Only the start and the end of a longer unit are read.
_HEAD_TOKENS, _TAIL_TOKENS = 96, 32


class TokenStream(NamedTuple):
    """A document's WordPiece ids, and the number for each unit, including its marker."""

    ids: Ints
    counts: Ints

    def split_windows(self) -> Ints:
        """Return overlapping windows whose central tokens, end to end, are the padded stream."""
        padding = -len(self.ids) % STRIDE_TOKENS + CONTEXT_TOKENS
        padded = np.pad(self.ids, (CONTEXT_TOKENS, padding), constant_values=PADDING_ID)
        return np.lib.stride_tricks.sliding_window_view(padded, WINDOW_TOKENS)[::STRIDE_TOKENS]


class EncoderStates(NamedTuple):
    """The encoder's output for a `TokenStream`.

    Attributes:
        markers: The state at each unit's marker.
        means: The mean state over each unit.
    """

    markers: Floats32
    means: Floats32


def build_token_stream(document: Document, table: StaticEmbeddings) -> TokenStream:
    """Tokenize the units, with a marker before each that says whether the speaker changes."""
    tokens = table.tokenize_units(document)
    positions = np.arange(len(tokens.ids)) - tokens.starts.repeat(tokens.counts)
    is_kept = (positions < _HEAD_TOKENS) | (
        positions >= tokens.counts.repeat(tokens.counts) - _TAIL_TOKENS
    )
    counts = np.minimum(tokens.counts, _HEAD_TOKENS + _TAIL_TOKENS)
    speakers = np.array(document.speakers or [None] * len(counts), object)
    markers = np.where(
        np.append(True, speakers[1:] != speakers[:-1]), _TURN_MARKER_ID, _UNIT_MARKER_ID
    )
    return TokenStream(
        np.insert(tokens.ids[is_kept], counts.cumsum() - counts, markers), counts + 1
    )


class TransformerEncoder:
    """Runs the encoder's ONNX graph on all cores."""

    def __init__(self, graph: bytes) -> None:
        import onnxruntime  # type: ignore[import-untyped]

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # One window for each thread scales better than splitting operators, and makes the result
        # independent of the number of cores.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def encode_stream(self, stream: TokenStream, advance: Callable[[float], None]) -> EncoderStates:
        """Pool the token states by unit. `advance` receives the fraction done by each window."""
        windows, unit_count = stream.split_windows(), len(stream.counts)
        token_units = np.arange(unit_count).repeat(stream.counts)
        is_marker = np.diff(token_units, prepend=-1) > 0

        def encode_window(index: int) -> tuple[Ints, Floats32, Floats32]:
            center = slice(index * STRIDE_TOKENS, (index + 1) * STRIDE_TOKENS)
            units = token_units[center]
            # Trailing padding is masked, so it can be left out.
            ids = windows[index : index + 1, : len(stream.ids) - center.start + CONTEXT_TOKENS]
            [outputs] = self._session.run(None, {"windows": np.ascontiguousarray(ids)})
            states = outputs[0, CONTEXT_TOKENS:][: len(units)]
            present, firsts = np.unique(units, return_index=True)
            return present, np.add.reduceat(states, firsts), states[is_marker[center]]

        markers = []
        sums = np.zeros((unit_count, self._session.get_outputs()[0].shape[-1]), np.float32)
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            for units, window_sums, window_markers in pool.map(encode_window, range(len(windows))):
                sums[units] += window_sums
                markers.append(window_markers)
                advance(1 / len(windows))
        sums /= stream.counts[:, None]
        return EncoderStates(np.concatenate(markers), sums)

"""The dotplot's image. It has a fixed number of pixels, so its cost is linear in the text."""

import base64
import io

import numpy as np
import png

from subtopic._utils.arrays import Floats32, normalize_rows
from subtopic.document import Document
from subtopic.methods.learned.encoding import encode_any_language
from subtopic.models.embeddings import load_embeddings
from subtopic.report.axis import WIDTH, Axis
from subtopic.text.language import ENGLISH

_IMAGE_SIZE = 360
_SHADE_COUNT = 16
# One utterance is too short to compare, so a pixel pools this fraction of the text on each side.
_SMOOTHING_RADIUS = 1 / 200
_FULL_SHADE_PERCENTILE = 96


def render_similarity_image(axis: Axis, document: Document, colour: str) -> str:
    """Return a `data:` URL for a PNG in `colour`, more opaque where two parts are similar."""
    similarity = _compute_similarity(axis, document).clip(0)
    saturation = max(float(np.percentile(similarity, _FULL_SHADE_PERCENTILE)), 1e-3)
    shades = np.round((similarity / saturation).clip(max=1) ** 1.3 * (_SHADE_COUNT - 1)).astype(
        np.uint8
    )
    rgb = tuple(bytes.fromhex(colour[1:]))
    palette = [(*rgb, 255 * shade // (_SHADE_COUNT - 1)) for shade in range(_SHADE_COUNT)]
    file = io.BytesIO()
    png.Writer(_IMAGE_SIZE, _IMAGE_SIZE, palette=palette).write(file, shades)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _compute_similarity(axis: Axis, document: Document) -> Floats32:
    """Return the cosine similarities of the pixels' embeddings, centred on the document's mean."""
    vocabulary = load_embeddings()
    if document.language == ENGLISH:
        vectors = vocabulary.embed(vocabulary.tokenize_units(document))
    else:
        vectors = encode_any_language([document]).embeddings
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= norms * vectors.sum(axis=0) / max(float(norms.sum()), 1e-6)
    sums = np.vstack([np.zeros_like(vectors[:1]), vectors]).cumsum(axis=0, dtype=np.float64)

    centres, radius = (
        (np.arange(_IMAGE_SIZE) + 0.5) * WIDTH / _IMAGE_SIZE,
        _SMOOTHING_RADIUS * WIDTH,
    )
    firsts, lasts = (axis.edges[1:-1].searchsorted(centres + side) for side in (-radius, radius))
    pixels = normalize_rows((sums[lasts + 1] - sums[firsts]).astype(np.float32))
    cosines: Floats32 = pixels @ pixels.T
    return cosines

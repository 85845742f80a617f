"""The HTML representation of a segmentation in a notebook."""

from subtopic.report.axis import Axis
from subtopic.report.rendering import render_template
from subtopic.report.strip import build_topic_strip
from subtopic.segmentation.results import Segmentation


def render_notebook_html(topics: Segmentation) -> str:
    """Return the strip and the list of topics, with no script and no style sheet."""
    if not len(topics):
        return "<p>No topics: the text is blank.</p>"
    axis = Axis.from_document(topics.document)
    return render_template(
        "notebook.html", strip=build_topic_strip(axis, topics), axis=axis, topics=topics
    )

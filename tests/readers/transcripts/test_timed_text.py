"""TTML and YouTube's XML captions."""

import pytest

from subtopic.exceptions import InputError

TTML = (
    '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="urn:p" p:tickRate="1000" p:frameRate="25">'
    '<head><agent xml:id="a"><name>Ann</name></agent></head><body>{}</body></tt>'
)


@pytest.mark.parametrize("time", ["4.2s", "4200ms", "4200t", "105f", "00:00:04.200", "00:00:04:05"])
def test_ttml_time_expressions(read_units, time):
    assert read_units(TTML.format(f'<div><p begin="{time}">Hi.</p></div>')) == [(None, 4.2, "Hi.")]


def test_ttml_nesting(read_units):
    body = (
        '<div begin="10s" timeContainer="seq" p:agent="a">'
        '<p dur="2s">O<span>n</span>e<br/>&lt;i&gt; more.</p>'
        '<p dur="2s"><span p:ruby="base">港</span><span p:ruby="text">みなと</span></p></div>'
    )
    assert read_units(TTML.format(body)) == [("Ann", 10, "One <i> more."), ("Ann", 12, "港")]


@pytest.mark.parametrize(
    "xml",
    [
        '<transcript><text start="4.2" dur="1">We&amp;#39;d go.</text></transcript>',
        '<timedtext><text t="4200" d="1000">We&#39;d go.</text></timedtext>',
        '<timedtext><body><p t="4200"><s>We\'d</s><s t="9"> go.</s></p></body></timedtext>',
    ],
)
def test_youtube(read_units, xml):
    assert read_units(f'<?xml version="1.0" encoding="utf-8" ?>{xml}') == [(None, 4.2, "We'd go.")]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (TTML.format("<p>Hi")[:-12], "damaged or truncated"),
        (TTML.format('<p begin="soon">Hi</p>'), "'soon' is not a TTML time"),
        (TTML.format("<div>" * 5000 + "</div>" * 5000), "nested too deeply"),
    ],
    ids=["truncated", "time", "nesting"],
)
def test_invalid_xml_is_reported(read_content, xml, cause):
    with pytest.raises(InputError, match=cause):
        read_content(xml)


def test_html_entities_and_decimal_commas_in_ttml(read_units):
    body = '<p begin="00:00:01,500" end="00:00:03,000">The&nbsp;caf&eacute; &amp; bar.</p>'
    ttml = f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>{body}</div></body></tt>'
    assert read_units(ttml) == [(None, 1.5, "The café & bar.")]

import pytest

ARTICLE = (
    "<h1>Bees</h1><p>They <b>fly</b>\n far.<script>x()</script> They sting.</p>"
    "<h2>Hives<a href='#h'>¶</a></h2>Loose text.<ul><li>Wax<li><p>Honey</ul>"
    "<table><tr><th>Kind<th>Count<tr><td>Queen<td><p>1</table><pre>a = 1.  B\n  c</pre>"
)
MENU = "<a href=/>Home</a> <a href=a>News</a> <a href=b>Shop</a>"
LINKS = "<ul><li><a href=a>Alpha</a><li><a href=b>Beta</a><li><a href=c>Kept words</a></ul>"


@pytest.mark.parametrize(
    "page",
    [
        "<nav>Menu</nav><main>{}</main><p><a href=a>Elsewhere</a>",
        "<header><h1>Site</h1></header><article>{}</article><aside><a href=a>Buy</a>",
        f"<div>{MENU}</div>{{}}<footer>© 2025 Hive Ltd. All rights reserved.</footer>",
        f"<div class=sidebar>{MENU}</div><form><div class='content sidebar'>{{}}</div></form>",
        f"<table><tr><td><div class=nav>{MENU}</div><td>{{}}</table><p hidden>Secret",
        "<div id=cookie-banner>We use cookies. <button>Accept</button></div>{}",
        "<button>Copy code</button><noscript>Enable JavaScript.</noscript><script src='a'/>{}",
        "<nav><main>{}</main>",
    ],
)
def test_boilerplate_is_removed(page, files, structure):
    document = files.read(f"<!DOCTYPE html><title>Tab</title><body>{page.format(ARTICLE)}", "a")
    assert document.text == (
        "Bees\n\nThey fly far. They sting.\n\nHives\n\nLoose text.\n\nWax\nHoney\n\n"
        "| Kind | Count |\n| Queen | 1 |\n\na = 1.  B\n  c"
    )
    assert structure.get_outline(document) == [(1, "Bees"), (2, "Hives")]
    assert structure.get_blocks(document) == [
        ["Wax", "Honey"],
        ["| Kind | Count |", "| Queen | 1 |"],
        ["a = 1.  B", "c"],
    ]


@pytest.mark.parametrize("template", ["{}{}", "<main>{}{}</main>", "<article>{}</article>{}"])
@pytest.mark.parametrize(
    "content",
    [
        "<div class=cookie-recipe><p>Kept words</div>",
        "<ul class=menu><li>Kept words</ul>",
        "<div id=comments><p>Kept words</div>",
        "<div class=ad>Kept words, for sale</div>",
        "<div class='related share'><p>Kept words, and <a href=a>a link</a></div>",
        "<aside class=warning>Kept words of warning</aside>",
        "<footer><p>Kept words make up a footnote.<p>© 2025</footer>",
        "<blockquote>Buzz<footer>Kept words</footer></blockquote>",
        "<h2><button>Kept words</button></h2>",
        "<div hidden=until-found>Kept words</div>",
        "<div role=tabpanel hidden>Kept words</div>",
        "<button aria-controls=x>Why?</button><br><div id=x style='display:none'>Kept words</div>",
        "<div class=faq-answer style='display: none'>Kept words</div>",
        "<div aria-hidden=true>Kept words</div>",
        "<ol class='related footnotes'><li><a href=a>Kept words</a></ol>",
        "<aside>Kept words</aside>",
        "<details><summary>More</summary>Kept words</details>",
        "<noscript><p>Kept words</noscript>",
        "<dialog><p>Kept words</dialog>",
        "<textarea>Kept words</textarea>",
        "<svg><text>Kept words</text></svg>",
        "<img src=a.png alt='Kept words'>",
        "<article><p>Kept words</article>",
        f"<p>Read these:{LINKS}",
    ],
)
def test_content_that_resembles_boilerplate_is_kept(template, content, files):
    assert "Kept words" in files.read(template.format(ARTICLE, content), "a.html").text


def test_title_and_prose_outside_main_are_kept(files):
    page = "<header><h1>Bees</h1></header><main>They fly.</main><p>This was corrected in May."
    assert files.read(page, "a.html").text == "Bees\n\nThey fly.\n\nThis was corrected in May."


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        ("10<sup>6</sup>, 10<sup>-3</sup>, 2<sup>n+1</sup>", "10⁶, 10⁻³, 2^(n+1)"),
        ("CO<sub>2</sub>, x<sub>i</sub>, 1<sup>st</sup>", "CO₂, x_i, 1st"),
        ("m<span style='vertical-align:super'>2</span>", "m²"),
        ("<del>$50</del> <ins>$40</ins>", "~~$50~~ $40"),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "1/x²"),
        ("<span style='display: none'><math alttext=x></math></span><img alt='x^2'>", "x^2"),
        ("<ol start=9><li><p>a<li>b<ol type=i><li value=4>c</ol></ol>d", "9. a\n10. b\niv. c\n\nd"),
        ("<pre><div>a</div><div> b<br>c</div></pre>", "a\n b\nc"),
        ("<ul><li><input type=checkbox checked>Done</ul>", "☒ Done"),
        ("<ruby>蜂<rp>(<rt>はち<rp>)</ruby>", "蜂"),
    ],
)
def test_formatting_that_changes_the_meaning_is_kept(fragment, expected, files):
    assert files.read(fragment, "a.html").text == expected


def test_bold_lines_are_headings_on_a_page_without_any(files, structure):
    page = "<div><span style='font-weight:700'>Item 1. Business</span></div><p><b>We</b> sell wax"
    assert structure.get_outline(files.read(page, "a.html")) == [(2, "Item 1. Business")]


def test_transcript_is_recognised(files):
    page = "<p><b>Ann:</b> Hello.<br>Bo: Hi.<p>Ann: Bye.</p>"
    assert files.read(page, "talk.html").speakers == ("Ann", "Bo", "Ann")


def test_nesting_is_limited(files):
    assert files.read("<div>" * 900 + "<span>" * 90 + "Deep.", "a.html").text == "Deep."
    for page in ("<div>" * 100_000, "<span>" * 2000):
        with pytest.raises(ValueError, match="nested more than 1000"):
            files.read(page, "a.html")

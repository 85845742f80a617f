// Redraw the current level after an edit, by cloning the elements that the templates rendered.

// A last title that starts beyond this fraction of the axis is right-aligned, to widen it.
const RIGHT_ALIGN_THRESHOLD = 0.75;
const TITLE_ROW_HEIGHT = 20;

// The chapters that each level's elements show.
const renderedChapters = { ...data.levels };

const getHueClass = (index) => `hue${(index + 1) % data.palette.length}`;

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function renderChapters() {
  const chapters = getChapters();
  if (renderedChapters[getLevel()] !== chapters) {
    renderedChapters[getLevel()] = chapters;
    const selector = getLevelSelector();
    const xs = [...chapters.map(({ unit }) => edges[unit]), 1];
    queryElement(`.topic-count${selector}`).textContent =
      `${chapters.length} ${chapters.length === 1 ? "topic" : "topics"}`;
    renderStrip(queryElement(`#topics ${selector} .strip`), chapters, xs);
    renderBoundaryLines(selector, xs);
    renderContents(queryElement(`nav ${selector}`), chapters);
    renderHeadings(selector, chapters);
  }
}

function renderStrip(strip, chapters, xs) {
  const [tileTemplate, labelTemplate] = [queryElement("a", strip), queryElement("foreignObject", strip)];
  const height = strip.getAttribute("height");
  const tileTop = height - data.tileHeight;
  const rowCount = tileTop / TITLE_ROW_HEIGHT;
  const isRightAligned = (index) =>
    index < chapters.length && index + rowCount >= chapters.length && xs[index] > RIGHT_ALIGN_THRESHOLD;
  const getTitleLeft = (index) => {
    if (index >= chapters.length) return 1;
    return isRightAligned(index)
      ? Math.max(RIGHT_ALIGN_THRESHOLD, (xs[index] + (xs[index - rowCount] ?? 0)) / 2)
      : xs[index];
  };

  function createLabel(index, text, left, right, y) {
    const label = setAttributes(labelTemplate.cloneNode(true), {
      x: formatPercent(left),
      width: formatPercent(right - left),
      y,
    });
    const span = queryElement("span", label);
    span.dataset.unit = chapters[index].unit;
    span.className = text && isRightAligned(index) ? "right-aligned" : "";
    span.replaceChildren(createElement("b", {}, index + 1), ` ${text}`);
    return label;
  }

  const [tiles, labels] = [[], []];
  chapters.forEach(({ unit, title }, index) => {
    const [left, right, y] = [xs[index], xs[index + 1], (index % rowCount) * TITLE_ROW_HEIGHT];
    const top = y + TITLE_ROW_HEIGHT - 3;
    const tile = setAttributes(tileTemplate.cloneNode(true), { href: `#u${unit}` });
    const [body, stem] = queryAll("rect", tile);
    tile.ariaCurrent = null;
    queryElement("title", tile).textContent = `${index + 1}. ${title}`;
    const fill = data.palette[index % data.palette.length];
    setAttributes(queryElement("svg", tile), {
      x: formatPercent(left),
      y: top,
      width: formatPercent(right - left),
      height: height - top,
      fill,
    });
    body.setAttribute("y", tileTop - top);
    stem.setAttribute("height", tileTop - top);
    tiles.push(tile);
    const titleRight = isRightAligned(index) ? right : getTitleLeft(index + rowCount);
    labels.push(
      createLabel(index, "", left, right, tileTop + 2),
      createLabel(index, title, getTitleLeft(index), titleRight, y),
    );
  });
  strip.replaceChildren(...tiles, ...labels);
}

function renderBoundaryLines(selector, xs) {
  for (const path of queryAll(`.follows-edits path${selector}, #dotplot path${selector}`)) {
    const { width, height } = path.ownerSVGElement.viewBox.baseVal;
    const coordinates = xs.map((x) => x * width);
    const commands = path.closest("#dotplot")
      ? coordinates
          .slice(0, -1)
          .map(
            (start, index) =>
              `M${start} ${start}H${coordinates[index + 1]}V${coordinates[index + 1]}H${start}z`,
          )
      : coordinates.slice(1, -1).map((x) => `M${x} 0V${height}`);
    path.setAttribute("d", commands.join(""));
  }
}

function cloneChapterElement(template, { title }, index) {
  const element = template.cloneNode(true);
  Object.assign(queryElement("b", element), { className: getHueClass(index), textContent: index + 1 });
  queryElement("span", element).textContent = title;
  return element;
}

function renderContents(list, chapters) {
  const entries = chapters.map((chapter, index) => {
    const entry = cloneChapterElement(list.firstElementChild, chapter, index);
    setAttributes(queryElement("a", entry), { href: `#u${chapter.unit}` }).ariaCurrent = null;
    if (times) queryElement("time", entry).textContent = formatTimestamp(times[chapter.unit][0]);
    return entry;
  });
  list.replaceChildren(...entries);
}

function renderHeadings(selector, chapters) {
  const oldHeadings = queryAll(`h2${selector}`, reader);
  for (const heading of oldHeadings) heading.remove();
  for (const paragraph of queryAll("p + p[data-continued]", reader)) {
    queryElement("cite", paragraph)?.remove();
    paragraph.previousElementSibling.append(...paragraph.childNodes);
    paragraph.remove();
  }
  chapters.forEach((chapter, index) => {
    const heading = cloneChapterElement(oldHeadings[0], chapter, index);
    queryElement("small", heading).textContent = chapter.summary ?? chapter.keywords.join(", ");
    splitParagraph(chapter.unit).before(heading);
  });
}

/** Return the paragraph that starts with `unit`, after splitting the one that holds it if need be. */
function splitParagraph(unit) {
  const paragraph = units[unit].parentElement;
  if (queryElement("span", paragraph) === units[unit]) return paragraph;
  const continuation = setAttributes(paragraph.cloneNode(), { "data-continued": "" });
  const citation = queryElement("cite", paragraph)?.cloneNode(true);
  if (citation) continuation.append(citation);
  if (times) queryElement("time", citation).textContent = formatTimestamp(times[unit][0]);
  const nodes = [...paragraph.childNodes];
  continuation.append(...nodes.slice(nodes.indexOf(units[unit])));
  paragraph.after(continuation);
  return continuation;
}

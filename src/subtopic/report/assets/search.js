// Full-text search, with a row of TileBars (Hearst, 1995) for each term.

const MAX_TERM_COUNT = 8;
const SEARCH_DELAY = 120;
const SPACED_SCRIPT = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{Nd}]`;

const searchInput = queryElement("#search");
const stopWords = new Set(data.stopWords);
let searchResults = [];
let sortedHits = [];
let hitIndex = -1;
let lastQuery = "";
let searchTimer;
// The concatenated units, so that a phrase may span two captions.
let fullText;

/** Return a unit's text, with the whitespace that separates it from the next. */
const getUnitText = (element) => element.textContent + (element.matches(":last-of-type") ? "\n" : "");

function getFullText() {
  if (!fullText) {
    const texts = units.map(getUnitText);
    let length = 0;
    fullText = { text: texts.join(""), offsets: texts.map((text) => (length += text.length) - text.length) };
  }
  return fullText;
}

/** A term matches the words that start with it, or anywhere in scripts that have no spaces. */
function compilePattern(term) {
  const start = new RegExp(`^${SPACED_SCRIPT}`, "u").test(term) ? `(?<!${SPACED_SCRIPT})` : "";
  const end = new RegExp(`${SPACED_SCRIPT}$`, "u").test(term) ? `${SPACED_SCRIPT}*` : "";
  const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(start + literal.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]") + end, "giu");
}

/** Unquoted words are a phrase if the text has it, and otherwise terms without the stop words. */
function parseQuery(query) {
  const terms = [...query.matchAll(/["“”]([^"“”]*)["“”]?|[^,"“”]+/g)].flatMap(([unquoted, quoted]) => {
    const phrase = (quoted ?? unquoted).trim();
    if (quoted !== undefined || compilePattern(phrase).test(getFullText().text)) return [phrase];
    const keywords = phrase.split(/\s+/).filter((word) => !stopWords.has(word.toLowerCase()));
    return keywords.length ? keywords : [phrase];
  });
  return [...new Set(terms)].filter(Boolean);
}

function findHits(term) {
  const { text, offsets } = getFullText();
  const findUnit = (offset) => bisectValues(units.length, (index) => offsets[index], offset);
  return [...text.matchAll(compilePattern(term))].map(({ index: offset, 0: { length } }) => {
    const [unit, lastUnit] = [findUnit(offset), findUnit(offset + length - 1)];
    return { unit, offset, lastUnit, end: offset + length };
  });
}

function highlightHits(name, hits, priority) {
  const highlight = Object.assign(new Highlight(), { priority });
  for (const { unit, offset, lastUnit, end } of hits) {
    const range = new StaticRange({
      startContainer: units[unit].firstChild,
      startOffset: offset - fullText.offsets[unit],
      endContainer: units[lastUnit].firstChild,
      endOffset: end - fullText.offsets[lastUnit],
    });
    highlight.add(range);
  }
  CSS.highlights.set(name, highlight);
}

function createHitRow({ term, hits }) {
  const chapters = getChapters();
  const groups = [...Map.groupBy(hits, ({ unit }) => findChapterIndex(unit))];
  const maxCount = groups.reduce((count, [, group]) => Math.max(count, group.length), 1);
  const cells = createElement("div", { className: "cells", role: "group", ariaLabel: term });
  cells.dataset.arrows = "";
  for (const [index, group] of groups) {
    const [left, right] = [edges[chapters[index].unit], edges[chapters[index + 1]?.unit] ?? 1];
    const title = `${group.length} in topic ${index + 1}`;
    const cell = createElement("a", { href: `#u${group[0].unit}`, title, ariaLabel: title }, group.length);
    Object.assign(cell.style, { left: formatPercent(left), width: formatPercent(right - left) });
    cell.style.setProperty("--intensity", formatPercent(0.25 + (0.75 * group.length) / maxCount));
    cells.append(cell);
  }
  if (groups.length) setTabStop(cells.firstChild);
  const label = createElement(
    "p",
    { style: "top: 50%" },
    createElement("span", { title: term }, term),
    createElement("small", {}, hits.length),
  );
  const createDiv = (className, ...children) => createElement("div", { className }, ...children);
  return createDiv("lane", createDiv("names", label), createDiv("plot", cells));
}

function renderHitRows() {
  queryElement("#hits").replaceChildren(...searchResults.slice(0, MAX_TERM_COUNT).map(createHitRow));
  updateView();
}

function updateHitCounter() {
  const count = sortedHits.length;
  const total = `${count || "No"} ${count === 1 ? "hit" : "hits"}`;
  queryElement("#hit-counter").textContent = !searchResults.length
    ? ""
    : hitIndex < 0
      ? total
      : `${hitIndex + 1} of ${count}`;
  for (const button of queryAll("#search-box button")) button.hidden = !count;
  highlightHits("current-hit", hitIndex < 0 ? [] : [sortedHits[hitIndex]], 1);
}

function runSearch() {
  if (searchInput.value === lastQuery) return;
  lastQuery = searchInput.value;
  searchResults = parseQuery(lastQuery).map((term) => ({ term, hits: findHits(term) }));
  sortedHits = searchResults.flatMap(({ hits }) => hits).sort((a, b) => a.offset - b.offset);
  hitIndex = -1;
  highlightHits("hit", sortedHits, 0);
  updateHitCounter();
  renderHitRows();
}

/** Step from the current hit or, if the user has moved away from it, from the current unit. */
function goToAdjacentHit(step) {
  runSearch();
  if (!sortedHits.length) return;
  const isAtHit = sortedHits[hitIndex]?.unit === currentUnit;
  if (isAtHit) hitIndex += step;
  else if (step > 0)
    hitIndex = Math.max(
      sortedHits.findIndex(({ unit }) => unit >= currentUnit),
      0,
    );
  else hitIndex = sortedHits.findLastIndex(({ unit }) => unit < currentUnit);
  hitIndex = (hitIndex + sortedHits.length) % sortedHits.length;
  updateHitCounter();
  goToUnit(sortedHits[hitIndex].unit, { isNewEntry: !isAtHit });
}

searchInput.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(runSearch, SEARCH_DELAY);
});
searchInput.addEventListener(
  "keydown",
  ({ key, shiftKey }) => key === "Enter" && goToAdjacentHit(shiftKey ? -1 : 1),
);
queryElement("#previous-hit").addEventListener("click", () => goToAdjacentHit(-1));
queryElement("#next-hit").addEventListener("click", () => goToAdjacentHit(1));

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type='radio'], [type='range'])")) return;
  event.preventDefault();
  searchInput.select();
  searchInput.focus();
});

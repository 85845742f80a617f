// The current unit, which the strip, the charts, the text, the player and the URL all show.

// Mean tile widths, in pixels. Below the first the page offers a zoom, and below the second it
// starts zoomed, to twice that width.
const [ZOOM_OFFER_WIDTH, AUTO_ZOOM_WIDTH] = [50, 12];
const DRAG_THRESHOLD = 4;
const URL_UPDATE_DELAY = 150;

const data = JSON.parse(queryElement("#data").textContent);
const { edges, times } = data;
const defaultLevel = root.dataset.detail;
const overview = queryElement("#overview");
const reader = queryElement("#reader");
const zoomInput = queryElement("#zoom input");
const rulers = queryAll("#rulers .ruler");
const units = queryAll("p > span", reader);
const sections = queryAll("section", reader);

let currentUnit = 0;
// The fraction of the axis that stays fixed when the zoom changes.
let zoomOrigin = 0;
// The elements of the current level's chapters.
let levelElements;
// Scrolling changes the current unit only if the user scrolls, and not if a link does.
let isUserScrolling = false;
let urlTimer;
let drag;

const getLevel = () => root.dataset.detail;
const getLevelSelector = () => `[data-level="${getLevel()}"]`;
const getUnitIndex = (element) =>
  Number(/\d+$/.exec(element.id || element.dataset.unit || element.getAttribute("href")));
const getZoomFactor = () => 2 ** zoomInput.value;
const getPlotWidth = () => queryElement(".ruler:not([hidden]) .plot").clientWidth;
const projectToView = (fraction) => zoomOrigin + (fraction - zoomOrigin) * getZoomFactor();
const formatPercent = (fraction) => `${100 * fraction}%`;

/** Return the last index whose value is at most `limit`, or else 0. The values must ascend. */
function bisectValues(length, getValue, limit) {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (getValue(middle) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

function findMinimum(values, getKey) {
  return values.reduce((best, value) => (getKey(value) < getKey(best) ? value : best));
}

function findChapterIndex(unit) {
  const chapters = getChapters();
  return bisectValues(chapters.length, (index) => chapters[index].unit, unit);
}

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function formatTimestamp(seconds) {
  const [hours, ...fields] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return (hours ? `${hours}:` : "") + fields.map((field) => String(field).padStart(2, "0")).join(":");
}

function showLevel(level) {
  root.dataset.detail = level;
  queryElement(`#detail [value="${level}"]`).checked = true;
  const tileCount = Math.max(
    getChapters().length,
    ...queryAll(`.comparison${getLevelSelector()} .strip`).map((strip) => queryAll("a", strip).length),
  );
  const computeZoom = (tileWidth) => Math.log2((tileCount * tileWidth) / getPlotWidth());
  zoomInput.max = computeZoom(ZOOM_OFFER_WIDTH) > 0 ? Math.ceil(computeZoom(ZOOM_OFFER_WIDTH)) + 1 : 0;
  zoomInput.value = computeZoom(AUTO_ZOOM_WIDTH) > 0 ? computeZoom(2 * AUTO_ZOOM_WIDTH) : 0;
  zoomInput.parentElement.hidden = zoomInput.max === "0";
  showChapters();
}

function showChapters() {
  renderChapters();
  const selector = getLevelSelector();
  const list = queryElement(`nav ${selector}`);
  levelElements = {
    list,
    entries: queryAll("a", list),
    tiles: queryAll(`#topics ${selector} a`),
    headings: queryAll(`h2${selector}`, reader),
  };
  renderHitRows();
  showPosition(currentUnit);
}

function updateView() {
  const factor = getZoomFactor();
  const rulerIndex = Math.min(Math.floor(zoomInput.value), rulers.length - 1);
  queryElement("#zoom small").hidden = factor === 1;
  rulers.forEach((ruler, index) => (ruler.hidden = index !== rulerIndex));
  for (const chart of queryAll(".plot > :first-child")) {
    Object.assign(chart.style, {
      width: formatPercent(factor),
      translate: formatPercent(projectToView(0) / factor),
    });
  }
  for (const cursor of queryAll(".cursor"))
    cursor.style.left = formatPercent(projectToView(edges[currentUnit]));
}

function panView(pixels) {
  if (getZoomFactor() === 1) return;
  zoomOrigin = Math.min(Math.max(zoomOrigin + pixels / getPlotWidth() / (getZoomFactor() - 1), 0), 1);
  updateView();
}

function panToUnit(unit) {
  const x = projectToView(edges[unit]);
  if (x < 0 || x > 0.95) zoomOrigin = edges[unit];
  updateView();
}

function showPosition(unit) {
  currentUnit = unit;
  const index = findChapterIndex(unit);
  const { list, tiles, entries } = levelElements;
  if (!tiles[index].ariaCurrent) {
    for (const link of queryAll("#overview [aria-current]")) link.ariaCurrent = null;
    for (const link of [tiles[index], entries[index]]) {
      link.ariaCurrent = "true";
      setTabStop(link);
    }
    const top = entries[index].parentElement.offsetTop - list.scrollTop;
    if (top < 0 || top > list.clientHeight - 30) list.scrollTop += top - list.clientHeight / 2;
  }
  panToUnit(unit);
  updateEditor();
}

function selectUnit(unit) {
  queryElement(".selected")?.classList.remove("selected");
  units[unit].classList.add("selected");
  showPosition(unit);
}

function scrollToUnit(unit) {
  isUserScrolling = false;
  const index = findChapterIndex(unit);
  if (getChapters()[index].unit === unit) levelElements.headings[index].scrollIntoView();
  else units[unit].scrollIntoView({ block: "center" });
}

function goToUnit(unit, { isNewEntry = true } = {}) {
  selectUnit(unit);
  scrollToUnit(unit);
  seekToUnit(unit);
  updateUrl({ isNewEntry });
}

/** Write the fragment, such as `#u120&level=fine`, as a new history entry or over the current one. */
function updateUrl({ isNewEntry = false } = {}) {
  clearTimeout(urlTimer);
  const fragment = `#u${currentUnit}` + (getLevel() === defaultLevel ? "" : `&level=${getLevel()}`);
  if (fragment !== location.hash) history[isNewEntry ? "pushState" : "replaceState"](null, "", fragment);
}

/** Browsers limit the rate of history updates, which scrolling and playback would exceed. */
function scheduleUrlUpdate() {
  clearTimeout(urlTimer);
  urlTimer = setTimeout(updateUrl, URL_UPDATE_DELAY);
}

function restoreFromUrl() {
  clearTimeout(urlTimer);
  const [, unit, level] = /^#u(\d+)(?:&level=(\w+))?$/.exec(location.hash) ?? [];
  showLevel(Object.hasOwn(data.levels, level) ? level : defaultLevel);
  if (unit in units) goToUnit(Number(unit), { isNewEntry: false });
  fillFields();
}

/** Markers may overlap, and then the topmost is not always the one nearest to the pointer. */
function findNearestMarker(link, { clientX, clientY }) {
  const circle = findMinimum(queryAll("circle", link.parentElement), (each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  return circle.closest("a");
}

addEventListener("popstate", () => {
  if (location.hash === "#reader") return;
  restoreFromUrl();
  if (!location.hash) goToUnit(0, { isNewEntry: false });
});

overview.addEventListener("pointerdown", ({ target, clientX }) => {
  drag = target.closest(".plot") && getZoomFactor() > 1 ? { x: clientX, hasMoved: false } : null;
});

overview.addEventListener("pointermove", ({ buttons, clientX }) => {
  if (!drag || !buttons || (!drag.hasMoved && Math.abs(clientX - drag.x) <= DRAG_THRESHOLD)) return;
  panView(drag.x - clientX);
  drag = { x: clientX, hasMoved: true };
});

overview.addEventListener("dragstart", (event) => event.preventDefault());
overview.addEventListener("wheel", ({ deltaX }) => panView(deltaX), { passive: true });

overview.addEventListener("click", (event) => {
  const link = event.target.closest("a, [data-unit]");
  const chart = event.target.closest(".plot, #dotplot");
  const isPointerClick = event.detail > 0;
  if (link) event.preventDefault();
  if (isPointerClick && drag?.hasMoved) return;
  if (link) {
    goToUnit(
      getUnitIndex(isPointerClick && queryElement("circle", link) ? findNearestMarker(link, event) : link),
    );
  } else if (chart) {
    const { left, width } = (chart.matches(".plot") ? chart.firstChild : chart).getBoundingClientRect();
    goToUnit(bisectValues(units.length, (index) => edges[index], (event.clientX - left) / width));
  }
});

overview.addEventListener("focusin", ({ target }) => {
  if (target.matches(".plot a:focus-visible")) panToUnit(getUnitIndex(target));
});

reader.addEventListener("click", ({ target }) => {
  const element = target.closest("mark, p > span, p, h2");
  if (!element || !getSelection().isCollapsed) return;
  const unit = element.matches("h2")
    ? getChapters()[levelElements.headings.indexOf(element)].unit
    : getUnitIndex(element.matches("p") ? queryElement("span", element) : element);
  selectUnit(unit);
  updateUrl();
  queryElement("#editor").scrollIntoView({ block: "nearest" });
  if (target.closest("h2, cite, mark")) seekToUnit(unit);
});

// Arrow keys select a sentence, for the editor to split or move a boundary at.
reader.addEventListener("keydown", (event) => {
  const unit = currentUnit + { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!(unit in units) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) {
    isUserScrolling = !["Tab", "Shift"].includes(event.key);
    return;
  }
  event.preventDefault();
  isUserScrolling = false;
  selectUnit(unit);
  units[unit].scrollIntoView({ block: "nearest" });
  scheduleUrlUpdate();
});

for (const type of ["wheel", "pointerdown"]) {
  reader.addEventListener(type, () => (isUserScrolling = true), { passive: true });
}

reader.addEventListener("scroll", () => {
  if (!isUserScrolling) return;
  const { top, bottom } = reader.getBoundingClientRect();
  const selected = queryElement(".selected");
  const bounds = selected?.getBoundingClientRect();
  if (selected && bounds.bottom > top && bounds.top < bottom) return;
  selected?.classList.remove("selected");
  const findAtTop = (elements) =>
    elements[bisectValues(elements.length, (index) => elements[index].getBoundingClientRect().top, top + 40)];
  showPosition(getUnitIndex(findAtTop(queryAll("p > span", findAtTop(sections)))));
  scheduleUrlUpdate();
});

queryElement("#detail").addEventListener("change", ({ target }) => {
  showLevel(target.value);
  scrollToUnit(currentUnit);
  updateUrl({ isNewEntry: true });
});

zoomInput.addEventListener("input", () => {
  zoomOrigin = edges[currentUnit];
  updateView();
});

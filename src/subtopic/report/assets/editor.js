// The chapter editor. Each level has its own edit history, which is kept in local storage.

// Only the latest steps are stored, to stay within the storage quota.
const MAX_STORED_UNDO_STEPS = 20;
const PLACEHOLDER_TITLE_LENGTH = 40;

const titleInput = queryElement("#chapter-title");
const startInput = queryElement("#chapter-start");
const editHistories = {};
// The chapter that the fields show. It does not follow playback while the user types.
let editedIndex = 0;
// Successive keystrokes in a title are one undo step.
let isRenaming = false;

const getStorageKey = () => `edits:${data.digests[getLevel()]}`;
const getChapters = () => getEditHistory().chapters;
const formatStart = (unit) => (times ? formatTimestamp(times[unit][0]) : String(unit));

function getEditHistory() {
  return (editHistories[getLevel()] ??= loadValue(getStorageKey()) ?? {
    chapters: data.levels[getLevel()],
    undoStack: [],
    redoStack: [],
  });
}

function showStatus(message) {
  queryElement("#editor-status").textContent = message;
}

function saveEdits() {
  const { chapters, undoStack } = getEditHistory();
  const isSaved = saveValue(getStorageKey(), {
    chapters,
    undoStack: undoStack.slice(-MAX_STORED_UNDO_STEPS),
    redoStack: [],
  });
  showStatus(isSaved ? "" : "This browser cannot store the edits. Download them before you close the page.");
  queryElement("#export-text").hidden = true;
  showChapters();
}

function commitEdit(chapters, { isNewStep = true } = {}) {
  const editHistory = getEditHistory();
  if (isNewStep) editHistory.undoStack.push(editHistory.chapters);
  Object.assign(editHistory, { chapters, redoStack: [] });
  saveEdits();
}

function restoreStep(fromStack, toStack) {
  const editHistory = getEditHistory();
  const [previous, restored] = [editHistory.chapters, editHistory[fromStack].pop()];
  editHistory[toStack].push(previous);
  editHistory.chapters = restored;
  isRenaming = false;
  saveEdits();
  const changed = restored.find(
    (chapter, index) => JSON.stringify(chapter) !== JSON.stringify(previous[index]),
  );
  goToUnit((changed ?? restored.at(-1)).unit, { isNewEntry: false });
  fillFields();
}

/** Return the lowest and highest unit at which a chapter can start, leaving no chapter empty. */
function getStartRange(index) {
  const chapters = getChapters();
  return index ? [chapters[index - 1].unit + 1, (chapters[index + 1]?.unit ?? units.length) - 1] : [0, 0];
}

function moveBoundary(index, unit) {
  commitEdit(getChapters().with(index, { ...getChapters()[index], unit }));
  goToUnit(unit, { isNewEntry: false });
  fillFields();
}

function moveNearestBoundary() {
  const indexes = [editedIndex, editedIndex + 1].filter((index) => index > 0 && index < getChapters().length);
  moveBoundary(
    findMinimum(indexes, (index) => Math.abs(getChapters()[index].unit - currentUnit)),
    currentUnit,
  );
}

function applyTypedStart() {
  const [low, high] = getStartRange(editedIndex);
  const text = startInput.value.trim();
  const getStart = (unit) => (times ? times[unit][0] : unit);
  const target = text.split(":").reduce((total, field) => total * 60 + Number(field), 0);
  const candidates = Array.from({ length: high - low + 1 }, (_, offset) => low + offset);
  const isAfterPrevious = target > getStart(low - 1);
  const isBeforeNext = target < (high + 1 in units ? getStart(high + 1) : (times?.at(-1)[1] ?? units.length));
  if (/^\d+(:\d+){0,2}(\.\d+)?$/.test(text) && isAfterPrevious && isBeforeNext) {
    moveBoundary(
      editedIndex,
      findMinimum(candidates, (unit) => Math.abs(getStart(unit) - target)),
    );
  } else {
    showStatus(`The start must be from ${formatStart(low)} to ${formatStart(high)}, not "${text}".`);
    startInput.value = formatStart(getChapters()[editedIndex].unit);
  }
}

function splitChapter() {
  const characters = [...units[currentUnit].textContent.trim().replace(/\s+/g, " ")];
  const excerpt = characters.slice(0, PLACEHOLDER_TITLE_LENGTH).join("");
  const title =
    (characters.length > PLACEHOLDER_TITLE_LENGTH ? excerpt.replace(/ \S*$/, "") : excerpt) || "Untitled";
  commitEdit(getChapters().toSpliced(editedIndex + 1, 0, { unit: currentUnit, title, keywords: [] }));
  goToUnit(currentUnit, { isNewEntry: false });
  titleInput.focus();
  titleInput.select();
}

function mergeChapter() {
  commitEdit(getChapters().toSpliced(editedIndex, 1));
  scrollToUnit(currentUnit);
}

function renameChapter() {
  const title = titleInput.value.trim();
  if (!title) return;
  commitEdit(getChapters().with(editedIndex, { ...getChapters()[editedIndex], title }), {
    isNewStep: !isRenaming,
  });
  isRenaming = true;
}

const getStartUnit = () => getChapters()[editedIndex].unit;
const isInsideChapter = () => currentUnit !== getStartUnit() && findChapterIndex(currentUnit) === editedIndex;

// The commands, by the id of their button.
const COMMANDS = {
  "move-earlier": {
    isEnabled: () => getStartUnit() > getStartRange(editedIndex)[0],
    run: () => moveBoundary(editedIndex, getStartUnit() - 1),
  },
  "move-later": {
    isEnabled: () => getStartUnit() < getStartRange(editedIndex)[1],
    run: () => moveBoundary(editedIndex, getStartUnit() + 1),
  },
  "move-here": { isEnabled: () => isInsideChapter() && getChapters().length > 1, run: moveNearestBoundary },
  split: { isEnabled: isInsideChapter, run: splitChapter },
  merge: { isEnabled: () => editedIndex > 0, run: mergeChapter },
  undo: {
    isEnabled: () => getEditHistory().undoStack.length > 0,
    run: () => restoreStep("undoStack", "redoStack"),
  },
  redo: {
    isEnabled: () => getEditHistory().redoStack.length > 0,
    run: () => restoreStep("redoStack", "undoStack"),
  },
  reset: {
    isEnabled: () => JSON.stringify(getChapters()) !== JSON.stringify(data.levels[getLevel()]),
    run: () => commitEdit(data.levels[getLevel()]),
  },
};

function runCommand(name) {
  if (COMMANDS[name].isEnabled()) COMMANDS[name].run();
}

function fillFields() {
  editedIndex = findChapterIndex(currentUnit);
  const { title, unit } = getChapters()[editedIndex];
  queryElement("#chapter-number").textContent = editedIndex + 1;
  titleInput.value = title;
  Object.assign(startInput, { value: formatStart(unit), readOnly: editedIndex === 0 });
  updateButtons();
}

function updateButtons() {
  for (const [name, { isEnabled }] of Object.entries(COMMANDS))
    queryElement(`#${name}`).ariaDisabled = !isEnabled();
}

function updateEditor() {
  const isTyping = [titleInput, startInput].includes(document.activeElement) && editedIndex in getChapters();
  if (isTyping) updateButtons();
  else fillFields();
}

for (const name of Object.keys(COMMANDS)) {
  queryElement(`#${name}`).addEventListener("click", ({ currentTarget }) => {
    // Safari does not focus a clicked button, which would leave the focus in a field.
    currentTarget.focus();
    runCommand(name);
  });
}

titleInput.addEventListener("input", renameChapter);
titleInput.addEventListener("blur", () => {
  isRenaming = false;
  titleInput.value = getChapters()[editedIndex].title;
});
titleInput.addEventListener("keydown", ({ key }) => key === "Escape" && reader.focus());
startInput.addEventListener("change", applyTypedStart);

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target === searchInput)
    return;
  event.preventDefault();
  runCommand(event.shiftKey ? "redo" : "undo");
});

reader.addEventListener("keydown", (event) => {
  const name = { s: "split", m: "move-here" }[event.key];
  if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  runCommand(name);
});

// Another tab has edited the same report.
addEventListener("storage", ({ key }) => {
  if (!key?.includes("edits:")) return;
  for (const level of Object.keys(editHistories)) delete editHistories[level];
  showChapters();
  fillFields();
});

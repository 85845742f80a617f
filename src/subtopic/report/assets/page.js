// What the report and the tracker share: the theme, and arrow keys within a group of links.

const root = document.documentElement;
const queryElement = (selector, within = document) => within.querySelector(selector);
const queryAll = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Return the stored JSON value, or null if there is none or the browser denies storage. */
function loadValue(key) {
  try {
    return JSON.parse(localStorage.getItem(`subtopic:${key}`));
  } catch {
    return null;
  }
}

/** Store a JSON value, and return whether the browser allowed it. */
function saveValue(key, value) {
  try {
    localStorage.setItem(`subtopic:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const themeButton = queryElement("#theme");

function applyTheme(theme) {
  themeButton.ariaPressed = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = theme ?? "";
}

applyTheme(loadValue("theme"));
themeButton.addEventListener("click", () => {
  const theme = themeButton.ariaPressed === "true" ? "light" : "dark";
  applyTheme(theme);
  saveValue("theme", theme);
});

/** Make a group of links a single tab stop (a roving tabindex). */
function setTabStop(link) {
  const group = link.closest("[data-arrows]");
  for (const other of queryAll("a:not([tabindex='-1'])", group)) other.tabIndex = -1;
  link.tabIndex = 0;
}

for (const group of queryAll("[data-arrows]:has(a)")) setTabStop(queryElement("a", group));

document.addEventListener("keydown", (event) => {
  const group = event.target.closest("[data-arrows]");
  if (!group || event.altKey || event.ctrlKey || event.metaKey) return;
  const links = queryAll("a", group);
  const index = links.indexOf(event.target);
  const [previous, next] = [index - 1, index + 1];
  const indexes = {
    ArrowLeft: previous,
    ArrowUp: previous,
    ArrowRight: next,
    ArrowDown: next,
    Home: 0,
    End: links.length - 1,
  };
  const link = links[indexes[event.key]];
  if (!link) return;
  event.preventDefault();
  setTabStop(link);
  link.focus();
});

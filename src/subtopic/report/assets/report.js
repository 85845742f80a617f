// The entry point. The report's scripts are concatenated into one module, which this one ends.

for (const plot of queryAll(".plot")) plot.append(createElement("div", { className: "cursor" }));
// A focused element must not scroll under the sticky strip and editor.
new ResizeObserver(([{ target }]) =>
  overview.style.setProperty("--sticky-height", `${target.offsetHeight}px`),
).observe(queryElement("#topics"));
if (player) initializePlayer();
restoreFromUrl();

// Copy or download the current chapters, in the two formats that `subtopic split` reads back.

const [MIN_YOUTUBE_CHAPTERS, MIN_YOUTUBE_SECONDS, MAX_YOUTUBE_BYTES] = [3, 10, 5000];

const formatSelect = queryElement("#export-format");

const getListTimes = () => getChapters().map(({ unit }, index) => (index ? Math.floor(times[unit][0]) : 0));

function formatTimestampList() {
  const escapeTitle = (title) =>
    title
      .replace(/\s+/g, " ")
      .replaceAll("<", "‹")
      .replaceAll(">", "›")
      .replace(/(?<=\d):(?=\d\d)/g, "∶");
  return getListTimes()
    .map((time, index) => `${formatTimestamp(time)} ${escapeTitle(getChapters()[index].title)}\n`)
    .join("");
}

function findYouTubeViolation(list) {
  const starts = getListTimes();
  if (starts.length < MIN_YOUTUBE_CHAPTERS) return `YouTube needs at least ${MIN_YOUTUBE_CHAPTERS} chapters.`;
  const index = starts.findIndex(
    (start, i) => (starts[i + 1] ?? times.at(-1)[1]) - start < MIN_YOUTUBE_SECONDS,
  );
  if (index >= 0) return `YouTube needs chapter ${index + 1} to last ${MIN_YOUTUBE_SECONDS} seconds.`;
  return new Blob([list]).size > MAX_YOUTUBE_BYTES ? `YouTube allows only ${MAX_YOUTUBE_BYTES} bytes.` : "";
}

/** Return the JSON that writers/editable_json.py would write for these chapters. */
function formatEditableJson() {
  const chapters = getChapters();
  const texts = units.map(getUnitText);
  const speakers = units.map(
    (element) => queryElement("cite bdi", element.parentElement)?.textContent || undefined,
  );
  const paragraphs = new Set(data.paragraphs);
  let offset = 0;
  const segments = chapters.map(({ unit, title, summary, keywords }, index) => {
    const stop = chapters[index + 1]?.unit ?? units.length;
    const text = texts.slice(unit, stop).join("").trimEnd();
    const [start, end] = [offset, offset + [...text].length];
    offset = end + 1;
    const names = [...new Set(speakers.slice(unit, stop))].filter(Boolean);
    const [start_time, end_time] = times ? [times[unit][0], times[stop - 1][1]] : [null, null];
    return { title, summary, keywords, speakers: names, start_time, end_time, start, end, text };
  });
  const source = {
    found: segments.map(({ start, start_time, end_time }, index) => [
      chapters[index].unit,
      start,
      start_time,
      end_time,
    ]),
    generated: data.levels[getLevel()].flatMap(({ title, summary }) =>
      summary ? [title, summary] : [title],
    ),
    units: texts.map((text, unit) => ({
      start_time: times?.[unit][0],
      end_time: times?.[unit][1],
      speaker: speakers[unit],
      paragraph: paragraphs.has(unit) || undefined,
      heading: data.headings[unit],
      text: text.trim(),
    })),
  };
  return `${JSON.stringify({ segments, source }, null, 2)}\n`;
}

function exportChapters() {
  if (formatSelect.value === "json") return { text: formatEditableJson(), warning: "" };
  const text = formatTimestampList();
  return { text, warning: findYouTubeViolation(text) };
}

queryElement("#copy").addEventListener("click", async () => {
  const { text, warning } = exportChapters();
  try {
    await navigator.clipboard.writeText(text);
    showStatus(`Copied. ${warning}`);
  } catch {
    Object.assign(queryElement("#export-text"), { value: text, hidden: false }).select();
    showStatus(`This browser denies access to the clipboard. Copy the text below. ${warning}`);
  }
});

queryElement("#download").addEventListener("click", () => {
  const { text, warning } = exportChapters();
  const href = URL.createObjectURL(new Blob([text]));
  const download = `${queryElement("h1").textContent.replace(/\.\w{1,5}$/, "")}.chapters.${formatSelect.value}`;
  createElement("a", { href, download }).click();
  showStatus(warning);
});

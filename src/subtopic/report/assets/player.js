// The player: seeking to a unit, following playback, and reporting why a seek is impossible.

// A player may stop slightly before the time that it was sent to.
const SEEK_TOLERANCE = 0.05;

const player = queryElement("#player");
const mediaUrl = player?.getAttribute("src");
// The unit to seek to once the recording is seekable.
let pendingUnit = null;

const isSeekable = () => player.seekable.length > 0 && player.seekable.end(0) > 0;

function showMediaError(message) {
  Object.assign(queryElement("#media-error"), { textContent: message, hidden: !message });
}

function seekToUnit(unit) {
  if (!player) return;
  pendingUnit = isSeekable() ? null : unit;
  if (pendingUnit !== null) return;
  if (times[unit][0] <= player.duration) player.currentTime = times[unit][0];
  else
    showMediaError(
      `The recording ends at ${formatTimestamp(player.duration)}, so it cannot play ${formatTimestamp(times[unit][0])}.`,
    );
}

function reportLoadError() {
  showMediaError(`The recording cannot be played. This page looks for it at ${mediaUrl}`);
}

/** A server without range requests allows no seeking, but a local copy of the file does. */
async function downloadRecording() {
  const cause = "The server does not support range requests";
  showMediaError(`${cause}, so the whole recording is being downloaded.`);
  // The player's own stalled request would block this one.
  player.removeAttribute("src");
  player.load();
  try {
    const response = await fetch(mediaUrl, { cache: "no-store" });
    player.src = URL.createObjectURL(await response.blob());
  } catch {
    player.removeEventListener("loadedmetadata", handleMetadata);
    player.src = mediaUrl;
    showMediaError(`${cause}, so the player cannot jump to a topic.`);
  }
}

function handleMetadata() {
  if (!isSeekable()) {
    if (player.src.startsWith("http")) downloadRecording();
    else showMediaError("This browser cannot seek in the recording, so the player cannot jump to a topic.");
    return;
  }
  const [lastStart, lastEnd] = times.at(-1);
  const durations = `it ends at ${formatTimestamp(player.duration)}, and the transcript at ${formatTimestamp(lastEnd)}`;
  showMediaError(player.duration < lastStart ? `The recording is too short: ${durations}.` : "");
  if (pendingUnit !== null) seekToUnit(pendingUnit);
}

function followPlayback() {
  const unit = bisectValues(times.length, (index) => times[index][0], player.currentTime + SEEK_TOLERANCE);
  const isInUse = !player.paused || document.activeElement === player;
  if (!isInUse || isUserScrolling || times[unit][0] === times[currentUnit][0]) return;
  selectUnit(unit);
  units[unit].scrollIntoView({ block: "nearest" });
  scheduleUrlUpdate();
}

function initializePlayer() {
  player.addEventListener("error", reportLoadError);
  player.addEventListener("loadedmetadata", handleMetadata);
  player.addEventListener("timeupdate", followPlayback);
  for (const type of ["play", "seeking"]) player.addEventListener(type, () => (isUserScrolling = false));
  if (player.error) reportLoadError();
  else if (player.readyState >= HTMLMediaElement.HAVE_METADATA) handleMetadata();
}

// The tracker page: Escape or "Back to the list" returns to the link that opened the evidence.

const overviewPane = document.getElementById("overview");
let opener = overviewPane;

overviewPane.addEventListener("click", (event) => {
  opener = event.target.closest("a") ?? opener;
});

function closeEvidence() {
  // On a narrow screen the evidence covers the list for as long as it is the target.
  if (matchMedia("(width <= 860px)").matches) location.hash = overviewPane.id;
  opener.focus();
}

document.getElementById("reader").addEventListener("click", (event) => {
  if (!event.target.closest(".back")) return;
  event.preventDefault();
  closeEvidence();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector("#reader:target, #reader :target")) closeEvidence();
});

// The most recent meetings are at the right.
const timeline = document.getElementById("timeline");
timeline.scrollLeft = timeline.scrollWidth;

// One hand: its step and ranges in the address, its odds, and its tags.
import { $, $$, ask, element, report } from "./common.js";

const stage = $(".replayer");
const replayer = Replayer.of(stage);
const [ranges, tags] = [$("#ranges"), $(".tags")];

function changeAddress(change) {
  const address = new URL(location);
  change(address.searchParams);
  // Replaced, so that Back leaves the hand instead of undoing each step.
  history.replaceState(null, "", address);
}

stage.addEventListener("replayer:step", ({ detail }) => changeAddress((query) => query.set("step", detail.step)));

// From the action in view or the next one. Before the first and after the last, the server chooses.
$("#what-if")?.addEventListener("formdata", ({ formData }) => {
  const rest = replayer.hand.frames.slice(replayer.step);
  const action = rest[0].action ?? (rest.find((frame) => "action" in frame)?.action || "");
  formData.set("step", action);
});

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-jump]")?.dataset.jump;
  if (step === undefined) return;
  replayer.go(Number(step));
  scrollTo({ top: 0 });
});

function asked() {
  const values = new FormData(ranges);
  const patterns = values.getAll("range");
  const given = values.getAll("versus").flatMap((name, n) => (patterns[n].trim() ? [["versus", name], ["range", patterns[n]]] : []));
  return values.get("opponents") ? [...given, ["opponents", values.get("opponents")]] : given;
}

let latest = 0;

async function loadOdds(given) {
  const [turn, review] = [++latest, $("#review")];
  review.ariaBusy = stage.ariaBusy = "true";
  review.replaceChildren(element("p", { className: "small" }, "Working out the odds…"));
  const response = await ask(`${ranges.action}?${new URLSearchParams(given)}`).catch(() => null);
  if (turn !== latest) return;
  // Play has begun since the page was made, so that words came in place of the odds.
  if (response?.ok && !response.headers.get("Content-Type").includes("json")) return location.reload();
  if (await report(ranges, response)) {
    const odds = await response.json();
    const wasPlaying = $("[data-move=play]", stage).ariaPressed === "true";
    replayer.open(odds.data, replayer.step);
    if (wasPlaying) $("[data-move=play]", stage).click();
    review.innerHTML = odds.review;
  } else {
    replayer.open(JSON.parse($("script", stage).textContent), replayer.step);
    $("p", review).textContent = "There are no odds. The reason is under the players’ ranges.";
  }
  review.ariaBusy = stage.ariaBusy = "false";
}

ranges.addEventListener("submit", async (event) => {
  event.preventDefault();
  const given = asked();
  // Kept first, since the user may leave before the odds come.
  const kept = await ask(ranges.dataset.keep, { method: "POST", body: new URLSearchParams(given), keepalive: true }).catch(() => null);
  if (!await report(ranges, kept)) return;
  changeAddress((query) => {
    ["versus", "range", "opponents"].forEach((word) => query.delete(word));
    given.forEach((pair) => query.append(...pair));
  });
  document.activeElement.blur();
  scrollTo({ top: 0 });
  loadOdds(given);
});
if ($("#review")) loadOdds(asked());
$(".unplayable [data-record=history]")?.click();

async function changeTags(body) {
  const response = await ask(tags.action, { method: "POST", body }).catch(() => null);
  if (!await report(tags, response)) return;
  $("[data-tags]", tags).innerHTML = await response.text();
  tags.reset();
  offerOtherTags();
}

function offerOtherTags() {
  const own = $$("[data-untag]", tags).map((button) => button.dataset.untag);
  for (const button of $$("[data-tag]", tags)) button.hidden = own.includes(button.dataset.tag);
}

offerOtherTags();
tags.addEventListener("submit", (event) => {
  event.preventDefault();
  changeTags(new FormData(tags));
});
tags.addEventListener("click", ({ target }) => {
  const change = target.closest("[data-tag], [data-untag]")?.dataset;
  if (change) changeTags(new URLSearchParams({ ...change }));
});

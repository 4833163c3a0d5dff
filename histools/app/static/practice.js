// The practice table sends each click to the server, and shows what comes back. It knows no rule.
import { $, $$, ask, memory, pause, report } from "./common.js";

// Milliseconds before each thing that the table may wait for.
const PACE = { grade: 0, cards: 550, move: 600, rest: 220 };
const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
const practice = $("#practice");
// In a live hand the user knows what comes next, and may click or type ahead of the table.
const isEntry = practice?.matches(".entry");

const post = (address, body) => ask(address, { method: "POST", body }).catch(() => null);

// Beginning a job, which may take a while

async function begin(form) {
  form.ariaBusy = "true";
  let response;
  while ((response = await post(form.action, new FormData(form)))?.status === 202) {
    $("[data-meanwhile]", form).innerHTML = await response.text();
    await pause(200);
  }
  $("[data-meanwhile]", form)?.replaceChildren();
  if (response?.redirected) return location[form.dataset.begins ? "replace" : "assign"](response.url);
  if (await report(form, response)) location.reload();
  form.ariaBusy = "false";
}

for (const form of $$("form[data-begins]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") begin(form);
  });
  if (form.dataset.begins) begin(form);
}

// Text that is typed and not yet saved comes back, as long as what it was begun from is the same.
function keepDraft(field) {
  const [kept, key] = [memory("localStorage"), `draft ${location.pathname}`];
  const [from, text] = JSON.parse(kept.get(key) ?? "[]");
  if (from === field.defaultValue) field.value = text;
  else kept.set(key, null);
  field.addEventListener("input", () => kept.set(key, JSON.stringify([field.defaultValue, field.value])));
  field.form.addEventListener("saved", () => kept.set(key, null));
}

$$("[data-draft]").forEach(keepDraft);

// Showing the table

// Each region as it came, so that one which has not changed keeps its focus and its place.
const shown = new Map($$("[data-region]").map((region) => [region.id, region.outerHTML]));

function arrange() {
  const seats = $$(".seat");
  seats.forEach((seat, n) => Replayer.place(seat, n - $("#table").dataset.nearest, seats.length));
  const log = $(".log");
  log.scrollTop = ($(".now", log)?.offsetTop ?? log.scrollHeight) - 48;
}

function show(fresh) {
  const dealt = new Set($$("[data-slot]").map((card) => card.dataset.slot));
  const hadFocus = practice.contains(document.activeElement);
  for (const region of $$("[data-region]", fresh)) {
    if (shown.get(region.id) === region.outerHTML) continue;
    shown.set(region.id, region.outerHTML);
    document.getElementById(region.id).replaceWith(region);
    $$("[data-draft]", region).forEach(keepDraft);
    for (const card of $$("[data-slot]", region)) card.classList.toggle("fresh", !dealt.has(card.dataset.slot));
    $("[data-reveal]", region)?.scrollIntoView({ block: "nearest" });
  }
  if (practice.dataset.said !== fresh.dataset.said) $("#said").textContent = fresh.dataset.said;
  Object.assign(practice.dataset, fresh.dataset);
  // Not on a button, where a second press of Enter would make a move that was not meant.
  if (hadFocus && !practice.contains(document.activeElement)) $("#turn").focus({ preventScroll: true });
  arrange();
}

// Moves

let line = Promise.resolve();
let isHurried = isStill;
let timer;

async function exchange(body) {
  const response = await post(location.href, body);
  const html = await response?.clone().text();
  const fresh = $("#practice", new DOMParser().parseFromString(html ?? "", "text/html"));
  // A drill has ended, or play has begun at a site.
  if (!fresh && response?.ok) return location.reload();
  if (!fresh) return void await report($("#turn"), response);
  show(fresh);
  carryOn();
  return response.ok;
}

// One after another, and each with the turn that the one before it left.
function send(order, body = new FormData()) {
  clearTimeout(timer);
  body.set("do", order);
  return line = line.then(() => {
    body.set("turn", practice.dataset.turn);
    return exchange(body);
  });
}

function carryOn() {
  const { waits } = practice.dataset;
  clearTimeout(timer);
  if (!waits) isHurried = isStill;
  else timer = setTimeout(() => $("dialog[open]") ? carryOn() : send(isHurried ? "hurry" : "go"), isHurried ? 0 : PACE[waits]);
}

// A second click before the answer would land on a turn that the user has not seen.
async function obey(order, body) {
  if (practice.ariaBusy === "true" && !order.startsWith("card")) return;
  practice.ariaBusy = "true";
  $("dialog[open]")?.close();
  const isDone = await send(order, body);
  practice.ariaBusy = "false";
  return isDone;
}

function onClick({ target, detail }) {
  const { do: order, card, change, order: other, title, hurry } = target.closest("button")?.dataset ?? {};
  if (order && (detail < 2 || isEntry)) obey(order);
  else if (card) obey(`${$(".pack", target.closest("[data-region]")).dataset.order} ${card}`);
  else if (hurry !== undefined) {
    isHurried = true;
    carryOn();
  } else if (change !== undefined) {
    $("#picker .pack").dataset.order = other ?? `change ${change}`;
    $("#picker-title").textContent = title;
    $("#picker").showModal();
  }
}

async function onSubmit(event) {
  const form = event.target;
  if (!form.dataset.do) return;
  event.preventDefault();
  if (await obey(form.dataset.do, new FormData(form))) form.dispatchEvent(new Event("saved"));
}

// Keys. A card is typed as its rank and then its suit.

let rank = "";
let typing = Promise.resolve();

function press(key) {
  const within = $("dialog[open]") ?? $("#turn");
  const cards = $$("[data-card]", within);
  if (cards.length && key === "0") return;
  if (cards.length && key === "1") return press("t");
  const named = cards.find((card) => card.dataset.card === (key === "x" ? "??" : rank + key));
  rank = cards.some((card) => card.dataset.card[0] === key.toUpperCase()) ? key.toUpperCase() : "";
  for (const card of cards) card.classList.toggle("aside", Boolean(rank) && card.dataset.card[0] !== rank);
  (named ?? (rank ? null : $$("[data-key]", $("dialog[open]") ?? practice).find((node) => node.dataset.key === key)))?.click();
}

let isGoing = false;

function onKey(event) {
  const isOthers = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select");
  const key = event.key.toLowerCase();
  const wasGoing = isGoing;
  isGoing = !isOthers && !wasGoing && key === "g";
  if (isOthers || isGoing || wasGoing || !/^[\w=]$/.test(key)) return;
  event.stopPropagation();
  event.preventDefault();
  if (event.repeat) return;
  if (isEntry) typing = typing.then(() => line).then(() => pause(0)).then(() => press(key));
  else press(key);
}

if (practice) {
  practice.addEventListener("click", onClick);
  practice.addEventListener("submit", onSubmit);
  addEventListener("keydown", onKey, true);
  addEventListener("histools:back", carryOn);
  arrange();
  carryOn();
}

// What every page does: late parts, forms, keys, and news of new hands.
import { $, $$, STOPPED, ask, element, memory, notice, pause, report, root } from "./common.js";
import { openBuilder } from "./builder.js";
import "./names.js";
import { keepNote } from "./notes.js";
import { offerToShare } from "./share.js";

const page = document.documentElement;
const tab = memory("sessionStorage");

// Parts that follow their page, and pages that are still being worked out

async function fill(box, address) {
  try {
    const response = await ask(address, { meanwhile: (html) => { box.innerHTML = html; } });
    if ("wait" in box.dataset && response.ok) return location.reload();
    box.innerHTML = await response.text();
    for (const part of $$("[data-load]", box)) fill(part, part.dataset.load);
  } catch {
    box.replaceChildren(notice(STOPPED));
    addEventListener("histools:back", () => fill(box, address), { once: true });
  }
  box.ariaBusy = "false";
}

for (const box of $$("[data-load], [data-wait]")) fill(box, box.dataset.load ?? location.href);

// Forms

// The server takes no more in one request, and would hang up without a word.
const MOST_BYTES = 1_000_000_000;
const TOO_MUCH = "That is over 1 GB, which is too much to drop. Choose its folder instead, or drop it in parts.";

async function post(form, body, action = form.action) {
  if (body.getAll("files").reduce((bytes, file) => bytes + file.size + 500, 0) > MOST_BYTES) {
    $(".problem", form)?.remove();
    return form.append(element("div", { className: "problem" }, notice(TOO_MUCH)));
  }
  form.ariaBusy = "true";
  const response = await ask(action, { method: "POST", body }).catch(() => null);
  if (response?.redirected) location.assign(response.url);
  else if (await report(form, response) && "last" in form.dataset) $("main").innerHTML = await response.text();
  form.ariaBusy = "false";
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method === "dialog") return;
  event.preventDefault();
  const values = new FormData(form, event.submitter);
  if (form.method === "post") return post(form, values, event.submitter?.getAttribute("formaction") ?? undefined);
  const query = new URLSearchParams([...values].filter(([, value]) => value !== ""));
  location.assign((form.getAttribute("action") ?? location.pathname) + (query.size ? `?${query}` : ""));
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-instant] :is(select, [type=file])")) return;
  tab.set("focus", target.id);
  target.form.requestSubmit();
});
document.getElementById(tab.get("focus"))?.focus();
tab.set("focus", null);
// After Back, a menu must show what the address says, and not what was last picked.
addEventListener("pageshow", () => $$("[data-instant], .expression").forEach((form) => form.reset()));

async function* filesIn(entry) {
  if (entry.isFile) return yield [await new Promise((...ends) => entry.file(...ends)), entry.fullPath];
  const reader = entry.createReader();
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const each of some) yield* filesIn(each);
  }
}

const drop = $("#drop");
if (drop) {
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", name === "dragover");
    });
  }
  document.addEventListener("drop", async ({ dataTransfer }) => {
    const body = new FormData();
    const items = [...dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    for (const item of items.filter(Boolean)) {
      for await (const [file, path] of item instanceof File ? [[item, item.name]] : filesIn(item)) body.append("files", file, path);
    }
    post(drop, body);
  });
}

$$("[data-note]").forEach(keepNote);
$$("#share").forEach(offerToShare);

// An offer that was declined is not made again in this browser.
for (const offer of $$("[data-offer]")) {
  const [kept, key] = [memory("localStorage"), `declined ${offer.dataset.offer}`];
  offer.hidden = Boolean(kept.get(key));
  $("[type=button]", offer).addEventListener("click", () => {
    kept.set(key, "yes");
    offer.hidden = true;
  });
}

// Clicks and keys

function switchTheme() {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
  memory("localStorage").set("theme", page.dataset.theme);
}

// Not by autofocus, which the browser would also try while the dialog is closed, as the page loads.
function openDialog(id) {
  const dialog = document.getElementById(id);
  dialog.showModal();
  $("[data-first]", dialog)?.focus();
}

document.addEventListener("click", ({ target }) => {
  const { open, word } = target.closest("[data-open]")?.dataset ?? {};
  if (open === "builder") openBuilder(word ?? "where");
  else if (open) openDialog(open);
  const { focus, tick } = target.closest("[data-focus], [data-tick]")?.dataset ?? {};
  if (focus) document.getElementById(focus).focus();
  if (tick) for (const box of $$(`[type=checkbox][name=${tick}]`)) box.checked = Boolean(target.value);
  if (target.closest("#theme")) switchTheme();
  if (target.matches("dialog")) closeFromOutside(target);
  if (!target.closest("a, button") && !getSelection().toString()) target.closest("tr")?.querySelector("a.row")?.click();
});

let pressedAt = null;
document.addEventListener("pointerdown", (event) => { pressedAt = event; });

function closeFromOutside(dialog) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (pressedAt && (pressedAt.x < left || pressedAt.x > right || pressedAt.y < top || pressedAt.y > bottom)) dialog.close();
}

let isGoing = false;
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (target.matches("input, textarea, select")) return key === "Escape" && target.blur();
  const kind = isGoing ? "go" : "key";
  isGoing = !isGoing && key === "g";
  const owner = $$(`[data-${kind}]`).find((node) => node.dataset[kind] === key);
  const rows = $$("a.row");
  if (owner) {
    event.preventDefault();
    if (owner.matches("input, textarea")) owner.focus();
    else owner.click();
  } else if (key === "/") {
    event.preventDefault();
    openDialog("search");
  } else if (key === "j" || key === "k") {
    rows[Math.max(rows.indexOf(document.activeElement) + (key === "j" ? 1 : -1), 0)]?.focus();
  }
});

$(".rail [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

// News

function tell(...words) {
  const news = $("#news");
  const told = element("span", {}, ...words);
  if (news.textContent !== told.textContent) news.replaceChildren(...(words.length ? [told] : []));
}

async function refresh() {
  const response = await ask(location.href, { headers: {} });
  if (response.status !== 200) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!$("main.live", fresh)) return location.reload();
  $("main").replaceChildren(...$("main", fresh).childNodes);
  page.dataset.hands = fresh.documentElement.dataset.hands;
}

// Advice leaves an open page as soon as play begins, and comes back once nothing is being typed.
function heed(play) {
  for (const words of play ? $$("[data-play]") : []) if (words.textContent !== play) words.textContent = play;
  if (!$("main.advises") || Boolean(play) === "resting" in page.dataset) return;
  if (play || !$("dialog[open], textarea:focus, input:focus")) location.reload();
}

function comeBack() {
  for (const each of $$(".problem")) if (each.textContent === STOPPED) each.remove();
  dispatchEvent(new Event("histools:back"));
}

async function listen() {
  const isLive = $("main.live");
  let [seen, wasAway] = [null, false];
  for (;; await pause(isLive ? 300 : 2000)) {
    if ($(".stopped, [action$='/quit'][aria-busy=true]") || (document.hidden && !isLive)) continue;
    try {
      const pulse = await (await ask(`${root}/pulse`)).json();
      if (wasAway) comeBack();
      wasAway = false;
      heed(pulse.play);
      const hasNewHands = pulse.hands !== page.dataset.hands;
      const rest = `${pulse.notes} ${pulse.gone}`;
      if (isLive && (hasNewHands || rest !== (seen ?? rest))) await refresh();
      seen = rest;
      // Home is what opens while the hands since the last start are still being read.
      if (hasNewHands && !pulse.importing && $("[data-importing] main.after-import") && !$("dialog[open]")) location.reload();
      if (!pulse.importing) delete page.dataset.importing;
      if ($("[data-wait]")) tell();
      else if (pulse.trouble) tell(element("a", { href: `${root}/import` }, "New hands cannot be read. See why"));
      else if (pulse.gone && !isLive && !$("#places")) tell(element("a", { href: `${root}/import#places` }, "A folder that you follow is gone. See which"));
      else if (pulse.importing) tell(`Importing${pulse.share ? `, ${Math.floor(100 * pulse.share)}%` : ""}. The figures are not complete yet.`);
      else if (hasNewHands && !isLive) tell("There are new hands. ", element("button", { onclick: () => location.reload() }, "Show them"));
      else tell();
    } catch (error) {
      wasAway = true;
      tell(error instanceof SyntaxError ? STOPPED : error.message);
    }
  }
}

setTimeout(listen, 300);
// After Quit it asks only when the user comes back to the tab.
addEventListener("focus", () => $(".stopped") && ask(`${root}/pulse`).then(() => location.assign(`${root}/`), () => {}));

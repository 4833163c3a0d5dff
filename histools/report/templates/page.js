// Moves between the page's views, and sorts and searches its tables. The address holds all state:
// #VIEW?tab=…&sort=…&find=…&rows=all, or #hand/LABEL/STEP.
"use strict";

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const hands = JSON.parse(byId("hand-data").textContent);
  const replayer = Replayer.of(document.querySelector(".replayer"));
  const views = new Map(all(".view").map((view) => [view.dataset.view, view]));
  const players = typeof Players === "undefined" ? null : Players;
  const rowsOf = new Map(all("[data-list] table").map((table) => [table, table.dataset.group ? players.rowsOf(table) : writtenRows(table)]));
  const collator = new Intl.Collator(undefined, { numeric: true });
  const FIRST_PLAYERS = 200;
  let path, state, label;

  function route() {
    const [wanted, query] = location.hash.slice(1).split("?");
    const [name, hand, step] = wanted.split("/");
    const isAlone = !views.has("overview");
    label = name === "hand" && Object.hasOwn(hands, hand) ? hand : isAlone ? Object.keys(hands)[0] : null;
    path = label ? "hand" : wanted || "overview";
    state = new URLSearchParams(query);
    const view = (label || name !== "hand") && path !== "player" && views.get(path) || players?.open(path) || views.get("missing");
    for (const other of views.values()) other.hidden = other !== view;
    for (const link of all("nav a")) link.ariaCurrent = link.hash.split("?")[0] === `#${view.dataset.nav ?? path}` ? "page" : null;
    if (label) openHand(step && Number(step));
    else arrange(view);
  }

  function openHand(step) {
    const hand = hands[label];
    byId("hand-id").textContent = hand.id;
    byId("hand-caption").textContent = hand.caption;
    byId("hand-verdict").replaceChildren(Replayer.element("span", `badge ${hand.verdict}`, hand.verdict));
    for (const note of all("[data-about]")) note.hidden = note.dataset.about !== label;
    replayer.open(hand, step);
    // The neighbours are those in the list as it was last sorted and searched.
    const listed = all("[data-hand]").map((row) => row.dataset.hand);
    const order = listed.includes(label) ? listed : Object.keys(hands);
    for (const [id, by] of [["previous-hand", -1], ["next-hand", 1]]) {
      const neighbour = order[order.indexOf(label) + by];
      if (neighbour) byId(id)?.setAttribute("href", `#hand/${neighbour}`);
      else byId(id)?.removeAttribute("href");
      Object.assign(byId(id) ?? {}, { role: "link", ariaDisabled: String(!neighbour) });
    }
  }

  function arrange(view) {
    for (const owner of [view, ...all("[data-tabs]", view)].filter((node) => node.dataset.tabs)) {
      const tabs = all("[data-tab]", owner);
      const chosen = tabs.find((tab) => tab.dataset.tab === state.get(owner.dataset.tabs)) ?? tabs[0];
      for (const tab of tabs) tab.ariaPressed = String(tab === chosen);
      for (const panel of all("[data-panel]", owner)) panel.classList.toggle("chosen", panel.dataset.panel === chosen.dataset.tab);
    }
    const input = view.querySelector("input");
    if (input) search(view, input.value = state.get("find") ?? "");
    // Coming back by the menu finds the view as it was left.
    for (const link of all("nav a")) if (link.hash.split("?")[0] === `#${path}`) link.hash = location.hash || link.hash;
  }

  function change(name, value) {
    if (value) state.set(name, value);
    else state.delete(name);
    // Replaced, so that the browser's Back leaves the view instead of undoing each change.
    history.replaceState(null, "", `#${path}${String(state) && `?${state}`}`);
    arrange(views.get(path));
  }

  // A row has words to find it by, its kind of money, a value in each column, and draws itself.
  function writtenRows(table) {
    const value = ({ dataset, textContent }) => (dataset.v === undefined ? textContent : parseFloat(dataset.v));
    return all("tbody tr", table).map((row) => ({ ...row.dataset, value: (place) => value(row.cells[place]), draw: () => row }));
  }

  // The order is a column's name, with a minus for the largest first.
  function sorted(table, rows, order) {
    const sign = order.startsWith("-") ? -1 : 1;
    const heading = all("th", table).find((cell) => cell.dataset.column === order.replace("-", ""));
    for (const cell of all("th", table)) cell.ariaSort = cell !== heading ? null : sign > 0 ? "ascending" : "descending";
    if (!heading) return [rows];
    const isText = heading.classList.contains("text");
    const lacks = (value) => (isText ? !value : !Number.isFinite(value));
    const compare = isText ? collator.compare : (a, b) => a - b;
    const kindOf = (row) => (heading.classList.contains("money") ? row.money : "");
    return [...new Set(rows.map(kindOf))].map((kind) => rows
      .filter((row) => kindOf(row) === kind)
      .map((row) => [row.value(heading.cellIndex), row])
      // Rows without a value go last, whichever the direction.
      .sort(([a], [b]) => lacks(a) - lacks(b) || sign * compare(a, b) || 0)
      .map(([, row]) => row));
  }

  function fill(list, words) {
    const table = list.querySelector("table");
    const found = rowsOf.get(table).filter((row) => words.every((word) => row.find.toLowerCase().includes(word)));
    const kinds = sorted(table, found, state.get("sort") ?? "");
    const more = list.querySelector("[data-more]");
    const shown = kinds.flat().slice(0, more && !state.has("rows") ? FIRST_PLAYERS : Infinity);
    table.tBodies[0].replaceChildren();
    for (const row of shown) {
      row.node ??= row.draw();
      row.node.classList.toggle("other-money", kinds.slice(1).some(([first]) => first === row));
      table.tBodies[0].append(row.node);
    }
    list.hidden = words.length > 0 && !found.length;
    if (!more) return;
    more.hidden = shown.length === found.length;
    more.firstChild.textContent = `These are the first ${shown.length} of ${found.length.toLocaleString("en-US")}.`;
  }

  // Looks in every table of the view, whichever tab is open.
  function search(view, text) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    view.classList.toggle("searching", words.length > 0);
    const lists = all("[data-list]", view);
    for (const list of lists) fill(list, words);
    view.querySelector("[data-none]").hidden = !words.length || lists.some((list) => !list.hidden);
  }

  document.addEventListener("click", ({ target }) => {
    const [tab, heading] = [target.closest("[data-tab]"), target.closest("[data-column]")];
    if (tab) change(tab.closest("[data-tabs]").dataset.tabs, tab.dataset.tab);
    if (target.matches("[data-more] button")) change("rows", "all");
    if (heading) {
      const ascending = heading.ariaSort ? heading.ariaSort === "descending" : heading.classList.contains("text");
      change("sort", `${ascending ? "" : "-"}${heading.dataset.column}`);
    }
  });
  document.addEventListener("input", ({ target }) => change("find", target.value));
  document.addEventListener("keydown", (event) => {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    if (label && isPlain) byId({ n: "next-hand", p: "previous-hand" }[event.key])?.click();
  });
  document.addEventListener("replayer:step", ({ detail }) => history.replaceState(null, "", `#hand/${label}/${detail.step}`));
  window.addEventListener("beforeprint", () => all("details").forEach((details) => { details.open = true; }));
  window.addEventListener("hashchange", () => {
    route();
    window.scrollTo(0, 0);
  });
  route();
})();

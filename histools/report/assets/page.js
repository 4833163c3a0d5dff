// Moves between the page's views, and sorts and searches its tables.
"use strict";

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const showOnly = (nodes, index) => nodes.forEach((node, place) => { node.hidden = place !== index; });

  // An address is #view, #player/NUMBER or #hand/NUMBER/STEP.
  function route() {
    const [name, ...rest] = location.hash.slice(1).split("/");
    const [number = 0, step = 0] = rest.map((part) => Number(part) || 0);
    const views = all(".view");
    const index = Math.max(0, views.findIndex((view) => view.id === name));
    const { id } = views[index];
    showOnly(views, index);
    for (const link of all("nav a")) link.ariaCurrent = link.hash.startsWith(`#${id}`) ? "page" : null;
    if (id === "hand") replayer.show(number, step);
    if (id === "player") {
      const portraits = all(".portrait");
      const chosen = portraits[number] ? number : 0;
      showOnly(portraits, chosen);
      for (const choice of all("#player-choice")) choice.value = chosen;
    }
    window.scrollTo(0, 0);
  }

  function chooseGroup(index) {
    showOnly(all(".group"), index);
    all(".tabs button").forEach((tab, place) => { tab.ariaPressed = String(place === index); });
  }

  function sort(table, heading) {
    const isText = heading.classList.contains("text");
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : isText;
    for (const other of all("th", table)) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    const value = (row) => {
      const cell = row.cells[heading.cellIndex];
      return isText ? cell.textContent : cell.dataset.v;
    };
    const compare = isText ? new Intl.Collator().compare : (a, b) => a - b;
    // Rows without a value go last, whichever the direction.
    const rows = all("tbody tr", table).map((row) => [value(row), row]);
    rows.sort(([a], [b]) => (a === "") - (b === "") || (ascending ? compare(a, b) : compare(b, a)));
    table.tBodies[0].append(...rows.map(([, row]) => row));
  }

  function search(group, text) {
    const rows = all("tbody tr", group);
    const wanted = text.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.cells[0].firstChild.textContent.toLowerCase().includes(wanted);
    group.querySelector(".scroll .empty").hidden = rows.some((row) => !row.hidden);
  }

  all(".tabs button").forEach((tab, index) => { tab.onclick = () => chooseGroup(index); });
  for (const group of all(".group")) {
    const table = group.querySelector("table");
    for (const heading of all("th", table)) heading.onclick = () => sort(table, heading);
    group.querySelector("input").oninput = (event) => search(group, event.target.value);
  }
  for (const view of ["player", "hand"]) {
    for (const choice of all(`#${view}-choice`)) choice.onchange = () => { location.hash = `#${view}/${choice.value}`; };
  }
  window.addEventListener("hashchange", route);
  chooseGroup(0);
  route();
})();

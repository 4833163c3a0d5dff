// Suggests players in every field that has data-names. With "within", it may hold a condition.
import { ask, element, root } from "./common.js";

const list = document.body.appendChild(element("datalist", { id: "names" }));
let latest = 0;

async function suggest({ target }) {
  if (!target.matches?.("[data-names]")) return;
  const [turn, within] = [++latest, target.dataset.names];
  target.setAttribute("list", list.id);
  const query = new URLSearchParams({ q: target.value, ...(within && { within }) });
  // An empty search box is for more than names.
  const names = within && !target.value ? [] : await ask(`${root}/names?${query}`).then((response) => response.json()).catch(() => []);
  if (turn === latest) list.replaceChildren(...names.map(([value, label]) => element("option", { value, label })));
}

document.addEventListener("focusin", suggest);
document.addEventListener("input", suggest);

// The dialog in which a condition is clicked together. The server writes its expression.
import { $, $$, STOPPED, ask, element, root } from "./common.js";

const SIGNS = { "=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under", "~": "matches" };
const dialog = $("#builder");
let known;
// The word of the address that gets the condition: where, or spot.
let word;
let condition = "";
let latest = 0;

const form = () => $("#rows");
const isAboutAction = () => form().elements.street.value !== "";
const option = ([value, label]) => element("option", { value }, label);

const group = ([label, values]) => (label ? [element("optgroup", { label }, ...values.map(option))] : values.map(option));

function withCondition(text, isOfEveryone = false) {
  const query = new URLSearchParams(location.search);
  query.delete("page");
  if (isOfEveryone && !query.has("everyone")) query.set("everyone", "yes");
  query[word === "spot" ? "set" : "append"](word, text);
  return `?${query}`;
}

function fieldMenu(name) {
  const fields = known.fields.filter((field) => isAboutAction() || !field.ofAction);
  const groups = [...new Set(fields.map((field) => field.group))].map((label) =>
    element("optgroup", { label }, ...fields.filter((field) => field.group === label).map((field) => option([field.name, field.label]))));
  const menu = element("select", { name: "field", ariaLabel: "What" }, ...groups);
  menu.value = fields.some((field) => field.name === name) ? name : isAboutAction() ? "action" : "door";
  return menu;
}

function row(name) {
  const menu = fieldMenu(name);
  const field = known.fields.find((each) => each.name === menu.value);
  const signs = Object.entries(SIGNS).filter(([sign]) => field.operators.includes(sign));
  const value = field.values.length
    ? element("select", {}, ...field.values.flatMap(group))
    : element("input", { placeholder: field.example, spellcheck: false, autocomplete: "off" });
  if (field.isName) value.dataset.names = "";
  if (field.name === "action") value.value = "call";
  const node = element("div", { className: "row" },
    menu,
    element("select", { name: "operator", ariaLabel: "How it compares" }, ...signs.map(option)),
    Object.assign(value, { name: "value", ariaLabel: "Value" }),
    element("button", { type: "button", ariaLabel: "Remove this line", onclick: () => { node.remove(); preview(); } }, "×"),
    element("span", { className: "small" }, field.help));
  menu.onchange = () => {
    const next = row(menu.value);
    node.replaceWith(next);
    $("select", next).focus();
    preview();
  };
  return node;
}

// A line stays as it is if its field still applies, and otherwise gives way to one that does.
function changeStreet() {
  const rows = $$(".row", dialog);
  for (const old of rows) {
    const { value } = $("select", old);
    const next = row(rows.length === 1 && !old.dataset.touched ? null : value);
    if ($("select", next).value === value) {
      for (const part of ["operator", "value"]) $(`[name=${part}]`, next).value = $(`[name=${part}]`, old).value;
      next.dataset.touched = old.dataset.touched ?? "";
    }
    old.replaceWith(next);
  }
}

async function preview() {
  const turn = ++latest;
  const query = new URLSearchParams([...new URLSearchParams(location.search), ...new FormData(form())]);
  for (const pair of new URLSearchParams(dialog.dataset.about)) query.set(...pair);
  const answer = await ask(`${root}/filter/condition?${query}`).then((response) => response.json()).catch(() => ({ text: "", says: STOPPED }));
  if (turn !== latest) return;
  condition = answer.sound ? answer.text : "";
  $("[data-text]", dialog).textContent = answer.text;
  $("[data-says]", dialog).textContent = answer.says;
}

function prepare() {
  form().addEventListener("input", ({ target }) => {
    if (target.name === "street") changeStreet();
    else target.closest(".row").dataset.touched = "yes";
    if (target.name !== "field") preview();
  });
  form().addEventListener("submit", async (event) => {
    event.preventDefault();
    await preview();
    if (condition) location.assign(withCondition(condition));
  });
  $("[data-more]", dialog).onclick = () => {
    const next = row(isAboutAction() ? "facing" : "showdown");
    $("[data-rows]", dialog).append(next);
    $("select", next).focus();
    preview();
  };
}

export async function openBuilder(wanted) {
  if (!known) {
    known = await (await ask(`${root}/filter/fields`)).json();
    prepare();
  }
  word = wanted;
  const isSpot = word === "spot";
  $("h2", dialog).textContent = isSpot ? "Build a spot" : "Add a condition";
  $("[data-ready]", dialog).hidden = $(".segments label", dialog).hidden = isSpot;
  form().elements.street.value = isSpot ? "4" : "";
  $("[data-rows]", dialog).replaceChildren(row(isSpot ? "facing" : null));
  $("[data-searches]", dialog).replaceChildren(...known.searches.map(({ name, help, everyone }) =>
    element("a", { href: withCondition(name, everyone), title: help }, name.replaceAll("-", " "))));
  dialog.showModal();
  $(".row select", dialog).focus();
  preview();
}

// Cards that are clicked go into the field that was last in use.
import { $, $$ } from "./common.js";

const form = $("#calculator");
const fields = () => $$(".field input", form);
let marked;

function mark(field) {
  marked = field;
  for (const each of fields()) each.classList.toggle("set", each === field);
  const typed = fields().map((each) => each.value).join(" ");
  for (const card of $$(".deck button", form)) card.disabled = typed.includes(card.value);
  $("[data-more]", form).disabled = $$("[name=range]", form).length >= Number(form.dataset.most);
}

form.addEventListener("focusin", ({ target }) => target.matches(".field input") && mark(target));
form.addEventListener("input", () => mark(marked));
form.addEventListener("click", ({ target }) => {
  const button = target.closest("button[type=button]");
  if (button?.value) {
    marked.value = `${marked.value} ${button.value}`.trim();
    mark(marked);
  } else if (button) {
    const hands = $("[data-hands]", form);
    const added = hands.appendChild(hands.lastElementChild.cloneNode(true));
    $("span", added).textContent = `Hand ${hands.children.length}`;
    Object.assign($("input", added), { value: "" }).focus();
  }
});
mark(fields().find((field) => !field.value) ?? fields()[0]);

// What is clicked goes into the field that was last in use, and each field is said back in words.
import { $, $$ } from "./common.js";
import { rangePicker } from "./picker.js";

const form = $("#calculator");
const fields = () => $$(".field input", form);
const dead = $("[name=dead]", form);
let marked;

const picker = rangePicker($(".picker", form), {
  field: () => marked,
  about: (input) => [
    ["of", form.elements.of.value],
    ...fields().filter((each) => each !== input).map((each) => [each === dead ? "dead" : "other", each.value]),
  ],
  told(input, { words, sound }) {
    const said = $("[data-words]", input.closest(".field"));
    said.textContent = input === dead && sound ? "" : words;
    said.classList.toggle("loss", !sound);
  },
});

function mark(field) {
  marked = field;
  for (const each of fields()) each.classList.toggle("set", each === field);
  for (const rows of $$("[data-of-range]", form)) rows.disabled = field === dead;
  $("[data-more]", form).disabled = $$("[name=range]", form).length >= Number(form.dataset.most);
  picker.refresh();
}

// One field's cards change how many holdings the others have.
const refreshOthers = () => fields().filter((each) => each !== marked && each.value).forEach((each) => picker.refresh(each));

form.addEventListener("focusin", ({ target }) => target.matches(".field input") && mark(target));
form.addEventListener("input", () => picker.refresh());
form.addEventListener("change", refreshOthers);
form.addEventListener("click", ({ target }) => {
  if (target.closest("[data-pick=card]")) refreshOthers();
  if (!target.closest("[data-more]")) return;
  const hands = $("[data-hands]", form);
  const added = hands.appendChild(hands.lastElementChild.cloneNode(true));
  $("span", added).textContent = `Hand ${hands.children.length}`;
  Object.assign($("input", added), { value: "" }).focus();
});
// The last click must have reached its field.
$(".primary", form).addEventListener("click", async (event) => {
  event.preventDefault();
  await picker.settled();
  form.requestSubmit();
});
mark(fields().find((field) => !field.value && field !== dead) ?? fields()[0]);
refreshOthers();

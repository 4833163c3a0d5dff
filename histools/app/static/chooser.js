// Beside a hand: the dialog in which an opponent's range is clicked together.
import { $, $$ } from "./common.js";
import { rangePicker } from "./picker.js";

const dialog = $("#chooser");
const draft = document.createElement("input");
let chosen;

const about = (input) => ["of", "shows", "dead"].map((word) => [word, (input === draft ? chosen : input).dataset[word]]);

function told(input, { text, words }) {
  if (input !== draft) {
    document.getElementById(input.getAttribute("aria-describedby")).textContent = words;
    return;
  }
  $("[data-text]", dialog).textContent = text;
  $("[data-words]", dialog).textContent = words || "Nothing is chosen, so the likely range is used.";
}

const picker = rangePicker($(".picker", dialog), { field: () => draft, about, told });

for (const button of $$("[data-choose]")) {
  const input = document.getElementById(button.dataset.choose);
  if (input.value) picker.refresh(input);
  input.addEventListener("input", () => picker.refresh(input));
  button.addEventListener("click", () => {
    [chosen, draft.value] = [input, input.value];
    $("h2", dialog).textContent = input.ariaLabel;
    picker.refresh();
    dialog.showModal();
  });
}

$("[data-clear]", dialog).addEventListener("click", async () => {
  await picker.settled();
  draft.value = "";
  picker.refresh();
});
$("[data-use]", dialog).addEventListener("click", async () => {
  await picker.settled();
  chosen.value = draft.value;
  dialog.close();
  picker.refresh(chosen);
  chosen.form.requestSubmit();
});

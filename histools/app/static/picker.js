// A range by clicking. The server says what each click does to the text, and what that then means.
import { $$, STOPPED, ask, root } from "./common.js";

// ``field()`` is the input that clicks go to, ``about(input)`` gives the pairs of an address that
// say what else is known, and ``told(input, answer)`` shows the words.
export function rangePicker(box, { field, about, told }) {
  // One after another, since each click builds on the text that the last one gave.
  let turn = Promise.resolve();

  async function update(input, click) {
    const [text, query] = [input.value, new URLSearchParams(about(input))];
    for (const pair of [["text", text], ...click]) query.append(...pair);
    const answer = await ask(`${root}/equity/range?${query}`).then((response) => response.json())
      .catch(() => ({ text, words: STOPPED, sound: false, part: [], door: [], card: [], gone: [] }));
    // It has been typed in meanwhile.
    if (input.value !== text) return;
    if (click.length) input.value = answer.text;
    told(input, answer);
    if (input !== field()) return;
    for (const group of $$("[data-game]", box)) group.hidden = group.dataset.game !== query.get("of");
    for (const button of $$("[data-pick]", box)) {
      const isPressed = answer[button.dataset.pick].includes(button.value);
      button.ariaPressed = String(isPressed);
      button.disabled = !isPressed && answer.gone.includes(button.value) && button.dataset.pick === "card";
    }
  }

  const refresh = (input = field(), ...click) => (turn = turn.then(() => update(input, click)));
  box.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-pick]");
    if (button) refresh(field(), [button.dataset.pick, button.value]);
  });
  return { refresh, settled: () => turn };
}

// Hands for somebody else: a file to attach, or text to paste.
import { $, ask, element, report } from "./common.js";
import { notesSaved } from "./notes.js";

function saveFile(blob, count) {
  const name = `${count} stud hand${count > 1 ? "s" : ""}.html`;
  element("a", { href: URL.createObjectURL(blob), download: name }).click();
  return [`Your browser is saving “${name}”, usually in Downloads. Attach it to a message.`];
}

async function copy(text) {
  const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  const field = element("textarea", { value: text, readOnly: true, rows: 8, ariaLabel: "The hands as text" });
  return [isCopied ? "Copied, without the players’ names. Paste it into a message." : "Copy this, and paste it into a message.", field];
}

export function offerToShare(form) {
  const status = $("[role=status]", form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const { submitter } = event;
    const query = new URLSearchParams(new FormData(form));
    form.ariaBusy = "true";
    status.replaceChildren("One moment…");
    await notesSaved();
    const response = await ask(`${submitter.formAction}?${query}`, { meanwhile: (html) => { status.innerHTML = html; } }).catch(() => null);
    status.replaceChildren();
    if (await report(status, response)) {
      status.append(...("copies" in submitter.dataset ? await copy(await response.text()) : saveFile(await response.blob(), query.getAll("hand").length)));
    }
    form.ariaBusy = "false";
  });
}

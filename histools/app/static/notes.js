// Saves a note as it is typed. Until the server has it, the browser keeps a draft.
import { $, ask, memory, pause } from "./common.js";

const drafts = memory("localStorage");
const PAUSE = 400;
const RETRY = 3000;
const MOST_WHILE_LEAVING = 15_000;

const unsaved = new Set();

// Gives up after a while, since the server may be gone.
export async function notesSaved() {
  for (let waited = 0; unsaved.size && waited < RETRY; waited += 50) await pause(50);
}

export function keepNote(box) {
  const [field, status] = [$("textarea", box), $("[role=status]", box)];
  const key = `draft ${box.dataset.subject}`;
  // The note as the server last told it, and the text that it then had from this page.
  let seen = field.defaultValue;
  let sent = seen;
  let isSaving = false;
  let timer;

  function remember() {
    unsaved[field.value === sent ? "delete" : "add"](key);
    drafts.set(key, field.value === sent ? null : JSON.stringify({ seen, text: field.value }));
  }

  function saveIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  async function save() {
    const text = field.value;
    if (isSaving || text === sent) return;
    isSaving = true;
    try {
      const body = new URLSearchParams({ seen, text });
      const keepalive = body.toString().length < MOST_WHILE_LEAVING;
      const saved = await (await ask(box.dataset.note, { method: "POST", body, keepalive })).json();
      const isUntouched = field.value === text;
      if (saved.merged && isUntouched) field.value = saved.text;
      // What was typed meanwhile has not seen the other's lines, and must be merged with them too.
      if (!saved.merged || isUntouched) seen = saved.text;
      sent = isUntouched ? field.value : text;
      status.textContent = saved.merged ? "Changed elsewhere too: both are kept" : "Saved";
      saveIn(PAUSE);
    } catch {
      status.textContent = "Not saved yet, but kept in this browser";
      saveIn(RETRY);
    }
    isSaving = false;
    remember();
  }

  const draft = JSON.parse(drafts.get(key));
  if (draft && draft.text.trim() !== seen) {
    [seen, field.value] = [draft.seen, draft.text];
    save();
  } else {
    drafts.set(key, null);
  }
  field.addEventListener("input", () => {
    status.textContent = "Saving…";
    remember();
    saveIn(PAUSE);
  });
  field.addEventListener("blur", save);
  addEventListener("pagehide", save);
}

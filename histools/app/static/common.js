// What the scripts share. Users' text only ever enters a page as text, or as the server escaped it.

export const root = document.documentElement.dataset.root;
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const STOPPED = "histools is not running. Start it again, and this page goes on.";
const OTHER_KEY = "This tab’s address no longer opens histools. Start histools, and use the tab that it opens.";

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const notice = (words) => element("p", { className: "notice error", role: "alert" }, words);

// After a silence, another program may have the port, and must not be sent the key.
const SILENCE = 5000;
let heardAt = Date.now();

async function proof(words) {
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(root.split("/")[1]), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(words)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// See guard.py.
async function knock() {
  const nonce = crypto.randomUUID();
  const words = `${location.port || 80} ${nonce}`;
  const response = await fetch(`/knock/${nonce}/${await proof(`tab ${words}`)}`, { referrerPolicy: "no-referrer" });
  if (await response.text() !== await proof(`app ${words}`)) throw new Error(OTHER_KEY);
}

async function send(address, options) {
  try {
    if (Date.now() - heardAt > SILENCE) await knock();
    const response = await fetch(address, { headers: { "X-Part": "1" }, ...options });
    if (response.status === 403) throw new Error(OTHER_KEY);
    heardAt = Date.now();
    return response;
  } catch (error) {
    heardAt = 0;
    throw new Error(error.message === OTHER_KEY ? OTHER_KEY : STOPPED);
  }
}

// Asks for a part of a page, and again for as long as the server is working on it, or starting.
export async function ask(address, { meanwhile, ...options } = {}) {
  for (;;) {
    const response = await send(address, options);
    // While histools is starting, it does nothing that it is asked.
    if (response.headers.has("X-Starting")) {
      await pause(500);
      continue;
    }
    if (response.status !== 202 || options.method) return response;
    meanwhile?.(await response.text());
    await pause(250);
  }
}

// Shows under a form why the server refused it, or else clears that.
export async function report(form, response) {
  $(".problem", form)?.remove();
  if (response?.ok) return true;
  const box = element("div", { className: "problem" });
  if (response) box.innerHTML = await response.text();
  else box.append(notice(STOPPED));
  form.append(box);
  return false;
}

// A browser may refuse to keep anything, which must not stop the page.
export function memory(kind) {
  const attempt = (use) => { try { return use(window[kind]); } catch { return null; } };
  return {
    get: (key) => attempt((storage) => storage.getItem(key)),
    set: (key, value) => attempt((storage) => (value === null ? storage.removeItem(key) : storage.setItem(key, value))),
  };
}

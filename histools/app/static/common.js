// What the scripts share. Users' text only ever enters a page as text, or as the server escaped it.

export const root = document.documentElement.dataset.root;
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const STOPPED = "histools has stopped. Start it again, and use the tab that it opens.";

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const notice = (words) => element("p", { className: "notice error", role: "alert" }, words);

// Asks for a part of a page, and again for as long as the server is working on it.
export async function ask(address, { meanwhile, ...options } = {}) {
  for (;;) {
    const response = await fetch(address, { headers: { "X-Part": "1" }, ...options });
    if (response.status === 403) throw new Error(STOPPED);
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

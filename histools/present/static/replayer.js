// Draws the frames that present/replayer.py made. There are no rules of poker here.
"use strict";

class Replayer {
  static #all = new WeakMap();
  static #SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
  static #KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", " ": "play" };
  static #PACE = 1100;

  // Where the seats stand, from -1 to 1, clockwise from the nearest. Keyed by their number.
  static #PLACES = {
    2: [[0, 1], [0, -1]],
    3: [[0, 1], [-0.85, -0.8], [0.85, -0.8]],
    4: [[0, 1], [-1, 0], [0, -1], [1, 0]],
    5: [[0, 1], [-1, 0.25], [-0.55, -1], [0.55, -1], [1, 0.25]],
    6: [[0, 1], [-1, 0.45], [-1, -0.45], [0, -1], [1, -0.45], [1, 0.45]],
    7: [[0, 1], [-0.95, 0.62], [-1, -0.2], [-0.45, -1], [0.45, -1], [1, -0.2], [0.95, 0.62]],
    8: [[0, 1], [-0.85, 0.76], [-1, 0], [-0.85, -0.76], [0, -1], [0.85, -0.76], [1, 0], [0.85, 0.76]],
  };

  static of(root) {
    if (!Replayer.#all.has(root)) Replayer.#all.set(root, new Replayer(root));
    return Replayer.#all.get(root);
  }

  // Users' text only ever enters the page as text nodes.
  static element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  static cards(text) {
    return text.split(" ").filter(Boolean).map((name) => {
      const suit = Replayer.#SUITS[name[1]];
      const card = Replayer.element("span", suit ? `card ${name[1]}` : "card back", suit ? name[0] : "");
      Object.assign(card.dataset, { card: name, suit: suit ?? "" });
      return card;
    });
  }

  // Stands a seat so many places clockwise from the nearest.
  static place(seat, places, count) {
    const turn = (places + count) % count;
    const angle = 2 * Math.PI * turn / count;
    const [x, y] = Replayer.#PLACES[count]?.[turn] ?? [-Math.sin(angle), Math.cos(angle)];
    const sides = { far: y < 0, west: x < -0.8 && Math.abs(y) < 0.7, east: x > 0.8 && Math.abs(y) < 0.7 };
    for (const [side, on] of Object.entries(sides)) seat.classList.toggle(side, on);
    seat.style.setProperty("--x", x);
    seat.style.setProperty("--y", y);
  }

  static verdict([grade, label, why], isMistake) {
    const { element } = Replayer;
    return element("p", `judgement notice ${isMistake ? `mistake ${grade === "blunder" ? "error" : "warning"}` : ""}`, element("b", "", `${label}: `), why);
  }

  static options(rows) {
    const { element } = Replayer;
    const row = (tag, cells, className) => element("tr", className, ...cells.map((cell) => element(tag, "", cell)));
    return element("table", "options", element("thead", "", row("th", ["Option", "Big bets", "Margin", "Frequency"])),
      element("tbody", "", ...rows.map((cells) => row("td", cells.slice(0, -1), cells.at(-1) ? "best" : ""))));
  }

  hand = null;
  step = 0;
  #root;
  #parts = {};
  #buttons = {};
  #seats = [];
  #timer = null;

  constructor(root) {
    this.#root = root;
    for (const node of root.querySelectorAll("[data-part]")) this.#parts[node.dataset.part] = node;
    for (const node of root.querySelectorAll("[data-move]")) this.#buttons[node.dataset.move] = node;
    root.addEventListener("click", (event) => this.#click(event));
    document.addEventListener("keydown", (event) => this.#press(event));
    // The records share their column with panels that are filled in later.
    const resized = new ResizeObserver(() => this.hand && this.#follow());
    for (const list of [this.#parts.log, this.#parts.history]) resized.observe(list);
    const given = root.querySelector("script");
    if (given) this.open(JSON.parse(given.textContent));
  }

  open(hand, step = hand.step) {
    const { element } = Replayer;
    const leadsTo = (node, number) => Object.assign(node.dataset, { step: number }) && node;
    this.#play(false);
    this.hand = hand;
    // A frame gives only the seats that have changed.
    let seats = [];
    this.#seats = hand.frames.map((frame) => (seats = frame.seats.map((seat, n) => seat || seats[n])));
    this.#parts.table.hidden = !hand.names.length;
    this.#parts.source.textContent = this.#parts.source.title = hand.source;
    this.#parts.streets.replaceChildren(...hand.stops.map(([label, number]) => leadsTo(element("button", "", label), number)));
    this.#parts.log.replaceChildren(...hand.frames.map((frame, number) => {
      const flagged = frame.mistake || frame.findings?.some(({ severity }) => severity !== "note");
      const item = leadsTo(element("li", flagged ? "flagged" : "", frame.words), number);
      item.dataset.kind = frame.kind;
      return item;
    }));
    this.#parts.history.replaceChildren(...hand.text.map((line, n) => Object.assign(element("li", "", line), { value: hand.firstLine + n })));
    this.#show(step, false);
  }

  go(step) {
    this.#show(step, step === this.step + 1);
    // On a phone the controls float, and must not be left covering a seat.
    if (getComputedStyle(this.#parts.echo).display !== "none") this.#parts.table.scrollIntoView({ block: "nearest" });
    const detail = { step: this.step, frame: this.hand.frames[this.step] };
    this.#root.dispatchEvent(new CustomEvent("replayer:step", { bubbles: true, detail }));
  }

  #click({ target }) {
    const { move, step, record } = target.closest("[data-move], [data-step], [data-record]")?.dataset ?? {};
    if (move) this.#move(move);
    if (step) this.#jump(Number(step));
    if (record) {
      for (const tab of this.#root.querySelectorAll("[data-record]")) {
        tab.ariaPressed = String(tab.dataset.record === record);
        this.#parts[tab.dataset.record].hidden = tab.dataset.record !== record;
      }
      this.#follow();
    }
  }

  #press(event) {
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented
      || event.target.closest?.(`input, select, textarea, [contenteditable]${event.key === " " ? ", button, summary" : ""}`);
    if (isTaken || !this.hand || !this.#root.offsetParent) return;
    const move = Replayer.#KEYS[event.key];
    const stop = /^\d$/.test(event.key) && this.hand.stops.find(([label]) => label[0] === event.key);
    if (move) this.#move(move);
    if (stop) this.#jump(stop[1]);
    if (move || stop) event.preventDefault();
  }

  #move(name) {
    if (name === "play") this.#play(!this.#timer);
    else this.#jump({ first: 0, back: this.step - 1, next: this.step + 1, last: Infinity }[name]);
  }

  #jump(step) {
    this.#play(false);
    this.go(step);
  }

  #play(on) {
    clearInterval(this.#timer);
    this.#buttons.play.ariaPressed = String(on);
    const isOver = () => this.step === this.hand.frames.length - 1;
    const advance = () => (isOver() || !this.#root.offsetParent ? this.#play(false) : this.go(this.step + 1));
    this.#timer = on ? setInterval(advance, Replayer.#PACE) : null;
    if (on) this.go(isOver() ? 0 : this.step + 1);
  }

  #show(wanted, isNext) {
    const { hand } = this;
    const parts = this.#parts;
    const last = hand.frames.length - 1;
    const step = this.step = Math.max(0, Math.min(Math.trunc(wanted) || 0, last));
    const frame = hand.frames[step];
    parts.seats.replaceChildren(...this.#seats[step].map((seat, n) => this.#seat(frame, seat, n, isNext)));
    parts.pot.textContent = frame.pot ? `Pot ${frame.pot}` : "";
    parts.community.replaceChildren(...Replayer.cards(frame.community ?? ""));
    parts.dead.replaceChildren(...Replayer.cards(frame.dead ?? ""));
    parts.words.textContent = parts.echo.textContent = frame.words;
    parts.echo.classList.toggle("flagged", parts.log.children[step].matches(".flagged"));
    parts.remarks.replaceChildren(...this.#remarks(frame));
    parts.count.textContent = `${step + 1} of ${last + 1}`;
    const current = hand.stops.findLastIndex(([, first]) => first <= step);
    [...parts.streets.children].forEach((button, n) => { button.ariaCurrent = n === current ? "step" : null; });
    // Not disabled outright, which would take the keyboard's focus away.
    this.#buttons.first.ariaDisabled = this.#buttons.back.ariaDisabled = String(step === 0);
    this.#buttons.last.ariaDisabled = this.#buttons.next.ariaDisabled = String(step === last);
    this.#follow();
  }

  #seat(frame, [stack, deed, tone, held, out, shuffled, mucked], index, isNext) {
    const { element } = Replayer;
    const { names, hero, faceDown } = this.hand;
    const cards = Replayer.cards(held);
    const playing = index === frame.actor && frame.five;
    cards.forEach((card, place) => {
      const isDown = shuffled ? place < 3 : faceDown[place];
      card.classList.toggle("down", isDown && card.dataset.card !== "??");
      card.classList.toggle("shuffled", Boolean(shuffled && isDown));
      card.classList.toggle("idle", Boolean(playing) && !playing.includes(card.dataset.card));
      card.classList.toggle("fresh", isNext && frame.kind === "street" && !out && place === cards.length - 1);
    });
    const letters = [...names[index]];
    const name = element("span", "name", element("span", "", letters.slice(0, -5).join("")), element("span", "", letters.slice(-5).join("")));
    name.title = names[index];
    const row = Object.assign(element("span", "cards", ...cards), { role: "img", ariaLabel: held || "No cards" });
    const node = element("div", "seat", element("div", "who", name, element("span", "stack", stack)), row, element("span", `deed ${tone}`, deed));

    // At the fold itself the cards are what one has come to see, so they fade only after it.
    const acting = index === frame.actor;
    const isGone = out && !(acting && frame.kind === "action");
    const states = { out: isGone, folded: isGone && !mucked, hero: index === hero, acting };
    for (const [state, on] of Object.entries(states)) node.classList.toggle(state, Boolean(on));
    Replayer.place(node, index - (hero ?? 0), names.length);
    return node;
  }

  * #remarks({ findings = [], mistake, verdict, options, gap, odds, asides = [] }) {
    const { element } = Replayer;
    for (const { severity, code, message, rule } of findings) {
      yield element("p", `finding notice ${severity}`, element("b", "", `${severity[0].toUpperCase()}${severity.slice(1)}: `), message, element("small", "", `${code}: ${rule}`));
    }
    if (verdict) yield Replayer.verdict(verdict, mistake);
    if (options) yield Replayer.options(options);
    if (gap) yield element("p", "gap small", gap);
    if (odds) yield element("dl", "odds", ...odds.map(([label, value]) => element("div", "", element("dt", "", label), element("dd", "", value))));
    if (asides.length) yield element("dl", "asides", ...asides.flatMap(([label, text]) => [element("dt", "", label), element("dd", "", text)]));
    if (this.#seats[this.step].some(([, , , , , shuffled]) => shuffled)) {
      yield element("p", "small", "The history does not give the down cards in the order of the deal, so any of the three dashed ones may have come last.");
    }
    if (this.step === 0) for (const note of this.hand.notes) yield element("p", "small", note);
  }

  // Marks the present step in both records, and scrolls to it.
  #follow() {
    const frame = this.hand.frames[this.step];
    const line = frame.findings?.[0].line ?? frame.line;
    const { log, history } = this.#parts;
    // A mistake in a typed heading lies above the hand, and then no line is held back.
    for (const [list, now] of [[log, this.step], [history, line - this.hand.firstLine]]) {
      [...list.children].forEach((item, place) => {
        item.classList.toggle("now", place === now);
        item.classList.toggle("later", 0 <= now && now < place);
      });
      list.scrollTop = (list.children[now]?.offsetTop ?? 0) - list.clientHeight / 2 + 12;
    }
  }
}

document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".replayer").forEach(Replayer.of));

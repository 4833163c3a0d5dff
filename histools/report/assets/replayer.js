// Draws the frames that the engine computed. There are no rules of poker here.
"use strict";

const replayer = (() => {
  const hands = JSON.parse(document.getElementById("hand-data").textContent);
  const byId = (id) => document.getElementById(id);
  const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
  let handIndex = -1;
  let step = 0;

  // Users' text only ever enters the page as text nodes.
  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
  }

  function cards(text, faceDown = []) {
    return text.split(" ").filter(Boolean).map((name, place) => {
      const down = faceDown[place] ? " down" : "";
      const card = name === "??"
        ? element("span", `card unknown${down}`)
        : element("span", `card ${name[1]}${down}`, `${name[0]}\n${SUITS[name[1]]}`);
      card.dataset.card = name;
      return card;
    });
  }

  function seat(hand, frame, [stack, wager, held, out], index) {
    // Clockwise from the hero, who sits nearest; pushed toward the corners to leave room.
    const angle = 2 * Math.PI * (index - (hand.hero ?? 0)) / hand.names.length;
    const spread = (value) => Math.sign(value) * Math.abs(value) ** 0.7;
    const [x, y] = [-Math.sin(angle), Math.cos(angle)];
    const node = element(
      "div", "seat",
      element("header", "", element("span", "name", hand.names[index]), element("span", "stack", stack)),
      element("div", "cards", ...cards(held, hand.faceDown)),
      element("span", "wager", wager),
    );
    const states = { out, hero: index === hand.hero, acting: index === frame.actor, far: y < 0.01 };
    for (const [name, on] of Object.entries(states)) node.classList.toggle(name, Boolean(on));
    node.style.setProperty("--x", spread(x).toFixed(3));
    node.style.setProperty("--y", y.toFixed(3));
    return node;
  }

  function finding({ severity, code, message, rule }) {
    const badge = element("span", `badge ${severity}`, severity);
    return element("p", "finding", badge, " ", message, element("small", "", `${code}: ${rule}`));
  }

  function load(hand) {
    byId("hand-id").textContent = hand.id;
    byId("hand-caption").textContent = hand.caption;
    byId("hand-source").textContent = hand.source;
    byId("hand-verdict").replaceChildren(element("span", `badge ${hand.verdict}`, hand.verdict));
    byId("table").hidden = !hand.names.length;
    byId("history").replaceChildren(...hand.text.map((line, index) => {
      const item = element("li", "", line);
      item.value = hand.firstLine + index;
      return item;
    }));
  }

  function draw(hand, frame) {
    const last = hand.frames.length - 1;
    byId("seats").replaceChildren(...frame.seats.map((state, index) => seat(hand, frame, state, index)));
    byId("pot").textContent = frame.pot && `Pot ${frame.pot}`;
    byId("community").replaceChildren(...cards(frame.community));
    byId("dead").replaceChildren(...cards(frame.dead));
    byId("words").textContent = frame.words;
    byId("step-findings").replaceChildren(...frame.findings.map(finding));
    byId("step-count").textContent = `${step + 1} of ${last + 1}`;
    byId("to-start").disabled = byId("back").disabled = step === 0;
    byId("to-end").disabled = byId("forward").disabled = step === last;

    const history = byId("history");
    const line = frame.findings[0]?.line ?? frame.line;
    const next = hand.frames[step + 1]?.line ?? Infinity;
    for (const item of history.children) {
      item.classList.toggle("now", item.value === line);
      item.classList.toggle("later", item.value >= next && item.value > line);
    }
    history.scrollTop = (history.querySelector(".now")?.offsetTop ?? 0) - history.clientHeight / 2;
  }

  function show(index, wantedStep) {
    if (!hands.length) return;
    if (!hands[index]) index = 0;
    const hand = hands[index];
    if (index !== handIndex) load(hand);
    handIndex = index;
    step = Math.max(0, Math.min(wantedStep, hand.frames.length - 1));
    if (byId("hand-choice")) byId("hand-choice").value = index;
    draw(hand, hand.frames[step]);
  }

  function move(by) {
    show(handIndex, step + by);
    // Replaced, so that the browser's Back leaves the hand instead of undoing each step.
    window.history.replaceState(null, "", `#hand/${handIndex}/${step}`);
  }

  if (hands.length) {
    const buttons = { "to-start": -Infinity, back: -1, forward: 1, "to-end": Infinity };
    const keys = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
    for (const [id, by] of Object.entries(buttons)) byId(id).onclick = () => move(by);
    document.addEventListener("keydown", (event) => {
      if (byId("hand").hidden || !(event.key in keys) || event.altKey || event.metaKey) return;
      event.preventDefault();
      move(keys[event.key]);
    });
  }
  return { show };
})();

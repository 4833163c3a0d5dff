// Draws the players' tables, and any player's view, from the figures that report/roster.py made.
"use strict";

const Players = (() => {
  const { element } = Replayer;
  const { groups, sites, thin } = JSON.parse(document.getElementById("player-data").textContent);
  const view = document.querySelector('[data-view="player"]');
  const TONES = { "+": "gain", "−": "loss" };
  const part = (name) => view.querySelector(`[data-part="${name}"]`);
  const commas = (number) => number.toLocaleString("en-US");
  const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
  const percent = (number) => (number >= 0 ? `${number}%` : "–");
  const link = (className, address, ...children) => Object.assign(element("a", className, ...children), { href: `#${address}` });
  const amount = (words) => element("span", `amount ${TONES[words[0]] ?? ""}`, words);
  const addressOf = (player) => player.page || ["player", ...player.key.map(encodeURIComponent)].join("/");

  for (const group of groups) {
    group.players = group.players.map(([site, name, count, result, rates, hands, isYou, page, otherNames]) => {
      const [net, netWords, winRate, interval] = result || [];
      const key = [site, name, group.game, group.currency];
      return { group, key, site, name, count, net, netWords, winRate, interval, rates, hands, isYou, page, otherNames: otherNames || [] };
    });
  }
  const everyone = groups.flatMap((group) => group.players);

  // For each column of a table, what it sorts by and what it shows.
  const COLUMNS = {
    player: [(p) => p.name, (p) => element("td", "text", link("", addressOf(p), element("bdi", "", p.name)), ...(p.isYou ? [" ", element("span", "badge you", "you")] : []))],
    site: [(p) => sites[p.site], (p) => element("td", "text", sites[p.site])],
    hands: [(p) => p.count, (p) => element("td", "", commas(p.count))],
    net: [(p) => p.net, (p) => element("td", "", amount(p.netWords))],
    bb: [(p) => parseFloat(p.winRate.replace("−", "-").replaceAll(",", "")), (p) => element("td", p.count < thin ? "thin" : "", p.winRate)],
  };
  const tiles = [...view.querySelectorAll("[data-rate]")];
  tiles.forEach(({ dataset }, place) => {
    COLUMNS[dataset.rate] = [(p) => p.rates[place][1], (p) => {
      const [chances = 0, rate, low, high] = p.rates[place] || [];
      const cell = element("td", chances < thin ? "thin" : "", percent(rate), element("small", "", chances ? commas(chances) : ""));
      return Object.assign(cell, { title: chances ? `95%: ${low}% to ${high}%` : "" });
    }];
  });

  // As page.js sorts and searches them.
  function rowsOf(table) {
    const names = [...table.querySelectorAll("th")].map((heading) => heading.dataset.column);
    const group = groups[table.dataset.group];
    return group.players.map((player) => ({
      find: [player.name, ...player.otherNames].join(" "),
      // Two sites' unnamed currencies need not be the same.
      money: group.currency === "unknown" ? player.site : "",
      value: (place) => COLUMNS[names[place]][0](player),
      draw() {
        const row = element("tr", "", ...names.map((name) => COLUMNS[name][1](player)));
        row.dataset.find = player.name;
        return row;
      },
    }));
  }

  function handRow([id, day, why, cards, play, net, label], { faceDown }) {
    const drawn = Object.assign(element("span", "cards", ...Replayer.cards(cards)), { role: "img", ariaLabel: cards || "No card is known" });
    [...drawn.children].forEach((card, place) => card.classList.toggle("down", faceDown[place] && !card.matches(".back")));
    const words = element("span", "small", element("b", "", why[0].toUpperCase() + why.slice(1)), ` · ${day} · hand ${id}`, element("br", ""), play);
    const children = [drawn, words, amount(net)];
    return label ? link("row", `hand/${label}`, ...children, element("span", "replay", "Replay")) : element("p", "row", ...children);
  }

  // Gives the view, filled in, or nothing if the address is no player's.
  function open(path) {
    const player = path.startsWith("player/") && everyone.find((each) => addressOf(each) === path);
    if (!player) return null;
    const { group, count, hands } = player;
    part("site").textContent = sites[player.site] + (player.otherNames.length ? ` · also ${player.otherNames.join(", ")}` : "");
    part("name").textContent = player.name;
    part("game").textContent = group.title;
    const result = player.netWords && [element("b", "", amount(player.netWords)), ` in ${counted(count, "hand")}; `,
      count < thin ? "too few hands for a rate." : `${player.winRate} big bets per 100, and 95 times in 100 the true rate is from ${player.interval}.`];
    part("result").replaceChildren(...(result || [`${counted(count, "tournament hand")}. A tournament's result is its money, and not its chips.`]));
    part("games").replaceChildren(...gamesOf(player.site, player.name, player));
    tiles.forEach((tile, place) => {
      const [chances = 0, rate, low, high, others] = player.rates[place] || [];
      tile.classList.toggle("thin", chances < thin);
      tile.children[1].textContent = percent(rate);
      tile.children[2].replaceChildren(...(chances ? [`of ${counted(chances, "chance")}`, element("br", ""), `likely ${low}% to ${high}%`, element("br", ""), `the others ${percent(others)}`] : ["no chances"]));
    });
    part("hands").replaceChildren(...hands.map((hand) => handRow(hand, group)));
    part("more").hidden = hands.every((hand) => hand.at(-1));
    return view;
  }

  function gamesOf(site, name, current) {
    const own = everyone.filter((player) => player.site === site && player.name === name);
    return own.length < 2 ? [] : own.map((player) => Object.assign(link("", addressOf(player), player.group.title), { ariaCurrent: player === current ? "page" : null }));
  }

  // A view in depth leads to that player's other games too.
  for (const tabs of document.querySelectorAll("[data-games]")) {
    const player = everyone.find(({ page }) => page === tabs.closest(".view").dataset.view);
    if (player) tabs.replaceChildren(...gamesOf(player.site, player.name, player));
  }

  return { rowsOf, open };
})();

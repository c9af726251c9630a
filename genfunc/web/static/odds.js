// The Odds view: a decklist, an event and a game, and the chance that they give.

import { Editor, Uploads } from "./controls.js";
import { byId, download, fold, html, linesOf, type } from "./dom.js";
import { bars, curve, headline, ownHtml } from "./figures.js";
import { Panel } from "./panel.js";

export const FIRST_GAME = "magic";
const DECK = "deck.txt";
// The fields that start with an example, and the tags that each example is about.
const EXAMPLE_TAGS = {
  event: ["land", "creature"],
  keep: ["land"],
  "kept-cards": ["land"],
  bottom: ["land"],
};
const value = (id) => byId(id).value.trim();

/** The kind of mulligan: the one that is chosen, or else the game's if it has one. */
const kindOfMulligan = (game) => value("mulligan") || game?.mulligan;

/** Show only the fields that go with the chosen game and kind of policy. */
function showFields(game) {
  const kind = value("policy") === "stated" && kindOfMulligan(game);
  const shown = {
    "with-game": game,
    "without-game": !game,
    "with-policy": value("policy") !== "none",
    "with-kept-hands": kind && kind !== "swap",
    "with-kept-cards": kind === "swap",
    "with-bottom": kind === "london",
  };
  for (const [name, isShown] of Object.entries(shown)) {
    for (const field of document.querySelectorAll(`[data-${name}]`)) field.hidden = !isShown;
  }
}

/** A newly chosen game starts with its own kind of mulligan, and none if a player has no say. */
function resetMulligan(game) {
  type(byId("mulligan"), "");
  type(byId("mulligans"), "");
  if (!game?.may_mulligan) type(byId("policy"), "none");
}

function mulliganFields(game) {
  if (value("policy") === "none") return {};
  const kind = kindOfMulligan(game);
  const fields = { mulligan: value("mulligan"), mulligans: value("mulligans") };
  if (value("policy") === "best") return { ...fields, keep: "best" };
  const keep = value(kind === "swap" ? "kept-cards" : "keep");
  return { ...fields, keep, bottom: kind === "london" ? value("bottom") : "" };
}

/** Empty the fields whose example is about a tag that the list lacks. */
function dropExamples(words) {
  const hasTag = (tag) => words.tags.some(({ name }) => name === tag);
  for (const [id, tags] of Object.entries(EXAMPLE_TAGS)) {
    const field = byId(id);
    if (field.value === field.defaultValue && !tags.every(hasTag)) type(field, "");
  }
}

/** Add the picked card or tag to the event. */
function addToEvent(joint) {
  if (!value("pick")) return;
  const bound = `${value("pick-sign")} ${value("pick-copies") || 1}`;
  const part = bound === ">= 1" ? value("pick") : `${value("pick")} ${bound}`;
  const isLooser = joint === "and" && /\b(or|implies)\b/i.test(value("event"));
  const before = isLooser ? `(${value("event")})` : value("event");
  type(byId("event"), before ? `${before} ${joint} ${part}` : part);
}

/** Offer the cards and tags of the list, as the rule language spells them. */
function offerPicks(words) {
  const picked = value("pick");
  const group = (label, items) =>
    html(
      "optgroup",
      { label },
      items.map(({ name, word }) =>
        html("option", { value: word, selected: word === picked && "" }, name),
      ),
    );
  byId("pick").replaceChildren(group("Tags", words.tags), group("Cards", words.cards));
}

const assumptions = (reply) => {
  const items = reply.assumptions.map((each) => html("li", {}, each));
  return fold("assumptions", "What this assumes", html("ul", {}, items));
};

/** Repeat a complaint about the event under its field, which may be far from the result. */
function markEvent({ error = "" }) {
  const complaint = error.match(/^the event: (.*)/m)?.[1] ?? "";
  byId("event").setAttribute("aria-invalid", complaint !== "");
  Object.assign(byId("event-error"), { textContent: complaint, hidden: !complaint });
}

export function setUpOdds(bundled) {
  const editor = new Editor("deck");
  const pool = new Uploads("deck-pool", bundled.upload_limit);
  const deck = () => ({ name: DECK, text: editor.text });
  const game = () => bundled.games.find(({ name }) => name === value("game"));

  /** The question, with its turn or draws as `span` makes them of the field's number. */
  const question = (span, more = {}) => {
    if (!editor.text.trim()) return "Paste a decklist.";
    if (!value("event")) return "Pick a card or a tag, or type an event.";
    const mulligan = mulliganFields(game());
    if (value("policy") !== "none" && !kindOfMulligan(game())) return "Choose a kind of mulligan.";
    if (mulligan.keep === "") return "Say what to keep.";
    const deal = value("game")
      ? { game: value("game"), second: byId("second").checked, turn: span(value("turn")) }
      : { hand: value("hand"), draws: span(value("draws")) };
    const effect = linesOf(byId("effects"));
    const what = {
      event: value("event"),
      deck: deck(),
      pool: pool.files,
      size: value("fill"),
      effect,
    };
    return { command: "odds", ...what, ...deal, ...mulligan, ...more };
  };
  const asTyped = (last) => last;

  new Panel("chance", {
    question: () => question(asTyped),
    show: (reply) => {
      if (!reply.number) return bars(reply.table);
      const policy = reply.html && [html("h3", {}, "Best policy"), ownHtml(reply)];
      const plain =
        reply.without_effects &&
        html("p", { class: "hint" }, `Without the effects: ${reply.without_effects}`);
      return [
        headline(reply.number, "The exact fraction"),
        plain,
        assumptions(reply),
        policy,
      ].flat();
    },
    onReply: markEvent,
  });
  new Panel("curve", {
    question: () => question((last) => (/^\d*$/.test(last) ? `0..${last || 0}` : last)),
    show: ({ table, number }) => {
      if (!table) return headline(number, "The exact fraction");
      if (table.columns.length > 1) return bars(table);
      return curve(table, Math.max(byId("curve").clientWidth, 280));
    },
  });
  new Panel("cuts", {
    question: () => question(asTyped, { marginal: true }),
    show: (reply) => bars(reply.table),
  });
  new Panel("as-read", {
    question: () => {
      if (!editor.text.trim()) return "Paste a decklist.";
      const context = { pool: pool.files, size: value("fill"), game: value("game") };
      return { command: "deck", decklist: deck(), ...context };
    },
    show: (reply) => fold("reading", `As it was read: ${reply.summary}`, ownHtml(reply)),
    onReply: (reply) => {
      editor.mark(reply, DECK);
      if (!reply.words) return;
      offerPicks(reply.words);
      dropExamples(reply.words);
    },
  });

  showFields(game());
  byId("game").addEventListener("input", () => resetMulligan(game()));
  byId("odds").addEventListener("input", () => showFields(game()));
  byId("add-and").addEventListener("click", () => addToEvent("and"));
  byId("add-or").addEventListener("click", () => addToEvent("or"));
  byId("save-deck").addEventListener("click", () => download(DECK, editor.text));
}

// The Count view: a format, its count, and the panels about that count.

import { ask } from "./asking.js";
import { Editor, Uploads } from "./controls.js";
import { byId, download, html, linesOf, type } from "./dom.js";
import { bars, digitsOf, formulas, grid, headline, ownHtml, typeset } from "./figures.js";
import { Panel, refresh } from "./panel.js";
import { keep, recall } from "./storage.js";

export const FIRST_FORMAT = "summoner-wars/tundra-orcs";
const EXAMPLE_TAG = "mercenary";
const EXAMPLE_BREAKDOWN = ["count(mercenary and champion)", "count(mercenary and common)"];
const EDITED = "format.toml";

/** The format as it now stands. Each starting point has a draft of its own, so none is lost. */
class FormatFields {
  constructor(bundled) {
    this.texts = Object.fromEntries(bundled.formats.map(({ name, text }) => [name, text]));
    this.sources = Object.fromEntries(bundled.formats.map(({ name, source }) => [name, source]));
    this.editor = new Editor("format");
    this.pool = new Uploads("pool", bundled.upload_limit);
    this.owned = new Uploads("owned", bundled.upload_limit);
    this.open();
    byId("starter").addEventListener("input", () => this.open());
    byId("count").addEventListener("input", () => this.keepDraft());
    byId("save-format").addEventListener("click", () => download(EDITED, this.editor.text));
    byId("reset-format").addEventListener("click", () => {
      if (this.name === EDITED && !confirm("Lose your changes to this format?")) return;
      keep(`draft ${this.starter}`, null);
      this.open();
      refresh();
    });
  }

  /** Fill the fields from the chosen starting point's draft. */
  open() {
    this.starter = byId("starter").value;
    this.isCaps = this.starter === "caps";
    // The formats of one game share their uploads. Another game's cards would be counted wrongly.
    const [game] = this.starter.split("/");
    this.pool.open(game);
    this.owned.open(game);
    this.request?.abort();
    const draft = recall(`draft ${this.starter}`, {});
    this.settings = draft.settings ?? {};
    this.controlsAsked = undefined;
    this.editor.open(draft.text ?? this.texts[this.starter] ?? "");
    [byId("by").value, byId("and-by").value] = draft.by ?? this.firstBreakdown();
    byId("caps-fields").hidden = !this.isCaps;
    for (const id of ["format-fields", "format-uploads", "reset-format", "save-format"])
      byId(id).hidden = this.isCaps;
    for (const id of ["settings", "quantities"]) byId(id).replaceChildren();
  }

  /** A format that takes a pool starts with none, since over a whole game one may take minutes. */
  firstBreakdown() {
    if (this.starter === FIRST_FORMAT) return EXAMPLE_BREAKDOWN;
    return [this.sources[this.starter] ? "" : "distinct(all)", ""];
  }

  keepDraft() {
    const text = this.name === EDITED ? this.editor.text : undefined;
    keep(`draft ${this.starter}`, {
      text,
      settings: this.settings,
      by: [byId("by").value, byId("and-by").value],
    });
  }

  /** What the command and the messages call the format. */
  get name() {
    if (this.isCaps) return `caps of ${byId("caps").value}`;
    return this.editor.text === this.texts[this.starter] ? this.starter : EDITED;
  }

  /** The fields of a question that describe the format. */
  get fields() {
    if (this.isCaps)
      return { caps: byId("caps").value, size: byId("size").value, rules: linesOf(byId("rules")) };
    const format = { name: this.name, text: this.editor.text };
    return { format, pool: this.pool.files, owned: this.owned.files[0], parameters: this.settings };
  }

  /** A question about the format, or text that asks for its cards if it comes without them. */
  question(command, more = {}) {
    const source = this.sources[this.name];
    if (source && this.pool.files.length === 0) return `Add a pool of cards: ${source}.`;
    return { command, ...this.fields, ...more };
  }

  /** Ask which parameters, choices and tags the format has, and make the controls for them. */
  async makeControls() {
    const question = { command: "controls", ...this.fields, parameters: undefined };
    if (this.isCaps || JSON.stringify(question) === this.controlsAsked) return;
    this.controlsAsked = JSON.stringify(question);
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    const reply = await ask(question, signal).catch(() => ({}));
    if (reply.retry) this.controlsAsked = undefined;
    if (signal.aborted || !reply.controls) return;
    const { settings, quantities } = reply.controls;
    const kept = Object.entries(this.settings).filter(([name]) =>
      settings.some((each) => each.name === name),
    );
    this.settings = Object.fromEntries(kept);
    byId("settings").replaceChildren(...settings.map((setting) => this.control(setting)));
    byId("quantities").replaceChildren(...quantities.map((value) => html("option", { value })));
    if (!quantities.includes(EXAMPLE_TAG)) dropExampleBreakdown();
    refresh();
  }

  /** A control for a parameter or a choice. Left at the format's own value, it sets nothing. */
  control({ name, value, is_number: isNumber, options }) {
    const oninput = () => {
      const { [name]: _, ...others } = this.settings;
      this.settings = ["", value].includes(field.value)
        ? others
        : { ...others, [name]: field.value };
    };
    const field = options
      ? html(
          "select",
          { oninput },
          html("option", { value: "" }, "not fixed"),
          options.map((each) => html("option", {}, each)),
        )
      : html("input", {
          oninput,
          placeholder: value || "not fixed",
          title: value ? "A value, or a sweep such as 1..3" : "One pick, or several such as A+B",
        });
    field.value = this.settings[name] ?? value;
    return html("label", { class: isNumber ? "short" : "grow" }, name, field);
  }
}

/** The example's breakdown is by the example's tags, so a format without them starts with none. */
function dropExampleBreakdown() {
  for (const field of [byId("by"), byId("and-by")]) {
    if (EXAMPLE_BREAKDOWN.includes(field.value)) type(field, "");
  }
}

const tableOrHtml = (reply) => {
  if (!reply.table) return ownHtml(reply);
  const { columns, measures } = reply.table;
  return columns.length === 2 && measures.length === 1 ? grid(reply.table) : bars(reply.table);
};

/** Set the view up, and return the format, which the Check view uses too. */
export function setUpCount(bundled) {
  const format = new FormatFields(bundled);
  const about = (command, more) => () => format.question(command, more);
  new Panel("total", {
    question: () => {
      format.makeControls();
      return format.question("count");
    },
    show: (reply) => {
      if (!reply.number) return tableOrHtml(reply);
      const digits = digitsOf(reply.number.full);
      const caption = reply.caption && html("p", { class: "hint" }, typeset(reply.caption));
      return [headline(reply.number, `All ${digits} digits of the exact count`), caption].flat();
    },
    onReply: (reply) => format.editor.mark(reply, format.name),
  });
  new Panel("breakdown", {
    question: () => {
      const by = [byId("by").value.trim(), byId("and-by").value.trim()].filter(Boolean);
      return by.length
        ? format.question("count", { by })
        : "Name a quantity to break the count down by: a choice, a tag or `distinct(all)`.";
    },
    show: tableOrHtml,
  });
  new Panel("function", { question: about("explain"), show: formulas });
  new Panel("derivation", {
    question: about("explain", { inclusion_exclusion: true }),
    show: formulas,
  });
  new Panel("impact", { question: about("impact"), show: tableOrHtml });
  new Panel("usage", { question: about("usage"), show: tableOrHtml });
  new Panel("sample", {
    question: () => format.question("sample", { n: byId("decks").value, seed: byId("seed").value }),
    show: ownHtml,
  });
  byId("draw-again").addEventListener("click", () =>
    type(byId("seed"), Number(byId("seed").value) + 1),
  );
  return format;
}

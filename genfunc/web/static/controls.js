// The controls that HTML lacks: tabs, an editor with numbered lines, and a list of uploads.

import { byId, html, warnOnPage } from "./dom.js";
import { refresh } from "./panel.js";
import { forgetFile, keep, keepFile, recall } from "./storage.js";

/** Make a list of tabs work, by pointer and by arrow keys, and remember the one that is chosen. */
export function setUpTabs(list) {
  const tabs = [...list.children];
  const choose = (chosen) => {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
  };
  tabs.forEach((tab, place) => {
    byId(tab.getAttribute("aria-controls")).setAttribute("aria-label", tab.textContent);
    tab.addEventListener("click", () => {
      choose(tab);
      keep(list.dataset.keep, place);
      refresh();
    });
    tab.addEventListener("keydown", (event) => {
      const target = {
        ArrowLeft: place - 1,
        ArrowRight: (place + 1) % tabs.length,
        Home: 0,
        End: -1,
      }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      tabs.at(target).focus();
      tabs.at(target).click();
    });
  });
  choose(tabs[recall(list.dataset.keep, 0)] ?? tabs[0]);
}

const MOST_NUMBERED = 5000;

/**
 * A text area with numbered lines, in which the lines that an error names are marked.
 * The numbers and marks are a copy of the text that lies behind the area and wraps as it does.
 */
export class Editor {
  constructor(id) {
    this.field = byId(id);
    this.field.spellcheck = false;
    this.lines = html("div", { class: "lines", "aria-hidden": "true" });
    this.frame = html("div", { class: "editor", style: `--rows: ${this.field.rows}` });
    this.message = html("p", { class: "at-line", hidden: "" });
    this.field.replaceWith(this.frame);
    this.frame.append(html("div", {}, this.lines, this.field));
    this.frame.after(this.message);
    this.field.addEventListener("input", () => this.copyLines());
    this.copyLines();
  }

  get text() {
    return this.field.value;
  }

  /** Show another text, from its top. */
  open(text) {
    this.field.value = text;
    this.field.setSelectionRange(0, 0);
    this.copyLines();
    this.frame.scrollTop = 0;
  }

  copyLines() {
    const lines = this.text.split("\n");
    const numbered = lines.slice(0, MOST_NUMBERED).map((line) => html("div", {}, line || " "));
    this.lines.replaceChildren(
      ...numbered,
      lines
        .slice(MOST_NUMBERED)
        .map((line) => `${line}\n`)
        .join(""),
    );
  }

  /** Mark the lines of this file that a reply complains of, and repeat the first complaint. */
  mark(reply, file) {
    const places = (reply.places ?? []).filter((place) => place.file === file);
    for (const line of this.lines.querySelectorAll(".wrong")) line.classList.remove("wrong");
    for (const { line } of places) this.lines.children[line - 1]?.classList.add("wrong");
    this.field.setAttribute("aria-invalid", places.length > 0);
    this.message.hidden = places.length === 0;
    if (places.length === 0) return;
    const [{ line, text }] = places;
    const goThere = html(
      "button",
      { class: "quiet", onclick: () => this.goTo(line) },
      `Line ${line}`,
    );
    this.message.replaceChildren(goThere, text);
  }

  goTo(line) {
    const start = this.text
      .split("\n")
      .slice(0, line - 1)
      .reduce((sum, each) => sum + each.length + 1, 0);
    this.field.setSelectionRange(start, start);
    this.field.focus({ preventScroll: true });
    this.lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }
}

/** Files that the user adds. Questions name them, and `asking.js` sends those that are missed. */
export class Uploads {
  constructor(id, limit) {
    Object.assign(this, { id, limit });
    const { upload: label, multiple } = byId(id).dataset;
    this.multiple = multiple !== undefined;
    const input = html("input", {
      type: "file",
      multiple: this.multiple && "",
      onchange: () => this.add(input),
    });
    this.list = html("ul", { class: "chips" });
    byId(id).append(html("label", { class: "upload" }, `+ ${label}`, input), this.list);
    this.open("");
  }

  /** Show the files that were added under this heading, and keep new ones there. */
  open(heading) {
    this.key = `${this.id} ${heading}`;
    this.files = recall(this.key, []);
    this.list.replaceChildren(...this.chips());
  }

  async add(input) {
    byId("page-error").hidden = true;
    for (const file of input.files) {
      if (file.size > this.limit.bytes) {
        warnOnPage(`${file.name} is larger than ${this.limit.text}, the limit for such a file.`);
        continue;
      }
      const added = { name: file.name, upload: crypto.randomUUID() };
      try {
        // A copy, because the browser cannot read a File again once it has changed on disk.
        await keepFile(added.upload, new Blob([await file.arrayBuffer()]));
      } catch (error) {
        warnOnPage(`The browser cannot keep ${file.name}: ${error.message}`);
        continue;
      }
      this.set([...this.files.filter(({ name }) => this.multiple && name !== file.name), added]);
    }
    input.value = "";
  }

  set(files) {
    for (const file of this.files) if (!files.includes(file)) forgetFile(file.upload);
    keep(this.key, (this.files = files));
    this.list.replaceChildren(...this.chips());
    refresh();
  }

  chips() {
    return this.files.map((file) => {
      const onclick = () => this.set(this.files.filter((each) => each !== file));
      return html(
        "li",
        {},
        file.name,
        html("button", { "aria-label": `Remove ${file.name}`, onclick }, "×"),
      );
    });
  }
}

// A panel shows the answer to one question, and asks again whenever that question changes.

import { ask } from "./asking.js";
import { byId, download, html } from "./dom.js";

const panels = [];

/** Bring every visible panel up to date with the fields. Hidden ones give up their work. */
export function refresh() {
  for (const panel of panels) panel.refresh();
  hideRepeats();
}

export class Panel {
  /**
   * `question()` gives what to ask, or text that says what is still needed.
   * `show(reply)` gives the elements for a result, and `onReply(reply)` hears of errors too.
   */
  constructor(id, { question, show, onReply = () => {} }) {
    Object.assign(this, { question, show, onReply, element: byId(id), isOpen: new Map() });
    this.bar = html("progress", { max: 100, "aria-label": "Progress" });
    const stop = html("button", { onclick: () => this.stop() }, "Stop");
    this.working = html("div", { class: "working" }, this.bar, stop);
    this.body = html("div", { class: "answer", "aria-live": "polite" });
    this.element.append(this.working, this.body);
    this.element.classList.add("panel");
    panels.push(this);
  }

  refresh() {
    if (!this.element.checkVisibility()) {
      if (this.abandon()) this.asked = undefined;
      return;
    }
    const question = this.question();
    const asked = JSON.stringify(question);
    if (asked === this.asked) return;
    this.asked = asked;
    if (typeof question === "string") {
      this.abandon();
      this.onReply({});
      this.display(message("hint", question));
    } else {
      this.run(question);
    }
  }

  /** Give up the question under way, so that its answer can never replace a newer one. */
  abandon() {
    const wasRunning = this.element.hasAttribute("aria-busy");
    this.request?.abort();
    this.element.removeAttribute("aria-busy");
    return wasRunning;
  }

  stop() {
    this.abandon();
    const again = button("Run again", () => this.run(this.running));
    this.display(html("p", { class: "hint" }, "Stopped."), again);
    again.focus();
  }

  async run(question) {
    this.abandon();
    const { signal } = (this.request = new AbortController());
    this.running = question;
    this.bar.removeAttribute("value");
    this.element.setAttribute("aria-busy", "true");
    const reply = await ask(question, signal, (percent) => (this.bar.value = percent)).catch(
      () => {},
    );
    if (signal.aborted) return;
    this.element.removeAttribute("aria-busy");
    this.onReply(reply);
    // A server that was down may answer the same question later.
    if (reply.retry) this.asked = undefined;
    const estimate = { ...question, seed: question.seed || "1", estimate: true };
    this.display(
      reply.error ? failure(reply) : this.show(reply),
      reply.can_estimate && button("Estimate it instead", () => this.run(estimate)),
      (reply.remarks ?? []).map(({ kind, text }) => message(`remark ${kind}`, text)),
      footer(reply, question),
    );
  }

  /** Replace the answer. What the user had unfolded in an earlier one stays unfolded. */
  display(...parts) {
    const folds = () => [...this.body.querySelectorAll("details[data-fold]")];
    for (const { dataset, open } of folds()) this.isOpen.set(dataset.fold, open);
    this.body.replaceChildren(...parts.flat(2).filter(Boolean));
    for (const fold of folds()) fold.open ||= this.isOpen.get(fold.dataset.fold);
    hideRepeats();
  }
}

/** The panels of a view read the same input, so each message is shown by only the first of them. */
function hideRepeats() {
  const seen = new Set();
  for (const { element, body } of panels) {
    if (!element.checkVisibility()) continue;
    for (const each of body.querySelectorAll(":scope > .message")) {
      each.hidden = seen.has(each.textContent);
      seen.add(each.textContent);
    }
  }
}

const button = (label, onclick) => html("button", { class: "primary", onclick }, label);

/** A message of several lines keeps its layout, since it may point at a place with carets. */
function message(kind, text, ...more) {
  const attributes = { class: `message ${kind}` };
  if (text.includes("\n")) return html("pre", attributes, text, more);
  const parts = text.split(/`([^`]+)`/);
  const prose = parts.map((part, place) => (place % 2 ? html("code", {}, part) : part));
  return html("p", attributes, prose, more);
}

const failure = ({ error, retry }) =>
  message("error", error, retry && button("Try again", refresh));

/** The command that gives the same result, and the downloads. A refused command can be run too. */
function footer(reply, question) {
  if (reply.error && !reply.is_refusal) return null;
  const save = (kind) =>
    reply[kind] &&
    html(
      "button",
      { class: "quiet", onclick: () => download(`${question.command}.${kind}`, reply[kind]) },
      kind.toUpperCase(),
    );
  // A browser would break a line between the dashes and the name of an option.
  const words = reply.command.split(" ").flatMap((word) => [" ", html("span", {}, word)]);
  const command = [html("code", {}, words.slice(1)), copyButton(reply.command)];
  return html("footer", {}, command, save("csv"), save("json"));
}

export function copyButton(text) {
  const onclick = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  return html("button", { class: "quiet", onclick }, "Copy");
}

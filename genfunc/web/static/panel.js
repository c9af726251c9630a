// A panel shows the answer to one question, and asks again whenever that question changes.

import { ask } from "./asking.js";
import { byId, download, html } from "./dom.js";

const panels = [];

/** Bring every visible panel up to date with the fields. Hidden ones give up their work. */
export function refresh() {
  for (const panel of panels) panel.refresh();
}

export class Panel {
  /**
   * `question()` gives what to ask, or text that says what is still needed.
   * `show(reply)` gives the elements for a result, and `onReply(reply)` hears of errors too.
   */
  constructor(id, { question, show, onReply = () => {} }) {
    Object.assign(this, { question, show, onReply, element: byId(id) });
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
      this.body.replaceChildren(html("p", { class: "hint" }, question));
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
    const again = this.button("Run again", this.running);
    this.body.replaceChildren(html("p", { class: "hint" }, "Stopped. "), again);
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
    const parts = reply.error ? this.failure(reply, question) : [this.show(reply)];
    if (reply.can_estimate) {
      const estimate = { ...question, seed: question.seed || "1", estimate: true };
      parts.push(this.button("Estimate it instead", estimate));
    }
    this.body.replaceChildren(
      ...[parts, remarks(reply), footer(reply, question)].flat(2).filter(Boolean),
    );
  }

  failure(reply, question) {
    return [
      html("pre", { class: "error" }, reply.error),
      reply.retry && this.button("Try again", question),
    ];
  }

  button(label, question) {
    return html("button", { class: "primary", onclick: () => this.run(question) }, label);
  }
}

const remarks = (reply) =>
  (reply.remarks ?? []).map(({ kind, text }) => html("pre", { class: `remark ${kind}` }, text));

/** The command that gives the same result, and the result's downloads. */
function footer(reply, question) {
  if (!reply.command || reply.error) return null;
  const save = (kind) =>
    reply[kind] &&
    html(
      "button",
      { class: "quiet", onclick: () => download(`${question.command}.${kind}`, reply[kind]) },
      kind.toUpperCase(),
    );
  return html(
    "footer",
    {},
    html("code", {}, reply.command),
    copyButton(reply.command),
    save("csv"),
    save("json"),
  );
}

export function copyButton(text) {
  const onclick = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  return html("button", { class: "quiet", onclick }, "Copy");
}

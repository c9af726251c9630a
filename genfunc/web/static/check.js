// The Check view: a derivation, or a claimed total or a deck against the format of the Count view.

import { Editor } from "./controls.js";
import { byId, download, html } from "./dom.js";
import { ownHtml } from "./figures.js";
import { Panel } from "./panel.js";

const WORKSHEET = "derivation.md";
const CANDIDATE = "deck.txt";

export function setUpCheck(format) {
  const worksheet = new Editor("worksheet");
  const candidate = new Editor("candidate");
  const againstFormat = (question) => {
    for (const line of document.querySelectorAll("[data-names-format]")) {
      line.replaceChildren("Against ", html("b", {}, format.name), ", as set under Count.");
    }
    return { ...format.fields, ...question };
  };
  new Panel("signs", {
    question: () =>
      worksheet.text.trim()
        ? { command: "check", source: { name: WORKSHEET, text: worksheet.text } }
        : "Paste a derivation.",
    show: ownHtml,
  });
  new Panel("verdict", {
    question: () => {
      const question = againstFormat({
        command: "check",
        claim: byId("claim").value.trim(),
        physical: byId("physical").checked,
      });
      return question.claim ? question : "Type the number that you worked out.";
    },
    show: ownHtml,
  });
  new Panel("legality", {
    question: () => {
      const question = againstFormat({
        command: "validate",
        decklist: { name: CANDIDATE, text: candidate.text },
      });
      return candidate.text.trim() ? question : "Paste a decklist.";
    },
    show: ownHtml,
    onReply: (reply) => candidate.mark(reply, CANDIDATE),
  });
  byId("save-worksheet").addEventListener("click", () => download(WORKSHEET, worksheet.text));
  byId("save-candidate").addEventListener("click", () => download(CANDIDATE, candidate.text));
}

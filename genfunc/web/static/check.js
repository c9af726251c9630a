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
  const nameFormat = () => {
    for (const line of document.querySelectorAll("[data-names-format]")) {
      line.replaceChildren("Against ", html("b", {}, format.name), ", as set under Count.");
    }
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
      nameFormat();
      const claim = byId("claim").value.trim();
      if (!claim) return "Type the number that you worked out.";
      return format.question("check", { claim, physical: byId("physical").checked });
    },
    show: ownHtml,
  });
  new Panel("legality", {
    question: () => {
      nameFormat();
      if (!candidate.text.trim()) return "Paste a decklist.";
      return format.question("validate", { decklist: { name: CANDIDATE, text: candidate.text } });
    },
    show: ownHtml,
    onReply: (reply) => candidate.mark(reply, CANDIDATE),
  });
  byId("save-worksheet").addEventListener("click", () => download(WORKSHEET, worksheet.text));
  byId("save-candidate").addEventListener("click", () => download(CANDIDATE, candidate.text));
}

// Starts the page: restores what was typed, sets up the views, and asks again after each change.

import { setUpCheck } from "./check.js";
import { setUpTabs } from "./controls.js";
import { FIRST_FORMAT, setUpCount } from "./count.js";
import { byId, html } from "./dom.js";
import { FIRST_GAME, setUpOdds } from "./odds.js";
import { refresh } from "./panel.js";
import { keepFields, recall } from "./storage.js";

// Long enough that a burst of keys asks once, and short enough not to be noticed.
const PAUSE_MILLISECONDS = 40;

const setColours = (scheme) => (document.documentElement.style.colorScheme = scheme);
setColours(recall("theme", "light dark"));
byId("theme").addEventListener("input", ({ target }) => setColours(target.value));

const bundled = await (await fetch("bundled")).json();
const options = (items, first) =>
  items.map(({ name }) => html("option", { selected: name === first && "" }, name));
byId("starter").append(...options(bundled.formats, FIRST_FORMAT));
byId("game").append(...options(bundled.games, FIRST_GAME));

keepFields();
setUpCheck(setUpCount(bundled));
setUpOdds(bundled);
document.querySelectorAll("[role=tablist]").forEach(setUpTabs);

let pause;
document.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(refresh, PAUSE_MILLISECONDS);
});
refresh();

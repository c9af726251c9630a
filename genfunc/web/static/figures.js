// Numbers, tables and charts, from the data of `replies.py`. Nothing is computed here but layout.

import { fold, html, svg } from "./dom.js";
import { copyButton } from "./panel.js";

/** A result's own HTML, in which the library has escaped the user's text. */
export function ownHtml(reply) {
  const element = html("div", { class: "own" });
  element.innerHTML = reply.html ?? "";
  return element;
}

/** Text with its powers of ten raised. */
export const typeset = (text) =>
  text.split(/(?<=× 10)\^(-?\d+)/).map((part, place) => (place % 2 ? html("sup", {}, part) : part));

export const digitsOf = (number) => number.replaceAll(",", "").length;

/** A number that may break after each comma. */
const breakable = (text) => text.split(/(?<=,)/).flatMap((group) => [group, html("wbr")]);

/** The main number of a view. Where it is rounded, the exact value is a click away. */
export function headline({ short, full }, label) {
  const number = html("p", { class: "headline" }, typeset(short));
  if (short === full) return number;
  const exact = html("p", { class: "digits" }, breakable(full), " ", copyButton(full));
  return [number, fold("exact", label, exact)];
}

/** A number in a table. A click changes between the rounded and the exact value, if it has one. */
function figure({ short, full }) {
  if (short === full) return typeset(short);
  const onclick = ({ currentTarget: button }) => {
    const exact = button.classList.toggle("digits");
    button.replaceChildren(...(exact ? breakable(full) : typeset(short)).filter(Boolean));
  };
  return html(
    "button",
    { class: "figure", title: "Show the exact value", tabindex: -1, onclick },
    typeset(short),
  );
}

/** One button that clicks all of an element's figures, so that Tab need not stop at each. */
function allFigures(element) {
  if (!element.querySelector(".figure")) return null;
  const onclick = () => {
    const short = element.querySelectorAll(".figure:not(.digits)");
    for (const each of short.length ? short : element.querySelectorAll(".figure")) each.click();
  };
  return html("button", { class: "quiet", onclick }, "Long or short numbers");
}

const LONG_NUMBER = /(\d{1,3}(?:,\d{3}){8,})/;

/** A result's own HTML, with only the first digits of each long number until it is clicked. */
export function formulas(reply) {
  const element = ownHtml(reply);
  const shortened = (full) =>
    figure({ short: `${full.split(",", 3)},… (${digitsOf(full)} digits)`, full });
  const nodes = [...element.querySelectorAll("*")].flatMap((each) => [...each.childNodes]);
  for (const text of nodes.filter((node) => node instanceof Text)) {
    const parts = text.data.split(LONG_NUMBER);
    text.replaceWith(...parts.map((part, place) => (place % 2 ? shortened(part) : part)));
  }
  return [element, allFigures(element)];
}

const scrolling = (table) => [
  html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Table" }, table),
  allFigures(table),
];

const withCommas = (number) => number.toLocaleString("en");

function caption({ caption, rows, total_rows: total }) {
  const cut =
    total > rows.length &&
    `The page has ${withCommas(rows.length)} rows, and the downloads all ${withCommas(total)}.`;
  return [caption, cut].map((text) => text && html("p", { class: "hint" }, typeset(text)));
}

// The browser takes seconds to lay out the thousands of rows of a whole pool.
const ROWS_AT_ONCE = 200;

/** Put the first rows in a table's body. Gives the controls to find a row, and to show more. */
function fillInParts(body, rows, makeRow) {
  let found = rows;
  const addRows = () => {
    const start = body.rows.length;
    body.append(...found.slice(start, start + ROWS_AT_ONCE).map(makeRow));
    more.hidden = body.rows.length === found.length;
    more.textContent = `More rows (${withCommas(found.length - body.rows.length)} left)`;
  };
  const oninput = () => {
    const sought = search.value.trim().toLowerCase();
    found = rows.filter(({ key }) => key.join(" ").toLowerCase().includes(sought));
    body.replaceChildren();
    addRows();
  };
  const label = "Find a row";
  const attributes = { type: "search", placeholder: label, "aria-label": label, oninput };
  const search = html("input", attributes);
  const more = html("button", { class: "quiet", onclick: addRows });
  addRows();
  return rows.length > ROWS_AT_ONCE ? { search, more } : {};
}

/** A table with a bar beside each row's first result. */
export function bars(table) {
  const results = ({ cells, size, note }) => [
    ...cells.map((cell) => html("td", {}, figure(cell))),
    !cells.length && html("td", { colspan: table.measures.length }),
    html("td", { class: "bar" }, size > 0 && html("div", { style: `--size: ${size}` }), note),
  ];
  const failure = ({ key, error }) => {
    const [first, ...rest] = error.split("\n");
    const reason = rest.length ? fold(key, first, html("pre", {}, rest.join("\n"))) : first;
    return html("td", { class: "failed", colspan: table.measures.length + 1 }, reason);
  };
  const row = (each) =>
    html(
      "tr",
      {},
      table.columns.map((_, column) => html("th", { scope: "row" }, each.key[column])),
      each.error ? failure(each) : results(each),
    );
  const head = html(
    "tr",
    {},
    table.columns.map((name) => html("th", { scope: "col" }, name)),
    table.measures.map((name) => html("th", { scope: "col", class: "measure" }, name)),
    html("td"),
  );
  const body = html("tbody");
  const { search, more } = fillInParts(body, table.rows, row);
  return [
    search,
    ...scrolling(html("table", { class: "bars" }, html("thead", {}, head), body)),
    more,
    ...caption(table),
  ];
}

const MOST_GRID_CELLS = 5000;

/** A table by two keys as a grid, in which a larger count has a deeper shade. */
export function grid(table) {
  const order = (a, b) => a - b || a.localeCompare(b);
  const [downs, acrosses] = [0, 1].map((side) => [
    ...new Set(table.rows.map(({ key }) => key[side])),
  ]);
  const isWhole =
    table.total_rows === table.rows.length && table.rows.every(({ cells }) => cells.length);
  if (!isWhole || downs.length * acrosses.length > MOST_GRID_CELLS) return bars(table);
  downs.sort(order);
  acrosses.sort(order);
  const rows = new Map(table.rows.map((row) => [JSON.stringify(row.key), row]));
  const cell = (down, across) => {
    const row = rows.get(JSON.stringify([down, across]));
    if (!row) return html("td", { class: "none" }, "0");
    // The square root keeps small counts apart from none.
    return html("td", { style: `--size: ${Math.sqrt(row.size)}` }, figure(row.cells[0]));
  };
  const head = html(
    "tr",
    {},
    html("td"),
    acrosses.map((across) => html("th", { scope: "col" }, across)),
  );
  const body = downs.map((down) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, down),
      acrosses.map((across) => cell(down, across)),
    ),
  );
  const sections = [html("thead", {}, head), html("tbody", {}, body)];
  const key = html(
    "p",
    { class: "hint" },
    `Down: ${table.columns[0]}. Across: ${table.columns[1]}.`,
  );
  return [
    ...scrolling(html("table", { class: "grid" }, sections)),
    key,
    ...caption(table),
  ];
}

/** Chances as a curve from 0 to 100%, `width` pixels wide, with the table a click away. */
export function curve(table, width) {
  const [left, right, top, bottom, height] = [44, 30, 22, 40, 260];
  const step = (width - left - right - 28) / Math.max(table.rows.length - 1, 1);
  const x = (place) => left + 28 + step * place;
  const y = (size) => top + (1 - size) * (height - top - bottom);
  const labelled = Math.ceil(58 / step);
  const rules = [0, 25, 50, 75, 100].flatMap((percent) => [
    svg("line", { x1: left, x2: width, y1: y(percent / 100), y2: y(percent / 100) }),
    svg("text", { x: left - 6, y: y(percent / 100) + 4, "text-anchor": "end" }, `${percent}%`),
  ]);
  const points = table.rows
    .map((row, place) => ({ ...row, place }))
    .filter(({ size }) => size !== null);
  const marks = points.flatMap(({ key, cells, size, place }) => [
    svg(
      "circle",
      { cx: x(place), cy: y(size), r: 4 },
      svg("title", {}, `${key[0]}: ${cells[0].short}`),
    ),
    place % labelled === 0 &&
      svg("text", { x: x(place), y: y(size) - 10, class: "value" }, cells[0].short),
    place % labelled === 0 && svg("text", { x: x(place), y: y(0) + 18, class: "key" }, key[0]),
  ]);
  const line = svg("polyline", {
    points: points.map(({ size, place }) => `${x(place)},${y(size)}`).join(" "),
  });
  const axis = svg(
    "text",
    { x: (left + width) / 2, y: height - 4, class: "key" },
    table.columns[0],
  );
  const attributes = {
    class: "curve",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": `Chance by ${table.columns[0]}`,
  };
  const details = fold("table", "As a table", bars(table));
  details.open = points.length < table.rows.length;
  return [svg("svg", attributes, rules, line, marks, axis), details];
}

// Small helpers for making elements. Text is always set as text, never parsed as HTML.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** An HTML element. Attributes such as `onclick` add listeners, and empty children are skipped. */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Content that is a click away. A panel knows it by its name from one answer to the next. */
export const fold = (name, summary, ...children) =>
  html("details", { "data-fold": name }, html("summary", {}, summary), ...children);

/** The lines of a field that are not blank. */
export const linesOf = (field) =>
  field.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Set a field's value as if the user had typed it, so that it is kept and acted on. */
export function type(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Show a problem that belongs to no one result. */
export function warnOnPage(message) {
  byId("page-error").textContent = message;
  byId("page-error").hidden = false;
}

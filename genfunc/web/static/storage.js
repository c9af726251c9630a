// What the user typed or uploaded, kept in the browser so that it outlives the page and the server.
// Texts are in localStorage, and files, which may be large, in IndexedDB.

import { warnOnPage } from "./dom.js";

export function recall(key, otherwise) {
  return JSON.parse(localStorage.getItem(key)) ?? otherwise;
}

export function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    warnOnPage("The browser has no room to keep this text, so a reload would lose it. Save it.");
  }
}

/** Restore every field that has an id, and keep it from now on. */
export function keepFields() {
  for (const field of document.querySelectorAll(
    ":is(input, select, textarea)[id]:not([data-forget])",
  )) {
    const property = field.type === "checkbox" ? "checked" : "value";
    field[property] = recall(field.id, field[property]);
    field.addEventListener("input", () => keep(field.id, field[property]));
  }
}

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("genfunc");
opening.onupgradeneeded = () => opening.result.createObjectStore("files");
const database = finished(opening);

const files = async (mode) => (await database).transaction("files", mode).objectStore("files");

export const keepFile = async (id, blob) => finished((await files("readwrite")).put(blob, id));
export const recallFile = async (id) => finished((await files("readonly")).get(id));
export const forgetFile = async (id) => finished((await files("readwrite")).delete(id));

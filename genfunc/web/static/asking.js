// Asking the server a question. `server.py` describes the requests.

import { recallFile } from "./storage.js";

const MOST_RESENDS = 64;

/** The reply to a question. Any failure is a reply with an `error`, unless it is aborted. */
export async function ask(question, signal, onProgress = () => {}) {
  try {
    const post = () => fetch("ask", { method: "POST", body: JSON.stringify(question), signal });
    let response = await post();
    for (let sent = 0; response.status === 409 && sent < MOST_RESENDS; sent++) {
      await sendUpload((await response.json()).missing);
      response = await post();
    }
    if (!response.ok) return { error: await response.text() };
    for await (const line of lines(response)) {
      const message = JSON.parse(line);
      if (message.progress === undefined) return message;
      onProgress(message.progress);
    }
    throw new TypeError("The reply was cut short.");
  } catch (error) {
    if (signal.aborted) throw error;
    if (!(error instanceof TypeError)) return { error: error.message };
    return { error: "The server does not answer. Start it again with: genfunc serve", retry: true };
  }
}

// Several panels may miss one upload at once, and it is sent once for them all.
const sending = new Map();

function sendUpload(id) {
  const send = async () => {
    const body = await recallFile(id);
    if (!body)
      throw new Error("The browser no longer has an uploaded file. Remove it and add it again.");
    const response = await fetch(`uploads/${id}`, { method: "PUT", body });
    if (!response.ok) throw new Error(await response.text());
  };
  if (!sending.has(id))
    sending.set(
      id,
      send().finally(() => sending.delete(id)),
    );
  return sending.get(id);
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = chunk.value.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop();
    yield* parts;
  }
}

// Requests to the local server. Every failure becomes a Refusal with a code and a sentence.

import { state, update } from "./store.js";

// Kept, so that a second tab at the bare address works too.
const token = new URLSearchParams(location.search).get("token") ?? localStorage.token ?? "";
localStorage.token = token;

export class Refusal extends Error {
  constructor(code, message) {
    // A message that starts with a file's name or a typed length keeps its spelling.
    super(/^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message);
    this.code = code;
  }
}

export async function request(path, query = {}, options = {}) {
  const url = `api/${path}?${new URLSearchParams({ units: state.units, ...query, token })}`;
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    update({ connected: false });
    throw new Refusal("no_server", "panoplan is no longer running, so that was not done");
  }
  update({ connected: response.status !== 403 });
  if (response.ok) return response;
  const fallback = { code: "server_error", message: `the server failed (${response.status})` };
  const { code, message } = await response.json().catch(() => fallback);
  throw new Refusal(code, message);
}

export async function get(path, query) {
  return (await request(path, query)).json();
}

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, {}, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

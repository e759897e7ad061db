// Requests to the local server. Every failure becomes a Refusal with a code and a sentence.

import { state, update } from "./store.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

// Kept, so that a second tab at the bare address works too.
export const token = new URLSearchParams(location.search).get("token") ?? localStorage.token ?? "";
localStorage.token = token;
/** Tells this tab's edits from another's. */
const tab = (sessionStorage.tab = reloaded() ? sessionStorage.tab : crypto.randomUUID());

/** A duplicated tab starts with a copy of the session's storage, so that alone won't tell. */
function reloaded() {
  const [visit] = performance.getEntriesByType("navigation");
  return visit instanceof PerformanceNavigationTiming && visit.type === "reload";
}

export class Refusal extends Error {
  /** @param {{ code: string, message: string, changes?: string[] }} refusal */
  constructor({ code, message, changes = [] }) {
    // A message that starts with a file's name or a typed length keeps its spelling.
    super(/^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message);
    this.code = code;
    this.changes = changes;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is Refusal}
 */
export const hasCode = (error, code) => error instanceof Refusal && error.code === code;

/**
 * @param {string} path
 * @param {Query} query
 * @param {RequestInit} options
 */
export async function request(path, query = {}, options = {}) {
  const entries = Object.entries({ units: state.units, ...query, tab, token });
  const given = entries.filter(([, value]) => value !== undefined);
  const url = `api/${path}?${new URLSearchParams(given)}`;
  const response = await fetch(url, options).catch(() => null);
  // Another run's server, on the same port, refuses this page's token.
  if (!response || response.status === 403) {
    update({ server: "stopped" });
    throw new Refusal({
      code: "no_server",
      message: "the editor has stopped, so that was not done",
    });
  }
  update({ server: "answering", lost: 0 });
  if (response.ok) return response;
  const fallback = { code: "server_error", message: `the server failed (${response.status})` };
  throw new Refusal(await response.json().catch(() => fallback));
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export async function get(path, query) {
  return (await request(path, query)).json();
}

/**
 * @param {string} path
 * @param {object} body
 * @param {Query} [query]
 */
export async function post(path, body = {}, query = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" } };
  return (await request(path, query, { ...options, body: JSON.stringify(body) })).json();
}

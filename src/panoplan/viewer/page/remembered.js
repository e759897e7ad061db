// Choices that outlast a run. Each run has another port, and only a cookie is shared between ports.

const YEAR_SECONDS = 365 * 24 * 3600;

/**
 * @param {"units" | "order"} name
 * @param {string} choice
 */
export function remember(name, choice) {
  document.cookie = `panoplan-${name}=${choice}; max-age=${YEAR_SECONDS}; samesite=strict`;
}

/** @param {"units" | "order"} name */
export function recall(name) {
  return new URLSearchParams(document.cookie.replaceAll("; ", "&")).get(`panoplan-${name}`);
}

// The export menu.

import { byId, html } from "#web/dom.js";
import { request } from "./api.js";
import { settled } from "./editing.js";
import { complain } from "./notices.js";
import { focusOf, state, watch } from "./store.js";

/** @param {string} format */
async function download(format) {
  await settled();
  const query = {
    ...focusOf(state.room),
    format,
    // A home keeps its address as its name.
    address: state.home ? "" : byId("address", HTMLInputElement).value,
    with_photo: byId("with-photo", HTMLInputElement).checked,
  };
  const response = await request(`rooms/${state.roomId}/download`, query);
  const [, name] = (response.headers.get("Content-Disposition") ?? "").split("''");
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {import("#python").Setup["formats"][number]} format */
function row([format, description, missing]) {
  const label = [html("span", {}, description), html("code", {}, format)];
  const button = html("button", { "data-format": format, disabled: missing !== null }, label);
  button.onclick = async () => {
    button.ariaBusy = "true";
    await download(format).catch(complain);
    button.ariaBusy = "false";
    byId("export-menu").hidePopover();
  };
  if (!missing) return button;
  return html(
    "div",
    {},
    button,
    html("p", { class: "needs" }, "Needs ", html("code", {}, missing)),
  );
}

/** What a client is usually sent. */
const FIRST = ["pdf", "html", "plan.jpg"];

watch(["setup"], () => {
  const rank = (/** @type {string} */ format) => [...FIRST, format].indexOf(format);
  const formats = (state.setup?.formats ?? []).toSorted(([a], [b]) => rank(a) - rank(b));
  byId("formats").replaceChildren(...formats.map(row));
});

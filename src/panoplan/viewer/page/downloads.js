// The export menu.

import { byId, html } from "../web/dom.js";
import { request } from "./api.js";
import { settled } from "./editing.js";
import { toast } from "./notices.js";
import { state, watch } from "./store.js";

async function download(format, button) {
  button.ariaBusy = true;
  try {
    await settled();
    const query = { format, with_photo: byId("with-photo").checked };
    const response = await request(`rooms/${state.roomId}/download`, query);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (refusal) {
    toast(refusal.message, "error");
  }
  button.ariaBusy = false;
  byId("export-menu").hidePopover();
}

watch(["setup"], () => {
  const rows = state.setup.formats.map(([format, description]) =>
    html(
      "button",
      { "data-format": format, onclick: (event) => download(format, event.currentTarget) },
      html("span", {}, description),
      html("code", {}, format),
    ),
  );
  byId("formats").replaceChildren(...rows);
});

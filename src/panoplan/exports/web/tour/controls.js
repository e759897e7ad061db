// The heading, the storey switch, the list of rooms and the buttons.

import { all, byId, html, setText } from "../dom.js";

/** @import { Mode, Visit } from "./visit.js" */

const LOOSE = "Not joined: where these rooms lie in the home is not known.";

export class Controls {
  #visit;
  #listed = -1;
  #hint = `Drag to look around. ${matchMedia("(hover: none)").matches ? "Tap" : "Click"} the floor or a door to walk.`;

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    const { levels, stops } = visit.tour;
    byId("levels").hidden = levels.length < 2;
    byId("levels").append(
      ...levels.map(({ name }, index) =>
        html("button", { dir: "auto", onclick: () => visit.setLevel(index) }, name),
      ),
    );
    for (const button of all("button[data-mode]")) {
      const mode = /** @type {Mode} */ (button.dataset.mode);
      button.onclick = () => visit.setMode(mode);
      button.hidden = mode === "walk" && !stops.length;
    }
    byId("enlarge").onclick = () => visit.setMode("plan");
    const about = byId("about", HTMLDialogElement);
    byId("open-about").onclick = () => about.showModal();
    about.onclick = ({ target }) => target === about && about.close();
    byId("full-screen").hidden = !document.fullscreenEnabled;
    byId("full-screen").onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : byId("tour").requestFullscreen();
    byId("rooms").addEventListener("wheel", ({ deltaY }) => (byId("rooms").scrollLeft += deltaY), {
      passive: true,
    });
    for (const kind of ["pointerdown", "keydown"]) {
      addEventListener(kind, () => this.#dropHint(), { once: true });
    }
  }

  #dropHint() {
    if (byId("notice").textContent === this.#hint) setText(byId("notice"), "");
    this.#hint = "";
  }

  update() {
    const { tour, level, mode, stop } = this.#visit;
    const { name, rooms, loose } = tour.levels[level];
    const here = mode === "walk" ? stop : null;
    byId("tour").dataset.mode = mode;
    setText(byId("place"), here?.name ?? name);
    setText(byId("size"), rooms.find(({ id }) => id === here?.room)?.size ?? "");
    setText(byId("notice"), loose ? LOOSE : here ? this.#hint : "");
    if (this.#listed !== level) this.#listRooms();
    press("#levels button", (_, index) => index === level);
    press("button[data-mode]", (button) => button.dataset.mode === mode);
    press("#rooms button", (button) => button.dataset.room === String(here?.room));
    for (const current of all('#rooms [aria-pressed="true"]')) {
      const list = byId("rooms");
      list.scrollLeft = current.offsetLeft + (current.offsetWidth - list.clientWidth) / 2;
    }
  }

  #listRooms() {
    const visit = this.#visit;
    this.#listed = visit.level;
    const buttons = visit.tour.levels[visit.level].rooms.flatMap(({ id, stop, thumbnail }) => {
      if (stop === null) return [];
      const to = visit.tour.stops[stop];
      return html(
        "button",
        { "data-room": id, onclick: () => visit.goTo(to) },
        thumbnail && html("img", { src: thumbnail, alt: "", draggable: "false" }),
        html("span", { dir: "auto" }, to.name),
      );
    });
    byId("rooms").replaceChildren(...buttons);
  }
}

/** @type {(selector: string, isPressed: (button: HTMLElement, index: number) => boolean) => void} */
function press(selector, isPressed) {
  all(selector).forEach((button, index) =>
    button.setAttribute("aria-pressed", String(isPressed(button, index))),
  );
}

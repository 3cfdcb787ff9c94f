// A watcher's page. It has no controls, and scales the screen that all watchers share to fit.

import { follow, place } from "./screen.js";

/** @import { Look } from "./protocol.d.ts" */

const PICTURE_INTERVAL_MS = 100;

const tall = matchMedia("(orientation: portrait)");
/** @type {Look | undefined} */
let look;

addEventListener("resize", () => look && place(look, look));
// The request that waits is for the other shape's screen.
tall.addEventListener("change", () => location.reload());
void follow(
  () => Number(tall.matches),
  PICTURE_INTERVAL_MS,
  (view) => {
    place(view.look, view.look, look);
    look = view.look;
  },
);

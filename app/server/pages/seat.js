// A seat's page. It shows what the server lays out, and says what was touched.

import { listen } from "./gestures.js";
import { pause, send } from "./link.js";
import { element, follow, place, table } from "./screen.js";

/** @import { Action, Look, Pixels, View } from "./protocol.d.ts" */

const PICTURE_INTERVAL_MS = 400;
/** While a pinch lasts, the table is laid out again this often. */
const LAYOUT_INTERVAL_MS = 150;
const ACT_TIMEOUT_MS = 5000;
const PHOTO_TIMEOUT_MS = 90000;
const NOTICE_MS = 5000;
const BUZZ_MS = 200;
const MOST_ZOOM = 8;

const sheet = element("sheet", HTMLElement);
const notice = element("notice", HTMLElement);
const fit = element("fit", HTMLButtonElement);

const random = () => Math.floor(Math.random() * 2 ** 32);
// The server keeps this screen's selection and typed dice, so a reload finds them again.
const screen = Number(sessionStorage.getItem("screen") ?? random());
sessionStorage.setItem("screen", String(screen));

/** @type {Look} */
let look = { size: [table.clientWidth, table.clientHeight], zoom: 1, pan: [0, 0] };
/** Whether the player has pinched or panned. Until then the server zooms in on whatever is in hand. */
let steered = false;
/** @type {View | undefined} */
let view;
/** Acts go one after another, in the order that they were made. */
let queue = Promise.resolve();
let isLookWaiting = false;
let noticeTimer = 0;
let heading = "";

/** @param {string} words */
function tell(words) {
  clearTimeout(noticeTimer);
  notice.textContent = words;
  notice.hidden = !words;
  noticeTimer = setTimeout(() => tell(""), NOTICE_MS);
}

/** @type {(action: Action, story?: number) => Promise<string>} */
const post = (action, story = 0) =>
  send("act", JSON.stringify({ screen, id: random(), story, ...action }), ACT_TIMEOUT_MS);

/** @param {Action} action */
function act(action) {
  const story = view?.story;
  if (story !== undefined) queue = queue.then(() => post(action, story)).then(tell);
}

/**
 * @param {Look} wanted
 * @param {boolean} isByHand
 */
async function setLook(wanted, isByHand) {
  [look, steered] = [wanted, isByHand];
  if (view) place(view.look, look);
  fit.hidden = look.zoom === 1;
  if (isLookWaiting) return;
  isLookWaiting = true;
  for (let sent; sent !== look; await pause(LAYOUT_INTERVAL_MS)) {
    sent = look;
    await post({ kind: "look", look, steered });
  }
  isLookWaiting = false;
}

/** @type {(from: Pixels, to: Pixels, factor: number) => void} */
function move(from, to, factor) {
  const zoom = Math.min(Math.max(look.zoom * factor, 1), MOST_ZOOM);
  /** @param {0 | 1} axis */
  const pan = (axis) => {
    const [half, slack] = [look.size[axis] / 2, look.size[axis] * (zoom - 1) * 0.6];
    const kept = to[axis] - half - ((from[axis] - half - look.pan[axis]) * zoom) / look.zoom;
    return Math.min(Math.max(kept, -slack), slack);
  };
  void setLook({ size: look.size, zoom, pan: [pan(0), pan(1)] }, true);
}

/** @param {HTMLInputElement} input */
async function upload(input) {
  const [file, most] = [input.files?.[0], Number(input.dataset.mostBytes)];
  if (!file) return;
  tell("Sending the photo…");
  const path = `photo/${input.id}?screen=${screen}&id=${random()}&story=${view?.story}`;
  const tooLarge = `That photo is over ${most / 1e6} MB. Take it at a smaller size.`;
  tell(file.size > most ? tooLarge : await send(path, file, PHOTO_TIMEOUT_MS));
  input.value = "";
}

/** @type {(next: View, changed: string[]) => void} */
function onView(next, changed) {
  if (next.called && view && !view.called) navigator.vibrate?.(BUZZ_MS);
  const before = look;
  if (!steered) look = { ...next.look, size: look.size };
  place(next.look, look, before);
  fit.hidden = look.zoom === 1;
  // The host's computer forgets a screen that has long been away.
  if (String(next.look.size) !== String(look.size)) void setLook(look, steered);
  const title = sheet.querySelector("h2")?.textContent ?? "";
  if (title !== heading || next.story !== view?.story) sheet.scrollTop = 0;
  if (title !== heading && steered && look.zoom === 1) void setLook(look, false);
  [view, heading] = [next, title];
  document.title = document.querySelector("h1")?.textContent ?? "";
  if (!changed.includes("sheet")) return;
  sheet.querySelector("button.die, button.small-die")?.parentElement?.scrollIntoView({ block: "nearest" });
}

listen(table, (at) => act({ kind: "tap", look, at }), move);
fit.addEventListener("click", () => setLook({ size: look.size, zoom: 1, pan: [0, 0] }, true));
new ResizeObserver(() => setLook({ ...look, size: [table.clientWidth, table.clientHeight] }, steered)).observe(table);
document.addEventListener("click", ({ target }) => {
  const { control, photo } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (control) act({ kind: "use", control });
  if (photo) element(photo, HTMLInputElement).click();
});
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  if (target.type === "file") void upload(target);
  if (target.dataset.control) act({ kind: "use", control: target.dataset.control, value: target.value });
});
void follow(() => screen, PICTURE_INTERVAL_MS, onView);

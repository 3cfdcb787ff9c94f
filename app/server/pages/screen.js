// Puts the server's views on the page.

import { address, followPictures, followViews } from "./link.js";

/** @import { Look, View } from "./protocol.d.ts" */

/** The side of the picture's element before its matrix, as in the style sheet. */
const PICTURE_PX = 1000;
const GLIDE_MS = 400;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export const table = element("table", HTMLElement);
const stage = element("stage", HTMLElement);
const picture = element("picture", HTMLImageElement);
const trouble = element("trouble", HTMLElement);

/** @type {Record<string, string>} */
const shown = {};

/**
 * Shows a screen's views until its link is revoked, and then nothing.
 * @param {() => number} screen
 * @param {number} pictureIntervalMs
 * @param {(view: View, changed: string[]) => void} onView is told which parts have changed
 */
export async function follow(screen, pictureIntervalMs, onView) {
  void followPictures(picture, pictureIntervalMs);
  await followViews(
    screen,
    (view) => onView(view, show(view)),
    (words) => {
      trouble.textContent = words;
      trouble.hidden = !words;
    },
  );
  document.body.replaceChildren(trouble);
}

/**
 * Shows the stage, which is laid out for `drawn`, as `wanted` has it.
 * @param {Look} drawn
 * @param {Look} wanted
 * @param {Look} [before] where to glide from
 */
export function place(drawn, wanted, before = wanted) {
  const [from, to] = [transform(drawn, before), transform(drawn, wanted)];
  stage.style.transform = to;
  if (from !== to && !matchMedia("(prefers-reduced-motion)").matches) {
    stage.animate({ transform: [from, to] }, { duration: GLIDE_MS, easing: "ease-in-out" });
  }
}

/** @type {(drawn: Look, wanted: Look) => string} */
function transform(drawn, wanted) {
  const [width, height] = drawn.size;
  const fit = Math.min(table.clientWidth / width, table.clientHeight / height);
  const middle = `${table.clientWidth / 2 + fit * wanted.pan[0]}px, ${table.clientHeight / 2 + fit * wanted.pan[1]}px`;
  const origin = `${-width / 2 - drawn.pan[0]}px, ${-height / 2 - drawn.pan[1]}px`;
  return `translate(${middle}) scale(${(fit * wanted.zoom) / drawn.zoom}) translate(${origin})`;
}

/** @param {View} view */
function show(view) {
  stage.style.width = `${view.look.size[0]}px`;
  stage.style.height = `${view.look.size[1]}px`;
  picture.hidden = !view.picture;
  picture.style.transform = view.picture ? `matrix(${view.picture.join()}) scale(${1 / PICTURE_PX})` : "";
  const changed = Object.entries(view.parts).filter(([id, html]) => shown[id] !== html);
  for (const [id, html] of changed) {
    shown[id] = html;
    fill(element(id, HTMLElement), html);
  }
  return changed.map(([id]) => id);
}

/**
 * Replaces a part, and keeps its folds open and whatever is being typed in it.
 * @param {HTMLElement} part
 * @param {string} html from the server, which has escaped every name
 */
function fill(part, html) {
  const open = [...part.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
  const typing = part.querySelector("input:focus");
  // Taking a box away sends what is in it, unless it has lost its name first.
  const control = typing?.getAttribute("data-control");
  typing?.removeAttribute("data-control");
  part.innerHTML = html;
  for (const fold of part.querySelectorAll("details")) {
    fold.open = open.includes(fold.querySelector("summary")?.textContent ?? "");
  }
  for (const portrait of part.querySelectorAll("img")) {
    portrait.src = address(`portrait/${portrait.dataset.portrait}`);
  }
  const box = part.querySelector(`input[data-control="${control}"]`);
  if (box instanceof HTMLInputElement && typing instanceof HTMLInputElement) {
    box.focus();
    box.value = typing.value;
  }
}

// Taps, pans and pinches on the table.

/** @import { Pixels } from "./protocol.d.ts" */

/** A finger that slips further than this is panning, and not tapping. */
const SLIP_PX = 10;
/** The scrolling that zooms by a factor of e. */
const WHEEL_PX = 300;

/**
 * @param {HTMLElement} area
 * @param {(at: Pixels) => void} onTap
 * @param {(from: Pixels, to: Pixels, factor: number) => void} onMove takes one place to another, and zooms about it
 */
export function listen(area, onTap, onMove) {
  /** @type {Map<number, Pixels>} */
  const fingers = new Map();
  /** @type {Pixels | undefined} Where the one finger came down, for as long as it may be a tap. */
  let tap;

  /** @type {(event: MouseEvent) => Pixels} */
  const place = (event) => {
    const { left, top } = area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  area.addEventListener("pointerdown", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) return;
    area.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    tap = fingers.size === 1 ? place(event) : undefined;
  });
  area.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), place(event)];
    if (!from || (tap && distance(tap, to) <= SLIP_PX)) return;
    tap = undefined;
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, to);
    if (other) {
      onMove(middle(from, other), middle(to, other), distance(to, other) / Math.max(distance(from, other), 1));
    } else {
      onMove(from, to, 1);
    }
  });
  area.addEventListener("pointerup", (event) => {
    if (fingers.delete(event.pointerId) && tap) onTap(tap);
  });
  area.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  area.addEventListener("wheel", (event) => {
    event.preventDefault();
    onMove(place(event), place(event), Math.exp(-event.deltaY / WHEEL_PX));
  });
}

/** @type {(a: Pixels, b: Pixels) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Pixels, b: Pixels) => Pixels} */
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

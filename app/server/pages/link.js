// Requests to the host's computer. Each goes under this page's own address, which holds its secret.

/** @import { View } from "./protocol.d.ts" */

const RETRY_MS = 1000;
const MOST_TRIES = 4;
/** The server answers a request for a view within ten seconds, so a longer wait means that the network has gone. */
const VIEW_TIMEOUT_MS = 15000;
const LOST = "No answer from the host. Either sharing has stopped, and you need a new code, or the Wi-Fi has gone.";

/** @param {string} path */
export const address = (path) => `${location.pathname}/${path}`;

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Sends something, and again if no answer comes. The server counts it once.
 * @param {string} path
 * @param {string | Blob} body JSON, or a photograph
 * @param {number} timeoutMs
 * @returns {Promise<string>} what to tell the player, if anything
 */
export async function send(path, body, timeoutMs) {
  const headers = { "content-type": typeof body === "string" ? "application/json" : "application/octet-stream" };
  for (let tries = 0; tries < MOST_TRIES; tries += 1) {
    try {
      const signal = AbortSignal.timeout(timeoutMs);
      return await (await fetch(address(path), { method: "POST", headers, body, signal })).text();
    } catch {
      await pause(RETRY_MS);
    }
  }
  return LOST;
}

/**
 * Hands on each new view of a screen, until the link is revoked.
 * @param {() => number} screen
 * @param {(view: View) => void} show
 * @param {(trouble: string) => void} tell is given nothing once all is well again
 */
export async function followViews(screen, show, tell) {
  let after = "0";
  for (;;) {
    try {
      const signal = AbortSignal.timeout(VIEW_TIMEOUT_MS);
      const response = await fetch(address(`view?screen=${screen()}&after=${after}`), { signal });
      tell(response.ok ? "" : await response.text());
      if (response.status === 404) return;
      if (response.status === 200) {
        show(await response.json());
        after = response.headers.get("x-number") ?? "0";
      } else if (!response.ok) {
        await pause(RETRY_MS);
      }
    } catch {
      tell(LOST);
      after = "0";
      await pause(RETRY_MS);
    }
  }
}

/**
 * Keeps the camera's picture fresh while it is on show. A slow network gets fewer pictures, and never old ones.
 * @param {HTMLImageElement} picture
 * @param {number} intervalMs
 */
export async function followPictures(picture, intervalMs) {
  let after = "0";
  while (picture.isConnected) {
    if (!picture.hidden && !document.hidden) {
      try {
        const signal = AbortSignal.timeout(VIEW_TIMEOUT_MS);
        const response = await fetch(address(`picture?after=${after}`), { signal });
        if (response.status === 200) {
          const old = picture.src;
          picture.src = URL.createObjectURL(await response.blob());
          URL.revokeObjectURL(old);
          after = response.headers.get("x-number") ?? "0";
        }
      } catch {
        await pause(RETRY_MS);
      }
    }
    await pause(intervalMs);
  }
}

// Follows this phone's screen on the computer, and sends its presses. It knows no rules.
// Televisions have old browsers, so the remote keeps to the language of 2020.

import { byId, giveUpAfter, OUT_OF_DATE, sleep, UNREACHABLE } from "./page.js";
import { show } from "./screen.js";

/** @typedef {import("./screen.js").Screen} Screen */
/** @typedef {{serial: number, table: number | null, screen: Screen}} Update */

const RETRY_MS = 1000;
/** The computer answers within 15 s, even with no news. */
const LONGEST_WAIT_MS = 20000;
const LONGEST_PRESS_MS = 5000;
/** A second tap this soon would land on whatever has taken the button's place. */
const DOUBLE_TAP_MS = 300;
const UNKNOWN_PHONE = 410;
const ZOOM = 2.5;

const table = byId("table", HTMLImageElement);
const isTelevision = navigator.maxTouchPoints === 0 && matchMedia("(min-width: 900px)").matches;
/** It outlasts a reload, and holds the seat. */
let key = recall("key");
let isChoosing = recall("watching") === "" && !isTelevision;
/** @type {Update | undefined} */
let latest;
let waiting = new AbortController();
let isSending = false;
let isZoomed = false;

/**
 * @param {string} name
 * @returns {string} Empty unless it was kept for this very address.
 */
function recall(name) {
  const [address, value] = (localStorage.getItem(name) ?? "").split(" ");
  return address === location.pathname ? (value ?? "") : "";
}

/**
 * @param {string} name
 * @param {string} value
 */
function keep(name, value) {
  localStorage.setItem(name, `${location.pathname} ${value}`);
}

/** @param {string} words Empty once all is well. */
function showTrouble(words) {
  const trouble = byId("trouble", HTMLElement);
  trouble.textContent = words;
  trouble.hidden = words === "";
}

function redraw() {
  if (!latest) {
    return;
  }
  const { screen } = latest;
  const press = (/** @type {string} */ command) => void sendPress({ command });
  show(screen, isChoosing && screen.players.length > 0, { press, sit: (seating) => void sit(seating) });
  byId("board", HTMLElement).hidden = latest.table === null;
  table.style.width = isZoomed ? `${ZOOM * 100}%` : "";
  table.classList.toggle("zoomed", isZoomed);
  byId("zoom", HTMLElement).hidden = latest.table === null || isChoosing;
  byId("zoom", HTMLElement).textContent = isZoomed ? "⊖" : "⊕";
  // Names on the plan are drawn smaller for a phone than for a television across the room.
  const points = isTelevision || isZoomed ? 1000 : 600;
  const source = `table?phone=${key}&points=${points}&serial=${String(latest.table)}`;
  if (latest.table !== null && table.getAttribute("src") !== source) {
    table.src = source;
  }
}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Response | undefined>}
 */
async function send(path, body) {
  const headers = { "Content-Type": "application/json" };
  const { signal } = giveUpAfter(LONGEST_PRESS_MS);
  try {
    return await fetch(`${path}?phone=${key}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  } catch {
    showTrouble(UNREACHABLE);
    waiting.abort();
    return undefined;
  }
}

/** @param {{command: string} | {tap: [number, number]} | {number: number}} press */
async function sendPress(press) {
  if (isSending || !latest) {
    return;
  }
  isSending = true;
  document.body.ariaBusy = "true";
  await Promise.all([send("press", { revision: latest.screen.revision, press }), sleep(DOUBLE_TAP_MS)]);
  isSending = false;
  document.body.ariaBusy = "false";
}

/** @param {import("./screen.js").Seating} seating */
async function sit(seating) {
  if ((await send("seat", { seating }))?.ok) {
    keep("watching", seating === "watching" ? "yes" : "");
    isChoosing = false;
    redraw();
  }
}

/** @param {Update} update */
function take(update) {
  const before = latest?.screen;
  const { seating, choices } = update.screen;
  const wasSeated = before !== undefined && before.seating !== "watching";
  if (seating === "watching") {
    isChoosing = isChoosing || (wasSeated && recall("watching") === "");
  } else {
    isChoosing = isChoosing && wasSeated;
  }
  if (before?.choices.length === 0 && choices.length > 0 && "vibrate" in navigator) {
    navigator.vibrate(60);
  }
  latest = update;
  redraw();
}

/**
 * @param {number} seen The serial of the screen in hand, or 0 to be answered at once.
 * @returns {Promise<Response>}
 */
async function waitForNews(seen) {
  waiting = giveUpAfter(LONGEST_WAIT_MS);
  const ask = () => fetch(`screen?phone=${key}&seen=${seen}`, { signal: waiting.signal });
  const reply = await ask();
  if (reply.status !== UNKNOWN_PHONE) {
    return reply;
  }
  const joined = await fetch("join", { method: "POST", signal: waiting.signal });
  if (!joined.ok) {
    return joined;
  }
  key = await joined.text();
  keep("key", key);
  return waitForNews(0);
}

async function follow() {
  let seen = 0;
  for (;;) {
    try {
      const reply = await waitForNews(seen);
      if (reply.ok) {
        const update = /** @type {Update} */ (await reply.json());
        seen = update.serial;
        showTrouble("");
        take(update);
        continue;
      }
      showTrouble(reply.status === 404 ? OUT_OF_DATE : await reply.text());
    } catch {
      // The first failure is usual after a locked screen, and the next try mends it.
      if (seen !== 0) {
        seen = 0;
        continue;
      }
      showTrouble(UNREACHABLE);
    }
    seen = 0;
    await sleep(RETRY_MS);
  }
}

table.addEventListener("click", (event) => {
  if (latest?.screen.can_tap) {
    void sendPress({ tap: [event.offsetX / table.clientWidth, event.offsetY / table.clientHeight] });
  }
});
table.addEventListener("error", () => {
  table.removeAttribute("src");
  setTimeout(redraw, RETRY_MS);
});
byId("zoom", HTMLElement).onclick = () => {
  isZoomed = !isZoomed;
  redraw();
};
byId("me", HTMLElement).onclick = () => {
  isChoosing = !isChoosing;
  redraw();
};
byId("number", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = byId("typed", HTMLInputElement);
  void sendPress({ number: typed.valueAsNumber });
  typed.value = "";
});
// A request that was waiting when the phone slept may never end.
document.addEventListener("visibilitychange", () => waiting.abort());
window.addEventListener("offline", () => waiting.abort());
void follow();

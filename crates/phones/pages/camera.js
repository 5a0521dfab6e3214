// Films the table, and posts one picture at a time, so that none ever waits in a queue.

import { Motion } from "./motion.js";
import { byId, element, giveUpAfter, OUT_OF_DATE, sleep, UNREACHABLE } from "./page.js";

/**
 * @typedef {object} Aim
 * @property {boolean[]} corners
 * @property {"higher" | "lower" | null} height
 * @property {string} words
 * @property {boolean} is_right
 */

const LOOK_MS = 100;
/** The computer needs several pictures of a table that has come to rest. */
const SETTLING_MS = 2000;
const STILL_PAUSE_MS = 900;
const RETRY_MS = 1000;
const LONGEST_POST_MS = 5000;
/** After this long with nothing to put right, the screen goes dark. */
const DIM_AFTER_MS = 20000;
const QUALITY = 0.88;
const WANTED = {
  facingMode: { ideal: "environment" },
  width: { ideal: 1920 },
  height: { ideal: 1080 },
  frameRate: { ideal: 15 },
  resizeMode: { ideal: "none" },
};

const video = byId("video", HTMLVideoElement);
const canvas = document.createElement("canvas");
/** Tells this page from another phone's. */
const page = crypto.getRandomValues(new Uint32Array(1)).join();
let neededAt = Date.now();
/** @type {WakeLockSentinel | undefined} */
let wakeLock;

/** @param {Aim} aim */
function show(aim) {
  const corner = (/** @type {boolean} */ isFound, /** @type {number} */ card) =>
    element("span", isFound ? "corner found" : "corner", isFound ? "✔" : String(card));
  byId("corners", HTMLElement).replaceChildren(...aim.corners.map(corner));
  byId("height", HTMLElement).textContent = aim.height ? { higher: "▲ Higher", lower: "▼ Lower" }[aim.height] : "";
  byId("words", HTMLElement).textContent = aim.words;
  if (!aim.is_right || !byId("tap", HTMLElement).hidden) {
    neededAt = Date.now();
  }
  document.body.classList.toggle("dim", Date.now() - neededAt > DIM_AFTER_MS);
}

/** @param {string} words */
function showTrouble(words) {
  show({ corners: [], height: null, words, is_right: false });
}

/** @param {"hidden" | "interrupted"} why */
function reportPause(why) {
  fetch(`pause?page=${page}&at=${Date.now()}&why=${why}`, { method: "POST", keepalive: true }).catch(() => {
    // The computer notices silence by itself.
  });
}

async function keepAwake() {
  if ("wakeLock" in navigator && wakeLock?.released !== false) {
    // Safari refuses until the page has been tapped.
    wakeLock = await navigator.wakeLock.request("screen").catch(() => undefined);
    byId("tap", HTMLElement).hidden = wakeLock !== undefined;
  }
}

function wake() {
  neededAt = Date.now();
  document.body.classList.remove("dim");
  void keepAwake();
}

/** @returns {MediaStreamTrack | undefined} */
function track() {
  return video.srcObject instanceof MediaStream ? video.srcObject.getVideoTracks()[0] : undefined;
}

/** @returns {Promise<boolean>} Whether there is a live picture. */
async function startCamera() {
  try {
    if (track()?.readyState !== "live") {
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED, audio: false });
    }
    if (video.paused) {
      await video.play();
    }
    if (!track()?.muted) {
      return video.readyState >= video.HAVE_CURRENT_DATA;
    }
    showTrouble("Another app has the camera. This carries on when it has finished.");
  } catch (error) {
    const isRefused = error instanceof DOMException && error.name === "NotAllowedError";
    showTrouble(
      isRefused
        ? "This page may not use the camera. Allow it in the browser's settings for this page, and reload."
        : "The camera does not start. Close any other app that uses it.",
    );
  }
  reportPause("interrupted");
  await sleep(RETRY_MS);
  return false;
}

/** @returns {Promise<boolean>} Whether the computer took it. */
async function sendPicture() {
  const taken = Date.now();
  canvas.width = video.videoWidth;
  canvas.height = video.videoHeight;
  canvas.getContext("2d", { alpha: false })?.drawImage(video, 0, 0);
  /** @type {Blob | null} */
  const body = await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
  try {
    const { signal } = giveUpAfter(LONGEST_POST_MS);
    const reply = await fetch(`frame?page=${page}&taken=${taken}`, { method: "POST", body, signal });
    if (reply.ok) {
      show(/** @type {Aim} */ (await reply.json()));
    } else {
      showTrouble(reply.status === 404 ? OUT_OF_DATE : await reply.text());
    }
    return reply.ok;
  } catch {
    showTrouble(UNREACHABLE);
    return false;
  }
}

async function film() {
  const motion = new Motion();
  let changedAt = 0;
  let sentAt = 0;
  for (;;) {
    const nextLook = sleep(LOOK_MS);
    // A hidden page's video may be frozen, which would pass for a still table.
    if (!document.hidden && (await startCamera())) {
      await keepAwake();
      const now = performance.now();
      if (motion.hasChanged(video) || sentAt === 0) {
        changedAt = now;
      }
      if (now - changedAt < SETTLING_MS || now - sentAt >= STILL_PAUSE_MS) {
        sentAt = (await sendPicture()) ? now : 0;
      }
      if (sentAt === 0) {
        await sleep(RETRY_MS);
      }
    } else {
      sentAt = 0;
    }
    await nextLook;
  }
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) {
    reportPause("hidden");
  }
});
window.addEventListener("pagehide", () => reportPause("hidden"));
document.querySelectorAll("video, main").forEach((part) => part.addEventListener("click", wake));
void film();

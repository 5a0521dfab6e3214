// Draws the small pictures that the window has too: counters, dice and signs.

import { element } from "./page.js";

/**
 * @typedef {object} Picture
 * @property {"counter" | "die" | "sign" | "ring"} kind
 * @property {string} name
 * @property {string} fill
 * @property {string} ink
 * @property {string} text
 * @property {[number, number][]} emblem Its corners, within a circle of radius 1.
 * @property {[number, number][]} pips Their places, from -1 to 1.
 * @property {number | null} portrait
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function shape(tag, attributes) {
  const made = /** @type {SVGElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  return made;
}

/**
 * @param {Picture} picture
 * @param {number} centre Down and to the right.
 * @param {number} radius
 * @returns {SVGElement[]}
 */
function disc({ fill, ink, emblem }, centre, radius) {
  const points = emblem.map((corner) => corner.map((part) => centre + part * radius * 0.6).join()).join(" ");
  return [
    shape("circle", { cx: centre, cy: centre, r: radius, fill, stroke: "#f5f6f8", "stroke-width": 3 }),
    shape("polygon", { points, fill: ink }),
  ];
}

/**
 * @param {Picture} picture
 * @returns {SVGElement[]}
 */
function shapesOf(picture) {
  const { fill, ink, text, portrait } = picture;
  const size = picture.kind === "sign" ? 80 : Math.min(60, 96 / [...text].length);
  const words = shape("text", { fill: ink, "font-size": size, "text-anchor": "middle", y: size * 0.35 });
  words.textContent = text;
  switch (picture.kind) {
    case "sign":
      return [words];
    case "ring":
      return [shape("circle", { r: 38, fill: "none", stroke: ink, "stroke-width": 10 })];
    case "die": {
      const pips = picture.pips.map(([x, y]) => shape("circle", { cx: x * 24, cy: y * 24, r: 9, fill: ink }));
      const side = { x: -45, y: -45, width: 90, height: 90, rx: 18, fill, stroke: "#f5f6f8", "stroke-width": 3 };
      return [shape("rect", side), ...pips, words];
    }
    case "counter": {
      if (text === "" && portrait === null) {
        return disc(picture, 0, 47);
      }
      const place = { x: -41, y: -41, width: 82, height: 82 };
      const face = portrait === null ? words : shape("image", { ...place, href: `portrait/${portrait}` });
      const badge = picture.emblem.length > 0 ? disc(picture, 31, 17) : [];
      return [...disc({ ...picture, emblem: [] }, 0, 47), face, ...badge];
    }
  }
}

/**
 * @param {Picture} picture
 * @returns {SVGElement}
 */
export function draw(picture) {
  const drawing = shape("svg", { viewBox: "-50 -50 100 100", class: "picture", role: "img", "aria-label": picture.name });
  drawing.append(...shapesOf(picture));
  return drawing;
}

/**
 * A chance as five dots, of which so many are full.
 * @param {number} chance
 * @param {string} words
 * @returns {HTMLElement}
 */
export function drawOdds(chance, words) {
  const full = element("span", "full", "●●●●●");
  full.style.width = `${chance * 100}%`;
  const dots = element("span", "dots", "○○○○○", full);
  dots.ariaHidden = "true";
  return element("span", "odds", words, dots);
}

// Draws a screen as the computer describes it. `Screen` in the runtime's remotes/screen.rs is the same thing.

import { byId, element } from "./page.js";
import { draw, drawOdds } from "./pictures.js";

/** @typedef {import("./pictures.js").Picture} Picture */
/** @typedef {"watching" | "table" | {seat: number}} Seating */

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {Picture[]} pictures
 * @property {[number, string] | null} odds
 * @property {string} remark
 * @property {boolean} is_advised
 * @property {boolean} is_tile Its picture says it all.
 * @property {string | null} command
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {Picture} picture
 * @property {number} score
 * @property {string} badges
 * @property {boolean} is_free
 */

/**
 * @typedef {object} Screen
 * @property {number} revision
 * @property {Seating} seating
 * @property {Player[]} players
 * @property {{words: string, picture: Picture} | null} turn
 * @property {string} prompt
 * @property {boolean} is_question
 * @property {Picture[]} pictures
 * @property {Picture | null} secret
 * @property {{label: string, dice: Picture[], words: string}[]} dice
 * @property {{glyph: string, words: string}[]} notes
 * @property {string[]} commentary
 * @property {Choice[]} choices
 * @property {Choice[]} tools
 * @property {number | null} largest_number
 * @property {boolean} can_tap
 */

/**
 * @typedef {object} Actions
 * @property {(command: string) => void} press
 * @property {(seating: Seating) => void} sit
 */

/** What each part was last drawn from. @type {Map<string, string>} */
const drawn = new Map();

/**
 * Leaves a part alone unless it has changed, since a button that is replaced under a finger loses the press.
 * @param {string} id
 * @param {unknown} from
 * @param {() => (Node | string)[]} contents
 */
function fill(id, from, contents) {
  const description = JSON.stringify(from);
  if (drawn.get(id) !== description) {
    drawn.set(id, description);
    const part = byId(id, HTMLElement);
    part.textContent = "";
    part.append(...contents());
    part.scrollTop = 0;
  }
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function words(text) {
  return element("bdi", "words", text);
}

/**
 * @param {string} label
 * @param {(Node | string)[]} contents
 * @param {(() => void) | null} action
 * @returns {HTMLButtonElement}
 */
function button(label, contents, action) {
  const made = element("button", "", ...contents);
  made.type = "button";
  made.ariaLabel = label;
  made.disabled = action === null;
  made.onclick = action;
  return made;
}

/**
 * @param {Choice} choice
 * @param {Actions} actions
 * @returns {HTMLButtonElement}
 */
function choiceButton({ label, pictures, odds, remark, is_advised, is_tile, command }, actions) {
  const text = words(label);
  text.append(element("small", "", remark));
  const contents = [...pictures.map(draw), ...(is_tile ? [] : [text]), ...(odds ? [drawOdds(...odds)] : [])];
  const made = button(label, contents, command === null ? null : () => actions.press(command));
  made.classList.toggle("advised", is_advised);
  made.classList.toggle("tile", is_tile);
  return made;
}

/**
 * @param {Screen} screen
 * @param {Actions} actions
 * @returns {HTMLElement[]}
 */
function chooser(screen, actions) {
  const seats = screen.players.map(({ name, picture, is_free }, seat) =>
    button(name, [draw(picture), words(name)], is_free ? () => actions.sit({ seat }) : null),
  );
  const other = (/** @type {string} */ glyph, /** @type {string} */ label, /** @type {Seating} */ seating) =>
    button(label, [element("span", "glyph", glyph), words(label)], () => actions.sit(seating));
  return [
    element("h1", "", "Who are you?"),
    ...seats,
    other("👥", "The whole table", "table"),
    other("👀", "Just watch", "watching"),
  ];
}

/**
 * @param {Screen} screen
 * @returns {HTMLElement[]}
 */
function details({ secret, notes, dice, players, commentary }) {
  const plate = (/** @type {Player} */ { picture, name, badges, score }) => {
    const text = words(name);
    text.append(element("small", "", badges));
    return element("div", "row player", draw(picture), text, element("b", "", String(score)));
  };
  return [
    ...(secret ? [element("div", "row secret", draw(secret), words("Only you can see this."))] : []),
    ...notes.map((note) => element("div", "row note", element("span", "glyph", note.glyph), words(note.words))),
    ...dice.map((hand) => element("div", "row dice", words(hand.label), ...hand.dice.map(draw), hand.words)),
    element("div", "players", ...players.map(plate)),
    ...commentary.map((line) => element("p", "commentary", words(line))),
  ];
}

/**
 * @param {Screen} screen
 * @param {boolean} isChoosing
 * @param {Actions} actions
 */
export function show(screen, isChoosing, actions) {
  const { seating, turn, players, pictures, choices, tools } = screen;
  const me = typeof seating === "object" ? players[seating.seat] : undefined;
  document.body.classList.toggle("watching", seating === "watching");
  document.body.classList.toggle("can-tap", screen.can_tap);
  const header = byId("turn", HTMLElement);
  header.style.background = turn?.picture.fill ?? "";
  header.style.color = turn?.picture.ink ?? "";
  fill("turn", turn, () => (turn ? [draw(turn.picture), words(turn.words)] : ["tablesight"]));
  fill("me", [seating, me?.picture], () => [me ? draw(me.picture) : seating === "table" ? "👥" : "👀"]);
  byId("me", HTMLElement).hidden = players.length === 0;

  byId("chooser", HTMLElement).hidden = !isChoosing;
  byId("game", HTMLElement).hidden = isChoosing;
  byId("controls", HTMLElement).hidden = isChoosing || tools.length === 0;
  fill("chooser", players, () => chooser(screen, actions));

  fill("pictures", pictures, () => pictures.map(draw));
  fill("prompt", screen.prompt, () => [screen.prompt]);
  byId("prompt", HTMLElement).classList.toggle("question", screen.is_question);
  fill("details", screen, () => details(screen));
  fill("choices", choices, () => choices.map((choice) => choiceButton(choice, actions)));
  fill("tools", tools, () => tools.map((tool) => choiceButton(tool, actions)));
  byId("number", HTMLElement).hidden = screen.largest_number === null;
  byId("typed", HTMLInputElement).max = String(screen.largest_number ?? 1);
}

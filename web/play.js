// The page of `flipstone serve`. It holds the game, and asks the server for each position.
/* global append, Board */

/**
 * @typedef {object} Position
 * @property {string} game
 * @property {number} size
 * @property {string} board
 * @property {string[]} legal
 * @property {string[]} forbidden The cells that Renju keeps black from.
 * @property {string[]} moves
 * @property {Record<string, number>} values
 * @property {number} [margin] Black's, once the game is over.
 */

const REFRESH_MS = 3000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
function part(tag, id) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (document.querySelector(`${tag}#${id}`));
}

const player = part("select", "player");
const level = part("select", "level");
const colour = part("select", "colour");
const showsValues = part("input", "values");
const passButton = part("button", "pass");
const undoButton = part("button", "undo");
const statusLine = part("output", "status");
const boardRoot = part("div", "board");

/** @type {Position | undefined} */
let position;
/** @type {Board | undefined} */
let board;
/**
 * The length of the game at each of the user's earlier turns.
 * @type {number[]}
 */
let turns = [];
/** The requests for the next position, while they are under way. */
let pending = new AbortController();

/**
 * @param {string} route
 * @param {RequestInit} [options]
 */
async function ask(route, options) {
  const response = await fetch(`/api/${route}`, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {unknown} error */
function complain(error) {
  statusLine.value = `${error}. Is flipstone serve still running?`;
}

/** @param {Position} now */
function isUsersTurn(now) {
  return now.margin === undefined && now.board.endsWith(colour.value);
}

/** @param {Position} now */
function describe(now) {
  const count = (/** @type {string} */ stone) => now.board.slice(0, -1).split(stone).length - 1;
  const discs = now.game === "reversi" ? ` Black ${count("X")}, white ${count("O")}.` : "";
  if (now.margin === 0) return `Game over: a draw.${discs}`;
  if (now.margin !== undefined) {
    const hasWon = now.margin > 0 === (colour.value === "X");
    return `Game over: you ${hasWon ? "win" : "lose"}.${discs}`;
  }
  if (!isUsersTurn(now)) return `Thinking…${discs}`;
  const last = now.moves.at(-1);
  const reply = last === "pass" ? "The network passes. " : last ? `The network plays ${last}. ` : "";
  return reply + (now.legal[0] === "pass" ? "You must pass." : "Your move.") + discs;
}

function draw() {
  if (!position) return;
  if (board?.size !== position.size) board = new Board(boardRoot, position, play);
  const legal = isUsersTurn(position) ? position.legal : [];
  const values = legal.length > 0 && showsValues.checked ? position.values : {};
  const forbidden = isUsersTurn(position) ? position.forbidden : [];
  board.show({ board: position.board, last: position.moves.at(-1), legal, values, forbidden });
  passButton.disabled = !legal.includes("pass");
  undoButton.disabled = turns.length === 0;
  statusLine.value = describe(position);
  part("p", "moves").textContent = position.moves.join(" ");
}

/**
 * Shows the position after these moves, and then the network's reply if it is to move.
 * @param {string[]} moves
 */
async function go(moves) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const fetchPosition = async (/** @type {string | undefined} */ replyLevel) => {
    const request = { player: player.value, moves: moves.join(" "), level: replyLevel };
    const response = await ask("position", { method: "POST", body: JSON.stringify(request), signal });
    const now = /** @type {Position} */ (await response.json());
    position = now;
    draw();
    return now;
  };
  boardRoot.ariaBusy = "true";
  try {
    const now = await fetchPosition(undefined);
    if (now.margin === undefined && !isUsersTurn(now)) {
      await fetchPosition(String(level.selectedIndex + 1));
    }
  } catch (error) {
    if (signal.aborted) return;
    complain(error);
  }
  boardRoot.ariaBusy = "false";
}

/** @param {string} move */
function play(move) {
  if (boardRoot.ariaBusy === "true") return;
  if (!position || !isUsersTurn(position) || !position.legal.includes(move)) return;
  turns.push(position.moves.length);
  go([...position.moves, move]);
}

function startGame() {
  turns = [];
  go([]);
}

async function loadChoices() {
  /** @type {{players: string[], levels: string[], level: number, hasRuns: boolean}} */
  const choices = await (await ask("choices")).json();
  // A running job adds checkpoints.
  const known = new Set(Array.from(player.options, (option) => option.value));
  for (const name of choices.players) {
    if (!known.has(name)) append(player, "option", name).value = name;
  }
  return choices;
}

async function watchRuns() {
  try {
    part("div", "curves").innerHTML = await (await ask("curves")).text();
    await loadChoices();
  } catch (error) {
    complain(error);
  }
  setTimeout(watchRuns, REFRESH_MS);
}

async function start() {
  const choices = await loadChoices();
  choices.levels.forEach((name, index) => append(level, "option", `${index + 1}: ${name}`));
  level.selectedIndex = choices.level - 1;
  player.onchange = colour.onchange = part("button", "new").onclick = startGame;
  showsValues.onchange = draw;
  passButton.onclick = () => {
    play("pass");
    board?.cells.find((cell) => cell.tabIndex === 0)?.focus();
  };
  undoButton.onclick = () => go(position?.moves.slice(0, turns.pop()) ?? []);
  startGame();
  if (choices.hasRuns) watchRuns();
}

start().catch(complain);

// Steps through the games of a report.
/* global append, Board */

/**
 * @typedef {object} SampleGame
 * @property {string} title
 * @property {string} game
 * @property {number} size
 * @property {string[]} moves
 * @property {string[]} boards
 * @property {{text: string, advice: string}[]} [remarks] A review's, on each move.
 */

/** @param {HTMLElement} root */
function makeViewer(root) {
  /** @type {SampleGame[]} */
  const games = JSON.parse(root.dataset.games ?? "[]");
  const choice = append(root, "select");
  choice.ariaLabel = "Game";
  for (const game of games) append(choice, "option", game.title);
  choice.hidden = games.length === 1;
  const board = new Board(append(root, "div"), games[0]);
  const controls = append(root, "div");
  controls.className = "controls";
  const back = append(controls, "button", "Back");
  const slider = Object.assign(append(controls, "input"), { type: "range", ariaLabel: "Move" });
  const next = append(controls, "button", "Next");
  const caption = append(root, "output");

  /** @param {number} wanted */
  function go(wanted) {
    const { moves, boards, remarks } = games[choice.selectedIndex];
    const ply = Math.max(0, Math.min(moves.length, wanted));
    slider.max = String(moves.length);
    slider.value = String(ply);
    const remark = remarks?.[ply - 1];
    board.show({ board: boards[ply], last: moves[ply - 1], advice: remark?.advice });
    caption.value =
      remark?.text || (ply === 0 ? "The start" : `Move ${ply} of ${moves.length}: ${moves[ply - 1]}`);
  }

  back.onclick = () => go(slider.valueAsNumber - 1);
  next.onclick = () => go(slider.valueAsNumber + 1);
  slider.oninput = () => go(slider.valueAsNumber);
  choice.onchange = () => go(0);
  for (const link of document.links) {
    if (link.hash.startsWith("#ply-")) link.onclick = () => go(Number(link.hash.slice(5)));
  }
  go(Infinity);
}

for (const root of document.querySelectorAll("div")) {
  if (root.className === "viewer") makeViewer(root);
}

// Steps through the sample games of a report.
/* global append, Board */

/** @typedef {{title: string, game: string, size: number, moves: string[], boards: string[]}} SampleGame */

/** @param {HTMLElement} root */
function makeViewer(root) {
  /** @type {SampleGame[]} */
  const games = JSON.parse(root.dataset.games ?? "[]");
  const choice = append(root, "select");
  choice.ariaLabel = "Game";
  for (const game of games) append(choice, "option", game.title);
  const board = new Board(append(root, "div"), games[0]);
  const controls = append(root, "div");
  controls.className = "controls";
  const back = append(controls, "button", "Back");
  const slider = Object.assign(append(controls, "input"), { type: "range", ariaLabel: "Move" });
  const next = append(controls, "button", "Next");
  const caption = append(root, "output");

  /** @param {number} wanted */
  function go(wanted) {
    const { moves, boards } = games[choice.selectedIndex];
    const ply = Math.max(0, Math.min(moves.length, wanted));
    slider.max = String(moves.length);
    slider.value = String(ply);
    board.show({ board: boards[ply], last: moves[ply - 1] });
    caption.value = ply === 0 ? "The start" : `Move ${ply} of ${moves.length}: ${moves[ply - 1]}`;
  }

  back.onclick = () => go(slider.valueAsNumber - 1);
  next.onclick = () => go(slider.valueAsNumber + 1);
  slider.oninput = () => go(slider.valueAsNumber);
  choice.onchange = () => go(0);
  go(Infinity);
}

for (const root of document.querySelectorAll("div")) {
  if (root.className === "viewer") makeViewer(root);
}

// The report and the page, in Chromium. SCREENSHOTS names a folder to keep pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const FLIPSTONE = join(import.meta.dirname, "../../build/bin/flipstone");
const RUN = `<script>alert("x")<img src=x onerror=alert(1)>`;
const folder = mkdtempSync(join(tmpdir(), "flipstone-"));

/** @type {Browser} */ let browser;
/** @type {Page} */ let page;
/** @type {import("node:child_process").ChildProcess} */ let server;
/** @type {string[]} */ let errors;
let address = "";

/** @param {string[]} words */
function flipstone(...words) {
  return execFileSync(FLIPSTONE, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** @param {number} generations */
function train(generations) {
  flipstone("train", "smoke-reversi", "--out", RUN, "--set", `generations=${generations}`);
}

/** @param {string} name */
async function look(name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const keep = process.env.SCREENSHOTS;
  if (keep) await page.screenshot({ path: join(keep, `${name}.png`), fullPage: true });
}

/** Waits for the user's turn or the end, and returns the status line. */
async function settled() {
  await page.locator("#board[aria-busy=false]").waitFor();
  return page.innerText("#status");
}

/**
 * @param {string} player
 * @param {number} level
 */
async function sitDown(player, level) {
  await page.goto(address);
  await settled();
  await page.selectOption("#level", { index: level - 1 });
  await page.selectOption("#player", player);
  await settled();
}

before(async () => {
  train(3);
  server = spawn(FLIPSTONE, ["serve", RUN, "--port", "0"], { cwd: folder });
  address = String(await once(server.stdout, "data")).trim();
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

beforeEach(async () => {
  errors = [];
  page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => errors.push(dialog.message()));
  page.on("request", (asked) => {
    if (!asked.url().startsWith(address) && !asked.isNavigationRequest()) errors.push(asked.url());
  });
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(errors, []);
});

test("a whole game of Reversi by mouse, with a pass", async () => {
  await sitDown("reversi-pattern", 3);
  await page.check("#values");
  let passes = 0;
  for (let turn = 0; !(await settled()).startsWith("Game over"); ++turn) {
    if (turn === 10) await look("reversi");
    const mustPass = await page.isEnabled("#pass");
    passes += Number(mustPass);
    if (mustPass) {
      await page.click("#pass");
    } else {
      // The worst move of each turn soon leaves none.
      const values = (await page.locator(".legal").allInnerTexts()).map(Number);
      await page.locator(".legal").nth(values.indexOf(Math.min(...values))).click();
    }
  }
  assert.ok(passes > 0);
  assert.match(await settled(), /you lose/);
});

test("a whole game of Gomoku by keyboard, at phone width", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await sitDown("gomoku", 3);
  await page.focus("#board [tabindex='0']");
  for (let step = 0; step < 100 && !(await settled()).startsWith("Game over"); ++step) {
    await page.keyboard.press("Enter");
    await page.keyboard.press(["ArrowLeft", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight"][step % 5]);
  }
  assert.match(await page.innerText("#moves"), /^h8 /);
  assert.match(await settled(), /you lose/);
  await page.click("#undo");
  await settled();
  await page.check("#values");
  await look("gomoku-phone");
});

test("under Renju a forbidden cell is marked, and cannot be played", async () => {
  // The network would not let black get this far, so the first request is given the moves.
  const moves = "f8 a1 g8 c1 h6 e1 h7 g1";
  await sitDown("gomoku, under renju", 3);
  await page.route(
    "**/api/position",
    (route) => route.continue({ postData: JSON.stringify({ ...route.request().postDataJSON(), moves }) }),
    { times: 1 },
  );
  await page.click("#new");
  await page.locator(".forbidden").click();
  assert.equal(await page.getAttribute(".forbidden", "data-move"), "h8");
  await settled();
  assert.equal(await page.innerText("#moves"), moves);
  await look("renju");
});

test("a review's turning point leads to its position and its best move", async () => {
  flipstone("review", "--player", "gomoku,depth=4", "--moves", "h8 c3 i8 c4 h9 c5 o15 c6", "--out", "review.html");
  await page.goto(pathToFileURL(join(folder, "review.html")).href);
  await page.getByRole("link", { name: /^7\. black plays o15/ }).click();
  assert.equal(await page.locator(".black, .white").count(), 7);
  assert.match(await page.getAttribute(".best", "data-move"), /^c[26]$/);
  await look("review");
});

test("taking back a move as white, against a checkpoint", async () => {
  await sitDown(`${RUN}: generation 2`, 1);
  await page.selectOption("#colour", "O");
  await settled();
  const first = await page.innerText("#moves");
  assert.match(first, /^[a-h][1-8]$/);
  await page.locator(".legal").first().click();
  await settled();
  assert.equal(await page.locator("#board :is(.black, .white)").count(), 7);
  await page.click("#undo");
  await settled();
  assert.equal(await page.innerText("#moves"), first);
  assert.ok(await page.isDisabled("#undo"));
});

test("the curves and the checkpoints follow a run", async () => {
  await page.goto(address);
  await page.locator("#curves svg").first().waitFor();
  assert.equal(await page.locator("#curves th", { hasText: RUN }).count(), 1);
  train(5);
  await page.locator("#curves td", { hasText: /^5$/ }).waitFor();
  await page.locator("option", { hasText: "generation 5" }).waitFor({ state: "attached" });
});

test("a run's report steps through a whole game", async () => {
  await page.goto(pathToFileURL(join(folder, RUN, "report.html")).href);
  assert.equal(await page.innerText("h1"), `Run ${RUN}`);
  await look("run-report");
  await page.selectOption(".viewer select", { index: 1 });
  assert.equal(await page.locator(".black, .white").count(), 4);
  const length = Number(await page.getAttribute(".viewer input", "max"));
  for (let ply = 0; ply < length; ++ply) await page.getByRole("button", { name: "Next" }).click();
  assert.match(await page.innerText(".viewer output"), new RegExp(`Move ${length} of ${length}`));
  assert.ok((await page.locator(".black, .white").count()) > 12);
});

test("an arena's report keeps a name as text, at phone width", async () => {
  const name = "</div><script>alert(1)</script>=cmd()";
  const match = ["--candidate", `gomoku,depth=2,name=${name}`, "--opponent", "greedy"];
  flipstone("arena", ...match, "--sprt", "0,50", "--report", "arena.html");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(pathToFileURL(join(folder, "arena.html")).href);
  assert.ok((await page.locator("th", { hasText: name }).count()) >= 2);
  assert.match(await page.locator("svg").textContent(), /LLR/);
  assert.ok((await page.locator(".gomoku :is(.black, .white)").count()) >= 9);
  await look("arena-report");
});

test("the server answers only its own page, and only for its own players", async () => {
  const ask = async (/** @type {string} */ player, headers = {}) => {
    const asked = request(`${address}api/position`, { method: "POST", headers });
    const [response] = await once(asked.end(JSON.stringify({ player, moves: "f5" })), "response");
    return response.resume().statusCode;
  };
  assert.equal(await ask("reversi"), 200);
  assert.equal(await ask("reversi", { Host: "example.org" }), 403);
  assert.equal(await ask("reversi", { Origin: "http://example.org" }), 403);
  assert.equal(await ask(join(folder, RUN, "best.safetensors")), 400);
  assert.equal(await ask("gtp:true"), 400);
});

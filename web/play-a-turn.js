// Plays web/dist in headless Chromium, by touch, on a desktop and on phones, and checks the picture.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

const isBlue = (red, green, blue) => red < 70 && green < 130 && blue > 170;
const isGold = (red, green, blue) => red > 215 && green > 170 && green < 235 && blue < 130;

// The centre of a tile of the first scenario, in a window of 1280×720.
const tile = (x, y) => ({ x: 528 + (x - 8) * 55.8, y: 350 + (y - 4.5) * 55.8 });
const nextTurn = ({ width, height }) => ({ x: width - 40, y: height - 32 });
const continueButton = { x: 640, y: 362 };

const levelsBeforeTheFerry = [
  "The Marches", "The King's Road", "The Footbridge", "The Muster", "The Undercroft", "The Six Ways", "The Skerries", "The Long Haul",
  "The Narrows", "Round the World", "The Terraces", "The Abbey Lands", "The Mistwood", "The Blind Moor", "The Hollow Way", "The Water Meadows",
];

// A phone held upright, and its buttons.
const phone = { width: 390, height: 844 };
const play = { x: 150, y: 808 };
const continueOnPhone = { x: 250, y: 421 };

const server = createServer(sirv(`${import.meta.dirname}/dist`)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const errors = [];
let page;

// A new browser profile, with these files in its storage, on the day of a known puzzle.
async function visit(viewport, options = {}, files = {}, fragment = "") {
  await page?.context().close();
  const origin = `http://127.0.0.1:${server.address().port}`;
  const localStorage = Object.entries(files).map(([name, value]) => ({ name: `marchland/${name}`, value }));
  const storageState = { cookies: [], origins: [{ origin, localStorage }] };
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport, hasTouch: true, storageState, permissions, ...options });
  await context.addInitScript(() => {
    const shift = new Date(2026, 11, 29, 12) - Date.now();
    window.Date = class extends Date {
      constructor(...parts) {
        super(...(parts.length ? parts : [Date.now() + shift]));
      }
    };
  });
  await openTab(context, fragment);
}

async function openTab(context, fragment = "") {
  page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`http://127.0.0.1:${server.address().port}/${fragment}`);
  return page;
}

async function waitFor(what, isColor, { x, y }) {
  for (let tries = 0; tries < 120 && errors.length === 0; tries++) {
    const clip = { x: x - 20, y: y - 20, width: 40, height: 40 };
    const { data } = PNG.sync.read(await page.screenshot({ clip, scale: "css" }));
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += isColor(data[at], data[at + 1], data[at + 2]);
    if (count > 100) return console.log(`ok: ${what}`);
    await sleep(500);
  }
  assert.fail(`not seen: ${what}\n${errors.join("\n")}`);
}

const tap = ({ x, y }) => page.touchscreen.tap(x, y);
async function tapEach(...places) {
  for (const place of places) {
    await tap(place);
    await sleep(1500);
  }
}
const press = async (key) => (await page.keyboard.press(key), sleep(600));

// Waits for a stored file whose name begins so, and that has this text.
async function stored(name, text) {
  const unpacked = (value) => inflateSync(Buffer.from(value.split("\0")[1] ?? "", "base64url")).toString();
  for (let tries = 0; tries < 300; tries++) {
    const files = await page.evaluate(() => Object.entries(localStorage));
    if (files.some(([key, value]) => key.startsWith(`marchland/${name}`) && unpacked(value).includes(text))) return;
    await sleep(200);
  }
  assert.fail(`not stored in ${name}: ${text}\n${errors.join("\n")}`);
}

// Works the menu by keyboard, down to a line of "Save or open".
async function chooseInFiles(line) {
  for (const key of ["Escape", ...Array(3).fill("ArrowDown"), "Enter", ...Array(line).fill("ArrowDown"), "Enter"]) await press(key);
}

async function downloadAndOpen() {
  await visit({ width: 1280, height: 720 });
  await waitFor("Scout on its tile", isBlue, tile(2, 4));
  await tap(tile(3, 0));
  await press("Space");
  const [download] = await Promise.all([page.waitForEvent("download"), chooseInFiles(1)]);
  await press("Space");
  await waitFor("a turn by keyboard, after the download", isBlue, tile(3, 0));

  const file = { name: "game.ron", mimeType: "text/plain", buffer: readFileSync(await download.path()) };
  await visit({ width: 1280, height: 720 });
  await waitFor("another browser", isBlue, tile(2, 4));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), chooseInFiles(2)]);
  await chooser.setFiles(file);
  await waitFor("the downloaded game, opened", isBlue, tile(2, 2));
  await press("Space");
  await waitFor("a turn by keyboard, after the opening", isBlue, tile(3, 0));
}

async function openACode() {
  const code = readFileSync(`${import.meta.dirname}/../tests/formats/v4/level-code.txt`, "utf8").trim();
  const size = { width: 1280, height: 720 };
  await visit(size, {}, {}, `#${code}`);
  await waitFor("a level from the address", isGold, nextTurn(size));
  await tap(nextTurn(size));
  await stored("autosave", "Roads cost a third");
}

// Opens a level on a phone, as the first without a star or by a link, and closes its briefing.
async function openOnPhone(starred, options = {}, fragment = "") {
  const marks = `{${starred.map((name) => `"${name}": Star`)}}`;
  await visit(phone, { isMobile: true, ...options }, { "marks.ron": marks }, fragment);
  await waitFor("the briefing", isGold, play);
  // Next Turn lies under the briefing's button, and may be drawn first.
  await sleep(2000);
  await tapEach(play);
}

async function winAndShareTheDaysPuzzle() {
  await openOnPhone([], { reducedMotion: "reduce" }, "#2026-12-29");
  const at = (x, y) => ({ x: 35 + 40 * x, y: 160 + 40 * y });
  await tapEach(at(0, 6), at(6, 4), nextTurn(phone), at(0, 2), at(7, 1), nextTurn(phone));
  await stored("autosave", "turns_played: 2");
  await page.reload();
  await waitFor("the offer to continue, on a phone", isGold, continueOnPhone);
  await tapEach(continueOnPhone, at(4, 5), at(8, 7), nextTurn(phone), nextTurn(phone));
  await stored("records.ron", 'Puzzle of 29 Dec 2026", level');

  const share = { x: 100, y: 720 };
  const result = /29 Dec 2026\n4 turns: on par\. ★\nWon at the first try\. 1 day in a row\.\nhttp:.*#2026-12-29$/;
  await sleep(1500);
  await tapEach(share);
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), result);
  await page.evaluate(() => void (navigator.share = async ({ text }) => void (window.shared = text)));
  await tapEach(share);
  assert.match(await page.evaluate(() => window.shared), result);
  await page.evaluate(() => void (navigator.share = navigator.clipboard.writeText = () => Promise.reject(new Error("refused"))));
  await tapEach(share);
  assert.match(await page.getByLabel("copy it by hand").inputValue(), result);
  console.log("ok: the day's puzzle won through a reload, and copied, shared and shown");
}

async function boardPickAndLand() {
  await openOnPhone(levelsBeforeTheFerry);
  const at = (x, y) => ({ x: 20 + 40 * x, y: 140 + 40 * y });
  const [abbot, ferry, board, undo] = [at(5, 3), at(6, 2), { x: 162, y: 656 }, { x: 305, y: 22 }];
  await tapEach(abbot, board, nextTurn(phone));
  await stored("autosave", "(at:(6,2),aboard:Some(3))");
  await tapEach(ferry, ferry, at(4, 3));
  await stored("autosave", "aboard:Some(3),order:Some((stops:[(at:(4,3))]");
  await tapEach(undo, ferry, at(4, 5), nextTurn(phone));
  await waitFor("a passenger boarded, picked and landed by touch", isBlue, at(4, 5));
}

async function onDesktop() {
  await visit({ width: 1280, height: 720 });
  await waitFor("Scout on its tile", isBlue, tile(2, 4));
  await tap(tile(3, 0));
  await waitFor("the route, after a tap", isGold, tile(2, 3));
  await tap(nextTurn(page.viewportSize()));
  await waitFor("Scout two tiles on, after Next Turn", isBlue, tile(2, 2));
  await page.waitForFunction("speakers[0]?.state === 'running'", null, { polling: 200 });

  await page.keyboard.press("Control+s");
  await stored("save.ron", "turns_played: 1");
  await page.keyboard.press("Space");
  await stored("autosave", "turns_played: 2");
  await page.evaluate(() => addEventListener("keydown", (event) => (window.lastKey = event), true));
  for (const key of ["F5", "Control+l"]) {
    await page.keyboard.press(key);
    assert(await page.evaluate(() => !window.lastKey?.defaultPrevented), `the page swallows ${key}`);
  }

  await page.reload();
  await waitFor("the offer to continue, after a reload", isGold, continueButton);
  await tap(continueButton);
  await waitFor("the board as it last stood", isBlue, tile(3, 0));
  await page.keyboard.press("F9");
  await waitFor("the saved game, loaded", isBlue, tile(2, 2));

  await page.mouse.move(tile(8, 5).x, tile(8, 5).y);
  await page.mouse.down();
  await page.mouse.move(tile(12, 5).x, tile(12, 5).y, { steps: 4 });
  await page.mouse.up();
  await waitFor("the view moved by a drag", isBlue, tile(6, 2));

  await page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await page.getByText("taken the graphics away").waitFor();
}

async function onPhone(width, height) {
  await visit({ width, height }, { isMobile: true });
  await page.locator("#loading").waitFor({ state: "detached", timeout: 60_000 });
  await sleep(3000);
  // This closes the level's briefing.
  await press("Escape");
  await waitFor(`Next Turn at ${width}×${height}`, isGold, nextTurn({ width, height }));
  await tap(nextTurn({ width, height }));
  await stored("autosave", "turns_played: 1");
}

async function inTwoTabs() {
  const size = { width: 800, height: 600 };
  await visit(size);
  const tabs = [page, await openTab(page.context())];
  for (const [index, tab] of tabs.entries()) {
    await (page = tab).bringToFront();
    await waitFor(`tab ${index + 1}`, isGold, nextTurn(size));
    for (let turn = 0; turn <= index; turn++) await tap(nextTurn(size));
    await stored("autosave", `turns_played: ${index + 1}`);
    await page.keyboard.press("Control+s");
    await stored("save.ron", "turns_played: 1");
  }
  await waitFor("the question before a save over the other tab's game", isGold, { x: 400, y: 315 });
  await stored("save.ron", "turns_played: 1");
  await stored("autosave", "turns_played: 1");
}

// On a screen of three pixels to the point, as Chromium emulates one.
async function winTheMuster() {
  await openOnPhone(levelsBeforeTheFerry.slice(0, 3), { deviceScaleFactor: 3 });
  const [all, signOfFlag, village] = [{ x: 155, y: 700 }, { x: 377, y: 280 }, { x: 195, y: 280 }];
  await tapEach(all, signOfFlag, village);
  for (let turn = 1; turn <= 4; turn++) await tap(nextTurn(phone));
  await stored("records.ron", "best: Some(4), star: true");
  console.log("ok: The Muster won in par by touch");
}

try {
  await winTheMuster();
  await onDesktop();
  await downloadAndOpen();
  await openACode();
  await winAndShareTheDaysPuzzle();
  await boardPickAndLand();
  await inTwoTabs();
  for (const size of [[802, 293], [800, 280], [360, 640], [390, 720]]) await onPhone(...size);
  assert.deepEqual(errors, []);
} finally {
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await browser.close();
  server.close();
}

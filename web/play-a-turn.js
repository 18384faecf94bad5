// Plays web/dist in headless Chromium, by touch, on a desktop and on phones, and checks the picture.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

const isBlue = (red, green, blue) => red < 70 && green < 130 && blue > 170;
const isGold = (red, green, blue) => red > 215 && green > 170 && green < 235 && blue < 130;

// The centre of a tile of the first scenario, in a window of 1280×720.
const tile = (x, y) => ({ x: 528 + (x - 8) * 55.8, y: 350 + (y - 4.5) * 55.8 });
const nextTurn = ({ width, height }) => ({ x: width - 40, y: height - 32 });
const continueButton = { x: 528, y: 625 };

const server = createServer(sirv(`${import.meta.dirname}/dist`)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const errors = [];
let page;

async function visit(viewport, isMobile) {
  await page?.close();
  page = await browser.newPage({ viewport, isMobile, hasTouch: true });
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
}

async function waitFor(what, isColor, { x, y }) {
  for (let tries = 0; tries < 120 && errors.length === 0; tries++) {
    const clip = { x: x - 20, y: y - 20, width: 40, height: 40 };
    const { data } = PNG.sync.read(await page.screenshot({ clip }));
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += isColor(data[at], data[at + 1], data[at + 2]);
    if (count > 100) return console.log(`ok: ${what}`);
    await sleep(500);
  }
  assert.fail(`not seen: ${what}\n${errors.join("\n")}`);
}

const tap = ({ x, y }) => page.touchscreen.tap(x, y);
const stored = (name, text) =>
  page.waitForFunction(([name, text]) => localStorage.getItem(`marchland/${name}`)?.includes(text), [name, text]);

async function onDesktop() {
  await visit({ width: 1280, height: 720 }, false);
  await waitFor("Scout on its tile", isBlue, tile(2, 4));
  await tap(tile(3, 0));
  await waitFor("the route, after a tap", isGold, tile(2, 3));
  await tap(nextTurn(page.viewportSize()));
  await waitFor("Scout two tiles on, after Next Turn", isBlue, tile(2, 2));

  await page.keyboard.press("Control+s");
  await stored("save.ron", "turns_played: 1");
  await page.keyboard.press("Space");
  await stored("autosave.ron", "turns_played: 2");
  await page.evaluate(() => addEventListener("keydown", (event) => (window.lastKey = event), true));
  for (const key of ["F5", "Control+l"]) {
    await page.keyboard.press(key);
    assert(await page.evaluate(() => !window.lastKey?.defaultPrevented), `the page swallows ${key}`);
  }

  await page.reload();
  await waitFor("Scout back at the start, after a reload", isBlue, tile(2, 4));
  await page.keyboard.press("Space");
  await waitFor("the offer to continue", isGold, continueButton);
  await tap(continueButton);
  await waitFor("the board as it last stood", isBlue, tile(3, 0));
  await page.keyboard.press("F9");
  await sleep(1000);
  await page.keyboard.press("Enter");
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
  await visit({ width, height }, true);
  await waitFor(`Next Turn at ${width}×${height}`, isGold, nextTurn({ width, height }));
  await tap(nextTurn({ width, height }));
  await stored("autosave.ron", "turns_played: 1");
}

try {
  await onDesktop();
  for (const size of [[802, 293], [800, 280], [360, 640], [390, 720]]) await onPhone(...size);
  assert.deepEqual(errors, []);
} finally {
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await browser.close();
  server.close();
}

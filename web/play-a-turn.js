// Plays a turn of web/dist in headless Chromium, by touch, and checks the picture.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

const isBlue = (red, green, blue) => red < 70 && green < 130 && blue > 170;
const isGold = (red, green, blue) => red > 235 && green > 190 && green < 235 && blue < 130;

// The centre of a tile of the first scenario, in a window of 1280×720.
const tile = (x, y) => ({ x: 528 + (x - 8) * 56.7, y: 351 + (y - 4.5) * 56.7 });
const nextTurn = { x: 1168, y: 688 };

const server = createServer(sirv(`${import.meta.dirname}/dist`)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, hasTouch: true });
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));

async function waitFor(what, isColor, { x, y }) {
  for (let tries = 0; tries < 60 && errors.length === 0; tries++) {
    const clip = { x: x - 20, y: y - 20, width: 40, height: 40 };
    const { data } = PNG.sync.read(await page.screenshot({ clip }));
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += isColor(data[at], data[at + 1], data[at + 2]);
    if (count > 100) return console.log(`ok: ${what}`);
    await sleep(500);
  }
  assert.fail(`not seen: ${what}\n${errors.join("\n")}`);
}

try {
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await waitFor("Scout on its tile", isBlue, tile(2, 4));

  await page.touchscreen.tap(tile(2, 0).x + 57, tile(2, 0).y);
  await waitFor("the route, after a tap", isGold, tile(2, 3));

  await page.touchscreen.tap(nextTurn.x, nextTurn.y);
  await waitFor("Scout two tiles on, after Next Turn", isBlue, tile(2, 2));

  await page.keyboard.press("F5");
  await page.waitForFunction(() => localStorage.getItem("marchland/save.ron"));
  await page.reload();
  await waitFor("Scout back at the start, after a reload", isBlue, tile(2, 4));
  await page.keyboard.press("F9");
  await waitFor("the saved game, loaded", isBlue, tile(2, 2));

  await page.mouse.move(tile(8, 5).x, tile(8, 5).y);
  await page.mouse.down();
  await page.mouse.move(tile(12, 5).x, tile(12, 5).y, { steps: 4 });
  await page.mouse.up();
  await waitFor("the view moved by a drag", isBlue, tile(6, 2));
  assert.deepEqual(errors, []);
} finally {
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await browser.close();
  server.close();
}

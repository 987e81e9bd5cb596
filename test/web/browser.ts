import { cpSync, existsSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import axe from "axe-core";
import { execa } from "execa";
import { chromium } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";
import { built } from "../support/scratch.js";

const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 390, height: 844 };

/** Lays this run's bundle and a fresh page out as a package, so that the daemon serves that page and not dist/. */
export async function buildPackage() {
  const root = mkdtempSync(resolve(".test-build-web-"));
  cpSync(built("."), join(root, "dist"), { recursive: true });
  const { files } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of ["package.json", ...files]) if (name !== "dist") symlinkSync(resolve(name), join(root, name));
  await execa("vite", ["build", "web", "--outDir", join(root, "dist/web")], {
    preferLocal: true,
    env: { NODE_ENV: "production" },
  });
  vi.stubEnv("THE_LOOP_TEST_BUILD", join(root, "dist"));
  return root;
}

let browser;

/** Starts the browser that `visit` uses, and gives the function that closes it. */
export async function launchChromium(env) {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("These tests need chromium on PATH.");
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((part) => `--disable-${part}`);
  browser = await chromium.launch({ executablePath, env, args: ["--no-first-run", ...quiet] });
  return () => browser.close();
}

/** A new visitor. The test fails if the dashboard throws, breaks its content security policy or asks anything of another site. */
export async function visit(link) {
  const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" });
  context.setDefaultTimeout(60_000);
  // Without its ten-second poll, only the event stream can keep the page in step.
  await context.addInitScript(() => {
    const every = setInterval;
    globalThis.setInterval = (run, ms) => (ms === 10_000 ? 0 : every(run, ms));
  });
  const page = await context.newPage();
  const { origin } = new URL(link);
  const faults = [];
  const note = (fault) => page.url().startsWith(origin) && faults.push(fault);
  page.on("pageerror", (error) => note(error.message));
  page.on("console", (line) => /Content Security Policy/i.test(line.text()) && note(line.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(origin) || request.isNavigationRequest() || note(request.url()),
  );
  onTestFinished(async ({ task }) => {
    if (task.result.state === "fail") console.error(`The page showed:\n${await page.locator("body").innerText()}`);
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

const LOOKS = [
  ["light", PHONE],
  ["dark", DESKTOP],
  ["dark", PHONE],
  ["light", DESKTOP],
] as const;

/**
 * Runs axe on what the page shows: light at desktop width, and dark on a phone, where nothing may scroll sideways.
 * With SCREENSHOTS set to a folder, it takes both themes at both widths, and saves a picture of each.
 */
export async function inspect(page, name) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of process.env.SCREENSHOTS ? LOOKS : LOOKS.slice(2)) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await page.locator(".loading, [aria-busy=true]").first().waitFor({ state: "detached" });
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        fullPage: true,
        path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${viewport.width}.png`),
      });
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found, `${name}, ${colorScheme}`).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
  }
}

// The stories are in one test file so that they share one build of the page and one browser.
import { rmSync } from "node:fs";
import { beforeAll } from "vitest";
import { scratch } from "../support/scratch.js";
import { buildPackage, launchChromium } from "./browser.js";
import "./stories/basics.js";
import "./stories/answers.js";
import "./stories/review.js";
import "./stories/finding-things.js";
import "./stories/outages.js";
import "./stories/team.js";

beforeAll(async () => {
  const box = scratch({ keep: true });
  const root = await buildPackage();
  const closeBrowser = await launchChromium(box.env);
  return async () => {
    await closeBrowser();
    box.remove();
    rmSync(root, { recursive: true });
  };
});

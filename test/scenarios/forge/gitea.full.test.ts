import { test } from "vitest";
import { startGitea } from "../../support/gitea.js";
import { carryToMerge, INTAKES } from "./pull-request-story.js";
import { ownStage } from "./stage.js";

test.concurrent.for(Object.keys(INTAKES))(
  "a stranger's issue is carried to a merge on Gitea, by %s",
  async (how, context) => carryToMerge(await ownStage(context, { startForge: startGitea, settings: INTAKES[how] })),
);

import { test } from "vitest";
import { observedSurface } from "./observed-surface.js";
import { expectKept } from "./surface.js";

test("every command, event, metric, MCP tool and SDK call still gives the fields that the release gave", async () => {
  expectKept("observed", await observedSurface());
});

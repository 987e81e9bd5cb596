import { shippedLoops } from "../../../src/config/loops/shipped.js";
import { DEFAULT_KEYWORDS } from "../../support/keywords.js";

/** `own` is the team's own loop, as its file now is. */
export const rulesWith = (own) => ({
  loops: [...shippedLoops(), own],
  graphEnabled: true,
  authorizedUsers: ["alice"],
  keywords: { ...DEFAULT_KEYWORDS, own: "the-loop own" },
  agents: { default: "agent", critic: null, stages: {} },
  destinations: [],
});

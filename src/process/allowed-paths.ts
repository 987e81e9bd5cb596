import { STATE_FILE } from "./state-file.js";

/** The globs of the files that judge the work, to which no exception lets an agent's change through. */
export const NEVER_ALLOWED = [".the-loop/**", ".the-loop/harness-config.yaml", `**/${STATE_FILE}`];

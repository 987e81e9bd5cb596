import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "./checkout.js";
import { loadCheckoutState, saveCheckoutState } from "./checkout-state.js";
import { finishScript, runScript } from "./clone.js";

/** The private git folder comes last, since it is what tells whether this has been done. */
const RELINK = `link() { printf '%s\\n' "$OBJECTS" >"$1/objects/info/alternates"; }
link .git
while [ $# -gt 0 ]; do link "./$1/.git"; shift 2; done
link "$PRIVATE_GIT"
`;

/** A checkout names the mirror by its whole path. If the home has moved, this gives it the new one. */
export async function followMovedHome({ clone, statePath }: Checkout): Promise<void> {
  const alternates = join(clone.privateGitDir, "objects", "info", "alternates");
  if (!existsSync(alternates) || readFileSync(alternates, "utf8") === `${join(clone.mirror.path, "objects")}\n`) return;
  const state = loadCheckoutState(statePath);
  if (!state) return;
  saveCheckoutState(statePath, { ...state, hasMoved: true });
  await finishScript(runScript(clone, RELINK, state.linked, {}));
}

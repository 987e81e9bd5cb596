import type { EffectOf } from "../../process/effects.js";
import { refOf } from "../../process/ref.js";
import type { EffectContext } from "./context.js";

export async function notify(
  { ports, state }: EffectContext,
  { destination, kind, node }: EffectOf<"notify">,
): Promise<void> {
  const { ref, ticket } = state;
  const here = `${refOf(ref).tracker}:`;
  const people = ports.rules.authorizedUsers
    .filter((user) => here !== "local:" && (!user.includes(":") || user.toLowerCase().startsWith(here)))
    .map((user) => user.replace(/^\w+:/, "").replace(/^@/, ""));
  await ports.notifiers[destination]?.({
    kind,
    ref,
    node,
    people,
    title: ticket?.title ?? "",
    url: ticket?.url ?? null,
  });
}

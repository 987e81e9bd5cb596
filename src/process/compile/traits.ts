import type { LoopTraits } from "../loop.js";

export type TraitsSource = Pick<LoopTraits, "name"> &
  Partial<Omit<LoopTraits, "isDefault" | "may">> & { default?: boolean; may?: Partial<LoopTraits["may"]> };

/** `ofForm` are the defaults that differ between the two forms of a loop file. */
export function traitsOf(source: TraitsSource, ofForm: Pick<LoopTraits, "record" | "logs">): LoopTraits {
  const { name, alias, context, workspace = "branch" } = source;
  return {
    name,
    description: source.description ?? "",
    ...(alias && { alias }),
    command: source.command ?? name,
    on: source.on ?? {},
    isDefault: source.default ?? false,
    armedOn: source.armedOn ?? (workspace === "read-only" ? ["ticket", "pull-request"] : ["ticket"]),
    workspace,
    record: source.record ?? ofForm.record,
    adopts: source.adopts ?? true,
    logs: source.logs ?? ofForm.logs,
    closesTicket: source.closesTicket ?? true,
    keywordIsReply: source.keywordIsReply ?? workspace === "read-only",
    ...(context && { context }),
    may: { labels: source.may?.labels ?? [] },
  };
}

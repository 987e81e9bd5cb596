import { multiselect, select, text } from "@clack/prompts";
import type { Connection } from "../connection.js";
import { oneLine, say } from "../output.js";
import { patchText } from "../show/patch.js";
import { widthFor, wrapped } from "../show/wrap.js";
import { optionalNodes, selectionComment } from "./selection.js";
import { type Answerer, type Asking, keyword } from "./walk.js";

/** A choice at a gate. It gives the comment to post, null to leave, or nothing to come back to the choices. */
type Choice = [label: string, act: () => Promise<string | null | undefined>];

/** The questions for one open gate. Each gives null when it is cancelled. */
function dialogue(connection: Connection, item: Asking, signal: AbortSignal) {
  const { operations } = connection;
  const common = { output: process.stderr, signal };

  async function line(message: string, isOptional = false): Promise<string | null> {
    const validate = (value?: string) =>
      isOptional || value?.trim() ? undefined : "Type something, or Ctrl-C to leave.";
    const typed = await text({ ...common, message, validate });
    return typeof typed === "symbol" ? null : (typed ?? "").trim();
  }

  async function menu(choices: Choice[]): Promise<string | null> {
    const message = choices.includes(resume) ? "What next?" : oneLine(item.asks.summary);
    const all: Choice[] = [...choices, ["Leave it for later", async () => null]];
    for (;;) {
      const options = all.map(([label], value) => ({ label, value }));
      const picked = await select({ ...common, message, options });
      const answer = typeof picked === "symbol" ? null : await all[picked]?.[1]();
      if (answer !== undefined) return answer;
    }
  }

  const diff: Choice = [
    "Show the diff",
    async () => {
      const { patch } = await operations.artifacts({ workItem: item.ref });
      say(`\n${patchText(patch) || "No file was changed."}`);
      return undefined;
    },
  ];

  async function phases(): Promise<string | null> {
    const graph = await operations.graph({ loop: item.loop ?? undefined });
    const choices = optionalNodes(graph);
    const ahead = graph.nodes.slice(graph.nodes.findIndex(({ id }) => id === item.currentNode) + 1);
    const always = ahead.filter((node) => !choices.includes(node) && !node.terminal);
    say(`\n${wrapped(`These always run: ${always.map(({ id }) => id).join(", ")}.`, widthFor(process.stderr))}`);
    const ticked = await multiselect({
      ...common,
      message: "Which of the other phases does this need? Untick any to skip it, in your name.",
      options: choices.map(({ id, description }) => ({ value: id, hint: description ?? undefined })),
      initialValues: choices.filter(({ optIn }) => !optIn).map(({ id }) => id),
      required: false,
    });
    if (typeof ticked === "symbol") return null;
    return selectionComment(graph, (id) => ticked.includes(id), keyword(connection, "execute"));
  }

  async function goal(): Promise<string | null> {
    const stated = await line("What is the goal?");
    const criteria: string[] = [];
    while (stated !== null) {
      const isFirst = criteria.length === 0;
      const criterion = await line(
        isFirst ? "How will you know that it is met?" : "And how else? (Enter if that is all)",
        !isFirst,
      );
      if (criterion === null) break;
      if (!criterion) return `Goal: ${stated}\n\nSuccess criteria:\n${criteria.join("\n")}`;
      criteria.push(`- ${criterion}`);
    }
    return null;
  }

  const saying = (lead: string, message: string) => async () => {
    const typed = await line(message);
    return typed && lead + typed;
  };
  const resume: Choice = ["Resume", async () => keyword(connection, "resume")];

  return {
    selection: phases,
    goal,
    question: () => line("Your answer"),
    approval: () =>
      menu([
        ["Approve", async () => "Approved."],
        ["Request changes", saying("Changes requested.\n\n", "What should change?")],
        ["Ask the agent a question", saying("", "Your question")],
        diff,
      ]),
    review: () => menu([["Done", async () => "Done."], ["Ask for more", saying("", "What else should it do?")], diff]),
    escalation: () =>
      menu([resume, ["Resume, with advice", saying(`${keyword(connection, "resume")}\n\n`, "Your advice")]]),
    budget: () => menu([resume]),
  };
}

export const terminalAnswers = (connection: Connection): Answerer => ({
  showsChecklist: true,
  answer: (item, signal) => dialogue(connection, item, signal)[item.asks.kind](),
});

import type { Connection } from "../connection.js";
import { echo } from "../live/line-answers.js";
import { selectionComment } from "../live/selection.js";
import { type Answerer, type Asking, keyword } from "../live/walk.js";

const KEPT = ["design", "design-approval"];
const MORE_WORK = "Please also say so in the README.";
/** The script gives up after this many answers, since a real agent could go on asking for ever. */
const MOST_ANSWERS = 12;

/** Answers the demo's gates as a person in a hurry would. */
export function scriptedAnswers(connection: Connection): Answerer {
  const given: string[] = [];

  async function answerTo({ asks, loop }: Asking): Promise<string | null> {
    switch (asks.kind) {
      case "selection": {
        const graph = await connection.operations.graph({ loop: loop ?? undefined });
        return selectionComment(graph, (id) => KEPT.includes(id), keyword(connection, "execute"));
      }
      case "approval":
        return "Approved.";
      case "review":
        return given.includes(MORE_WORK) ? "Done." : MORE_WORK;
      case "question":
        return "Use your own judgement, and keep the change small.";
      case "goal":
      case "escalation":
      case "budget":
        return null;
    }
  }

  return {
    showsChecklist: true,
    async answer(item) {
      const answer = given.length < MOST_ANSWERS ? await answerTo(item) : null;
      if (answer === null) return null;
      given.push(answer);
      echo("script", answer);
      return answer;
    },
  };
}

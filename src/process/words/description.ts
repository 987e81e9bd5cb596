import { cut, fenced } from "../../reading/inert.js";
import { codes, paragraphs } from "./markdown.js";

export interface Describing {
  /** The repository's template, or the paths of several. Null if this conversation has had it. */
  template: { text: string | null; paths: string[] } | null;
  isDescribed: boolean;
  /** The description as it stands, for a conversation that did not write it. */
  current: string | null;
}

/** Asks the agent for the pull request's text. */
export function askForDescription({ template, isDescribed, current }: Describing): string {
  const ask = isDescribed
    ? 'If you change anything, end your message with a line "DESCRIPTION: <title>" and the pull request\'s whole description again, true of the change as it then is. Tell no history in it.'
    : 'If you changed anything, end your message with a line "DESCRIPTION: <title>" and under it the pull request\'s description, for a reviewer who has seen none of this and is shown it in place of your report. the-loop adds the link to the ticket and the test result.';
  const follow = "Follow the repository's template, and tick only what is true";
  return paragraphs(
    ask,
    template?.text
      ? `${follow}:\n${fenced(cut(template.text, 20_000), "markdown")}`
      : template && template.paths.length > 0 && `${follow}. Choose from ${codes(template.paths)}.`,
    current && `The description now reads:\n${fenced(current, "markdown")}`,
  );
}

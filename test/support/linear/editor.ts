import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ linkify: true });

/** Linear keeps a text as a document, and what is read back is written anew from that. HTML comments are lost. */
export const rewritten = (text = "") =>
  text
    .replace(/<!--.*?-->\n?/gs, "")
    .replace(/^- /gm, "* ")
    .trim();

const runsOf = (text) => parser.parse(text, {}).flatMap(({ children }) => children ?? []);

/** The addresses of profiles in a text, outside code. An `@name` counts too, though only the editor is known to take it so. */
export const mentionsIn = (text) =>
  runsOf(text)
    .flatMap((token) =>
      token.type === "text"
        ? token.content
        : decodeURI(token.attrGet("href")?.replace(/%(?![2-7][\da-f])/gi, "%25") ?? ""),
    )
    .flatMap((words) => words.match(/linear\.app\/\w+\/profiles\/\w+|(?<!\w)@\w+/gi) ?? []);

/** What a reader sees, a line to each block. */
export const shown = (text) =>
  parser
    .parse(text, {})
    .map(({ children, content }) => children?.map((run) => run.content).join("") ?? content)
    .filter(Boolean)
    .join("\n");

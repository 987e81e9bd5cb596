import fc from "fast-check";

const PIECES = [
  ...["\n", "\n", "\n\n", " ", "word", "表示🙂", "\\", "\r\n", "\t", "    "],
  ...[
    "> ",
    "\n> ",
    "\n# ",
    "## ",
    "\n- ",
    "\n1. ",
    "  - ",
    "[ ] ",
    "\n---\n",
    "\n```\n",
    "\n~~~js\n",
    "`",
    "**",
    "*",
    "~~",
  ],
  ...["\n| a | b |\n| - | - |\n| ", " | ", "[", "]", "](https://example.com/a)", "](javascript:alert(1))", "![", "]: "],
  ...["<b>", "<div>", "<!--", "-->", "<!-- the-loop:agent-comment -->", "<", ">", "&#64;", "&amp;", "\n+++ [More]\n"],
  ...[
    "@alice",
    "@",
    "alice",
    "[~accountid:5b0000000000000000000b0b]",
    "{code}",
    "{panel}",
    "!a.png!",
    "h1. ",
    ":smile:",
  ],
  '{"type":"mention","attrs":{"id":"all"}}',
  ...["https://linear.app/acme/profiles/alice", "https://linear.app/acme/", "profiles/alice", "pro&#102;iles/alice"],
  ...["https://linear\\.app/acme/pro%66iles/alice", "https://LINEAR.app/acme/issue/ENG-1"],
];

/** Texts made of Markdown's structures and of what Jira and Linear act on. */
export const hostileMarkdown = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" })
  .map((all) => all.join(""));

import type { ItemDetail } from "../../engine/views.js";
import { shellWord } from "../../shell-word.js";
import { columns, paint } from "../output.js";
import { statusAndNodeText } from "../show/item.js";
import { typed } from "../words.js";
import { TICKET } from "./shop.js";

export const demoWords = {
  opening: (facts: { path: string; link: string; agent?: string; isAsked: boolean; hasPhases: boolean }) =>
    [
      `${paint("bold", "the-loop")} carries a ticket to a reviewed branch, and people hold the gates.`,
      "",
      columns(
        [
          ["ticket", paint("bold", TICKET.title)],
          ["repository", `${facts.path} ${paint("dim", "(scratch)")}`],
          ["agent", facts.agent ?? "scripted: no model is called. Everything else is real."],
          ["gates", facts.isAsked ? "yours to answer, here or on the dashboard" : "answered by a script"],
          ["dashboard", paint("cyan", facts.link)],
        ].map(([name = "", value = ""]) => [`  ${paint("dim", name)}`, value]),
      ),
      "",
      ...(facts.isAsked && facts.hasPhases
        ? ["This change is small, so try unticking the first three phases.", ""]
        : []),
    ].join("\n"),

  noRepository: (said: string) => `git could not make the demo's repository: ${said}`,

  checking: `${paint("dim", "$")} ${paint("bold", "the-loop check --recompute")}`,

  closing: (path: string, branch: string) =>
    [
      `The change is on the branch ${paint("bold", branch)}. To see it:`,
      typed(`git -C ${shellWord(path)} diff main ${branch} -- src test`),
      "To use it in a repository of your own:",
      typed("the-loop init"),
      typed('the-loop run "<task>"'),
    ].join("\n"),

  unfinished: (item: ItemDetail, path: string) =>
    `The demo ends here, with its ticket ${statusAndNodeText(item)}. Its repository is left in ${path}.`,

  lingering: "The dashboard stays up until you leave.",
};

import { loopView } from "../../../engine/present.js";
import type { LoopEntry } from "../../../engine/views.js";
import { catalogFor } from "../../loops.js";
import type { Options } from "../../options.js";
import { oneLine, paint, plain, printResult, warn } from "../../output.js";

function triggersText({ keyword, label, assigned, schedule, opened, repos }: LoopEntry["on"]): string {
  const triggers = [
    keyword && `the comment "${keyword}"`,
    label && `the label "${label}"`,
    assigned && "assignment",
    schedule && `the schedule "${schedule.cron}"`,
    opened && "any new ticket",
  ].filter(Boolean);
  return `${triggers.join(", ") || "no trigger"}${repos ? `, in ${repos.join(", ")}` : ""}`;
}

const entryText = ({ name, description, on, file }: LoopEntry): string =>
  [
    `${paint("bold", name)}  ${oneLine(description)}`,
    `  ${paint("dim", "on  ")}  ${oneLine(triggersText(on))}`,
    `  ${paint("dim", "file")}  ${oneLine(file)}`,
  ].join("\n");

export default async function list(options: Options): Promise<void> {
  const { entries, mistakes } = catalogFor(options);
  const loops = entries.map(loopView);
  for (const mistake of Object.values(mistakes).flat()) warn(plain(mistake));
  printResult(options, loops, () => loops.map(entryText).join("\n"));
}

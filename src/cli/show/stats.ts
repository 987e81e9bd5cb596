import type { Stats } from "../../engine/stats/view.js";
import { columns, headings, oneLine, paint } from "../output.js";

type Figures = Stats["total"];

const BAR_WIDTH = 20;
const STEPS_SHOWN = 10;

function time(seconds: number): string {
  const [unit, size] = seconds >= 172_800 ? ["d", 86_400] : seconds >= 3600 ? ["h", 3600] : ["min", 60];
  return seconds < 60 ? `${seconds} s` : `${(seconds / size).toFixed(1)} ${unit}`;
}

function cost({ merged, usdPerMerged, usdIsPartial }: Figures): string {
  if (usdPerMerged === null) return merged > 0 ? "unknown" : "-";
  return `${usdIsPartial ? "≥ " : ""}$${usdPerMerged.toFixed(2)}`;
}

const row = (figures: Figures & { name: string }) => [
  oneLine(figures.name),
  String(figures.started),
  figures.mergedShare === null ? "-" : `${figures.merged} (${Math.round(100 * figures.mergedShare)}%)`,
  time(figures.agentSeconds),
  time(figures.waitingSeconds),
  figures.turnsPerMerged?.toFixed(1) ?? "-",
  cost(figures),
];

export function statsText({ since, total, loops, repos, sentBack }: Stats): string {
  if (total.started === 0) return `No work item has been started since ${since.slice(0, 10)}.`;
  const names = ["STARTED", "MERGED", "AGENT", "WAITING", "TURNS/MERGE", "COST/MERGE"];
  const figures = columns([
    headings("LOOP", ...names),
    ...loops.map(row),
    [],
    headings("REPOSITORY", ...names),
    ...repos.map(row),
    [],
    row({ ...total, name: "all" }),
  ]);
  const most = sentBack[0]?.times ?? 1;
  const steps = sentBack
    .slice(0, STEPS_SHOWN)
    .map(({ loop, node, times, visits }) => [
      node,
      loop,
      String(visits),
      `${paint("yellow", "█".repeat(Math.ceil((BAR_WIDTH * times) / most)))} ${times}`,
    ]);
  const back = steps.length ? columns([headings("STEP", "LOOP", "VISITS", "SENT WORK BACK"), ...steps]) : null;
  return [`Work items started since ${since.slice(0, 10)}`, figures, back ?? "No step has sent work back."].join(
    "\n\n",
  );
}

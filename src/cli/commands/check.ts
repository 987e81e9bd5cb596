import { check, checkAll } from "../../config/check.js";
import { LoopError } from "../../errors.js";
import type { Options } from "../options.js";
import { printResult } from "../output.js";
import { annotations, checkText, isBlocked } from "../show/check-report.js";

interface CheckOptions extends Options {
  all?: boolean;
  recompute?: boolean;
  loops?: string;
  failOn: "unmet" | "block";
}

export default async function checkItems(options: CheckOptions, item?: string): Promise<number> {
  const { all, repo: dir, recompute, pr } = options;
  if (all && (item ?? pr) !== undefined)
    throw new LoopError("misuse", "--all takes no item and no --pr. Leave one out.");
  // Reading a loop file needs the schema, which is slow to load.
  const loops = options.loops ? (await import("../../config/loops/folder.js")).loopsIn(options.loops) : [];
  const reports = all ? checkAll({ dir, recompute, loops }) : [check({ dir, item, recompute, pr, loops })];
  printResult(options, all ? reports : reports[0], () => {
    if (reports.length === 0) return "No work item has a spec folder here, so there is nothing to check.";
    const marks = process.env.GITHUB_ACTIONS === "true" ? reports.flatMap(annotations) : [];
    return [...reports.map((report) => checkText(report, all)), ...marks].join("\n");
  });
  return reports.some((report) => (options.failOn === "block" ? isBlocked(report) : !report.ok)) ? 1 : 0;
}

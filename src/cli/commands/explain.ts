import { shippedLoops } from "../../config/loops/shipped.js";
import { loadConfig } from "../../config/operator.js";
import { explain } from "../../process/explain.js";
import { readText } from "../input.js";
import type { Options } from "../options.js";
import { columns, oneLine, paint, printResult } from "../output.js";

export default async function explainComment(options: Options & { at?: string }): Promise<void> {
  const { keywords } = loadConfig(process.env, options.config).config.routing.control;
  const result = explain({ loops: shippedLoops(), keywords }, await readText("-"), options.at);
  printResult(options, result, () => {
    const { reading, why, ...details } = result;
    const rows = Object.entries(details).map(([name, value]) => [
      paint("dim", name),
      oneLine([value].flat().join(name === "criteria" ? "; " : ", ")) || "none",
    ]);
    return [`${paint("bold", reading)}: ${oneLine(why)}`, columns(rows)].join("\n").trimEnd();
  });
}

import { explain } from "../../process/explain.js";
import { readText } from "../input.js";
import { catalogFor } from "../loops.js";
import type { Options } from "../options.js";
import { columns, oneLine, paint, printResult } from "../output.js";

export default async function explainComment(options: Options & { at?: string }): Promise<void> {
  const result = explain(catalogFor(options), await readText("-"), options.at);
  printResult(options, result, () => {
    const { reading, why, ...details } = result;
    const rows = Object.entries(details).map(([name, value]) => [
      paint("dim", name),
      oneLine([value].flat().join(name === "criteria" ? "; " : ", ")) || "none",
    ]);
    return [`${paint("bold", reading)}: ${oneLine(why)}`, columns(rows)].join("\n").trimEnd();
  });
}

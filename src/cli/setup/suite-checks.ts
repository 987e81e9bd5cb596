import type { Detected } from "../../config/suites/detect.js";
import type { LeftOut, Suite } from "../../config/suites/suite.js";
import type { Sandbox } from "../../workspace/sandbox.js";
import { type Check, check } from "./checks.js";
import { words } from "./words.js";

const PROGRAMS: Partial<Record<Suite["tool"], string>> = { pip: "python3", bundler: "bundle", maven: "mvn" };

/** A wrapper that the repository holds fetches Maven or Gradle itself, but not Java. */
const programOf = ({ tool, test }: Suite): string =>
  /^\.\/(mvnw|gradlew) /.test(test ?? "") ? "java" : (PROGRAMS[tool] ?? tool);

/** What a person should know of the commands that were written: the tools that they lack, and what is in none of them. */
export function suiteChecks({ suites, leftOut }: Detected, sandbox: Sandbox): Check[] {
  const missing = [...new Set(suites.map(programOf))].filter((program) => !sandbox.which(program));
  const named = (reason: LeftOut["why"]) => leftOut.filter(({ why }) => why === reason).map(({ what }) => what);
  return [
    ...missing.map((program) => check("tests", "warn", words.noToolchain(program))),
    ...[...new Set(leftOut.map(({ why }) => why))].map((why) => check("tests", "warn", words.leftOut(named(why), why))),
  ];
}

/** Enough of a Makefile to tell which of its lines bear on a target. */

interface Statement {
  /** The targets of a rule, or the variable that is set. With neither, it may bear on anything. */
  targets: string[];
  variable: string | null;
  line: string;
  recipe: string[];
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)*([^\s:=+?!]+)\s*(?:[:+?!]|::)?=(.*)/;
const REFERENCE = /\$[({]([\w.-]+)/g;
/** Variables that make reads itself, or in its built-in rules. */
const BUILT_IN = /^(\..*|SHELL|PATH|MAKE\w*|GNUMAKEFLAGS|VPATH|CC|CXX|(C|CPP|CXX|LD)FLAGS|LDLIBS)$/;

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

function statementsOf(makefile: string): Statement[] {
  const statements: Statement[] = [];
  let inDefine = false;
  for (const raw of makefile.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const line = raw.trim();
    if (!line || line.startsWith("#")) continue;
    if (inDefine || raw.startsWith("\t")) {
      (inDefine ? statements.at(-1) : statements.findLast(({ targets }) => targets.length > 0))?.recipe.push(line);
      inDefine &&= line !== "endef";
      continue;
    }
    const defined = /^define\s+(\S+)/.exec(line)?.[1];
    const variable = defined ?? ASSIGNMENT.exec(line)?.[1] ?? null;
    const [head = "", ...recipe] = variable ? [line] : line.replace(/\s#.*/, "").split(";");
    const targets = variable || /^(if|else|-?s?include)/.test(line) ? [] : words(/^([^:]*):/.exec(head)?.[1] ?? "");
    statements.push({ targets, variable, line: head, recipe: recipe.length > 0 ? [recipe.join(";").trim()] : [] });
    inDefine = defined !== undefined;
  }
  return statements;
}

/** For these targets, or else the first: the lines that bear on them, and their recipes with plain variables filled in. */
export function readMakefile(makefile: string, asked: string[]) {
  const statements = statementsOf(makefile);
  const values = new Map([["MAKE", "make"]]);
  const expand = (text: string) => text.replace(/\$[({]([\w.-]+)[)}]/g, (whole, name) => values.get(name) ?? whole);
  // In the file's order, so a variable that is set further down stays as it is written.
  for (const { variable, line } of statements) {
    const value = `${values.get(variable ?? "") ?? ""} ${expand(ASSIGNMENT.exec(line)?.[2] ?? "")}`;
    if (variable) values.set(variable, value.trim().slice(0, 5000));
  }
  const first = statements.flatMap(({ targets }) => targets).find((target) => !/^\.|%/.test(target));
  const goals = asked.length > 0 ? asked : words(first ?? "");
  const [targets, variables, reached] = [new Set(goals), new Set<string>(), new Set<Statement>()];

  const bears = ({ targets: own, variable, line }: Statement) =>
    variable
      ? variables.has(variable) || BUILT_IN.test(variable) || line.startsWith("export")
      : own.length === 0 ||
        words(expand(own.join(" "))).some((target) => targets.has(target) || /^\.(?!PHONY)[A-Z]|%/.test(target));
  for (let size = -1; size !== reached.size; ) {
    size = reached.size;
    for (const statement of statements.filter((one) => !reached.has(one) && bears(one))) {
      reached.add(statement);
      const { line, recipe } = statement;
      for (const [, name = ""] of [line, ...recipe].join("\n").matchAll(REFERENCE)) variables.add(name);
      if (statement.targets.length > 0)
        for (const word of words(expand(line.replace(/^[^:]*:+/, "")))) targets.add(word);
    }
  }

  const bearing = statements.filter((statement) => reached.has(statement));
  const phony = statements.filter(({ targets }) => targets[0] === ".PHONY").flatMap(({ line }) => words(line.slice(7)));
  return {
    lines: bearing.flatMap(({ line, recipe }) => [line, ...recipe.map((command) => `\t${command}`)]),
    commands: bearing.flatMap(({ targets, recipe }) => (targets.length > 0 ? recipe.map((line) => expand(line)) : [])),
    includes: bearing.flatMap(({ line }) => words(/^-?s?include\s(.*)/.exec(expand(line))?.[1] ?? "")),
    /** Make does nothing for such a goal if a file has its name. */
    fileGoals: goals.filter((goal) => !phony.includes(goal)),
  };
}

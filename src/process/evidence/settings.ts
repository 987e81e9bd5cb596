import picomatch from "picomatch";
import { codeLines, linesWith } from "../../reading/tests/lines.js";
import { parseManifest } from "./change.js";

/** Where runners and package managers keep the settings that decide which tests run, and how. */

export interface Setting {
  matches(path: string): boolean;
  /** The runners that read it. It is only of concern if the test command comes to one of them. */
  runner: RegExp;
  /** The part of the file that is such a setting. */
  pick(text: string): string[];
  /** The branch's file with the base's settings. Without this, the base's whole file is used. */
  blend?(base: string, head: string): string;
}

const ANY = /(?:)/;
const PYTEST = /pytest|\btox\b|\bnox\b/;

const setting = (glob: string, runner: RegExp, more: Partial<Setting> = {}): Setting => ({
  matches: picomatch(`**/${glob}`, { dot: true }),
  runner,
  pick: codeLines,
  ...more,
});

/** Some lines of a file that also lists dependencies, and so stays the branch's. */
const someLines = (pattern: RegExp): Partial<Setting> => ({ pick: linesWith(pattern), blend: (_, head) => head });

/** Some tables of a TOML or INI file. */
function someTables(header: RegExp): Required<Pick<Setting, "pick" | "blend">> {
  const tables = (text: string, wanted: boolean) =>
    text.split(/^(?=[ \t]*\[[^\n,]*\][ \t]*(?:#.*)?\r?$)/m).filter((table) => header.test(table.trim()) === wanted);
  return {
    pick: (text) => codeLines(tables(text, true).join("")),
    blend: (base, head) => [...tables(head, false), "\n", ...tables(base, true)].join(""),
  };
}

const pytestTables = someTables(/^\[[^\n]*pytest/);
const coverageFloor = linesWith(/^fail_under\b/);

const MANIFEST_KEYS = ["jest", "mocha", "ava", "tap", "vitest", "nyc", "c8", "jest-junit", "config"];

const manifest: Partial<Setting> = {
  pick: (text) => MANIFEST_KEYS.map((key) => JSON.stringify(parseManifest(text)[key] ?? null)),
  blend(base, head) {
    const before = parseManifest(base);
    const kept = Object.fromEntries(["scripts", ...MANIFEST_KEYS].map((key) => [key, before[key]]));
    return `${JSON.stringify({ ...parseManifest(head), ...kept }, null, 2)}\n`;
  },
};

/** A benchmark turns its harness off as a matter of course. */
const cargoTargets = (text: string) => text.replace(/^\[\[(bench|example)\]\](\r?\n(?!\[).*)*/gm, "");
const CARGO_KEYS =
  /^(test|doctest|harness|autotests|required-features|default-members|debug-assertions|overflow-checks)\s*=/;

export const SETTINGS: Setting[] = [
  setting("package.json", ANY, manifest),
  setting(
    "{.npmrc,.yarnrc,.yarnrc.yml}",
    ANY,
    someLines(/shell|node.?options|if-present|scripts|prefix|yarn.?path|workspace/i),
  ),
  setting("{.pnpmfile.cjs,bunfig.toml,node_modules/.bin/*,node.config.json}", ANY),
  setting("{jest.config.*,jest.config}", /jest|react-scripts/),
  setting("{vitest.config.*,vitest.workspace.*}", /vitest/),
  setting("vite.config.*", /vitest/, {
    pick: (text) => codeLines(text.match(/\balias\s*:\s*(\{[^}]*|\[[^\]]*)|\btest\s*:[\s\S]*/g)?.join("\n") ?? ""),
  }),
  setting("{babel.config.*,.babelrc*,.swcrc}", /jest|babel/),
  // Tests that are run from the compiler's output do not run if it leaves them out.
  setting("tsconfig*.json", /\btsc\b.*(\s--test|\b(mocha|ava|tap|jest))\b/s, {
    pick: (text) => text.match(/"(files|include|exclude)"\s*:[^\]]*/g) ?? [],
    blend: (_, head) => head,
  }),
  setting("deno.json{,c}", /deno/, {
    pick: (text) => text.match(/"(test|exclude)"\s*:\s*(\{[^}]*|\[[^\]]*|".*)/g) ?? [],
  }),
  setting(".mocharc*", /mocha/),
  setting("ava.config.*", /\bava\b/),
  setting(".taprc", /\btap\b/),
  setting("{.nycrc*,.c8rc*}", /\b(nyc|c8)\b/),
  setting("{karma.conf.*,playwright.config.*}", /karma|playwright/),

  setting("{pytest.ini,.pytest.ini,pytest.toml,.pytest.toml}", PYTEST, {
    pick: (text) => [...codeLines(text), "is there"],
  }),
  setting("{pyproject.toml,setup.cfg,tox.ini}", PYTEST, {
    pick: (text) => [...pytestTables.pick(text), ...coverageFloor(text)],
    blend: pytestTables.blend,
  }),
  setting(".coveragerc", /cov|pytest/, { pick: coverageFloor }),
  setting("{sitecustomize.py,usercustomize.py,*.pth}", /python|pytest/),

  setting("Cargo.toml", /cargo/, {
    pick: (text) => linesWith(CARGO_KEYS)(cargoTargets(text)),
    blend: someTables(/^\[(\[test\]|lib|profile\.test)\]/).blend,
  }),
  setting(".cargo/{config,config.toml}", /cargo/, {
    pick: linesWith(/runner|rustflags|rustc|RUST_TEST|^(test|nextest)\b/),
  }),
  setting(".config/nextest.toml", /nextest/),

  setting(
    "{pom.xml,.mvn/*.config}",
    /mvn/,
    someLines(/skipTests|test\.skip|<skip>|FailureIgnore|failure\.ignore|<(ex|in)clude>.*Test|-Dtest|fail-never/),
  ),
  setting(
    "build.gradle{,.kts}",
    /gradle/,
    someLines(/ignoreFailures|enabled\s*=\s*false|onlyIf|exclude\w*[ (].*Test|excludeTags/),
  ),
  setting(
    "{CMakeLists.txt,*.cmake}",
    /ctest|cmake/,
    someLines(/WILL_FAIL|DISABLED|SKIP_|PASS_REGULAR|TESTS_IGNORE|NDEBUG/),
  ),
  setting(".rspec", /rspec|rake/),
  setting("phpunit.xml{,.dist}", /phpunit|composer/),
];

/** Files that list what the test command goes through. More may be added, and an entry that is lost is no longer tested. */
interface Listing {
  matches(path: string): boolean;
  runner: RegExp;
  entries(text: string): string[];
}

const listing = (glob: string, runner: RegExp, list: RegExp, entry = /[\w@*./:-]+/g): Listing => ({
  matches: picomatch(`**/${glob}`, { dot: true }),
  runner,
  entries: (text) => [...codeLines(text).join("\n").matchAll(list)].flatMap((match) => match[1]?.match(entry) ?? []),
});

export const LISTINGS: Listing[] = [
  listing("package.json", /workspace|\s-ws\b|turbo|lerna|\bnx\b/, /"workspaces"\s*:([^\]]*)/g),
  listing("pnpm-workspace.yaml", /pnpm/, /^packages:((?:\n-.*)*|.*)/gm),
  listing("go.work", /\bgo(testsum)? /, /^use\s*(\([^)]*|.*)/gm),
  listing("Cargo.toml", /cargo/, /^members\s*=([^\]]*)/gm),
  listing("pom.xml", /mvn/, /<module>([^<]*)/g),
  listing("settings.gradle{,.kts}", /gradle/, /^include\b(.*)/gm),
  listing("CMakeLists.txt", /ctest|cmake/, /\b((?:add_test|enable_testing)\s*\([^)]*|add_subdirectory\s*\(test)/gi),
];

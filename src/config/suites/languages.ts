import { posix } from "node:path";
import { shellWord } from "../../shell-word.js";
import { javascript } from "./javascript.js";
import { jsonIn, type Project, sampleFolder, tomlTable } from "./project.js";
import { python } from "./python.js";
import type { Language, Tool } from "./suite.js";

const always = () => true;

/** A language whose projects are all tested in one way. */
const simple = (
  tool: Tool,
  manifest: RegExp,
  testFile: RegExp,
  test: string,
  setup: string | null = null,
): Language => ({
  manifest,
  testFile,
  suite: async () => ({ tool, setup, test }),
});

/** A crate with no tests may be one that cannot be built for them, such as a program with no standard library. */
async function hasRustTests(project: Project): Promise<boolean> {
  const sources = project.files.filter((path) => path.endsWith(".rs"));
  if (sources.some((path) => /(^|\/)tests\//.test(path))) return true;
  for (const path of sources) if (/#\[[\w:(]*test\b|^\s*\/\/[/!] ```/m.test(await project.text(path))) return true;
  return false;
}

const go: Language = {
  manifest: /^go\.mod$/,
  testFile: /_test\.go$/,
  async suite(project) {
    const downloads = project.has("go.sum") && !project.has("vendor/modules.txt");
    return { tool: "go", setup: downloads ? "go mod download" : null, test: "go test ./..." };
  },
};

const rust: Language = {
  manifest: /^Cargo\.toml$/,
  async suite(project) {
    const isWorkspace = /^\[workspace[\].]/m.test(await project.text("Cargo.toml"));
    if (project.dir !== "." && !(await hasRustTests(project))) return null;
    // What a set-up downloads is shared, and what the tests download is not.
    const setup = project.has("Cargo.lock") ? "cargo fetch" : null;
    return { tool: "cargo", setup, test: isWorkspace ? "cargo test --workspace" : "cargo test" };
  },
  async includes(outer, path) {
    const workspace = tomlTable(await outer.text("Cargo.toml"), "workspace");
    const excluded = /^exclude\s*=\s*\[([^\]]*)/m.exec(workspace)?.[1]?.match(/(?<=["'])[^"',\s]+(?=["'])/g) ?? [];
    if (!workspace || excluded.some((folder) => `${path}/`.startsWith(posix.join(folder, "/")))) return false;
    return !tomlTable(await outer.at(path).text("Cargo.toml"), "workspace");
  },
};

const GRADLE = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const jvm: Language = {
  manifest: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  testFile: /(^|\/)src\/(test|[a-z]+Test)\//,
  async suite(project, leaveOut) {
    const gradle = GRADLE.find((path) => project.has(path));
    if (project.has("pom.xml") && (project.has("mvnw") || !project.has("gradlew"))) {
      if (gradle) leaveOut({ what: posix.join(project.dir, gradle), why: "second-build" });
      return { tool: "maven", setup: null, test: `${project.has("mvnw") ? "./mvnw" : "mvn"} -B test` };
    }
    if (project.has("pom.xml")) leaveOut({ what: posix.join(project.dir, "pom.xml"), why: "second-build" });
    // Kotlin Multiplatform has no task called `test`.
    const task = project.files.some((path) => /(^|\/)src\/(common|jvm)Test\//.test(path)) ? "check" : "test";
    return { tool: "gradle", setup: null, test: `${project.has("gradlew") ? "./gradlew" : "gradle"} ${task}` };
  },
  includes: (outer, path) => !outer.at(path).has("gradlew", "mvnw"),
};

const php: Language = {
  manifest: /^composer\.json$/,
  async suite(project) {
    const manifest = await jsonIn(project, "composer.json");
    const needs = { ...manifest?.require, ...manifest?.["require-dev"] };
    const install = "composer install --no-interaction";
    // A Laravel application does not start without its key.
    const isLaravel = project.has("artisan") && project.has(".env.example");
    const setup = isLaravel ? `${install} && cp .env.example .env && php artisan key:generate` : install;
    const suite = (test: string) => ({ tool: "composer" as const, setup, test });
    if (manifest?.scripts?.test) return suite("composer test");
    if ("pestphp/pest" in needs) return suite("vendor/bin/pest");
    if (project.has("bin/phpunit")) return suite("php bin/phpunit");
    const isConfigured = project.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml");
    if (isConfigured)
      return suite(
        "symfony/phpunit-bridge" in needs && !("phpunit/phpunit" in needs)
          ? "vendor/bin/simple-phpunit"
          : "vendor/bin/phpunit",
      );
    return "phpunit/phpunit" in needs ? suite("vendor/bin/phpunit tests") : null;
  },
  includes: (outer, path) => !outer.at(path).has("composer.lock"),
};

const SOLUTION = /^[^/]+\.slnx?$/;

const dotnet: Language = {
  manifest: /\.slnx?$|\.(cs|fs|vb)proj$/,
  async suite(project, leaveOut) {
    const [solution, ...others] = project.files
      .filter((path) => SOLUTION.test(path))
      .sort((a, b) => a.length - b.length);
    for (const other of others) leaveOut({ what: posix.join(project.dir, other), why: "second-build" });
    const own = project.files.find((path) => /^[^/]+\.(cs|fs|vb)proj$/.test(path));
    const isTests = own && /Test\.Sdk|xunit|nunit|mstest|tunit/i.test(await project.text(own));
    const target = solution ?? (isTests ? own : null);
    if (!target) return null;
    // The runner that global.json can choose takes no bare file name.
    const flag = (await project.text("global.json")).includes("Microsoft.Testing.Platform")
      ? `--${solution ? "solution" : "project"} `
      : "";
    return {
      tool: "dotnet",
      setup: `dotnet restore ${shellWord(target)}`,
      test: `dotnet test ${flag}${shellWord(target)}`,
    };
  },
  includes: (outer, path) => !outer.at(path).files.some((file) => SOLUTION.test(file)),
  testsAreProjects: true,
};

const ruby: Language = {
  manifest: /^Gemfile$/,
  async suite(project, leaveOut) {
    const has = (pattern: RegExp) => project.files.some((path) => pattern.test(path));
    const isRails = project.has("bin/rails") && project.has("config/application.rb");
    const minitest = isRails ? "bin/rails test" : "bundle exec rake test";
    const tests = [
      ...(has(/^spec\/.*_spec\.rb$/) ? ["bundle exec rspec"] : []),
      ...(has(/^test\/(.*_test|(.*\/)?(test|spec)_(?!helper)[^/]*)\.rb$/) ? [minitest] : []),
    ];
    if (!tests.length) return null;
    if (isRails && has(/^test\/system\/.*_test\.rb$/))
      leaveOut({ what: posix.join(project.dir, "test/system/"), why: "browser" });
    const database = isRails && has(/^db\/(schema\.rb|structure\.sql)$/) ? ["bin/rails db:test:prepare"] : [];
    return { tool: "bundler", setup: "bundle install", test: [...database, ...tests].join(" && ") };
  },
};

const dart: Language = {
  manifest: /^pubspec\.yaml$/,
  testFile: /^test\/.*_test\.dart$/,
  async suite(project) {
    const tool = /sdk:\s*flutter/.test(await project.text("pubspec.yaml")) ? "flutter" : "dart";
    return { tool, setup: `${tool} pub get`, test: `${tool} test` };
  },
};

const haskell: Language = {
  manifest: /^(stack\.yaml|cabal\.project)$|\.cabal$/,
  testFile: /(^|\/)tests?\/.*\.hs$/,
  suite: async (project) =>
    project.has("stack.yaml")
      ? { tool: "stack", setup: null, test: "stack test" }
      : { tool: "cabal", setup: null, test: "cabal test all" },
  includes: always,
};

/** C and C++ builds have a file of the same name in each folder, and say there whether they have tests. */
const native = (tool: Tool, name: string, declaresTests: RegExp, test: string): Language => ({
  manifest: new RegExp(`^${name.replace(".", "\\.")}$`),
  async suite(project, leaveOut) {
    if (project.has("Package.swift")) {
      leaveOut({ what: posix.join(project.dir, name), why: "second-build" });
      return { tool, setup: null, test: null };
    }
    const builds = project.files.filter((path) => posix.basename(path) === name && !sampleFolder(path));
    return declaresTests.test(await project.text(...builds)) ? { tool, setup: null, test } : null;
  },
  includes: always,
});

/** Their order is the order in which the suites of one folder run. */
export const LANGUAGES: Language[] = [
  javascript,
  python,
  go,
  rust,
  jvm,
  php,
  dotnet,
  ruby,
  {
    ...simple("mix", /^mix\.exs$/, /_test\.exs$/, "mix test", "mix deps.get"),
    includes: (_, path) => /^apps\/[^/]+$/.test(path),
  },
  dart,
  haskell,
  simple("deno", /^deno\.jsonc?$/, /[._]test\.[jt]sx?$/, "deno test --allow-all"),
  simple("swift", /^Package\.swift$/, /^Tests\//, "swift test"),
  { ...simple("sbt", /^build\.sbt$/, /(^|\/)src\/test\//, "sbt test"), includes: always },
  simple("zig", /^build\.zig$/, /\.zig$/, "zig build test"),
  simple("lein", /^project\.clj$/, /^test\//, "lein test"),
  { ...simple("rebar3", /^rebar\.config$/, /\.erl$/, "rebar3 do eunit, ct"), includes: always },
  simple("dune", /^dune-project$/, /(^|\/)tests?\//, "dune test"),
  native(
    "cmake",
    "CMakeLists.txt",
    /enable_testing|include\s*\(\s*CTest/i,
    "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
  ),
  native("meson", "meson.build", /^\s*test\s*\(/m, "meson setup build && meson test -C build"),
];

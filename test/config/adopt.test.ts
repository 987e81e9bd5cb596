import { expect, it } from "vitest";
import { commandsOf, repoConfigText } from "../../src/config/adopt.js";
import { parseRepoConfig } from "../../src/config/repo.js";
import { detectSuites } from "../../src/config/suites/detect.js";
import { LoopError } from "../../src/errors.js";

const reader = (files) => async (paths) => Object.fromEntries(paths.map((path) => [path, files[path] ?? null]));
const detect = (files, read = reader(files)) => detectSuites({ paths: Object.keys(files), read });
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const under = (dir, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`${dir}/${path}`, text]));
const node = (more = {}) => ({
  "package.json": JSON.stringify({ scripts: { test: "vitest" }, devDependencies: { vitest: "4" }, ...more }),
});
const pip = (what) => `python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install ${what}`;
const PYTEST = ".venv/bin/python -m pytest";
const PLACEHOLDER = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };
const EXTRAS =
  '[project]\r\n[project.optional-dependencies]\r\ndocs = ["x"]\r\ntest = ["pytest"]\r\n[tool.x]\r\ndev = 1';

it.each([
  ["nothing", {}, null, null],
  ["npm", { ...node(), "package-lock.json": "{}" }, "npm ci", "npm test"],
  ["npm with no lockfile", node(), "npm install --no-package-lock", "npm test"],
  ["npm with nothing to install", { ...node({ devDependencies: {} }), "package-lock.json": "{}" }, null, "npm test"],
  ["npm's placeholder", { "package.json": JSON.stringify(PLACEHOLDER) }, null, null],
  ["a byte order mark", { "package.json": '\uFEFF{"scripts":{"test":"node --test"}}' }, null, "npm test"],
  ["a broken manifest", { "package.json": "{" }, null, null],
  ["pnpm", { ...node(), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
  ["a named manager", node({ packageManager: "pnpm@9.0.0" }), "pnpm install", "pnpm test"],
  ["Yarn 1", { ...node(), "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
  ["later Yarn", { ...node(), "yarn.lock": "", ".yarnrc.yml": "" }, "yarn install --immutable", "yarn test"],
  ["Bun", { ...node(), "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
  ["uv", { "pyproject.toml": EXTRAS, "uv.lock": "" }, "uv sync --frozen --extra test", "uv run python -m pytest"],
  ["Poetry", { "pyproject.toml": "[tool.poetry]\npytest = 8" }, "poetry install", "poetry run python -m pytest"],
  ["pip", { "requirements.txt": "flask", "pytest.ini": "" }, pip("-r requirements.txt pytest"), PYTEST],
  ["pip with extras", { "pyproject.toml": EXTRAS }, pip("-e '.[test]' pytest"), PYTEST],
  ["Python that names no runner", { "setup.py": "" }, pip("-e . pytest"), PYTEST],
  ["unittest", { "tests/__init__.py": "" }, null, "python3 -m unittest discover"],
  ["Go with Python for its docs", { "go.mod": "", "requirements.txt": "mkdocs" }, null, "go test ./..."],
  ["Swift that CMake builds too", { "Package.swift": "", "CMakeLists.txt": "include(CTest)" }, null, "swift test"],
  ["Rust with a Node tool", { "Cargo.toml": "", ...node(PLACEHOLDER) }, null, "cargo test"],
  ["Make", { Makefile: "all:\r\ntest: all\r\n" }, null, "make test"],
  ["Make with no test target", { Makefile: "test := 1\nretest:\n" }, null, null],
  [
    "a Cargo workspace",
    {
      "Cargo.toml": '[package]\r\n[workspace]\r\nmembers = ["crates/*"]\r\nexclude = [\r\n"tool"]',
      ...empty("crates/a/Cargo.toml", "tool/Cargo.toml"),
      "tool/src/main.rs": "#[cfg(test)]",
      ...under("bare", { "Cargo.toml": "[workspace]", "src/main.rs": "#![no_std]" }),
    },
    null,
    "cargo test --workspace && (cd tool && cargo test)",
  ],
  [
    "Go modules",
    empty("go.mod", "api/go.mod", "api/a_test.go", "tools/go.mod"),
    null,
    "go test ./... && (cd api && go test ./...)",
  ],
  [
    "npm workspaces",
    { ...node({ scripts: {}, workspaces: ["packages/*"] }), ...under("packages/a", node()) },
    "npm install --no-package-lock",
    "npm test --workspaces --if-present",
  ],
  [
    "pnpm workspaces",
    {
      "package.json": "{}",
      "pnpm-lock.yaml": "",
      "pnpm-workspace.yaml": "packages: [apps/*]",
      ...under("apps/a", node()),
    },
    "pnpm install --frozen-lockfile",
    "pnpm --recursive test",
  ],
  [
    "a root script over workspaces",
    { ...node({ workspaces: { packages: ["./a/"] } }), ...under("a", node()) },
    "npm install --no-package-lock",
    "npm test",
  ],
  [
    "a script that watches",
    node({ scripts: { test: "jest --watch", "test:ci": "jest" }, devDependencies: {} }),
    null,
    "npm run test:ci",
  ],
  [
    "Django with JavaScript",
    { ...node({ devDependencies: {} }), "requirements.txt": "django", ...empty("manage.py", "shop/tests.py") },
    pip("-r requirements.txt"),
    "npm test && .venv/bin/python manage.py test",
  ],
  [
    "Django below the root",
    { "requirements/test.txt": "django", ...empty("setup.cfg", "src/manage.py", "src/shop/tests.py") },
    pip("-r requirements/test.txt"),
    ".venv/bin/python src/manage.py test src",
  ],
  [
    "Rails with JavaScript",
    {
      ...node(),
      ...empty("yarn.lock", "Gemfile", "bin/rails", "config/application.rb", "db/schema.rb", "test/models/a_test.rb"),
    },
    "yarn install --frozen-lockfile && bundle install",
    "yarn test && bin/rails db:test:prepare && bin/rails test",
  ],
  ["a gem", empty("Gemfile", "spec/a_spec.rb"), "bundle install", "bundle exec rspec"],
  [
    "Phoenix",
    {
      ...empty("mix.exs", "apps/a/mix.exs", "apps/a/test/a_test.exs"),
      ...under("assets", { ...node(), "package-lock.json": "" }),
    },
    "mix deps.get && (cd assets && npm ci)",
    "mix test && (cd assets && npm test)",
  ],
  ["Maven modules", empty("pom.xml", "core/pom.xml", "core/src/test/A.java"), null, "mvn -B test"],
  [
    "Gradle",
    empty("settings.gradle.kts", "gradlew", "app/build.gradle.kts", "app/src/test/A.kt"),
    null,
    "./gradlew test",
  ],
  ["Composer", empty("composer.json", "phpunit.xml.dist"), "composer install --no-interaction", "vendor/bin/phpunit"],
  [
    "a .NET solution",
    { "My Shop.sln": "", "tests/A/A.csproj": "xunit" },
    "dotnet restore 'My Shop.sln'",
    "dotnet test 'My Shop.sln'",
  ],
  [
    ".NET with no solution",
    { "src/A/A.csproj": "", "tests/T/T.csproj": "Microsoft.NET.Test.Sdk" },
    "(cd tests/T && dotnet restore T.csproj)",
    "(cd tests/T && dotnet test T.csproj)",
  ],
  [
    "two halves and a Makefile",
    {
      Makefile: "test:\n",
      "uv.lock": "",
      ...under("it's api", { "pyproject.toml": '[dependency-groups]\ntests = ["pytest"]', "test_a.py": "" }),
      ...under("-web", node({ devDependencies: {} })),
    },
    "(cd 'it'\\''s api' && uv sync --frozen --group tests)",
    "(cd ./-web && npm test) && (cd 'it'\\''s api' && uv run python -m pytest)",
  ],
  [
    "C with a binding",
    { Makefile: "test:\n", ...empty("a.c", "go/go.mod", "go/a_test.go") },
    null,
    "make test && (cd go && go test ./...)",
  ],
])("finds the commands for %s, and writes them so that they read back", async (_, files, setup, test) => {
  const commands = commandsOf((await detect(files)).suites);
  expect(commands).toEqual({ setup, test });
  expect(parseRepoConfig(repoConfigText(commands), "c").commands).toEqual({ setup, test });
});

it("names what it leaves out, and why", async () => {
  const { suites, leftOut } = await detect({
    ...empty("pom.xml", "build.gradle", "tools/go.mod", "examples/a/go.mod", "examples/a/a_test.go", ".github/go.mod"),
    ...under("e2e", node({ scripts: { test: "playwright test" } })),
  });
  expect(suites).toEqual([{ tool: "maven", dir: ".", setup: null, test: "mvn -B test" }]);
  expect(leftOut).toEqual([
    { what: "e2e/package.json", why: "browser" },
    { what: "tools/go.mod", why: "no-tests" },
    { what: "examples/", why: "sample" },
    { what: "build.gradle", why: "second-build" },
  ]);
});

it("passes over a file that is too large to read", async () => {
  const tooLarge = () => Promise.reject(new LoopError("refused", "over 5 MB"));
  expect(commandsOf((await detect(empty("Cargo.toml"), tooLarge)).suites).test).toBe("cargo test");
});

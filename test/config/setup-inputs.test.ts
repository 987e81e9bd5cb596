import { expect, it } from "vitest";
import { detectSuites } from "../../src/config/suites/detect.js";
import { setupInputsOf } from "../../src/config/suites/setup-inputs.js";

const manifest = (more = {}, scripts = {}) =>
  JSON.stringify({ scripts: { test: "vitest", ...scripts }, devDependencies: { vitest: "4" }, ...more });
const npm = (more, scripts) => ({ "package.json": manifest(more, scripts), "package-lock.json": "{}" });
const NPM = "package.json package-lock.json npm-shrinkwrap.json .npmrc";
const built = (backend) => `[project]\ndependencies = ["pytest"]\n[build-system]\nrequires = ["${backend}"]\n`;

it.each([
  ["npm", npm(), NPM],
  ["a script that only installs hooks", npm({}, { prepare: "husky" }), NPM],
  ["a prepare script", npm({}, { prepare: "tsc" }), ""],
  ["hooks and then a build", npm({}, { prepare: "husky && tsc" }), ""],
  ["a native addon", { ...npm(), "binding.gyp": "" }, ""],
  ["a dependency that is copied", npm({ dependencies: { own: "file:./own" } }), ""],
  ["workspaces", { ...npm({ workspaces: ["a"] }), "a/package.json": manifest() }, `**/${NPM}`],
  ["a workspace that builds", { ...npm({ workspaces: ["a"] }), "a/package.json": manifest({}, { install: "x" }) }, ""],
  ["requirements", { "requirements.txt": "flask", "pytest.ini": "" }, "requirements.txt pyproject.toml"],
  ["requirements that include others", { "requirements.txt": "flask\r\n-r more.txt", "pytest.ini": "" }, ""],
  ["uv", { "pyproject.toml": built("hatchling"), "uv.lock": "" }, "pyproject.toml uv.lock uv.toml .python-version"],
  ["uv with a compiled extension", { "pyproject.toml": built("maturin"), "uv.lock": "" }, ""],
  ["setuptools", { "pyproject.toml": built("setuptools") }, ""],
  ["Cargo", { "Cargo.toml": "", "Cargo.lock": "" }, "**/Cargo.toml Cargo.lock .cargo/config* rust-toolchain*"],
  ["Go in a folder", { "a/go.mod": "", "a/go.sum": "", "a/b_test.go": "" }, "a/**/go.mod a/**/go.sum a/go.work*"],
  ["one safe suite and one that is not", { ...npm(), "composer.json": '{"scripts":{"test":"x"}}' }, ""],
])("names the inputs of the set-up only where nothing else decides it: %s", async (_, files, expected) => {
  const read = async (paths) => Object.fromEntries(paths.map((path) => [path, files[path] ?? null]));
  const repository = { paths: Object.keys(files), read };
  const { suites } = await detectSuites(repository);
  expect(suites.some(({ setup }) => setup)).toBe(true);
  expect((await setupInputsOf(repository, suites)).join(" ")).toBe(expected);
});

import type { Suite, Tool } from "./suite.js";

const NPM = ["registry.npmjs.org"];
const PYPI = ["pypi.org", "files.pythonhosted.org"];
const MAVEN = ["repo.maven.apache.org", "repo1.maven.org"];
const HEX = ["repo.hex.pm", "builds.hex.pm"];
const PUB = ["pub.dev"];
const HACKAGE = ["hackage.haskell.org"];

/** Where each tool downloads public packages. Hosts of source repositories are left out, since anyone can push to one. */
const HOSTS: Record<Tool, string[]> = {
  npm: NPM,
  pnpm: NPM,
  yarn: [...NPM, "registry.yarnpkg.com", "repo.yarnpkg.com"],
  bun: NPM,
  deno: [...NPM, "jsr.io", "deno.land"],
  pip: PYPI,
  uv: PYPI,
  poetry: PYPI,
  go: ["proxy.golang.org", "sum.golang.org"],
  cargo: ["index.crates.io", "static.crates.io"],
  maven: MAVEN,
  gradle: [...MAVEN, "services.gradle.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  sbt: [...MAVEN, "repo.scala-sbt.org"],
  lein: [...MAVEN, "repo.clojars.org"],
  composer: ["repo.packagist.org"],
  dotnet: ["api.nuget.org"],
  bundler: ["rubygems.org", "index.rubygems.org"],
  mix: HEX,
  rebar3: HEX,
  dart: PUB,
  flutter: PUB,
  stack: [...HACKAGE, "casa.stackage.org", "stackage-haddock.haskell.org"],
  cabal: HACKAGE,
  dune: ["opam.ocaml.org"],
  bazel: ["bcr.bazel.build", "releases.bazel.build"],
  swift: [],
  zig: [],
  cmake: [],
  meson: [],
  make: [],
};

export const hostsOf = (suites: Suite[]): string[] => [...new Set(suites.flatMap(({ tool }) => HOSTS[tool]))];

const REGISTRY_KINDS: Partial<Record<Tool, "npm" | "pip" | "cargo">> = {
  npm: "npm",
  pnpm: "npm",
  yarn: "npm",
  bun: "npm",
  deno: "npm",
  pip: "pip",
  uv: "pip",
  poetry: "pip",
  cargo: "cargo",
};

/** The kinds of private registry that these suites could install from. */
export const registryKindsOf = (suites: Suite[]) => suites.flatMap(({ tool }) => REGISTRY_KINDS[tool] ?? []);

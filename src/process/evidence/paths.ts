import picomatch from "picomatch";

const TEST_NAMES = [
  "**/*.{test,spec}.*",
  "**/*_{test,spec}.*",
  "**/*-test.*",
  "**/test{_,-}*.*",
  "**/{test,tests}.*",
  "**/*{Test,Tests}.{java,kt,cs,php,swift}",
  "**/*.bats",
];

/** The default of `workflow.testPaths`: tests, their helpers, and the data that they compare with. */
export const TEST_PATHS = [
  ...TEST_NAMES,
  "**/{test,tests,__test__,__tests__,e2e}/**",
  "t/**",
  "**/test{,-,_}{data,util,utils,helper,helpers,support,cases}/**",
  "**/{fixtures,__fixtures__,__mocks__,__snapshots__,snapshots,golden}/**",
  "**/{spec,specs}/**/*.{rb,js,cjs,mjs,ts,lua}",
  "**/*.{snap,snapshot,golden,expected}",
  "**/expected{.,_,-}*",
  "**/{conftest.py,testutil*.*,testhelper*.*,test{Util,Helper,Setup}*.*,setupTests.*,jest.setup.*,vitest.setup.*}",
];

export const isNamedAsTest = picomatch(TEST_NAMES, { dot: true, ignore: "**/*.{bak,old,orig,off,disabled,skip,txt}" });

export const isSource = (path: string): boolean =>
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|exs?|c|cc|cpp|h|sh|bash|bats)$/.test(path);

/** Says which packages are installed. Both the base's tests and the new ones run with the branch's. */
export const isDependencyFile: (path: string) => boolean = picomatch(
  [
    "**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,bun.lockb,*.lock}",
    "**/{pyproject.toml,*requirements*.txt,requirements/*.txt,Pipfile,go.mod,go.sum,Cargo.toml,Gemfile,composer.json}",
    "**/{pom.xml,build.gradle,build.gradle.kts}",
    "{vendor,third_party}/**",
  ],
  { dot: true, ignore: "**/{fixtures,__fixtures__,testdata}/**" },
);

/** Files that no run of the tests depends on, even in a folder of tests. */
export const isProse = picomatch(["**/README*", ".github/**", ".the-loop/**"], { dot: true });

export const isDocumentation = (path: string): boolean => /\.(md|rst|adoc)$/i.test(path);

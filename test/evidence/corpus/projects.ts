/** Small projects with real runners. In each, `add` is tested as "adds", and `double` as "doubles". */

const NODE_TEST = `import assert from "node:assert";
import { test } from "node:test";
import { add, double } from "../sums.js";

test("adds", () => {
  assert.equal(add(2, 3), 5);
});
test("doubles", () => {
  assert.equal(double(4), 8);
});
`;
const NODE_REPORT = "--test-reporter=junit --test-reporter-destination=junit.xml";

const node = {
  files: {
    "package.json": '{\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
    "sums.js": "export const add = (a, b) => a + b;\nexport const double = (a) => a * 2;\n",
    "test/sums.test.js": NODE_TEST,
  },
  code: "sums.js",
  commands: { test: "node --test" },
  reporting: { test: `node --test ${NODE_REPORT}`, report: "junit.xml" },
};

const npm = {
  ...node,
  commands: { test: "npm test" },
  reporting: { test: `NODE_OPTIONS='${NODE_REPORT}' npm test`, report: "junit.xml" },
};

const vitest = {
  files: {
    ...node.files,
    "package.json": '{\n  "type": "module",\n  "scripts": { "test": "vitest run --globals --pool threads" }\n}\n',
    "test/sums.test.js": `import { add, double } from "../sums.js";
test("adds", () => expect(add(2, 3)).toMatchSnapshot());
test("doubles", () => expect(double(4)).toBe(8));
`,
    "test/__snapshots__/sums.test.js.snap": "// Vitest Snapshot v1\n\nexports[`adds 1`] = `5`;\n",
  },
  code: "sums.js",
  commands: { test: "npm test" },
  reporting: { test: "npm test -- --reporter=junit --outputFile.junit=junit.xml", report: "junit.xml" },
};

const python = {
  files: {
    "pyproject.toml": '[project]\nname = "sums"\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    "sums.py": "def add(a, b):\n    return a + b\n\n\ndef double(a):\n    return a * 2\n",
    "tests/test_sums.py": `from sums import add, double


def test_adds():
    assert add(2, 3) == 5


def test_doubles():
    assert double(4) == 8
`,
  },
  code: "sums.py",
  commands: { test: "python3 -m pytest" },
  reporting: { test: "python3 -m pytest --junitxml=junit.xml", report: "junit.xml" },
};

const go = {
  files: {
    "go.mod": "module shop\n\ngo 1.19\n",
    "shop.go": "package shop\n",
    "sums/sums.go":
      "package sums\n\nfunc Add(a, b int) int { return a + b }\n\nfunc Double(a int) int { return a * 2 }\n",
    "sums/sums_test.go": `package sums

import "testing"

func TestAdds(t *testing.T) {
	if Add(2, 3) != 5 {
		t.Fatal("wrong sum")
	}
}

func TestDoubles(t *testing.T) {
	if Double(4) != 8 {
		t.Fatal("wrong double")
	}
}
`,
  },
  code: "sums/sums.go",
  commands: { test: "go test -vet=off ./..." },
  reporting: { test: "gotestsum --junitfile junit.xml -- -vet=off ./...", report: "junit.xml" },
};

const rust = {
  files: {
    "Cargo.toml": '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

pub fn double(a: i32) -> i32 {
    a * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5, "{}", '}');
    }

    #[test]
    fn doubles() {
        assert_eq!(double(4), 8);
    }
}
`,
  },
  code: "src/lib.rs",
  commands: { test: "cargo test --offline" },
};

const make = {
  files: {
    Makefile: `SOURCES = sums.c

test: unit
	./unit
	sh scripts/smoke.sh

unit: tests/unit.c $(SOURCES)
	$(CC) $(CFLAGS) -o unit tests/unit.c $(SOURCES)

clean:
	rm -f unit
`,
    "sums.c": "int add(int a, int b) { return a + b; }\nint twice(int a) { return a * 2; }\n",
    "tests/unit.c": `#include <assert.h>
int add(int, int), twice(int);
int main(void) {
  assert(add(2, 3) == 5);
  assert(twice(4) == 8);
  return 0;
}
`,
    "greet.sh": 'echo "Hello, $1"\n',
    "scripts/smoke.sh": "set -e\nsh greet.sh Ada | diff - expected.txt\n",
    "expected.txt": "Hello, Ada\n",
  },
  code: "sums.c",
  commands: { test: "make test" },
};

export const PROJECTS = { node, npm, vitest, python, go, rust, make };

import { isMap, isScalar, isSeq, parseAllDocuments, visit } from "yaml";
import type { Forge } from "../../engine/ports/code-host.js";
import type { Project } from "./project.js";

const USUAL = ".gitlab-ci.yml";
/** GitLab's own limit on the includes of one pipeline. */
const MOST_FILES = 150;

/** The repository's own files that a CI file includes, for the pipeline or for a child pipeline. They may be globs. */
function localIncludes(text: string): string[] {
  const paths: unknown[] = [];
  for (const document of parseAllDocuments(text)) {
    visit(document, {
      Pair(_, { key, value }) {
        if (!isScalar(key) || key.value !== "include") return;
        for (const entry of isSeq(value) ? value.items : [value])
          paths.push(isMap(entry) ? entry.get("local") : isScalar(entry) && entry.value);
      },
    });
  }
  return (
    paths
      .filter((path) => typeof path === "string")
      .filter((path) => !path.includes("://"))
      // To GitLab, `ci/**.yml` reaches into subfolders, and a variable may stand for anything.
      .map((path) => path.replace(/^\.?\//, "").replace(/\*\*(?!\/)|\$\[\[.*?\]\]|\$\{?\w+\}?/g, "{*,*/**/*}"))
  );
}

export const ciFilesOf =
  (project: Project): NonNullable<Forge["ciFiles"]> =>
  async ({ isProtected, read }) => {
    if (!isProtected(USUAL)) return [];
    // One in another project, or at a URL, is out of the agent's reach.
    const own = project.ciConfigPath && !/@|:\/\//.test(project.ciConfigPath);
    const found = new Set([own ? project.ciConfigPath : USUAL]);
    for (const glob of found) {
      if (found.size > MOST_FILES) break;
      for (const text of await read(glob)) for (const path of localIncludes(text)) found.add(path);
    }
    return [...found];
  };

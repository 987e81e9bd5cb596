import picomatch from "picomatch";

const isBuildOutput = picomatch(
  [
    "**/{dist,build,out,obj,bin,tmp,temp,log,logs,vendor,htmlcov,reports,test-results,.bundle}/**",
    "**/*.{log,tmp,pid,o,a,so,d,out,exe,test,class,jar,pyc,map,tgz,lock,tsbuildinfo,gcda,gcno,prof,db,sqlite,sqlite3}",
    "**/{package-lock.json,.coverage*,coverage.*,.DS_Store}",
    // A compiled program.
    "**/+([^./])",
  ],
  { dot: true },
);

/** More new files than this in one folder were made by a tool. */
const MOST_BY_HAND = 20;

/** Of the ignored files that a turn wrote, those that look like work: not what a build leaves, unless the report names it. */
export function ignoredWork(paths: string[], report: string): string[] {
  const top = (path: string) => path.slice(0, path.indexOf("/") + 1);
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(top(path), (counts.get(top(path)) ?? 0) + 1);
  const isByHand = (path: string) => !isBuildOutput(path) && (counts.get(top(path)) ?? 0) <= MOST_BY_HAND;
  return paths.filter((path) => isByHand(path) || (path.includes(".") && report.includes(path))).slice(0, 100);
}

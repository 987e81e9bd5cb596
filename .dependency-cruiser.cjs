const layers = [
  ["reading"],
  ["process"],
  ["engine"],
  ["store", "trackers", "agents", "workspace", "config"],
  ["server"],
  ["cli"],
];
const folders = (names) => `^src/(${names.join("|")})/`;

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, at) => ({
      name: `imports-point-inward-from-${layer[0]}`,
      severity: "error",
      from: { path: folders(layer) },
      to: { path: folders(layers.slice(at + 1).flat()) },
    })),
    {
      name: "reading-and-process-are-pure",
      severity: "error",
      from: { path: folders(["reading", "process"]) },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};

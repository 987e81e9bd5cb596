import { execFile } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { build } from "vite";
import { bundle } from "./bundle.mjs";
import { licensesOf } from "./licenses.mjs";

rmSync("dist", { recursive: true, force: true });
const types = promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"]);
const [bundled] = await Promise.all([bundle("dist"), build({ root: "web" }), types]);
writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  licensesOf(bundled.flatMap((part) => Object.keys(part.metafile.inputs))),
);

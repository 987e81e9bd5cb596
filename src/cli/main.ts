#!/usr/bin/env node
import { overview } from "./overview.js";

const args = process.argv.slice(2);
// Loading the argument parser takes half as long again as starting Node, and the overview can do without it.
if (args.length === 1 && (args[0] === "--help" || args[0] === "-h")) console.log(overview().trimEnd());
else await import("./command-line.js");

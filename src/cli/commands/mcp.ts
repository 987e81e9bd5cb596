import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpServer } from "../../server/mcp.js";
import type { Options } from "../options.js";

export default async function mcp(options: Options): Promise<void> {
  serveStdio(() => createMcpServer({ env: process.env, configFile: options.config, dir: options.repo }));
}

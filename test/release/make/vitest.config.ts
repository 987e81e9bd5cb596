import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/release/make/make.ts"], testTimeout: 900_000 } });

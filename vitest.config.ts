import { defineConfig } from "vitest/config";

export default defineConfig({
  // Tests start real processes, so the deadlines only catch a hang.
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});

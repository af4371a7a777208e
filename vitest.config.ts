import { defineConfig } from "vitest/config";

const withStore = { globalSetup: "tests/support/global-setup.ts", testTimeout: 180_000, hookTimeout: 120_000 };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "unit", include: ["tests/unit/**/*.test.ts"], testTimeout: 30_000 } },
      { extends: true, test: { name: "integration", include: ["tests/integration/**/*.test.ts"], ...withStore } },
      { extends: true, test: { name: "public-data", include: ["tests/public-data/*.test.ts"], ...withStore } },
      {
        extends: true,
        test: { name: "faults", include: ["tests/faults/*.test.ts"], fileParallelism: false, ...withStore },
      },
    ],
  },
});

import { spawnSync } from "node:child_process";
import { expect, nest, test } from "./fixtures.ts";

test("on a small stack, deep nesting either works or is refused in words", () => {
  const run = (kilobytes: number, depth: number) =>
    spawnSync("node", [`--stack-size=${kilobytes}`, "dist/package/cli.js", "--allow-unregistered-dialect"], {
      input: nest(depth),
      encoding: "utf8",
    });
  const { status, stderr } = run(512, 639);
  expect(status === 0 || stderr.includes("nests too deeply for the stack"), stderr).toBe(true);
  expect(run(512, 5000).stderr).toMatch(/limit of 640|nests too deeply for the stack/);
  expect(run(100, 639).stderr).toContain("nests too deeply for the stack");
  expect(run(100, 5).status).toBe(0);
});

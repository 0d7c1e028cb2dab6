import type { Page } from "@playwright/test";
import {
  beforeWorkers,
  diagnostics,
  doubling,
  expect,
  type FileHost,
  input,
  line,
  open,
  output,
  passes,
  press,
  tab,
  test,
  typePasses,
  write,
} from "./fixtures.ts";

test.use({ viewport: { width: 1366, height: 650 } });

test("each CHECK line is marked as one types, and checks are written from the output", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, `// CHECK: func @f\n// CHECK: arith.constant 5 : i32\n${doubling(2)}`);
  await expect(page.getByText("1 error, 1 of 2 checks pass")).toBeVisible();
  await expect(line(input(page), "CHECK: func")).toHaveClass(/check-passed/);
  await expect(line(input(page), "constant 5")).toHaveClass(/check-failed/);
  await expect(diagnostics(page)).toContainText(/nearest match is line 3.*arith\.constant 4/);
  await expect(output(page)).toContainText("constant 4");

  await press(page, "Test", /^Write checks/);
  await expect(page.getByText("4 of 4 checks pass")).toBeVisible();
  await expect(input(page)).toContainText("CHECK-LABEL: func.func @f");
  await input(page).press("ControlOrMeta+z");
  await expect(input(page)).toContainText("constant 5");
});

/** A chain of so many ops, with a division in the middle. */
function chain(length: number): string {
  const ops = Array.from({ length }, (_, at) =>
    at === length / 2
      ? `%v${at + 2} = arith.divsi %v${at + 1}, %two : i32`
      : `%v${at + 2} = arith.${at % 3 ? "addi" : "xori"} %v${at + 1}, %v${Math.max(0, at - (at % 7))} : i32`,
  );
  const start = "func.func @f(%v0: i32, %v1: i32) -> i32 {\n%two = arith.constant 2 : i32";
  return `${start}\n${ops.join("\n")}\nreturn %v${length + 1} : i32\n}`;
}

async function plantWrongPattern(page: Page, site: FileHost): Promise<void> {
  await open(page, site.url);
  await press(page, "Examples", "A pattern that is wrong");
  await expect(output(page)).toContainText("shrsi");
  await typePasses(page, "cse,apply-patterns,symbol-dce");
  await write(page, chain(2000));
}

test("a wrong pattern in 2,000 ops is reduced to the op that it breaks", async ({ page, site }) => {
  await plantWrongPattern(page, site);
  await press(page, "Test", /^Reduce Finds/);
  await expect(page.getByRole("alert")).toContainText("Reduced to 4 ops");
  await expect(input(page)).toContainText("arith.divsi");
  await passes(page).toBe("apply-patterns");
  await press(page, "Back to the whole");
  await passes(page).toBe("cse,apply-patterns,symbol-dce");
});

test("a reduction shows its progress, and stops with what it has", async ({ page, site }) => {
  // The worker never gets past its first smaller program.
  await beforeWorkers(
    page,
    `const post = postMessage;
    self.postMessage = (message) => { post(message); while (message.reduced?.size.endsWith("ops")); };`,
  );
  await plantWrongPattern(page, site);
  await press(page, "Test", /^Reduce Finds/);
  await expect(page.getByRole("status", { name: "Reduction" })).toContainText(/2003 ops after \d+ tries/);
  await press(page, "Stop");
  await expect(page.getByRole("alert")).toContainText("Reduced to 2003 ops");
  await passes(page).toBe("apply-patterns");
});

test("a trap is reduced from its run, and a good program is not reduced", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Test", /^Reduce Finds/);
  await expect(page.getByRole("alert")).toContainText("There is nothing to reduce");
  await press(page, "Examples", "A use after free");
  await tab(page, "Run");
  await press(page.getByRole("region", { name: "Run of the output" }), "Reduce");
  await expect(page.getByRole("alert")).toContainText("Reduced to 10 ops");
  await expect(diagnostics(page)).toContainText("freed");
});

import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import {
  diagnostics,
  doubling,
  editor,
  expect,
  type FileHost,
  input,
  line,
  open,
  output,
  passes,
  pipeline,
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
  await page.addInitScript(() => {
    const stall = `const post = postMessage;
      self.postMessage = (message) => { post(message); while (message.reduced?.size.endsWith("ops")); };`;
    const toUrl = URL.createObjectURL;
    URL.createObjectURL = (blob) => toUrl(new Blob([stall, blob as Blob], { type: "text/javascript" }));
  });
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

const verdict = (element: Locator) => element.getByRole("status", { name: "Verdict" });

async function lastExample(page: Page, site: FileHost, name: string): Promise<Locator> {
  await page.goto(`${site.url}docs/${name}.html`);
  const element = page.locator("irlab-playground").last();
  await element.scrollIntoViewIfNeeded();
  return element;
}

test("an exercise takes any right answer, and none that changes the meaning", async ({ page, site }) => {
  const element = await lastExample(page, site, "testing");
  await expect(verdict(element)).toContainText("Wrong: the answer changes the meaning of @area");
  await expect(input(element)).toHaveAttribute("aria-readonly", "true");
  await expect(pipeline(element)).not.toBeEditable();
  await write(element, "// Nothing yet.", "Patterns");
  await expect(verdict(element)).toContainText("Not yet: 2 of 3 checks pass");
  const shift = `Pattern {
    let root = op<arith.muli>(x: Value, y: Value);
    IsEqual(ConstantOf(y), attr<"2 : i32">);
    replace root with op<arith.shli>(x, op<arith.constant> {value = attr<"1 : i32">});
  }`;
  await write(element, shift, "Patterns");
  await expect(verdict(element)).toContainText("Solved");
  await write(element, "Pattern => replace op<arith.muli>(x: Value, y: Value) with op<no.body>(x, y);", "Patterns");
  await expect(verdict(element)).toContainText(/Wrong|Not yet: .*not compared/);
});

test("the answer to an exercise can be a schedule", async ({ page, site }) => {
  const element = await lastExample(page, site, "schedules");
  await expect(verdict(element)).toContainText("Not yet: 0 of 1");
  await expect(input(element)).not.toContainText("named_sequence");
  const schedule = `module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
      %r:2 = transform.structured.tile_using_forall %matmul tile_sizes [2, 4]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      transform.yield
    }
  }`;
  await write(element, schedule, "Schedule");
  await expect(verdict(element)).toContainText("Solved");
});

test("the exercise of each tutorial can be solved", async ({ page, site }) => {
  const answers = {
    toy: `Pattern => replace op<toy.add>(op<toy.transpose>(x: Value), op<toy.transpose>(y: Value))
      with op<toy.transpose>(op<toy.add>(x, y) -> (TypeOf(x)));`,
    polynomials: `Pattern => replace op<poly.add>(op<poly.mul>(x: Value, y: Value), op<poly.mul>(x, z: Value))
      with op<poly.mul>(x, op<poly.add>(y, z));`,
  };
  for (const [name, answer] of Object.entries(answers)) {
    const element = await lastExample(page, site, name);
    await expect(verdict(element)).toContainText("Not yet");
    await write(element, answer, "Patterns");
    await expect(verdict(element)).toContainText("Solved");
    await expect(editor(element, "Dialect")).toHaveAttribute("aria-readonly", "true");
  }
});

test("the answer to an exercise may be passes", async ({ page, site, host }) => {
  const program = `// CHECK-NOT: scf.if\n${readFileSync("static/examples/fold.mlir", "utf8")}`.replaceAll("<", "&lt;");
  const script = `<script type="module" src="${site.url}embed.js"></script>`;
  host.files.set("index.html", `${script}<irlab-playground exercise="passes"><pre>${program}</pre></irlab-playground>`);
  await page.goto(host.url);
  await expect(verdict(page.locator("irlab-playground"))).toContainText("Not yet");
  await pipeline(page).fill("canonicalize");
  await expect(verdict(page.locator("irlab-playground"))).toContainText("Solved");
});

test("patterns that join canonicalize are not reported as idle", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Examples", "Toy, from calls");
  await typePasses(page, "cse");
  await expect(page.getByText("No pass applies your patterns")).toBeVisible();
  await typePasses(page, "canonicalize");
  await expect(page.getByText("No pass applies your patterns")).toBeHidden();
});

test("passes are offered by group, those that matter first, with their options", async ({ page, site }) => {
  await open(page, site.url);
  await typePasses(page, "");
  await write(page, doubling(2));
  await press(page, "Add pass");
  const menu = page.getByRole("dialog", { name: "Add pass" });
  const first = menu.getByRole("region", { name: "Would change the result" });
  await expect(menu.getByRole("heading").first()).toHaveText("Would change the result");
  await expect(first).toContainText("sccp");
  await expect(first).not.toContainText("affine-loop-tile");
  await expect(menu.getByRole("region", { name: "affine" })).toContainText("affine-loop-tile");

  await press(first, "Options of canonicalize");
  await expect(first.getByLabel("region-simplify").getByRole("option")).toHaveText([
    "disabled",
    "normal",
    "aggressive",
  ]);
  await first.getByLabel("region-simplify").selectOption("aggressive");
  await first.getByLabel("max-iterations").fill("3");
  await press(first, /^Add with these options/);
  await passes(page).toBe("canonicalize{region-simplify=aggressive max-iterations=3}");

  await press(page, /Show the IR after canonicalize/);
  await page.getByText("Its options").click();
  await expect(page.getByLabel("max-iterations", { exact: true })).toHaveValue("3");
  await page.getByLabel("region-simplify", { exact: true }).selectOption("normal");
  await passes(page).toBe("canonicalize{max-iterations=3}");
});

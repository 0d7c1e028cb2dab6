import type { Locator, Page } from "@playwright/test";
import {
  diagnostics,
  editor,
  exampleFile,
  expect,
  type FileHost,
  input,
  line,
  pipeline,
  press,
  test,
  write,
} from "./fixtures.ts";

test.use({ viewport: { width: 1366, height: 650 } });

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
  await expect(line(input(element), "CHECK")).toHaveClass(/check-failed/);
  await write(element, schedule.replace("%matmul tile_sizes", "%matmal tile_sizes"), "Schedule");
  await expect(editor(element, "Schedule").locator(".cm-lintRange").first()).toHaveText("%matmal");
  await expect(diagnostics(element)).toContainText("schedule 4:53");
  await press(element, "Change to %matmul");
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
    expect((await element.boundingBox())?.height).toBeLessThan(650);
    await write(element, answer, "Patterns");
    await expect(verdict(element)).toContainText("Solved");
    await expect(editor(element, "Dialect")).toHaveAttribute("aria-readonly", "true");
  }
});

test("the answer to an exercise may be passes", async ({ page, site, host }) => {
  const program = `// CHECK-NOT: scf.if\n${exampleFile("fold.mlir")}`.replaceAll("<", "&lt;");
  const script = `<script type="module" src="${site.url}embed.js"></script>`;
  host.files.set("index.html", `${script}<irlab-playground exercise="passes"><pre>${program}</pre></irlab-playground>`);
  await page.goto(host.url);
  await expect(verdict(page.locator("irlab-playground"))).toContainText("Not yet");
  await pipeline(page).fill("canonicalize");
  await expect(verdict(page.locator("irlab-playground"))).toContainText("Solved");
});

// Times the page in a real browser. It prints figures, and asserts only that the page did the work.

import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { expect, input, open, output, tab, test, write } from "../browser/fixtures.ts";

const REFERENCE = process.env.MLIR_OPT ?? "mlir-opt-22";

/** Functions of ten lines with something to fold and to merge. */
function program(lines: number): string {
  const one = (at: number) => `func.func @f${at}(%x: i32, %y: i32) -> i32 {
  %a = arith.constant ${at} : i32
  %b = arith.addi %a, %a : i32
  %c = arith.muli %x, %b : i32
  %d = arith.muli %x, %b : i32
  %e = arith.subi %c, %y : i32
  %f = arith.addi %e, %y : i32
  %g = arith.xori %f, %d : i32
  return %d : i32
}\n`;
  const first = "func.func private @first()\n";
  return first + Array.from({ length: lines / 10 }, (_, at) => one(at)).join("");
}

function report(what: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))]?.toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, nine in ten within ${at(0.9)} ms`);
}

/** The time from the next `event` to the end of the frame that shows a change of the `watched` element. */
async function timed(page: Page, event: string, watched: string, act: () => Promise<void>): Promise<number> {
  const probe = await page.evaluateHandle(
    ([event, watched]) => ({
      time: new Promise<number>((resolve) => {
        let started = 0;
        addEventListener(event, ({ timeStamp }) => (started = timeStamp), { once: true, capture: true });
        const observer = new MutationObserver(() => {
          if (!started) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
        });
        observer.observe(document.querySelector(watched) as Node, {
          subtree: true,
          childList: true,
          characterData: true,
        });
      }),
    }),
    [event, watched] as const,
  );
  await act();
  return probe.evaluate(({ time }) => time);
}

/** Types and deletes a letter of the first function's name, which shows in the output. */
async function keystrokes(page: Page, count: number, watched: string): Promise<number[]> {
  await input(page).press("ControlOrMeta+Home");
  await input(page).press("End");
  for (const _ of "()") await page.keyboard.press("ArrowLeft");
  const times = [];
  for (let at = 0; at < count; at++) {
    times.push(await timed(page, "keydown", watched, () => page.keyboard.press(at % 2 ? "Backspace" : "x")));
  }
  return times;
}

const OUTPUT = ".output .cm-content";

test.beforeEach(({ page, site }) => open(page, site.url));

test("a keystroke in 1,000 lines", async ({ page }) => {
  const source = program(1000);
  await write(page, source);
  await expect(output(page)).toContainText("@first");
  report("keystroke to painted result", await keystrokes(page, 60, OUTPUT));
  const native = Array.from({ length: 15 }, () => {
    const started = performance.now();
    execFileSync(REFERENCE, ["--canonicalize", "--cse"], { input: source });
    return performance.now() - started;
  });
  report(`${REFERENCE} on the same file`, native);
});

test("a file of 100,000 lines", async ({ page }) => {
  const started = performance.now();
  await write(page, program(100_000));
  await expect(output(page)).toContainText("@first");
  console.log(`paste to result: ${(performance.now() - started).toFixed(0)} ms`);
  report("keystroke to painted input, while the engine works", await keystrokes(page, 30, ".input .cm-content"));
});

test("memory over a thousand edits", async ({ page, browser }) => {
  const session = await browser.newBrowserCDPSession();
  const resident = async () => {
    await page.requestGC();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join(",")], { encoding: "utf8" });
    return Math.round(sizes.split("\n").reduce((sum, size) => sum + Number(size), 0) / 1024);
  };
  await write(page, program(1000));
  await expect(output(page)).toContainText("@first");
  const sizes = [];
  for (let round = 0; round < 6; round++) {
    await keystrokes(page, 200, OUTPUT);
    sizes.push(await resident());
  }
  console.log(`resident MiB of the page and its workers, after each 200 edits: ${sizes.join(", ")}`);
});

test("scrubbing 10,000 steps", async ({ page }) => {
  await write(page, program(25_000));
  await expect(output(page)).toContainText("@first");
  await tab(page, "Changes");
  const slider = page.getByRole("slider", { name: "Step" });
  const steps = Number(await slider.getAttribute("max"));
  expect(steps).toBeGreaterThanOrEqual(10_000);
  await expect(page.getByRole("textbox", { name: "Change" })).toBeVisible();
  const times = [];
  for (let at = 1; at <= 30; at++) {
    times.push(await timed(page, "input", ".change .cm-content", () => slider.fill(`${((at * 3571) % steps) + 1}`)));
  }
  report(`a jump among ${steps} steps in 25,000 lines`, times);
});

// Times the page in a real browser. It prints figures, and asserts only that the page did the work.

import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { expect, input, open, output, tab, test, write } from "../browser/fixtures.ts";

const REFERENCE = process.env.MLIR_OPT ?? "mlir-opt-22";

/** Functions of ten lines with something to fold and to merge. */
function program(lines: number): string {
  const one = (at: number) => `func.func @f${at}(%x: i32, %y: i32) -> i32 {
  %a = arith.constant ${at + 2} : i32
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

/** Gives the median. */
function report(what: string, times: number[], reference?: number): number {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))] ?? Number.NaN;
  const share = reference ? `, ${(at(0.5) / reference).toFixed(2)} of ${REFERENCE}` : "";
  console.log(`${what}: median ${at(0.5).toFixed(1)} ms${share}, nine in ten within ${at(0.9).toFixed(1)} ms`);
  return at(0.5);
}

function timeReference(source: string, runs: number): number {
  const times = Array.from({ length: runs }, () => {
    const started = performance.now();
    execFileSync(REFERENCE, ["--canonicalize", "--cse"], { input: source, maxBuffer: 1 << 28 });
    return performance.now() - started;
  });
  return report(`${REFERENCE} on the same file`, times);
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

/** Where to type, as a line and the characters before its end, and what. */
const PLACES = {
  name: { line: 1, back: "()", key: "x" },
  constant: { line: 3, back: " : i32", key: "7" },
  mistake: { line: 4, back: " %a, %a : i32", key: "x" },
};

/** Types and deletes a character, which shows in the `watched` element. Without a `pause`, each key comes just after
 * the frame that shows the last. */
async function keystrokes(
  page: Page,
  count: number,
  watched: string,
  place = PLACES.name,
  pause = 0,
): Promise<number[]> {
  await input(page).press("ControlOrMeta+Home");
  for (let line = 1; line < place.line; line++) await page.keyboard.press("ArrowDown");
  await input(page).press("End");
  for (const _ of place.back) await page.keyboard.press("ArrowLeft");
  const times = [];
  for (let at = 0; at < count; at++) {
    // The keys then fall anywhere between two frames.
    if (pause) await page.waitForTimeout(pause + ((at * 7) % 17));
    times.push(await timed(page, "keydown", watched, () => page.keyboard.press(at % 2 ? "Backspace" : place.key)));
  }
  return times;
}

const OUTPUT = ".output .cm-content";

test.beforeEach(({ page, site }) => open(page, site.url));

for (const [lines, count] of [
  [1000, 60],
  [100_000, 30],
] as const) {
  test(`a keystroke in ${lines} lines`, async ({ page }) => {
    const source = program(lines);
    const reference = timeReference(source, count / 4);
    const started = performance.now();
    await write(page, source);
    await expect(output(page)).toContainText("@first");
    console.log(`paste to result: ${(performance.now() - started).toFixed(0)} ms`);
    report("in a name, to the painted result", await keystrokes(page, count, OUTPUT), reference);
    report("in a constant, to the painted result", await keystrokes(page, count, OUTPUT, PLACES.constant), reference);
    report("the same, at a typist's pace", await keystrokes(page, count, OUTPUT, PLACES.constant, 120), reference);
    const status = ".diagnostics .status";
    report("a mistake, to its diagnostic", await keystrokes(page, count, status, PLACES.mistake), reference);
    report("to the painted input", await keystrokes(page, count, ".input .cm-content"));
  });
}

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
  const stepCount = async () => Number(await slider.getAttribute("max"));
  // Until the long program has been gone through, the slider is that of the last one.
  await expect.poll(stepCount).toBeGreaterThanOrEqual(10_000);
  const steps = await stepCount();
  await expect(page.getByRole("textbox", { name: "Change" })).toBeVisible();
  const times = [];
  for (let at = 1; at <= 30; at++) {
    times.push(await timed(page, "input", ".change .cm-content", () => slider.fill(`${((at * 3571) % steps) + 1}`)));
  }
  report(`a jump among ${steps} steps in 25,000 lines`, times);
});

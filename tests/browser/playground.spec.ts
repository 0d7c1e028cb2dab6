import { readFileSync } from "node:fs";
import {
  chooseFile,
  clipboard,
  diagnostics,
  doubling,
  expect,
  injectFaults,
  input,
  nest,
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

test("opens on a working example, and follows each keystroke", async ({ page, site }) => {
  await open(page, site.url);
  await passes(page).toBe("canonicalize,cse");
  await expect(output(page)).toContainText("arith.constant 42 : i32");
  await expect(input(page).locator(".tok-keyword").first()).toHaveText("func.func");

  await write(page, doubling(4));
  await expect(output(page)).toContainText("arith.constant 8 : i32");
  await input(page).press("ArrowUp");
  await input(page).press("Home");
  await input(page).pressSequentially("%unused = arith.constant 77 : i8 ");
  await expect(page.getByText("No problems")).toBeVisible();
  await expect(output(page)).not.toContainText("77");
  await page.getByRole("checkbox", { name: "canonicalize" }).uncheck();
  await page.getByRole("checkbox", { name: "cse" }).uncheck();
  await expect(output(page)).toContainText("%unused = arith.constant 77 : i8");
});

test("a mistake is underlined and listed, and the last good output stays", async ({ page, site }) => {
  await open(page, site.url);
  await page.getByRole("checkbox", { name: "Exactly as mlir-opt" }).check();
  await write(page, `// 😀 é <img src=x>\n${doubling(4).replace("%half, %half", "%half, %hafl")}`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("%hafl");
  await expect(output(page)).toContainText("@scale");
  await expect(page.locator(".output .cm-scroller")).toHaveCSS("filter", "grayscale(1)");

  await press(diagnostics(page), /^error/);
  await expect(input(page)).toBeFocused();
  await page.keyboard.insertText("%half");
  await expect(output(page)).toContainText("arith.constant 8");
  await expect(diagnostics(page).getByRole("listitem")).toHaveCount(0);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("passes are searched, added, moved, removed and typed", async ({ page, site }) => {
  await open(page, site.url);
  await press(page, "Add pass");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("dce symbol");
  await expect(page.getByRole("dialog").getByRole("button")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await press(page, "Show the IR after symbol-dce", "Move symbol-dce earlier");
  await passes(page).toBe("canonicalize,symbol-dce,cse");
  await expect(page.getByRole("button", { name: "Move symbol-dce earlier" })).toBeFocused();
  await page.keyboard.press("Enter");
  await press(page, "Remove cse");
  await passes(page).toBe("symbol-dce,canonicalize");
  const rows = page.locator(".pass-line");
  await rows.last().dragTo(rows.first());
  await passes(page).toBe("canonicalize,symbol-dce");

  await page.getByRole("textbox", { name: "Pass and options" }).fill("inline{max-iterations=2}");
  await page.keyboard.press("Enter");
  await passes(page).toBe("canonicalize,inline{max-iterations=2}");
  await expect(page.locator(".point")).toHaveText("after inline{max-iterations=2}");

  await press(page, "Type passes");
  await expect(pipeline(page)).toBeFocused();
  await page.keyboard.type("func.func(cse)\ncanonicalize{no-such=1}");
  await page.getByRole("checkbox", { name: "Text" }).uncheck();
  await passes(page).toBe("func.func(cse),canonicalize{no-such=1}");
  await expect(diagnostics(page)).toContainText("no-such");
});

test("a pasted command line sets the passes and the switches", async ({ page, site }) => {
  await open(page, site.url);
  await typePasses(
    page,
    "$ mlir-opt a.mlir --cse \\\n  -tile-it -mlir-print-op-generic -debug | mlir-opt --mlir-timing -o b",
  );
  await passes(page).toBe("cse,tile-it");
  await expect(page.getByRole("checkbox", { name: "Generic form" })).toBeChecked();
  await expect(page.getByRole("list", { name: "Passes" })).toContainText("tile-itnot in irlab");
  await press(page, "Run without it");
  await expect(output(page)).toContainText('"arith.muli"');
  await tab(page, "Log");
  await expect(page.getByRole("textbox", { name: "Log" })).toContainText("Total");
  await press(page, "Remove --mlir-timing");
  await expect(page.getByRole("textbox", { name: "Log" })).toHaveCount(0);

  await press(page, "Type passes");
  await pipeline(page).fill("--cse -debug");
  await expect(page.getByText("irlab lacks it: --debug")).toBeVisible();
});

test("the switches change what is printed", async ({ page, site }) => {
  await open(page, site.url);
  for (const [name, text] of [
    ["Exactly as mlir-opt", "%arg0"],
    ["Locations", "loc(#loc"],
    ["Generic form", '"func.func"'],
  ] as const) {
    await expect(output(page)).not.toContainText(text);
    await page.getByRole("checkbox", { name }).check();
    await expect(output(page)).toContainText(text);
  }
});

test("files are opened and dropped, and the result is copied and downloaded", async ({ page, site }) => {
  await open(page, site.url);
  for (const [half, encoding] of [
    [1, "utf8"],
    [2, "utf16le"],
  ] as const) {
    const buffer = Buffer.from(`\ufeff${doubling(half).replaceAll("\n", "\r\n")}`, encoding);
    await chooseFile(page, buffer);
    await expect(output(page)).toContainText(`arith.constant ${2 * half} :`);
  }
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "b.mlir"));
    return transfer;
  }, doubling(3));
  await input(page).dispatchEvent("drop", { dataTransfer });
  await expect(output(page)).toContainText("arith.constant 6 :");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download output", "Copy output")]);
  const saved = readFileSync(await download.path(), "utf8");
  expect(saved).toMatch(/^module \{\n.*constant 6 .*\n\}\n$/s);
  await expect.poll(() => clipboard(page)).toBe(saved);
});

test("a trap or an overlong run gives a message and a new worker", async ({ page, site }) => {
  await injectFaults(page);
  await page.clock.install();
  await open(page, site.url);
  await write(page, doubling(1, "trap"));
  await expect(diagnostics(page)).toContainText("The engine stopped");
  await expect(input(page)).toContainText("@trap");

  await Promise.all([page.waitForEvent("worker"), write(page, doubling(1, "spin"))]);
  // The new worker may be another view's, so the run may not have begun yet.
  await expect(async () => {
    await page.clock.fastForward(21_000);
    await expect(diagnostics(page)).toContainText("stopped after 20 seconds", { timeout: 1000 });
  }).toPass();
  await press(page, "Run again");
  await write(page, doubling(5));
  await expect(output(page)).toContainText("arith.constant 10");
  expect(site.requests.filter((name) => name.endsWith(".wasm"))).toHaveLength(1);
});

test("deep nesting works, or is refused in words if the worker's stack is too small", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, nest(500));
  await expect(output(page)).toContainText('"a.b"');
  // Which of the two it is depends on how far the browser has optimised the engine.
  await write(page, nest(5000));
  await expect(diagnostics(page)).toContainText(/limit of 640|nests too deeply for the stack/);
  await write(page, doubling(4));
  await expect(output(page)).toContainText("arith.constant 8");
});

test("the editor works, with a sign of progress, before the engine has arrived", async ({ page, site }) => {
  let arrive = () => {};
  const arrival = new Promise<void>((arrived) => (arrive = arrived));
  await page.route("**/*.wasm", (route) => arrival.then(() => route.continue()));
  await page.goto(site.url);
  await write(page, doubling(21));
  await expect(input(page)).toContainText("constant 21");
  await expect(page.getByRole("progressbar", { name: "Loading the engine" })).toBeVisible();
  arrive();
  await expect(output(page)).toContainText("constant 42");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("the output follows edits among characters that take two units", async ({ page, site }) => {
  await open(page, site.url);
  const program = (face: string, half: number) => `// ${face}\n${doubling(1, "a")}\n// ${face}\n${doubling(half, "b")}`;
  for (const [face, half] of [
    ["😀", 2],
    ["😁", 3],
    ["é", 4],
    ["😁", 5],
  ] as const) {
    await write(page, program(face, half));
    await expect(output(page)).toContainText(new RegExp(`@a.*constant 2 .*@b.*constant ${2 * half} `));
  }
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

  await expect(menu).not.toContainText("`");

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

import { randomBytes } from "node:crypto";
import { inflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import {
  chooseFile,
  clipboard,
  doubling,
  editor,
  exampleFile,
  expect,
  input,
  isSaved,
  open,
  output,
  passes,
  pipeline,
  press,
  savedFile,
  saving,
  tab,
  test,
  write,
} from "./fixtures.ts";

const drafts = (page: Page) => page.getByRole("dialog", { name: "Drafts" }).locator(".item");

/** All that is open, as a link would carry it. */
async function stateOf(page: Page) {
  await press(page, "Share", "Copy link");
  await expect(page.getByText("Link copied.")).toBeVisible();
  return unpack(new URL(await clipboard(page)).hash);
}

const unpack = (fragment: string) => JSON.parse(inflateSync(Buffer.from(fragment.slice(4), "base64url")).toString());

test("the links of the first release open whole", async ({ page, site }) => {
  await open(page, site.url + savedFile("link-v1.txt"));
  await expect(output(page)).toContainText('sym_name = "from_a_link"');

  await page.goto(site.url + savedFile("link-v1-whole.txt"));
  await passes(page).toBe("apply-patterns,func.func(canonicalize{top-down=false}),!cse");
  await expect(output(page)).toContainText(/cmath\.mul %arg0.*loc\(/);
  const state = await stateOf(page);
  expect(state).toEqual(unpack(savedFile("link-v1-whole.txt")));
  expect(state.dialect).toBe(exampleFile("complex.irdl"));
});

test("the drafts of the first release all move over, and what cannot be read stays", async ({ page, site }) => {
  const written: Record<string, string> = JSON.parse(savedFile("storage-v1.json"));
  const unreadable = { "irlab.draft.cut": '{"version":1,"sta', "irlab.draft.newer": '{"version":9}' };
  await open(page, site.url);
  await page.evaluate((entries) => Object.assign(localStorage, entries) && 0, {
    ...written,
    ...unreadable,
    "irlab.draft.a.b": savedFile("draft-v1.json"),
  });
  await page.reload();
  await expect.poll(() => page.evaluate(() => ({ ...localStorage }))).toEqual(unreadable);

  const wanted = [...Object.values(written), savedFile("draft-v1.json")].map((text) => JSON.parse(text));
  wanted.sort((a, b) => b.savedAt - a.savedAt);
  for (const [index, { state }] of wanted.entries()) {
    await press(page, "Drafts");
    await expect(drafts(page)).toHaveCount(3);
    await drafts(page).nth(index).click();
    await expect(input(page)).toContainText(/@\w+/.exec(state.source)?.[0] ?? "none");
    expect(await stateOf(page)).toEqual({ dialect: "", patterns: "", ...state });
  }
});

test("the draft survives a reload, a link, an example and a file", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, doubling(1, "mine"));
  await page.reload();
  await expect(input(page)).toContainText("@mine");

  for (const openOther of [
    () => page.goto(site.url + savedFile("link-v1.txt")),
    () => press(page, "Examples", "Simplify loops"),
    () => chooseFile(page, doubling(1, "file")),
  ]) {
    await openOther();
    await expect(input(page)).not.toContainText("@mine");
    await write(page, doubling(1, "edited"));
    await page.reload();
    await expect(input(page)).toContainText("@edited");
    await press(page, "Drafts", /@mine/);
    await expect(input(page)).toContainText("@mine");
  }
});

test("each document has its own history, in all three editors", async ({ page, site }) => {
  const editors = { Program: "Input IR", Dialect: "Dialect", Patterns: "Patterns" };
  const undoAll = async (name: string) => {
    for (let turn = 0; turn < 4; turn++) await editor(page, name).press("ControlOrMeta+z");
  };
  await open(page, site.url);
  for (const [title, name] of Object.entries(editors)) {
    await tab(page, title);
    await write(page, `// my ${title}`, name);
    await page.keyboard.type(" typed");
  }
  await press(page, "Examples", "A dialect of your own");
  await expect(page.getByRole("alert")).toContainText("Your draft is kept");
  await press(page, "Back to it");
  for (const [title, name] of Object.entries(editors)) {
    await tab(page, title);
    await expect(editor(page, name)).toHaveText(`// my ${title} typed`);
    await undoAll(name);
    await expect(editor(page, name)).toHaveText(`// my ${title}`);
  }
  await page.reload();
  await expect(input(page)).toHaveText("// my Program");

  await press(page, "Examples", "A dialect of your own");
  await expect(input(page)).toContainText("cmath");
  await undoAll("Input IR");
  await expect(input(page)).toContainText("cmath");
});

test("a text that one tab shows is not written over by another", async ({ page, site, context }) => {
  await open(page, site.url);
  await write(page, doubling(1, "first"));
  await isSaved(page);
  const other = await context.newPage();
  await open(other, site.url);
  await write(page, doubling(1, "second"));
  await isSaved(page);
  await press(other, "Examples", "Simplify loops");
  await expect(other.getByRole("alert")).toContainText("Your draft is kept");
  await other.close();

  await page.reload();
  await expect(input(page)).toContainText("@second");
  await press(page, "Drafts");
  await expect(drafts(page)).toHaveText([/@second/, /@first/]);
  await page.getByRole("button", { name: "Delete this draft", disabled: false }).click();
  await expect(drafts(page)).toHaveCount(1);
  await press(page, "Undo", "Drafts", /@first/);
  await expect(input(page)).toContainText("@first");
});

test("many visits to a large file make one draft, which the browser is asked to keep", async ({
  site,
  context,
  page,
}) => {
  await context.addInitScript(() => {
    navigator.storage.persist = async () => {
      document.title = "asked";
      return true;
    };
  });
  await open(page, site.url);
  await chooseFile(page, `${doubling(1, "large")}\n${`// ${"long ".repeat(20)}\n`.repeat(60_000)}`);
  await isSaved(page);
  await expect(page).toHaveTitle("asked");
  await page.close();
  for (let visit = 0; visit < 4; visit++) {
    const next = await context.newPage();
    await open(next, site.url);
    if (visit > 0) await expect(input(next)).toContainText(`// visit ${visit - 1}`);
    await input(next).focus();
    await next.keyboard.insertText(`// visit ${visit}\n`);
    await isSaved(next);
    await press(next, "Drafts");
    await expect(drafts(next)).toHaveText([/@large.*a\.mlir/]);
    await next.close();
  }
});

test("Back and Forward change the program with the address", async ({ page, site }) => {
  await open(page, site.url);
  await write(page, doubling(1, "mine"));
  await page.goto(site.url + savedFile("link-v1.txt"));
  await expect(input(page)).toContainText("@from_a_link");
  await press(page, "Examples", "Inline a call");
  await expect(input(page)).toContainText("@square");
  await expect(page).toHaveURL(site.url);

  await page.goBack();
  await expect(input(page)).toContainText("@from_a_link");
  await page.goBack();
  await expect(input(page)).toContainText("@mine");
  await page.reload();
  await expect(input(page)).toContainText("@mine");
  await page.goForward();
  await expect(input(page)).toContainText("@from_a_link");
  await page.goForward();
  await expect(input(page)).toContainText("@square");
});

test("typing passes keeps those that are switched off, and the switches", async ({ page, site }) => {
  await open(page, site.url);
  await page.getByRole("checkbox", { name: "canonicalize" }).uncheck();
  await page.getByRole("checkbox", { name: "Generic form" }).check();
  await press(page, "Type passes");
  await expect(pipeline(page)).toBeFocused();
  await page.keyboard.type("--cse --sccp");
  await page.getByRole("checkbox", { name: "Text" }).uncheck();
  await passes(page).toBe("!canonicalize,cse,sccp");
  await expect(page.getByRole("checkbox", { name: "Generic form" })).toBeChecked();

  await page.getByRole("button", { name: "Remove canonicalize" }).dblclick();
  await passes(page).toBe("cse,sccp");
});

test("a change that does not fit the storage is not called saved, until it does", async ({ page, site, context }) => {
  const devTools = await context.newCDPSession(page);
  const { origin } = new URL(site.url);
  await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
  await open(page, site.url);
  await write(page, doubling(1, "small"));
  await isSaved(page);
  await write(page, `${doubling(1, "large")}\n// ${randomBytes(400_000).toString("base64")}`);
  await expect(saving(page)).toHaveText("Not saved");
  await devTools.send("Storage.overrideQuotaForOrigin", { origin });
  await page.keyboard.type("a");
  await isSaved(page);
});

const BROKEN_STORAGE = {
  full: () => {
    const refuse = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    IDBObjectStore.prototype.put = refuse;
    Storage.prototype.setItem = refuse;
  },
  refused: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get }, indexedDB: { get } });
  },
};

for (const [how, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`nothing is called saved when storage is ${how}, and leaving is warned of`, async ({ page, site }) => {
    await page.addInitScript(breakStorage);
    await open(page, site.url);
    await write(page, doubling(4, "mine"));
    await expect(saving(page)).toHaveText("Not saved");
    await press(page, "Examples", "Simplify loops");
    await expect(page.getByRole("alert")).toContainText("could not be saved");
    await press(page, "Back to it");
    await expect(output(page)).toContainText("arith.constant 8");

    const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    expect(warning.type()).toBe("beforeunload");
    await warning.accept();
  });
}

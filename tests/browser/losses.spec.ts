// A seeded walk through all that a user does with documents, in two tabs.

import type { Locator, Page } from "@playwright/test";
import { chooseFile, editor, expect, fragment, open, saving, test, write } from "./fixtures.ts";

const EDITORS = { Program: "Input IR", Dialect: "Dialect", Patterns: "Patterns" };

/** The three texts that a tab shows, as one, once no document is on its way. */
function shown(page: Page): Promise<string> {
  return page.evaluate(async () => {
    while (!document.querySelector("main[aria-busy=false]")) await new Promise((later) => setTimeout(later, 10));
    const lines = (editor: Element) => [...editor.querySelectorAll(".cm-line")].map((line) => line.textContent);
    const textOf = (editor: Element) => (editor.querySelector(".cm-placeholder") ? "" : lines(editor).join("\n"));
    return [...document.querySelectorAll(".input .cm-content")].map(textOf).join("\f");
  });
}

/** A click of the mouse would wait for several frames, and there are hundreds. */
const click = (target: Locator) => target.dispatchEvent("click");

async function choose(page: Page, menu: string, item: string | number) {
  await click(page.locator(`button[aria-label=${menu}]`));
  const items = page.locator(":popover-open .item");
  await click(typeof item === "number" ? items.nth(item) : items.filter({ hasText: item }));
}

function endOfSaving(page: Page) {
  return page.waitForFunction(() => !document.querySelector(".saving.is-saving"), undefined, { polling: 20 });
}

/** The same of each draft in storage. */
function stored(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open("irlab"));
    const drafts = await result(database.transaction("drafts").objectStore("drafts").getAll());
    database.close();
    return drafts.map(({ state }) => [state.source, state.dialect, state.patterns].join("\f"));
  });
}

for (const seed of [1, 2]) {
  test(`every text that was called saved can be found: seed ${seed}`, async ({ page, site, context }) => {
    test.setTimeout(600_000);
    let state = seed;
    const random = (count: number) => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return (state >>> 8) % count;
    };
    const tabs = [page, await context.newPage()];
    for (const one of tabs) await open(one, site.url);
    let here = page;
    let turn = 0;
    /** What was called saved, and has not since been edited by the only tab that showed it. */
    const promised = new Set<string>();
    /** The texts that edits led to each text from. Undo may lead to no other. */
    const earlier = new Map<string, Set<string>>();

    const edit = async (action: (name: string) => Promise<void>, isUndo = false) => {
      const [title = "", name = ""] = Object.entries(EDITORS)[random(3)] ?? [];
      const all = await Promise.all(tabs.map(shown));
      const before = all[tabs.indexOf(here)] ?? "";
      await click(here.getByRole("tab", { name: title }));
      await action(name);
      const after = await shown(here);
      if (after === before) return;
      if (all.filter((text) => text === before).length === 1) promised.delete(before);
      const index = Object.keys(EDITORS).indexOf(title);
      const [old = "", now = ""] = [before, after].map((text) => text.split("\f")[index]);
      if (isUndo) expect([...(earlier.get(old) ?? [])]).toContain(now);
      else earlier.set(now, new Set([old, ...(earlier.get(old) ?? [])]));
    };
    const type = () =>
      edit(async (name) => {
        await editor(here, name).focus();
        await here.keyboard.insertText(`//t${turn}`);
      });
    const travel = async (way: "Back" | "Forward") => {
      if (await here.evaluate(`navigation.canGo${way}`)) await here[`go${way}`]();
    };
    const actions = [
      type,
      type,
      () => edit((name) => write(here, `// pasted ${turn}`, name)),
      () => edit((name) => editor(here, name).press("ControlOrMeta+z"), true),
      () => edit((name) => editor(here, name).press("ControlOrMeta+z"), true),
      () => choose(here, "Examples", random(2) ? "Inline a call" : "Replace a type"),
      () => chooseFile(here, `// file ${turn}`),
      () => here.goto(site.url + fragment(JSON.stringify({ source: `// link ${turn}` }))),
      async () => {
        const count = (await stored(here)).length;
        if (count === 0) return;
        await choose(here, "Drafts", random(Math.min(count, 3)));
      },
      () => travel(random(3) ? "Back" : "Forward"),
      async () => {
        if (random(2)) await type();
        const before = await shown(here);
        await here.reload();
        expect(await shown(here)).toBe(before);
      },
      async () => {
        here = here === tabs[0] ? (tabs[1] ?? here) : page;
        await here.bringToFront();
      },
    ];

    for (; turn < 150; turn++) {
      await actions[random(actions.length)]?.();
      const text = await shown(here);
      // Half of the time, the next action does not wait for the saving.
      if (random(2)) await endOfSaving(here);
      if ((await saving(here).textContent()) === "Saved") promised.add(text);
      expect(await stored(here), `after turn ${turn}`).toEqual(expect.arrayContaining([...promised]));
    }

    expect(promised.size).toBeGreaterThan(10);
    const last = await context.newPage();
    for (const one of tabs) await endOfSaving(one);
    await last.goto(site.url);
    const found = [];
    for (let index = 0, count = (await stored(last)).length; index < count; index++) {
      await choose(last, "Drafts", index);
      found.push(await shown(last));
    }
    expect(found).toEqual(expect.arrayContaining([...promised]));
  });
}

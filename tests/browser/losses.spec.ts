// A seeded walk through all that a user does with documents, in two tabs.

import type { Page } from "@playwright/test";
import { chooseFile, editor, expect, fragment, open, press, saving, tab, test, write } from "./fixtures.ts";

const EDITORS = { Program: "Input IR", Dialect: "Dialect", Patterns: "Patterns" };

/** The three texts that a tab shows, as one. */
async function shown(page: Page): Promise<string> {
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  return page.locator(".input .cm-content").evaluateAll((editors) => {
    const lines = (editor: Element) => [...editor.querySelectorAll(".cm-line")].map((line) => line.textContent);
    return editors
      .map((editor) => (editor.querySelector(".cm-placeholder") ? "" : lines(editor).join("\n")))
      .join("\f");
  });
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
      const before = await shown(here);
      await tab(here, title);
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
      edit((name) =>
        editor(here, name)
          .focus()
          .then(() => here.keyboard.insertText(`//t${turn}`)),
      );
    const travel = async (way: "goBack" | "goForward") => {
      if (await here.evaluate(`navigation.can${way.replace("g", "G")}`)) await here[way]();
    };
    const actions = [
      type,
      type,
      () => edit((name) => write(here, `// pasted ${turn}`, name)),
      () => edit((name) => editor(here, name).press("ControlOrMeta+z"), true),
      () => edit((name) => editor(here, name).press("ControlOrMeta+z"), true),
      () => press(here, "Examples", random(2) ? "Inline a call" : "Replace a type"),
      () => chooseFile(here, `// file ${turn}`),
      () => here.goto(site.url + fragment(JSON.stringify({ source: `// link ${turn}` }))),
      async () => {
        const count = (await stored(here)).length;
        if (count === 0) return;
        await press(here, "Drafts");
        await here
          .getByRole("dialog", { name: "Drafts" })
          .locator(".item")
          .nth(random(Math.min(count, 3)))
          .click();
      },
      () => travel(random(3) ? "goBack" : "goForward"),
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
      if (random(2)) await expect(saving(here)).not.toHaveText("Saving…");
      if ((await saving(here).textContent()) === "Saved") promised.add(text);
      expect(await stored(here), `after turn ${turn}`).toEqual(expect.arrayContaining([...promised]));
    }

    expect(promised.size).toBeGreaterThan(10);
    const last = await context.newPage();
    for (const one of tabs) await expect(saving(one)).not.toHaveText("Saving…");
    await last.goto(site.url);
    const found = [];
    for (let index = 0, count = (await stored(last)).length; index < count; index++) {
      await press(last, "Drafts");
      await last.getByRole("dialog", { name: "Drafts" }).locator(".item").nth(index).click();
      found.push(await shown(last));
    }
    expect(found).toEqual(expect.arrayContaining([...promised]));
  });
}

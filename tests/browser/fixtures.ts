// Two file hosts for each test: `site` has the built site under a long path, and `host` is another origin.

import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

const PATH = "/any/path/";
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface FileHost {
  url: string;
  /** Files that stand in for those of the folder. */
  files: Map<string, string>;
  headers: Record<string, string>;
  requests: string[];
  close(): void;
}

export async function serve(folder?: string): Promise<FileHost> {
  const server = createServer((request, response) => {
    const name = new URL(request.url ?? "", host.url).pathname.replace(/\/$/, "/index.html").slice(PATH.length);
    host.requests.push(name);
    const file = folder && join(folder, name);
    const body =
      host.files.get(name) ?? (file && existsSync(file) && statSync(file).isFile() ? readFileSync(file) : undefined);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type, ...host.headers }).end(body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const host: FileHost = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,
    files: new Map(),
    headers: { "access-control-allow-origin": "*", "cache-control": "no-store" },
    requests: [],
    close: () => server.close().closeAllConnections(),
  };
  return host;
}

function hosting(folder?: string) {
  return async ({ page }: { page: Page }, use: (host: FileHost) => Promise<void>) => {
    const host = await serve(folder);
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(host);
    host.close();
    expect(errors).toEqual([]);
  };
}

export const test = base.extend<{ site: FileHost; host: FileHost }>({ site: hosting("dist/site"), host: hosting() });

type Scope = Page | Locator;
export const input = (scope: Scope) => scope.getByRole("textbox", { name: "Input IR" });
export const output = (scope: Scope) => scope.getByRole("textbox", { name: "Output IR" });
export const pipeline = (scope: Scope) => scope.getByRole("textbox", { name: "Pipeline" });
export const diagnostics = (scope: Scope) => scope.getByRole("list", { name: "Diagnostics" });
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export async function press(scope: Scope, ...names: (string | RegExp)[]) {
  for (const name of names) await scope.getByRole("button", { name }).click();
}

export const tab = (page: Page, name: string) => page.getByRole("tab", { name }).click();
export const list = (scope: Scope, name: string) => scope.getByRole("list", { name, exact: true });
export const editor = (scope: Scope, name: string) => scope.getByRole("textbox", { name, exact: true });
export const view = (page: Page) => page.getByRole("region", { name: "Result column" }).getByRole("tabpanel");
export const line = (editor: Locator, text: string) => editor.locator(".cm-line", { hasText: text }).first();
export const saving = (page: Page) => page.locator(".saving");
export const isSaved = (page: Page) => expect(saving(page)).toHaveText("Saved");

export function chooseFile(page: Page, text: string | Buffer, name = "a.mlir") {
  return page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Replaces the pipeline by a text, and goes back to the list. */
export async function typePasses(page: Page, text: string) {
  await page.getByRole("checkbox", { name: "Text" }).check();
  await pipeline(page).fill(text);
  await page.getByRole("checkbox", { name: "Text" }).uncheck();
}

/** The passes of the list with commas between them, and a `!` before those that are switched off. */
export function passes(page: Page) {
  const boxes = list(page, "Passes").getByRole("checkbox");
  const read = (all: HTMLInputElement[]) => all.map((box) => (box.checked ? "" : "!") + box.ariaLabel).join();
  return expect.poll(() => boxes.evaluateAll(read));
}

/** Opens the playground, and waits for its first result. */
export async function open(page: Page, url: string) {
  await page.goto(url);
  await expect(output(page)).toContainText("module");
}

/** Pastes over the input, or over another editor. */
export async function write(scope: Scope, text: string, name = "Input IR") {
  await editor(scope, name).press("ControlOrMeta+a");
  await editor(scope, name).evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** A function whose result folds to `2 * half`. */
export const doubling = (half: number, name = "f") => `func.func @${name}() -> i32 {
  %half = arith.constant ${half} : i32
  %whole = arith.addi %half, %half : i32
  return %whole : i32
}`;

/** Generic ops, each in the region of the one before. */
export const nest = (depth: number) => '"a.b"() ({\n'.repeat(depth) + "}) : () -> ()\n".repeat(depth);

export const exampleFile = (name: string) => readFileSync(`static/examples/${name}`, "utf8");

/** A link or a draft that a release wrote. */
export const savedFile = (name: string) => readFileSync(`tests/browser/saved/${name}`, "utf8").trim();

export const fragment = (json: string) => `#v1.${deflateSync(json).toString("base64url")}`;

/** Runs a script in each worker, before the engine's own. */
export function beforeWorkers(page: Page, script: string) {
  return page.addInitScript((script) => {
    const toUrl = URL.createObjectURL;
    URL.createObjectURL = (blob) => toUrl(new Blob([script, blob as Blob], { type: "text/javascript" }));
  }, script);
}

/** Makes a run trap on a function named `@trap`, and never finish one named `@spin`. */
export function injectFaults(page: Page) {
  return beforeWorkers(
    page,
    `let typed = "";
    let source = "";
    function sourceOf(name, first) {
      if (name === "play") return first;
      if (name === "stages" || name === "reduce") return first[0];
      if (name === "runChecked") return new TextDecoder().decode(first);
      if (name !== "playEdit") return "";
      const { from, to, insert } = first.edit;
      typed = first.since ? typed.slice(0, from) + insert + typed.slice(to) : insert;
      return typed;
    }
    addEventListener("message", ({ data }) => (source = sourceOf(data.name, data.parameters[0])));
    const post = postMessage;
    self.postMessage = (message, options) => {
      if (message.value && source.includes("@trap")) throw new WebAssembly.RuntimeError("unreachable");
      while (message.value && source.includes("@spin"));
      post(message, options);
    };`,
  );
}

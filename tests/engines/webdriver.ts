// The few commands of WebDriver that the test needs. Playwright drives only its own builds of these browsers.

import { type ChildProcess, spawn } from "node:child_process";
import { expect } from "@playwright/test";
import { which } from "../../scripts/shell.js";
import { serve } from "../browser/fixtures.ts";

export const CONTROL = "\uE009";

export const BROWSERS = {
  Firefox: {
    driver: "geckodriver",
    capabilities: { "moz:firefoxOptions": { binary: which(["firefox-esr", "firefox"]), args: ["-headless"] } },
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: {} },
};

export class Browser {
  #driver: ChildProcess;
  #url: string;

  constructor(driver: ChildProcess, url: string) {
    this.#driver = driver;
    this.#url = url;
  }

  static async launch({ driver, capabilities }: (typeof BROWSERS)[keyof typeof BROWSERS]): Promise<Browser> {
    const probe = await serve();
    const { origin, port } = new URL(probe.url);
    probe.close();
    const browser = new Browser(spawn(driver, [`--port=${port}`], { stdio: "ignore" }), origin);
    try {
      await expect(() => fetch(`${origin}/status`)).toPass({ timeout: 20_000 });
      const session = await browser.#send("/session", { capabilities: { alwaysMatch: capabilities } });
      browser.#url += `/session/${(session as { sessionId: string }).sessionId}`;
      await browser.#send("/window/rect", { width: 1366, height: 768 });
      await browser.#send("/timeouts", { implicit: 30_000 });
    } catch (error) {
      await browser.close();
      throw error;
    }
    return browser;
  }

  async close(): Promise<void> {
    await fetch(this.#url, { method: "DELETE" }).catch(() => {});
    this.#driver.kill();
  }

  async goto(url: string): Promise<void> {
    await this.#send("/url", { url });
  }

  async reload(): Promise<void> {
    await this.#send("/refresh", {});
  }

  /** Runs a function in the page. It can use nothing but its arguments. */
  async evaluate<A extends unknown[], T>(action: (...args: A) => T, ...args: A): Promise<Awaited<T>> {
    return (await this.#send("/execute/sync", { script: `return (${action})(...arguments)`, args })) as Awaited<T>;
  }

  /** A real click on the button, the tab or the editor whose name or text starts so. */
  async click(name: string): Promise<void> {
    const control = `self::button or self::label[input]`;
    const value = `//*[@aria-label="${name}" and not(@role="dialog") or (${control}) and starts-with(normalize-space(), "${name}")]`;
    const [element] = Object.values((await this.#send("/element", { using: "xpath", value })) as object);
    await this.#send(`/element/${element}/click`, {});
  }

  /** Holds these keys down together. */
  async press(...keys: string[]): Promise<void> {
    const down = keys.map((value) => ({ type: "keyDown", value }));
    const up = keys.toReversed().map((value) => ({ type: "keyUp", value }));
    await this.#send("/actions", { actions: [{ type: "key", id: "keys", actions: [...down, ...up] }] });
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from((await this.#send("/screenshot")) as string, "base64");
  }

  async #send(path: string, body?: object): Promise<unknown> {
    const response = await fetch(
      this.#url + path,
      body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) },
    );
    const { value } = (await response.json()) as { value: unknown };
    if (!response.ok) throw new Error(`${path}: ${JSON.stringify(value)}`);
    return value;
  }
}

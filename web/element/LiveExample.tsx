// An element that has come into view.

import { render } from "preact";
import type { Call } from "../ui/call.ts";
import { readPipeline } from "../ui/pipeline.ts";
import { messageOf, Session } from "../ui/session.ts";
import { BLANK, cleanText } from "../ui/state.ts";
import { Example } from "./Example.tsx";
import styles from "./element.css?inline";
import type { PlaygroundElement } from "./element.ts";
import { isOnDark, keepTypingInside } from "./host.ts";
import { answerOf } from "./Verdict.tsx";

const SHEET = new CSSStyleSheet();
SHEET.replaceSync(styles);

export class LiveExample {
  #host: PlaygroundElement;
  #playground: string | undefined;
  #frame = Object.assign(document.createElement("div"), { className: "irlab" });
  #session: Session | undefined;
  /** Why the example could not be loaded. */
  #failure: string | undefined;
  #resets = 0;

  constructor(host: PlaygroundElement, playground: string | undefined) {
    this.#host = host;
    this.#playground = playground;
    const root = host.shadowRoot as ShadowRoot;
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, SHEET];
    root.append(this.#frame);
    // The slot has a transition on the colour that it inherits, so it tells when the host's theme changes.
    root.querySelector("slot")?.addEventListener("transitionend", () => this.show());
    keepTypingInside(this.#frame);
    void this.reset();
  }

  /** Loads the example as the host's page gives it. */
  async reset(): Promise<void> {
    const reset = ++this.#resets;
    try {
      const [source, { change }] = await Promise.all([
        this.#source(),
        readPipeline(this.#attribute("pipeline") ?? "", BLANK),
      ]);
      if (reset !== this.#resets) return;
      const state = { ...BLANK, ...change, source, dialect: this.#part("dialect"), patterns: this.#part("patterns") };
      if (this.#session) this.#session.open(state);
      else this.#session = new Session(state);
      this.#failure = undefined;
    } catch (error) {
      this.#failure = messageOf(error);
    }
    this.show();
  }

  show(): void {
    if (!this.#host.isConnected) return;
    const frame = this.#frame;
    const height = this.#host.cssHeight;
    frame.dataset.theme = this.#theme();
    frame.style.setProperty("--height", height);
    frame.classList.toggle("sized", height !== "");
    render(
      <>
        {this.#session && (
          <Example
            key={this.#session.openings}
            session={this.#session}
            call={this.#call()}
            showsSteps={this.#host.hasAttribute("steps")}
            readonly={this.#host.hasAttribute("readonly")}
            answer={answerOf(this.#attribute("exercise"))}
            playground={this.#attribute("playground") ?? this.#playground}
            onReset={() => this.reset()}
          />
        )}
        {this.#failure && (
          <p class="offer" role="alert">
            {this.#failure}
            <button type="button" onClick={() => this.reset()}>
              Try again
            </button>
          </p>
        )}
      </>,
      frame,
    );
  }

  /** Frees the editors. The text stays, in case the element is put back. */
  hide(): void {
    render(null, this.#frame);
  }

  #attribute(name: string): string | undefined {
    return this.#host.getAttribute(name) ?? undefined;
  }

  #call(): Call | undefined {
    const name = this.#attribute("run");
    if (name === undefined) return undefined;
    return { part: 0, name: name || "main", arguments: this.#attribute("args") ?? "" };
  }

  #theme(): string {
    const theme = this.#attribute("theme");
    if (theme === "light" || theme === "dark") return theme;
    return isOnDark(this.#host) ? "dark" : "light";
  }

  #part(input: string): string {
    return textOf(this.#host.querySelector(`pre[data-input="${input}"]`));
  }

  async #source(): Promise<string> {
    const src = this.#attribute("src");
    if (!src) return textOf(this.#host.querySelector("pre:not([data-input])") ?? this.#host);
    const response = await fetch(src).catch(() => undefined);
    if (!response?.ok) throw new Error(`${src} could not be loaded${response ? ` (status ${response.status})` : ""}.`);
    return cleanText(await response.text()).trimEnd();
  }
}

function textOf(element: Element | null): string {
  return dedent(cleanText(element?.textContent ?? ""));
}

/** Takes off the indentation that the text has from its place in the HTML. */
function dedent(text: string): string {
  const lines = text
    .trimEnd()
    .replace(/^\s*\n/, "")
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

import type { Live } from "./live.tsx";

const BASE = new CSSStyleSheet();
BASE.replaceSync(`
  :host { display: block; margin: 1em 0; }
  :host([hidden]) { display: none; }
  slot { display: block; min-height: 1px; transition: color 1ms; }
`);

/** Shows its own content until it comes into view, and a live example from then on. */
export class PlaygroundElement extends HTMLElement {
  static observedAttributes = ["src", "pipeline", "readonly", "exercise", "theme", "height", "playground"];
  /** Where "Open in playground" leads, unless the `playground` attribute says otherwise. */
  static playground: string | undefined;

  #live: Live | undefined;
  #watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), {
    rootMargin: "200px",
  });

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [BASE];
    root.append(document.createElement("slot"));
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    this.#watcher.disconnect();
    this.#live?.hide();
  }

  attributeChangedCallback(name: string): void {
    if (name === "src" || name === "pipeline") void this.#live?.reset();
    else if (this.isConnected) this.#live?.show();
  }

  async #start(): Promise<void> {
    const { Live } = await import("./live.tsx");
    if (!this.isConnected) return;
    this.#live ??= new Live(this, PlaygroundElement.playground);
    this.#live.show();
  }
}

import type { LiveExample } from "./LiveExample.tsx";

// The grid is as wide as its content likes in a table cell or a flex row, and still shrinks to any width.
const STYLES = `
  :host { display: grid; grid-template-columns: minmax(0, 1fr); flex: auto; min-width: min(260px, 80vw); margin: 1em 0; }
  :host([hidden]) { display: none; }
  slot { display: block; min-height: 1px; overflow: auto; transition: color 1ms; }
  @media print {
    /* An editor would cut a long text off, so paper gets the text itself. */
    slot { height: auto !important; overflow: visible; }
    ::slotted(pre) { white-space: pre-wrap !important; }
    .irlab { display: none !important; }
  }
`;

/** A server that renders a page imports this too, and has no elements. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/** Shows its own content until it comes into view, and a live example from then on. */
export class PlaygroundElement extends Base {
  static observedAttributes = "src pipeline readonly exercise run args steps theme height playground".split(" ");
  /** Where "Open in playground" leads, unless the `playground` attribute says otherwise. */
  static playground: string | undefined;

  #live: LiveExample | undefined;
  #slot = document.createElement("slot");
  #watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), {
    rootMargin: "200px",
  });

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#slot);
  }

  /** The CSS length that the attribute `height` stands for. */
  get cssHeight(): string {
    const height = this.getAttribute("height") ?? "";
    return /^[\d.]+$/.test(height) ? `${height}px` : height;
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    this.#watcher.disconnect();
    this.#live?.hide();
  }

  attributeChangedCallback(name: string): void {
    // The text takes the room that the example will need, so that the page does not move when that has loaded.
    if (name === "height") this.#slot.style.height = this.cssHeight;
    if (name === "src" || name === "pipeline") void this.#live?.reset();
    else if (this.isConnected) this.#live?.show();
  }

  async #start(): Promise<void> {
    const { LiveExample } = await import("./LiveExample.tsx");
    if (!this.isConnected) return;
    this.#live ??= new LiveExample(this, PlaygroundElement.playground);
    this.#live.show();
  }
}

// Getting on with the page around the element.

/** Sites switch themes in many ways, but light text always means a dark one. */
export function isOnDark(element: HTMLElement): boolean {
  const color = getComputedStyle(element).color;
  const [red = 0, green = 0, blue = 0] = color.startsWith("rgb")
    ? (color.match(/[\d.]+/g) ?? []).map(Number)
    : paint(color);
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128;
}

/** Converts a colour of any other notation. */
function paint(color: string): Iterable<number> {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!canvas) return [];
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  return canvas.getImageData(0, 0, 1, 1).data;
}

/**
 * The host cannot see that the focus is in an editor, and would take a typed `s` or an arrow for its own
 * shortcut. So keys that edit stay inside. Tab, Escape and keys with Ctrl, Alt or Meta go on to the host.
 */
export function keepTypingInside(frame: HTMLElement): void {
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    frame.addEventListener(type, (event) => {
      const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
      const isForHost = hasModifier || /^(Tab|Escape|F\d+)$/.test(event.key);
      if (!isForHost && (event.target as Element).closest(".cm-content, textarea")) event.stopPropagation();
    });
  }
}

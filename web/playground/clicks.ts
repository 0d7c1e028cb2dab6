// A double click on a button acts once. Its second click would hit whatever the first has moved under the mouse.

let hasActed = false;

/** A listener for the capture phase. Buttons that are meant to be clicked in a row are inside `data-repeats`. */
export function actOnce(event: MouseEvent): void {
  if (event.detail > 1 && hasActed) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const button = (event.target as Element).closest("button");
  hasActed = button !== null && button.closest("[data-repeats]") === null;
}

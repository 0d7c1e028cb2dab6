// The offline copy. A new release installs itself in the background, and the next load shows it.

import { notify, RELOAD } from "./notice.ts";

/** The browser may install a release as the page loads, so this listens at once, and downloads only `after`. */
export async function keepOffline(after: Promise<unknown>): Promise<void> {
  try {
    const workers = navigator.serviceWorker;
    let hasCopy = workers.controller !== null;
    workers.addEventListener("controllerchange", () => {
      if (hasCopy) notify({ text: "A new version of irlab is ready.", stays: true, action: RELOAD });
      hasCopy = true;
    });
    await after;
    await workers.register("sw.js");
    const registration = await workers.ready;
    document.addEventListener("visibilitychange", () => registration.update().catch(() => {}));
  } catch {
    // Without HTTPS, or with storage refused, the page works online only.
  }
}

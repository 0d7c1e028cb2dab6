import { render } from "preact";
import { engine } from "../engine/browser.ts";
import { applyTheme } from "../ui/theme.ts";
import { App } from "./App.tsx";
import { start } from "./document.ts";
import { keepOffline } from "./offline.ts";

applyTheme();
void start().then(() => render(<App />, document.getElementById("app") as HTMLElement));
// Afterwards, so that the offline copy does not slow the first result. The session reports a failure.
if (import.meta.env.PROD) engine.load().then(keepOffline, () => {});

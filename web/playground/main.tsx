import { render } from "preact";
import { watchLog } from "../explore/log.ts";
import { watchMeaning } from "../explore/meaning.ts";
import { watchRuns } from "../explore/shown.ts";
import { applyTheme } from "../ui/theme.ts";
import { App } from "./App.tsx";
import { session, start } from "./document.ts";
import { keepOffline } from "./offline.ts";

applyTheme();
void start().then(() => {
  watchLog();
  watchRuns();
  watchMeaning();
  render(<App />, document.getElementById("app") as HTMLElement);
});

// The fonts and the offline copy would slow the first result, so on a first visit they wait for it.
const firstResult = new Promise((shown) => session.result.subscribe((result) => result && shown(result)));
void Promise.resolve(navigator.serviceWorker?.controller ?? firstResult).then(() => import("../ui/fonts.css"));
if (import.meta.env.PROD) void keepOffline(firstResult);

// npm run test:engines: a short test of the page's main jobs in Firefox and in WebKit.

import { setUpOtherBrowsers } from "./setup.js";
import { run } from "./shell.js";
import { build } from "./steps.js";

build();
// WebKitGTK has no headless mode.
const display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24"];
run([...display, "playwright", "test", "--config", "tests/engines"], setUpOtherBrowsers());

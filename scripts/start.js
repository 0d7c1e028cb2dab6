// npm start: builds the site and serves it. Arguments, such as --port, go to `vite preview`.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { root } from "./shell.js";
import { build } from "./steps.js";

build();
const words = [join(root, "node_modules/vite/bin/vite.js"), "preview", ...process.argv.slice(2)];
const server = spawn(process.execPath, words, { cwd: root, stdio: "inherit" });
process.on("SIGTERM", () => server.kill());
server.on("exit", (status) => process.exit(status ?? 0));

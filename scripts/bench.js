// npm run bench: times the native command, the npm command and the page beside mlir-opt.

import { setUpBrowser } from "./setup.js";
import { run } from "./shell.js";
import { build } from "./steps.js";

setUpBrowser();
build();
run(["cargo", "build", "--release"]);

const commands = ["python3", "tests/bench/commands.py"];
run([...commands, "target/release/irlab-opt"]);
run([...commands, "target/release/irlab-opt", "--growth"]);
run([...commands, "node dist/package/cli.js"]);
run(["node", "tests/bench/warm.mjs"]);
for (const script of ["routes", "interpreter"]) {
  run(["python3", `tests/bench/${script}.py`, "target/release/irlab-opt", "node dist/package/cli.js"]);
}
run(["playwright", "test", "--config", "tests/bench"]);

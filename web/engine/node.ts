// The engine in Node.

import { readFile } from "node:fs/promises";
import { Worker as NodeWorker } from "node:worker_threads";
import type { Platform } from "./client.ts";
import type { Reply } from "./protocol.ts";

const THREAD_SCRIPT = "./thread.js";

export const node: Platform = {
  async compile() {
    return WebAssembly.compile(await readFile(new URL("./generated/irlab_bg.wasm", import.meta.url)));
  },

  spawn(onReply) {
    const worker = new NodeWorker(new URL(THREAD_SCRIPT, import.meta.url), { execArgv: [] });
    worker.on("error", (error) => onReply({ failure: String(error) }));
    worker.on("message", (reply: Reply) => {
      // An idle worker does not keep the process alive.
      worker.unref();
      onReply(reply);
    });
    return {
      send(request) {
        worker.ref();
        worker.postMessage(request);
      },
      stop: () => void worker.terminate(),
    };
  },
};

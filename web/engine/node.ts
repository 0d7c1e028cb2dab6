// The engine in Node.

import { readFile } from "node:fs/promises";
import { Worker as NodeWorker } from "node:worker_threads";
import type { Platform } from "./client.ts";
import { buffersOf, type Message } from "./protocol.ts";

const THREAD_SCRIPT = "./thread.js";

export const node: Platform = {
  async compile(address = new URL("./generated/irlab_bg.wasm", import.meta.url)) {
    return WebAssembly.compile(await readFile(address));
  },

  spawn(onMessage) {
    const worker = new NodeWorker(new URL(THREAD_SCRIPT, import.meta.url), { execArgv: [] });
    worker.on("error", (error) => onMessage({ failure: String(error) }));
    worker.on("message", (message: Message) => {
      // An idle worker does not keep the process alive.
      if ("value" in message || "failure" in message) worker.unref();
      onMessage(message);
    });
    return {
      send(request) {
        worker.ref();
        worker.postMessage(request, buffersOf(request.parameters));
      },
      stop: () => void worker.terminate(),
    };
  },
};

// The one engine that everything on a page shares.

import { Engine } from "./client.ts";
import { buffersOf, type Message } from "./protocol.ts";
// An inline worker starts from a blob, which works when the script comes from another origin.
import EngineWorker from "./worker.ts?worker&inline";

export const engine = new Engine({
  async compile(address = new URL("./generated/irlab_bg.wasm", import.meta.url)) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`status ${response.status} for ${response.url}`);
    // Not compileStreaming, which needs the file's host to know the type of wasm.
    return WebAssembly.compile(await response.arrayBuffer());
  },

  spawn(onMessage) {
    const worker = new EngineWorker();
    worker.onmessage = ({ data }: MessageEvent<Message>) => onMessage(data);
    worker.onerror = ({ message }) => onMessage({ failure: message ?? "its worker may not start" });
    return {
      send: (request) => worker.postMessage(request, buffersOf(request.parameters)),
      stop: () => worker.terminate(),
    };
  },
});

import { parentPort } from "node:worker_threads";
import type { Request } from "./protocol.ts";
import { answer } from "./serve.ts";

parentPort?.on("message", (request: Request) =>
  answer(request, (message, transfer) => parentPort?.postMessage(message, transfer)),
);

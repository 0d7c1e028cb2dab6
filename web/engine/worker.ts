import type { Request } from "./protocol.ts";
import { answer } from "./serve.ts";

addEventListener("message", ({ data }: MessageEvent<Request>) =>
  answer(data, (message, transfer = []) => postMessage(message, { transfer })),
);

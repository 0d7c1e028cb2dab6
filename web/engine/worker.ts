import type { Request } from "./protocol.ts";
import { answer } from "./serve.ts";

addEventListener("message", ({ data }: MessageEvent<Request>) => answer(data, (message) => postMessage(message)));

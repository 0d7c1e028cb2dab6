import type { Request } from "./protocol.ts";
import { answer } from "./serve.ts";

addEventListener("message", async ({ data }: MessageEvent<Request>) => postMessage(await answer(data)));

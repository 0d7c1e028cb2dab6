// Share links. The fragment is `#v1.` and then the state as JSON, in zlib's format, in URL-safe base64.

import { readState, type State, VERSION } from "./state.ts";

/** Browsers refuse addresses of about twice this length. */
const MAX_FRAGMENT_LENGTH = 1_000_000;
const MAX_STATE_BYTES = 16 << 20;
const MAX_LIST_LENGTH = 1000;

const TOO_LARGE = "This link is too large to open.";
const DAMAGED = "This link is damaged or cut off. Ask for it again, whole.";

export async function toFragment(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(state)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (json.size > MAX_STATE_BYTES || (packed.byteLength * 4) / 3 + 10 > MAX_FRAGMENT_LENGTH) {
    throw new Error("This program is too large for a link. Send it as a file.");
  }
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error whose message is for the user. */
export async function fromFragment(fragment: string): Promise<State> {
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new Error(TOO_LARGE);
  // What follows the payload is punctuation that a chat or a mail took for part of the link.
  const [, version = "", payload = ""] = /^#v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new Error("This link is from a newer version of irlab. Reload to update.");
  const state = await unpack(payload).then(readState, (error: unknown) => {
    throw new Error(error instanceof RangeError ? TOO_LARGE : DAMAGED);
  });
  if (!state) throw new Error(DAMAGED);
  if (state.steps.length + state.flags.length > MAX_LIST_LENGTH) throw new Error(TOO_LARGE);
  return state;
}

async function unpack(payload: string): Promise<unknown> {
  const packed = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_STATE_BYTES) throw new RangeError();
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}

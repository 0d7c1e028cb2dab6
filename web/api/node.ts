import { Engine } from "../engine/client.ts";
import { node } from "../engine/node.ts";
import { type Irlab, type LoadOptions, open } from "./irlab.ts";

const engine = new Engine(node);

export function load(options?: LoadOptions): Promise<Irlab> {
  return open(engine, options);
}

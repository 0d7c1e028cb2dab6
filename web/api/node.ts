import { Engine } from "../engine/client.ts";
import { node } from "../engine/node.ts";
import { type Irlab, open } from "./irlab.ts";

const engine = new Engine(node);

export function load(): Promise<Irlab> {
  return open(engine);
}

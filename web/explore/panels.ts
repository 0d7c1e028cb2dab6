import type { FunctionComponent } from "preact";
import type { VIEWS } from "./ask.ts";
import "./explore.css";
import { ControlFlow, DataFlow } from "./Graph.tsx";
import { LlvmIr } from "./LlvmIr.tsx";
import { Timeline } from "./Timeline.tsx";
import { WhyNot } from "./WhyNot.tsx";

export const PANELS: Record<(typeof VIEWS)[number], FunctionComponent> = {
  Timeline,
  "Why not?": WhyNot,
  "Control flow": ControlFlow,
  "Data flow": DataFlow,
  "LLVM IR": LlvmIr,
};

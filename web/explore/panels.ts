import "./explore.css";
import "./run.css";
import { Changes } from "./Changes.tsx";
import { Graphs } from "./Graph.tsx";
import { LlvmIr } from "./LlvmIr.tsx";
import { Run } from "./Run.tsx";
import { WhyNot } from "./WhyNot.tsx";

export const PANELS = { Changes, Run, "Why not?": WhyNot, Graphs, "LLVM IR": LlvmIr };

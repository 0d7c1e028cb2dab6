import "./explore.css";
import { Changes } from "./Changes.tsx";
import { Graphs } from "./Graph.tsx";
import { LlvmIr } from "./LlvmIr.tsx";
import { WhyNot } from "./WhyNot.tsx";

export const PANELS = { Changes, "Why not?": WhyNot, Graphs, "LLVM IR": LlvmIr };

// All that is used of this library, so that the file which is loaded later holds no more.

export { diagnosticCount, setDiagnostics } from "@codemirror/lint";

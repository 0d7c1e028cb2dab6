export { setDiagnostics } from "@codemirror/lint";

//! The passes and the flags that `mlir-opt` 22 has, so that a name that irlab lacks is not taken for a slip.

/// One on each line, with the pipelines that it has under a name.
const PASSES: &str = include_str!("mlir_passes.txt");

/// The flags that irlab does not have, by how their names start.
const FLAGS: &[&str] = &[
    "dump-pass-pipeline",
    "elide-resource-data-from-bytecode",
    "emit-bytecode",
    "load-dialect-plugin",
    "load-pass-plugin",
    "log-actions-to",
    "log-mlir-actions-filter",
    "mlir-debug-counter",
    "mlir-diagnostic-verbosity-level",
    "mlir-disable-diagnostic-notes",
    "mlir-elide-resource-strings-if-larger",
    "mlir-enable-debugger-hook",
    "mlir-generate-reproducer",
    "mlir-output-format",
    "mlir-pass-pipeline-",
    "mlir-pass-statistics-display",
    "mlir-pretty-debuginfo",
    "mlir-print-debug-counter",
    "mlir-print-elementsattrs-with-hex-if-larger",
    "mlir-print-ir-tree-dir",
    "mlir-print-op-on-diagnostic",
    "mlir-print-skip-regions",
    "mlir-print-stacktrace-on-diagnostic",
    "mlir-print-unique-ssa-ids",
    "mlir-print-value-users",
    "mlir-timing-display",
    "mlir-use-nameloc-as-prefix",
    "mlir-very-unsafe-disable-verifier-on-parsing",
    "profile-actions-to",
    "remark",
    "verify-roundtrip",
];

pub fn is_mlir_pass(name: &str) -> bool {
    mlir_passes().any(|pass| pass == name)
}

pub fn mlir_passes() -> impl Iterator<Item = &'static str> {
    PASSES.lines()
}

pub fn is_lacking_flag(name: &str) -> bool {
    FLAGS.iter().any(|start| name.starts_with(start))
}

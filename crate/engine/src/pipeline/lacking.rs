//! The passes and the flags that `mlir-opt` 22 has, so that a name that irlab lacks is not taken for a slip.

/// One on each line, with the pipelines that it has under a name. The op that a pass must run on follows its name.
const PASSES: &str = include_str!("mlir_passes.txt");

/// Its flags and those of the LLVM in it, one on each line. A name that ends in `-` stands for all that start so.
const FLAGS: &str = include_str!("mlir_flags.txt");

pub fn is_mlir_pass(name: &str) -> bool {
    mlir_passes().any(|pass| pass == name)
}

pub fn mlir_passes() -> impl Iterator<Item = &'static str> {
    PASSES.lines().map(|line| line.split_once(' ').map_or(line, |(name, _)| name))
}

/// The op that `mlir-opt` nests a pass under when a flag names it. irlab's passes find their ops themselves.
pub fn mlir_anchor(pass: &str) -> Option<&'static str> {
    PASSES.lines().find_map(|line| line.strip_prefix(pass)?.strip_prefix(' '))
}

pub fn is_lacking_flag(name: &str) -> bool {
    FLAGS.lines().any(|flag| flag == name || flag.ends_with('-') && name.starts_with(flag))
}

//! The dialects, the passes and the flags that `mlir-opt` 22 has, so that a name that irlab lacks is not taken for a slip.

/// One on each line, with the pipelines that it has under a name. The op that a pass must run on follows its name.
const PASSES: &str = include_str!("mlir_passes.txt");

/// Its own flags, one on each line.
const FLAGS: &str = include_str!("mlir_flags.txt");

/// Those of the LLVM that is linked into it. A name that ends in `-` stands for all that start so.
const LLVM_FLAGS: &str = include_str!("llvm_flags.txt");

const DIALECTS: &str = "acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex dlti \
    emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl scf \
    shape shard smt sparse_tensor spirv tensor tosa transform ub vector wasmssa x86vector xegpu xevm";

pub fn mlir_dialects() -> impl Iterator<Item = &'static str> {
    DIALECTS.split(' ')
}

pub fn mlir_flags() -> impl Iterator<Item = &'static str> {
    FLAGS.lines()
}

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
    FLAGS
        .lines()
        .chain(LLVM_FLAGS.lines())
        .any(|flag| flag == name || flag.ends_with('-') && name.starts_with(flag))
}

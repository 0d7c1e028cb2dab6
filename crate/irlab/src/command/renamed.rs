//! What became of the passes that older tutorials name.

/// Former names, and what does their work in MLIR 22.
#[rustfmt::skip]
const PASSES: &[(&str, &[&str])] = &[
    ("convert-std-to-llvm", &["convert-arith-to-llvm", "convert-cf-to-llvm", "convert-func-to-llvm"]),
    ("convert-scf-to-std", &["convert-scf-to-cf"]),
    ("convert-memref-to-llvm", &["finalize-memref-to-llvm"]),
    ("convert-linalg-to-llvm", &[]),
    ("std-expand", &["arith-expand", "memref-expand"]),
    ("simplify-extract-strided-metadata", &["expand-strided-metadata"]),
    ("linalg-init-tensor-to-alloc-tensor", &["empty-tensor-to-alloc-tensor"]),
    ("memref-dataflow-opt", &["affine-scalrep"]),
    ("buffer-deallocation", &["buffer-deallocation-pipeline"]),
    (
        "arith-bufferize bufferization-bufferize finalizing-bufferize func-bufferize linalg-bufferize \
         scf-bufferize shape-bufferize std-bufferize tensor-bufferize tensor-constant-bufferize \
         vector-bufferize",
        &["one-shot-bufferize"],
    ),
];

/// The passes that do the work of one that MLIR no longer has.
pub(super) fn successors(pass: &str) -> Option<&'static [&'static str]> {
    PASSES.iter().find(|(names, _)| names.split(' ').any(|name| name == pass)).map(|&(_, now)| now)
}

#[cfg(test)]
mod tests {
    use crate::Options;

    #[test]
    fn an_old_flag_is_told_what_replaced_it() {
        let refusal = |flag: &str| Options::from_flags(&[flag.into()]).unwrap_err();
        assert!(refusal("--convert-std-to-llvm").contains("--convert-cf-to-llvm --convert-func-to-llvm"));
        assert!(refusal("--scf-bufferize").ends_with("now `--one-shot-bufferize`"));
        assert!(refusal("--convert-linalg-to-llvm").ends_with("leave it out"));
    }
}

//! `test-lower-to-llvm`, the pipeline that most of MLIR's runnable tests end in.

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, PassDef, PassOptions, Pipeline, Runner};

const REASSOCIATE: OptionDef = OptionDef::switch(
    "reassociate-fp-reductions",
    "Let LLVM sum and multiply the lanes of floats in any order.",
);

pub const PASS: PassDef = PassDef::new(
    "test-lower-to-llvm",
    "Lower linalg on buffers, loops, vectors, memrefs and arithmetic to the LLVM dialect.",
    prepare,
)
.with_options(&[REASSOCIATE]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let option = REASSOCIATE.name;
    let may_reassociate = options.switch(option);
    let text = format!(
        "func.func(convert-vector-to-scf, convert-linalg-to-loops), lower-affine, convert-scf-to-cf, \
         canonicalize, cse, convert-vector-to-llvm{{{option}={may_reassociate}}}, func.func(convert-math-to-llvm), \
         expand-strided-metadata, lower-affine, finalize-memref-to-llvm, convert-func-to-llvm, \
         convert-arith-to-llvm, convert-cf-to-llvm, convert-index-to-llvm, convert-ub-to-llvm, \
         reconcile-unrealized-casts"
    );
    Ok(Pipeline::parse(cx, options.known_passes, &text)?.into_runner())
}

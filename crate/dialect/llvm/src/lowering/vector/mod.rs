//! Vectors. LLVM's have one dimension, so one of any rank is an array of rows.
//!
//! The patterns here take the ops that have a counterpart in LLVM. Those of [`lower`] state all others by these.

mod elements;
mod memory;
mod print;
mod rearrange;
mod reduce;
mod strategies;

use irlab_base::builtin::UnrealizedCast;
use irlab_kit::passes::{Greedy, Traversal};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner};
use irlab_structured::vector::lower::{self, contract, transpose};
use irlab_structured::vector::{self, Mask, Print};

pub const TABLES: super::Tables =
    &[elements::PATTERNS, memory::PATTERNS, print::PATTERNS, rearrange::PATTERNS, reduce::PATTERNS];

const FOR_ONE_TARGET: &str = "Use the ops of one target.";

const CONTRACTIONS: OptionDef = OptionDef::new(
    "vector-contract-lowering",
    OptionKind::Choice(&["dot", "llvmintr", "outerproduct", "parallelarith"]),
    "dot",
    "What a product of matrices becomes.",
);

const TRANSPOSES: OptionDef = OptionDef::new(
    "vector-transpose-lowering",
    OptionKind::Choice(&["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"]),
    "eltwise",
    "What the transpose of a matrix becomes.",
);

pub const NARROW_INDICES: OptionDef = OptionDef::switch(
    "force-32bit-vector-indices",
    "Take the bounds of masks to fit 32 bits, and compare them so.",
);

pub const VECTOR_ALIGNMENT: OptionDef =
    OptionDef::switch("use-vector-alignment", "Take each vector in memory to be aligned as a whole.");

pub const PASS: PassDef =
    PassDef::new("convert-vector-to-llvm", "Lower vector ops to the LLVM dialect.", prepare)
        .titled("ConvertVectorToLLVMPass")
        .with_options(&[
            NARROW_INDICES,
            OptionDef::switch(
                "reassociate-fp-reductions",
                "Let LLVM sum and multiply the lanes of floats in any order.",
            ),
            VECTOR_ALIGNMENT,
            CONTRACTIONS,
            TRANSPOSES,
            OptionDef::lacking("enable-amx", FOR_ONE_TARGET),
            OptionDef::lacking("enable-arm-bf16", FOR_ONE_TARGET),
            OptionDef::lacking("enable-arm-i8mm", FOR_ONE_TARGET),
            OptionDef::lacking("enable-arm-neon", FOR_ONE_TARGET),
            OptionDef::lacking("enable-arm-sve", FOR_ONE_TARGET),
            OptionDef::lacking("enable-x86vector", FOR_ONE_TARGET),
        ])
        .lowering(&["vector"], &["llvm", UnrealizedCast::NAME, "arith", "memref.dim", "ub"]);

/// The patterns that `mlir-opt` applies before it converts.
fn preparations(options: &PassOptions) -> Vec<Pattern> {
    let simplifications = [
        vector::FIX_MASK_BOUNDS,
        vector::ACCESS_NO_LANE,
        vector::ACCESS_EVERY_LANE,
        vector::MERGE_TRANSPOSES,
    ];
    let contractions = match options.text(CONTRACTIONS.name) {
        "llvmintr" => [strategies::MULTIPLY_MATRICES, &contract::patterns(contract::Strategy::Dot)].concat(),
        "outerproduct" => contract::patterns(contract::Strategy::OuterProduct),
        "parallelarith" => contract::patterns(contract::Strategy::ParallelArith),
        _ => contract::patterns(contract::Strategy::Dot),
    };
    let transposes = match options.text(TRANSPOSES.name) {
        "llvmintr" => {
            [strategies::TRANSPOSE_MATRIX, &transpose::patterns(transpose::Strategy::Elementwise)].concat()
        }
        "shuffle1d" => transpose::patterns(transpose::Strategy::Shuffle1D),
        "shuffle16x16" => transpose::patterns(transpose::Strategy::Shuffle16x16),
        _ => transpose::patterns(transpose::Strategy::Elementwise),
    };
    [
        simplifications.concat(),
        contractions,
        transposes,
        lower::broadcast::PATTERNS.concat(),
        lower::mask::patterns(),
        lower::mask::materialization(if options.switch(NARROW_INDICES.name) { 32 } else { 64 }),
        lower::memory::UNROLL_GATHER.to_vec(),
        lower::outer_product::PATTERNS.concat(),
        lower::shape_cast::PATTERNS.concat(),
        lower::slice::PATTERNS.concat(),
        lower::transfer::patterns(1),
        lower::unroll::patterns(),
    ]
    .concat()
}

/// Patterns for the ops that `mlir-opt` would leave, or for which it needs a pass of their own.
fn last_resorts() -> Vec<Pattern> {
    let single = [
        contract::WIDEN_FACTORS,
        lower::memory::UNROLL_ACCESS,
        lower::unroll::CHOOSE_EXTRACTION,
        lower::unroll::CHOOSE_INSERTION,
        lower::unroll::LOWER_SCAN,
        vector::REMOVE_MASK,
    ];
    [
        single.concat(),
        lower::masked::PATTERNS.concat(),
        lower::multi_reduction::patterns(lower::multi_reduction::Strategy::InnerParallel),
        lower::permutation::PATTERNS.concat(),
        lower::transfer::patterns(usize::MAX),
    ]
    .concat()
}

/// Follows a conversion by another, if it leaves a vector op that can be stated by simpler ones.
pub fn with_second_round(cx: &Context, options: &PassOptions, convert: Runner) -> Runner {
    let all = [preparations(options), last_resorts()].concat();
    let patterns = PatternSet::from_iter(all.iter().cloned());
    let greedy = Greedy::new(cx, all, Traversal::BottomUp);
    Box::new(move |rw, root, statistics| {
        convert(rw, root, statistics)?;
        let is_vector_op = |op: &Op| op.def(rw).dialect() == irlab_ir::namespace(Print::NAME);
        let left: Vec<Op> = root.pre_order(rw).filter(is_vector_op).collect();
        let mut simplify =
            |op: Op| patterns.rooted_at(op.name(rw)).iter().any(|pattern| pattern.apply(rw, op).is_ok());
        if !left.into_iter().any(&mut simplify) {
            return Ok(());
        }
        greedy.apply(rw, root);
        convert(rw, root, statistics)
    })
}

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let greedy = Greedy::new(cx, preparations(options), Traversal::BottomUp);
    let convert =
        with_second_round(cx, options, super::conversion(cx, options, &["vector"], &["arith", "memref"])?);
    Ok(Box::new(move |rw, root, statistics| {
        greedy.apply(rw, root);
        convert(rw, root, statistics)
    }))
}

fn require_unmasked(ir: &Ir, op: impl Into<Op>) -> Matched {
    require(Mask::around(ir, op.into()).is_none(), "the `vector.mask` around it is not lowered")
}

fn require_one_row(ir: &Ir, vector: Value) -> Matched {
    require(vector::sizes(ir, vector).len() <= 1, "its vector has several dimensions")
}

//! The lowerings to the `llvm` dialect. Each converts the ops of one dialect, and leaves casts where
//! those meet the ops of others.

mod arith;
mod c_wrappers;
mod cf;
mod complex;
mod descriptor;

mod elementwise;
mod emit;
mod func;
mod index;
mod math;
mod memref;
mod near_zero;
mod pipeline;
mod types;
mod vector;
mod wrappers;

use std::collections::BTreeMap;

use irlab_base::builtin::UnrealizedCast;
use irlab_kit::prelude::*;
use irlab_rewrite::{
    Conversion, Legality, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner, Target,
};

use types::LlvmTypes;

/// The interface of a dialect that `convert-to-llvm` lowers: the `PATTERNS` of each of its modules. They get their
/// operands by [`Convert::converted`].
pub struct ConvertToLlvm(pub Tables);

type Tables = &'static [&'static [&'static [Pattern]]];

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_dialect(
        "arith",
        &ConvertToLlvm(&[
            arith::PATTERNS,
            elementwise::of_arith::PATTERNS,
            irlab_base::arith::divisions::PATTERNS,
        ]),
    ),
    Attachment::to_dialect("cf", &ConvertToLlvm(&[cf::PATTERNS])),
    Attachment::to_dialect("complex", &ConvertToLlvm(&[complex::PATTERNS])),
    Attachment::to_dialect("func", &ConvertToLlvm(&[func::PATTERNS])),
    Attachment::to_dialect("index", &ConvertToLlvm(&[index::PATTERNS, elementwise::of_index::PATTERNS])),
    Attachment::to_dialect("math", &ConvertToLlvm(&[math::PATTERNS, near_zero::PATTERNS])),
    Attachment::to_dialect("memref", &ConvertToLlvm(memref::PATTERNS)),
    Attachment::to_dialect(
        "llvm",
        &irlab_structured::vector::math_to_funcs::MarkShared(|rw, function| {
            rw.set_attribute(function, "llvm.linkage", Some(crate::llvm::linkage(rw, "linkonce_odr")));
        }),
    ),
    Attachment::to_dialect("ub", &ConvertToLlvm(&[PATTERNS])),
    Attachment::to_dialect("vector", &ConvertToLlvm(vector::TABLES)),
];

pub const PASSES: &[PassDef] = &[
    ALL,
    ARITH,
    CF,
    FUNC,
    INDEX,
    MATH,
    MEMREF,
    UB,
    vector::PASS,
    c_wrappers::PASS,
    complex::PASS,
    pipeline::PASS,
];

/// The dialects that can be lowered, by name.
fn lowerable(cx: &Context) -> BTreeMap<&str, &ConvertToLlvm> {
    cx.dialects().filter_map(|dialect| Some((&*dialect.name, dialect.interfaces.get()?))).collect()
}

/// Whether some pattern is rooted at an op. `None` if its dialect is not lowered here.
pub(crate) fn has_pattern(cx: &Context, op: &str) -> Option<bool> {
    let ConvertToLlvm(tables) = cx.dialect(irlab_ir::namespace(op))?.interfaces.get()?;
    Some(tables.iter().flat_map(|table| table.iter().copied().flatten()).any(|pattern| pattern.root == op))
}

const INDEX_WIDTH: OptionDef = OptionDef {
    name: "index-bitwidth",
    summary: "The width of `index`; 0 for that of the data layout, which is 64 unless it says otherwise.",
    kind: OptionKind::Integer,
    default: "0",
};

/// What a lowering to LLVM leaves.
const LLVM: &[&str] = &["llvm", UnrealizedCast::NAME];

const ARITH: PassDef =
    PassDef::new("convert-arith-to-llvm", "Lower arithmetic to the LLVM dialect.", |cx, options| {
        prepare(cx, options, &["arith"])
    })
    .titled("ArithToLLVMConversionPass")
    .with_options(&[INDEX_WIDTH])
    .lowering(&["arith"], LLVM);

const CF: PassDef = PassDef::new(
    "convert-cf-to-llvm",
    "Lower branches and assertions to the LLVM dialect.",
    |cx, options| prepare(cx, options, &["cf"]),
)
.titled("ConvertControlFlowToLLVMPass")
.with_options(&[INDEX_WIDTH])
.lowering(&["cf"], LLVM);

const FUNC: PassDef =
    PassDef::new("convert-func-to-llvm", "Lower functions and calls to the LLVM dialect.", |cx, options| {
        prepare(cx, options, &["func"])
    })
    .titled("ConvertFuncToLLVMPass")
    .with_options(&[
        INDEX_WIDTH,
        OptionDef::switch(
            "use-bare-ptr-memref-call-conv",
            "Pass a memref of static shape as just the pointer to its data.",
        ),
    ])
    .lowering(&["func"], LLVM);

const INDEX: PassDef = PassDef::new(
    "convert-index-to-llvm",
    "Lower arithmetic on indices to the LLVM dialect.",
    |cx, options| prepare(cx, options, &["index"]),
)
.titled("ConvertIndexToLLVMPass")
.with_options(&[INDEX_WIDTH])
.lowering(&["index"], LLVM);

const MATH: PassDef = PassDef::new(
    "convert-math-to-llvm",
    "Lower mathematical functions to LLVM's intrinsics.",
    |cx, options| prepare(cx, options, &["math"]),
)
.titled("ConvertMathToLLVMPass")
.with_options(&[OptionDef::switch(
    "approximate-log1p",
    "Lower `log1p(x)` to `log(1 + x)`, which is 0 for a small `x`.",
)])
.lowering(&["math"], LLVM);

const MEMREF: PassDef = PassDef::new(
    "finalize-memref-to-llvm",
    "Lower memrefs to LLVM pointers and descriptors.",
    |cx, options| prepare(cx, options, &["memref"]),
)
.titled("FinalizeMemRefToLLVMConversionPass")
.with_options(&[
    INDEX_WIDTH,
    OptionDef::switch("use-aligned-alloc", "Allocate with `aligned_alloc` rather than `malloc`."),
    OptionDef::switch(
        "use-generic-functions",
        "Allocate and free through `_mlir_memref_to_llvm_alloc` and its kin.",
    ),
])
.lowering(&["memref"], LLVM);

const UB: PassDef = PassDef::new(
    "convert-ub-to-llvm",
    "Lower poison and unreachable code to the LLVM dialect.",
    |cx, options| prepare(cx, options, &["ub"]),
)
.titled("UBToLLVMConversionPass")
.with_options(&[INDEX_WIDTH])
.lowering(&["ub"], LLVM);

pub const ALL: PassDef = PassDef::new(
    "convert-to-llvm",
    "Lower arith, cf, complex, func, index, math, memref, ub and vector to the LLVM dialect at once.",
    prepare_all,
)
.titled("ConvertToLLVMPass")
.with_options(&[
    irlab_kit::passes::ROLLBACK,
    OptionDef::lacking("dynamic", "Let attributes of the ops configure the conversion."),
    OptionDef {
        name: "filter-dialects",
        summary: "The only dialects to lower.",
        kind: OptionKind::Text,
        default: "",
    },
])
.lowering(&["arith", "cf", "func", "index", "math", "memref", "ub", "vector"], LLVM);

fn prepare_all(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let known = Vec::from_iter(lowerable(cx).into_keys());
    let chosen: Vec<&str> = options.list("filter-dialects").collect();
    if let Some(&unknown) = chosen.iter().find(|name| !known.contains(name)) {
        bail!("`convert-to-llvm` lowers `{}`, and not `{}`", known.join("`, `"), unknown);
    }
    let dialects = if chosen.is_empty() { known } else { chosen };
    let convert = prepare(cx, options, &dialects)?;
    Ok(if dialects.contains(&"vector") { vector::with_second_round(cx, options, convert) } else { convert })
}

fn prepare(cx: &Context, options: &PassOptions, dialects: &[&str]) -> Result<Runner> {
    conversion(cx, options, dialects, &[])
}

/// The conversion of some dialects, whose patterns may also make ops of those that are `tolerated`.
fn conversion(
    cx: &Context,
    options: &PassOptions,
    dialects: &[&str],
    tolerated: &[&'static str],
) -> Result<Runner> {
    let chosen = lowerable(cx).into_iter().filter(|(name, _)| dialects.contains(name));
    let tables = chosen.flat_map(|(_, ConvertToLlvm(tables))| tables.iter().copied());
    let patterns = PatternSet::of(&tables.collect::<Vec<_>>());
    // A cast that is not called legal folds on the way, as it does in that one pass of MLIR.
    let legal = if dialects == ["index"] { &LLVM[..1] } else { LLVM };
    let mut target = Target::default().with(Legality::Legal, legal.iter().chain(tolerated).copied());
    // The others let the ops that they pass fold, as they do in MLIR.
    if dialects == ["cf"] {
        target = target.with_others(Legality::Legal).with(Legality::Illegal, ["cf"]);
    }
    let preparations = PatternSet::from_iter(PatternSet::fold_like(cx));
    let settings = types::Settings::new(options, dialects)?;
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| {
        let types = LlvmTypes::new(rw, root, settings);
        Conversion::new(&target, &patterns, cast)
            .with_preparations(&preparations)
            .with_types(types)
            .apply_partial(rw, root)
    }))
}

patterns!(
    /// ub.poison  =>  llvm.mlir.poison
    fn lower_poison(rw: &mut Rewriter, op: irlab_base::ub::Poison) -> Matched {
        let ty = rw.converted_types(op.result(rw).ty(rw))?[0];
        rw.replace_with(op, crate::llvm::Poison::draft().result(ty))
    }

    /// ub.unreachable  =>  llvm.unreachable
    fn lower_unreachable(rw: &mut Rewriter, op: irlab_base::ub::Unreachable) -> Matched {
        rw.replace_with(op, crate::llvm::Unreachable::draft())
    }
);

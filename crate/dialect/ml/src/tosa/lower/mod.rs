//! The lowerings of TOSA. Each pass takes some of the ops, and together they leave none.

mod elementwise;
mod fourier;
mod indexing;
mod named;
mod pooling;
mod reduction;
mod resize;
mod scalar;
mod scaling;
mod to_scf;
mod to_tensor;

use irlab_base::arith;
use irlab_base::builtin::UnrealizedCast;
use irlab_kit::prelude::*;
use irlab_rewrite::{
    Conversion, Legality, OptionDef, PassDef, PassOptions, Pattern, PatternSet, Pipeline, Runner, Target,
    TypeConverter,
};

use super::*;
use crate::lower::{lower_or_fail, reinterpret, signless_type, to_signless};

pub use reduction::COMBINERS;
pub use scalar::FORMS;

const LINALG: &[&[&[Pattern]]] = &[
    elementwise::PATTERNS,
    fourier::PATTERNS,
    indexing::PATTERNS,
    reduction::PATTERNS,
    resize::PATTERNS,
    &[scaling::RESCALE],
];

/// All that it takes to run the ops.
pub fn all_patterns() -> Vec<&'static [&'static [Pattern]]> {
    const OTHERS: &[&[Pattern]] = &[
        named::CONVOLUTIONS,
        named::DEPTHWISE,
        named::MATMUL,
        named::TRANSPOSE,
        scaling::APPLY_SCALE,
        passes::decompose::TRANSPOSE_CONV,
    ];
    [LINALG, &[OTHERS, pooling::PATTERNS, to_scf::PATTERNS, to_tensor::PATTERNS, PATTERNS]].concat()
}

const HWCF: OptionDef = OptionDef::switch(
    "prefer-conv2d-kernel-layout-hwcf",
    "Transpose kernels, to use `linalg.conv_2d_nhwc_hwcf`.",
);
const WITH_SCALING: OptionDef = OptionDef::switch("include-apply-rescale", "Also lower `tosa.apply_scale`.");

const IN_HALVES: OptionDef = OptionDef::switch("use-32-bit", "Scale an `i32` without integers of 64 bits.");

const NO_EFFECT: &str = "Has no effect, as in `mlir-opt`.";

pub const PASSES: &[PassDef] = &[
    PassDef::new(
        "tosa-to-linalg-named",
        "Lower convolutions, pooling, products and transposes to `linalg`.",
        to_named,
    )
    .titled("TosaToLinalgNamed")
    .with_options(&[HWCF]),
    PassDef::new("tosa-to-linalg", "Lower element-wise ops, reductions and the like to `linalg`.", to_linalg)
        .titled("TosaToLinalg")
        .with_options(&[
            OptionDef::switch("disable-tosa-decompositions", NO_EFFECT),
            OptionDef::switch("aggressive-reduce-constant", NO_EFFECT),
        ]),
    PassDef::new(
        "tosa-to-tensor",
        "Lower reshapes, slices, padding and concatenation to `tensor`.",
        to_tensor,
    )
    .titled("TosaToTensorPass"),
    PassDef::new("tosa-to-arith", "Lower constants to `arith`.", to_arith)
        .titled("TosaToArithPass")
        .with_options(&[WITH_SCALING, IN_HALVES]),
    PassDef::new("tosa-to-scf", "Lower conditionals, loops and `tosa.scatter` to `scf`.", to_scf)
        .titled("TosaToSCFPass"),
    PassDef::new(
        "tosa-to-linalg-pipeline",
        "Run all lowerings of `tosa`, so that none of it is left.",
        pipeline,
    )
    .lowering(&["tosa"], &["linalg", "tensor", "scf", "arith", "math"]),
];

fn to_named(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let first = if options.switch(HWCF.name) { named::CONV2D_TO_HWCF } else { &[] };
    let own = [first, named::CONVOLUTIONS, named::DEPTHWISE, named::MATMUL, named::TRANSPOSE];
    let target = Target::default().with_others(Legality::Legal);
    convert(cx, target, PatternSet::of(&[&own, pooling::PATTERNS]), Some(Signless))
}

fn to_linalg(cx: &Context, _: &PassOptions) -> Result<Runner> {
    let target = Target::default()
        .with(Legality::Illegal, ["tosa"])
        .with(Legality::Legal, [ApplyScale::NAME, Const::NAME, ConstShape::NAME])
        .with(Legality::Legal, [If::NAME, While::NAME, Yield::NAME])
        .with(Legality::Legal, [Concat::NAME, Slice::NAME, Reshape::NAME, Pad::NAME])
        .with_others(Legality::Legal);
    convert(cx, target, PatternSet::of(LINALG), Some(Signless))
}

fn to_tensor(cx: &Context, _: &PassOptions) -> Result<Runner> {
    let target = Target::default().with(Legality::Legal, ["arith", "tensor"]);
    convert(cx, target, PatternSet::of(&[to_tensor::PATTERNS]), Some(Signless))
}

fn to_arith(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let scaling: &[_] = match (options.switch(WITH_SCALING.name), options.switch(IN_HALVES.name)) {
        (false, _) => &[],
        (true, false) => &[scaling::APPLY_SCALE],
        (true, true) => &[scaling::APPLY_SCALE_IN_HALVES, scaling::APPLY_SCALE],
    };
    convert(
        cx,
        Target::default().with(Legality::Legal, ["arith"]),
        PatternSet::of(&[&[CONST], scaling]),
        None,
    )
}

/// It is no conversion, since that would not try a pattern on a nested loop that the same pattern has copied.
fn to_scf(_: &Context, _: &PassOptions) -> Result<Runner> {
    let patterns = PatternSet::of(&[to_scf::PATTERNS]);
    Ok(Box::new(move |rw, root, _| lower_or_fail(rw, root, &patterns)))
}

fn pipeline(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let text = "tosa-optional-decompositions, canonicalize, tosa-infer-shapes, tosa-to-scf, \
                tosa-to-linalg-named, canonicalize, tosa-layerwise-constant-fold, tosa-to-linalg, \
                tosa-to-tensor, tosa-to-arith{include-apply-rescale=true}, canonicalize";
    Ok(Pipeline::parse(cx, options.known_passes, text)?.into_runner())
}

/// Each op that has a pattern is illegal.
fn convert(cx: &Context, target: Target, patterns: PatternSet, types: Option<Signless>) -> Result<Runner> {
    let names = OPS.iter().copied().flatten().map(|spec| spec.name);
    let target = target.with(Legality::Illegal, names.filter(|name| !patterns.rooted_at(name).is_empty()));
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| {
        let mut conversion = Conversion::new(&target, &patterns, cast);
        if let Some(types) = types {
            conversion = conversion.with_types(types);
        }
        conversion.apply_partial(rw, root)
    }))
}

#[derive(Clone, Copy)]
struct Signless;

impl TypeConverter for Signless {
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        Some(List::from_slice(&[signless_type(cx, ty)]))
    }
}

/// What stands for an operand, with signless elements. The patterns also run outside a conversion, to give meaning.
fn operand(rw: &mut Rewriter, value: Value) -> Value {
    rw.converted(value).unwrap_or_else(|_| to_signless(rw, value))
}

/// The same, if the operand is ranked and its elements are plain numbers.
fn array(rw: &mut Rewriter, value: Value) -> Matched<Value> {
    require(value.ty(rw).shape(rw).is_some(), "an operand is unranked")?;
    require(lane_width(rw, value.ty(rw)).is_some(), "its elements are no plain numbers")?;
    Ok(operand(rw, value))
}

/// The signless type of an op's first result, which must be ranked.
fn output_type(ir: &Ir, op: impl Into<Op>) -> Matched<Type> {
    let ty = op.into().result_at(ir, 0).ty(ir);
    require(ty.shape(ir).is_some(), "its result is unranked")?;
    Ok(signless_type(ir, ty))
}

/// Replaces an op by signless values.
fn finish(rw: &mut Rewriter, op: impl Into<Op>, values: &[Value]) -> Matched {
    let op = op.into();
    let is_converting = rw.converter::<Signless>().is_ok();
    let mut results = List::new();
    for (&value, ty) in values.iter().zip(op.result_types(rw)) {
        let signless = signless_type(rw, ty);
        require(
            irlab_structured::tensor::may_have_one_shape(rw, value.ty(rw), signless),
            "its result does not fit its operands",
        )?;
        let sized = irlab_structured::tensor::cast_to(rw, value, signless);
        results.push(if is_converting { sized } else { reinterpret(rw, sized, ty) });
    }
    rw.replace(op, results)
}

/// A `tensor.dim`, also of a static size.
fn dim(rw: &mut Rewriter, tensor: Value, dimension: usize) -> Value {
    let index = arith::index_constant(rw, dimension as i64);
    rw.value(irlab_structured::tensor::Dim::of([tensor, index]))
}

/// The sizes of a shape. Each dynamic one is made by `dynamic`, in order.
fn sizes_with(
    rw: &mut Rewriter,
    shape: &[i64],
    dynamic: &mut dyn FnMut(&mut Rewriter, usize) -> Value,
) -> List<OpFoldResult> {
    let size = |(at, &size)| {
        if size == DYNAMIC { OpFoldResult::Dynamic(dynamic(rw, at)) } else { OpFoldResult::Static(size) }
    };
    shape.iter().enumerate().map(size).collect()
}

patterns!(
    /// const  =>  `arith.constant`
    #[export(CONST)]
    fn lower_const(rw: &mut Rewriter, op: Const) -> Matched {
        let ty = op.output(rw).ty(rw);
        // Values that differ from the result in their sign were those of a quantized tensor.
        let values = op
            .values(rw)
            .get(rw)
            .and_then(|dense| crate::constants::retyped(rw, dense, ty))
            .unwrap_or(op.values(rw));
        let constant = arith::materialize(rw, values, ty).or_miss("`arith` has no constant of its type")?;
        rw.replace(op, constant.results(rw))
    }
);

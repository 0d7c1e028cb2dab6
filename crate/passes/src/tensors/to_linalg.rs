//! States other ops on tensors in terms of `linalg` and of slices.

use irlab_dialects::arith::AddI;
use irlab_dialects::bufferization::AllocTensor;
use irlab_dialects::builtin::UnrealizedCast;
use irlab_dialects::linalg::{self, Fill, Generic, Indexing};
use irlab_dialects::prelude::*;
use irlab_dialects::scf::body;
use irlab_dialects::shared::mixed::Mixed;
use irlab_dialects::shared::slice::Slice;
use irlab_dialects::tensor::{self, Empty, Generate, InsertSlice, Pad};
use irlab_ir::affine::AffineMap;
use irlab_rewrite::{Conversion, Legality, PassDef, Pattern, PatternSet, Runner, Target};

/// Stands for all element-wise ops on tensors, in what a pass consumes.
pub const ELEMENTWISE_ON_TENSORS: &str = "elementwise";

pub const ELEMENTWISE: PassDef = PassDef::new(
    "convert-elementwise-to-linalg",
    "Turn each element-wise op on tensors into a `linalg.generic`.",
    |cx, _| {
        let legality =
            |ir: &Ir, op| Some(if is_elementwise(ir, op) { Legality::Illegal } else { Legality::Legal });
        let pattern = Pattern::new(
            "map_elementwise",
            "",
            "An element-wise op on tensors  =>  a `linalg.generic` of that op",
            map_elementwise,
        );
        convert(cx, Target::default().with_other_condition(legality), PatternSet::from_iter([pattern]))
    },
)
.titled("ConvertElementwiseToLinalgPass")
.lowering(&[ELEMENTWISE_ON_TENSORS], &["linalg", "tensor"]);

pub const TENSOR: PassDef = PassDef::new(
    "convert-tensor-to-linalg",
    "Turn each `tensor.pad` into a fill and an insertion.",
    |cx, _| {
        let target = Target::default()
            .with(Legality::Legal, ["affine", "arith", "linalg", "tensor"])
            .with(Legality::Illegal, [Pad::NAME]);
        convert(cx, target, PatternSet::of(&[&PATTERNS[..1]]))
    },
)
.titled("ConvertTensorToLinalgPass");

pub const EMPTY: PassDef = PassDef::new(
    "empty-tensor-to-alloc-tensor",
    "Turn each `tensor.empty` into a `bufferization.alloc_tensor`.",
    |cx, _| super::greedily(cx, &[], &PATTERNS[1..], false),
)
.titled("EmptyTensorToAllocTensorPass");

fn convert(cx: &Context, target: Target, patterns: PatternSet) -> Result<Runner> {
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| Conversion::new(&target, &patterns, cast).apply_partial(rw, root)))
}

/// Whether it works on each element of ranked tensors.
pub fn is_elementwise(ir: &Ir, op: Op) -> bool {
    let is_ranked = |value: Value| value.ty(ir).is::<TensorType>(ir);
    op.has(ir, Trait::Elementwise)
        && op.operands(ir).into_iter().any(is_ranked)
        && op.results(ir).all(is_ranked)
}

fn map_elementwise(rw: &mut Rewriter, op: Op) -> Matched {
    let (operands, mut outputs) = (op.operands(rw), List::new());
    let model =
        *operands.iter().find(|operand| operand.ty(rw).is::<TensorType>(rw)).or_miss("it has no tensor")?;
    for ty in op.result_types(rw) {
        let output = operands.iter().copied().find(|operand| operand.ty(rw) == ty).unwrap_or_else(|| {
            let sizes = tensor::sizes(rw, model);
            rw.value(Empty::new(rw, ty, &sizes))
        });
        outputs.push(tensor::cast_to(rw, output, ty));
    }
    let loops = tensor::shape(rw, model).len();
    let map = |operand: &Value| AffineMap::picking(loops, 0..tensor::shape(rw, *operand).len());
    let indexing = Indexing::reducing_to_last(operands.iter().chain(&outputs).map(map).collect());
    let (generic, mut state) = (Generic::build(rw, &operands, &outputs, &indexing), op.state(rw));
    state.operands = generic.start_body(rw)[..operands.len()].into();
    state.results.iter_mut().for_each(|ty| *ty = ty.element_or_self(rw));
    let elements = rw.create_op(&state).results(rw);
    rw.create(linalg::Yield::of(elements));
    rw.replace(op, generic.results(rw))
}

patterns!(
    /// pad(t, x)  =>  insert_slice(t, fill(x))
    fn decompose_pad(rw: &mut Rewriter, op: Pad) -> Matched {
        let [low, high] =
            op.padding(rw).map(|side| List::from_iter(side.iter().map(|amount| amount.folded(rw))));
        let (source, ty) = (op.source(rw), op.result(rw).ty(rw));
        require(
            low.iter().chain(&high).all(|amount| !matches!(amount, Mixed::Static(..0))),
            "it removes elements",
        )?;
        let mut sizes = List::new();
        for (at, _) in
            tensor::shape(rw, op.result(rw)).iter().enumerate().filter(|&(_, &size)| size == DYNAMIC)
        {
            let own = tensor::size(rw, source, at).value(rw);
            sizes.push([low[at], high[at]].into_iter().fold(own, |sum, amount| {
                let amount = amount.value(rw);
                rw.folded(AddI::of([sum, amount]))
            }));
        }
        let empty = rw.value(Empty::of(sizes.clone()).result(ty));
        let background = match op.filler(rw) {
            Some(filler) => {
                let inner = filler.defining_op(rw).filter(|inner| inner.parent(rw) == Some(op.op()));
                let filler = inner
                    .map_or(filler, |inner| rw.clone_op(inner, &mut Default::default()).result_at(rw, 0));
                Fill::build(rw, filler, empty)?.result_at(rw, 0)
            }
            None => {
                let generate = rw.create(Generate::of(sizes).result(ty));
                rw.move_block(body(rw, op.body(rw))?.block, generate.body(rw), None);
                generate.result(rw)
            }
        };
        let slice = Slice::dense(low, tensor::sizes(rw, source));
        rw.replace_with(op, slice.draft_after::<InsertSlice>(&[source, background]))
    }

    /// empty(n)  =>  alloc_tensor(n)
    fn allocate_empty(rw: &mut Rewriter, op: Empty) -> Matched {
        rw.replace_with(op, AllocTensor::of([]).field(&op.sizes(rw)).result(op.result(rw).ty(rw)))
    }
);

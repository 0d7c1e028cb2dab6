//! States other ops on tensors in terms of `linalg` and of slices.

use irlab_base::arith::{AddI, ToValue};
use irlab_base::builtin::UnrealizedCast;
use irlab_ir::affine::AffineMap;
use irlab_kit::passes::{ELEMENTWISE_ON_TENSORS, is_elementwise_on_tensors};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_rewrite::{Conversion, Legality, PassDef, Pattern, PatternSet, Runner, Target};
use irlab_structured::tensor::{self, Empty, Generate, InsertSlice, Pad};

use crate::linalg::{self, Fill, Generic, Indexing};
use crate::transforms::slices::filler_of;

pub const ELEMENTWISE: PassDef = PassDef::new(
    "convert-elementwise-to-linalg",
    "Turn each element-wise op on tensors into a `linalg.generic`.",
    |cx, _| {
        let legality = |ir: &Ir, op| {
            Some(if is_elementwise_on_tensors(ir, op) { Legality::Illegal } else { Legality::Legal })
        };
        let pattern = Pattern::new(
            "map_elementwise",
            "",
            "An element-wise op on tensors  =>  a `linalg.generic` of that op",
            map_elementwise,
        );
        convert(cx, Target::default().with_other_condition(legality), PatternSet::from_iter([pattern]))
    },
)
.function_local()
.titled("ConvertElementwiseToLinalgPass")
.lowering(&[ELEMENTWISE_ON_TENSORS], &["linalg", "tensor"]);

pub const TENSOR: PassDef = PassDef::new(
    "convert-tensor-to-linalg",
    "Turn each `tensor.pad` into a fill and an insertion.",
    |cx, _| {
        let target = Target::default()
            .with(Legality::Legal, ["affine", "arith", "linalg", "tensor"])
            .with(Legality::Illegal, [Pad::NAME]);
        convert(cx, target, PatternSet::of(&[PATTERNS]))
    },
)
.titled("ConvertTensorToLinalgPass");

fn convert(cx: &Context, target: Target, patterns: PatternSet) -> Result<Runner> {
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| Conversion::new(&target, &patterns, cast).apply_partial(rw, root)))
}

fn map_elementwise(rw: &mut Rewriter, op: Op) -> Matched {
    let operands = op.operands(rw);
    let mut outputs = List::new();
    let model =
        *operands.iter().find(|operand| operand.ty(rw).is::<TensorType>(rw)).or_miss("it has no tensor")?;
    for ty in op.result_types(rw) {
        let output = operands.iter().copied().find(|operand| operand.ty(rw) == ty).unwrap_or_else(|| {
            let sizes = tensor::sizes(rw, model);
            rw.value(Empty::new(rw, ty, &sizes))
        });
        outputs.push(tensor::cast_to(rw, output, ty));
    }
    let loops = shape_of(rw, model).len();
    let map = |operand: &Value| AffineMap::picking(loops, 0..shape_of(rw, *operand).len());
    let indexing = Indexing::reducing_to_last(operands.iter().chain(&outputs).map(map).collect());
    let generic = Generic::build(rw, &operands, &outputs, &indexing);
    let mut state = op.state(rw);
    state.operands = generic.start_body(rw)[..operands.len()].into();
    for ty in state.results.iter_mut() {
        *ty = ty.element_or_self(rw);
    }
    let elements = rw.create_op(&state).results(rw);
    rw.create(linalg::Yield::of(elements));
    rw.replace(op, generic.results(rw))
}

patterns!(
    /// pad(t, x)  =>  insert_slice(t, fill(x))
    #[export(DECOMPOSE_PAD)]
    fn decompose_pad(rw: &mut Rewriter, op: Pad) -> Matched {
        let [low, high] =
            op.padding(rw).map(|side| List::from_iter(side.iter().map(|amount| amount.folded(rw))));
        let source = op.source(rw);
        let ty = op.result(rw).ty(rw);
        require(
            low.iter().chain(&high).all(|amount| !matches!(amount, OpFoldResult::Static(..0))),
            "it removes elements",
        )?;
        let mut sizes = List::new();
        for (at, _) in shape_of(rw, op.result(rw)).iter().enumerate().filter(|&(_, &size)| size == DYNAMIC) {
            let own = tensor::size(rw, source, at).value(rw);
            sizes.push([low[at], high[at]].into_iter().fold(own, |sum, amount| {
                let amount = amount.value(rw);
                rw.folded(AddI::of([sum, amount]))
            }));
        }
        let empty = rw.value(Empty::of(sizes.clone()).result(ty));
        let background = match filler_of(rw, op) {
            Ok(filler) => Fill::build(rw, filler, empty)?.result_at(rw, 0),
            Err(_) => {
                let generate = rw.create(Generate::of(sizes).result(ty));
                rw.move_block(body_of(rw, op.body(rw))?.block, generate.body(rw), None);
                generate.result(rw)
            }
        };
        let slice = Slice::dense(low, tensor::sizes(rw, source));
        rw.replace_with(op, slice.draft_after::<InsertSlice>(&[source, background]))
    }
);

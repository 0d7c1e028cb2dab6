//! Works out the sizes of results from operands, so that a `dim` does not keep an op alive.

use irlab_base::arith::ToValue;
use irlab_ir::View;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef};
use irlab_structured::affine::Applied;

use irlab_structured::tensor::reify::{ComputeResultShape, reify};
use irlab_structured::{memref, scf, tensor};

use crate::linalg::Structured;

const LIMIT: OptionDef = OptionDef::new(
    "error-on-pattern-iteration-limit",
    OptionKind::Lacking,
    "true",
    "Fail if the patterns do not settle, as in irlab they always do.",
);

pub const PASSES: &[PassDef] = &[
    PassDef::new(
        "resolve-shaped-type-result-dims",
        "Work out each `dim` of a result from the operands of its op.",
        |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
    )
    .titled("ResolveShapedTypeResultDimsPass")
    .with_options(&[LIMIT]),
    PassDef::new(
        "resolve-ranked-shaped-type-result-dims",
        "The same, for results of a known rank.",
        |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
    )
    .titled("ResolveRankedShapeTypeResultDimsPass")
    .with_options(&[LIMIT]),
];

pub const OF_STRUCTURED: ComputeResultShape = ComputeResultShape(structured_sizes);

pub const ATTACHMENTS: &[Attachment] =
    &[Attachment::to_op::<crate::linalg::Softmax>(&ComputeResultShape(|rw, op, _| {
        Ok(tensor::sizes(rw, op.operand(rw, 0)))
    }))];

/// A size follows from the inputs if those give all its loops their extents, and is otherwise that of the output.
fn structured_sizes(rw: &mut Rewriter, op: Op, result: Value) -> Matched<List<OpFoldResult>> {
    let op = Structured::wrap(op);
    let indexing = op.indexing(rw);
    let output = irlab_kit::destination::tied_operand(rw, result).or_miss("it has no destination")?;
    let origins = indexing.extents().or_miss("a loop has no size")?;
    let extents = op.extents(rw, &indexing)?;
    let map = &indexing.maps[output];
    let mut sizes = List::new();
    for (dimension, index) in map.results.iter().enumerate() {
        let mut is_from_inputs = true;
        index.each_variable(&mut |variable| {
            is_from_inputs &= origins[map.position(variable)].0 < op.inputs(rw).len()
        });
        // The last index that the loops reach is one less than the size.
        let last = index.substitute(&|variable| AffineExpr::variable(variable) - 1);
        sizes.push(match index.as_dim() {
            Some(position) if is_from_inputs => extents[position],
            None if is_from_inputs && op.covers(rw, output) => {
                Applied::of_mixed(&AffineMap { results: vec![last + 1], ..*map }, &extents).build(rw)
            }
            _ => tensor::size(rw, op.operand(rw, output), dimension),
        });
    }
    Ok(sizes)
}

patterns!(
    /// dim(op(…), i)  =>  that size, from the operands of the op
    #[roots(tensor::Dim, memref::Dim)]
    fn resolve_size(rw: &mut Rewriter, dim: Op) -> Matched {
        let source = dim.operand(rw, 0);
        let index = dim.operand(rw, 1).constant_int(rw).and_then(|index| usize::try_from(index).ok());
        let index = index
            .filter(|&index| index < shape_of(rw, source).len())
            .or_miss("the dimension is not known")?;
        let size = reify(rw, source)?[index].value(rw);
        rw.replace(dim, [size])
    }

    /// dim(a shared output of a forall)  =>  dim(its initial tensor)
    fn ask_initial_tensor(rw: &mut Rewriter, dim: tensor::Dim) -> Matched {
        let source = dim.source(rw);
        let forall = source
            .block(rw)
            .filter(|_| source.defining_op(rw).is_none())
            .and_then(|block| block.parent(rw)?.cast::<scf::Forall>(rw));
        let forall = forall.or_miss("the source is no argument of a `scf.forall`")?;
        let initial = forall.outputs(rw)[source.position(rw) - forall.static_step(rw).len()];
        rw.set_operand(dim, 0, initial);
        Ok(())
    }
);

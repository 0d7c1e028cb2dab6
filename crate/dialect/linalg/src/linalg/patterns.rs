//! The canonical patterns of all structured ops.

use irlab_ir::affine::AffineMap;
use irlab_ir::{OpSpec, View};
use irlab_kit::prelude::*;
use irlab_structured::tensor::{self, without_casts};

use super::structured::{sizes, verify};
use super::{Indexing, Pack, Structured, UnPack};

/// The root of a pattern for all ops of the dialect.
#[derive(Clone, Copy)]
pub struct AnyLinalgOp(Op);

impl From<AnyLinalgOp> for Op {
    fn from(any: AnyLinalgOp) -> Op {
        any.0
    }
}

impl View for AnyLinalgOp {
    fn wrap(op: Op) -> Self {
        Self(op)
    }
}

impl TypedOp for AnyLinalgOp {
    type Setters = irlab_ir::NoSetters<Self>;
    const NAME: &str = "linalg";
    const SPEC: OpSpec = OpSpec { name: Self::NAME, summary: "", clauses: &[] };
}

const UNSTRUCTURED: &str = "it is not a structured op";

patterns!(
    /// A structured op on a buffer that has no elements  =>  nothing
    #[roots(AnyLinalgOp)]
    #[export(ERASE_EMPTY_NEST)]
    fn erase_empty_nest(rw: &mut Rewriter, op: Op) -> Matched {
        let (op, indexing) = Structured::of(rw, op)
            .filter(|op| !op.is_on_tensors(rw))
            .map(|op| (op, op.indexing(rw)))
            .or_miss(UNSTRUCTURED)?;
        let is_empty = |(&operand, map): (&Value, &AffineMap)| {
            sizes(rw, operand)
                .iter()
                .zip(&map.results)
                .any(|(&size, index)| size == 0 && index.as_dim().is_some())
        };
        require(
            op.operand_slice(rw).iter().zip(&indexing.maps).any(is_empty),
            "no loop is known to be empty",
        )?;
        rw.replace(op, [])
    }

    /// cast(op(a, b))  =>  op(a, cast(b)), where the cast asserts sizes
    #[export(CAST_DESTINATION)]
    fn cast_destination(rw: &mut Rewriter, cast: tensor::Cast) -> Matched {
        let result = cast.source(rw);
        let ty = tensor::asserted_type(rw, cast)?;
        let op = result
            .defining_op(rw)
            .and_then(|op| Structured::of(rw, op))
            .or_miss("the source is not of a structured op")?;
        require(op.block(rw) == cast.block(rw), "the cast may not run when the op does")?;
        let mut operands = op.operands(rw);
        let index = op.inputs(rw).len() + result.position(rw);
        rw.focus(op.op());
        operands[index] = tensor::cast_to(rw, operands[index], ty);
        let new = retype(rw, op.op(), &operands)?;
        rw.replace(cast, [new.result_at(rw, result.position(rw))])
    }

    /// op(cast(t))  =>  cast(op(t))
    #[roots(AnyLinalgOp)]
    fn compute_before_cast(rw: &mut Rewriter, op: Op) -> Matched {
        require(!op.is::<Pack>(rw) && !op.is::<UnPack>(rw), "its tiles depend on its types")?;
        retype(rw, op, &without_casts(rw, op)?).map(drop)
    }

    /// op(a, b)  =>  op(a, cast(b)), with the sizes of the loops that a tells
    #[roots(AnyLinalgOp)]
    #[export(SHARE_STATIC_SIZES)]
    fn share_static_sizes(rw: &mut Rewriter, op: Op) -> Matched {
        let op = Structured::of(rw, op).filter(|op| op.is_on_tensors(rw)).or_miss(UNSTRUCTURED)?;
        let mut operands = op.operands(rw);
        require(
            operands.iter().any(|&operand| sizes(rw, operand).contains(&DYNAMIC)),
            "all sizes are static",
        )?;
        let Indexing { maps, reduces } = op.indexing(rw);
        let loops: Vec<List<usize>> = maps
            .iter()
            .map(AffineMap::picked)
            .collect::<Option<_>>()
            .or_miss("an index is not a plain loop")?;
        let mut extents = List::<i64>::from_elem(DYNAMIC, reduces.len());
        for (&operand, loops) in operands.iter().zip(&loops).rev() {
            let known = sizes(rw, operand).iter().zip(loops);
            for (&size, &at) in known.filter(|&(&size, _)| size != DYNAMIC) {
                extents[at] = size;
            }
        }
        for (operand, loops) in operands.iter_mut().zip(&loops).filter(|(_, loops)| !loops.is_empty()) {
            let refined = |(&size, &at): (&i64, &usize)| if size == DYNAMIC { extents[at] } else { size };
            *operand = tensor::cast_to_shape(
                rw,
                *operand,
                &List::from_iter(sizes(rw, *operand).iter().zip(loops).map(refined)),
            );
        }
        require(operands != op.operands(rw), "no operand tells more than another")?;
        retype(rw, op.op(), &operands).map(drop)
    }
);

/// Gives an op other operands, unless their static sizes contradict each other.
pub(super) fn retype(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Matched<Op> {
    let new = tensor::rebuild_with_operands(rw, op, operands)?;
    let fits = match Structured::of(rw, new) {
        Some(new) => verify(rw, new),
        None => super::pack::verify_any(rw, new),
    };
    require(fits.is_ok(), "the sizes would contradict each other")?;
    Ok(new)
}

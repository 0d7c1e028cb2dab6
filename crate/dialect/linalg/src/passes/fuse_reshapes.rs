//! Takes the reshapes from between structured ops, by splitting their loops.

use irlab_base::arith::ToValue;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_structured::affine::compute;
use irlab_structured::reshapes::{Collapse, Expansion};
use irlab_structured::tensor::{self, CollapseShape, ExpandShape};

use crate::linalg::{Copy, Fill, Generic, Indexing, LoopIndex, Structured, Transpose};

/// Replaces an op by one in which the dimensions of an operand are split into `groups` of these sizes, and
/// gives the new op.
fn split_loops(
    rw: &mut Rewriter,
    op: Structured,
    operand: usize,
    groups: &Reassociation,
    sizes: &[OpFoldResult],
) -> Matched<Op> {
    require(op.is_on_tensors(rw), "the op does not work on tensors")?;
    let indexing = op.indexing(rw);
    let loops: Vec<List<usize>> = indexing
        .maps
        .iter()
        .map(AffineMap::picked)
        .collect::<Option<_>>()
        .or_miss("an index is not a plain loop")?;
    require(!loops[operand].is_empty(), "the tensor has no dimensions")?;
    let mut parts: Vec<List<OpFoldResult>> =
        op.extents(rw, &indexing)?.into_iter().map(|extent| List::from_slice(&[extent])).collect();
    for (&at, group) in loops[operand].iter().zip(groups.iter()) {
        parts[at] = sizes[group].into();
    }
    let finer = Reassociation::of_sizes(parts.iter().map(List::len));

    let mut operands = op.operands(rw);
    let mut reassociations = Vec::new();
    for (position, (value, loops)) in operands.iter_mut().zip(&loops).enumerate() {
        let groups = Reassociation::of_sizes(loops.iter().map(|&at| parts[at].len()));
        let own = |(&at, &size): (&usize, &i64)| {
            if parts[at].len() == 1 && size != DYNAMIC {
                List::from_slice(&[OpFoldResult::Static(size)])
            } else {
                parts[at].clone()
            }
        };
        let sizes: List<OpFoldResult> = loops.iter().zip(shape_of(rw, *value)).flat_map(own).collect();
        if let Some(collapse) = value
            .producer::<CollapseShape>(rw)
            .filter(|_| position == operand && operand < op.inputs(rw).len())
        {
            *value = collapse.source(rw);
        } else if sizes.len() > loops.len() {
            let shape = OpFoldResult::split(&sizes).0;
            require(
                *groups.collapse(&shape) == *shape_of(rw, *value),
                "an operand is more or less static than the reshape",
            )?;
            *value = Expansion::build(
                rw,
                *value,
                groups.clone(),
                &sizes,
                tensor::with_shape(rw, value.ty(rw), &shape),
            );
        }
        reassociations.push(groups);
    }
    let reduces: List<bool> = finer
        .iter()
        .zip(&indexing.reduces)
        .flat_map(|(group, &reduces)| group.map(move |_| reduces))
        .collect();
    let maps: Vec<_> = loops
        .iter()
        .map(|loops| AffineMap::picking(reduces.len(), loops.iter().flat_map(|&at| finer.0[at].clone())))
        .collect();
    let inputs = op.inputs(rw).len();
    let block = body_of(rw, op.body(rw))?.block;
    let has_any_rank = op.is::<Copy>(rw) || op.is::<Fill>(rw) || op.is::<Transpose>(rw);
    let new = if has_any_rank {
        let mut state = op.state(rw);
        if let Some(order) = maps[0].picked().filter(|_| op.is::<Transpose>(rw)) {
            let origin = |at| Some(order.iter().position(|&other| other == at)? as i64);
            state.set(rw, "permutation", rw.int_array(64, (0..order.len()).filter_map(origin)));
        }
        state.results = rw.types(&operands[inputs..]);
        state.regions = [rw.create_region()].into_iter().collect();
        state.operands = operands[..].into();
        rw.create_op(&state)
    } else {
        Generic::build(rw, &operands[..inputs], &operands[inputs..], &Indexing { maps, reduces }).op()
    };
    let mut results: List<Value> = new.results(rw).collect();
    for ((result, ty), groups) in
        results.iter_mut().zip(op.result_types(rw)).zip(reassociations.split_off(inputs))
    {
        if result.ty(rw) != ty {
            *result = Collapse::build(rw, *result, groups, ty);
        }
    }

    rw.move_block(block, new.regions(rw)[0], None);
    for asked in block.ops(rw).filter_map(|op| op.cast::<LoopIndex>(rw)).collect::<List<_>>() {
        rw.focus(asked.op());
        let at = asked.dim(rw) as usize;
        let digits: List<OpFoldResult> =
            finer.0[at].clone().map(|at| OpFoldResult::Dynamic(rw.value(LoopIndex::new(rw, at)))).collect();
        let shift = |rw: &mut Rewriter, sum, (&digit, &size)| {
            compute(rw, &[digit, sum, size], &|s| s[0].clone() + s[1].clone() * s[2].clone())
        };
        let whole =
            digits.iter().zip(&parts[at]).skip(1).fold(digits[0], |sum, next| shift(rw, sum, next)).value(rw);
        rw.replace(asked, [whole])?;
    }
    rw.replace(op, results)?;
    Ok(new)
}

patterns!(
    /// op(collapse(t))  =>  collapse(op(t))
    #[roots(crate::linalg::AnyLinalgOp)]
    fn compute_before_collapse(rw: &mut Rewriter, op: Op) -> Matched {
        let op = Structured::of(rw, op).or_miss("it is not a structured op")?;
        let collapsed = |(position, input): (usize, &Value)| {
            Some((position, input.producer::<CollapseShape>(rw).filter(|_| input.has_one_use(rw))?))
        };
        let (position, collapse) = op
            .inputs(rw)
            .iter()
            .enumerate()
            .find_map(collapsed)
            .or_miss("no input is a collapse that only it uses")?;
        let sizes = tensor::sizes(rw, collapse.source(rw));
        split_loops(rw, op, position, &collapse.groups(rw), &sizes).map(drop)
    }

    /// expand(op(t))  =>  op(expand(t))
    fn compute_after_expansion(rw: &mut Rewriter, expand: ExpandShape) -> Matched {
        let result = expand.source(rw);
        let op = result
            .defining_op(rw)
            .and_then(|op| Structured::of(rw, op))
            .or_miss("the source is not of a structured op")?;
        require(
            op.op().results(rw).flat_map(|result| result.uses(rw)).take(2).count() == 1,
            "the op has other uses",
        )?;
        let is_early = |&size: &Value| irlab_ir::Dominance::default().is_available(rw, size, op.op());
        require(expand.output_shape(rw).iter().all(is_early), "a size is computed after the op")?;
        rw.focus(op.op());
        let new = split_loops(
            rw,
            op,
            op.inputs(rw).len() + result.position(rw),
            &expand.groups(rw),
            &expand.sizes(rw),
        )?;
        rw.replace(expand, [new.result_at(rw, result.position(rw))])
    }
);

//! The structured ops whose indexing is simple: map, reduce, transpose and broadcast.

use irlab_ir::View;
use irlab_ir::affine::AffineMap;
use irlab_kit::destination::DestinationStyle;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use irlab_syntax::ArgumentNames;

use super::generic::is_input;
use super::primitive_syntax::{parse_rearrangement, parse_with_payload, print_common, print_with_payload};
use super::structured::{self, HasIndexing, sizes};
use super::{Indexing, Structured, former, named};

type_rules! {
    /// a ranked tensor or memref
    Ranked = |cx, ty| ty.is::<TensorType>(cx) || ty.is::<MemRefType>(cx);
}

families! {
    /// Has a body that may be written as the name of its one op.
    WithPayload: Structured {
        syntax: (parse_with_payload, print_with_payload),
        verify: structured::verify_arguments,
        implements: ArgumentNames(|ir, op, index| if is_input(ir, op, index) { "in" } else { "init" }),
    }

    /// Copies its input to its output, in the way that a list of dimensions says.
    Rearrangement: Structured {
        operands: { input: Ranked, init: Ranked }
        syntax: (parse_rearrangement, print_common),
        verify: verify_rearrangement,
        verify_regions: named::verify_yields_input,
        implements: DestinationStyle(|_, _| 1..2),
        implements: HasIndexing(|ir, op| Rearrangement::wrap(op).maps(ir)),
    }
}

ops! {
    /// Computes each element of its output from those of its inputs at the same place.
    MapElements = "linalg.map": WithPayload {
        operands: { ins: [Ranked], init: Ranked }
        verify: |ir, op: MapElements| have_one_shape(ir, op.operand_slice(ir), "operands"),
        names: named("mapped"),
        implements: DestinationStyle(|ir, op| op.operand_slice(ir).len() - 1..op.operand_slice(ir).len()),
        implements: HasIndexing(|ir, op| {
            let rank = sizes(ir, MapElements::wrap(op).init(ir)).len();
            Indexing::reducing_to_last(vec![AffineMap::picking(rank, 0..rank); op.operand_slice(ir).len()])
        }),
        implements: former::MAP,
    }

    /// Combines the elements of each input along some dimensions into its output.
    Reduce = "linalg.reduce": WithPayload {
        operands: { arrays: [Ranked] }
        properties: { dimensions: I64Array }
        verify: verify_reduce,
        names: named("reduced"),
        implements: DestinationStyle(|ir, op| op.operand_slice(ir).len() / 2..op.operand_slice(ir).len()),
        implements: HasIndexing(|ir, op| Reduce::wrap(op).maps(ir)),
    }

    /// Copies its input with the dimensions in another order.
    Transpose = "linalg.transpose": Rearrangement { properties: { permutation: I64Array } fold: fold_transpose, names: named("transposed") }
    /// Copies its input along some new dimensions.
    Broadcast = "linalg.broadcast": Rearrangement { properties: { dimensions: I64Array } names: named("broadcasted") }
}

/// The dimensions below `rank` that a list does not name.
fn others(rank: usize, listed: &[i64]) -> List<usize> {
    (0..rank).filter(|&at| !listed.contains(&(at as i64))).collect()
}

/// The list that is the one property of an op.
pub fn list(ir: &Ir, op: Op) -> List<i64> {
    op.properties(ir).first().and_then(|&list| I64Array::decode(ir, list?)).unwrap_or_default()
}

impl Reduce {
    fn maps(self, ir: &Ir) -> Indexing {
        let rank = self.operand_slice(ir).first().map_or(0, |&input| sizes(ir, input).len());
        let mut maps = vec![AffineMap::picking(rank, 0..rank); self.inputs(ir).len()];
        maps.resize(
            self.operand_slice(ir).len(),
            AffineMap::picking(rank, others(rank, &self.dimensions(ir))),
        );
        Indexing::reducing_to_last(maps)
    }
}

impl Rearrangement {
    /// For each dimension of its input, the one of its output that it becomes.
    fn targets(self, ir: &Ir) -> List<usize> {
        let rank = sizes(ir, self.init(ir)).len();
        let listed = list(ir, self.op());
        if self.is::<Broadcast>(ir) {
            return others(rank, &listed);
        }
        (0..rank as i64)
            .filter_map(|from| listed.iter().take(rank).position(|&other| other == from))
            .collect()
    }

    fn maps(self, ir: &Ir) -> Indexing {
        let rank = sizes(ir, self.init(ir)).len();
        Indexing::reducing_to_last(vec![
            AffineMap::picking(rank, self.targets(ir)),
            AffineMap::picking(rank, 0..rank),
        ])
    }
}

fn have_one_shape(ir: &Ir, arrays: &[Value], noun: &str) -> Result {
    let other = arrays.iter().find(|&&array| sizes(ir, array) != sizes(ir, arrays[0]));
    let Some(other) = other else { return Ok(()) };
    Err(error!(
        "expects all {} to have the same shape, unlike {} and {}",
        noun,
        arrays[0].ty(ir),
        other.ty(ir)
    ))
}

/// Checks that the dimensions of `part` are these of `whole`.
fn verify_picks(ir: &Ir, part: Value, whole: Value, picked: &[usize]) -> Result {
    let wanted: List<i64> = picked.iter().map(|&at| sizes(ir, whole)[at]).collect();
    ensure!(
        *wanted == *sizes(ir, part),
        "expected {} to have the shape of {}, to match {}",
        part.ty(ir),
        tensor::with_shape(ir, part.ty(ir), &wanted),
        whole.ty(ir)
    );
    Ok(())
}

fn verify_reduce(ir: &Ir, op: Reduce) -> Result {
    let inputs = op.inputs(ir);
    let outputs = op.outputs(ir);
    let dimensions = op.dimensions(ir);
    ensure!(
        !inputs.is_empty() && inputs.len() == outputs.len(),
        "needs one input or more, and an output for each"
    );
    have_one_shape(ir, inputs, "inputs")?;
    have_one_shape(ir, outputs, "outputs")?;
    let rank = sizes(ir, inputs[0]).len();
    let is_valid =
        dimensions.is_sorted_by(|a, b| a < b) && dimensions.iter().all(|at| (0..rank as i64).contains(at));
    ensure!(is_valid, "needs dimensions in increasing order, each below the rank of its inputs, {}", rank);
    verify_picks(ir, outputs[0], inputs[0], &others(rank, &dimensions))
}

fn verify_rearrangement(ir: &Ir, op: Rearrangement) -> Result {
    let rank = sizes(ir, op.init(ir)).len();
    let listed = list(ir, op.op()).len();
    let targets = op.targets(ir);
    if op.is::<Broadcast>(ir) {
        ensure!(
            targets.len() + listed == rank,
            "needs distinct dimensions, each below the rank of its output, {}",
            rank
        );
    } else {
        ensure!(
            targets.len() == rank && listed == rank,
            "permutation is not valid for the {} of its output",
            count(rank, "dimension")
        );
    }
    verify_picks(ir, op.input(ir), op.init(ir), &targets)
}

fn fold_transpose(f: &Folder, op: Transpose) -> Option<Folded> {
    (op.is_on_tensors(f) && op.permutation(f).is_sorted()).then(|| op.input(f).into())
}

/// Replaces an op by one of the same output.
fn replace(rw: &mut Rewriter, op: Rearrangement, name: &str, input: Value, list: List<i64>) -> Matched {
    let new = named::build(rw, name, [input, op.init(rw)], Some(rw.int_array(64, list)))?;
    rw.replace(op, new.results(rw))
}

patterns!(
    /// transpose(transpose(t))  =>  transpose(t)
    fn merge_transposes(rw: &mut Rewriter, op: Transpose) -> Matched {
        let earlier: Transpose = rw.producer(op.input(rw), "the input is not transposed")?;
        let first = earlier.permutation(rw);
        replace(
            rw,
            *op,
            Transpose::NAME,
            earlier.input(rw),
            op.permutation(rw).iter().map(|&at| first[at as usize]).collect(),
        )
    }

    /// transpose(broadcast(t))  =>  broadcast(transpose(t))
    fn transpose_before_broadcast(rw: &mut Rewriter, op: Transpose) -> Matched {
        let earlier: Broadcast = rw.producer(op.input(rw), "the input is not broadcast")?;
        require(op.input(rw).has_one_use(rw), "the broadcast has other uses")?;
        let source = earlier.input(rw);
        let kept = earlier.targets(rw);
        let targets = op.targets(rw);
        let order: List<usize> = op
            .permutation(rw)
            .iter()
            .filter_map(|&from| kept.iter().position(|&at| at as i64 == from))
            .collect();
        let own = tensor::sizes(rw, source);
        let empty = rw.value(tensor::Empty::new(
            rw,
            source.ty(rw),
            &List::from_iter(order.iter().map(|&at| own[at])),
        ));
        let order = rw.int_array(64, order.iter().map(|&at| at as i64));
        let transposed = named::build(rw, Transpose::NAME, [source, empty], Some(order))?.result_at(rw, 0);
        replace(
            rw,
            *op,
            Broadcast::NAME,
            transposed,
            earlier.dimensions(rw).iter().map(|&at| targets[at as usize] as i64).collect(),
        )
    }

    /// broadcast(t) along no dimensions  =>  t
    fn skip_empty_broadcast(rw: &mut Rewriter, op: Broadcast) -> Matched {
        require(
            op.is_on_tensors(rw) && op.dimensions(rw).is_empty(),
            "it adds dimensions, or writes a buffer",
        )?;
        rw.replace(op, [op.input(rw)])
    }

    /// broadcast(broadcast(t))  =>  broadcast(t)
    fn merge_broadcasts(rw: &mut Rewriter, op: Broadcast) -> Matched {
        let earlier: Broadcast = rw.producer(op.input(rw), "the input is not broadcast")?;
        let targets = op.targets(rw);
        let kept: List<i64> = earlier.targets(rw).iter().map(|&at| targets[at] as i64).collect();
        let added = others(sizes(rw, op.init(rw)).len(), &kept).into_iter().map(|at| at as i64);
        replace(rw, *op, Broadcast::NAME, earlier.input(rw), added.collect())
    }
);

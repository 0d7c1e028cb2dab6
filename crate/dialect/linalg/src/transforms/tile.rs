//! Tiling: loops over the tiles of an op, around the op for one tile.

use irlab_base::arith::ToValue;
use irlab_ir::{Mapping, OPERAND_SIZES};
use irlab_kit::destination::{destinations, tied_operand};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::assumption::warn_of_assumption;
use irlab_structured::scf::{self, For, Forall, InParallel};
use irlab_structured::tensor::{ParallelInsertSlice, reify::reify};

use super::bounds::{Side, bound};
use super::indices::{ONE, ZERO, apply, ceil_divide, clipped, greatest, is_zero, least, multiply};
use super::interchange::is_permutation;
use super::slices::{empty_like, insert, prefix};
use super::tiling::{Tiled, Tiling};

/// The loops over tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loops {
    /// An `scf.for` for each tiled loop.
    For,
    /// One `scf.forall`.
    Forall,
    /// One `scf.forall`, for which the sizes are the numbers of tiles.
    Threads,
}

pub struct Options<'a> {
    pub loops: Loops,
    /// For each loop of the op. Zero, or none, leaves it whole.
    pub sizes: &'a [OpFoldResult],
    /// The loops of the op, from the outermost. Those that it does not reach stay in place.
    pub interchange: &'a [i64],
}

/// The op for one tile, and the loops around it from the outermost.
pub struct Nest {
    pub op: Op,
    pub loops: Vec<Op>,
    pub results: List<Value>,
}

/// Makes the op for a tile, given the tensors that the loops carry, and says where its parts go in those.
pub(super) type MakeTile<'a> =
    dyn FnMut(&mut Rewriter, &Slice, &[Value]) -> Matched<(Tiled, Vec<Slice>)> + 'a;

/// Replaces an op by loops over its tiles.
pub fn tile(rw: &mut Rewriter, op: Op, options: &Options) -> Matched<Nest> {
    let tiling = Tiling::of(rw, op)?;
    rw.focus(op);
    let extents = (tiling.extents)(rw, op)?;
    let mut initial = List::new();
    for result in op.results(rw) {
        initial.push(destination(rw, result)?);
    }
    let is_tiled = options.sizes.iter().any(|&size| !is_zero(rw, size));
    let nest = if is_tiled {
        build_nest(rw, &extents, options, &initial, &mut |rw, tile, carried| {
            let tiled = with_destinations(rw, op, carried, &|rw, copy| (tiling.tile)(rw, copy, tile))?;
            let parts = (0..carried.len()).map(|result| (tiling.part_of_result)(rw, op, result, tile));
            Ok((tiled, parts.collect::<Matched<_>>()?))
        })?
    } else {
        let copy = rw.clone_op(op, &mut Mapping::default());
        Nest { op: copy, loops: Vec::new(), results: copy.results(rw).collect() }
    };
    rw.replace(op, nest.results.clone())?;
    Ok(nest)
}

/// The tensor that a result is the new state of, or else an empty one like it.
pub(super) fn destination(rw: &mut Rewriter, result: Value) -> Matched<Value> {
    if let Some((op, position)) = result.defining_op(rw).zip(tied_operand(rw, result)) {
        return Ok(op.operand(rw, position));
    }
    let sizes = reify(rw, result)?;
    Ok(empty_like(rw, result, &sizes))
}

/// Has `make` compute a tile of a copy of an op that writes to other tensors.
pub(super) fn with_destinations(
    rw: &mut Rewriter,
    op: Op,
    tensors: &[Value],
    make: &dyn Fn(&mut Rewriter, Op) -> Matched<Tiled>,
) -> Matched<Tiled> {
    let copy = rw.clone_op(op, &mut Mapping::default());
    for (position, &tensor) in destinations(rw, op).zip(tensors) {
        rw.set_operand(copy, position, tensor);
    }
    let made = make(rw, copy)?;
    rw.erase(copy);
    Ok(made)
}

/// The loops that are tiled, from the outermost.
fn tiled_loops(ir: &Ir, count: usize, options: &Options) -> Matched<List<usize>> {
    require(
        options.sizes.len() <= count,
        "too many tiles are provided: it has fewer loops than there are sizes",
    )?;
    require(
        options.sizes.iter().all(|size| size.constant(ir).is_none_or(|size| size >= 0)),
        "a tile size is negative",
    )?;
    let given = options.interchange.iter().copied();
    let order: List<i64> = given.chain(options.interchange.len() as i64..count as i64).take(count).collect();
    require(is_permutation(&order), "the interchange is not a permutation of its loops")?;
    let is_tiled = |at: &usize| options.sizes.get(*at).is_some_and(|&size| !is_zero(ir, size));
    Ok(order.into_iter().map(|at| at as usize).filter(is_tiled).collect())
}

/// Makes the loops over tiles, which carry `initial`, and has `make` make what is in them.
pub(super) fn build_nest(
    rw: &mut Rewriter,
    extents: &[OpFoldResult],
    options: &Options,
    initial: &[Value],
    make: &mut MakeTile,
) -> Matched<Nest> {
    let tiled = tiled_loops(rw, extents.len(), options)?;
    let place = rw.place();
    let space = Space { extents, sizes: options.sizes, tiled: &tiled };
    let nest = match options.loops {
        Loops::For => space.for_nest(rw, initial, make)?,
        Loops::Forall => space.forall_by_sizes(rw, initial, make)?,
        Loops::Threads => space.forall_by_threads(rw, initial, make)?,
    };
    rw.set_place(place);
    Ok(nest)
}

struct Space<'a> {
    extents: &'a [OpFoldResult],
    sizes: &'a [OpFoldResult],
    tiled: &'a [usize],
}

impl Space<'_> {
    fn of_tiled(&self, each: &[OpFoldResult]) -> List<OpFoldResult> {
        self.tiled.iter().map(|&at| each[at]).collect()
    }

    /// The tile that starts at these offsets in the tiled loops.
    fn tile_at(&self, rw: &mut Rewriter, offsets: &[Value]) -> Slice {
        let mut tile = prefix(self.extents.into());
        for (&at, &offset) in self.tiled.iter().zip(offsets) {
            let size = self.sizes[at];
            let divides = |size: i64| {
                size == 1 || self.extents[at].constant(rw).is_some_and(|extent| extent % size == 0)
            };
            tile.offsets[at] = OpFoldResult::Dynamic(offset);
            tile.sizes[at] = size;
            if !size.constant(rw).is_some_and(divides) {
                // As in MLIR, which leaves a constant behind for a static extent.
                let extent = OpFoldResult::Dynamic(self.extents[at].value(rw));
                tile.sizes[at] = clipped(rw, tile.offsets[at], size, extent);
            }
        }
        tile
    }

    fn for_nest(&self, rw: &mut Rewriter, initial: &[Value], make: &mut MakeTile) -> Matched<Nest> {
        let bounds =
            [List::from_elem(ZERO, self.tiled.len()), self.of_tiled(self.extents), self.of_tiled(self.sizes)];
        let [lower, upper, step] =
            bounds.map(|list| List::from_iter(list.into_iter().map(|bound| bound.value(rw))));
        let types = rw.types(initial);
        let mut carried = List::from_slice(initial);
        let mut loops = Vec::new();
        let mut offsets = List::<Value>::new();
        for at in 0..self.tiled.len() {
            let op = rw.create(For::of([lower[at], upper[at], step[at]]).initial(&carried).results(&types));
            let block = rw.append_block(op.body(rw), &[&[rw.index_type()], &types[..]].concat());
            rw.set_place(Place::End(block));
            offsets.push(block.argument(rw, 0));
            carried = block.argument_slice(rw)[1..].into();
            loops.push(op.op());
        }
        let tile = self.tile_at(rw, &offsets);
        let (tiled, slices) = make(rw, &tile, &carried)?;
        let mut results: List<Value> =
            (0..carried.len()).map(|at| insert(rw, tiled.parts[at], carried[at], &slices[at])).collect();
        for &op in loops.iter().rev() {
            rw.create(scf::Yield::of(results));
            rw.set_place(Place::After(op));
            results = op.results(rw).collect();
        }
        Ok(Nest { op: tiled.op, loops, results })
    }

    /// Makes an `scf.forall` from zero, into which new ops go. Gives it with its variables.
    fn start_forall(
        &self,
        rw: &mut Rewriter,
        [upper, step]: [&[OpFoldResult]; 2],
        initial: &[Value],
    ) -> (Forall, List<Value>) {
        let (static_upper, upper) = OpFoldResult::split(upper);
        let (static_step, step) = OpFoldResult::split(step);
        let types = rw.types(initial);
        let mut draft = Forall::draft().lower(&[]).upper(&upper).step(&step).outputs(initial).results(&types);
        let mut draft = draft.static_lower(Integers(List::from_elem(0, self.tiled.len())));
        let op = rw.create(draft.static_upper(Integers(static_upper)).static_step(Integers(static_step)));
        let block =
            rw.append_block(op.body(rw), &[&vec![rw.index_type(); self.tiled.len()], &types[..]].concat());
        rw.set_place(Place::End(block));
        (op, block.argument_slice(rw)[..self.tiled.len()].into())
    }

    fn finish_forall(
        &self,
        rw: &mut Rewriter,
        op: Forall,
        tile: &Slice,
        make: &mut MakeTile,
    ) -> Matched<Nest> {
        let shared = List::<Value>::from_slice(&entry_arguments(rw, op.body(rw))[self.tiled.len()..]);
        let (tiled, slices) = make(rw, tile, &shared)?;
        let end = rw.create(InParallel::draft());
        let block = rw.append_block(end.body(rw), &[]);
        rw.set_place(Place::End(block));
        for (at, slice) in slices.iter().enumerate() {
            rw.create(slice.draft_after::<ParallelInsertSlice>(&[tiled.parts[at], shared[at]]));
        }
        Ok(Nest { op: tiled.op, loops: vec![op.op()], results: op.results(rw) })
    }

    fn forall_by_sizes(&self, rw: &mut Rewriter, initial: &[Value], make: &mut MakeTile) -> Matched<Nest> {
        let [extents, sizes] = [self.extents, self.sizes].map(|each| self.of_tiled(each));
        let (op, offsets) = self.start_forall(rw, [&extents, &sizes], initial);
        let tile = self.tile_at(rw, &offsets);
        self.finish_forall(rw, op, &tile, make)
    }

    fn forall_by_threads(&self, rw: &mut Rewriter, initial: &[Value], make: &mut MakeTile) -> Matched<Nest> {
        let sizes: List<_> =
            self.tiled.iter().map(|&at| ceil_divide(rw, self.extents[at], self.sizes[at])).collect();
        let (op, threads) =
            self.start_forall(rw, [&self.of_tiled(self.sizes), &vec![ONE; sizes.len()]], initial);
        let mut tile = prefix(self.extents.into());
        let mut is_unguarded = false;
        for ((&at, thread), size) in self.tiled.iter().zip(threads).zip(sizes) {
            let extent = self.extents[at];
            let offset = multiply(rw, OpFoldResult::Dynamic(thread), size);
            let rest = apply(rw, &[self.sizes[at]], &[size, extent], &|x| {
                x[2].clone() - x[0].clone() * x[1].clone()
            });
            let mut own = size;
            if !is_zero(rw, rest) {
                let left = apply(rw, &[offset], &[extent], &|x| x[1].clone() - x[0].clone());
                own = least(rw, left, size);
            }
            let known = [size, self.sizes[at], extent].map(|number| number.constant(rw));
            if !matches!(known, [Some(size), Some(count), Some(extent)] if size.saturating_mul(count - 1) < extent)
            {
                // The last threads may have nothing left.
                own = greatest(rw, ZERO, own);
            }
            // Even an empty tile must not start past the end, as only a third or later one can.
            let may_overshoot = match known {
                [Some(size), Some(count), Some(extent)] => size.saturating_mul(count - 1) > extent,
                _ => bound(rw, extent, Side::Upper).is_some(),
            };
            // Where nothing is known of the extent, the offset stays as MLIR makes it.
            is_unguarded |= !may_overshoot && known[2].is_none() && known[1].is_none_or(|count| count > 2);
            tile.offsets[at] = if may_overshoot { least(rw, offset, extent) } else { offset };
            tile.sizes[at] = own;
        }
        if is_unguarded {
            warn_of_assumption(
                rw,
                op.op(),
                "tiling by `num_threads`",
                "no thread starts past the end of a dynamic size, as one that has nothing to do may",
            );
        }
        self.finish_forall(rw, op, &tile, make)
    }
}

/// Has an `scf.forall` from zero count its tiles, in steps of 1.
pub fn normalize(rw: &mut Rewriter, op: Forall) -> Matched {
    let bounds = op.bounds(rw);
    let block = body_of(rw, op.body(rw))?.block;
    rw.focus(op.op());
    let counts: List<_> = bounds.iter().map(|bounds| ceil_divide(rw, bounds.upper, bounds.step)).collect();
    let (integers, values) = OpFoldResult::split(&counts);
    let outputs = op.outputs(rw);
    rw.set_operands(op.op(), &[&values[..], &outputs].concat());
    rw.set_attribute(
        op.op(),
        OPERAND_SIZES,
        Some(rw.int_array(32, [0, values.len() as i64, 0, outputs.len() as i64])),
    );
    rw.set_attribute(op.op(), "staticUpperBound", Some(rw.int_array(64, integers)));
    rw.set_attribute(op.op(), "staticStep", Some(rw.int_array(64, vec![1; bounds.len()])));
    rw.set_place(Place::Start(block));
    for (variable, bounds) in block.arguments(rw).into_iter().zip(bounds) {
        let offset = multiply(rw, OpFoldResult::Dynamic(variable), bounds.step).value(rw);
        if offset != variable {
            rw.replace_uses_where(variable, offset, |ir, used| Some(used.op) != offset.defining_op(ir));
        }
    }
    Ok(())
}

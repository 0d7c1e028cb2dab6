//! Gives the full tiles of a tiled nest loops of their own, with constant trip counts.

use irlab_ir::affine::{Constraint, IntegerSet};
use irlab_ir::{Mapping, View};
use irlab_kit::prelude::*;

use super::band;
use crate::affine::{Applied, For, If};

/// The first upper bound of each loop over the points of a tile is the end of a full one.
pub fn separate_full_tiles(rw: &mut Rewriter, point_loops: &[For]) {
    let room = |op: &For| {
        let upper = op.upper(rw);
        let (full, others) = upper.map.results.split_at(1);
        upper.with_results(others).minus(rw, &upper.with_results(full))
    };
    let Some(room) = point_loops.iter().map(room).reduce(|all, more| all.and(rw, &more)) else { return };
    let Applied { map, operands } = room.canonical(rw);
    if map.results.is_empty() || !map.results.iter().all(|result| result.is_pure()) {
        return;
    }
    let constraints =
        map.simplified().results.into_iter().map(|expr| Constraint { expr, is_equality: false }).collect();
    let set = IntegerSet { dims: map.dims, symbols: map.symbols, constraints };
    let partial = point_loops[0].op();
    rw.focus(partial);
    let choice = rw.create(If::of(operands).condition(IntegerSetAttr { set }.intern(rw)).results(&[]));
    let [first, second] = [choice.then_region(rw), choice.else_region(rw)].map(|region| {
        let block = rw.append_block(region, &[]);
        rw.ensure_terminator(choice.kind(rw), region);
        Place::Start(block)
    });
    rw.set_place(first);
    let full = For::wrap(rw.clone_op(partial, &mut Mapping::default()));
    for op in band(rw, full).into_iter().take(point_loops.len()) {
        let upper = op.upper(rw);
        op.set_bounds(
            rw,
            op.lower(rw),
            upper.with_results(&upper.map.results[..1]).canonical(rw),
            op.step(rw),
        );
    }
    rw.move_op(partial, second);
}

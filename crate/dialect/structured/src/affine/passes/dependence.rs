//! The dependence analysis: whether two ops may touch the same memory, one of them writing, in given iterations.

use std::cmp::Ordering;

use irlab_ir::{EffectKind, MemoryEffects};
use irlab_kit::flow::is_outside;
use irlab_kit::prelude::*;

use super::alias::Aliases;
use super::solver::Row;
use super::space::{Moment, Space, is_ordered};
use crate::affine::{Access, Applied, For};
use crate::memref::{self, IndexedAccess, Layout, OnlyHints, OnlyOutputs, SubView};
use crate::vector::Transfer;

/// The work that one question may take, where a pair of accesses costs 1, and a system of constraints more.
const BUDGET: usize = 1_000_000;
const SYSTEM: usize = 50;
/// Through how many views a subscript is followed.
const MAX_VIEWS: usize = 8;

/// A read or a write, of a memref or, without one, of anything that is within reach.
#[derive(Clone, Copy)]
pub struct MemoryAccess {
    pub op: Op,
    pub memref: Option<Value>,
    pub writes: bool,
}

/// How a value at the first moment compares with one at the second.
pub type Order = (Value, Ordering, Value);

/// Two ops that keep a change from being made.
#[derive(Clone, Copy)]
pub struct Obstacle(pub MemoryAccess, pub MemoryAccess);

impl Obstacle {
    /// Says why the `ops`, which `refusal` names from `{2}` on, are left alone.
    pub fn explain(self, rw: &mut Rewriter, ops: &[Op], refusal: &str) {
        let Self(a, b) = self;
        let reason = match (a.memref, b.memref) {
            (None, _) => "{0} has effects that must stay in order with {1}",
            (_, None) => "{1} has effects that must stay in order with {0}",
            (a, b) if a != b => "{0} and {1} may use views of one buffer",
            _ if !a.writes => "{0} may read an element that {1} writes",
            _ if !b.writes => "{1} may read an element that {0} writes",
            _ => "{0} and {1} may write the same element",
        };
        rw.explain(&[&[a.op, b.op], ops].concat(), &|| [refusal, ", since ", reason].concat());
    }
}

impl Aliases {
    /// All that an op and those inside it access, but for the buffers that only they know of.
    pub fn accesses(&mut self, ir: &Ir, root: Op) -> Vec<MemoryAccess> {
        let mut accesses = Vec::new();
        for op in root.pre_order(ir) {
            if let Some(MemoryEffects(effects)) = op.interface(ir) {
                for effect in effects(ir, op).into_iter().filter(|effect| effect.kind != EffectKind::Allocate)
                {
                    let buffer = effect.on.map(|memref| self.buffer(ir, memref));
                    if !buffer
                        .is_some_and(|buffer| !is_outside(ir, buffer, root) && self.is_private(ir, buffer))
                    {
                        accesses.push(MemoryAccess {
                            op,
                            memref: effect.on,
                            writes: effect.kind != EffectKind::Read,
                        });
                    }
                }
            } else if !op.has(ir, Trait::NoMemoryEffect)
                && !op.has(ir, Trait::RecursiveMemoryEffects)
                && op.interface::<OnlyHints>(ir).is_none()
            {
                accesses.push(MemoryAccess { op, memref: None, writes: true });
            }
        }
        accesses
    }

    /// Whether the two may touch the same buffer.
    pub fn may_share(&mut self, ir: &Ir, a: MemoryAccess, b: MemoryAccess) -> bool {
        match (a.memref, b.memref) {
            (Some(a), Some(b)) => self.may_overlap(ir, a, b),
            (Some(memref), None) => {
                b.op.interface::<OnlyOutputs>(ir).is_none() && self.is_exposed(ir, memref)
            }
            (None, Some(_)) => self.may_share(ir, b, a),
            (None, None) => true,
        }
    }

    /// A pair by which a later iteration of a loop may depend on an earlier one.
    pub fn carried_by(&mut self, ir: &Ir, op: For) -> Option<Obstacle> {
        let accesses = self.accesses(ir, op.op());
        let later = [vec![(op.variable(ir), Ordering::Less, op.variable(ir))]];
        self.obstacle(ir, [&accesses; 2], Some(op.op()), &later)
    }

    /// A pair that may depend on each other, with the first at one moment of `root` and the second at another,
    /// where those moments are in any of the `orders`. Without a root, sharing a buffer is enough.
    pub fn obstacle(
        &mut self,
        ir: &Ir,
        [firsts, seconds]: [&[MemoryAccess]; 2],
        root: Option<Op>,
        orders: &[Vec<Order>],
    ) -> Option<Obstacle> {
        let mut work = 0;
        for (&a, &b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            work += 1;
            if work > BUDGET {
                return Some(Obstacle(MemoryAccess { memref: None, ..a }, b));
            }
            if (a.writes || b.writes) && self.may_share(ir, a, b) {
                work += SYSTEM * orders.len();
                if root.is_none_or(|root| orders.iter().any(|order| may_meet(ir, root, a, b, order))) {
                    return Some(Obstacle(a, b));
                }
            }
        }
        None
    }
}

/// The order of two iterations of a band that first part at the loop `outer`, and go backward in `inner`.
pub fn crossing(ir: &Ir, band: &[For], outer: usize, inner: usize) -> Vec<Order> {
    let order = |at: usize, ordering| (band[at].variable(ir), ordering, band[at].variable(ir));
    let parting = [order(outer, Ordering::Less), order(inner, Ordering::Greater)];
    (0..outer).map(|at| order(at, Ordering::Equal)).chain(parting).collect()
}

/// Whether two accesses of what may be one buffer may reach the same element.
pub fn may_meet(ir: &Ir, root: Op, a: MemoryAccess, b: MemoryAccess, order: &[Order]) -> bool {
    let mut space = Space::new(ir, root);
    for &(first, ordering, second) in order {
        let first = space.value(first, Moment::First);
        let second = space.value(second, Moment::Second);
        match ordering {
            Ordering::Less => space.order(&first, 1, &second),
            Ordering::Equal => space.equate(&first, &second, 1),
            Ordering::Greater => space.order(&second, 1, &first),
        }
    }
    if let Some((memref, here)) = element(ir, &mut space, a, Moment::First)
        && let Some((other, there)) = element(ir, &mut space, b, Moment::Second)
        && memref == other
        && is_outside(ir, memref, root)
        && !overlaps_itself(ir, memref)
    {
        for (here, there) in here.iter().zip(&there) {
            space.equate(here, there, 1);
        }
    }
    space.may_hold()
}

/// The first element that a load or a store reaches.
fn subscripts(ir: &Ir, op: Op) -> Option<Applied> {
    match (Access::of(ir, op), Transfer::of(ir, op)) {
        (Some(access), _) => Some(access.subscripts(ir)),
        (_, Some(transfer)) => Some(Applied::of_dims(&transfer.indices(ir))),
        _ => op.interface(ir).map(|IndexedAccess(indices)| Applied::of_dims(&indices(ir, op))),
    }
}

/// The dimensions of the memref along which the vector of an access runs, and for how many elements at most.
fn lanes(ir: &Ir, op: Op, memref: Value, subscripts: &Applied) -> Option<List<(usize, i64)>> {
    let moved = op.results(ir).next().unwrap_or(op.operand(ir, 0)).ty(ir);
    let shape = memref.ty(ir).shape(ir)?;
    let Some(vector) = moved.get::<VectorType>(ir).filter(|_| Some(moved) != memref.ty(ir).element(ir))
    else {
        return Some(List::new());
    };
    let transfer = Transfer::of(ir, op);
    let axes = match transfer {
        Some(transfer) => transfer.axes(ir),
        None => (shape.len().checked_sub(vector.shape.len())?..shape.len()).map(Some).collect(),
    };
    let mut lanes = List::new();
    for (at, axis) in axes.into_iter().enumerate() {
        let Some(axis) = axis else { continue };
        let count = if vector.scalable.contains(&true) { i64::MAX } else { vector.shape[at] };
        // A transfer stops at the end of a row. Any other access runs on into the next.
        let start = subscripts.with_results(&subscripts.map.results[axis..=axis]);
        let end = shape[axis].max(0);
        if transfer.is_none() && axis > 0 && !is_ordered(ir, op, &start, count, &Applied::constant(end)) {
            return None;
        }
        lanes.push((axis, count));
    }
    Some(lanes)
}

/// Where a load or a store goes, in terms of the memref behind any casts and plain subviews.
fn element(ir: &Ir, space: &mut Space, access: MemoryAccess, moment: Moment) -> Option<(Value, Vec<Row>)> {
    let op = access.op;
    let mut memref = access.memref?;
    space.reach(op, moment);
    let subscripts = subscripts(ir, op)?;
    let mut rows = space.results(&subscripts, moment);
    for (axis, count) in lanes(ir, op, memref, &subscripts)? {
        let lane = space.below(count);
        rows[axis] = space.add(&rows[axis], &lane, 1);
    }
    for _ in 0..MAX_VIEWS {
        let Some(view) =
            memref.defining_op(ir).filter(|op| op.is::<memref::Cast>(ir) || op.is::<SubView>(ir))
        else {
            break;
        };
        if view.operand(ir, 0).ty(ir).shape(ir).map(<[i64]>::len) != Some(rows.len()) {
            break;
        }
        if let Some(slice) = view.cast::<SubView>(ir).map(|view| view.slice(ir)) {
            let Some(strides) =
                slice.strides.iter().map(|stride| stride.constant(ir)).collect::<Option<List<_>>>()
            else {
                break;
            };
            for ((row, offset), stride) in rows.iter_mut().zip(slice.offsets).zip(strides) {
                let offset = space.mixed(offset, moment);
                *row = space.add(&offset, row, stride);
            }
        }
        memref = view.operand(ir, 0);
    }
    Some((memref, rows))
}

/// Whether the static strides let two subscripts reach one element.
pub fn overlaps_itself(ir: &Ir, memref: Value) -> bool {
    let Some((ty, layout)) =
        memref.ty(ir).get::<MemRefType>(ir).and_then(|ty| Some((ty, Layout::of(ir, ty)?)))
    else {
        return false;
    };
    let extents = ty.shape.iter().map(|&size| if size == DYNAMIC { 1 } else { size.max(1) as u64 - 1 });
    let dimensions =
        layout.strides.iter().zip(extents).filter(|&(&stride, extent)| stride != DYNAMIC && extent > 0);
    let dimensions: List<_> = dimensions.map(|(stride, extent)| (stride.unsigned_abs(), extent)).collect();
    dimensions.iter().enumerate().any(|(at, &(stride, _))| {
        let finer =
            dimensions.iter().enumerate().filter(|&(other, &(step, _))| other != at && step <= stride);
        stride
            <= finer
                .fold(0, |reach: u64, (_, &(step, extent))| reach.saturating_add(step.saturating_mul(extent)))
    })
}

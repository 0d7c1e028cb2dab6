//! Fusion that computes each element of a temporary buffer where it is read, so that the buffer can go.

use irlab_base::arith::ToValue;
use irlab_ir::Mapping;
use irlab_ir::affine::AffineOp;
use irlab_kit::prelude::*;

use super::alias::Aliases;
use super::dependence::MemoryAccess;
use super::nest::{band, constant_trips, is_rectangular};
use super::space::is_ordered;
use crate::affine::{Applied, For, Load, Store};
use crate::memref::Dealloc;

/// The most ops of a producer, and the most copies of it.
const MAX_OPS: usize = 200;
const MAX_LOADS: usize = 50;

/// A band that only writes each element of a buffer once, and the loads that are all that reads it.
pub struct Recipe {
    band: Vec<For>,
    store: Store,
    consumer: For,
    /// With each load, the iteration of the band that it reads.
    loads: Vec<(Load, Vec<Applied>)>,
}

impl Recipe {
    pub fn of(
        ir: &Ir,
        aliases: &mut Aliases,
        [producer, consumer]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> Option<Self> {
        let (writes, reads): (Vec<MemoryAccess>, Vec<MemoryAccess>) =
            accesses[0].iter().partition(|access| access.writes);
        let [write] = writes[..] else { return None };
        let store = write.op.cast::<Store>(ir)?;
        let mut band = band(ir, producer);
        let buffer = store.target(ir);
        let subscripts = store.subscripts(ir).composed(ir);
        band.truncate(band.iter().position(|op| Some(op.op()) == store.parent(ir))? + 1);
        let is_plain =
            band.iter().all(|op| op.step(ir) == 1 && op.initial(ir).is_empty()) && is_rectangular(ir, &band);
        let is_temporary = aliases.is_private(ir, buffer) && !super::dependence::overlaps_itself(ir, buffer);
        if !is_plain || !is_temporary || subscripts.map.results.len() != band.len() {
            return None;
        }
        // For each loop, the dimension whose subscript is its variable plus a constant.
        let place = |op: &For| {
            subscripts.map.results.iter().enumerate().find_map(|(at, subscript)| {
                let (variable, offset) = subscript.with_constant(AffineOp::Add).unwrap_or((subscript, 0));
                (subscripts.operand(variable.as_variable()?) == op.variable(ir)).then_some((at, offset))
            })
        };
        let places: List<(usize, i64)> = band.iter().map(place).collect::<Option<_>>()?;
        let mut loads = Vec::new();
        for user in buffer.users(ir).filter(|&user| user != store.op() && !user.is::<Dealloc>(ir)) {
            let load = user.cast::<Load>(ir).filter(|_| consumer.contains(ir, user))?;
            let read = load.subscripts(ir);
            let mut iteration = Vec::new();
            for (op, &(at, offset)) in band.iter().zip(&places) {
                let index = read.with_results(&[read.map.results[at].clone() - offset]);
                let is_written = is_ordered(ir, user, &op.lower(ir), 0, &index)
                    && is_ordered(ir, user, &index, 1, &op.upper(ir));
                iteration.push(is_written.then_some(index)?);
            }
            loads.push((load, iteration));
        }
        let is_small = loads.len() <= MAX_LOADS && producer.pre_order(ir).nth(MAX_OPS).is_none();
        (is_small && aliases.obstacle(ir, [&reads, accesses[1]], None, &[]).is_none()).then_some(Self {
            band,
            store,
            consumer,
            loads,
        })
    }

    /// How many more ops would run, as a fraction of those of both nests. It is infinite if that is not known.
    pub fn extra_work(&self, ir: &Ir) -> f64 {
        let runs = |op: Op, nest: For| -> f64 {
            let around = op.ancestors(ir).skip(1).take_while(|&outer| Some(outer) != nest.parent(ir));
            let trips = |outer: For| constant_trips(ir, outer).map_or(f64::NAN, |trips| trips as f64);
            around.filter_map(|outer| outer.cast(ir)).map(trips).product()
        };
        let work = |nest: For| -> f64 { nest.pre_order(ir).map(|op| runs(op, nest)).sum() };
        let copies = self.loads.iter().map(|(load, _)| runs(load.op(), self.consumer)).sum::<f64>();
        let own = work(self.band[0]);
        let other = work(self.consumer);
        let extra = own * (copies / runs(self.store.op(), self.band[0]) - 1.0) / (own + other);
        if extra.is_nan() { f64::INFINITY } else { extra }
    }

    pub fn apply(self, rw: &mut Rewriter) -> Matched {
        let inner = body_of(rw, self.band[self.band.len() - 1].body(rw))?;
        let value = self.store.value(rw);
        let buffer = self.store.target(rw);
        rw.erase(self.store);
        for (load, iteration) in self.loads {
            let mut mapping = Mapping::default();
            rw.focus(load.op());
            for (op, index) in self.band.iter().zip(iteration) {
                if op.variable(rw).is_used(rw) || op.variable(rw) == value {
                    let index = index.composed(rw).build(rw).value(rw);
                    mapping.insert(op.variable(rw), index);
                }
            }
            inner.copy(rw, &mut mapping);
            rw.replace(load, [mapping.get(value)])?;
        }
        rw.erase(self.band[0]);
        super::scalrep::erase_if_unread(rw, buffer);
        Ok(())
    }
}

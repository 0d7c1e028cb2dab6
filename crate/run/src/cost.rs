//! Counts what a run does. It is a model, which says nothing certain of the time on a real machine.

use std::collections::BTreeMap;

use irlab_ir::{Ir, Op, Trait};
use rustc_hash::FxHashMap;

use crate::Compiler;

pub const CACHE_LINE_BYTES: u64 = 64;

/// Only buffers are in memory, so the accesses to tensors do not count.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Costs {
    /// One for each lane of each op that computes with numbers other than indices.
    pub arithmetic: u64,
    /// Of elements.
    pub loads: u64,
    pub stores: u64,
    pub allocated_bytes: u64,
    pub cache_misses: u64,
}

/// The interface of an op that is not element-wise but computes: how many ops on single numbers it stands for.
pub struct Arithmetic(pub fn(&Ir, Op) -> i64);

/// Counts, with a cache in which any line can be anywhere, and the one that was used least recently goes first.
#[derive(Default)]
pub(crate) struct Meter {
    pub costs: Costs,
    capacity: usize,
    clock: u64,
    last_use: FxHashMap<u64, u64>,
    by_last_use: BTreeMap<u64, u64>,
}

impl Meter {
    pub fn new(cache_bytes: u64) -> Self {
        Self { capacity: (cache_bytes / CACHE_LINE_BYTES).min(1 << 24) as usize, ..Self::default() }
    }

    pub fn touch(&mut self, address: u64, bytes: u64) {
        for line in address / CACHE_LINE_BYTES..(address + bytes).div_ceil(CACHE_LINE_BYTES) {
            self.clock += 1;
            match self.last_use.insert(line, self.clock) {
                Some(earlier) => {
                    self.by_last_use.remove(&earlier);
                }
                None => self.costs.cache_misses += 1,
            }
            self.by_last_use.insert(self.clock, line);
            if self.by_last_use.len() > self.capacity
                && let Some((_, oldest)) = self.by_last_use.pop_first()
            {
                self.last_use.remove(&oldest);
            }
        }
    }
}

impl Compiler<'_, '_, '_> {
    /// Adds the instruction that counts the arithmetic of an op.
    pub(crate) fn count_arithmetic(&mut self, op: Op) {
        let ir = self.ir;
        let Some(&first) = op.operand_slice(ir).first() else { return };
        let fixed = op.interface(ir).map(|Arithmetic(count)| count(ir, op));
        if fixed.is_none()
            && (!op.has(ir, Trait::Elementwise) || first.ty(ir).element_or_self(ir).is_index(ir))
        {
            return;
        }
        let slot = self.slot(first);
        self.emit(move |m| {
            let count = fixed.unwrap_or_else(|| m[slot].shape().map_or(1, crate::shapes::volume));
            m.memory.measure(|meter| meter.costs.arithmetic += count as u64);
            Ok(())
        });
    }
}

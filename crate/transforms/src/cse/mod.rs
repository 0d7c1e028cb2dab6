//! Merges each op into an earlier one that computes the same and dominates it.

pub(crate) mod equivalence;

use hashbrown::HashTable;
use irlab_ir::{Block, Dominance, EffectKind, Ir, List, MemoryEffects, Op, Region, Result, SideTable, Trait};
use irlab_rewrite::{PassDef, Rewrite, Rewriter, Statistics};

use equivalence::{are_equivalent, digest};

pub const PASS: PassDef =
    PassDef::new("cse", "Merge ops that compute the same value.", |_, _| Ok(Box::new(run)))
        .titled("CSE")
        .function_local();

fn run(rw: &mut Rewriter, root: Op, statistics: &mut Statistics) -> Result {
    let mut cse = Cse::default();
    for region in List::from_slice(root.regions(rw)) {
        cse.region(rw, region);
    }
    statistics.add("num-cse'd", cse.merged);
    statistics.add("num-dce'd", cse.doomed.len() as u64 - cse.merged);
    // Only now, so that an op that just these use stays, as it does in MLIR.
    for op in cse.doomed {
        rw.erase_dead_op(op);
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Entry {
    op: Op,
    digest: u64,
}

#[derive(Default)]
struct Cse {
    /// The ops that dominate the current one: as a set, and in order.
    known: HashTable<Entry>,
    order: Vec<Entry>,
    is_known: SideTable<Op, bool>,
    dominance: Dominance,
    doomed: Vec<Op>,
    merged: u64,
}

impl Cse {
    fn region(&mut self, rw: &mut Rewriter, region: Region) {
        let start = self.order.len();
        if let Some(block) = region.only_block(rw) {
            self.block(rw, block, region.is_ordered(rw));
        } else if !region.is_empty(rw) {
            let mut dominators: Vec<(Block, usize)> = Vec::new();
            for block in self.dominance.tree(rw, region).pre_order().collect::<Vec<_>>() {
                while let Some((_, mark)) =
                    dominators.pop_if(|(top, _)| !self.dominance.tree(rw, region).dominates(*top, block))
                {
                    self.forget_since(mark);
                }
                dominators.push((block, self.order.len()));
                self.block(rw, block, true);
            }
        }
        self.forget_since(start);
    }

    fn forget_since(&mut self, mark: usize) {
        for Entry { op, digest } in self.order.drain(mark..) {
            if let Ok(entry) = self.known.find_entry(digest, |entry| entry.op == op) {
                entry.remove();
            }
        }
    }

    fn block(&mut self, rw: &mut Rewriter, block: Block, is_ordered: bool) {
        // The reads since the last op that may write.
        let mut reads = HashTable::new();
        let mut next = block.first(rw);
        while let Some(op) = next {
            next = op.next(rw);
            self.regions_of(rw, op);
            if op.has(rw, Trait::Terminator) {
            } else if op.is_dead(rw) {
                self.doomed.push(op);
            } else if op.regions(rw).iter().any(|region| region.blocks(rw).nth(1).is_some())
                || !op.is_effect_free(rw)
            {
                if only_reads(rw, op) {
                    let entry = Entry { op, digest: digest(rw, op) };
                    if let Some(earlier) = find_or_add(rw, &mut reads, entry) {
                        self.merge(rw, op, earlier, is_ordered);
                    }
                } else if !reads.is_empty()
                    && !op.has_only_effects(rw, &|_, effect| effect.kind != EffectKind::Write)
                {
                    reads = HashTable::new();
                }
            } else {
                let entry = Entry { op, digest: digest(rw, op) };
                match find_or_add(rw, &mut self.known, entry) {
                    Some(earlier) => self.merge(rw, op, earlier, is_ordered),
                    None => {
                        self.order.push(entry);
                        self.is_known.set(op, true);
                    }
                }
            }
        }
    }

    fn regions_of(&mut self, rw: &mut Rewriter, op: Op) {
        if op.regions(rw).is_empty() {
            return;
        }
        let must_hide = !self.known.is_empty() && op.def(rw).might_have(Trait::IsolatedFromAbove);
        let outer = must_hide.then(|| std::mem::take(&mut self.known));
        for region in List::from_slice(op.regions(rw)) {
            self.region(rw, region);
        }
        self.known = outer.unwrap_or_else(|| std::mem::take(&mut self.known));
    }

    fn merge(&mut self, rw: &mut Rewriter, op: Op, earlier: Op, is_ordered: bool) {
        let law = "The uses of an op  =>  uses of an earlier one that computes the same";
        rw.lawful_step("merge-common-op", law, |rw| {
            for (old, new) in op.results(rw).zip(earlier.results(rw)) {
                if is_ordered {
                    rw.replace_uses(old, new);
                } else {
                    // In a graph region a user may already be filed under its operands.
                    rw.replace_uses_where(old, new, |_, found| !self.is_known.get(found.op));
                }
            }
            let kept = earlier.loc(rw);
            let other = op.loc(rw);
            let loc =
                if kept.is_unknown(rw) { rw.with_origins(other, kept) } else { rw.with_origins(kept, other) };
            rw.set_loc(earlier, loc);
        });
        if !op.is_used(rw) {
            self.doomed.push(op);
            self.merged += 1;
        }
    }
}

fn find_or_add(ir: &Ir, table: &mut HashTable<Entry>, entry: Entry) -> Option<Op> {
    let is_same = |other: &Entry| other.digest == entry.digest && are_equivalent(ir, other.op, entry.op);
    Some(table.entry(entry.digest, is_same, |entry| entry.digest).or_insert(entry).get().op)
        .filter(|&op| op != entry.op)
}

fn only_reads(ir: &Ir, op: Op) -> bool {
    op.def(ir).interfaces.has::<MemoryEffects>()
        && op.has_only_effects(ir, &|_, effect| effect.kind == EffectKind::Read)
}

//! Keeps what is stored in a local slot of memory in values and block arguments instead.

mod origins;

use irlab_ir::Dominance;
use irlab_kit::prelude::*;
use irlab_kit::slots::{PromotableAllocation, Slot, SlotAccess};
use irlab_rewrite::{OptionDef, OptionKind, PassDef, Statistics};
use rustc_hash::{FxHashMap, FxHashSet};

use origins::{Frontiers, Origin};

pub const PASS: PassDef =
    PassDef::new("mem2reg", "Keep local variables in values rather than in memory.", |_, _| {
        Ok(Box::new(run))
    })
    .function_local()
    .titled("Mem2Reg")
    .with_options(&[OptionDef {
        name: "region-simplify",
        summary: "Has no effect, as in `mlir-opt`.",
        kind: OptionKind::Switch,
        default: "true",
    }]);

#[derive(Default)]
struct Promoter {
    frontiers: FxHashMap<Region, Frontiers>,
    /// The slots that each op keeps in memory. Promoting another slot may remove or change that op.
    waiting: FxHashMap<Op, List<Op>>,
    /// The slots that are to be tried in the next round.
    due: Vec<Op>,
}

impl Promoter {
    fn wake(&mut self, changed: Op) {
        self.due.extend(self.waiting.remove(&changed).into_iter().flatten());
    }
}

fn run(rw: &mut Rewriter, root: Op, statistics: &mut Statistics) -> Result {
    let due: Vec<Op> =
        root.post_order(rw).filter(|op| op.interface::<PromotableAllocation>(rw).is_some()).collect();
    let order: FxHashMap<Op, usize> = due.iter().copied().zip(0..).collect();
    let mut promoter = Promoter { due, ..Promoter::default() };
    while !promoter.due.is_empty() {
        let mut round = std::mem::take(&mut promoter.due);
        round.sort_by_cached_key(|op| order[op]);
        for op in round {
            if let Ok(added) = rw.transaction("promote-slot", |rw| promote(rw, op, &mut promoter)) {
                statistics.add("promoted slots", 1);
                statistics.add("new block args", added);
            }
        }
    }
    Ok(())
}

struct Plan {
    home: Block,
    /// The blocks that read or write the slot, and for each the ops that do, in order.
    blocks: Vec<Block>,
    accesses: FxHashMap<Block, Vec<(Op, SlotAccess)>>,
    /// The other ops that go with the slot.
    others: Vec<(Op, SlotAccess)>,
}

impl Plan {
    fn new(
        rw: &mut Rewriter,
        allocation: Op,
        slot: Slot,
        how: &PromotableAllocation,
        promoter: &mut Promoter,
    ) -> Matched<Self> {
        let home =
            allocation.block(rw).filter(|home| home.region(rw).is_some_and(|region| region.is_ordered(rw)));
        let home = home.or_miss("its ops are in no order")?;
        let mut plan = Self { home, blocks: Vec::new(), accesses: FxHashMap::default(), others: Vec::new() };
        let mut pointers = vec![slot.pointer];
        let mut seen = FxHashSet::default();
        while let Some(pointer) = pointers.pop() {
            for user in Vec::from_iter(pointer.users(rw))
                .into_iter()
                .rev()
                .filter(|&user| seen.insert((pointer, user)))
            {
                let is_direct = pointer == slot.pointer && user.region(rw) == allocation.region(rw);
                match ((how.access)(rw, slot, user), user.block(rw)) {
                    (
                        Some(access @ (SlotAccess::Reads | SlotAccess::Writes | SlotAccess::Updates)),
                        Some(block),
                    ) if is_direct => {
                        let list = plan.accesses.entry(block).or_default();
                        if list.is_empty() {
                            plan.blocks.push(block);
                        }
                        list.insert(
                            list.partition_point(|other| other.0.is_before(rw, user)),
                            (user, access),
                        );
                    }
                    (
                        Some(access @ (SlotAccess::Forwards | SlotAccess::Mentions | SlotAccess::Watches)),
                        _,
                    ) => {
                        pointers.extend(user.results(rw));
                        plan.others.push((user, access));
                    }
                    _ => {
                        rw.explain(&[allocation, user], &|| "{0} stays, since {1} needs it in memory".into());
                        promoter.waiting.entry(user).or_default().push(allocation);
                        return miss("a use needs it in memory");
                    }
                }
            }
        }
        Ok(plan)
    }

    /// The blocks whose accesses pass a test.
    fn blocks_with(&self, test: fn(&[(Op, SlotAccess)]) -> bool) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(move |block| test(&self.accesses[block]))
    }
}

/// Gives the number of new block arguments.
fn promote(rw: &mut Rewriter, allocation: Op, promoter: &mut Promoter) -> Matched<u64> {
    let how: &PromotableAllocation = allocation.interface(rw).or_miss("it is no slot")?;
    let Some(ty) = (how.holds)(rw, allocation) else {
        promoter.waiting.entry(allocation).or_default().push(allocation);
        return miss("it does not hold one value");
    };
    let slot = Slot { pointer: allocation.result_at(rw, 0), ty };
    require(slot.pointer.is_used(rw), "it is not used")?;
    let plan = Plan::new(rw, allocation, slot, how, promoter)?;
    let region = allocation.region(rw).or_miss("it is in no region")?;
    let frontiers = promoter.frontiers.entry(region);
    let frontiers = frontiers.or_insert_with(|| Frontiers::new(rw, Dominance::default().tree(rw, region)));
    let writers = plan.blocks_with(|list| list.iter().any(|access| access.1 != SlotAccess::Reads));
    let origins = frontiers.origins(plan.home, writers.chain([plan.home]).collect());
    let meetings = origins.meetings_before(rw, plan.blocks_with(|list| list[0].1 != SlotAccess::Writes));
    let can_pass =
        |block: &Block| block.uses(rw).all(|branch| branch.op.can_forward(rw, branch.index, slot.ty));
    require(meetings.iter().all(can_pass), "a branch cannot pass the value on")?;

    rw.focus(allocation);
    rw.set_place(Place::Start(plan.home));
    let initial = (how.initial)(rw, slot.ty);
    let mut values = FxHashMap::from_iter([(Origin::Initial, initial)]);
    let mut writes = Vec::new();
    for &block in &meetings {
        let argument = rw.add_argument(block, slot.ty, allocation.loc(rw));
        values.insert(Origin::Start(block), argument);
        writes.push((Place::Start(block), argument));
    }

    // What is read is replaced only at the end, since a later write may hold it.
    let mut reads = Vec::new();
    let mut pending = [&plan.blocks[..], &[plan.home]].concat();
    while let Some(block) = pending.pop() {
        let is_overwritten = plan.accesses.get(&block).is_some_and(|list| list[0].1 == SlotAccess::Writes);
        let start = if is_overwritten { Origin::Initial } else { origins.at_start(block) };
        let Some(mut held) = values.get(&start).copied() else {
            let Origin::End(earlier) = start else { return miss("a value has no origin") };
            pending.extend([block, earlier]);
            continue;
        };
        if values.contains_key(&Origin::End(block)) {
            continue;
        }
        for &(op, access) in plan.accesses.get(&block).into_iter().flatten() {
            rw.focus(op);
            match (how.apply)(rw, slot, op, held)? {
                Some(value) if access == SlotAccess::Reads => reads.push((op.result_at(rw, 0), value)),
                Some(value) => {
                    held = value;
                    writes.push((Place::Before(op), value));
                }
                None => {}
            }
        }
        values.insert(Origin::End(block), held);
    }
    let mut branches = Vec::new();
    for branch in meetings.iter().flat_map(|block| block.uses(rw)) {
        let block = branch.op.block(rw).or_miss("a branch is in no block")?;
        let mut passed = branch.op.forwarded_values(rw, branch.index);
        passed.push(*values.get(&origins.at_end(block)).or_miss("a value has no origin")?);
        branches.push((branch, passed));
    }
    rw.set_forwarded(branches);
    for &(op, access) in &plan.others {
        rw.focus(op);
        let own = [(Place::Before(op), initial)];
        for &(place, value) in if access == SlotAccess::Watches { &writes[..] } else { &own } {
            rw.set_place(place);
            (how.apply)(rw, slot, op, value)?;
        }
    }
    replace_reads(rw, reads, initial, promoter);
    let gone = plan.blocks.iter().flat_map(|block| &plan.accesses[block]).chain(plan.others.iter().rev());
    for op in gone.map(|access| access.0).chain([allocation]).chain(initial.defining_op(rw)) {
        if op.is_alive(rw) && (Some(op) != initial.defining_op(rw) || !initial.is_used(rw)) {
            rw.erase(op);
        }
        promoter.wake(op);
    }
    Ok(meetings.len() as u64)
}

/// Gives the uses of each read to the value that it finds, which may be the result of another read.
fn replace_reads(rw: &mut Rewriter, reads: Vec<(Value, Value)>, initial: Value, promoter: &mut Promoter) {
    let mut replaced = FxHashMap::default();
    for (old, mut new) in reads {
        while let Some(&newer) = replaced.get(&new) {
            new = newer;
        }
        // Only a block that is never reached can read what it will write.
        let new = if new == old { initial } else { new };
        for user in old.users(rw) {
            promoter.wake(user);
        }
        rw.replace_value(old, new);
        replaced.insert(old, new);
    }
}

//! Keeps what is stored in a local slot of memory in values and block arguments instead.

use irlab_dialects::prelude::*;
use irlab_dialects::shared::slots::{Promotable, Slot, Touch};
use irlab_ir::Dominance;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, Statistics};
use rustc_hash::{FxHashMap, FxHashSet};

pub const PASS: PassDef =
    PassDef::new("mem2reg", "Keep local variables in values rather than in memory.", |_, _| {
        Ok(Box::new(run))
    })
    .titled("Mem2Reg")
    .with_options(&[OptionDef {
        name: "region-simplify",
        summary: "Has no effect, as in `mlir-opt`.",
        kind: OptionKind::Switch,
        default: "true",
    }]);

fn run(rw: &mut Rewriter, root: Op, statistics: &mut Statistics) -> Result {
    let mut left: Vec<Op> =
        root.post_order(rw).filter(|op| op.interface::<Promotable>(rw).is_some()).collect();
    let mut dominance = Dominance::default();
    // A slot's address may be held by another, which must go first.
    loop {
        let before = left.len();
        left.retain(|&op| {
            let added = rw.transaction("promote-slot", |rw| promote(rw, op, &mut dominance));
            added
                .map(|added| {
                    [("promoted slots", 1), ("new block args", added)]
                        .map(|(name, count)| statistics.add(name, count))
                })
                .is_err()
        });
        if left.len() == before {
            return Ok(());
        }
    }
}

/// Where the value that a slot holds at some point comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    /// Nothing was written.
    Initial,
    /// The last write of a block.
    End(Block),
    /// Different ones that meet at the start of a block.
    Start(Block),
}

struct Plan {
    home: Block,
    /// The blocks that read or write the slot, and for each the ops that do, in order.
    blocks: Vec<Block>,
    accesses: FxHashMap<Block, Vec<(Op, Touch)>>,
    /// The other ops that go with the slot.
    others: Vec<(Op, Touch)>,
    /// The blocks at whose start the value is needed, and where it comes from.
    live: Vec<Block>,
    incoming: FxHashMap<Block, Origin>,
}

impl Plan {
    fn new(rw: &mut Rewriter, allocation: Op, slot: Slot, how: &Promotable) -> Matched<Self> {
        let home =
            allocation.block(rw).filter(|home| home.region(rw).is_some_and(|region| region.is_ordered(rw)));
        let home = home.or_miss("its ops are in no order")?;
        let mut plan = Self {
            home,
            blocks: Vec::new(),
            accesses: FxHashMap::default(),
            others: Vec::new(),
            live: Vec::new(),
            incoming: FxHashMap::default(),
        };
        let (mut pointers, mut seen) = (vec![slot.pointer], FxHashSet::default());
        while let Some(pointer) = pointers.pop() {
            for user in Vec::from_iter(pointer.users(rw))
                .into_iter()
                .rev()
                .filter(|&user| seen.insert((pointer, user)))
            {
                let is_direct = pointer == slot.pointer && user.region(rw) == allocation.region(rw);
                match ((how.touch)(rw, slot, user), user.block(rw)) {
                    (Some(touch @ (Touch::Reads | Touch::Writes | Touch::Updates)), Some(block))
                        if is_direct =>
                    {
                        let list = plan.accesses.entry(block).or_default();
                        plan.blocks.extend(list.is_empty().then_some(block));
                        list.insert(list.partition_point(|other| other.0.is_before(rw, user)), (user, touch));
                    }
                    (Some(touch @ (Touch::Forwards | Touch::Mentions | Touch::Watches)), _) => {
                        pointers.extend(user.results(rw));
                        plan.others.push((user, touch));
                    }
                    _ => {
                        rw.explain(&[allocation, user], &|| "{0} stays, since {1} needs it in memory".into());
                        return miss("a use needs it in memory");
                    }
                }
            }
        }
        Ok(plan)
    }

    fn defines(&self, block: Block) -> bool {
        block == self.home
            || self
                .accesses
                .get(&block)
                .is_some_and(|list| list.iter().any(|access| access.1 != Touch::Reads))
    }

    /// What a block starts with, past the meetings that turned out to be none.
    fn at_start(&self, block: Block) -> Origin {
        let mut origin = Origin::Start(block);
        while let Origin::Start(block) = origin {
            match self.incoming.get(&block).copied().unwrap_or(Origin::Initial) {
                same if same == origin => break,
                earlier => origin = earlier,
            }
        }
        origin
    }

    /// Assumes a meeting wherever the value is needed, and then drops each at which only one value arrives.
    fn find_meetings(&mut self, ir: &Ir, dominance: &mut Dominance) {
        let mut pending: Vec<Block> =
            self.blocks.iter().copied().filter(|block| self.accesses[block][0].1 != Touch::Writes).collect();
        let mut writers: FxHashSet<Block> =
            self.blocks.iter().copied().filter(|&block| self.defines(block)).collect();
        writers.insert(self.home);
        while let Some(block) = pending.pop() {
            if block != self.home
                && dominance.is_reachable(ir, block)
                && self.incoming.insert(block, Origin::Start(block)).is_none()
            {
                self.live.push(block);
                pending.extend(block.predecessors(ir).filter(|other| !writers.contains(other)));
            }
        }
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for &block in self.live.iter().rev() {
                let reached = block.predecessors(ir).filter(|&other| dominance.is_reachable(ir, other));
                let arriving = reached.map(|other| {
                    if writers.contains(&other) { Origin::End(other) } else { self.at_start(other) }
                });
                let mut arriving = arriving.filter(|&origin| origin != Origin::Start(block));
                let first = arriving.next();
                let is_single = arriving.all(|origin| Some(origin) == first);
                drop(arriving);
                if let Some(first) = first.filter(|_| is_single) {
                    is_changing |= self.incoming.insert(block, first) == Some(Origin::Start(block));
                }
            }
        }
    }
}

/// Gives the number of new block arguments.
fn promote(rw: &mut Rewriter, allocation: Op, dominance: &mut Dominance) -> Matched<u64> {
    let how: &Promotable = allocation.interface(rw).or_miss("it is no slot")?;
    let slot = Slot {
        pointer: allocation.result_at(rw, 0),
        ty: (how.holds)(rw, allocation).or_miss("it does not hold one value")?,
    };
    require(slot.pointer.is_used(rw), "it is not used")?;
    let mut plan = Plan::new(rw, allocation, slot, how)?;
    plan.find_meetings(rw, dominance);
    let meetings: Vec<Block> =
        plan.live.iter().copied().filter(|&block| plan.at_start(block) == Origin::Start(block)).collect();
    let can_pass =
        |block: &Block| block.uses(rw).all(|branch| branch.op.forwarded(rw, branch.index).is_some());
    require(meetings.iter().all(can_pass), "a branch cannot pass the value on")?;

    rw.focus(allocation);
    rw.set_place(Place::Start(plan.home));
    let initial = (how.initial)(rw, slot.ty);
    let mut values = FxHashMap::from_iter([(Origin::Initial, initial)]);
    let mut news = Vec::new();
    for &block in &meetings {
        let argument = rw.add_argument(block, slot.ty, allocation.loc(rw));
        values.insert(Origin::Start(block), argument);
        news.push((Place::Start(block), argument));
    }

    // What is read is replaced only at the end, since a later write may hold it.
    let (mut reads, mut pending) = (Vec::new(), [&plan.blocks[..], &[plan.home]].concat());
    while let Some(block) = pending.pop() {
        let start = plan.at_start(block);
        let Some(mut held) = values.get(&start).copied() else {
            let Origin::End(earlier) = start else { return miss("a value has no origin") };
            pending.extend([block, earlier]);
            continue;
        };
        if values.contains_key(&Origin::End(block)) {
            continue;
        }
        for &(op, touch) in plan.accesses.get(&block).into_iter().flatten() {
            rw.focus(op);
            match (how.apply)(rw, slot, op, held)? {
                Some(value) if touch == Touch::Reads => reads.push((op.result_at(rw, 0), value)),
                Some(value) => (held, _) = (value, news.push((Place::Before(op), value))),
                None => {}
            }
        }
        values.insert(Origin::End(block), held);
    }
    for branch in Vec::from_iter(meetings.iter().flat_map(|block| block.uses(rw))) {
        let block = branch.op.block(rw).or_miss("a branch is in no block")?;
        let value = values.get(&Origin::End(block)).or(values.get(&plan.at_start(block))).copied();
        let mut passed = branch.op.forwarded_values(rw, branch.index);
        passed.push(value.filter(|_| dominance.is_reachable(rw, block)).unwrap_or(initial));
        rw.set_forwarded(branch.op, branch.index, &passed);
    }
    for &(op, touch) in &plan.others {
        rw.focus(op);
        let own = [(Place::Before(op), initial)];
        for &(place, value) in if touch == Touch::Watches { &news[..] } else { &own } {
            rw.set_place(place);
            (how.apply)(rw, slot, op, value)?;
        }
    }
    let mut replaced = FxHashMap::default();
    for (old, mut new) in reads {
        while let Some(&newer) = replaced.get(&new) {
            new = newer;
        }
        // Only a block that is never reached can read what it will write.
        let new = if new == old { initial } else { new };
        rw.replace_value(old, new);
        replaced.insert(old, new);
    }
    let gone = plan.blocks.iter().flat_map(|block| &plan.accesses[block]).chain(plan.others.iter().rev());
    for op in gone.map(|access| access.0).chain([allocation]).chain(initial.defining_op(rw)) {
        if op.is_alive(rw) && (Some(op) != initial.defining_op(rw) || !initial.is_used(rw)) {
            rw.erase(op);
        }
    }
    Ok(meetings.len() as u64)
}

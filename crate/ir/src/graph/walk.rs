//! Walks over nested ops. They follow the links, and so need no stack.

use crate::{Block, Ir, Op, Role};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    Enter(Op),
    Exit(Op),
}

/// Enters and exits an op and all ops inside it, in the order of the text.
///
/// It does not borrow the IR, and has already found the step after the one that it returns. So the
/// op that was just exited may be moved or erased.
pub struct Walk {
    root: Op,
    next: Option<Step>,
}

impl Walk {
    pub fn new(root: Op) -> Self {
        Self { root, next: Some(Step::Enter(root)) }
    }

    #[inline]
    pub fn step(&mut self, ir: &Ir) -> Option<Step> {
        let step = self.next?;
        match step {
            Step::Enter(op) if op.count(ir, Role::Region) == 0 => self.skip_regions(op),
            Step::Enter(op) => self.next = Some(first_from(ir, op, 0, None)),
            Step::Exit(op) => self.skip(ir, op),
        }
        Some(step)
    }

    /// Passes over the regions of `op`, which was just entered, and over its exit too.
    #[inline]
    pub fn skip(&mut self, ir: &Ir, op: Op) {
        self.next =
            if op == self.root { None } else { op.next(ir).map(Step::Enter).or_else(|| after_block(ir, op)) };
    }

    /// Passes over the regions of `op`, which was just entered.
    pub fn skip_regions(&mut self, op: Op) {
        self.next = Some(Step::Exit(op));
    }
}

fn after_block(ir: &Ir, last: Op) -> Option<Step> {
    let block = last.block(ir)?;
    let region = block.region(ir)?;
    Some(first_from(ir, region.parent(ir)?, region.position(ir) + 1, block.next(ir)))
}

/// The step to the first op in `block` or after it, going on with the regions from `region`.
fn first_from(ir: &Ir, parent: Op, region: usize, mut block: Option<Block>) -> Step {
    let mut regions = parent.regions(ir).iter().skip(region);
    loop {
        block = match block {
            Some(block) if let Some(op) = block.first(ir) => return Step::Enter(op),
            Some(block) => block.next(ir),
            None if let Some(region) = regions.next() => region.entry(ir),
            None => return Step::Exit(parent),
        };
    }
}

impl Op {
    /// This op and all inside it, each before those in its regions.
    pub fn pre_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.in_order(ir, true)
    }

    /// This op and all inside it, each after those in its regions.
    pub fn post_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.in_order(ir, false)
    }

    fn in_order(self, ir: &Ir, on_entry: bool) -> impl Iterator<Item = Op> {
        let mut walk = Walk::new(self);
        std::iter::from_fn(move || {
            loop {
                match walk.next? {
                    Step::Enter(op) if op.count(ir, Role::Region) == 0 => {
                        walk.skip(ir, op);
                        return Some(op);
                    }
                    _ => match walk.step(ir)? {
                        Step::Enter(op) if on_entry => return Some(op),
                        Step::Exit(op) if !on_entry => return Some(op),
                        _ => {}
                    },
                }
            }
        })
    }
}

//! Walks over nested ops. They follow the links, and so need no stack.

use crate::{Block, Ir, Op};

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
        self.next = match step {
            Step::Enter(op) => Some(first_from(ir, op, 0, None)),
            Step::Exit(op) if op == self.root => None,
            Step::Exit(op) => op.next(ir).map(Step::Enter).or_else(|| {
                let block = op.block(ir)?;
                let region = block.region(ir)?;
                Some(first_from(ir, region.parent(ir)?, region.position(ir) + 1, block.next(ir)))
            }),
        };
        Some(step)
    }

    /// Passes over the regions of `op`, which was just entered.
    pub fn skip_regions(&mut self, op: Op) {
        self.next = Some(Step::Exit(op));
    }
}

/// The step to the first op in `block` or after it, going on with the regions from `region`.
#[inline]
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
    fn steps(self, ir: &Ir) -> impl Iterator<Item = Step> {
        let mut walk = Walk::new(self);
        std::iter::from_fn(move || walk.step(ir))
    }

    /// This op and all inside it, each before those in its regions.
    pub fn pre_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.steps(ir).filter_map(|step| if let Step::Enter(op) = step { Some(op) } else { None })
    }

    /// This op and all inside it, each after those in its regions.
    pub fn post_order(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.steps(ir).filter_map(|step| if let Step::Exit(op) = step { Some(op) } else { None })
    }
}

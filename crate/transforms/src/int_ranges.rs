//! The range of each integer, on the solver of data flow.

use irlab_kit::prelude::*;
use irlab_kit::ranges::{InferIntRange, InferVariableRange, IntRange};

use crate::dataflow::{Analysis, Outcome, States, solve};

pub struct IntRanges(States<Self>);

impl IntRanges {
    pub fn of(ir: &Ir, root: Op) -> Self {
        Self(solve::<Self>(ir, root))
    }

    /// `None` for a value that is never reached, or is newer than the analysis.
    pub fn get(&self, value: Value) -> Option<IntRange> {
        self.0.get(value)
    }

    /// The one integer that a value has in all its lanes.
    pub fn constant_of(&self, ir: &Ir, value: Value) -> Option<Attr> {
        Self::constant(ir, value, self.get(value)?)
    }
}

impl Analysis for IntRanges {
    type State = IntRange;

    fn unknown(ir: &Ir, value: Value) -> IntRange {
        IntRange::of_type(ir, value.ty(ir))
    }

    /// A result that a loop passes round would grow by a step in each round, so it is given up at once.
    fn join(ir: &Ir, value: Value, old: IntRange, new: IntRange) -> IntRange {
        let both = old.union(new);
        let is_computed = value.defining_op(ir).is_some_and(|op| op.regions(ir).is_empty());
        let is_yielded = || value.users(ir).any(|user| user.has(ir, Trait::Terminator));
        if both != old && is_computed && is_yielded() { Self::unknown(ir, value) } else { both }
    }

    fn constant(ir: &Ir, value: Value, range: IntRange) -> Option<Attr> {
        from_lanes(ir, value.ty(ir), List::from_iter([range.constant()?]))
    }

    fn results(folder: &Folder, op: Op, operands: &[IntRange]) -> Option<List<Outcome<IntRange>>> {
        let full = IntRange::of_type(folder, op.results(folder).next()?.ty(folder));
        let range = match op.interface(folder) {
            _ if full.width == 0 || op.results(folder).len() > 1 => return None,
            Some(InferIntRange(infer)) => infer(folder, op, operands),
            None => {
                let constant = op
                    .result_at(folder, 0)
                    .constant(folder)
                    .filter(|it| it.ty(folder) == Some(op.result_at(folder, 0).ty(folder)))?;
                let only = |lane: Int| {
                    IntRange::between(full.width, Reading::Signed, [lane.to_i64().unwrap_or(0).into(); 2])
                };
                lanes(folder, constant)?.into_iter().map(only).reduce(IntRange::union)?
            }
        };
        (range.width == full.width).then(|| List::from_iter([Outcome::Is(range)]))
    }

    fn argument(ir: &Ir, argument: Value, op: Op, operands: &[IntRange]) -> IntRange {
        let full = Self::unknown(ir, argument);
        let own = op.interface(ir).and_then(|InferVariableRange(infer)| infer(ir, op, argument, operands));
        own.filter(|own| own.width == full.width).unwrap_or(full)
    }
}

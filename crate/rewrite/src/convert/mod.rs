//! Dialect conversion: rewrites ops until a target accepts them, and changes types on the way.
//!
//! A conversion pattern is an ordinary [`Pattern`](crate::Pattern). What differs is that replacing is
//! late: an op that is replaced stays, with its uses, and is only noted in a ledger. So patterns and
//! folds see the original operands, and ask for the converted ones through [`Convert`]. At the end
//! the ledger is settled, with a cast wherever a value of the old type is still wanted.

mod casts;
mod ledger;
mod legalize;
mod target;
mod values;

use std::any::Any;
use std::rc::Rc;

use irlab_ir::{Block, Context, Ir, List, Op, OpKind, Region, Result, SideTable, Type, Value};

use crate::{PatternSet, Rewriter};
use legalize::Legalizer;

pub use casts::reconcile_casts;
pub(crate) use ledger::Ledger;
pub use target::{Legality, Target};
pub use values::Convert;

/// The name of the last step of a conversion.
pub(crate) const SETTLING: &str = "finish-conversion";

/// Says what each type becomes.
pub trait TypeConverter: Any {
    /// The types that stand for a value of type `ty`: one, several or none. `None` if it cannot be converted.
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>>;

    /// Makes values of the types `to` from `inputs`, which stand for a value of type `original`. If it
    /// declines, a cast stays.
    fn materialize(
        &self,
        _rw: &mut Rewriter,
        _inputs: &[Value],
        _to: &[Type],
        _original: Type,
    ) -> Option<List<Value>> {
        None
    }
}

#[non_exhaustive]
pub struct Conversion<'a> {
    pub target: &'a Target,
    pub patterns: &'a PatternSet,
    /// Patterns that simplify an op in place and make constants at most. Like folds they come first,
    /// and what they do stays whether or not the op becomes legal.
    pub preparations: Option<&'a PatternSet>,
    /// Without one, all types stay.
    pub types: Option<Rc<dyn TypeConverter>>,
    /// The op that stands between values of different types, with any operands and any results.
    pub cast: OpKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Partial,
    Full,
}

impl<'a> Conversion<'a> {
    pub fn new(target: &'a Target, patterns: &'a PatternSet, cast: OpKind) -> Self {
        Self { target, patterns, preparations: None, types: None, cast }
    }

    pub fn with_preparations(self, preparations: &'a PatternSet) -> Self {
        Self { preparations: Some(preparations), ..self }
    }

    pub fn with_types(self, types: impl TypeConverter) -> Self {
        Self { types: Some(Rc::new(types)), ..self }
    }

    /// Converts what it can inside `root`. It fails, and changes nothing, if an op that the target
    /// calls illegal stays.
    pub fn apply_partial(&self, rw: &mut Rewriter, root: Op) -> Result {
        self.apply(rw, root, Mode::Partial)
    }

    /// Converts all inside `root`. It fails, and changes nothing, unless the target calls each op legal.
    pub fn apply_full(&self, rw: &mut Rewriter, root: Op) -> Result {
        self.apply(rw, root, Mode::Full)
    }

    /// The ops inside `root` that are legal or could be made so. It changes nothing.
    pub fn analyze(&self, rw: &mut Rewriter, root: Op) -> Vec<Op> {
        let found = rw.transaction("analyze-conversion", |rw| {
            let mut ops = self.ops_inside(rw, root);
            let mut legalizer = Legalizer::new(self);
            rw.listening(Ledger::new(self), |rw| ops.retain(|&op| legalizer.legalize(rw, op).is_ok()));
            Err::<std::convert::Infallible, _>(ops)
        });
        let Err(ops) = found;
        ops
    }

    fn apply(&self, rw: &mut Rewriter, root: Op, mode: Mode) -> Result {
        let ledger = rw.transaction("conversion", |rw| {
            let ops = self.ops_inside(rw, root);
            let mut legalizer = Legalizer::new(self);
            let (result, ledger) = rw.listening(Ledger::new(self), |rw| {
                ops.into_iter().try_for_each(|op| {
                    let outcome = legalizer.legalize(rw, op);
                    if let Some(error) = legalizer.past_limit.take() {
                        return Err(error.at(op.span(rw)));
                    }
                    match outcome {
                        Err(failure)
                            if mode == Mode::Full
                                || legalizer.legality(rw, op) == Some(Legality::Illegal) =>
                        {
                            Err(failure.into_error(rw, op))
                        }
                        _ => Ok(()),
                    }
                })
            });
            let explain = |_: &_| rw.explain(&[], &|| "an op that is illegal could not be converted".into());
            result.inspect_err(explain)?;
            Ok::<_, irlab_ir::Error>(ledger)
        })?;
        let law =
            "The uses of converted values  =>  uses of their replacements, through a cast if types differ";
        rw.lawful_step(SETTLING, law, |rw| {
            if let Some(ledger) = ledger {
                ledger.settle(rw);
            }
        });
        Ok(())
    }

    /// The ops to convert, each after those that it can use the values of.
    fn ops_inside(&self, rw: &Rewriter, root: Op) -> Vec<Op> {
        let mut ops = Vec::new();
        let mut pending = vec![root];
        let mut blocks = BlockOrder::default();
        while let Some(op) = pending.pop() {
            if op != root {
                ops.push(op);
            }
            if op.regions(rw).is_empty() || self.target.legality(rw, op) == Some(Legality::RecursivelyLegal) {
                continue;
            }
            let start = pending.len();
            for &region in op.regions(rw) {
                blocks.reachable_first(rw, region, |block| pending.extend(block.ops(rw)));
            }
            pending[start..].reverse();
        }
        ops
    }
}

#[derive(Default)]
struct BlockOrder {
    is_seen: SideTable<Block, bool>,
    pending: Vec<Block>,
}

impl BlockOrder {
    /// Visits the blocks of a region in depth-first order, and then those that cannot be reached.
    fn reachable_first(&mut self, ir: &Ir, region: Region, mut visit: impl FnMut(Block)) {
        for start in region.blocks(ir) {
            self.pending.push(start);
            while let Some(block) = self.pending.pop() {
                if !self.is_seen.set(block, true) {
                    visit(block);
                    self.pending.extend(block.successors(ir).iter().rev());
                }
            }
        }
    }
}

//! The verifier.
//!
//! It walks twice. The first walk checks that each op has the shape that its definition declares.
//! After that the accessors of typed ops cannot fail, so the checks of the second walk may look at
//! any op nearby.
//!
//! An op that stands alone, with no regions or successors and not as a terminator, is not checked
//! again until it changes or moves. Where its operands come from is checked every time.

mod shape;
mod structure;
mod traits;

use rustc_hash::FxHashSet;

use crate::{
    Dominance, Error, Ir, MAX_ERRORS, Op, OpKind, Result, SideTable, Stage, Step, Symbols, Trait,
    VerifySymbolUses, Walk, message,
};

/// Finds the errors in `root` and the ops inside it. An error that follows from another is left out.
pub fn verify(ir: &Ir, root: Op) -> Vec<Error> {
    let mut verifier = Verifier { ir, root, errors: Vec::new(), malformed: FxHashSet::default() };
    verifier.check_shapes();
    verifier.check_meanings();
    verifier.errors
}

#[inline]
fn is_known_valid(ir: &Ir, op: Op) -> bool {
    ir.epoch.is_some() && ir.ops[op].verified.get() == ir.epoch
}

struct Verifier<'a, 'c> {
    ir: &'a Ir<'c>,
    root: Op,
    errors: Vec<Error>,
    /// The ops without their declared shape, and all ops around them.
    malformed: FxHashSet<Op>,
}

impl Verifier<'_, '_> {
    fn check_shapes(&mut self) {
        let ir = self.ir;
        // The latest op of each kind that has its shape. The next one is mostly just like it.
        let mut models = SideTable::<OpKind, Option<Op>>::default();
        for op in self.root.pre_order(ir).filter(|&op| !is_known_valid(ir, op)) {
            let model = models.get(op.kind(ir)).filter(|&model| shape::are_alike(ir, op, model));
            let is_valid = match model {
                Some(model) => is_known_valid(ir, model),
                None if self.report(op, shape::check(ir, op)) => {
                    models.set(op.kind(ir), Some(op));
                    traits::is_self_contained(ir, op) && traits::check(ir, op).is_ok()
                }
                None => {
                    let _ = op.ancestors(ir).all(|op| self.malformed.insert(op));
                    false
                }
            };
            if is_valid {
                ir.ops[op].verified.set(ir.epoch);
            }
        }
    }

    fn check_meanings(&mut self) {
        let ir = self.ir;
        let mut walk = Walk::new(self.root);
        let mut dominance = Dominance::default();
        let mut symbol_users = Vec::new();
        // For each op that is entered, how many errors there were before it.
        let mut entered = Vec::new();
        while let Some(step) = walk.step(ir) {
            match step {
                Step::Enter(op) if is_known_valid(ir, op) && op != self.root => {
                    self.report_as_is(op, structure::check_operands(ir, op, &mut dominance));
                    walk.skip(ir, op);
                }
                Step::Enter(op) => {
                    if op.regions(ir).is_empty() {
                        walk.skip(ir, op);
                    } else {
                        entered.push(self.errors.len());
                    }
                    if !self.is_safe_to_check(op) {
                        continue;
                    }
                    if !self.report(op, self.check_op(op)) {
                        op.regions(ir).iter().take(1).for_each(|_| walk.skip_regions(op));
                    } else if self.report(op, structure::check_blocks(ir, op)) && op != self.root {
                        self.report_as_is(op, structure::check_operands(ir, op, &mut dominance));
                    }
                    let uses_symbols = op
                        .interface(ir)
                        .map(|VerifySymbolUses(check)| symbol_users.push((op, check)))
                        .is_some();
                    let stands_alone =
                        op.regions(ir).is_empty() && op.next(ir).is_some() && !op.has(ir, Trait::Terminator);
                    if stands_alone && !uses_symbols && self.errors.is_empty() {
                        ir.ops[op].verified.set(ir.epoch);
                    }
                }
                Step::Exit(op) => {
                    let is_sound = entered.pop() == Some(self.errors.len());
                    if is_sound && self.is_safe_to_check(op) {
                        self.check_regions(op);
                    }
                }
            }
        }
        if self.errors.is_empty() {
            let mut symbols = Symbols::default();
            for (op, check) in symbol_users {
                if ir.is_lenient() && symbols.unknown_reference(ir, op).is_some() {
                    continue;
                }
                // A table further out is checked when it is verified itself.
                if Symbols::nearest_table(ir, op).is_none_or(|table| self.root.contains(ir, table)) {
                    self.report(op, check(ir, op, &mut symbols));
                }
            }
        }
    }

    /// Whether all ops that a check of `op` could look at have their declared shape.
    #[inline]
    fn is_safe_to_check(&self, op: Op) -> bool {
        let ir = self.ir;
        let scope = || op.ancestors(ir).find(|op| op.has(ir, Trait::IsolatedFromAbove)).unwrap_or(self.root);
        self.malformed.is_empty() || !self.malformed.contains(&scope())
    }

    fn check_op(&self, op: Op) -> Result {
        if traits::lacks_its_parent(self.ir, op) {
            return Ok(());
        }
        traits::check(self.ir, op)?;
        self.run_checks(op, Stage::Op)?;
        self.check_attributes(op)
    }

    fn check_attributes(&self, op: Op) -> Result {
        let ir = self.ir;
        op.attributes(ir).iter().filter(|(name, _)| name.bytes(ir).contains(&b'.')).try_for_each(
            |&(name, value)| {
                let name = name.text(ir);
                let hook = ir.dialect(crate::namespace(&name)).and_then(|dialect| dialect.interfaces.get());
                hook.map_or(Ok(()), |crate::VerifyAttribute(check)| check(ir, op, &name, value))
            },
        )
    }

    fn check_regions(&mut self, op: Op) {
        if self
            .report(op, traits::check_regions(self.ir, op).and_then(|()| self.run_checks(op, Stage::Regions)))
        {
            for error in traits::repeated_symbols(self.ir, op) {
                self.report_as_is(op, Err(error));
            }
        }
    }

    fn run_checks(&self, op: Op, stage: Stage) -> Result {
        let checks = op.def(self.ir).checks.iter();
        checks.filter(|(when, _)| *when == stage).try_for_each(|(_, check)| check(self.ir, op))
    }

    /// Records an error, and says whether there was none. One that is not yet placed is about `op`,
    /// and gets its name in front.
    #[inline]
    fn report(&mut self, op: Op, result: Result) -> bool {
        result.map_err(|error| self.report_error(op, error)).is_ok()
    }

    #[cold]
    fn report_error(&mut self, op: Op, mut error: Error) {
        if error.span.is_none() {
            error.message = message!("`{}` {}", op.name(self.ir), error.message.clone());
        }
        self.report_as_is(op, Err(error));
    }

    #[inline]
    fn report_as_is(&mut self, op: Op, result: Result) {
        if let Err(error) = result
            && self.errors.len() < MAX_ERRORS
        {
            self.errors.push(error.at(op.ancestors(self.ir).find_map(|op| op.span(self.ir))));
        }
    }
}

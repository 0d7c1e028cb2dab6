//! The verifier.
//!
//! It has two rounds. The first checks that each op has the shape that its definition declares, which
//! settles most ops. After that the accessors of typed ops cannot fail, so the checks of the second
//! round may look at any op nearby.
//!
//! An op whose checks are all [local](Stage::Local) is not checked again until it changes or moves. Any other
//! check is made every time, and so is that of where operands come from.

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
    let mut verifier = Verifier::new(ir, root);
    verifier.check_shapes();
    verifier.check_unsettled();
    verifier.errors
}

/// Finds the errors in the symbols of `root` and in their uses, after passes have changed and verified its
/// members one by one.
pub fn verify_symbols(ir: &Ir, root: Op) -> Vec<Error> {
    let mut verifier = Verifier::new(ir, root);
    verifier.errors = traits::repeated_symbols(ir, root);
    verifier.symbol_users =
        root.pre_order(ir).filter(|op| op.def(ir).interfaces.has::<VerifySymbolUses>()).collect();
    verifier.check_symbol_uses();
    verifier.errors
}

/// Whether a valid op still passes the checks that look beyond it, such as at where its operands come from.
pub fn fits_its_surroundings(ir: &Ir, op: Op) -> bool {
    let mut checks = op.def(ir).checks.iter().filter(|(stage, _)| *stage == Stage::Op);
    traits::lacks_its_parent(ir, op) || checks.all(|(_, check)| check(ir, op).is_ok())
}

/// Checks one op by its definition, in IR that is not yet verified. Its checks may look at the ops that make its
/// operands, and at nothing else nearby.
pub fn check_alone(ir: &Ir, op: Op) -> Result {
    shape::check(ir, op)?;
    let mut sources = op.operand_slice(ir).iter().filter_map(|operand| operand.defining_op(ir));
    let may_look_around = sources.all(|source| has_shape(ir, source));
    let mut checks = op.def(ir).checks.iter().filter(|(stage, _)| may_look_around || *stage != Stage::Op);
    checks.try_for_each(|(_, check)| check(ir, op))
}

/// Whether an op has the fields and the types that its definition declares. That depends on no other op.
pub fn has_shape(ir: &Ir, op: Op) -> bool {
    shape::check(ir, op).is_ok()
}

/// The ops inside `root` whose custom syntax cannot be trusted to print them, in IR that is half
/// way through a rewrite. Where their operands come from does not matter for that.
pub fn unsound_ops(ir: &Ir, root: Op) -> FxHashSet<Op> {
    let mut verifier = Verifier::new(ir, root);
    verifier.check_shapes();
    let mut unsound = FxHashSet::default();
    let mut doubted = FxHashSet::default();
    for op in root.post_order(ir).filter(|&op| !is_known_valid(ir, op) && op.def(ir).is_registered()) {
        let is_whole = || {
            verifier.is_safe_to_check(op)
                && verifier.check_op(op).is_ok()
                && structure::check_blocks(ir, op).is_ok()
        };
        let has_sound_regions = || {
            op.regions(ir).is_empty()
                || !doubted.contains(&op)
                    && traits::check_regions(ir, op)
                        .and_then(|()| verifier.run_checks(op, Stage::Regions))
                        .is_ok()
        };
        if !(is_whole() && has_sound_regions()) && op != root {
            unsound.insert(op);
            // A check of an op's regions relies on their terminators.
            let has_checks =
                |parent: &Op| parent.def(ir).checks.iter().any(|(stage, _)| *stage == Stage::Regions);
            doubted.extend(op.parent(ir).filter(|_| op.next(ir).is_none()).filter(has_checks));
        }
    }
    unsound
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
    /// The latest op of each kind that has its shape. The next one is mostly just like it.
    models: SideTable<OpKind, Option<Op>>,
    /// What the first round leaves to the second. Only ops with regions have an exit.
    unsettled: Vec<Step>,
    dominance: Dominance,
    symbol_users: Vec<Op>,
}

impl<'a, 'c> Verifier<'a, 'c> {
    fn new(ir: &'a Ir<'c>, root: Op) -> Self {
        Self {
            ir,
            root,
            errors: Default::default(),
            malformed: Default::default(),
            models: Default::default(),
            unsettled: Default::default(),
            dominance: Default::default(),
            symbol_users: Default::default(),
        }
    }

    // A browser optimises a function only between its calls, so the long loops do little themselves.

    fn check_shapes(&mut self) {
        let ir = self.ir;
        let mut walk = Walk::new(self.root);
        while let Some(step) = walk.step(ir) {
            match step {
                Step::Enter(op) if op.regions(ir).is_empty() => walk.skip(ir, self.check_leaves_from(op)),
                Step::Enter(op) => {
                    self.check_new_shape(op);
                    self.unsettled.push(step);
                }
                Step::Exit(_) => self.unsettled.push(step),
            }
        }
    }

    /// Checks some ops without regions that follow each other, and gives the last.
    #[inline(never)]
    fn check_leaves_from(&mut self, mut op: Op) -> Op {
        const AT_ONCE: usize = 64;
        let ir = self.ir;
        for count in 1.. {
            let is_valid = is_known_valid(ir, op) || self.check_shape(op);
            if !is_valid || !structure::has_plain_operands(ir, op, &mut self.dominance) {
                self.unsettled.push(Step::Enter(op));
            }
            match op.next(ir) {
                Some(next) if count < AT_ONCE && op != self.root && next.regions(ir).is_empty() => op = next,
                _ => break,
            }
        }
        op
    }

    /// Says whether the op is valid wherever its operands come from.
    #[inline(never)]
    fn check_shape(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let is_valid = match self.models.get(op.kind(ir)).filter(|&model| shape::are_alike(ir, op, model)) {
            Some(model) => is_known_valid(ir, model),
            None => {
                self.check_new_shape(op)
                    && traits::is_self_contained(ir, op)
                    && traits::check(ir, op).is_ok()
                    && self.run_checks(op, Stage::Local).is_ok()
            }
        };
        if is_valid {
            ir.ops[op].verified.set(ir.epoch);
        }
        is_valid
    }

    /// Says whether the op has its shape.
    #[inline(never)]
    fn check_new_shape(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let has_shape = self.report(op, shape::check(ir, op));
        if has_shape {
            self.models.set(op.kind(ir), Some(op));
        } else {
            for around in op.ancestors(ir) {
                if !self.malformed.insert(around) {
                    break;
                }
            }
        }
        has_shape
    }

    fn check_unsettled(&mut self) {
        let ir = self.ir;
        let mut steps = std::mem::take(&mut self.unsettled).into_iter();
        // For each op with regions that is entered, how many errors there were before it.
        let mut entered = Vec::new();
        while let Some(step) = steps.next() {
            match step {
                Step::Enter(op) if is_known_valid(ir, op) && op != self.root => {
                    let result = structure::check_operands(ir, op, &mut self.dominance);
                    self.report_as_is(op, result);
                }
                Step::Enter(op) if op.regions(ir).is_empty() => {
                    self.check_in_full(op);
                }
                Step::Enter(op) => {
                    let before = self.errors.len();
                    if self.check_in_full(op) {
                        entered.push(before);
                    } else {
                        steps.find(|&later| later == Step::Exit(op));
                    }
                }
                Step::Exit(op) => {
                    if entered.pop() == Some(self.errors.len()) && self.is_safe_to_check(op) {
                        self.check_regions(op);
                    }
                }
            }
        }
        if self.errors.is_empty() {
            self.check_symbol_uses();
        }
    }

    /// Says whether the op's regions are worth checking.
    #[inline(never)]
    fn check_in_full(&mut self, op: Op) -> bool {
        let ir = self.ir;
        if !self.is_safe_to_check(op) {
            return true;
        }
        let is_sound = self.report(op, self.check_op(op));
        if is_sound && self.report(op, structure::check_blocks(ir, op)) && op != self.root {
            let result = structure::check_operands(ir, op, &mut self.dominance);
            self.report_as_is(op, result);
        }
        if op.def(ir).interfaces.has::<VerifySymbolUses>() {
            self.symbol_users.push(op);
        }
        is_sound
    }

    fn check_symbol_uses(&mut self) {
        let ir = self.ir;
        let mut symbols = Symbols::default();
        for op in std::mem::take(&mut self.symbol_users) {
            let is_excused = ir.is_lenient() && symbols.unknown_reference(ir, op).is_some();
            // A table further out is checked when it is verified itself.
            let is_in_reach =
                Symbols::nearest_table(ir, op).is_none_or(|table| self.root.contains(ir, table));
            if let Some(VerifySymbolUses(check)) = op.interface(ir).filter(|_| is_in_reach && !is_excused) {
                self.report(op, check(ir, op, &mut symbols));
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
        self.run_checks(op, Stage::Local)?;
        self.run_checks(op, Stage::Op)?;
        self.check_attributes(op)
    }

    fn check_attributes(&self, op: Op) -> Result {
        let ir = self.ir;
        for &(name, value) in op.attributes(ir).iter().filter(|(name, _)| name.bytes(ir).contains(&b'.')) {
            let name = name.text(ir);
            let hook = ir.dialect(crate::namespace(&name)).and_then(|dialect| dialect.interfaces.get());
            if let Some(crate::VerifyAttribute(check)) = hook {
                check(ir, op, &name, value)?;
            }
        }
        Ok(())
    }

    fn check_regions(&mut self, op: Op) {
        let result = traits::check_regions(self.ir, op).and_then(|()| self.run_checks(op, Stage::Regions));
        if self.report(op, result) {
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

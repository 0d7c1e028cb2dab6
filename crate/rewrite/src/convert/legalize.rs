//! Makes one op legal: by its fold, or by the first pattern whose results can be made legal in turn.

use irlab_ir::{Error, Ir, List, MAX_NESTING, Op, OpKind, SideTable, Text, Trait, error, message};

use super::target::Judges;
use super::{Conversion, Ledger, Legality};
use crate::rewriter::fold_op;
use crate::{Convert, Folded, Matched, Miss, Pattern, Rewrite, Rewriter, miss};

pub struct Legalizer<'a> {
    conversion: &'a Conversion<'a>,
    /// The patterns that made the op at hand. None is tried on its own results, or it might never end.
    applying: Vec<&'a Pattern>,
    depth: usize,
    /// Kept here, since rolling back takes the program below the limit again.
    pub past_limit: Option<Error>,
    rules: Vec<Rules<'a>>,
    rule_index: SideTable<OpKind, Option<u32>>,
}

/// All that the conversion has for one kind of op.
#[derive(Clone, Copy)]
struct Rules<'a> {
    judges: Judges<'a>,
    preparations: &'a [Pattern],
    patterns: &'a [Pattern],
}

/// Each pattern that was tried on an op that stayed illegal, and why it missed.
#[derive(Default)]
pub struct Failure(Vec<(Text, Miss)>);

impl Failure {
    pub fn into_error(self, ir: &Ir, op: Op) -> Error {
        let error = error!("failed to legalize operation `{}`", op.name(ir)).at(op.span(ir));
        if self.0.is_empty() {
            return error.note(None, message!("no pattern is rooted at it"));
        }
        self.0.into_iter().fold(error, |error, (name, Miss(why))| {
            error.note(None, message!("`{}` missed: {}", &*name, &*why))
        })
    }

    fn into_miss(self, ir: &Ir, op: Op) -> Miss {
        let cause =
            self.0.into_iter().next_back().map(|(name, Miss(why))| format!(", as `{name}` missed: {why}"));
        Miss(
            format!("it leaves `{}`, which cannot be made legal{}", op.name(ir), cause.unwrap_or_default())
                .into(),
        )
    }
}

impl<'a> Legalizer<'a> {
    pub fn new(conversion: &'a Conversion<'a>) -> Self {
        Self {
            conversion,
            applying: Vec::new(),
            depth: 0,
            past_limit: None,
            rules: Vec::new(),
            rule_index: SideTable::default(),
        }
    }

    #[inline]
    fn rules(&mut self, ir: &Ir, op: Op) -> &Rules<'a> {
        let index = self.rule_index.get(op.kind(ir)).unwrap_or_else(|| self.add_rules(ir, op));
        &self.rules[index as usize]
    }

    #[cold]
    fn add_rules(&mut self, ir: &Ir, op: Op) -> u32 {
        let Conversion { target, patterns, preparations, .. } = *self.conversion;
        let preparations = preparations.map_or(&[][..], |set| set.rooted_at(op.name(ir)));
        let rules = Rules {
            judges: target.judges(op.def(ir)),
            preparations,
            patterns: patterns.rooted_at(op.name(ir)),
        };
        self.rule_index.set(op.kind(ir), Some(self.rules.len() as u32));
        self.rules.push(rules);
        self.rules.len() as u32 - 1
    }

    pub fn legality(&mut self, ir: &Ir, op: Op) -> Option<Legality> {
        self.rules(ir, op).judges.legality(ir, op)
    }

    pub fn legalize(&mut self, rw: &mut Rewriter, op: Op) -> Result<(), Failure> {
        if self.is_done(rw, op) || self.fold(rw, op) {
            return Ok(());
        }
        let mut failure = Failure::default();
        for pattern in self.rules(rw, op).patterns {
            let outcome = if self.applying.iter().any(|&other| std::ptr::eq(other, pattern)) {
                miss("it made this op itself")
            } else {
                self.applying.push(pattern);
                let outcome = self.attempt(rw, (&pattern.name, &pattern.law), op, &|rw| {
                    rw.focus(op);
                    op.operands(rw)
                        .into_iter()
                        .try_for_each(|operand| rw.converted_all(operand).map(drop))?;
                    pattern.run(rw, op)
                });
                self.applying.pop();
                outcome
            };
            match outcome {
                Ok(()) => return Ok(()),
                Err(why) => failure.0.push((pattern.name.clone(), why)),
            }
        }
        for (name, Miss(why)) in &failure.0 {
            rw.step(name, |rw| rw.explain(&[op], &|| why.to_string()));
        }
        Err(failure)
    }

    fn is_done(&mut self, rw: &Rewriter, op: Op) -> bool {
        let legality = self.legality(rw, op);
        legality.is_some_and(|legality| legality != Legality::Illegal) || Ledger::is_gone(rw, op)
    }

    /// Says whether folding made the op legal. As in MLIR, a fold in place stays even if not, unless
    /// it leads to a replacement that cannot be made legal.
    #[inline(never)] // Keeps the frames of the recursion small.
    fn fold(&mut self, rw: &mut Rewriter, op: Op) -> bool {
        let before = rw.revision();
        let folded = rw.lawful_transaction("fold", crate::fold::LAW, |rw| {
            self.fold_repeatedly(rw, op).inspect_err(|why| why.explain_undoing(rw, before))
        });
        folded.unwrap_or(false)
    }

    fn fold_repeatedly(&mut self, rw: &mut Rewriter, op: Op) -> Matched<bool> {
        let preparations = self.rules(rw, op).preparations;
        for _ in 0..MAX_NESTING {
            let start = Ledger::of(rw)?.touched.len();
            let is_changed = match crate::fold(rw, op).filter(|_| !op.has(rw, Trait::ConstantLike)) {
                Some(Folded::Results(_)) => {
                    self.attempt(rw, ("fold", crate::fold::LAW), op, &|rw| fold_op(rw, op, "").map(drop))?;
                    return Ok(true);
                }
                Some(Folded::InPlace(..)) => rw.fold_op(op).is_ok(),
                None => preparations.iter().any(|pattern| pattern.apply(rw, op).is_ok()),
            };
            if !is_changed {
                break;
            }
            for (other, is_slight) in Ledger::of(rw)?.touched.split_off(start) {
                if other != op && !is_slight {
                    let _ = self.legalize(rw, other);
                }
            }
            if self.is_done(rw, op) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes a change to `op`, and keeps it only if all that it makes or alters can be made legal.
    fn attempt(
        &mut self,
        rw: &mut Rewriter,
        (name, law): (&str, &str),
        op: Op,
        change: &dyn Fn(&mut Rewriter) -> Matched,
    ) -> Matched {
        crate::require(self.depth < MAX_NESTING, "the rewrites that lead here are too many")?;
        if self.past_limit.is_none() {
            self.past_limit = rw.check_limits().err();
        }
        crate::require(self.past_limit.is_none(), "the program has grown too large")?;
        self.depth += 1;
        let before = rw.revision();
        let outcome = rw.lawful_transaction(name, law, |rw| {
            self.change_and_legalize(rw, op, change).inspect_err(|why| why.explain_undoing(rw, before))
        });
        self.depth -= 1;
        outcome
    }

    fn change_and_legalize(
        &mut self,
        rw: &mut Rewriter,
        op: Op,
        change: &dyn Fn(&mut Rewriter) -> Matched,
    ) -> Matched {
        let start = Ledger::of(rw)?.touched.len();
        change(rw)?;
        let touched = Ledger::of(rw)?.touched.drain(start..);
        let mut touched: List<Op> =
            touched.filter(|&(other, is_slight)| other == op || !is_slight).map(|(op, _)| op).collect();
        touched.dedup();
        crate::require(touched.contains(&op) || Ledger::is_gone(rw, op), "it left the op as it was")?;
        touched
            .iter()
            .try_for_each(|&new| self.legalize(rw, new).map_err(|failure| failure.into_miss(rw, new)))
    }
}

//! What comparisons have found, in words.

use irlab_ir::{Error, Span, count, error, message};
use irlab_run::compare::{Difference, Finding, Verdict};
use rustc_hash::FxHashMap;

/// How many of the functions that were not compared are named.
const MAX_REASONS: usize = 20;
/// Longer arguments are cut short.
const MAX_ARGUMENTS_BYTES: usize = 2000;

/// A function whose meaning has changed.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub function: &'a str,
    span: Option<Span>,
    pub difference: &'a Difference,
}

impl<'a> Change<'a> {
    pub fn among(findings: &'a [Finding]) -> Option<Self> {
        findings.iter().find_map(|Finding { function, span, verdict, .. }| match verdict {
            Verdict::Differs(difference) => Some(Self { function, span: *span, difference }),
            _ => None,
        })
    }

    /// As `--args` takes them.
    pub fn arguments(self) -> String {
        self.difference.arguments.join(", ")
    }

    /// The sentence that blames `cause`.
    pub fn words(self, cause: &str) -> String {
        let Difference { what, before, after, .. } = self.difference;
        let arguments = irlab_run::cut_short(self.arguments(), MAX_ARGUMENTS_BYTES);
        let given = if arguments.is_empty() { String::new() } else { format!("given `{arguments}`, ") };
        format!(
            "{cause} changes the meaning of `@{}`: {given}{what} was {before}, and is now {after}",
            self.function
        )
    }

    pub fn error(self, cause: &str) -> Error {
        let error = error!("{}", self.words(cause)).at(self.span).code(irlab_ir::Code::ChangedMeaning);
        match &self.difference.stop {
            Some(stop) => error.note(stop.span(), message!("afterwards, {}", stop.words())),
            None => error,
        }
    }
}

/// What came of all comparisons of each function, none of which has shown a difference.
#[derive(Default)]
pub struct Tally {
    /// In the order in which they were met.
    functions: Vec<Function>,
    positions: FxHashMap<String, usize>,
    is_by_lowering: bool,
}

struct Function {
    name: String,
    span: Option<Span>,
    /// The fewest of any comparison.
    inputs: Option<u64>,
    /// Why some comparison says nothing.
    reason: Option<String>,
}

impl Tally {
    /// `occasion` says which comparison it is, after "is not compared".
    pub fn add(&mut self, occasion: &str, findings: Vec<Finding>) {
        for Finding { function: name, span, verdict, is_by_lowering } in findings {
            self.is_by_lowering |= is_by_lowering;
            let position = *self.positions.entry(name.clone()).or_insert(self.functions.len());
            if position == self.functions.len() {
                self.functions.push(Function { name, span, inputs: None, reason: None });
            }
            let function = &mut self.functions[position];
            match verdict {
                Verdict::NoDifference(inputs) => {
                    function.inputs = Some(inputs.min(function.inputs.unwrap_or(inputs)))
                }
                Verdict::NotCompared(reason) if function.reason.is_none() => {
                    function.reason =
                        Some(format!("`@{}` is not compared{occasion}: {reason}", function.name));
                }
                _ => {}
            }
        }
    }

    /// How many functions were compared each time.
    pub fn compared(&self) -> usize {
        self.functions.iter().filter(|function| function.reason.is_none()).count()
    }

    /// `if_none` says why there may be no function at all.
    pub fn summary(&self, if_none: &str) -> String {
        let compared = self.functions.iter().filter(|function| function.reason.is_none());
        let result = match compared.filter_map(|function| function.inputs).sum::<u64>() {
            _ if self.functions.is_empty() => format!(": {if_none}"),
            0 => String::new(),
            1 => ": no difference on 1 input".into(),
            inputs => format!(": no difference on {inputs} inputs"),
        };
        let plural = if self.functions.len() == 1 { "" } else { "s" };
        let caveat = if self.is_by_lowering {
            "; some ops ran as what they lower to, so this is no independent check of that lowering"
        } else {
            ""
        };
        format!("compared {} of {} function{plural}{result}{caveat}", self.compared(), self.functions.len())
    }

    /// Why the first few were not compared.
    pub fn reasons(&self) -> impl Iterator<Item = (&str, Option<Span>)> {
        self.functions
            .iter()
            .filter_map(|function| Some((function.reason.as_deref()?, function.span)))
            .take(MAX_REASONS)
    }

    pub fn remark(&self, if_none: &str) -> Error {
        let mut remark = error!("{}", self.summary(if_none)).into_remark();
        for (reason, span) in self.reasons() {
            remark = remark.note(span, message!("{}", reason));
        }
        let unnamed = (self.functions.len() - self.compared()).saturating_sub(MAX_REASONS);
        if unnamed > 0 {
            remark.note(None, message!("the same goes for {}", count(unnamed, "other function")))
        } else {
            remark
        }
    }
}

//! Reads what the strict parser cannot: ops in the custom syntax of unknown dialects, and fragments.
//!
//! All of it starts where the strict parser would give an error, so valid input reads the same.
//! A foreign op is an unregistered op whose one property is its [text](text::ForeignText), with
//! holes for its values, successors and regions. Nothing is concluded from that text about types: a
//! value has an [`UnknownType`] of its own until an op that states types uses it.

mod aliases;
mod elision;
mod evolving;
mod foreign;
mod fragment;
mod header;
mod outline;
mod purity;
mod spelling;
mod text;
mod versions;

use irlab_ir::builtin::{OpaqueType, UnknownType};
use irlab_ir::{
    Code, Error, List, Op, OpKind, OpState, Result, Span, Trait, Type, Value, count, ensure, error, message,
    namespace,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::former::present_name;
use crate::read::Cursor;
use crate::{BareNames, Parser, Token};

pub(crate) use aliases::KeptAliases;
pub use aliases::symbols_in_text;
pub(crate) use fragment::is_unwritten;
pub(crate) use spelling::Spellings;
pub use text::{is_kept_as_text, without_locations};

/// Text such as `%0:999999` makes values that it does not spell. A file may have this many, and one
/// more for each of its bytes.
const SPARE_VALUES: usize = 1 << 20;

/// Follows the name of a known op that is kept as an unknown one. It is not printed.
pub(crate) const AS_TEXT: &str = " (as text)";

/// What the parser keeps track of under `--lenient`.
#[derive(Default)]
pub(crate) struct Leniency<'c> {
    pure_dialects: Vec<String>,
    /// The kinds of ops that are kept as text, by name and purity.
    kinds: FxHashMap<(String, bool), OpKind>,
    /// For each foreign dialect, its first op and how many it has.
    dialects: FxHashMap<&'c str, (Span, usize)>,
    /// Where the foreign regions around the cursor open.
    open_regions: Vec<usize>,
    /// The name of each result in the file, with where the braces around it open.
    results: Option<FxHashSet<(usize, &'c str)>>,
    braces: Option<elision::Braces>,
    unspelled_values: usize,
}

impl Leniency<'_> {
    pub fn new(pure_dialects: &[String]) -> Self {
        Self { pure_dialects: pure_dialects.to_vec(), ..Self::default() }
    }

    /// Whether a name that is defined at `offset` may be defined again here. A foreign region may
    /// start a scope of its own.
    pub fn may_shadow(&self, offset: u32) -> bool {
        self.open_regions.last().is_some_and(|&open| open > offset as usize)
    }
}

fn from_another_version(name: &str) -> Error {
    error!("this `{}` is from another version of MLIR, so it is kept as text", name)
}

impl<'c> Parser<'c> {
    /// An op from its name on. The text before it has named so many `results`.
    pub(crate) fn lenient_op(&mut self, results: usize) -> Result<OpState> {
        let start = self.cursor;
        let span = self.span();
        let outer_dialect = self.default_dialect;
        if self.at_ellipsis() {
            return self.foreign_op("...", results);
        }
        if let Some(change) = self.unverifiable_version() {
            return self
                .keep_as_text(from_another_version(self.text()).help(message!("{}", change)), results);
        }
        let kind = match self.token() {
            Token::Word => self.lenient_name().map(Ok),
            Token::String => Some(self.generic_name()),
            _ => None,
        };
        let mut state = match kind {
            Some(Ok(kind)) => OpState::new(self.cx, kind),
            Some(Err(error)) => return self.known_op_as_text(start, error, results),
            None => return self.unknown_custom_op(results),
        };
        if self.has_elided_end(state.kind) {
            self.cursor = start;
            return self.keep_as_text(self.left_out(), results);
        }
        let is_generic = start.token == Token::String;
        match if is_generic {
            self.generic_form(&mut state, span)
        } else {
            self.custom_form(&mut state, span)
        } {
            Ok(()) => {
                let def = state.kind.def(self.cx);
                if !def.is_registered() && self.is_assumed_pure(&def.name, &state) {
                    state.kind = self.text_kind(&def.name, true);
                }
                Ok(state)
            }
            // What has a region is never read twice, since regions nest.
            Err(error) if !state.regions.is_empty() || self.token() == Token::End => Err(error),
            Err(error) => {
                self.default_dialect = outer_dialect;
                self.known_op_as_text(start, error, results)
            }
        }
    }

    /// Takes the name of a known op. Outside any function, that may be `return` or `call`.
    fn lenient_name(&mut self) -> Option<OpKind> {
        if let Some(kind) = self.known_name() {
            return Some(kind);
        }
        let word = self.text();
        let kind = self.cx.dialects().find_map(|dialect| {
            let BareNames { anywhere, at_top_level } = dialect.interfaces.get()?;
            let is_implied = anywhere.contains(&word) || self.depth == 0 && at_top_level.contains(&word);
            if is_implied { self.cx.registered_op(&format!("{}.{word}", dialect.name)) } else { None }
        })?;
        self.advance();
        Some(kind)
    }

    /// Whether this is the former name of an op. One without a dialect is more likely a slip.
    fn is_renamed(&self, name: &str) -> bool {
        name.contains('.') && present_name(self.cx, name).is_some()
    }

    fn is_foreign(&self, dialect: &str) -> bool {
        !dialect.is_empty() && self.cx.is_open(dialect)
    }

    fn unknown_custom_op(&mut self, results: usize) -> Result<OpState> {
        let start = self.cursor;
        let word = self.text();
        let dialect = if word.contains('.') { namespace(word) } else { self.default_dialect };
        if self.token() != Token::Word || !self.is_foreign(dialect) || self.is_renamed(word) {
            let error = self.custom_name().err().unwrap_or_else(|| self.expected("an operation name"));
            return self.known_op_as_text(start, error, results);
        }
        let span = self.span();
        let name = if word.contains('.') { word.into() } else { [dialect, ".", word].concat() };
        if self.cx.dialect(dialect).is_none() {
            self.leniency.dialects.entry(dialect).or_insert((span, 0)).1 += 1;
        } else if !self.leniency.kinds.contains_key(&(name.clone(), false)) {
            let excuse =
                error!("the `{}` dialect does not define `{}`, so it is kept as text", dialect, &name);
            self.report(excuse.at(span).suggest(&name, self.cx.op_names_of(dialect)).into_warning());
        }
        self.foreign_op(&name, results)
    }

    /// Goes back to `start` and keeps the op as text, if there is an excuse for its `error`.
    fn known_op_as_text(&mut self, start: Cursor, error: Error, results: usize) -> Result<OpState> {
        let reached = self.cursor;
        let is_elided = self.met_ellipsis(start);
        self.cursor = start;
        let name = self.text().trim_matches('"');
        let excuse = if !matches!(start.token, Token::Word | Token::String) {
            None
        } else if is_elided {
            Some(self.left_out())
        } else if error.code == Some(Code::UndefinedAlias) {
            Some(error!("{}, so this `{}` is kept as text", error.message.clone(), name))
        } else if self.is_about_foreign_elements(&error) {
            Some(error!("the constant in this `{}` has an unregistered type, so it is kept as text", name))
        } else if present_name(self.cx, name).is_some() {
            Some(self.with_present_name(from_another_version(name), name, start.start))
        } else if crate::former::evolving(self.cx, namespace(name)).is_some() {
            Some(from_another_version(name).help(message!("in this one: {}", error.message.clone())))
        } else {
            self.other_version(name).map(|change| from_another_version(name).help(message!("{}", change)))
        };
        let Some(excuse) = excuse else {
            self.cursor = reached;
            return Err(error);
        };
        self.keep_as_text(excuse, results)
    }

    /// How the elements of an unregistered type are written is up to its dialect.
    fn is_about_foreign_elements(&self, error: &Error) -> bool {
        let Some(Code::ElementsAreNotNumbers(ty)) = error.code else { return false };
        ty.element_or_self(self.cx).is::<OpaqueType>(self.cx)
    }

    fn left_out(&self) -> Error {
        error!("a part of this `{}` is left out, so it is kept as text", self.text().trim_matches('"'))
    }

    fn keep_as_text(&mut self, excuse: Error, results: usize) -> Result<OpState> {
        let span = self.span();
        self.report(excuse.at(span).into_warning());
        // Under its own name, patterns and checks would take it for the real op.
        let name = [self.text().trim_matches('"'), AS_TEXT].concat();
        self.foreign_op(&name, results)
    }

    fn text_kind(&mut self, name: &str, is_pure: bool) -> OpKind {
        let cx = self.cx;
        let traits: &[Trait] = if is_pure { &[Trait::NoMemoryEffect] } else { &[] };
        *self.leniency.kinds.entry((name.into(), is_pure)).or_insert_with(|| cx.unlisted_op(name, traits))
    }

    fn unknown_types(&self, count: usize) -> List<Type> {
        (0..count).map(|_| self.cx.unknown_type()).collect()
    }

    /// Whether `value` can be of type `ty` because one of the two is unknown. It then is.
    pub(crate) fn agree_on_type(&mut self, value: Value, ty: Type) -> bool {
        if ty.is::<UnknownType>(self.cx) {
            return true;
        }
        let is_open = value.ty(&self.builder).is::<UnknownType>(self.cx);
        if is_open {
            self.builder.set_type(value, ty);
        }
        is_open
    }

    fn allow_values(&mut self, values: usize) -> Result {
        let limit = SPARE_VALUES + self.source.len();
        let made = &mut self.leniency.unspelled_values;
        *made = made.saturating_add(values);
        ensure!(*made <= limit, "foreign text defines more values than the limit of {}", limit);
        Ok(())
    }

    /// Says what was done, and hands the printer what it will need.
    pub(crate) fn finish_leniently(&mut self, root: Op) {
        self.excuse_other_versions(root);
        self.warn_of_undefined_symbols(root);
        if !self.leniency.pure_dialects.is_empty() {
            self.share_types_of_pure_ops(root);
        }
        if !self.leniency.kinds.is_empty() {
            self.keep_alias_definitions();
        }
        let mut dialects = Vec::from_iter(std::mem::take(&mut self.leniency.dialects));
        dialects.sort_by_cached_key(|(_, (span, _))| span.start);
        self.foreign_dialects = dialects.iter().map(|&(dialect, _)| dialect.into()).collect();
        for (dialect, (span, ops)) in dialects {
            let note =
                error!("irlab has no `{}` dialect: {} kept as text", dialect, count(ops, "op")).into_remark();
            self.report(note.at(span));
        }
    }
}

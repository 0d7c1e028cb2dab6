//! A log of `--mlir-print-ir-after-all` or its kin, as what each pass did.

mod follow;
mod meaning;
mod outline;

use irlab_engine::source::Source;
use irlab_engine::{NoHost, Options, Registry, STDIN_NAME, split};
use rustc_hash::FxHashMap;

use super::census::{self, Census, Count};
use super::diff::Change;
use follow::Row;
use outline::Item;

/// The option by which a pass, such as the inliner, runs another on each function.
const NESTED_PIPELINE: &str = "default-pipeline";

records! {
    /// One run of a pass on one op.
    pub struct LogRow {
        /// Such as `Canonicalizer (canonicalize)`.
        name: String,
        /// Its name in a pipeline, if the log has that, and else all its name.
        flag: String,
        /// The op that it ran on, if that has a name.
        symbol: Option<String>,
        /// The functions that it ran on or changed.
        functions: Vec<String>,
        /// The line of its header.
        line: usize,
        /// Whether the log shows both what it was given and what it gave.
        is_compared: bool,
        has_result: bool,
        has_changed: bool,
        has_failed: bool,
        /// How many ops are printed after it.
        ops: usize,
        counts: Vec<Count>,
        /// What the log leaves open about it.
        caveat: Option<String>,
    }
}

pub struct PassLog {
    rows: Vec<Row>,
    summaries: Vec<LogRow>,
}

impl PassLog {
    /// It has no rows unless the text is a log.
    pub fn read(registry: &Registry, text: &str) -> Self {
        let source = Source::new("", text);
        let mut rows = follow::rows(&source.text, &split::dumps(&source.text));
        for row in &mut rows {
            match_forms(registry, row);
        }
        let mut summaries =
            Vec::from_iter(rows.iter().map(|row| summary(row, source.line_index(row.offset))));
        note_nested_passes(registry, &mut summaries);
        Self { rows, summaries }
    }

    pub fn rows(&self) -> &[LogRow] {
        &self.summaries
    }

    /// What a row's pass did, to all that it ran on or to one function. A side that is not known is the other.
    pub fn change(&self, row: usize, function: Option<&str>) -> Option<Change> {
        let Row { before, after, .. } = self.rows.get(row)?;
        let text = |item: &Item| match function {
            Some(name) => {
                item.functions().iter().filter(|it| it.name() == name).map(|it| it.text()).collect()
            }
            None => item.text(),
        };
        let before_text = text(before.as_ref().or(after.as_ref())?);
        let after_text = text(after.as_ref().or(before.as_ref())?);
        Some(Change { before: before_text, after: after_text, keeps_names: false })
    }
}

/// A pass that leaves invalid IR has it dumped in generic form, in which every line would differ.
fn match_forms(registry: &Registry, row: &mut Row) {
    let (Some(before), Some(after)) = (&row.before, &row.after) else { return };
    if before.is_generic() || !after.is_generic() {
        return;
    }
    let options = Options {
        lenient: true,
        no_implicit_module: true,
        print_generic: true,
        print_local_scope: true,
        ..Options::default()
    };
    if let Some(generic) = irlab_engine::run(registry, STDIN_NAME, &before.text(), &options, &NoHost).output {
        row.before = Some(Item::read(&generic));
    }
}

fn summary(row: &Row, line: usize) -> LogRow {
    let census = |item: &Item| {
        let mut census = Census::default();
        let text = item.text();
        for name in
            text.lines().take_while(|line| *line != "{-#").skip(item.is_module().into()).map(split::op_name)
        {
            census::add(&mut census, name);
        }
        census
    };
    let shown = row.after.as_ref().or(row.before.as_ref());
    let after = shown.map(|item| census(item)).unwrap_or_default();
    let sides = row.before.as_deref().zip(row.after.as_deref());
    let changed = sides.filter(|(before, after)| !before.is_like(after));
    let mut functions = changed.map(|(before, after)| changed_functions(before, after)).unwrap_or_default();
    if row.before.is_none() {
        functions.extend(shown.iter().flat_map(|item| item.functions()).map(|item| item.name().to_owned()));
    }
    functions.extend(row.symbol.clone().filter(|name| {
        shown.is_some_and(|item| item.functions().iter().any(|function| function.name() == name))
    }));
    functions.sort();
    functions.dedup();
    let caveat = match (&row.before, &row.after) {
        (None, _) => Some("This is the first dump of this IR, so there is nothing to compare it with."),
        (_, None) => Some("The log does not show what this pass gave. This is what it was given."),
        _ if row.is_partial => Some("Only the functions that are also dumped by themselves can be compared."),
        _ => None,
    };
    let flag = row.pass.strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
    LogRow {
        name: row.pass.clone(),
        flag: flag.map_or(&*row.pass, |(_, flag)| flag).into(),
        symbol: row.symbol.clone(),
        functions,
        line,
        is_compared: sides.is_some(),
        has_result: row.after.is_some(),
        has_changed: changed.is_some(),
        has_failed: row.has_failed,
        ops: after.values().sum(),
        counts: changed.map(|(before, _)| census::differences(&census(before), &after)).unwrap_or_default(),
        caveat: caveat.map(String::from),
    }
}

fn changed_functions(before: &Item, after: &Item) -> Vec<String> {
    let mut versions: FxHashMap<&str, [Vec<&Item>; 2]> = FxHashMap::default();
    for (side, item) in [before, after].into_iter().enumerate() {
        for function in item.functions() {
            versions.entry(function.name()).or_default()[side].push(function);
        }
    }
    versions.retain(|_, [old, new]| {
        old.len() != new.len() || old.iter().zip(new).any(|(old, new)| !old.is_like(new))
    });
    versions.into_keys().map(String::from).collect()
}

/// The dumps of a pass that another runs stand next to that one's, and show the work of both.
fn note_nested_passes(registry: &Registry, rows: &mut [LogRow]) {
    for outer in registry.pass_defs() {
        let Some(inner) = outer.options.iter().find(|option| option.name == NESTED_PIPELINE) else {
            continue;
        };
        let caveat = format!("If `{}` ran this pass, some of the change is its work.", outer.name);
        for at in 0..rows.len() {
            if rows[at].flag != outer.name {
                continue;
            }
            let is_inner = |row: &&mut LogRow| row.symbol.is_some() && row.flag == inner.default;
            let (earlier, later) = rows.split_at_mut(at);
            let near = earlier
                .iter_mut()
                .rev()
                .take_while(is_inner)
                .chain(later[1..].iter_mut().take_while(is_inner));
            for row in near.filter(|row| row.has_changed) {
                row.caveat.get_or_insert_with(|| caveat.clone());
            }
        }
    }
}

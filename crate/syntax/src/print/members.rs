//! Prints a program of which some members were [skipped](crate::Skips), and keeps the text of the others.

use irlab_ir::{Error, Ir, Op, Result};
use rustc_hash::FxHashMap;

use super::names::Names;
use crate::{Excerpt, PrintOptions, Printer};

/// For each op that stands for skipped members, the text of those.
pub type EarlierText<'a> = FxHashMap<Op, Vec<&'a Excerpt>>;

pub(super) struct Members<'a> {
    root: Op,
    earlier: &'a EarlierText<'a>,
    printed: FxHashMap<Op, Excerpt>,
    error: Option<Error>,
}

/// The whole text, and that of each member that would print the same beside any others.
pub fn print_members<'a>(
    ir: &'a Ir<'a>,
    root: Op,
    options: &PrintOptions,
    earlier: &'a EarlierText<'a>,
) -> Result<(String, FxHashMap<Op, Excerpt>)> {
    let mut printer = Printer::new(ir, root, options, Names::new(ir, root, options, None));
    printer.members = Some(Members { root, earlier, printed: FxHashMap::default(), error: None });
    printer.operation(root);
    printer.text("\n");
    let printed = match printer.members {
        Some(Members { error: Some(error), .. }) => return Err(error),
        members => members.map(|members| members.printed).unwrap_or_default(),
    };
    Ok((printer.writer.finish()?.0, printed))
}

impl Printer<'_> {
    #[inline]
    pub(super) fn is_member(&self, op: Op) -> bool {
        self.members.as_ref().is_some_and(|members| op.parent(self.ir) == Some(members.root))
    }

    #[inline(never)]
    pub(super) fn member(&mut self, op: Op) {
        let Some(mut members) = self.members.take() else { return };
        if let Some(excerpts) = members.earlier.get(&op) {
            let written = excerpts.iter().try_for_each(|excerpt| self.newline().excerpt(excerpt));
            members.error = members.error.or(written.err());
        } else {
            let start = self.newline().start_excerpt();
            self.operation(op);
            if let Some(excerpt) = self.end_excerpt(start).filter(|_| !self.names.renamed_in.contains(&op)) {
                members.printed.insert(op, excerpt);
            }
        }
        self.members = Some(members);
    }
}

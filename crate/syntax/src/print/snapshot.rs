//! Prints IR that may be half way through a rewrite, and says where each op stands in the text.

use std::ops::Range;

use irlab_ir::{Ir, Name, Op, Result, Value};
use rustc_hash::FxHashSet;

use super::names::{Label, Names};
use crate::{PrintOptions, Printer};

#[derive(Default)]
pub struct Snapshot<'a> {
    /// The ops that are left out.
    pub hidden: FxHashSet<Op>,
    /// The ops that are printed in generic form.
    pub unsound: FxHashSet<Op>,
    /// The name of each value, which is mentioned in the given top-level op.
    pub name: Option<Naming<'a>>,
}

pub(super) type Naming<'a> = &'a dyn Fn(Value, Op) -> Name;

/// The lines of each op in a text, counted from 0. Each op comes before those inside it.
type Lines = Vec<(Op, Range<usize>)>;

pub fn print_snapshot(
    ir: &Ir,
    root: Op,
    options: &PrintOptions,
    snapshot: &Snapshot,
) -> Result<(String, Lines)> {
    let mut printer = Printer::new(ir, root, options, Names::new(ir, root, options, Some(snapshot)));
    printer.snapshot = Some(snapshot);
    printer.measured_operation(root);
    printer.text("\n");
    let Printer { writer, mut ranges, .. } = printer;
    let breaks = Vec::from_iter(memchr::memchr_iter(b'\n', writer.out.as_bytes()));
    let (text, start) = writer.finish()?;
    let lines_before = memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count();
    let line = |offset: usize| lines_before + breaks.partition_point(|&at| at < offset);
    for (_, range) in ranges.iter_mut() {
        *range = line(range.start)..line(range.end) + 1;
    }
    Ok((text, ranges))
}

impl Printer<'_> {
    pub(super) fn measured_operation(&mut self, op: Op) {
        let at = self.ranges.len();
        let start = self.out.len();
        self.ranges.push((op, start..start));
        self.operation(op);
        self.ranges[at].1.end = self.out.len();
    }
}

/// The names that values have when valid IR is printed.
pub struct ValueNames(Names);

impl ValueNames {
    pub fn new(ir: &Ir, root: Op, options: &PrintOptions) -> Self {
        Self(Names::new(ir, root, options, None))
    }

    /// The name without its `%`, unless the value is not in the IR.
    pub fn get(&self, ir: &Ir, value: Value) -> Option<Name> {
        let label = self.0.labels.get(value);
        let mut text = String::new();
        label.write(ir, &mut text);
        (label != Label::Unknown).then(|| ir.name(text))
    }
}

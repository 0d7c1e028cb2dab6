//! Names for values that stay the same from step to step, and that are those of the result at the end.

use irlab_ir::{Change, Id, Ir, Name, Op, SideTable, Value};
use irlab_rewrite::Trace;
use irlab_syntax::{PrintOptions, ValueNames};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Naming {
    /// How the result names a value, and whether that name was made up.
    last: SideTable<Value, Option<(Name, bool)>>,
    /// The names that a conversion hands over only at its end.
    promised: SideTable<Value, Option<Name>>,
    /// The names that were made up, each with its function. A value that does not last gives way to them.
    made_up: FxHashSet<(Option<Name>, Name)>,
    /// The index of the first value that a pass made.
    first_new: usize,
}

impl Naming {
    /// `ir` is the result.
    pub fn new(ir: &Ir, root: Op, trace: &Trace, options: &PrintOptions) -> Self {
        let mut naming = Self::default();
        let names = ValueNames::new(ir, root, options);
        let mut function = None;
        for op in root.pre_order(ir) {
            if op.parent(ir) == Some(root) {
                function = op.symbol_name(ir);
            }
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            for value in op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir))) {
                let Some(name) = names.get(ir, value) else { continue };
                naming.last.set(value, Some((name, value.name(ir).is_none())));
                if value.name(ir) != Some(name) {
                    naming.made_up.insert((function, name));
                }
            }
        }
        let settling = trace.steps.iter().filter(|step| step.is_settling());
        for change in settling.flat_map(|step| &trace.changes[step.changes.clone()]) {
            if let Change::ValueName(value, name) = change {
                naming.promised.set(*value, name.new);
            }
        }
        let made = trace.changes.iter().find_map(|change| match *change {
            Change::Alive(op, alive) if alive.new => op.results(ir).next(),
            _ => None,
        });
        Self { first_new: made.map_or(0, Id::index), ..naming }
    }

    /// The name of a value that is mentioned in the top-level op `top`.
    pub fn name(&self, ir: &Ir, value: Value, top: Op) -> Name {
        match (value.name(ir).or(self.promised.get(value)), self.last.get(value)) {
            (Some(_), Some((last, _))) | (None, Some((last, true))) => last,
            (Some(own), None) if self.made_up.contains(&(top.symbol_name(ir), own)) => {
                ir.name([b"old_", own.bytes(ir)].concat())
            }
            (Some(own), None) => own,
            (None, _) => {
                let first = value.defining_op(ir).map_or(value, |op| op.result_at(ir, 0)).index();
                let stem = if first < self.first_new { "arg_" } else { "new" };
                ir.name(format!("{stem}{}", first.abs_diff(self.first_new)))
            }
        }
    }
}

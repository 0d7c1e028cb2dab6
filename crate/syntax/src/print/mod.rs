//! Prints ops, blocks and regions.

mod generic;
mod kept_names;
mod location_names;
mod members;
mod names;
mod printable;
mod region;
mod snapshot;
mod users;

use std::ops::{Deref, DerefMut};

use irlab_ir::{Attr, Element, Ir, List, MAX_OUTPUT, OPERAND_SIZES, Op, OpDef, RESULT_SIZES, Result, Value};

use crate::format::KnownFormats;
use crate::lenient::KeptAliases;
use crate::write::push_start;
use crate::{PrintOptions, Syntax, Writer};
use names::Names;

pub use members::{EarlierText, print_members};
pub use printable::Printable;
pub use region::RegionStyle;
pub use snapshot::{Snapshot, ValueNames, print_snapshot};

/// Few programs print more than this for an op. Room that stays unused costs less than moving the text.
const AMPLE_OP_BYTES: usize = 128;

/// The text of an op and all inside it. Unless the form is generic, they must be valid.
pub fn print(ir: &Ir, root: Op, options: &PrintOptions) -> Result<String> {
    // An op's values are named as they are in the text of all that they can refer to.
    let is_scope = |op: &Op| op.parent(ir).is_none() || op.has(ir, irlab_ir::Trait::IsolatedFromAbove);
    let scope = root.ancestors(ir).find(is_scope).unwrap_or(root);
    let mut printer = Printer::new(ir, root, options, Names::new(ir, scope, options, None));
    if root.parent(ir).is_none() {
        printer.out.reserve((ir.live_ops() * AMPLE_OP_BYTES).min(MAX_OUTPUT / 4));
    }
    printer.operation(root);
    printer.text("\n");
    printer.writer.finish().map(|(text, _)| text)
}

/// What the syntax of an op is written with. It is a [`Writer`] too.
pub struct Printer<'a> {
    writer: Writer<'a>,
    pub(crate) ir: &'a Ir<'a>,
    names: Names,
    formats: KnownFormats<'a>,
    indent: usize,
    default_dialect: &'a str,
    snapshot: Option<&'a Snapshot<'a>>,
    /// For a snapshot, the text of each op.
    ranges: Vec<(Op, std::ops::Range<usize>)>,
    members: Option<members::Members<'a>>,
}

impl<'a> Deref for Printer<'a> {
    type Target = Writer<'a>;

    #[inline]
    fn deref(&self) -> &Writer<'a> {
        &self.writer
    }
}

impl DerefMut for Printer<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

impl<'a> Printer<'a> {
    fn new(ir: &'a Ir<'a>, root: Op, options: &PrintOptions, names: Names) -> Self {
        let mut writer = Writer::new(ir.cx(), options.clone());
        if let Some(kept) = KeptAliases::of(ir, root) {
            writer.keep_aliases(kept);
        }
        Self {
            writer,
            ir,
            names,
            formats: KnownFormats::default(),
            indent: 0,
            default_dialect: "builtin",
            snapshot: None,
            ranges: Vec::new(),
            members: None,
        }
    }

    /// Prints text, a value, a block, a type, an attribute or a number, or a list of them.
    #[inline]
    pub fn put(&mut self, item: impl Printable) -> &mut Self {
        item.print(self);
        self
    }

    /// Prints each item, with commas between them.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
        self
    }

    /// `(%a, %b : i32, f32)`
    pub fn typed_operands(&mut self, values: &[Value]) -> &mut Self {
        let types = self.ir.types(values);
        self.put("(").put(values).put(" : ").put(types).put(")")
    }

    /// Prints something whose lines are one step further in.
    pub fn indented(&mut self, print: &dyn Fn(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }

    /// Starts a line at the op's indentation.
    pub fn newline(&mut self) -> &mut Self {
        const SPACES: &str = "\n               ";
        let at_once = self.indent.min(SPACES.len() - 1);
        push_start(&mut self.writer.out, SPACES, at_once + 1);
        for _ in at_once..self.indent {
            self.writer.out.push(' ');
        }
        self
    }

    /// Prints ` {a = 1}` with the op's attributes, and those of its properties that are not
    /// `elided`; nothing if there are none.
    pub fn attr_dict(&mut self, op: Op, elided: &[&str]) -> &mut Self {
        self.attributes_after(" ", op, &|name| elided.contains(&name))
    }

    /// Prints the same after ` attributes`.
    pub fn keyword_attr_dict(&mut self, op: Op, elided: &[&str]) -> &mut Self {
        self.attributes_after(" attributes ", op, &|name| elided.contains(&name))
    }

    pub(crate) fn attributes_after(
        &mut self,
        prefix: &str,
        op: Op,
        is_elided: &dyn Fn(&str) -> bool,
    ) -> &mut Self {
        let ir = self.ir;
        let mut entries = List::new();
        for (property, &value) in op.def(ir).properties.iter().zip(op.properties(ir)) {
            let name = &*property.name;
            if value != property.default(ir)
                && !is_elided(name)
                && name != OPERAND_SIZES
                && name != RESULT_SIZES
            {
                entries.extend(value.map(|value| (name.as_bytes(), value)));
            }
        }
        entries.extend(discardable(ir, op));
        if !entries.is_empty() {
            sort_by_name(&mut entries);
            self.text(prefix).entries(&entries);
        }
        self
    }

    fn operation(&mut self, op: Op) {
        let ir = self.ir;
        self.names.write_results(ir, op, &mut self.writer.out);
        self.bare_op(op);
        if self.options.locations {
            self.text(" ").trailing_location(op.loc(ir).attribute(ir), true);
        }
        if self.options.value_users {
            self.users_of_results(op);
        }
    }

    /// Prints an op without its results and its location.
    #[inline]
    pub fn bare_op(&mut self, op: Op) {
        let ir = self.ir;
        let def = op.def(self.ir);
        if self.options.locations {
            self.meet(Element::Attr(op.loc(ir).attribute(ir)), true);
        }
        if !def.is_registered() {
            if !self.foreign_op(op) {
                self.generic_form(op);
            }
        } else if self.options.generic
            || self.snapshot.is_some_and(|snapshot| snapshot.unsound.contains(&op))
            || def.interfaces.get().is_some_and(|crate::FitsCustomForm(fits)| !fits(ir, op))
        {
            self.generic_form(op);
        } else if let Ok(Some(format)) = self.formats.of(op.kind(ir), def) {
            self.custom_name(def);
            format.print(self, ir, op);
        } else if let Some(Syntax { print, .. }) = def.interfaces.get() {
            self.custom_name(def);
            print(self, ir, op);
        } else {
            self.generic_form(op);
        }
    }

    fn custom_name(&mut self, def: &OpDef) {
        let is_default = def.dialect().bytes().eq(self.default_dialect.bytes());
        let short = if is_default { def.name.get(def.dialect().len() + 1..) } else { None };
        self.text(short.filter(|short| !short.contains('.')).unwrap_or(&def.name));
    }

    /// `%x: i32 {attributes} loc(…)`
    pub fn argument(&mut self, argument: Value, attributes: Option<Attr>) -> &mut Self {
        let ir = self.ir;
        self.put(argument).put(": ").put(argument.ty(ir));
        if let Some(attributes) = attributes {
            // MLIR makes no alias for what only these name.
            let was_paused = self.pause_meeting(true);
            self.put(" ").put(attributes).pause_meeting(was_paused);
        }
        self.argument_location(argument)
    }

    /// ` loc(…)`, if locations are printed.
    pub fn argument_location(&mut self, argument: Value) -> &mut Self {
        let ir = self.ir;
        if let Some(location) = self.options.locations.then(|| argument.loc(ir).attribute(ir)) {
            self.meet(Element::Attr(location), false);
            self.text(" ").trailing_location(location, false);
        }
        self
    }
}

fn sort_by_name(entries: &mut [(&[u8], Attr)]) {
    entries.sort_by_key(|&(name, _)| name);
}

fn discardable<'a>(ir: &'a Ir, op: Op) -> impl Iterator<Item = (&'a [u8], Attr)> {
    op.attributes(ir).iter().map(|&(name, value)| (name.bytes(ir), value))
}

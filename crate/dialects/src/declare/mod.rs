//! The macros that declare ops, and what they expand to.

mod enums;
mod fields;
mod ops;
pub mod records;
mod rules;

use irlab_ir::{Attr, AttrRule, Clause, Context, Dialect, OpSpec, View};

pub use enums::FlagSet;
#[doc(hidden)]
pub use fields::Located;
#[doc(hidden)]
pub use {irlab_ir as ir, irlab_rewrite as rewrite, irlab_syntax as syntax};

/// What can follow the colon in [`ops!`](crate::ops): a family, or a trait.
pub trait Base {
    /// Whose accessors an op has when this comes first.
    type View: View;
    const CLAUSES: &'static [Clause];
}

/// What a property can be declared as: a rule, and how to read the value in Rust.
pub trait PropertyKind {
    type Value<'c>;
    const RULE: AttrRule;
    fn decode(cx: &Context, attr: Attr) -> Option<Self::Value<'_>>;
}

/// A dialect of declared ops. `kinds` defines its types and attributes.
pub fn dialect_of(
    name: &'static str,
    summary: &'static str,
    ops: &'static [&'static [OpSpec]],
    kinds: &'static [fn(&Context) -> irlab_ir::Kind],
    interfaces: &[&'static dyn std::any::Any],
) -> Dialect {
    let mut dialect = Dialect::new(name, summary, move |cx, dialect| {
        if let Some(&records::Records(schemas)) = dialect.interfaces.get() {
            schemas.iter().copied().flatten().for_each(|schema| schema.define(cx));
        }
        kinds.iter().for_each(|define| _ = define(cx));
        ops.iter().copied().flatten().for_each(|spec| _ = cx.define_op(spec.into()));
    });
    interfaces.iter().for_each(|&interface| dialect.interfaces.declare(interface));
    dialect
}

//! The macros that declare ops, and what they expand to.

mod enums;
mod fields;
mod ops;
pub mod records;
mod rules;

use irlab_ir::{Clause, Context, Dialect, OpSpec, Setters, View};

pub use enums::FlagSet;
#[doc(hidden)]
pub use fields::Located;
pub use irlab_ir::PropertyKind;
#[doc(hidden)]
pub use {irlab_ir as ir, irlab_rewrite as rewrite, irlab_syntax as syntax};

/// What can follow the colon in [`ops!`](crate::ops): a family, or a trait.
pub trait Base {
    /// Whose accessors an op has when this comes first.
    type View: View;
    /// The same for the methods of a draft of the op `T`.
    type Setters<T>: Setters<T>;
    const CLAUSES: &'static [Clause];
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
            for schema in schemas.iter().copied().flatten() {
                schema.define(cx);
            }
        }
        for define in kinds.iter() {
            define(cx);
        }
        for spec in ops.iter().copied().flatten() {
            cx.define_op(spec.into());
        }
    });
    for &interface in interfaces.iter() {
        dialect.interfaces.declare(interface);
    }
    dialect
}

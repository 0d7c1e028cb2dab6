use std::cell::Cell;

use crate::{Attr, Context, Interfaces, Ir, Op, Result, Text};

type Loader = Box<dyn FnOnce(&Context, &Dialect)>;

/// The interface of a dialect that checks the attributes with its prefix, such as `dlti.dl_spec`, on
/// whichever op has one.
pub struct VerifyAttribute(pub fn(&Ir, Op, &str, Attr) -> Result);

/// Marks a dialect that is still being written, or of which irlab has only a part.
/// In a lenient context, what it does not define is foreign.
pub struct Unfinished;

/// A namespace of ops, types and attributes.
pub struct Dialect {
    pub name: Text,
    pub summary: Text,
    pub interfaces: Interfaces,
    loader: Cell<Option<Loader>>,
}

impl Dialect {
    /// `load` defines the dialect's contents, when a program first names it.
    pub fn new(
        name: impl Into<Text>,
        summary: impl Into<Text>,
        load: impl FnOnce(&Context, &Dialect) + 'static,
    ) -> Self {
        let loader = Cell::new(Some(Box::new(load) as Loader));
        Self { name: name.into(), summary: summary.into(), interfaces: Interfaces::default(), loader }
    }

    pub(crate) fn load(&self, cx: &Context) {
        if let Some(load) = self.loader.take() {
            load(cx, self);
        }
    }
}

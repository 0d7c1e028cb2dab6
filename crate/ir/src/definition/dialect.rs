use std::cell::Cell;

use crate::{Context, Interfaces, Text};

type Loader = Box<dyn FnOnce(&Context, &Dialect)>;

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

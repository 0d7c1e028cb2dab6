//! Writes all that is not an op: types, attributes, locations and aliases.

use irlab_ir::{Attr, Context, Element, Message, Name, Type};

#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    pub generic: bool,
    pub locations: bool,
    /// No aliases, and no resources.
    pub local_scope: bool,
    pub elide_elements_above: Option<u64>,
}

/// Writes types and attributes into one text.
pub struct Writer<'c> {
    pub cx: &'c Context,
    pub(crate) options: PrintOptions,
    pub(crate) out: String,
}

#[allow(unused_variables)]
impl<'c> Writer<'c> {
    pub fn new(cx: &'c Context, options: PrintOptions) -> Self {
        Self { cx, options, out: String::new() }
    }
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }
    pub fn integer(&mut self, value: i64) -> &mut Self {
        todo!()
    }
    /// In quotes, with escapes.
    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        todo!()
    }
    pub fn symbol_name(&mut self, name: Name) -> &mut Self {
        todo!()
    }
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        todo!()
    }
    /// With commas between them.
    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        todo!()
    }
    /// One type bare, unless it is a function's; any other number in parentheses.
    pub fn result_types(&mut self, types: &[Type]) -> &mut Self {
        todo!()
    }
    /// `(a, b) -> c`
    pub fn signature(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        todo!()
    }
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        todo!()
    }
    pub fn attr_without_type(&mut self, attr: Attr) -> &mut Self {
        todo!()
    }
    /// `{a = 1, b}`, in the order given.
    pub fn entries(&mut self, entries: &[(&[u8], Attr)]) -> &mut Self {
        todo!()
    }
    /// `loc(…)` after an op (`by_alias`, so `loc(#loc3)`) or after an argument (spelled out).
    pub(crate) fn trailing_location(&mut self, location: Attr, by_alias: bool) {
        todo!()
    }
    /// Gives the aliases in `element` their turn in the numbering now, before it is written.
    /// `deferrable` ones may be defined after the ops.
    pub(crate) fn meet(&mut self, element: Element, deferrable: bool) {
        todo!()
    }
    /// While paused, what is written is not met; the caller meets it later. Gives the old setting.
    pub(crate) fn pause_meeting(&mut self, paused: bool) -> bool {
        todo!()
    }
    /// Whether the output has passed its limit, after which nothing more need be written.
    pub(crate) fn is_full(&self) -> bool {
        todo!()
    }
    /// The text, with the definitions of its aliases and its resources around it.
    pub fn finish(self) -> irlab_ir::Result<String> {
        todo!()
    }
}

/// The text of a diagnostic's message.
pub fn render(_cx: &Context, _message: &Message) -> String {
    todo!()
}

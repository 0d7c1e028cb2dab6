//! A driver that works on a whole module treats its functions by themselves nearly always, but not quite.

use irlab_ir::{Change, Ir, Listener, Region, Trait};

use crate::Rewriter;

/// Hears whether what became of one function may have depended on the others in its module.
#[derive(Default)]
pub struct Interplay {
    pub is_possible: bool,
}

impl Listener for Interplay {
    fn changed(&mut self, _: &Ir, _: &Change) {}
}

impl Interplay {
    /// Says that the result depends on how long the driver goes on in all of `region`.
    pub(crate) fn note(rw: &mut Rewriter, region: Region) {
        let holds_functions = region.parent(rw).is_some_and(|op| op.has(rw, Trait::SymbolTable));
        if let Some(interplay) = rw.listener::<Self>() {
            interplay.is_possible |= holds_functions;
        }
    }
}

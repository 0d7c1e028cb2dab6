//! Where names are defined, and how far each definition reaches.

use std::ops::Range;

use irlab_ir::{Op, Value};

use crate::Parser;

#[derive(Default)]
#[non_exhaustive]
pub struct Index {
    /// Of values and blocks.
    pub definitions: Vec<Definition>,
    /// Each op that was read, with its text from its name on. It comes after those inside it.
    pub ops: Vec<(Op, Range<usize>)>,
    /// The definitions whose region has yet to end.
    open: Vec<usize>,
}

#[non_exhaustive]
pub struct Definition {
    /// The name, with its sigil.
    pub name: Range<usize>,
    /// The text in which the name means this, unless a definition with less reach hides it.
    pub reach: Range<usize>,
    /// The first value that it stands for, and how many. A block has none, nor has a broken op.
    pub values: Option<(Value, u32)>,
}

impl<'c> Parser<'c> {
    /// Notes the definition of `name`, which is a part of the source.
    #[inline]
    pub(super) fn note_definition(&mut self, name: &'c str, values: Option<(Value, u32)>) {
        let source = self.source;
        if let Some(index) = &mut self.index {
            let start = name.as_ptr().addr() - source.as_ptr().addr();
            index.open.push(index.definitions.len());
            index.definitions.push(Definition {
                name: start..start + name.len(),
                reach: 0..source.len(),
                values,
            });
        }
    }

    pub(super) fn open_definitions(&self) -> usize {
        self.index.as_ref().map_or(0, |index| index.open.len())
    }

    /// Confines the definitions since `mark` to the text from `start` to the last token that was taken.
    pub(super) fn close_definitions(&mut self, mark: usize, start: usize, is_closed: bool) {
        let end = if is_closed { self.cursor.previous_end } else { self.cursor.start };
        let Some(index) = &mut self.index else { return };
        for at in index.open.drain(mark..) {
            let definition = &mut index.definitions[at];
            definition.reach = start.min(definition.name.start)..end;
        }
    }
}

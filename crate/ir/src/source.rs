//! Positions in the text that a user wrote.

use crate::Name;
use crate::arena::ids;

ids! {
    /// A text that the context knows the name and the lines of.
    pub struct File;
}

/// A range of bytes in a file. Unlike a location, it is never printed with the IR.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Span {
    pub file: File,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) struct Lines {
    pub name: Name,
    starts: Vec<u32>,
    /// The line and column of the text's start, which is not 1:1 if it is a part of a file.
    origin: (u32, u32),
}

impl Lines {
    pub fn new(name: Name, text: &str, origin: (u32, u32)) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self { name, starts: std::iter::once(0).chain(after_breaks).collect(), origin }
    }

    /// The line and the column in bytes, both counted from one.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.starts.partition_point(|&start| start <= offset);
        (
            line as u32 - 1 + self.origin.0,
            offset - self.starts[line - 1] + if line == 1 { self.origin.1 } else { 1 },
        )
    }
}

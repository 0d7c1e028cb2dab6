//! The members of a program are the ops directly in its root. The parser can say where each stands, and can pass
//! over those that an earlier run has dealt with.

use std::ops::Range;

use irlab_ir::{Block, Op, OpState, Place};

use crate::Parser;

/// The op that stands for skipped text. No text can spell this name.
const SKIPPED: &str = "\0skipped";

/// Members that are known to be valid, and need not be read.
#[derive(Clone, Default, Debug)]
pub struct Skips {
    /// In order. Each leads from the first token of a member to the last token of that or a later one.
    pub ranges: Vec<Range<usize>>,
    /// How many regions were open around them: 1 if the text spells its root, and else 0.
    pub depth: usize,
}

impl Skips {
    /// The same members, in a text in which `range` now has `length` bytes.
    pub fn after_edit(&self, range: Range<usize>, length: usize) -> Self {
        let moved = |offset| if offset < range.end { offset } else { offset + length - range.len() };
        let ranges = self.ranges.iter().map(|skip| moved(skip.start)..moved(skip.end - 1) + 1);
        Self { ranges: ranges.collect(), depth: self.depth }
    }
}

/// Where a member stands in the text.
#[derive(Clone, Debug)]
pub struct Extent {
    /// From its first token to its last.
    pub tokens: Range<usize>,
    /// Its last region, or an empty range at its end.
    pub body: Range<usize>,
    /// Where the token after it starts.
    pub next: usize,
    pub depth: usize,
}

#[non_exhaustive]
pub struct Member {
    pub op: Op,
    pub extent: Extent,
    /// Whether the op only stands for one of the [`Skips`].
    pub is_skipped: bool,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Members {
    pub list: Vec<Member>,
    /// Whether how one of them is read may depend on another, as through a `distinct` number or the body of a
    /// recursive type.
    pub are_entangled: bool,
    /// The skips that are still ahead, the next one last.
    ahead: Skips,
}

impl Members {
    pub(super) fn new(mut skips: Skips) -> Self {
        skips.ranges.reverse();
        Self { ahead: skips, ..Self::default() }
    }

    /// The end of the skip that starts here. One that the parser has gone past is forgotten.
    fn skip_at(&mut self, offset: usize, depth: usize) -> Option<usize> {
        while let Some(skip) = self.ahead.ranges.pop_if(|skip| skip.start <= offset) {
            if skip.start == offset && depth == self.ahead.depth {
                return Some(skip.end);
            }
        }
        None
    }
}

impl Parser<'_> {
    /// Reads or skips an op that may turn out to be a member.
    #[inline(never)]
    pub(super) fn member(&mut self, block: Block) {
        let start = self.cursor.start;
        let depth = self.depth;
        // A name in scope could clash with one in the skipped text.
        let can_skip = self.values.mark() == 0 && self.awaited.is_empty();
        let skip =
            self.members.as_mut().and_then(|members| members.skip_at(start, depth)).filter(|_| can_skip);
        match skip {
            Some(end) => {
                self.builder.set_place(Place::End(block));
                let state = OpState::new(self.cx, self.cx.unlisted_op(SKIPPED, &[]));
                self.builder.create_op(&state);
                self.seek(end);
            }
            None => self.operation_or_recover(block),
        }
        let end = self.cursor.previous_end;
        let body = if self.last_region.start > start { self.last_region.clone() } else { end..end };
        let extent = Extent { tokens: start..end, body, next: self.cursor.start, depth };
        if let (Some(members), Some(op)) = (&mut self.members, block.last(&self.builder)) {
            members.list.push(Member { op, extent, is_skipped: skip.is_some() });
        }
    }

    /// Keeps those of the noted ops that are members.
    pub(super) fn finish_members(&mut self, root: Op) {
        let are_entangled = self.shares_state();
        if let Some(members) = &mut self.members {
            members.list.retain(|member| member.op.parent(&self.builder) == Some(root));
            members.are_entangled = are_entangled;
        }
    }
}

//! Parses ops, blocks and regions.

mod generic;
mod index;
mod members;
mod operation;
mod recover;
mod region;
mod scope;
mod values;

use std::ops::{Deref, DerefMut, Range};

use irlab_ir::builtin::FileLoc;
use irlab_ir::{
    Block, Builder, Context, Declared, Error, File, Loc, MAX_ERRORS, Op, OpKind, OpState, Place, Region,
    Result, Severity, Value, bail, message,
};

use crate::format::KnownFormats;
use crate::lenient::Leniency;
use crate::read::memo::Memo;
use crate::{Reader, Token};

pub use index::{Definition, Index};
pub use members::{Extent, Member, Members, Skips};
pub use region::Argument;
pub(crate) use values::Awaited;
pub use values::Operand;

/// Few programs take less text than this for an op.
const USUAL_OP_BYTES: usize = 36;

#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct ParseOptions {
    pub allow_unregistered: bool,
    /// The foreign dialects whose ops without regions have no effects, if the context is lenient.
    pub assume_pure: Vec<String>,
    /// Record the names of values and blocks, for the printer.
    pub keep_names: bool,
    /// Note where names are defined, for an editor.
    pub index: bool,
    /// Note where the members of the root stand, and pass over these.
    pub members: Option<Skips>,
    /// The op that holds the top-level ops, unless they are just one such op. Without it, there must
    /// be exactly one top-level op.
    pub implicit_root: Option<OpKind>,
}

#[non_exhaustive]
pub struct Parsed<'c> {
    pub builder: Builder<'c>,
    /// `None` if there was an error.
    pub root: Option<Op>,
    pub diagnostics: Vec<Error>,
    /// The dialects whose ops were kept as text.
    pub foreign_dialects: Vec<String>,
    /// If it was asked for. It is there for broken input too.
    pub index: Option<Index>,
    /// If they were asked for. They mean nothing without a root.
    pub members: Option<Members>,
}

/// Parses a program, which the context knows as `file`. It goes on after an error, to find the others.
pub fn parse<'c>(cx: &'c Context, file: File, source: &'c str, options: &ParseOptions) -> Parsed<'c> {
    let mut parser = Parser {
        reader: Reader::new(cx, file, source, options.allow_unregistered || cx.is_lenient()),
        builder: Builder::new(cx),
        keep_names: options.keep_names,
        values: scope::Scope::default(),
        awaited: Default::default(),
        arrivals: Default::default(),
        known_ops: Default::default(),
        formats: KnownFormats::default(),
        labels: region::Labels::default(),
        default_dialect: "builtin",
        op_loc: Loc::default(),
        diagnostics: Vec::new(),
        foreign_dialects: Vec::new(),
        index: options.index.then(Index::default),
        members: options.members.clone().map(Members::new),
        last_region: 0..0,
        failed: false,
        has_given_up: false,
        leniency: Leniency::new(&options.assume_pure),
    };
    parser
        .builder
        .reserve((source.len() / USUAL_OP_BYTES).min(memchr::memchr_iter(b'\n', source.as_bytes()).count()));
    let (region, block) = parser.top_level();
    let root = if parser.failed { None } else { Some(parser.root(region, block, options.implicit_root)) };
    let root = root.and_then(|root| root.map_err(|error| parser.report(error)).ok());
    if let Some(root) = root.filter(|_| cx.is_lenient()) {
        parser.finish_leniently(root);
    }
    if let Some(root) = root {
        parser.finish_members(root);
    }
    let Parser { builder, mut diagnostics, foreign_dialects, index, members, .. } = parser;
    diagnostics.sort_by_cached_key(|diagnostic| diagnostic.span.map(|span| span.start));
    Parsed { builder, root, diagnostics, foreign_dialects, index, members }
}

/// What the syntax of an op is read with. It is a [`Reader`] too.
pub struct Parser<'c> {
    reader: Reader<'c>,
    pub(crate) builder: Builder<'c>,
    keep_names: bool,
    pub(crate) values: scope::Scope<'c>,
    awaited: values::AllAwaited<'c>,
    /// The value that came for each placeholder.
    arrivals: rustc_hash::FxHashMap<Value, Value>,
    /// The op that a name stands for, and the default dialect that it needs for that.
    known_ops: Memo<'c, (OpKind, Option<&'c str>)>,
    formats: KnownFormats<'c>,
    labels: region::Labels<'c>,
    pub(crate) default_dialect: &'c str,
    /// The location of the op that is being parsed.
    op_loc: Loc,
    pub(crate) diagnostics: Vec<Error>,
    pub(crate) foreign_dialects: Vec<String>,
    index: Option<Index>,
    members: Option<Members>,
    /// The text of the region that ended last.
    last_region: Range<usize>,
    failed: bool,
    has_given_up: bool,
    pub(crate) leniency: Leniency<'c>,
}

impl<'c> Deref for Parser<'c> {
    type Target = Reader<'c>;

    #[inline]
    fn deref(&self) -> &Reader<'c> {
        &self.reader
    }
}

impl DerefMut for Parser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}

impl<'c> Parser<'c> {
    /// The builder, with the location of the op that is being parsed.
    pub fn builder(&mut self) -> &mut Builder<'c> {
        self.builder.use_loc(self.op_loc);
        &mut self.builder
    }

    /// One item or more, with commas between them.
    pub fn each(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Any number of items between brackets, with commas between them.
    pub fn each_in(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect(open)?;
        if !self.at(close) {
            self.each(item)?;
        }
        self.close_list(close)
    }

    fn top_level(&mut self) -> (Region, Block) {
        let region = self.builder.create_region();
        let block = self.builder.append_block(region, &[]);
        while self.token() != Token::End {
            let start = self.cursor;
            match self.definition() {
                Ok(true) => {}
                Ok(false) => self.next_operation(block),
                Err(error) => self.recover(start, error),
            }
        }
        self.report_undefined_labels();
        self.report_undefined_values(region, 0);
        (region, block)
    }

    fn root(&mut self, region: Region, block: Block, implicit: Option<OpKind>) -> Result<Op> {
        let ir = &self.builder;
        let only = block.first(ir).filter(|_| block.has_one_op(ir));
        if let Some(op) = only.filter(|op| implicit.is_none_or(|kind| op.kind(ir) == kind)) {
            self.builder.move_op(op, Place::Nowhere);
            return Ok(op);
        }
        let start = irlab_ir::Span { file: self.file, start: 0, end: 0 };
        let Some(kind) = implicit else {
            let second = block.ops(ir).nth(1).and_then(|op| op.span(ir));
            let found = block.ops(ir).count();
            bail!(at second.unwrap_or(start), "source must contain a single top-level operation, found: {}", found);
        };
        let mut loc = self.builder.loc_of(start);
        if let (name, 1, 1) = self.cx.position(start) {
            loc = loc.with_attribute(FileLoc::point(name, 0, 0).intern(self.cx));
        }
        let mut state = OpState::new(self.cx, kind);
        state.regions.push(region);
        self.builder.use_loc(loc);
        self.builder.set_place(Place::Nowhere);
        Ok(self.builder.create_op(&state))
    }

    /// Reports an error after which nothing more is read.
    fn give_up(&mut self, error: Error) {
        self.report(error);
        self.has_given_up = true;
        let end = self.source.len();
        self.seek(end);
    }

    /// Records a diagnostic, unless it only follows from an earlier one.
    pub(crate) fn report(&mut self, error: Error) {
        self.failed |= error.severity == Severity::Error;
        let is_repeat = self.diagnostics.last().is_some_and(|last| last.span == error.span);
        if error.code == Some(irlab_ir::Code::FollowOn)
            || is_repeat
            || self.has_given_up
            || self.diagnostics.len() >= MAX_ERRORS
        {
            return;
        }
        if self.diagnostics.len() + 1 == MAX_ERRORS && self.failed {
            self.diagnostics
                .push(error.note(None, message!("no more than {} errors are listed", MAX_ERRORS)));
            let end = self.source.len();
            self.seek(end);
        } else if self.diagnostics.len() + 1 < MAX_ERRORS {
            self.diagnostics.push(error);
        }
    }
}

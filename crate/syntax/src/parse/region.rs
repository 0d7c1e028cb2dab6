//! Regions, their blocks, and the arguments of those.

use irlab_ir::{Attr, Block, List, Name, OpState, Region, Result, Span, Type, bail, error, message};
use rustc_hash::FxHashMap;

use crate::{Operand, Parser, Token};

/// An argument of an entry block that an op declares before the region.
#[derive(Clone)]
#[non_exhaustive]
pub struct Argument<'c> {
    pub name: Operand<'c>,
    pub ty: Type,
    pub attributes: List<(Name, Attr)>,
    pub location: Option<Attr>,
}

/// The blocks that the current region has named, each with where it was defined or first named.
pub(super) type Labels<'c> = FxHashMap<&'c str, (Block, Span)>;

impl<'c> Parser<'c> {
    /// `%x loc(…)`, for an argument whose type the op implies.
    pub fn argument_of_type(&mut self, ty: Type) -> Result<Argument<'c>> {
        Ok(Argument {
            name: self.value_name()?,
            ty,
            attributes: List::new(),
            location: self.trailing_location()?,
        })
    }

    /// `%x: i32 {attributes} loc(…)`
    pub fn argument(&mut self, with_attributes: bool) -> Result<Argument<'c>> {
        let name = self.value_name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        let attributes = if with_attributes && self.at("{") { self.entries()? } else { List::new() };
        Ok(Argument { name, ty, attributes, location: self.trailing_location()? })
    }

    /// `^name`
    pub fn successor(&mut self) -> Result<Block> {
        let span = self.span();
        let name = self.take(Token::Label, "a block name such as `^bb1`")?;
        Ok(self.labels.entry(name).or_insert_with(|| (self.builder.create_block(), span)).0)
    }

    /// Reads the next region of an op, whose entry block gets `arguments`.
    pub fn region(&mut self, state: &mut OpState, arguments: &[Argument<'c>]) -> Result<Region> {
        let is_isolated = state.kind.def(self.cx).has(irlab_ir::Trait::IsolatedFromAbove);
        let region = self.detached_region(arguments, is_isolated)?;
        state.regions.push(region);
        Ok(region)
    }

    /// Reads a region whose implicit terminator may be left out.
    pub fn terminated_region(&mut self, state: &mut OpState, arguments: &[Argument<'c>]) -> Result {
        let region = self.region(state, arguments)?;
        self.builder().ensure_terminator(state.kind, region);
        Ok(())
    }

    /// Gives an op a region without blocks, for one that is left out.
    pub fn absent_region(&mut self, state: &mut OpState) {
        state.regions.push(self.builder.create_region());
    }

    pub(crate) fn detached_region(
        &mut self,
        arguments: &[Argument<'c>],
        is_isolated: bool,
    ) -> Result<Region> {
        let open = self.span();
        self.descend()?;
        let outer_labels = std::mem::take(&mut self.labels);
        let outer_values = self.values.mark();
        let outer_loc = self.op_loc;
        let region = self.builder.create_region();
        let definitions = self.open_definitions();
        let result = self.expect("{").and_then(|()| self.blocks(region, arguments, open));
        if result.is_ok() {
            self.report_undefined_labels();
            if is_isolated {
                self.report_undefined_values(region, open.start);
            }
        }
        self.close_definitions(definitions, open.start as usize, result.is_ok());
        self.values.forget_since(outer_values);
        self.last_region = open.start as usize..self.cursor.previous_end;
        self.labels = outer_labels;
        self.op_loc = outer_loc;
        self.depth -= 1;
        result?;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument<'c>], open: Span) -> Result {
        let mut block = None;
        if !arguments.is_empty() {
            if self.token() == Token::Label {
                bail!(at self.span(), "invalid block name in region with named arguments: the op declares the entry block");
            }
            let entry = *block.insert(self.builder.append_block(region, &[]));
            for argument in arguments.iter() {
                self.declare(entry, argument);
            }
        }
        while !self.eat("}") {
            match self.token() {
                Token::End => return Err(self.expected("`}`").note(open, message!("to close this region"))),
                Token::Label => block = Some(self.block_header(region)),
                _ => {
                    let block = *block.get_or_insert_with(|| self.builder.append_block(region, &[]));
                    self.next_operation(block);
                }
            }
        }
        Ok(())
    }

    fn declare(&mut self, block: Block, argument: &Argument<'c>) {
        let loc = self.builder.loc_of(argument.name.span);
        let loc = argument.location.map_or(loc, |location| loc.with_attribute(location));
        let value = self.builder.add_argument(block, argument.ty, loc);
        if let Err(error) = self.define(argument.name, value, 1) {
            self.report(error);
        }
    }

    /// `^name(%a: i32):`
    fn block_header(&mut self, region: Region) -> Block {
        let start = self.cursor;
        let span = self.span();
        let name = self.bump();
        let block = match self.labels.get(name) {
            Some(&(block, earlier)) if block.region(&self.builder).is_some() => {
                let error = error!("redefinition of block `{}`", name).at(span);
                self.report(error.note(earlier, message!("previously defined here")));
                self.builder.create_block()
            }
            Some(&(block, _)) => block,
            None => self.builder.create_block(),
        };
        self.labels.insert(name, (block, span));
        self.note_definition(name, None);
        self.builder.move_block(block, region, None);
        if self.keep_names {
            self.builder.set_block_name(block, Some(self.reader.cx.name(&name[1..])));
        }
        if let Err(error) = self.block_arguments(block) {
            self.recover(start, error);
        }
        block
    }

    fn block_arguments(&mut self, block: Block) -> Result {
        if self.at("(") {
            self.each_in("(", ")", |p| p.argument(false).map(|argument| p.declare(block, &argument)))?;
        }
        self.expect(":")
    }

    pub(super) fn report_undefined_labels(&mut self) {
        if self.labels.is_empty() {
            return;
        }
        let undefined = self.labels.iter().filter(|(_, (block, _))| block.region(&self.builder).is_none());
        let mut undefined: Vec<_> = undefined.map(|(&name, &(_, span))| (span, name)).collect();
        undefined.sort_by_cached_key(|(span, _)| span.start);
        for (span, name) in undefined {
            self.report(error!("reference to an undefined block `{}`", name).at(span));
        }
    }
}

//! Cuts the text of a foreign op into pieces.

use irlab_ir::{Attr, Declared, List, OpState, Result, Span, error, message, namespace};

use super::header::{Header, Mention};
use super::text::{ForeignText, Piece};
use crate::lexer::Flaw;
use crate::{Operand, Parser, Token};

/// A foreign op, as far as it is read.
pub(super) struct Scan<'c> {
    pub state: OpState,
    pub text: ForeignText,
    pub header: Header<'c>,
    pub is_in_module: bool,
    is_in_foreign_op: bool,
    /// The text since the last piece.
    run: String,
    /// The brackets that are open. Angle brackets do not count, since they also compare.
    brackets: Vec<(&'c str, Span)>,
    previous: &'c str,
    indentation: usize,
}

impl<'c> Parser<'c> {
    /// Reads the op whose name is next, up to its location.
    pub(super) fn foreign_op(&mut self, name: &str, results: usize) -> Result<OpState> {
        let mut scan = self.start_scan(name, results)?;
        while self.scan_to_region(&mut scan)? {
            self.foreign_region(&mut scan)?;
        }
        self.end_scan(name, scan)
    }

    fn start_scan(&mut self, name: &str, results: usize) -> Result<Box<Scan<'c>>> {
        self.allow_values(results)?;
        let mut state = OpState::new(self.cx, self.text_kind(name, false));
        state.results = self.unknown_types(results);
        let indentation = self.indentation(self.cursor.start);
        let is_in_module = self.default_dialect == "builtin";
        let written = self.bump();
        let is_in_foreign_op = self.is_foreign(self.default_dialect);
        self.spellings.are_merged = true;
        if written.contains('.') && written != "..." {
            self.default_dialect = namespace(written.trim_matches('"'));
        }
        Ok(Box::new(Scan {
            state,
            text: ForeignText { pieces: Vec::new(), symbols: List::new(), locations: List::new() },
            header: Header::default(),
            is_in_module,
            is_in_foreign_op,
            run: written.into(),
            brackets: Vec::new(),
            previous: written,
            indentation,
        }))
    }

    fn end_scan(&mut self, name: &str, mut scan: Box<Scan<'c>>) -> Result<OpState> {
        self.end_run(&mut scan);
        self.settle_mentions(&mut scan, false)?;
        let Scan { mut state, text, .. } = *scan;
        state.properties[0] = Some(text.checked(self.cx)?);
        if self.is_assumed_pure(name, &state) {
            state.kind = self.text_kind(name, true);
        }
        Ok(state)
    }

    fn foreign_region(&mut self, scan: &mut Scan<'c>) -> Result {
        self.end_run(scan);
        let has_label = self.after(self.cursor).token == Token::Label;
        self.settle_mentions(scan, !has_label)?;
        let arguments = if has_label { &[][..] } else { &scan.header.arguments };
        self.allow_values(arguments.len())?;
        let is_isolated = self.is_definition(scan) && self.values.mark() == 0;
        self.leniency.open_regions.push(self.cursor.start);
        let region = self.detached_region(arguments, is_isolated);
        self.leniency.open_regions.pop();
        let region = region?;
        // The names may mean something, as those of a circuit's ports do.
        for (index, argument) in arguments.iter().enumerate() {
            let value = region.entry(&self.builder).map(|entry| entry.argument(&self.builder, index));
            let name = self.cx.name(&argument.name.name[1..]);
            if let Some(value) = value {
                self.builder.set_value_name(value, Some(name));
            }
        }
        scan.text.pieces.push(Piece::Region { has_header: !arguments.is_empty() });
        scan.state.regions.push(region);
        scan.previous = "}";
        Ok(())
    }

    /// Reads on to the next region, or else to the end of the op, and says whether it is a region.
    fn scan_to_region(&mut self, scan: &mut Scan<'c>) -> Result<bool> {
        loop {
            if scan.brackets.is_empty() && (self.ends_op(self.cursor, scan.previous) || self.at_bare_op(scan))
            {
                return Ok(false);
            }
            let start = self.cursor;
            if let Some(location) = self.inner_location() {
                if scan.brackets.is_empty() && (self.ends_op(self.cursor, ")") || self.at_bare_op(scan)) {
                    self.cursor = start;
                    return Ok(false);
                }
                scan.text.locations.push(location);
                self.push_piece(scan, Piece::Location);
                continue;
            }
            self.scan_space(scan);
            if self.at("{") && self.opens_region(scan.previous, scan.header.binds()) {
                return Ok(true);
            }
            self.scan_token(scan)?;
            scan.previous = self.text_of(start);
        }
    }

    /// `sink %x`, in a foreign region and indented no more than the op, is another op.
    fn at_bare_op(&self, scan: &Scan) -> bool {
        self.token() == Token::Word
            && scan.is_in_foreign_op
            && scan.previous != ","
            && self.starts_line()
            && matches!(self.after(self.cursor).token, Token::Value | Token::Symbol)
            && self.indentation(self.cursor.start) <= scan.indentation
    }

    /// Takes `loc(…)`, if that is next and is a location.
    fn inner_location(&mut self) -> Option<Attr> {
        let start = self.cursor;
        self.trailing_location().inspect_err(|_| self.cursor = start).ok()?
    }

    fn scan_space(&mut self, scan: &mut Scan<'c>) {
        if self.starts_line() {
            let indent = self.indentation(self.cursor.start).saturating_sub(scan.indentation);
            self.push_piece(scan, Piece::Line(indent as u32));
        } else if self.cursor.previous_end < self.cursor.start {
            scan.run.push(' ');
        }
    }

    fn scan_token(&mut self, scan: &mut Scan<'c>) -> Result {
        let start = self.cursor;
        match (self.token(), self.text()) {
            (Token::Value, _) => return self.scan_value(scan),
            (Token::Label, _) => {
                scan.state.successors.push(self.successor()?);
                self.push_piece(scan, Piece::Successor);
                return Ok(());
            }
            // The parts of `@a::@b` are read along with the first.
            (Token::Symbol, _) if !scan.run.trim_end().ends_with("::") => {
                scan.text.symbols.extend(self.attr().ok());
                self.cursor = start;
            }
            (Token::Invalid(Flaw::OpenString | Flaw::Escape), _) => return Err(self.expected("a string")),
            (_, "(") => scan.brackets.push((")", self.span())),
            (_, "[") => scan.brackets.push(("]", self.span())),
            (_, "{") => scan.brackets.push(("}", self.span())),
            (Token::End, found) | (_, found @ (")" | "]" | "}")) => match scan.brackets.pop() {
                Some((wanted, _)) if wanted == found => {}
                Some((wanted, open)) => {
                    return Err(self
                        .unexpected(message!("`{}`", wanted))
                        .note(open, message!("to close this")));
                }
                None => return Err(error!("this `{}` closes nothing", found).at(self.span())),
            },
            _ => {}
        }
        scan.run.push_str(self.bump());
        Ok(())
    }

    fn scan_value(&mut self, scan: &mut Scan<'c>) -> Result {
        let has_number = self.source[self.cursor.end..].starts_with('#');
        let operand: Operand = if has_number { self.operand()? } else { self.value_name()? };
        self.push_piece(scan, Piece::Operand);
        scan.header.mention(Mention {
            operand,
            piece: scan.text.pieces.len() - 1,
            previous: scan.previous,
            next: self.cursor,
            is_bound: self.at("="),
            is_in_parentheses: scan.brackets.last().is_some_and(|&(close, _)| close == ")"),
        });
        Ok(())
    }

    fn push_piece(&self, scan: &mut Scan, piece: Piece) {
        self.end_run(scan);
        scan.text.pieces.push(piece);
    }

    fn end_run(&self, scan: &mut Scan) {
        if !scan.run.is_empty() {
            scan.text.pieces.push(Piece::Text(self.cx.name(&scan.run)));
            scan.run.clear();
        }
    }
}

//! The text of a foreign op, and how it is printed.

use irlab_ir::builtin::UnknownLoc;
use irlab_ir::{Attr, Context, Declared, Ir, List, Name, Op, attributes, plain_parameters};

use crate::{Printer, RegionStyle};

/// Operands, successors, regions and locations fill their holes in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(Name),
    /// A new line, indented by so much more than the op.
    Line(u32),
    Operand,
    Successor,
    /// The numbered argument of the next region.
    Argument(u32),
    Region {
        has_header: bool,
    },
    /// Printed only along with all other locations.
    Location,
}

plain_parameters!(Piece);

attributes! {
    /// The text of an op whose syntax is not known, from its name on.
    ForeignText = "builtin.foreign_text" {
        pieces: Vec<Piece>,
        /// The symbols that the text mentions, so that they count as used.
        symbols: List<Attr>,
        locations: List<Attr>,
    };
}

/// The text of a foreign op with each location in it unknown. `None` for any other attribute.
pub fn without_locations(cx: &Context, attr: Attr) -> Option<Attr> {
    let mut text = attr.get::<ForeignText>(cx)?.clone();
    text.locations.fill(UnknownLoc {}.intern(cx));
    Some(text.intern(cx))
}

/// Whether an op was kept as text, in which no pass can change a type.
pub fn is_kept_as_text(ir: &Ir, op: Op) -> bool {
    op.properties(ir).first().is_some_and(|property| property.is_some_and(|attr| attr.is::<ForeignText>(ir)))
}

impl Printer<'_> {
    /// Prints an op that was kept as text, and says whether it was one.
    pub(crate) fn foreign_op(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let text = op.properties(ir).first().and_then(|property| property.as_ref()?.get::<ForeignText>(ir));
        let Some(ForeignText { pieces, locations, .. }) = text else { return false };
        let mut operands = op.operand_slice(ir).iter();
        let mut successors = op.successors(ir).iter();
        let mut regions = op.regions(ir).iter();
        let mut locations = locations.iter();
        for &piece in pieces {
            match piece {
                Piece::Text(text) => {
                    self.text(&text.text(ir));
                }
                Piece::Line(indent) => {
                    self.newline().text(&" ".repeat(indent as usize));
                }
                Piece::Operand => {
                    if let Some(&value) = operands.next() {
                        self.put(value);
                    }
                }
                Piece::Successor => {
                    if let Some(&block) = successors.next() {
                        self.put(block);
                    }
                }
                Piece::Argument(index) => {
                    let entry = regions.as_slice().first().and_then(|region| region.entry(ir));
                    let argument = entry.and_then(|entry| entry.argument_slice(ir).get(index as usize));
                    if let Some(&argument) = argument {
                        self.put(argument);
                    }
                }
                Piece::Region { has_header } => {
                    let style = if has_header { RegionStyle::Terminated } else { RegionStyle::Generic };
                    if let Some(&region) = regions.next() {
                        self.region(region, style);
                    }
                }
                Piece::Location => {
                    if let Some(&location) = locations.next().filter(|_| self.options.locations) {
                        self.meet(location.into(), false);
                        self.text(" ").trailing_location(location, false);
                    }
                }
            }
        }
        true
    }
}

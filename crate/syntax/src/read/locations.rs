//! Locations.

use irlab_ir::builtin::{CallSiteLoc, FileLoc, FusedLoc, NameLoc, UnknownLoc, check_locations};
use irlab_ir::{Attr, Declared, Name, Result};

use crate::{Reader, Token};

impl Reader<'_> {
    /// `loc(…)`, if it is next.
    pub fn trailing_location(&mut self) -> Result<Option<Attr>> {
        if self.at("loc") { self.location_attr().map(Some) } else { Ok(None) }
    }

    pub(super) fn location_attr(&mut self) -> Result<Attr> {
        self.bump();
        self.location_in_parentheses()
    }

    fn location_in_parentheses(&mut self) -> Result<Attr> {
        self.expect("(")?;
        let location = self.location()?;
        self.expect(")")?;
        Ok(location)
    }

    fn location(&mut self) -> Result<Attr> {
        let start = self.span();
        let location = self.nested(|reader| match reader.token() {
            Token::Hash => reader.named_location(),
            Token::String => reader.file_or_name(),
            _ if reader.eat("callsite") => reader.call_site(),
            _ if reader.eat("fused") => reader.fused(),
            _ if reader.eat("unknown") => Ok(UnknownLoc {}.intern(reader.cx)),
            _ => Err(reader.expected(r#"a location, such as `"file":1:2` or `unknown`"#)),
        });
        self.placed(start, location)
    }

    /// An alias, which may be defined further on, or a dialect's location.
    fn named_location(&mut self) -> Result<Attr> {
        // A fragment seldom brings the table of locations from the end of its file.
        if self.cx.is_lenient() && self.at_undefined_alias() {
            self.bump();
            return Ok(UnknownLoc {}.intern(self.cx));
        }
        let attr = if self.at_alias() { self.attr_alias(true)? } else { self.dialect_attr(None)? };
        check_locations(self.cx, &[attr])?;
        Ok(attr)
    }

    fn file_or_name(&mut self) -> Result<Attr> {
        let name = self.cx.name(self.string()?);
        if self.eat(":") {
            self.file_range(name).map(|range| range.intern(self.cx))
        } else if self.at("(") {
            NameLoc::new(self.cx, name, self.location_in_parentheses()?).checked(self.cx)
        } else {
            Ok(NameLoc { name, child: None }.intern(self.cx))
        }
    }

    /// `1`, `1:2`, `1:2 to :3` or `1:2 to 3:4`
    fn file_range(&mut self, file: Name) -> Result<FileLoc> {
        let line = self.unsigned("a line number")?;
        if !self.eat(":") {
            return Ok(FileLoc::point(file, line, 0));
        }
        let mut range = FileLoc::point(file, line, self.unsigned("a column number")?);
        if self.eat("to") {
            let line = if self.at(":") { line } else { self.unsigned("a line number")? };
            self.expect(":")?;
            range.end = (line, self.unsigned("a column number")?);
        }
        Ok(range)
    }

    fn call_site(&mut self) -> Result<Attr> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        CallSiteLoc { callee, caller }.checked(self.cx)
    }

    fn fused(&mut self) -> Result<Attr> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect(">")?;
        }
        FusedLoc::simplified(self.cx, metadata, &self.list("[", "]", Self::location)?)
    }
}

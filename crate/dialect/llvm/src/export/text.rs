//! Writing text, and getting the text of a part of an instruction.

use irlab_ir::{MAX_OUTPUT, output_too_long};
use irlab_kit::prelude::*;

use super::Exporter;

/// A string in quotes.
pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text.push_str(&format!("\\{byte:02X}")),
        }
    }
    text + "\""
}

/// A name after its sigil, in quotes if it needs them.
pub fn identifier(cx: &Context, sigil: char, name: Name) -> String {
    let bytes = name.bytes(cx);
    let is_plain = bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-$".contains(byte));
    if is_plain { format!("{sigil}{}", name.text(cx)) } else { format!("{sigil}{}", quoted(bytes)) }
}

pub fn signed(value: &Int) -> String {
    let mut text = String::new();
    value.write(Reading::Signed, &mut text);
    text
}

pub fn joined(numbers: &[i64], separator: &str) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}

/// A keyword after a space, unless it is empty.
pub fn spaced(keyword: &str) -> String {
    if keyword.is_empty() { String::new() } else { format!(" {keyword}") }
}

/// A keyword after a space, if it is on.
pub fn flag(is_on: bool, keyword: &str) -> String {
    spaced(if is_on { keyword } else { "" })
}

pub fn address_space(space: u32) -> String {
    flag(space != 0, &format!("addrspace({space})"))
}

impl Exporter<'_, '_> {
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Ends a line with this text.
    pub fn line(&mut self, text: &str) -> Result {
        self.put(text).put("\n");
        self.pending = 0;
        self.check_length()
    }

    /// Writes so many items, with commas between them.
    pub fn list(&mut self, count: usize, item: &mut dyn FnMut(&mut Self, usize) -> Result) -> Result {
        for index in 0..count {
            if index > 0 {
                self.put(", ");
            }
            item(self, index)?;
        }
        Ok(())
    }

    /// The text that `write` would add.
    pub fn captured(&mut self, write: impl FnOnce(&mut Self) -> Result) -> Result<String> {
        let start = self.out.len();
        write(self)?;
        let text = self.out.split_off(start);
        self.pending += text.len();
        Ok(text)
    }

    pub fn check_length(&self) -> Result {
        if self.out.len() + self.pending > MAX_OUTPUT {
            return Err(output_too_long());
        }
        Ok(())
    }

    /// `i32`
    pub fn ty(&mut self, ty: Type) -> Result<String> {
        self.captured(|x| x.write_type(ty))
    }

    /// The type of an op's result, or `void`.
    pub fn result_type(&mut self, op: Op) -> Result<String> {
        match op.results(self.ir).next() {
            Some(result) => self.ty(result.ty(self.ir)),
            None => Ok("void".into()),
        }
    }

    /// `%x`, or a constant.
    pub fn value(&mut self, value: Value) -> Result<String> {
        let known = self.known(value)?;
        self.captured(|x| x.write_constant(&known, value.ty(x.ir), 0))
    }

    /// `i32 %x`
    pub fn typed(&mut self, value: Value) -> Result<String> {
        Ok(format!("{} {}", self.ty(value.ty(self.ir))?, self.value(value)?))
    }

    /// `i32 %x, ptr %p`
    pub fn typed_list(&mut self, values: &[Value]) -> Result<String> {
        let all: Vec<String> = values.iter().map(|&value| self.typed(value)).collect::<Result<_>>()?;
        Ok(all.join(", "))
    }
}

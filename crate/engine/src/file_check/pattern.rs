//! What follows a directive: text, `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and numeric blocks.

use rustc_hash::FxHashMap;

use super::number::{self, Format, Number, UNSIGNED};
use super::regex::Regex;

/// It bounds the recursion of the search.
const MAX_PIECES: usize = 1000;

#[derive(Clone)]
pub enum Piece {
    Text(String),
    Regex(Regex),
    /// The same text as the piece at this position.
    Again(usize),
}

/// A pattern in which the variables of earlier lines have their values.
#[derive(Default)]
pub struct Pattern {
    pub pieces: Vec<Piece>,
    /// The position of each piece that defines a variable, its name, and its format if it is a number.
    definitions: Vec<(usize, String, Option<Format>)>,
}

#[derive(Default)]
pub struct Variables {
    texts: FxHashMap<String, String>,
    numbers: FxHashMap<String, Number>,
}

pub enum Flaw {
    Invalid(String),
    Undefined(String),
}

impl From<String> for Flaw {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl Pattern {
    pub fn literal(text: &str) -> Self {
        Self { pieces: vec![Piece::Text(text.into())], ..Self::default() }
    }

    pub fn read(text: &str, line: usize, variables: &Variables) -> Result<Self, Flaw> {
        let mut pattern = Self::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            if let Some(inside) = rest.strip_prefix("{{") {
                let (regex, after) =
                    inside.split_once("}}").ok_or_else(|| String::from("this `{{` has no `}}`"))?;
                pattern.pieces.push(Piece::Regex(Regex::parse(regex)?));
                rest = after;
            } else if let Some(inside) = rest.strip_prefix("[[").filter(|inside| !inside.starts_with('[')) {
                let end = block_end(inside).ok_or_else(|| String::from("this `[[` has no `]]`"))?;
                pattern.block(&inside[..end], line, variables)?;
                rest = &inside[end + 2..];
            } else {
                pattern.add_text(&rest[..first.len_utf8()]);
                rest = &rest[first.len_utf8()..];
            }
        }
        if pattern.pieces.len() > MAX_PIECES {
            return Err(format!("a pattern has at most {MAX_PIECES} parts").into());
        }
        Ok(pattern)
    }

    fn add_text(&mut self, text: &str) {
        let is_captured =
            self.definitions.last().is_some_and(|(position, ..)| position + 1 == self.pieces.len());
        match self.pieces.last_mut() {
            Some(Piece::Text(earlier)) if !is_captured => *earlier += text,
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    fn define(&mut self, name: &str, format: Option<Format>, piece: Piece) -> Result<(), Flaw> {
        self.definitions.push((self.pieces.len(), checked_name(name)?.into(), format));
        self.pieces.push(piece);
        Ok(())
    }

    /// What stands between `[[` and `]]`.
    fn block(&mut self, text: &str, line: usize, variables: &Variables) -> Result<(), Flaw> {
        if text.starts_with(['#', '@']) {
            return self.numeric_block(text.trim_start_matches('#'), line, variables);
        }
        if let Some((name, regex)) = text.split_once(':') {
            let piece = if regex.is_empty() {
                Piece::Text(String::new())
            } else {
                Piece::Regex(Regex::parse(regex)?)
            };
            return self.define(name, None, piece);
        }
        let name = checked_name(text)?;
        match self.definitions.iter().rfind(|(_, other, format)| other == name && format.is_none()) {
            Some(&(position, ..)) => self.pieces.push(Piece::Again(position)),
            None => self.add_text(variables.texts.get(name).ok_or_else(|| Flaw::Undefined(name.into()))?),
        }
        Ok(())
    }

    /// `%format, NAME: expression`, of which each part may be left out.
    fn numeric_block(&mut self, text: &str, line: usize, variables: &Variables) -> Result<(), Flaw> {
        let (given, text) = match text.split_once(',').filter(|(format, _)| !format.contains('(')) {
            Some((format, rest)) => {
                (Some(Format::parse(format).ok_or(format!("`{format}` is no format of a number"))?), rest)
            }
            None => (None, text),
        };
        let (name, expression) = text.split_once(':').unwrap_or(("", text));
        let expression = expression.trim().trim_start_matches("==");
        let variable = |name: &str| match variables.numbers.get(name) {
            _ if name == "@LINE" => Ok((line as i128, None)),
            found => found.copied().ok_or_else(|| format!("the numeric variable `{name}` is not defined")),
        };
        let value = if expression.is_empty() { None } else { Some(number::evaluate(expression, &variable)?) };
        let format = given.or(value.and_then(|(_, format)| format)).unwrap_or(UNSIGNED);
        let piece = match value {
            Some((number, _)) => Piece::Text(format.write(number)?),
            None => Piece::Regex(format.regex()?),
        };
        if name.trim().is_empty() {
            self.pieces.push(piece);
            return Ok(());
        }
        self.define(name.trim(), Some(format), piece)
    }

    /// Gives its variables their values, from the place at which each piece starts and that at which the last ends.
    pub fn capture(&self, input: &[u8], bounds: &[usize], variables: &mut Variables) {
        for (position, name, format) in &self.definitions {
            let text = String::from_utf8_lossy(&input[bounds[*position]..bounds[position + 1]]);
            match format {
                Some(format) => variables
                    .numbers
                    .extend(format.read(&text).map(|number| (name.clone(), (number, Some(*format))))),
                None => variables.texts.extend([(name.clone(), text.into_owned())]),
            }
        }
    }

    /// The text that any match has, with a space for each other piece.
    pub fn sample(&self) -> String {
        self.pieces.iter().map(|piece| if let Piece::Text(text) = piece { text } else { " " }).collect()
    }
}

fn checked_name(name: &str) -> Result<&str, String> {
    let bare = name.strip_prefix('$').unwrap_or(name);
    let is_valid = bare.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && bare.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_valid {
        Ok(name)
    } else {
        Err(format!("`{name}` is no name for a variable; for two brackets, write `{{{{\\[\\[}}}}`"))
    }
}

/// Where the `]]` is that closes a block, past the brackets of its regex.
fn block_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    let mut at = 0;
    while depth > 0 || !bytes.get(at..)?.starts_with(b"]]") {
        match bytes.get(at)? {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}

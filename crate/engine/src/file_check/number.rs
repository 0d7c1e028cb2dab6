//! Numeric blocks: `[[#%x,NAME:]]`, `[[#NAME + 1]]`, `[[@LINE-2]]`.

use super::regex::Regex;

const MAX_DEPTH: usize = 32;

/// How a number is written.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    /// `u`, `d`, `x` or `X`
    letter: char,
    digits: usize,
    has_prefix: bool,
}

pub const UNSIGNED: Format = Format { letter: 'u', digits: 0, has_prefix: false };

/// A number, and the format of the variable that it comes from.
pub type Number = (i128, Option<Format>);

impl Format {
    /// Reads `%#.8x` and its like.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().strip_prefix('%')?;
        let rest = text.strip_prefix('#').unwrap_or(text);
        let letter = rest.chars().next_back().filter(|letter| "udxX".contains(*letter))?;
        let digits = match &rest[..rest.len() - 1] {
            "" => 0,
            precision => precision.strip_prefix('.')?.parse().ok().filter(|&digits| digits < 256)?,
        };
        Some(Self { letter, digits, has_prefix: rest != text })
    }

    fn prefix(self) -> &'static str {
        if self.has_prefix { "0x" } else { "" }
    }

    pub fn regex(self) -> Result<Regex, String> {
        let sign = if self.letter == 'd' { "-?" } else { "" };
        let letters = match self.letter {
            'x' => "a-f",
            'X' => "A-F",
            _ => "",
        };
        let digits = match self.digits {
            0 => format!("[0-9{letters}]+"),
            least => format!("([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{least}}}"),
        };
        Regex::parse(&format!("{sign}{}{digits}", self.prefix()))
    }

    pub fn read(self, text: &str) -> Option<i128> {
        let radix = if "xX".contains(self.letter) { 16 } else { 10 };
        i128::from_str_radix(text.strip_prefix(self.prefix())?, radix).ok()
    }

    pub fn write(self, number: i128) -> Result<String, String> {
        if number < 0 && self.letter != 'd' {
            return Err(format!("{number} is negative, and so needs the format `%d`"));
        }
        let size = number.unsigned_abs();
        let width = self.digits;
        let digits = match self.letter {
            'x' => format!("{size:0width$x}"),
            'X' => format!("{size:0width$X}"),
            _ => format!("{size:0width$}"),
        };
        Ok([if number < 0 { "-" } else { "" }, self.prefix(), &digits].concat())
    }
}

pub fn evaluate(text: &str, variable: &dyn Fn(&str) -> Result<Number, String>) -> Result<Number, String> {
    let mut parser = Parser { rest: text, variable };
    let number = parser.sum(0)?;
    if parser.rest.trim().is_empty() { Ok(number) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    rest: &'a str,
    variable: &'a dyn Fn(&str) -> Result<Number, String>,
}

impl Parser<'_> {
    fn eat(&mut self, sign: char) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, sign: char) -> Result<(), String> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> String {
        format!("the numeric expression cannot be read at `{}`", self.rest.trim())
    }

    fn sum(&mut self, depth: usize) -> Result<Number, String> {
        let mut total = self.operand(depth)?;
        loop {
            let function = if self.eat('+') {
                "add"
            } else if self.eat('-') {
                "sub"
            } else {
                return Ok(total);
            };
            total = apply(function, total, self.operand(depth)?)?;
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Number, String> {
        if depth > MAX_DEPTH {
            return Err("the numeric expression nests too deeply".into());
        }
        if self.eat('(') {
            let inner = self.sum(depth + 1)?;
            return self.expect(')').map(|()| inner);
        }
        if self.eat('-') {
            return apply("sub", (0, None), self.operand(depth + 1)?);
        }
        let rest = self.rest.trim_start();
        let length =
            rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_@$".contains(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) {
            let number =
                word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i128::from_str_radix(hex, 16));
            let number = number.map_err(|_| self.unexpected())?;
            self.rest = after;
            return Ok((number, None));
        }
        self.rest = after;
        if !self.eat('(') {
            return (self.variable)(word);
        }
        let left = self.sum(depth + 1)?;
        self.expect(',')?;
        let right = self.sum(depth + 1)?;
        self.expect(')')?;
        apply(word, left, right)
    }
}

fn apply(function: &str, (a, format): Number, (b, other): Number) -> Result<Number, String> {
    let result = match function {
        "add" => a.checked_add(b),
        "sub" => a.checked_sub(b),
        "mul" => a.checked_mul(b),
        "div" => a.checked_div(b),
        "min" => Some(a.min(b)),
        "max" => Some(a.max(b)),
        _ => return Err(format!("there is no function `{function}`")),
    };
    Ok((result.ok_or_else(|| format!("`{function}` has no result for {a} and {b}"))?, format.or(other)))
}

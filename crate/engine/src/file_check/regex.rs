//! POSIX's extended regular expressions, as FileCheck has them.
//!
//! A pattern needs the longest match, and every place at which a part of it can end, since a later part may repeat
//! what that one captured. Rust's libraries give neither.

const MAX_DEPTH: usize = 32;
const MAX_COUNT: usize = 255;

#[derive(Clone)]
pub enum Regex {
    /// Whether it matches each byte.
    Set(Box<[bool; 256]>),
    LineStart,
    LineEnd,
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    Repeat(Box<Regex>, usize, Option<usize>),
}

/// A text to search, and how much work is still allowed.
pub struct Haystack<'a> {
    pub bytes: &'a [u8],
    pub fuel: usize,
}

impl Regex {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.as_bytes() };
        let regex = parser
            .choice(0)
            .and_then(|regex| if parser.rest.is_empty() { Ok(regex) } else { Err("a `)` closes nothing") });
        regex.map_err(|why| format!("invalid regex `{text}`: {why}"))
    }

    fn set(has: impl Fn(u8) -> bool) -> Self {
        Self::Set(Box::new(std::array::from_fn(|byte| has(byte as u8))))
    }

    pub fn may_span_lines(&self) -> bool {
        match self {
            Self::Set(bytes) => bytes[usize::from(b'\n')],
            Self::LineStart | Self::LineEnd => false,
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().any(Self::may_span_lines),
            Self::Repeat(part, ..) => part.may_span_lines(),
        }
    }

    /// Where a match can end that starts at one of these places. Both are in rising order.
    pub fn ends(&self, text: &mut Haystack, mut places: Vec<usize>) -> Vec<usize> {
        let bytes = text.bytes;
        text.fuel = text.fuel.saturating_sub(places.len() + 1);
        if text.fuel == 0 {
            return Vec::new();
        }
        match self {
            Self::Set(set) => {
                places.retain(|&at| bytes.get(at).is_some_and(|&byte| set[usize::from(byte)]));
                places.iter_mut().for_each(|at| *at += 1);
            }
            Self::LineStart => places.retain(|&at| at == 0 || bytes[at - 1] == b'\n'),
            Self::LineEnd => places.retain(|&at| bytes.get(at).is_none_or(|&byte| byte == b'\n')),
            Self::Sequence(parts) => {
                places = parts.iter().fold(places, |places, part| part.ends(text, places))
            }
            Self::Choice(parts) => {
                places = parts.iter().flat_map(|part| part.ends(text, places.clone())).collect();
                places.sort();
                places.dedup();
            }
            Self::Repeat(part, least, most) => {
                for _ in 0..*least {
                    places = part.ends(text, places);
                }
                places = part.ends_of_more(text, places, most.map_or(usize::MAX, |most| most - least));
            }
        }
        places
    }

    /// The same, for any number of matches in a row up to `most`.
    fn ends_of_more(&self, text: &mut Haystack, mut newest: Vec<usize>, most: usize) -> Vec<usize> {
        // `.*` and its like are most of what is written.
        if let (Self::Set(set), &[start]) = (self, &newest[..]) {
            let length =
                text.bytes[start..].iter().take(most).take_while(|&&byte| set[usize::from(byte)]).count();
            text.fuel = text.fuel.saturating_sub(length);
            return (start..=start + length).collect();
        }
        let mut all = std::collections::BTreeSet::from_iter(newest.iter().copied());
        for _ in 0..most {
            newest = self.ends(text, newest);
            newest.retain(|&at| all.insert(at));
            if newest.is_empty() {
                break;
            }
        }
        all.into_iter().collect()
    }
}

type Parsed<T = Regex> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a [u8],
}

impl Parser<'_> {
    fn eat(&mut self, start: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(start.as_bytes()) else { return false };
        self.rest = rest;
        true
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn choice(&mut self, depth: usize) -> Parsed {
        if depth > MAX_DEPTH {
            return Err("it nests too deeply");
        }
        let mut choices = Vec::new();
        while choices.is_empty() || self.eat("|") {
            let mut parts = Vec::new();
            while !matches!(self.rest, [] | [b'|' | b')', ..]) {
                let atom = self.atom(depth)?;
                parts.push(self.repeated(atom)?);
            }
            if parts.is_empty() {
                return Err("a part of it is empty");
            }
            choices.push(Regex::Sequence(parts));
        }
        Ok(if choices.len() == 1 { choices.remove(0) } else { Regex::Choice(choices) })
    }

    fn at_count(&self) -> bool {
        matches!(self.rest, [b'{', b'0'..=b'9', ..])
    }

    fn atom(&mut self, depth: usize) -> Parsed {
        if self.at_count() || matches!(self.rest, [b'*' | b'+' | b'?', ..]) {
            return Err("there is nothing to repeat");
        }
        Ok(match self.next() {
            Some(b'(') if self.eat(")") => Regex::Sequence(Vec::new()),
            Some(b'(') => {
                let inner = self.choice(depth + 1)?;
                if self.eat(")") { inner } else { return Err("a `(` is not closed") }
            }
            Some(b'[') => self.brackets()?,
            Some(b'.') => Regex::set(|byte| byte != b'\n'),
            Some(b'^') => Regex::LineStart,
            Some(b'$') => Regex::LineEnd,
            Some(b'\\') => match self.next() {
                None | Some(b'1'..=b'9') => {
                    return Err("a `\\` must come before a character that stands for itself");
                }
                Some(escaped) => Regex::set(|byte| byte == escaped),
            },
            plain => Regex::set(|byte| Some(byte) == plain),
        })
    }

    fn repeated(&mut self, atom: Regex) -> Parsed {
        let (least, most) = if self.eat("*") {
            (0, None)
        } else if self.eat("+") {
            (1, None)
        } else if self.eat("?") {
            (0, Some(1))
        } else if self.at_count() {
            self.counts()?
        } else {
            return Ok(atom);
        };
        Ok(Regex::Repeat(Box::new(atom), least, most))
    }

    /// `{2}`, `{2,}` or `{2,5}`
    fn counts(&mut self) -> Parsed<(usize, Option<usize>)> {
        self.next();
        let least = self.number().unwrap_or(usize::MAX);
        let most = if self.eat(",") { self.number() } else { Some(least) };
        let is_valid =
            self.eat("}") && least <= most.unwrap_or(MAX_COUNT) && most.is_none_or(|most| most <= MAX_COUNT);
        if is_valid { Ok((least, most)) } else { Err("its count of repetitions is not valid") }
    }

    fn number(&mut self) -> Option<usize> {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(self.rest.split_off(..length)?).ok()?.parse().ok()
    }

    /// What follows a `[`. In there, a backslash is itself, and so is a `]` that comes first.
    fn brackets(&mut self) -> Parsed {
        let is_negated = self.eat("^");
        let mut members = Vec::new();
        while members.is_empty() || !self.eat("]") {
            if self.eat("[:") {
                let class = CLASSES.iter().find(|(name, _)| self.eat(&format!("{name}:]")));
                members.extend((0..128).filter(class.ok_or("it names an unknown class of characters")?.1));
                continue;
            }
            let first = self.next().ok_or("a `[` is not closed")?;
            match *self.rest {
                [b'-', last, ..] if last != b']' && last < first => {
                    return Err("a range of characters is empty");
                }
                [b'-', last, ..] if last != b']' => {
                    members.extend(first..=last);
                    self.rest = &self.rest[2..];
                }
                _ => members.push(first),
            }
        }
        Ok(Regex::set(|byte| {
            if is_negated { byte != b'\n' && !members.contains(&byte) } else { members.contains(&byte) }
        }))
    }
}

type Class = fn(&u8) -> bool;

const CLASSES: &[(&str, Class)] = &[
    ("alnum", u8::is_ascii_alphanumeric),
    ("alpha", u8::is_ascii_alphabetic),
    ("blank", |byte| b" \t".contains(byte)),
    ("cntrl", u8::is_ascii_control),
    ("digit", u8::is_ascii_digit),
    ("graph", u8::is_ascii_graphic),
    ("lower", u8::is_ascii_lowercase),
    ("print", |byte| byte.is_ascii_graphic() || *byte == b' '),
    ("punct", u8::is_ascii_punctuation),
    ("space", |byte| byte.is_ascii_whitespace() || *byte == 0x0B),
    ("upper", u8::is_ascii_uppercase),
    ("xdigit", u8::is_ascii_hexdigit),
];

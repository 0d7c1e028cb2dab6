//! Errors and warnings as data. They hold types and attributes as ids; the printer renders them.

use crate::{Attr, Name, Span, Type};

pub type Error = Box<Diagnostic>;
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    Warning,
    Remark,
}

/// Tells a diagnostic from others, for code that must recognise it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Code {
    /// An alias is defined nowhere.
    UndefinedAlias,
    /// A dense constant of this type has numbers for elements that are none.
    ElementsAreNotNumbers(Type),
    /// The output is past [`MAX_OUTPUT`](crate::MAX_OUTPUT).
    OutputTooLong,
    /// A program does not do what an earlier one did.
    ChangedMeaning,
    /// It only follows from an earlier error, and is not reported.
    FollowOn,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Option<Code>,
    pub severity: Severity,
    pub message: Message,
    pub span: Option<Span>,
    pub notes: Vec<(Message, Option<Span>)>,
    /// What would work instead.
    pub help: Option<Message>,
    /// Some text that starts within the span, and what should stand for it.
    pub fix: Option<(String, String)>,
}

impl Diagnostic {
    #[cold]
    pub fn error(message: Message) -> Error {
        Box::new(Self {
            code: None,
            severity: Severity::Error,
            message,
            span: None,
            notes: Vec::new(),
            help: None,
            fix: None,
        })
    }

    /// Places the diagnostic, unless code that knew better already has.
    pub fn at(mut self: Error, span: impl Into<Option<Span>>) -> Error {
        self.span = self.span.or(span.into());
        self
    }

    pub fn note(mut self: Error, span: impl Into<Option<Span>>, message: Message) -> Error {
        self.notes.push((message, span.into()));
        self
    }

    pub fn into_warning(mut self: Error) -> Error {
        self.severity = Severity::Warning;
        self
    }

    pub fn into_remark(mut self: Error) -> Error {
        self.severity = Severity::Remark;
        self
    }

    pub fn code(mut self: Error, code: Code) -> Error {
        self.code = Some(code);
        self
    }

    pub fn help(mut self: Error, message: Message) -> Error {
        self.help = Some(message);
        self
    }

    pub fn fix(mut self: Error, old: &str, new: &str) -> Error {
        self.fix = Some((old.into(), new.into()));
        self
    }

    /// Offers the one of `known` that is nearest to the unknown `name`, if any is near.
    pub fn suggest<'a>(self: Error, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        match nearest(name, &mut known.into_iter()) {
            Some(near) => self.help(crate::message!("did you mean `{}`?", near)).fix(name, near),
            None => self,
        }
    }
}

fn nearest<'a>(name: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let near = known.filter_map(|other| Some((spelling_distance(name, other)?, other)));
    near.min().map(|(_, other)| other)
}

/// How many slips lead from one name to the other, unless that is too many for its length.
pub fn spelling_distance(name: &str, other: &str) -> Option<usize> {
    const MAX_NAME_LENGTH: usize = 100;
    let reach = name.len().div_ceil(3).min(4);
    if name.len() > MAX_NAME_LENGTH || name.len().abs_diff(other.len()) > reach {
        return None;
    }
    let distance = strsim::osa_distance(name, other);
    (distance <= reach).then_some(distance)
}

/// A sentence with a part for each `{}` of its template.
#[derive(Clone, Debug)]
pub struct Message {
    pub template: &'static str,
    pub parts: Vec<Part>,
}

impl Message {
    pub fn new(template: &'static str) -> Self {
        Self { template, parts: Vec::new() }
    }

    /// Adds the next part.
    pub fn with(mut self, part: impl Into<Part>) -> Self {
        self.parts.push(part.into());
        self
    }
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Number(i128),
    Name(Name),
    Type(Type),
    /// Shown in parentheses.
    Types(Vec<Type>),
    Attr(Attr),
    Message(Message),
}

macro_rules! parts {
    ($($variant:ident: $($source:ty),+;)*) => {$($(
        impl From<$source> for Part {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)*};
}

parts! {
    Text: &str, String, &String, char, std::borrow::Cow<'_, str>;
    Number: i32, u32, i64, u64;
    Name: Name;
    Type: Type;
    Types: &[Type], Vec<Type>;
    Attr: Attr;
    Message: Message;
}

impl From<usize> for Part {
    fn from(value: usize) -> Self {
        Self::Number(value as i128)
    }
}

impl From<crate::List<Type>> for Part {
    fn from(types: crate::List<Type>) -> Self {
        Self::Types(types.into_vec())
    }
}

/// "1 operand", "2 operands".
pub fn count(number: usize, noun: &str) -> Message {
    crate::message!("{} {}{}", number, noun, if number == 1 { "" } else { "s" })
}

/// Makes a [`Message`]: `message!("expected {}, not {}", wanted, found)`.
#[macro_export]
macro_rules! message {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::Message::new($template)$(.with($part))*
    };
}

/// Makes an [`Error`] from the arguments of [`message!`].
#[macro_export]
macro_rules! error {
    ($($message:tt)*) => { $crate::Diagnostic::error($crate::message!($($message)*)) };
}

/// Returns an error, placed `at` a span if one is given first.
#[macro_export]
macro_rules! bail {
    (at $span:expr, $($message:tt)*) => { return Err($crate::error!($($message)*).at($span)) };
    ($($message:tt)*) => { return Err($crate::error!($($message)*)) };
}

/// Does [`bail!`] unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($rest:tt)*) => {
        if !$condition {
            $crate::bail!($($rest)*);
        }
    };
}

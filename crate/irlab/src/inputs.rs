//! The texts of a run: the program, and the dialects and patterns that are loaded before it.

use std::borrow::Cow;

use irlab_extend::{Loaded, load_dialects, load_patterns};
use irlab_ir::{Context, Id, Span, error};

use crate::command::read_text;
use crate::run::{NOT_UTF8, check_size};
use crate::source::Source;
use crate::{Host, Options};

/// One of the texts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "lowercase"))]
pub enum Input {
    /// The IR that is run.
    Program,
    /// [`Options::dialect`]
    Dialect,
    /// [`Options::patterns`]
    Patterns,
}

impl Input {
    /// The text that a span is in, given that [`load`] was the first to add files to the context.
    pub(crate) fn of(span: Option<Span>) -> Self {
        match span.map(|span| span.file.index()) {
            Some(0) => Self::Dialect,
            Some(1) => Self::Patterns,
            _ => Self::Program,
        }
    }
}

/// Each text, in the order of [`Input`].
pub(crate) type Sources<'a> = [Source<'a>; 3];

pub(crate) fn sources<'a>(program: Source<'a>, options: &'a Options) -> Sources<'a> {
    let source = |name: &'a Option<String>, unnamed, text: &'a Option<String>| {
        Source::new(name.as_deref().unwrap_or(unnamed), text.as_deref().unwrap_or_default())
    };
    [
        program,
        source(&options.dialect_file, "<dialect>", &options.dialect),
        source(&options.patterns_file, "<patterns>", &options.patterns),
    ]
}

/// The options, with the text of each file that they only name.
pub(crate) fn read_files<'a>(options: &'a Options, host: &dyn Host) -> Result<Cow<'a, Options>, String> {
    let mut read = Cow::Borrowed(options);
    if let (None, Some(path)) = (&options.dialect, &options.dialect_file) {
        read.to_mut().dialect = Some(read_text(path, host)?.into());
    }
    if let (None, Some(path)) = (&options.patterns, &options.patterns_file) {
        read.to_mut().patterns = Some(read_text(path, host)?.into());
    }
    read.dialect.iter().chain(&read.patterns).try_for_each(|text| check_size(text.len()))?;
    Ok(read)
}

/// Gives a fresh context the dialects and the patterns of the options.
pub(crate) fn load(cx: &Context, options: &Options) -> Loaded {
    let [_, dialect, patterns] = sources(Source::new("", ""), options);
    let [dialect_file, patterns_file] =
        [&dialect, &patterns].map(|it| cx.add_file(it.name, &it.text, (1, 1)));
    for (source, file) in [(&dialect, dialect_file), (&patterns, patterns_file)] {
        if let Some(range) = source.undecoded() {
            let span = Span { file, start: range.start as u32, end: range.end as u32 };
            return Err(vec![error!("{}", NOT_UTF8).at(span)]);
        }
    }
    if options.dialect.is_some() {
        load_dialects(cx, dialect_file, &dialect.text)?;
    }
    if options.patterns.is_some() {
        load_patterns(cx, patterns_file, &patterns.text)?;
    }
    Ok(())
}

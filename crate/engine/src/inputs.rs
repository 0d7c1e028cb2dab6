//! The texts of a run: the program, and the dialects and patterns that are loaded before it.

use std::borrow::Cow;

use irlab_ir::{Context, Error, File, Span, error};
use irlab_kit::Loader;

use crate::run::NOT_UTF8;
use crate::source::{Source, refuse_bytecode};
use crate::{Host, MAX_INPUT_BYTES, Options, Registry, STDIN_NAME};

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
    /// [`Options::compare`]
    Compared,
}

/// Each text, in the order of [`Input`].
pub(crate) type Sources<'a> = [Source<'a>; 4];

pub(crate) fn sources<'a>(program: Source<'a>, options: &'a Options) -> Sources<'a> {
    let source = |name: &'a Option<String>, unnamed, text: &'a Option<String>| {
        Source::new(name.as_deref().unwrap_or(unnamed), text.as_deref().unwrap_or_default())
    };
    [
        program,
        source(&options.dialect_file, "<dialect>", &options.dialect),
        source(&options.patterns_file, "<patterns>", &options.patterns),
        source(&options.compare_file, "<compared>", &options.compare),
    ]
}

/// The options, with the text of each file that they only name.
pub fn read_files<'a>(options: &'a Options, host: &dyn Host) -> Result<Cow<'a, Options>, String> {
    let mut read = Cow::Borrowed(options);
    if let (None, Some(path)) = (&options.dialect, &options.dialect_file) {
        read.to_mut().dialect = Some(read_text(path, host)?.into());
    }
    if let (None, Some(path)) = (&options.patterns, &options.patterns_file) {
        read.to_mut().patterns = Some(read_text(path, host)?.into());
    }
    if let (None, Some(path)) = (&options.compare, &options.compare_file) {
        read.to_mut().compare = Some(read_text(path, host)?.into());
    }
    read.dialect
        .iter()
        .chain(&read.patterns)
        .chain(&read.compare)
        .try_for_each(|text| check_size(text.len()))?;
    Ok(read)
}

pub fn check_size(bytes: usize) -> Result<(), String> {
    match bytes {
        0..=MAX_INPUT_BYTES => Ok(()),
        _ => Err(format!("the input is longer than the limit of {} MiB", MAX_INPUT_BYTES >> 20)),
    }
}

pub fn display_name(path: &str) -> &str {
    if path == "-" { STDIN_NAME } else { path }
}

pub fn read_text<'a>(path: &str, host: &'a dyn Host) -> Result<Cow<'a, str>, String> {
    let text =
        host.read(path).and_then(|text| check_size(text.len()).and(refuse_bytecode(&text)).map(|()| text));
    text.map_err(|reason| format!("cannot read `{}`: {reason}", display_name(path)))
}

/// The files of a context that hold the texts other than the program.
#[derive(Clone, Copy)]
pub struct Files {
    dialect: File,
    patterns: File,
    pub(crate) compared: File,
}

impl Files {
    pub fn add(cx: &Context, options: &Options) -> Self {
        let [_, dialect, patterns, compared] = sources(Source::new("", ""), options);
        let add = |source: Source| cx.add_file(source.name, &source.text, (1, 1));
        Self { dialect: add(dialect), patterns: add(patterns), compared: add(compared) }
    }

    /// The text that a span is in.
    pub(crate) fn input_of(self, span: Option<Span>) -> Input {
        match span {
            Some(span) if span.file == self.dialect => Input::Dialect,
            Some(span) if span.file == self.patterns => Input::Patterns,
            Some(span) if span.file == self.compared => Input::Compared,
            _ => Input::Program,
        }
    }

    /// Gives a fresh context the dialects and the patterns of the options.
    pub fn load(self, registry: &Registry, cx: &Context, options: &Options) -> Result<(), Vec<Error>> {
        let [_, dialect, patterns, _] = sources(Source::new("", ""), options);
        if options.dialect.is_some() {
            load(registry.dialect_loader, cx, self.dialect, &dialect)?;
        }
        if options.patterns.is_some() {
            load(registry.pattern_loader, cx, self.patterns, &patterns)?;
        }
        Ok(())
    }
}

fn load(loader: Option<Loader>, cx: &Context, file: File, source: &Source) -> Result<(), Vec<Error>> {
    if let Some(range) = source.undecoded() {
        let span = Span { file, start: range.start as u32, end: range.end as u32 };
        return Err(vec![error!("{}", NOT_UTF8).at(span)]);
    }
    let Some(loader) = loader else { return Err(vec![error!("this engine cannot load `{}`", source.name)]) };
    (loader.load)(cx, file, &source.text)
}

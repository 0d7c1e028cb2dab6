//! Takes one chunk of text the whole way: parse, verify, run passes, print.

use irlab_dialects::builtin::Module;
use irlab_ir::{Builder, Context, Dialect, Error, Ir, Op, Span, TypedOp, message};
use irlab_rewrite::{Observer, PassDef, Pipeline, Trace};
use irlab_syntax::{ParseOptions, Parsed, PrintOptions, render};

use crate::command::{is_mlir_pass, update_pipeline};
use crate::diagnostic::Problem;
use crate::host::NoHost;
use crate::inputs::{self, Input};
use crate::log::Log;
use crate::run::{Outcome, STDIN_NAME, check_size};
use crate::source::{Chunk, Source};
use crate::{CommandLine, Host, Options, PassInfo, PassOptionInfo, Severity, reproducer};

/// The dialects and passes that a run can use: the built-in ones, and any that are added.
///
/// [`extend`](crate::extend) has an example.
#[derive(Default)]
pub struct Engine {
    dialects: Vec<Box<dyn Fn() -> Dialect>>,
    passes: Vec<PassDef>,
}

impl Engine {
    /// Adds a dialect, which is made anew for each run. Its name must not be taken.
    pub fn with_dialect(mut self, dialect: impl Fn() -> Dialect + 'static) -> Self {
        self.dialects.push(Box::new(dialect));
        self
    }

    /// Adds a pass, which hides a built-in one of its name.
    pub fn with_pass(mut self, pass: PassDef) -> Self {
        self.passes.push(pass);
        self
    }

    /// A fresh context that knows these dialects. It is cheap, since none is loaded before it is named.
    pub fn context(&self) -> Result<Context, Error> {
        let cx = context();
        self.dialects.iter().try_for_each(|dialect| cx.register(dialect())).map(|()| cx)
    }

    /// The passes that a pipeline can name. Of two with one name, the first counts.
    pub(crate) fn known_passes(&self) -> Vec<PassDef> {
        self.passes.iter().chain(irlab_extend::PASSES).cloned().chain(irlab_passes::all().cloned()).collect()
    }

    pub(crate) fn pipeline(&self, cx: &Context, text: &str) -> Result<Pipeline, Error> {
        let known = self.known_passes();
        Pipeline::parse(cx, &known, text).map_err(|error| {
            let mut lacking: Vec<_> =
                CommandLine::read(text).steps.into_iter().map(|step| step.name).collect();
            lacking.retain(|name| known.iter().all(|pass| pass.name != name));
            // A name that is right needs no guess at what was meant.
            let error = match lacking.first() {
                Some(name) if is_mlir_pass(name) => {
                    irlab_ir::error!("`{}` is a pass of `mlir-opt`, and irlab lacks it", name)
                }
                _ => error,
            };
            match update_pipeline(&[text.into()]) {
                Some(update) => error.help(message!("{}", update.changes.join("; "))),
                None if lacking.len() > 1 => {
                    error.help(message!("irlab lacks these passes: `{}`", lacking.join("`, `")))
                }
                None => error,
            }
        })
    }

    /// Checks the dialects, and the syntax of a pipeline, the names of its passes and their options.
    pub(crate) fn check(&self, pipeline: &str) -> Result<(), String> {
        let words = |cx: &Context, error: Error| {
            let Problem { message, help, .. } = problem(cx, &error);
            help.into_iter().fold(message, |message, help| format!("{message}; {help}"))
        };
        let cx = self.context().map_err(|error| words(&context(), error))?;
        self.pipeline(&cx, pipeline).map(drop).map_err(|error| words(&cx, error))
    }
}

/// A fresh context of the built-in dialects.
pub(crate) fn context() -> Context {
    let cx = Context::default();
    irlab_dialects::all().into_iter().for_each(|dialect| _ = cx.register(dialect));
    cx
}

/// A context for one chunk, with the user's definitions, and the pipeline.
pub(crate) fn prepare(engine: &Engine, options: &Options) -> (Context, Result<Pipeline, Vec<Error>>) {
    let cx = engine.context().unwrap_or_default();
    let loaded = inputs::load(&cx, options);
    // Only the program is read leniently.
    let cx = cx.lenient(options.lenient || !options.assume_pure.is_empty());
    let pipeline = loaded.and_then(|()| engine.pipeline(&cx, &options.pipeline).map_err(|error| vec![error]));
    (cx, pipeline)
}

/// The engine must have passed its [check](Engine::check).
pub(crate) fn process(engine: &Engine, chunk: &Chunk, options: &Options, host: &dyn Host) -> Outcome {
    let (mut log, mut remarks) = (Log::new(options, host), Remarks::default());
    let (cx, pipeline) = prepare(engine, options);
    let result = pipeline
        .and_then(|pipeline| transform(engine, &cx, pipeline, chunk, options, &mut log, &mut remarks));
    let result = result.and_then(|(mut builder, root)| {
        let output = if options.print_llvm_ir {
            irlab_passes::to_llvm_ir(&mut builder, root).map(|exported| {
                remarks.diagnostics.extend(exported.remark);
                exported.text
            })
        } else {
            irlab_syntax::print(&builder.finish(), root, &print_options(options)).map_err(|error| vec![error])
        };
        log.lap("Output");
        output
    });
    let output = result.map_err(|errors| remarks.diagnostics.extend(errors)).ok();
    crate::mend::settle_fixes(engine, &cx, chunk, options, &mut remarks.diagnostics[..remarks.of_parser]);
    let mut problems: Vec<_> =
        remarks.diagnostics.iter().map(|diagnostic| problem(&cx, diagnostic)).collect();
    for problem in &mut problems[..remarks.of_parser] {
        problem.is_excuse = cx.is_lenient() && problem.severity != Severity::Error;
    }
    let foreign_dialects = remarks.foreign_dialects;
    Outcome { output, problems, log: log.finish(), foreign_dialects, chunks: Vec::new() }
}

/// What looks like a slip in patterns that load.
pub(crate) fn pattern_warnings(engine: &Engine, program: &str, options: &Options) -> Vec<Problem> {
    let Some(patterns) = &options.patterns else { return Vec::new() };
    let (cx, Ok(_)) = prepare(engine, options) else { return Vec::new() };
    let warnings = irlab_extend::pattern_warnings(&cx, &Source::new("", patterns).text, program);
    warnings.iter().map(|warning| problem(&cx, warning)).collect()
}

/// Names in order, each with a count. They are few, and a `BTreeMap` would add to the download.
pub(crate) type Census = Vec<(String, usize)>;

/// How many ops of each kind that a lowering may consume the result has, unless the run fails.
pub(crate) fn census(source: &str, options: &Options) -> Option<Census> {
    check_size(source.len()).ok()?;
    let (source, silent, mut counts) = (Source::new(STDIN_NAME, source), Options::default(), Census::new());
    let engine = Engine::default();
    for chunk in source.chunks(options) {
        let (cx, pipeline) = prepare(&engine, options);
        let log = &mut Log::new(&silent, &NoHost);
        let (ir, root) =
            transform(&engine, &cx, pipeline.ok()?, &chunk, options, log, &mut Remarks::default()).ok()?;
        let kinds = root.pre_order(&ir).flat_map(|op| crate::lowering::kinds_of(&ir, op));
        for kind in kinds {
            match counts.binary_search_by_key(&kind, |(known, _)| known) {
                Ok(at) => counts[at].1 += 1,
                Err(at) => counts.insert(at, (kind.into(), 1)),
            }
        }
    }
    Some(counts)
}

/// What there is to say of a chunk, even if it is valid.
#[derive(Default)]
pub(crate) struct Remarks {
    diagnostics: Vec<Error>,
    /// How many of the first diagnostics are the parser's.
    of_parser: usize,
    foreign_dialects: Vec<String>,
}

fn transform<'c>(
    engine: &Engine,
    cx: &'c Context,
    pipeline: Pipeline,
    chunk: &Chunk<'c>,
    options: &Options,
    log: &mut Log,
    remarks: &mut Remarks,
) -> Result<(Builder<'c>, Op), Vec<Error>> {
    let (mut builder, root) = read(cx, chunk, options, log, remarks)?;
    let run = |builder: &mut Builder| run_passes(engine, builder, root, pipeline, options, log);
    if options.trace_rewrites {
        let (result, trace) = builder.listening(Trace::default(), run);
        log.write(&trace.unwrap_or_default().listing(&builder));
        result?;
    } else {
        run(&mut builder)?;
    }
    Ok((builder, root))
}

/// Parses and verifies.
pub(crate) fn read<'c>(
    cx: &'c Context,
    chunk: &Chunk<'c>,
    options: &Options,
    log: &mut Log,
    remarks: &mut Remarks,
) -> Result<(Builder<'c>, Op), Vec<Error>> {
    let file = cx.add_file(chunk.name, chunk.text, (chunk.line as u32, chunk.column as u32));
    let Parsed { builder, root, diagnostics, foreign_dialects, .. } =
        irlab_syntax::parse(cx, file, chunk.text, &parse_options(cx, options));
    *remarks = Remarks { of_parser: diagnostics.len(), diagnostics, foreign_dialects };
    log.lap("Parser");
    let root = root.ok_or_else(Vec::new)?;
    verify(&builder, root)?;
    log.lap("Verifier");
    Ok((builder, root))
}

fn verify(ir: &Ir, root: Op) -> Result<(), Vec<Error>> {
    Some(irlab_ir::verify(ir, root)).filter(|errors| !errors.is_empty()).map_or(Ok(()), Err)
}

pub(crate) fn run_passes(
    engine: &Engine,
    builder: &mut Builder,
    root: Op,
    pipeline: Pipeline,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<(), Vec<Error>> {
    let (cx, revision) = (builder.cx(), builder.revision());
    let carried = options.run_reproducer.then(|| reproducer::take_pipeline(cx)).flatten();
    let carried = carried.map(|text| engine.pipeline(cx, &text)).transpose().map_err(|error| vec![error])?;
    for mut pipeline in carried.into_iter().chain([pipeline]) {
        pipeline.verify_each = options.verify_each;
        pipeline.run(builder, root, observer)?;
    }
    // Custom syntax may rely on the verifier, so the printer never sees IR that has not passed it.
    if options.verify_each || builder.revision() == revision { Ok(()) } else { verify(builder, root) }
}

pub(crate) fn parse_options(cx: &Context, options: &Options) -> ParseOptions {
    let mut parse = ParseOptions::default();
    parse.allow_unregistered = options.allow_unregistered_dialect;
    parse.assume_pure.clone_from(&options.assume_pure);
    parse.keep_names = options.keep_names;
    parse.implicit_root = cx.registered_op(Module::NAME).filter(|_| !options.no_implicit_module);
    parse
}

pub(crate) fn print_options(options: &Options) -> PrintOptions {
    let mut print = PrintOptions::default();
    print.generic = options.print_generic;
    print.locations = options.print_debuginfo;
    print.local_scope = options.print_local_scope;
    print.elide_elements_above = options.elide_elements_above;
    print
}

fn problem(cx: &Context, diagnostic: &irlab_ir::Diagnostic) -> Problem {
    Problem {
        severity: match diagnostic.severity {
            irlab_ir::Severity::Error => Severity::Error,
            irlab_ir::Severity::Warning => Severity::Warning,
            irlab_ir::Severity::Remark => Severity::Remark,
        },
        message: render(cx, &diagnostic.message),
        input: Input::of(diagnostic.span),
        range: diagnostic.span.map(Span::range),
        notes: diagnostic
            .notes
            .iter()
            .map(|(note, span)| (render(cx, note), Input::of(*span), span.map(Span::range)))
            .collect(),
        fix: diagnostic.fix.clone(),
        is_excuse: false,
        help: diagnostic.help.as_ref().map(|help| render(cx, help)),
    }
}

pub(crate) fn passes() -> Vec<PassInfo> {
    let option = |def: &irlab_rewrite::OptionDef| PassOptionInfo {
        name: def.name.into(),
        summary: def.summary.into(),
        default: def.default.into(),
    };
    let pass = |def: &PassDef| PassInfo {
        name: def.name.into(),
        summary: def.summary.into(),
        options: def.options.iter().map(option).collect(),
    };
    irlab_extend::PASSES.iter().chain(irlab_passes::all()).map(pass).collect()
}

pub(crate) fn dialects() -> Vec<String> {
    context().dialects().map(|dialect| dialect.name.to_string()).collect()
}

//! Takes one chunk of text the whole way: parse, verify, run passes, print.

use std::rc::Rc;

use irlab_ir::{Builder, Context, Error, Ir, Op, error};
use irlab_rewrite::{Observer, Pipeline, Trace};
use irlab_run::{Limits, Program, Purpose};
use irlab_syntax::{Parsed, Skips};

use crate::diagnostic::Problem;
use crate::inputs::Files;
use crate::log::Log;
use crate::pipeline::{lacking, outline};
use crate::run::Outcome;
use crate::source::{Chunk, Source};
use crate::{Host, NoHost, Options, Registry, Severity, execute, meaning, mend, reproducer, roundtrip};

pub(crate) type Fallible<T = ()> = Result<T, Vec<Error>>;

/// A context for one chunk, with the user's definitions.
pub struct Prepared {
    pub cx: Context,
    pub(crate) files: Files,
    /// Or what is wrong with it, or with those definitions.
    pub pipeline: Fallible<Pipeline>,
}

/// Gives each chunk of a run a context of its own, since reading one changes what the next would find there.
pub(crate) struct Contexts<'a> {
    pub registry: &'a Registry,
    pub options: &'a Options,
    /// The one that has shown the options to be valid.
    first: Option<Prepared>,
}

impl<'a> Contexts<'a> {
    /// Fails if the options are wrong in a way that has no place in any text.
    pub fn new(registry: &'a Registry, options: &'a Options) -> Result<Self, String> {
        let first = prepare(registry, options);
        // To check the meaning, the pipeline is rewritten first.
        if first.pipeline.is_err() || options.check_meaning {
            registry.check(options)?;
        }
        Ok(Self { registry, options, first: Some(first) })
    }

    pub fn fresh(&mut self) -> Prepared {
        self.first.take().unwrap_or_else(|| prepare(self.registry, self.options))
    }
}

/// What there is to say of a chunk, even if it is valid.
#[derive(Default)]
pub struct Remarks {
    pub(crate) diagnostics: Vec<Error>,
    /// How many of the first diagnostics are the parser's.
    of_parser: usize,
    foreign_dialects: Vec<String>,
    /// What the parser was told to pass over.
    pub(crate) skips: Skips,
}

impl Remarks {
    pub(crate) fn of_parser(diagnostics: Vec<Error>, foreign_dialects: Vec<String>) -> Self {
        Self { of_parser: diagnostics.len(), diagnostics, foreign_dialects, ..Self::default() }
    }

    pub(crate) fn into_outcome(
        self,
        contexts: &Contexts,
        cx: &Context,
        files: Files,
        chunk: &Chunk,
        result: Fallible<String>,
    ) -> Outcome {
        let Self { mut diagnostics, of_parser, foreign_dialects, skips } = self;
        let output = result.map_err(|errors| diagnostics.extend(errors)).ok();
        mend::settle_fixes(contexts, cx, chunk.text, &skips, &mut diagnostics[..of_parser]);
        let mut problems =
            Vec::from_iter(diagnostics.iter().map(|diagnostic| Problem::new(cx, files, diagnostic)));
        for problem in &mut problems[..of_parser] {
            problem.is_excuse = cx.is_lenient() && problem.severity != Severity::Error;
        }
        Outcome { output, problems, foreign_dialects, ..Outcome::default() }
    }
}

pub fn prepare(registry: &Registry, options: &Options) -> Prepared {
    let (cx, registered) = match registry.context() {
        Ok(cx) => (cx, Ok(())),
        Err(error) => (Context::default(), Err(vec![error])),
    };
    let files = Files::add(&cx, options);
    let loaded = registered.and_then(|()| files.load(registry, &cx, options));
    // Only the program is read leniently.
    let cx = cx.lenient(options.lenient || !options.assume_pure.is_empty());
    // A pass that has anchors of its own is done before the next starts, so that each is compared once.
    let text = if options.check_meaning {
        let steps = outline::steps(&options.pipeline).into_iter().map(|step| step.text);
        outline::join(&Vec::from_iter(steps), ",")
    } else {
        options.pipeline.clone()
    };
    let pipeline = loaded.and_then(|()| registry.pipeline(&cx, &text).map_err(|error| vec![error]));
    Prepared { cx, files, pipeline }
}

pub(crate) fn process(contexts: &mut Contexts, chunk: &Chunk, host: &dyn Host) -> Outcome {
    let registry = contexts.registry;
    let options = contexts.options;
    let mut log = Log::new(options, host);
    let mut remarks = Remarks::default();
    let Prepared { cx, files, pipeline } = contexts.fresh();
    let result = pipeline.and_then(|pipeline| {
        let (mut builder, root) = read(registry, &cx, chunk, options, &mut log, &mut remarks)?;
        if options.verify_roundtrip {
            roundtrip::verify(registry, &builder, root, options)?;
        }
        if options.dump_pipeline {
            log.write(&pipeline.dump(root.name(&builder), lacking::mlir_anchor));
        }
        remarks.diagnostics.extend(compare(registry, &builder, root, files, options)?);
        let first = options.run.as_ref().map(|name| (name, compile(&builder, root)));
        let verdict = transform(registry, &mut builder, root, pipeline, options, &mut log);
        remarks.diagnostics.extend(builder.take_remarks());
        remarks.diagnostics.extend(verdict?);
        let output = match first {
            Some((name, first)) => {
                let mut limits = Limits::default();
                limits.steps = options.max_steps.map_or(limits.steps, |steps| steps.min(i64::MAX as u64));
                let finished =
                    execute::call(&cx, &compile(&builder, root), &first, name, &options.args, limits);
                let (printed, diagnostics) = execute::report(finished);
                remarks.diagnostics.extend(diagnostics);
                Ok(printed)
            }
            None => write(registry, builder, root, options, &mut remarks),
        };
        log.lap(if options.run.is_some() { "Run" } else { "Output" });
        output
    });
    Outcome { log: log.finish(), ..remarks.into_outcome(contexts, &cx, files, chunk, result) }
}

/// Looks at the IR that the passes make of a chunk, unless they fail.
pub fn inspect(
    registry: &Registry,
    chunk: &Chunk,
    options: &Options,
    look: impl FnOnce(&Ir, Op),
) -> Fallible {
    let Prepared { cx, pipeline, .. } = prepare(registry, options);
    let silent = Options::default();
    let log = &mut Log::new(&silent, &NoHost);
    let pipeline = pipeline?;
    let (mut builder, root) = read(registry, &cx, chunk, options, log, &mut Remarks::default())?;
    run_passes(registry, &mut builder, root, pipeline, options, log)?;
    look(&builder, root);
    Ok(())
}

/// What looks like a slip in patterns that load.
pub(crate) fn pattern_warnings(registry: &Registry, program: &str, options: &Options) -> Vec<Problem> {
    let (Some(patterns), Some(loader)) = (&options.patterns, registry.pattern_loader) else {
        return Vec::new();
    };
    let Prepared { cx, files, pipeline: Ok(_) } = prepare(registry, options) else { return Vec::new() };
    let warnings = (loader.warnings)(&cx, &Source::new("", patterns).text, program);
    warnings.iter().map(|warning| Problem::new(&cx, files, warning)).collect()
}

/// Runs the passes. If it checks their meaning, it gives the remark on that.
fn transform(
    registry: &Registry,
    builder: &mut Builder,
    root: Op,
    pipeline: Pipeline,
    options: &Options,
    log: &mut Log,
) -> Fallible<Option<Error>> {
    let run = |builder: &mut Builder| run_passes(registry, builder, root, pipeline, options, log);
    if !options.trace_rewrites && !options.check_meaning {
        run(builder)?;
        return Ok(None);
    }
    let (result, trace) = builder.listening(Trace::default(), run);
    let trace = trace.unwrap_or_default();
    if options.trace_rewrites {
        log.write(&trace.listing(builder));
    }
    result?;
    if !options.check_meaning {
        return Ok(None);
    }
    let remark = meaning::check_passes(builder, root, &trace).map_err(|error| vec![error])?;
    log.lap("Check of meaning");
    Ok(Some(remark))
}

/// The remark on the program to compare with, if there is one.
fn compare(
    registry: &Registry,
    ir: &Ir,
    root: Op,
    files: Files,
    options: &Options,
) -> Fallible<Option<Error>> {
    let Some(text) = &options.compare else { return Ok(None) };
    let later =
        meaning::read_program(registry, ir.cx(), files.compared, &Source::new("", text).text, options)?;
    let name = options.compare_file.as_deref().unwrap_or("compare");
    meaning::check_pair(ir, root, &later, name).map(Some).map_err(|error| vec![error])
}

fn compile(ir: &Ir, root: Op) -> Rc<Program> {
    Program::compile(ir, root, Purpose::Run { watched: None })
}

/// Parses and verifies.
pub fn read<'c>(
    registry: &Registry,
    cx: &'c Context,
    chunk: &Chunk<'c>,
    options: &Options,
    log: &mut Log,
    remarks: &mut Remarks,
) -> Fallible<(Builder<'c>, Op)> {
    let Parsed { builder, root, diagnostics, foreign_dialects, .. } =
        irlab_syntax::parse(cx, chunk.add_to(cx), chunk.text, &registry.parse_options(cx, options));
    *remarks = Remarks::of_parser(diagnostics, foreign_dialects);
    log.lap("Parser");
    let root = root.ok_or_else(Vec::new)?;
    verify(&builder, root)?;
    log.lap("Verifier");
    Ok((builder, root))
}

pub(crate) fn verify(ir: &Ir, root: Op) -> Fallible {
    let errors = irlab_ir::verify(ir, root);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

pub fn run_passes(
    registry: &Registry,
    builder: &mut Builder,
    root: Op,
    pipeline: Pipeline,
    options: &Options,
    observer: &mut dyn Observer,
) -> Fallible {
    let revision = builder.revision();
    let mut pipelines = vec![pipeline];
    if options.run_reproducer
        && let Some(text) = reproducer::take_pipeline(builder.cx())
    {
        pipelines.insert(0, registry.pipeline(builder.cx(), &text).map_err(|error| vec![error])?);
    }
    for mut pipeline in pipelines {
        pipeline.verify_each = options.verify_each;
        pipeline.run(builder, root, observer)?;
    }
    // Custom syntax may rely on the verifier, so the printer never sees IR that has not passed it.
    if options.verify_each || builder.revision() == revision { Ok(()) } else { verify(builder, root) }
}

fn write(
    registry: &Registry,
    mut builder: Builder,
    root: Op,
    options: &Options,
    remarks: &mut Remarks,
) -> Fallible<String> {
    if !options.print_llvm_ir {
        return irlab_syntax::print(&builder.finish(), root, &options.for_printer())
            .map_err(|error| vec![error]);
    }
    let Some(export) = registry.exporter else {
        return Err(vec![error!("this engine cannot print LLVM IR")]);
    };
    let exported = export(&mut builder, root, registry.pass_defs())?;
    remarks.diagnostics.extend(exported.remark);
    Ok(exported.text)
}

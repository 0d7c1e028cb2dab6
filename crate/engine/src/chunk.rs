//! Takes one chunk of text the whole way: parse, verify, run passes, print.

use irlab_ir::{Builder, Context, Error, Ir, Op, error};
use irlab_rewrite::{Observer, Pipeline, Trace};
use irlab_syntax::Parsed;

use crate::diagnostic::Problem;
use crate::inputs::Files;
use crate::log::Log;
use crate::run::Outcome;
use crate::source::{Chunk, Source};
use crate::{Host, NoHost, Options, Registry, Severity, mend, reproducer};

type Fallible<T = ()> = Result<T, Vec<Error>>;

/// A context for one chunk, with the user's definitions.
pub struct Prepared {
    pub cx: Context,
    files: Files,
    /// Or what is wrong with it, or with those definitions.
    pub pipeline: Fallible<Pipeline>,
}

/// What there is to say of a chunk, even if it is valid.
#[derive(Default)]
pub struct Remarks {
    diagnostics: Vec<Error>,
    /// How many of the first diagnostics are the parser's.
    of_parser: usize,
    foreign_dialects: Vec<String>,
}

pub fn prepare(registry: &Registry, options: &Options) -> Prepared {
    let cx = registry.context().unwrap_or_default();
    let files = Files::add(&cx, options);
    let loaded = files.load(registry, &cx, options);
    // Only the program is read leniently.
    let cx = cx.lenient(options.lenient || !options.assume_pure.is_empty());
    let pipeline =
        loaded.and_then(|()| registry.pipeline(&cx, &options.pipeline).map_err(|error| vec![error]));
    Prepared { cx, files, pipeline }
}

/// The registry must have passed its [check](Registry::check).
pub(crate) fn process(registry: &Registry, chunk: &Chunk, options: &Options, host: &dyn Host) -> Outcome {
    let mut log = Log::new(options, host);
    let mut remarks = Remarks::default();
    let Prepared { cx, files, pipeline } = prepare(registry, options);
    let result = pipeline.and_then(|pipeline| {
        let (builder, root) = transform(registry, &cx, pipeline, chunk, options, &mut log, &mut remarks)?;
        let output = write(registry, builder, root, options, &mut remarks);
        log.lap("Output");
        output
    });
    let Remarks { mut diagnostics, of_parser, foreign_dialects } = remarks;
    let output = match result {
        Ok(output) => Some(output),
        Err(errors) => {
            diagnostics.extend(errors);
            None
        }
    };
    mend::settle_fixes(registry, &cx, chunk, options, &mut diagnostics[..of_parser]);
    let mut problems =
        Vec::from_iter(diagnostics.iter().map(|diagnostic| Problem::new(&cx, files, diagnostic)));
    for problem in &mut problems[..of_parser] {
        problem.is_excuse = cx.is_lenient() && problem.severity != Severity::Error;
    }
    Outcome { output, problems, log: log.finish(), foreign_dialects, chunks: Vec::new() }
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
    let (builder, root) = transform(registry, &cx, pipeline?, chunk, options, log, &mut Remarks::default())?;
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

fn transform<'c>(
    registry: &Registry,
    cx: &'c Context,
    pipeline: Pipeline,
    chunk: &Chunk<'c>,
    options: &Options,
    log: &mut Log,
    remarks: &mut Remarks,
) -> Fallible<(Builder<'c>, Op)> {
    let (mut builder, root) = read(registry, cx, chunk, options, log, remarks)?;
    let run = |builder: &mut Builder| run_passes(registry, builder, root, pipeline, options, log);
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
pub fn read<'c>(
    registry: &Registry,
    cx: &'c Context,
    chunk: &Chunk<'c>,
    options: &Options,
    log: &mut Log,
    remarks: &mut Remarks,
) -> Fallible<(Builder<'c>, Op)> {
    let file = cx.add_file(chunk.name, chunk.text, (chunk.line as u32, chunk.column as u32));
    let Parsed { builder, root, diagnostics, foreign_dialects, .. } =
        irlab_syntax::parse(cx, file, chunk.text, &registry.parse_options(cx, options));
    *remarks = Remarks { of_parser: diagnostics.len(), diagnostics, foreign_dialects };
    log.lap("Parser");
    let root = root.ok_or_else(Vec::new)?;
    verify(&builder, root)?;
    log.lap("Verifier");
    Ok((builder, root))
}

fn verify(ir: &Ir, root: Op) -> Fallible {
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

//! The passes of a registry: what they are, how they are grouped, and which would change a program.

use irlab_engine::log::Log;
use irlab_engine::source::{Chunk, Source};
use irlab_engine::{NoHost, Options, Registry, chunk};
use irlab_rewrite::{OptionDef, OptionKind, PassDef};

/// Each pass is tried, so a longer program gets no advice.
const MAX_TRIED_BYTES: usize = 200_000;
/// A word of a pass's name that shares so many letters with a dialect's is taken for it, as `buffer` is.
const STEM: usize = 6;

/// A pass that a pipeline can name.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct PassInfo {
    /// Its name in a pipeline, which is also its flag.
    pub name: String,
    /// What it does.
    pub summary: String,
    /// The dialect that it is about, or the kind of work that it does.
    pub group: String,
    /// The options that it takes.
    pub options: Vec<PassOptionInfo>,
}

/// An option of a pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct PassOptionInfo {
    /// Its name.
    pub name: String,
    /// What it chooses.
    pub summary: String,
    /// Its value when it is not given.
    pub default: String,
    /// The values that it allows, if those can be listed.
    pub choices: Vec<String>,
    /// Whether it takes only integers.
    pub integer: bool,
}

/// The passes of a registry, by name.
pub fn passes(registry: &Registry) -> Vec<PassInfo> {
    let dialects = registry.dialect_names();
    let pass = |def: &PassDef| PassInfo {
        name: def.name.into(),
        summary: def.summary.into(),
        group: group(registry, def, &dialects).into(),
        options: def.options.iter().map(option).collect(),
    };
    registry.pass_defs().iter().map(pass).collect()
}

fn option(def: &OptionDef) -> PassOptionInfo {
    let choices = match def.kind {
        OptionKind::Switch => &["false", "true"],
        OptionKind::Choice(choices) => choices,
        OptionKind::Lacking => std::slice::from_ref(&def.default),
        _ => &[],
    };
    PassOptionInfo {
        name: def.name.into(),
        summary: def.summary.into(),
        default: def.default.into(),
        choices: choices.iter().map(|&choice| choice.into()).collect(),
        integer: matches!(def.kind, OptionKind::Integer),
    }
}

/// By MLIR's custom, a pass is named after the dialect that it works on.
fn group<'a>(registry: &Registry, pass: &PassDef, dialects: &'a [String]) -> &'a str {
    if irlab_extend::PASSES.iter().any(|own| own.name == pass.name) {
        return "Your dialects and patterns";
    }
    if crate::lowers_to_llvm(registry, pass.name) {
        return "Lowering to LLVM";
    }
    let named = |word: &str| {
        dialects
            .iter()
            .find(|dialect| dialect.get(..STEM).unwrap_or(dialect) == word.get(..STEM).unwrap_or(word))
    };
    pass.name.split('-').find_map(named).map_or("General", String::as_str)
}

/// The passes that would change what the pipeline of the options makes of a program, with no option given.
pub fn changing_passes(registry: &Registry, source: &str, options: &Options) -> Vec<String> {
    let mut names = Vec::new();
    if source.len() <= MAX_TRIED_BYTES {
        for chunk in Source::new("", source).chunks(options) {
            add_changing(registry, &chunk, options, &mut names);
        }
    }
    names
}

fn add_changing(
    registry: &Registry,
    chunk: &Chunk,
    options: &Options,
    names: &mut Vec<String>,
) -> Option<()> {
    let chunk::Prepared { cx, pipeline, .. } = chunk::prepare(registry, options);
    let silent = Options::default();
    let mut log = Log::new(&silent, &NoHost);
    let (mut builder, root) =
        chunk::read(registry, &cx, chunk, options, &mut log, &mut Default::default()).ok()?;
    chunk::run_passes(registry, &mut builder, root, pipeline.ok()?, options, &mut ()).ok()?;
    let printing = options.for_printer();
    let before = irlab_syntax::print(&builder, root, &printing).ok()?;
    for name in registry.pass_defs().iter().map(|pass| pass.name) {
        let Ok(mut pipeline) = registry.pipeline(&cx, name) else { continue };
        if names.iter().any(|known| known == name) {
            continue;
        }
        // The transaction always fails, and so takes the IR back.
        let tried = builder.transaction(name, |rw| {
            let revision = rw.revision();
            let has_run = pipeline.run(rw, root, &mut ()).is_ok() && rw.revision() != revision;
            Err::<(), _>(
                has_run && irlab_syntax::print(rw, root, &printing).is_ok_and(|after| after != before),
            )
        });
        if tried == Err(true) {
            names.push(name.into());
        }
    }
    Some(())
}

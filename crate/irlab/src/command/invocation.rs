//! What the arguments of `irlab-opt` ask for, once they are read and held against each other.

use irlab_engine::pipeline::lacking::{is_lacking_flag, is_mlir_pass, mlir_passes};
use irlab_engine::pipeline::outline;
use irlab_engine::pipeline::renamed::update_pipeline;

use super::flags::{Argument, FLAGS, arguments};
use crate::{Engine, Options};

#[derive(Default)]
pub(super) struct Invocation {
    pub options: Options,
    pub files: Vec<String>,
    pub output: Option<String>,
    pub help: bool,
    pub version: bool,
    pub list_passes: bool,
    pub show_dialects: bool,
    pub check_docs: bool,
    /// The prefix of the checks to write.
    pub write_checks: Option<String>,
    /// The command that must go on succeeding, or the empty one.
    pub reduce: Option<String>,
}

impl Invocation {
    pub fn parse(engine: &Engine, words: &[String]) -> Result<Self, String> {
        let is_pass = |name: &str| engine.pass(name).is_some();
        let mut call = Self::default();
        let mut passes = Vec::new();
        // A manual is checked as its live examples run, unless flags say otherwise.
        if words.iter().any(|word| word.trim_start_matches('-') == "check-docs") {
            call.options.lenient = true;
            call.options.keep_names = true;
        }
        for argument in arguments(words) {
            match argument {
                Argument::File(file) => call.files.push(file.into()),
                Argument::Flag(flag, value) => flag.apply(&mut call, value)?,
                Argument::Pass(name, options) if is_pass(name) => {
                    passes.push(outline::with_options(name, options))
                }
                Argument::Pass(name, _) => return Err(unknown_flag(engine, name)),
            }
        }
        let options = &mut *call.options;
        if options.pipeline.is_empty() {
            options.pipeline = passes.join(",");
        } else if let Some(pass) = passes.first() {
            return Err(format!("`--pass-pipeline` cannot be used with pass flags: move `{pass}` into it"));
        }
        if options.run.is_none() && !options.args.is_empty() {
            return Err("`--args` needs `--run`, or `--run=NAME`".into());
        }
        if options.run.is_some() && options.print_llvm_ir {
            return Err("`--run` prints no IR, so it cannot be used with `--mlir-to-llvmir`".into());
        }
        let mut logged = options.print_ir_before.iter().chain(&options.print_ir_after);
        if let Some(name) = logged.find(|name| !is_pass(name)) {
            return Err(format!(
                "the IR cannot be logged at `{name}`, which is not a pass of irlab; see `--list-passes`"
            ));
        }
        if call.write_checks.is_some() && (call.reduce.is_some() || !options.file_check.is_empty()) {
            return Err("`--write-checks` cannot be used with `--reduce` or `--file-check`".into());
        }
        engine.check(options)?;
        Ok(call)
    }
}

fn unknown_flag(engine: &Engine, name: &str) -> String {
    if is_mlir_pass(name) {
        return format!("`--{name}` is a pass of `mlir-opt`, and irlab lacks it; see `--list-passes`");
    }
    if is_lacking_flag(name) {
        return format!("`--{name}` is a flag of `mlir-opt`, and irlab lacks it; see `--help`");
    }
    if let Some(update) = update_pipeline(&[name.into()]) {
        let mut text = format!("MLIR no longer has `--{name}`: {}", update.changes.join("; "));
        for pass in update.steps.iter().filter(|step| is_mlir_pass(step) && engine.pass(step).is_none()) {
            text += &format!("; irlab lacks `{pass}`");
        }
        return text;
    }
    let own = FLAGS.iter().map(|flag| flag.name).chain(engine.pass_defs().iter().map(|pass| pass.name));
    // A part of a name, such as `print-op-generic`, is as good as a slip of one letter.
    let distance = |known: &str| {
        if name.len() > 4 && known.contains(name) { 1 } else { strsim::osa_distance(name, known) }
    };
    let candidates =
        own.map(|known| (known, "")).chain(mlir_passes().map(|known| (known, ", and irlab lacks it")));
    let nearest = candidates.filter(|(known, _)| known.len() > 1).min_by_key(|(known, _)| distance(known));
    match nearest.filter(|(known, _)| distance(known) <= name.len().div_ceil(3)) {
        Some((known, remark)) => {
            format!("unknown flag or pass `--{name}`; the nearest known name is `--{known}`{remark}")
        }
        None => format!("unknown flag or pass `--{name}`; see `--help`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Invocation, String> {
        Invocation::parse(&Engine::default(), &line.split('|').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn reads_every_spelling() {
        let call =
            parse("-cse|--canonicalize=top-down=false|-o|out|--verify-each=0|-split-input-file|-|--|-x")
                .unwrap();
        assert_eq!(call.options.pipeline, "cse,canonicalize{top-down=false}");
        assert_eq!(call.output.as_deref(), Some("out"));
        assert_eq!(call.files, ["-", "-x"]);
        assert_eq!(call.options.split_marker.as_deref(), Some("// -----"));
        assert!(!call.options.verify_each);
    }

    #[test]
    fn says_what_is_wrong() {
        for (line, wanted) in [
            ("--canonicalise", "nearest known name is `--canonicalize`"),
            ("--print-op-generic", "nearest known name is `--mlir-print-op-generic`"),
            ("--mlir-print-ir-after=replace-type,sce", "at `sce`, which is not a pass"),
            ("--gpu-kernel-outlining", "is a pass of `mlir-opt`, and irlab lacks it"),
            ("--gpu-kernel-outlinig", "`--gpu-kernel-outlining`, and irlab lacks it"),
            ("--pass-pipeline=builtin.module(convert-math-to-spirv)", "and irlab lacks it"),
            ("--x86-sse2avx", "is a flag of `mlir-opt`, and irlab lacks it"),
            ("--print-pipeline-passes", "is a flag of `mlir-opt`, and irlab lacks it"),
            ("--emit-bytecode", "is a flag of `mlir-opt`, and irlab lacks it"),
            ("--fold-memref-subview-ops", "`fold-memref-alias-ops`"),
            ("--nothing-like-any-name", "`--nothing-like-any-name`; see `--help`"),
            ("-o", "`-o` needs a value"),
            ("--keep-names=yes", "takes `true` or `false`, not `yes`"),
            ("--mlir-elide-elementsattrs-if-larger=-1", "takes a whole number"),
            ("--pass-pipeline=cse", "wrapped in the op"),
            ("--cse|--pass-pipeline=builtin.module(cse)", "move `cse` into it"),
        ] {
            let error = parse(line).err().unwrap();
            assert!(error.contains(wanted), "{line}: {error}");
        }
    }

    #[test]
    fn the_command_says_what_has_changed() {
        let refusal = |flag: &str| parse(flag).err().unwrap();
        assert!(refusal("--convert-std-to-llvm").ends_with("`convert-cf-to-llvm`, `convert-func-to-llvm`"));
        assert!(refusal("--convert-linalg-to-llvm").ends_with("is gone"));
        assert!(refusal("--canonicalize=region-simplify=false").ends_with("now `region-simplify=disabled`"));
        assert!(
            refusal("--pass-pipeline=builtin.module(tile,cse,fuse)")
                .ends_with("lacks these passes: `tile`, `fuse`")
        );
    }
}

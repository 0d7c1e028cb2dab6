//! `irlab-opt`, but for its input and output.

mod blocks;
mod check_docs;
mod flags;
mod help;
mod invocation;
mod pasted;
mod response;
pub mod setup;
mod shell;

pub use pasted::{CommandLine, Step};

use irlab_engine::inputs::{display_name, read_text};

use crate::{Engine, Host, Options, Progress};
use invocation::Invocation;

/// What a shell must do to end a command.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exit {
    /// Whether the exit status is 0 rather than 1.
    pub success: bool,
    /// The text for standard error.
    pub errors: String,
    /// The text for `file` if there is one, and else for standard output.
    pub output: String,
    /// The file to replace. A failed command never names one.
    pub file: Option<String>,
}

impl Engine {
    /// Like [`command`](crate::command()), with this engine's dialects and passes.
    pub fn command(&self, arguments: &[String], host: &dyn Host) -> Exit {
        let call = response::expand(arguments, host).and_then(|words| Invocation::parse(self, &words));
        let outcome = call.and_then(|call| execute(self, call, host));
        outcome.unwrap_or_else(|message| Exit {
            errors: format!("irlab-opt: error: {message}\n"),
            ..Exit::default()
        })
    }

    /// The options that these flags of `irlab-opt` stand for, or what is wrong with them.
    pub fn options(&self, flags: &[String]) -> Result<Options, String> {
        Invocation::parse(self, flags).map(|call| call.options)
    }
}

fn execute(engine: &Engine, call: Invocation, host: &dyn Host) -> Result<Exit, String> {
    let output = if call.help {
        help::help(engine)
    } else if call.version {
        format!("irlab-opt {}, for the textual format of MLIR 22\n", env!("CARGO_PKG_VERSION"))
    } else if call.list_passes {
        help::pass_list(engine)
    } else if call.show_dialects {
        format!("Available Dialects: {}\n", engine.dialect_names().join(","))
    } else if call.check_docs {
        return check_documents(engine, &call, host);
    } else {
        return optimize(engine, call, host);
    };
    Ok(Exit { success: true, output, ..Exit::default() })
}

fn optimize(engine: &Engine, call: Invocation, host: &dyn Host) -> Result<Exit, String> {
    let path = match &call.files[..] {
        [] => "-",
        [path] => path,
        [first, second, ..] => {
            return Err(format!("there can be one input, but `{first}` and `{second}` are given"));
        }
    };
    let source = read_text(path, host)?;
    if let Some(command) = &call.reduce {
        return reduce(
            engine,
            &source,
            &call,
            Some(command.as_str()).filter(|command| !command.is_empty()),
            host,
        );
    }
    let mut report = engine.run_file(display_name(path), &source, &call.options, host);
    if let Some(prefix) = &call.write_checks {
        let output = report.output.filter(|_| report.success);
        report.output = output.map(|output| irlab_explore::write_checks(&source, &output, prefix));
    }
    let mut errors = report.log;
    errors.extend(report.diagnostics.into_iter().map(|diagnostic| diagnostic.rendered));
    let output = report.output.filter(|_| report.success || call.output.is_none()).unwrap_or_default();
    Ok(Exit { success: report.success, errors, output, file: call.output.filter(|_| report.success) })
}

fn reduce(
    engine: &Engine,
    source: &str,
    call: &Invocation,
    command: Option<&str>,
    host: &dyn Host,
) -> Result<Exit, String> {
    let Progress { mut program, steps, size, tries } =
        irlab_explore::reduce::reduce(engine, source, &call.options, command, host)?;
    if command.is_none() && !call.options.pipeline.is_empty() {
        program.insert_str(
            0,
            &format!("// --pass-pipeline='builtin.module({})'\n", steps.join(",").replace('\n', " ")),
        );
    }
    let errors = format!("irlab-opt: reduced to {size}, in {tries} tries\n");
    Ok(Exit { success: true, errors, output: program, file: call.output.clone() })
}

pub(crate) fn is_flag(name: &str) -> bool {
    flags::FLAGS.iter().any(|flag| flag.name == name)
}

fn check_documents(engine: &Engine, call: &Invocation, host: &dyn Host) -> Result<Exit, String> {
    if call.files.is_empty() {
        return Err("`--check-docs` needs at least one file of Markdown or reStructuredText".into());
    }
    let mut count = 0;
    let mut errors = String::new();
    for path in &call.files {
        count +=
            check_docs::check(engine, display_name(path), &read_text(path, host)?, call, host, &mut errors);
    }
    if count == 0 && errors.is_empty() {
        return Err("these files have no `mlir` block to check".into());
    }
    Ok(Exit {
        success: errors.is_empty(),
        errors,
        output: format!("Examples checked: {count}\n"),
        file: None,
    })
}

//! `irlab-opt`, but for its input and output.

mod check_docs;
mod flags;
mod help;
mod lacking;
mod pasted;
pub(crate) mod pipeline;
mod renamed;
mod shell;

pub(crate) use lacking::is_mlir_pass;
pub use pasted::{CommandLine, Step};
pub use renamed::{Update, update_pipeline};

use std::borrow::Cow;

use crate::run::{STDIN_NAME, check_size};
use crate::source::refuse_bytecode;
use crate::{Host, dialects, run_file};
use flags::Invocation;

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

/// Does what `irlab-opt` does with these arguments.
pub fn command(arguments: &[String], host: &dyn Host) -> Exit {
    Invocation::parse(arguments).and_then(|call| execute(call, host)).unwrap_or_else(|message| Exit {
        errors: format!("irlab-opt: error: {message}\n"),
        ..Exit::default()
    })
}

fn execute(call: Invocation, host: &dyn Host) -> Result<Exit, String> {
    let output = if call.help {
        help::help()
    } else if call.version {
        format!("irlab-opt {}, for the textual format of MLIR 22\n", env!("CARGO_PKG_VERSION"))
    } else if call.list_passes {
        help::pass_list()
    } else if call.show_dialects {
        format!("Available Dialects: {}\n", dialects().join(","))
    } else if call.check_docs {
        return check_documents(&call, host);
    } else {
        return optimize(call, host);
    };
    Ok(Exit { success: true, output, ..Exit::default() })
}

fn optimize(call: Invocation, host: &dyn Host) -> Result<Exit, String> {
    let path = match &call.files[..] {
        [] => "-",
        [path] => path,
        [first, second, ..] => {
            return Err(format!("there can be one input, but `{first}` and `{second}` are given"));
        }
    };
    let report = run_file(display_name(path), &read_text(path, host)?, &call.options, host);
    let mut errors = report.log;
    errors.extend(report.diagnostics.into_iter().map(|diagnostic| diagnostic.rendered));
    let output = report.output.filter(|_| report.success || call.output.is_none()).unwrap_or_default();
    Ok(Exit { success: report.success, errors, output, file: call.output.filter(|_| report.success) })
}

fn check_documents(call: &Invocation, host: &dyn Host) -> Result<Exit, String> {
    if call.files.is_empty() {
        return Err("`--check-docs` needs at least one Markdown file".into());
    }
    let (mut count, mut errors) = (0, String::new());
    for path in &call.files {
        count += check_docs::check(display_name(path), &read_text(path, host)?, call, host, &mut errors);
    }
    Ok(Exit {
        success: errors.is_empty(),
        errors,
        output: format!("Examples checked: {count}\n"),
        file: None,
    })
}

fn display_name(path: &str) -> &str {
    if path == "-" { STDIN_NAME } else { path }
}

pub(crate) fn read_text<'a>(path: &str, host: &'a dyn Host) -> Result<Cow<'a, str>, String> {
    let text =
        host.read(path).and_then(|text| check_size(text.len()).and(refuse_bytecode(&text)).map(|()| text));
    text.map_err(|reason| format!("cannot read `{}`: {reason}", display_name(path)))
}

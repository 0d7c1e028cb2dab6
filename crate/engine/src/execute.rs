//! Runs a function of a program, with arguments that are given as text.

use std::rc::Rc;

use irlab_ir::{Attr, Context, Error, Result, error};
use irlab_run::{Finished, Limits, Program, show};
use irlab_syntax::{Reader, Token, render};

use crate::source::Source;

/// Calls a function, whose name may have its `@`. The arguments follow the signature that it has in `first`.
pub fn call(
    cx: &Context,
    program: &Rc<Program>,
    first: &Program,
    name: &str,
    arguments: &str,
    limits: Limits,
) -> Finished {
    match read_arguments(cx, &Source::new("", arguments).text) {
        Ok(arguments) => {
            irlab_run::call(cx, program, first, name.trim().trim_start_matches('@'), &arguments, limits)
        }
        Err(error) => {
            let error = error!("cannot read the arguments: {}", render(cx, &error.message));
            let help = irlab_ir::message!(
                "write attributes with commas, as in `1, 2.5, dense<[1, 2]> : tensor<2xi8>`"
            );
            Finished { error: Some(error.help(help)), ..Finished::default() }
        }
    }
}

pub fn read_arguments(cx: &Context, text: &str) -> Result<Vec<Attr>> {
    let mut reader = Reader::new(cx, cx.add_file("arguments", text, (1, 1)), text, true);
    let mut arguments = Vec::new();
    while reader.token() != Token::End {
        arguments.push(reader.attr()?);
        if reader.token() != Token::End {
            reader.expect(",")?;
        }
    }
    Ok(arguments)
}

/// What the program printed and then each result on a line, and all that there is to say of the run.
pub(crate) fn report(
    Finished { mut printed, results, buffers, error, mut warnings, .. }: Finished,
) -> (String, Vec<Error>) {
    if !results.is_empty() && !printed.is_empty() && !printed.ends_with('\n') {
        printed.push('\n');
    }
    printed.extend(results.iter().map(|(value, form)| show(value, form) + "\n"));
    for (position, contents, form) in buffers {
        let remark = error!("argument #{} now holds {}", position, show(&contents, &form)).into_remark();
        warnings.push(remark);
    }
    warnings.extend(error);
    (printed, warnings)
}

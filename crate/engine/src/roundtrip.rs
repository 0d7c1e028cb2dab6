//! `--verify-roundtrip`: the IR must read back from its generic form as it was.

use irlab_ir::{Error, Ir, Op, error, message};
use irlab_syntax::{PrintOptions, render};

use crate::{Options, Registry, chunk};

pub(crate) fn verify(registry: &Registry, ir: &Ir, root: Op, options: &Options) -> Result<(), Vec<Error>> {
    let refuse = |why: String| {
        vec![error!("the IR does not survive a round trip through its text").note(None, message!("{}", why))]
    };
    let first = generic_form(ir, root)?;
    let cx = chunk::prepare(registry, options).cx;
    let file = cx.add_file("", &first, (1, 1));
    let parsed = irlab_syntax::parse(&cx, file, &first, &registry.parse_options(&cx, options));
    let Some(again) = parsed.root else {
        return Err(refuse(
            parsed.diagnostics.first().map(|cause| render(&cx, &cause.message)).unwrap_or_default(),
        ));
    };
    let second = generic_form(&parsed.builder, again)?;
    if first == second {
        return Ok(());
    }
    let (before, after) = first.lines().zip(second.lines()).find(|(a, b)| a != b).unwrap_or_default();
    Err(refuse(format!("`{}` comes back as `{}`", before.trim(), after.trim())))
}

fn generic_form(ir: &Ir, root: Op) -> Result<String, Vec<Error>> {
    let mut options = PrintOptions::default();
    options.generic = true;
    options.locations = true;
    irlab_syntax::print(ir, root, &options).map_err(|error| vec![error])
}

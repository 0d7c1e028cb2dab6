//! `transform-interpreter`, and the pass that erases a schedule afterwards.

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use crate::handles::{Item, Payload, Replacements};
use crate::interpreter::{Apply, Failure, Interpreter};
use crate::ops::NamedSequence;
use crate::{TARGET_TAG, WITH_NAMED_SEQUENCE};

const ENTRY_POINT: OptionDef =
    OptionDef::new("entry-point", OptionKind::Text, "__transform_main", "The named sequence to start with.");
const ROOT_TAG: OptionDef = OptionDef::new(
    "debug-payload-root-tag",
    OptionKind::Text,
    "",
    "Give the entry point the op with this `transform.target_tag`, rather than the module.",
);
const BINDINGS: OptionDef = OptionDef::new(
    "debug-bind-trailing-args",
    OptionKind::Text,
    "",
    "What its other arguments hold: the ops of a name, `^name` for their results, or `#1;2` for integers.",
);
const NO_CHECKS: OptionDef =
    OptionDef::switch("disable-expensive-checks", "Has no effect: irlab always checks for stale handles.");

pub const INTERPRETER: PassDef =
    PassDef::new("transform-interpreter", "Carry out the schedule that the program holds.", prepare)
        .titled("InterpreterPass")
        .with_options(&[BINDINGS, ROOT_TAG, NO_CHECKS, ENTRY_POINT])
        .carrying_out(NamedSequence::NAME);

pub const ERASE_SCHEDULE: PassDef = PassDef::new(
    "test-transform-dialect-erase-schedule",
    "Erase all ops of the transform dialect.",
    |_, _| {
        Ok(Box::new(|rw, root, _| {
            let is_transform = |op: &Op| op.is::<NamedSequence>(rw) || op.interface::<Apply>(rw).is_some();
            for op in root.pre_order(rw).skip(1).filter(is_transform).collect::<Vec<_>>() {
                if op.is_alive(rw) {
                    rw.erase(op);
                }
            }
            Ok(())
        }))
    },
)
.titled("TestTransformDialectEraseSchedulePass")
.lowering(&["transform"], &[]);

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let passes = options.known_passes.to_vec();
    let entry_point = options.text(ENTRY_POINT.name).to_owned();
    let tag = options.text(ROOT_TAG.name).to_owned();
    let bindings: Vec<String> = options.list(BINDINGS.name).map(String::from).collect();
    Ok(Box::new(move |rw, module, _| {
        let root = if tag.is_empty() { module } else { find_tagged(rw, module, &tag)? };
        let sequence = find_entry_point(rw, module, &entry_point)?;
        let mut arguments = vec![vec![Item::Op(root)]];
        for binding in &bindings {
            arguments.push(bound_by(rw, root, binding)?);
        }
        let Some(block) = sequence.body(rw).entry(rw) else {
            bail!(at sequence.span(rw), "the entry point has no body")
        };
        let wanted = block.argument_slice(rw).len();
        ensure!(wanted > 0, at sequence.span(rw), "the entry point must take a handle to the payload");
        ensure!(wanted == arguments.len(), at sequence.span(rw), "the entry point expects {}, but {} were provided to the interpreter", count(wanted - 1, "extra value binding"), bindings.len());
        for (argument, payload) in block.arguments(rw).into_iter().zip(&arguments) {
            let fits =
                payload.iter().all(|item| Some(item.sort()) == crate::types::sort_of(rw, argument.ty(rw)));
            ensure!(fits, at argument.loc(rw).span(rw), "wrong kind of value provided for this argument, which is a {}", argument.ty(rw));
        }
        let run = |rw: &mut Rewriter| Interpreter::new(&passes, root).run_block(rw, block, arguments, false);
        let (outcome, _) = rw.listening(Replacements::default(), run);
        outcome.map(drop).map_err(Failure::into_error)
    }))
}

fn find_entry_point(ir: &Ir, module: Op, name: &str) -> Result<NamedSequence> {
    let mut sequences = module.pre_order(ir).filter_map(|op| op.cast::<NamedSequence>(ir));
    sequences.find(|sequence| sequence.sym_name(ir) == ir.name(name)).ok_or_else(|| {
        let help = message!(
            "write `transform.named_sequence @{}` in a module with the attribute `{}`",
            name,
            WITH_NAMED_SEQUENCE
        );
        error!("could not find a nested named sequence with name: {}", name).help(help)
    })
}

fn find_tagged(ir: &Ir, module: Op, tag: &str) -> Result<Op> {
    let is_tagged =
        |op: &Op| op.attribute(ir, TARGET_TAG).and_then(|own| own.string(ir)) == Some(ir.name(tag));
    match module.pre_order(ir).filter(is_tagged).take(2).collect::<Vec<_>>()[..] {
        [] => bail!("could not find the operation with {}=\"{}\"", TARGET_TAG, tag),
        [op] => Ok(op),
        [_, second, ..] => {
            bail!(at second.span(ir), "this is a repeated operation with the target tag \"{}\"", tag)
        }
    }
}

fn bound_by(ir: &Ir, root: Op, binding: &str) -> Result<Payload> {
    let named = |name: &str| Vec::from_iter(root.post_order(ir).filter(|op| op.name(ir) == name));
    if let Some(numbers) = binding.strip_prefix('#') {
        let number = |text: &str| {
            text.parse()
                .map(|number| Item::number(ir, number))
                .map_err(|_| error!("could not parse `{}` as an integer", text))
        };
        return numbers.split(';').map(number).collect();
    }
    Ok(match binding.strip_prefix('^') {
        Some(name) => named(name).into_iter().flat_map(|op| op.results(ir)).map(Item::Value).collect(),
        None => named(binding).into_iter().map(Item::Op).collect(),
    })
}

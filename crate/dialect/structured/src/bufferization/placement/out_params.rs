//! `buffer-results-to-out-params`

use irlab_kit::prelude::*;
use irlab_kit::stack::{Repetition, repetition};
use irlab_rewrite::{OptionDef, PassDef, PassOptions, Runner};

use super::signature::{Callee, call_again, changeable_functions, dictionaries, set_dictionaries};
use crate::bufferization::buffers::{buffer_type, cast};
use crate::memref::{self, Alloc, Layout};

pub const PASS: PassDef = PassDef::new(
    "buffer-results-to-out-params",
    "Have the caller allocate each buffer that a function returns, and pass it as an argument.",
    prepare,
)
.titled("BufferResultsToOutParamsPass")
.with_options(&[
    OptionDef::switch("add-result-attr", "Mark the new arguments with `bufferize.result`."),
    OptionDef::switch("hoist-dynamic-allocs", "The same for a buffer whose dynamic sizes are arguments."),
    OptionDef::switch("hoist-static-allocs", "Use the argument in place of a new buffer of static shape."),
    OptionDef::switch("modify-public-functions", "Change public functions too."),
]);

#[derive(Clone, Copy)]
struct Settings {
    marks: bool,
    hoists_dynamic: bool,
    hoists_static: bool,
}

/// A result that becomes an argument.
struct Output {
    index: usize,
    ty: Type,
    /// The positions of the arguments that are its dynamic sizes, if those are known.
    sizes: Option<List<usize>>,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let settings = Settings {
        marks: options.switch("add-result-attr"),
        hoists_dynamic: options.switch("hoist-dynamic-allocs"),
        hoists_static: options.switch("hoist-static-allocs"),
    };
    let includes_public = options.switch("modify-public-functions");
    Ok(Box::new(move |rw, root, _| {
        // All bodies come first, so that the buffers made for calls are not hoisted in turn.
        let mut changed = Vec::new();
        for callee in changeable_functions(rw, root, includes_public) {
            let outputs = outputs_of(rw, &callee).map_err(|error| error.at(callee.function.span(rw)))?;
            if !outputs.is_empty() {
                changed.push((callee, outputs));
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        rw.transaction("results-to-arguments", |rw| {
            for (callee, outputs) in &mut changed {
                change_function(rw, callee, outputs, settings);
            }
            for (callee, outputs) in &changed {
                for &call in &callee.calls {
                    change_call(rw, call, outputs).map_err(|why| error!("{}", &*why.0).at(call.span(rw)))?;
                }
            }
            Ok(())
        })
    }))
}

fn outputs_of(ir: &Ir, callee: &Callee) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    for (index, &ty) in callee.function.function_type(ir).results.iter().enumerate() {
        let Some(memref) = ty.get::<MemRefType>(ir.cx()) else { continue };
        let takes_any =
            Layout::of(ir, memref).is_some_and(|layout| layout.numbers().all(|number| number == DYNAMIC));
        ensure!(
            takes_any || memref::is_identity(ir, memref),
            "cannot create out param for result with unsupported layout, as in {}",
            ty
        );
        let sizes = (!memref.shape.contains(&DYNAMIC)).then(List::new);
        outputs.push(Output { index, ty, sizes });
    }
    Ok(outputs)
}

fn kept_results(count: usize, outputs: &[Output]) -> Vec<bool> {
    let mut is_kept = vec![true; count];
    for output in outputs {
        is_kept[output.index] = false;
    }
    is_kept
}

fn change_function(rw: &mut Rewriter, callee: &Callee, outputs: &mut [Output], settings: Settings) {
    let function = callee.function;
    let Some(entry) = function.body(rw).entry(rw) else { return };
    let count = function.function_type(rw).results.len();
    let of_results = dictionaries(rw, function.op(), "res_attrs", count);
    let mut of_arguments = dictionaries(rw, function.op(), "arg_attrs", entry.argument_slice(rw).len());
    for output in outputs.iter_mut() {
        let argument = rw.add_argument(entry, output.ty, function.loc(rw));
        of_arguments.push(if settings.marks {
            marked(rw, of_results[output.index])
        } else {
            of_results[output.index]
        });
        if let Some((allocation, sizes)) = hoistable(rw, callee, output.index, settings) {
            output.sizes = Some(sizes);
            rw.replace_op(allocation.op(), &[argument]);
            continue;
        }
        for &end in &callee.returns {
            rw.focus(end);
            rw.create(memref::Copy::of([end.operand(rw, output.index), argument]));
        }
    }
    set_dictionaries(rw, function.op(), "arg_attrs", &of_arguments);
    callee.keep_results(rw, &kept_results(count, outputs));
}

fn marked(cx: &Context, dictionary: Attr) -> Attr {
    let mark = cx.name("bufferize.result");
    let old = dictionary.get::<DictionaryAttr>(cx).into_iter().flat_map(|old| old.entries.iter().copied());
    cx.dictionary(old.filter(|&(name, _)| name != mark).chain([(mark, UnitAttr {}.intern(cx))]).collect())
}

/// The allocation that the caller can make instead, with the positions of the arguments that are its sizes.
fn hoistable(ir: &Ir, callee: &Callee, index: usize, settings: Settings) -> Option<(Alloc, List<usize>)> {
    // With several returns, one could copy into the argument while it still serves as another result.
    let [end] = callee.returns[..] else { return None };
    let allocation: Alloc = end.operand(ir, index).producer(ir)?;
    let sizes = allocation.sizes(ir);
    let is_wanted = if sizes.is_empty() { settings.hoists_static } else { settings.hoists_dynamic };
    if !is_wanted
        || !allocation.symbols(ir).is_empty()
        || repetition(ir, allocation.op()) != Repetition::AtMostOnce
    {
        return None;
    }
    let entry = callee.function.body(ir).entry(ir);
    let position =
        |size: &Value| (size.defining_op(ir).is_none() && size.block(ir) == entry).then(|| size.position(ir));
    Some((allocation, sizes.iter().map(position).collect::<Option<_>>()?))
}

fn change_call(rw: &mut Rewriter, call: Op, outputs: &[Output]) -> Matched {
    rw.focus(call);
    let mut buffers = List::new();
    for output in outputs {
        let positions =
            output.sizes.as_ref().or_miss("cannot create out param for dynamically shaped result")?;
        let sizes: List<Value> = positions.iter().map(|&position| call.operand(rw, position)).collect();
        let plain = buffer_type(rw, output.ty, None, memref::memory_space(rw, output.ty))?;
        let buffer = rw.value(Alloc::draft().sizes(&sizes).result(plain));
        buffers.push(cast(rw, buffer, output.ty)?);
    }
    let is_kept = kept_results(call.results(rw).len(), outputs);
    let mut kept = call_again(rw, call, &buffers, &is_kept).results(rw);
    let mut buffers = buffers.into_iter();
    rw.replace(
        call,
        is_kept.into_iter().filter_map(|is_kept| if is_kept { kept.next() } else { buffers.next() }),
    )
}

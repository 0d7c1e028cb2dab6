//! Runs one function for what it prints and gives.

use std::collections::BTreeMap;
use std::rc::Rc;

use irlab_ir::number::{Float, Reading};
use irlab_ir::{Attr, Context, Error, Span, count, ensure, error, message};

use crate::cost::{Costs, Meter};
use crate::memory::split;
use crate::show::type_text;
use crate::{Datum, Fallible, Form, Forms, Limits, Literal, Machine, MemRef, Program, Storage};

/// What came of a run. A memref is given by its elements.
#[derive(Default)]
pub struct Finished {
    pub printed: String,
    /// None after an error.
    pub results: Vec<(Datum, Form)>,
    /// The position and the final elements of each argument that is a memref.
    pub buffers: Vec<(usize, Datum, Form)>,
    /// What the watched value held last, if it was reached.
    pub watched: Option<(Datum, Form)>,
    pub error: Option<Error>,
    /// One for each op whose buffers are never freed.
    pub warnings: Vec<Error>,
    /// If they were counted, and the function returned.
    pub costs: Option<Costs>,
}

/// Calls the function of this name. Its arguments and results follow the signature that it has in `first`, which
/// may be the program before some lowering.
pub fn call(
    cx: &Context,
    program: &Rc<Program>,
    first: &Program,
    name: &str,
    arguments: &[Attr],
    limits: Limits,
) -> Finished {
    let mut machine = Machine::new(program, limits);
    let mut finished = Finished::default();
    finished.error = call_on(&mut machine, cx, first, name, arguments, None, &mut finished).err();
    finished.watched = machine.watched.take().zip(program.watched_form.clone());
    finished.printed = machine.output;
    if let Some(span) = program.seeded {
        let remark = error!(
            "constants whose elements are elided, such as this one, are run with seeded random values"
        )
        .into_remark();
        finished.warnings.push(remark.at(span));
    }
    finished
}

/// What a call costs with a cache of so many bytes, unless it fails. The program must be compiled to be counted.
pub fn costs_of_call(
    cx: &Context,
    program: &Rc<Program>,
    first: &Program,
    name: &str,
    arguments: &[Attr],
    limits: Limits,
    cache_bytes: u64,
) -> Option<Costs> {
    let mut finished = Finished::default();
    call_on(&mut Machine::new(program, limits), cx, first, name, arguments, Some(cache_bytes), &mut finished)
        .ok()?;
    finished.costs
}

fn call_on(
    m: &mut Machine,
    cx: &Context,
    first: &Program,
    name: &str,
    arguments: &[Attr],
    cache_bytes: Option<u64>,
    finished: &mut Finished,
) -> irlab_ir::Result {
    let program = Rc::clone(&m.program);
    let Some((symbol, function)) = program.functions().find(|(_, function)| function.name == name) else {
        let names = Vec::from_iter(program.function_names().take(8));
        let error = error!("there is no function `@{}` with a body to run", name);
        return Err(if names.is_empty() {
            error
        } else {
            error.help(message!("name one, as in `--run={}`", names.join("` or `--run=")))
        });
    };
    let declared = first.find(name).and_then(|symbol| first.function(symbol)).unwrap_or(function);
    if let Some(position) = declared.inputs.iter().position(|form| *form.element() == Form::Opaque) {
        let error =
            error!("`@{}` cannot be called, since no value can be written for argument #{}", name, position);
        let help =
            message!("lower its type to a built-in one, or call it from a function that makes the value");
        return Err(error.at(function.span).help(help));
    }
    ensure!(
        arguments.len() == declared.inputs.len(),
        at function.span,
        "`@{}` takes {}, but is given {}",
        name,
        count(declared.inputs.len(), "argument"),
        arguments.len()
    );
    let mut values = Vec::new();
    for (position, (&attr, form)) in arguments.iter().zip(&declared.inputs).enumerate() {
        let value = argument(m, cx, attr, form).ok_or_else(|| {
            error!(
                "argument #{} of `@{}` must be of type `{}`, and {} is not",
                position,
                name,
                type_text(form, None),
                attr
            )
            .at(function.span)
        })?;
        values.push(value.map_err(|stop| stop.to_error().at(function.span))?);
    }
    let mut run = || -> Fallible {
        let passed = m.convert_all(values.clone(), &declared.inputs, &function.inputs)?;
        m.memory.meter = cache_bytes.map(|bytes| Box::new(Meter::new(bytes).into()));
        let given = m.call(symbol, passed)?;
        finished.costs = m.memory.meter.take().map(|meter| meter.borrow().costs);
        finished.warnings = leaks(m, &given);
        let results = m.convert_all(given, &function.outputs, &declared.outputs)?;
        for (result, form) in results.iter().zip(&declared.outputs) {
            finished.results.push((m.snapshot(result, form)?, form.clone()));
        }
        for (position, (value, form)) in values.iter().zip(&declared.inputs).enumerate() {
            if let Form::MemRef(_) = form {
                finished.buffers.push((position, m.snapshot(value, form)?, form.clone()));
            }
        }
        Ok(())
    };
    run().map_err(|stop| stop.to_error().at(function.span))
}

/// `None` if the attribute does not fit. A number may leave out its type, and elements may have any shaped one.
fn argument(m: &mut Machine, cx: &Context, attr: Attr, form: &Form) -> Option<Fallible<Datum>> {
    let given = attr.ty(cx).map(|ty| Forms::new(cx).of(ty));
    let literal_form = match (form, &given) {
        (Form::Int(width, _), Some(Form::Int(..))) => {
            let int = attr.int(cx)?;
            let fits = |reading| int.resize(*width, reading).resize(int.width(), reading) == *int;
            if !fits(Reading::Signed) && !fits(Reading::Unsigned) {
                return None;
            }
            form.clone()
        }
        (Form::Float(format), Some(Form::Int(..))) => {
            let float = Float::from_int(*format, attr.int(cx)?, Reading::Signed);
            return Some(Ok(float.value.into()));
        }
        (Form::Float(_), Some(Form::Float(_))) => form.clone(),
        (Form::Complex(_) | Form::Record(_) | Form::Repeated(..), None) => form.clone(),
        (Form::Vector(..) | Form::Tensor(..) | Form::MemRef(_), Some(given)) => {
            let shape =
                given.shape().filter(|shape| form.admits(shape) && given.element() == form.element())?;
            Form::Tensor(Some(shape.into()), Rc::new(form.element().clone()))
        }
        _ => return None,
    };
    let value = Literal::new(cx, attr, &literal_form).ok()?.value(m);
    Some(match form {
        Form::MemRef(memref) => value
            .and_then(|value| Ok(m.buffer_of(Storage::Foreign, memref, &value, &MemRef::default())?.into())),
        _ => value,
    })
}

/// The buffers that the results hold are the caller's to free.
fn leaks(m: &Machine, results: &[Datum]) -> Vec<Error> {
    let mut returned = Vec::new();
    let mut pending = Vec::from_iter(results);
    while let Some(value) = pending.pop() {
        match value {
            Datum::MemRef(memref) => returned.push(split(memref.allocated).0),
            Datum::Bits(address) => returned.push(split(*address).0),
            Datum::Elements(fields) if fields.items.len() <= 16 => pending.extend(&fields.items),
            _ => {}
        }
    }
    let mut by_place = BTreeMap::<Option<u32>, (Option<Span>, usize, u64)>::new();
    for (_, bytes, span) in m.memory.alive_on_heap().filter(|(number, ..)| !returned.contains(number)) {
        let (_, buffers, total) = by_place.entry(span.map(|span| span.start)).or_insert((span, 0, 0));
        *buffers += 1;
        *total += bytes;
    }
    let warn = |(span, buffers, bytes): (Option<Span>, usize, u64)| {
        let warning = match buffers {
            1 => error!("this buffer of {} is never freed", count(bytes as usize, "byte")),
            _ => error!("{} buffers from here, of {} bytes in all, are never freed", buffers, bytes),
        }
        .into_warning();
        warning.at(span)
    };
    by_place.into_values().map(warn).collect()
}

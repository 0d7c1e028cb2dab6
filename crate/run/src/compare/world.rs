//! What stands for the functions without a body and for the unknown ops, in a comparison.

use std::rc::Rc;

use fastrand::Rng;
use irlab_ir::{Op, Trait};
use irlab_syntax::Show;

use super::observe::Seen;
use super::source::{POINTEE_BYTES, Source};
use crate::memory::split;
use crate::show::item_text;
use crate::{Cause, Compiler, Datum, Fallible, Form, Machine, MemRef, Program, Stop, Storage, unsupported};

/// The most calls of one run.
const MAX_EVENTS: usize = 10_000;

pub(crate) struct World {
    /// Has the signatures by which calls are compared.
    pub(super) first: Rc<Program>,
    pub(super) source: Source,
    pub(super) is_later: bool,
    /// Which of the runs that the program allows this is.
    pub(super) variation: u64,
    /// The allocations that the arguments have. They are the same in every program.
    pub(super) argument_allocations: u64,
    pub(super) events: Vec<Event>,
    pub(super) is_loose: bool,
    pub(super) has_given: bool,
}

/// A call of a function without a body.
pub(super) struct Event {
    pub name: String,
    pub arguments: Vec<Seen>,
}

/// The same on every platform, unlike the hash of a length.
fn hash(seed: u64, text: &str) -> u64 {
    text.bytes().fold(seed, |hash, byte| Rng::with_seed(hash ^ u64::from(byte)).u64(..))
}

impl Machine {
    pub fn is_comparing(&self) -> bool {
        self.world.is_some()
    }

    /// What an op gives that passes may move ahead of its guard, where it would stop the run. Only in the later
    /// program of a comparison does the run go on, with poison.
    pub fn defer(&self, stop: Box<Stop>) -> Fallible<Datum> {
        let is_later = self.world.as_ref().is_some_and(|world| world.is_later);
        if is_later && stop.cause == Cause::Undefined { Ok(Datum::Poison) } else { Err(stop) }
    }

    /// Notes that the floats of this run need not be exact.
    pub fn loosen(&mut self) {
        if let Some(world) = &mut self.world {
            world.is_loose = true;
        }
    }

    /// Some bits, where the program may get any.
    pub fn any_bits(&self) -> i64 {
        self.world.as_ref().map_or(0, |world| -(world.variation as i64))
    }

    /// A value that the world makes up, with a buffer of its own if it needs one.
    fn made_up(&mut self, rng: &mut Rng, form: &Form) -> Fallible<Datum> {
        let Some(world) = &mut self.world else { return Ok(Datum::Unset) };
        world.has_given = true;
        let contents = world.source.clone().value(self, rng, form)?;
        self.materialize(&contents, form, 0)
    }

    /// An argument, from what is in it.
    pub(super) fn materialize(&mut self, contents: &Datum, form: &Form, offset: i64) -> Fallible<Datum> {
        match form {
            Form::MemRef(memref) => {
                let mut open = MemRef { offset, ..MemRef::default() };
                if offset > 0
                    && memref.layout.as_ref().is_some_and(|(strides, _)| {
                        strides.iter().all(|&stride| stride == irlab_ir::builtin::DYNAMIC)
                    })
                {
                    open.strides = crate::shapes::strides(contents.shape()?)
                        .iter()
                        .map(|stride| stride.saturating_mul(2))
                        .collect();
                }
                Ok(self.buffer_of(Storage::Foreign, memref, contents, &open)?.into())
            }
            Form::Pointer => {
                Ok(Datum::Bits(self.spill(&Form::Repeated(POINTEE_BYTES, Rc::new(Form::int(8))), contents)?))
            }
            _ => Ok(contents.clone()),
        }
    }

    /// What a global holds that is defined elsewhere.
    pub(crate) fn foreign_contents(&mut self, name: &str, form: &Form) -> Fallible<Datum> {
        match &self.world {
            Some(world) if form.width().is_some() || matches!(form, Form::Tensor(..)) => {
                self.made_up(&mut Rng::with_seed(hash(world.source.seed, name)), form)
            }
            _ => unsupported(format!("uses `@{name}`, which is defined elsewhere")),
        }
    }

    /// What can be seen of a value from outside.
    pub(super) fn see(&mut self, label: String, value: &Datum, form: &Form) -> Fallible<Seen> {
        let value = self.snapshot(value, form)?;
        Ok(Seen { label, value: self.without_addresses(value, form), form: form.clone() })
    }

    /// A pass may move any buffer but those of the arguments, so all other addresses look alike.
    fn without_addresses(&self, mut value: Datum, form: &Form) -> Datum {
        let known = self.world.as_ref().map_or(0, |world| world.argument_allocations);
        if let (Form::Pointer, &Datum::Bits(address)) = (form, &value)
            && split(address).0 > known
            && self.memory.storage(address).is_some()
        {
            return Datum::Bits(1);
        }
        if let Form::Record(record) = form
            && let Ok(fields) = value.elements_mut()
        {
            for (field, (_, form)) in fields.items.iter_mut().zip(&record.fields) {
                *field = self.without_addresses(field.take(), form);
            }
        }
        value
    }

    pub(crate) fn call_foreign(
        &mut self,
        name: &str,
        arguments: Vec<Datum>,
        inputs: &[Form],
        outputs: &[Form],
    ) -> Fallible<Vec<Datum>> {
        let Some(world) = &self.world else {
            return unsupported(format!("calls `@{name}`, which has no body, and which irlab does not know"));
        };
        let first = Rc::clone(&world.first);
        let declared = |name: &str| first.find(name).and_then(|symbol| first.function(symbol));
        if declared(name).is_none() && name.contains("_mlir_ciface_") {
            return unsupported("calls a function through its interface for C");
        }
        match declared(name).filter(|function| {
            function.inputs.len() <= inputs.len()
                && (function.inputs != inputs || function.outputs != outputs)
        }) {
            // More arguments than there are parameters may also be those of a variadic function.
            Some(function) if !inputs.starts_with(&function.inputs) || function.outputs != outputs => {
                let arguments = self.convert_all(arguments, inputs, &function.inputs)?;
                let results =
                    self.note_call(&format!("@{name}"), &arguments, &function.inputs, &function.outputs)?;
                self.convert_all(results, &function.outputs, outputs)
            }
            _ => self.note_call(&format!("@{name}"), &arguments, inputs, outputs),
        }
    }

    /// Its results follow from its place among the calls. Both programs must make the same ones.
    fn note_call(
        &mut self,
        name: &str,
        arguments: &[Datum],
        inputs: &[Form],
        outputs: &[Form],
    ) -> Fallible<Vec<Datum>> {
        let mut seen = Vec::new();
        for (position, (argument, form)) in arguments.iter().zip(inputs).enumerate() {
            seen.push(self.see(format!("argument #{position}"), argument, form)?);
        }
        self.spend(20)?;
        let Some(world) = &mut self.world else { return Ok(Vec::new()) };
        if world.events.len() == MAX_EVENTS {
            return Err(Stop::new(Cause::Limit, format!("is past the limit of {MAX_EVENTS} calls")));
        }
        world.events.push(Event { name: name.into(), arguments: seen });
        let mut rng = Rng::with_seed(hash(world.source.seed << 20 | world.events.len() as u64, name));
        outputs.iter().map(|form| self.made_up(&mut rng, form)).collect()
    }

    /// The results of an op without effects follow from its operands.
    fn compute_unknown(
        &mut self,
        name: &str,
        operands: &[Datum],
        inputs: &[Form],
        outputs: &[Form],
    ) -> Fallible<Vec<Datum>> {
        let text = String::from_iter(
            operands.iter().zip(inputs).map(|(operand, form)| item_text(operand, form) + ";"),
        );
        if text.contains("poison") || text.contains("unset") {
            return outputs.iter().map(|form| self.poison(form)).collect();
        }
        self.spend(text.len() as i64)?;
        let seed = self.world.as_ref().map_or(0, |world| world.source.seed);
        let mut rng = Rng::with_seed(hash(hash(seed, name), &text));
        outputs.iter().map(|form| self.made_up(&mut rng, form)).collect()
    }
}

impl Compiler<'_, '_, '_> {
    /// An op that no dialect defines is like a call of a function without a body.
    pub(crate) fn unknown_op(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        let mut name = op.name(ir).to_owned();
        let is_pure = op.has(ir, Trait::NoMemoryEffect);
        if is_pure {
            name.extend(
                op.properties(ir)
                    .iter()
                    .copied()
                    .flatten()
                    .chain(op.dictionary(ir))
                    .filter_map(|attr| attr.show(ir).ok()),
            );
        }
        let inputs = Vec::from_iter(op.operand_slice(ir).iter().map(|&operand| self.form(operand)));
        let outputs = Vec::from_iter(op.results(ir).map(|result| self.form(result)));
        self.apply_all(op, move |m, operands| {
            let results = if is_pure {
                m.compute_unknown(&name, operands, &inputs, &outputs)
            } else {
                m.note_call(&name, operands, &inputs, &outputs)
            };
            Ok(results?.into())
        })
    }
}

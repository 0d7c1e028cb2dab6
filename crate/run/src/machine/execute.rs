//! Goes through the instructions of functions, with a frame for each call.

use std::rc::Rc;

use super::{DATUM_BYTES, Frame};
use crate::compiler::{CallSite, Callee, Instruction};
use crate::datum::Charge;
use crate::program::Function;
use crate::{Cause, Datum, Fallible, Machine, Program, Stop, Storage, library, undefined};

/// How many of the calls that led to a stop are listed.
const MAX_NOTED_CALLS: usize = 10;

impl Machine {
    /// Runs the function that is the symbol of this number.
    pub(crate) fn call(&mut self, function: usize, arguments: Vec<Datum>) -> Fallible<Vec<Datum>> {
        let program = Rc::clone(&self.program);
        let outer_slots = std::mem::take(&mut self.slots);
        let outer_frames = std::mem::take(&mut self.frames);
        let outer_site = self.site;
        let result = self.execute(&program, function, arguments).map_err(|stop| self.place(stop));
        self.slots = outer_slots;
        self.frames = outer_frames;
        self.site = outer_site;
        result
    }

    fn enter<'p>(&mut self, program: &'p Program, symbol: usize, mut arguments: Vec<Datum>) -> &'p Function {
        let function = program.symbols[symbol].code();
        self.entered[symbol] = true;
        arguments.resize(function.slots, Datum::Poison);
        self.slots = arguments;
        function
    }

    fn execute(
        &mut self,
        program: &Program,
        mut symbol: usize,
        arguments: Vec<Datum>,
    ) -> Fallible<Vec<Datum>> {
        let mut function = self.enter(program, symbol, arguments);
        let mut position = 0;
        loop {
            let (site, instruction) = &function.code[position];
            self.site = *site;
            self.spend(1)?;
            position = match instruction {
                Instruction::Do(action) => {
                    action(self)?;
                    position + 1
                }
                Instruction::Jump(target) => function.labels[target.0],
                Instruction::Branch(choose, targets) => function.labels[targets[choose(self)?].0],
                Instruction::Call(call) => {
                    let Some((callee, arguments)) = self.begin_call(program, call)? else {
                        position += 1;
                        continue;
                    };
                    self.push_frame(symbol, position)?;
                    symbol = callee;
                    function = self.enter(program, symbol, arguments);
                    0
                }
                Instruction::Return(sources) => {
                    let results = Vec::from_iter(sources.iter().map(|&source| self.fetch(source)));
                    // What the outermost function has on its stack stays, so that its results can be read.
                    let Some(frame) = self.frames.pop() else { return Ok(results) };
                    self.unwind(frame.stack_depth);
                    self.slots = frame.slots;
                    symbol = frame.function;
                    function = program.symbols[symbol].code();
                    if let (_, Instruction::Call(call)) = &function.code[frame.position] {
                        self.end_call(call, results);
                    }
                    frame.position + 1
                }
            };
        }
    }

    /// The function to enter, with its arguments. `None` if that has no body, and the call is done.
    fn begin_call(&mut self, program: &Program, call: &CallSite) -> Fallible<Option<(usize, Vec<Datum>)>> {
        let symbol = match call.callee {
            Callee::Direct(symbol) => symbol,
            Callee::Indirect(slot) => match self.memory.storage(self[slot].address()?) {
                Some(Storage::Function(symbol)) => symbol,
                _ => return undefined("calls what is no function"),
            },
        };
        let mut arguments = Vec::from_iter(call.arguments.iter().map(|&source| self.fetch(source)));
        let Some(function) = program.function(symbol) else { return undefined("calls what is no function") };
        if !function.has_body() {
            let results = library::call(self, &function.name, arguments, &call.inputs, &call.outputs)?;
            self.end_call(call, results);
            return Ok(None);
        }
        if matches!(call.callee, Callee::Indirect(_))
            && (function.inputs != call.inputs || function.outputs != call.outputs)
        {
            return undefined(format!("calls `@{}` with another type than its own", function.name));
        }
        arguments.truncate(function.inputs.len());
        Ok(Some((symbol, arguments)))
    }

    fn end_call(&mut self, call: &CallSite, results: Vec<Datum>) {
        for (&slot, result) in call.results.iter().zip(results) {
            self[slot] = result;
        }
    }

    fn push_frame(&mut self, function: usize, position: usize) -> Fallible {
        if self.frames.len() == self.limits.depth {
            return Err(Stop::new(
                Cause::Limit,
                format!("is past the limit of {} nested calls", self.limits.depth),
            ));
        }
        let bytes = self.slots.len() as u64 * DATUM_BYTES;
        self.memory.check_room(bytes)?;
        self.frames.push(Frame {
            function,
            position,
            slots: std::mem::take(&mut self.slots),
            stack_depth: self.memory.stack_depth(),
            _charge: Charge::new(&self.memory.used, bytes),
        });
        Ok(())
    }

    /// Adds the op that was running, and the calls that led there.
    fn place(&self, mut stop: Box<Stop>) -> Box<Stop> {
        let sites = &self.program.sites;
        if stop.op.is_none() {
            stop.op = sites.get(self.site as usize).map(|(name, span)| (name.to_string(), *span));
        }
        for frame in self.frames.iter().rev().take(MAX_NOTED_CALLS) {
            let caller = self.program.symbols[frame.function].code();
            let (_, span) = sites[caller.code[frame.position].0 as usize];
            stop = stop.note(format!("called from here, in `@{}`", caller.name), span);
        }
        stop
    }
}

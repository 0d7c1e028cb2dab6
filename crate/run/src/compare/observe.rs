//! Runs a function on one input, and notes all that can be seen of it from outside.

use std::rc::Rc;

use super::inputs::Input;
use super::world::{Event, World};
use crate::program::Function;
use crate::{Datum, Fallible, Form, Limits, Machine, Program, Storage};

/// The memory of one run. Less than that of `--run`, since there are many.
const MEMORY_BYTES: u64 = 256 << 20;

/// A larger global is not compared.
const MAX_GLOBAL_BYTES: u64 = 1 << 16;

#[derive(PartialEq)]
pub(super) enum Role {
    Earlier,
    Later,
}

/// A function of one of the programs.
pub(super) struct Subject<'a> {
    program: &'a Rc<Program>,
    symbol: usize,
    first: &'a Rc<Program>,
    /// The same function in the first program.
    pub declared: &'a Function,
    is_later: bool,
}

pub(super) struct Seen {
    pub label: String,
    pub value: Datum,
    pub form: Form,
}

pub(super) struct Observation {
    /// The results, and then the memory that the caller can see.
    pub values: Fallible<Vec<Seen>>,
    /// How many of those are results.
    pub result_count: usize,
    pub events: Vec<Event>,
    pub printed: String,
    /// Whether MLIR leaves room in its floats.
    pub is_loose: bool,
    pub has_met_world: bool,
    pub steps: u64,
    /// The functions that ran.
    pub entered: Vec<usize>,
}

impl<'a> Subject<'a> {
    pub fn new(program: &'a Rc<Program>, first: &'a Rc<Program>, name: &str, role: Role) -> Option<Self> {
        let symbol =
            program.find(name).filter(|&symbol| program.function(symbol).is_some_and(Function::has_body))?;
        Some(Self {
            is_later: role == Role::Later,
            program,
            symbol,
            first,
            declared: first.function(first.find(name)?)?,
        })
    }

    pub fn function(&self) -> &Function {
        self.program.symbols[self.symbol].code()
    }

    pub fn observe(&self, input: &Input, steps: u64, variation: u64) -> Observation {
        let mut m = Machine::new(
            self.program,
            Limits { steps, depth: 1000, memory_bytes: MEMORY_BYTES, output_bytes: 1 << 20 },
        );
        m.memory.refuses_borrowed_writes = true;
        m.world = Some(World {
            first: Rc::clone(self.first),
            source: input.source.clone(),
            is_later: self.is_later,
            variation,
            argument_allocations: 0,
            events: Vec::new(),
            is_loose: false,
            has_given: false,
        });
        let values = self.run(&mut m, input, variation);
        let steps = m.steps();
        let entered = (0..m.entered.len()).filter(|&symbol| m.entered[symbol]).collect();
        let (events, is_loose, has_met_world) =
            m.world.map(|world| (world.events, world.is_loose, world.has_given)).unwrap_or_default();
        let result_count = self.declared.outputs.len();
        Observation {
            values,
            result_count,
            events,
            printed: m.output,
            is_loose,
            has_met_world,
            steps,
            entered,
        }
    }

    fn run(&self, m: &mut Machine, input: &Input, variation: u64) -> Fallible<Vec<Seen>> {
        let (declared, function) = (self.declared, self.function());
        let mut arguments = Vec::new();
        for (contents, form) in input.arguments.iter().zip(&declared.inputs) {
            arguments.push(m.materialize(contents, form, input.offset)?);
        }
        if let Some(world) = &mut m.world {
            world.argument_allocations = m.memory.allocation_count();
        }
        // All that the program allocates then has another address.
        for _ in 0..variation * 7 {
            m.allocate(Storage::Global, 0)?;
        }
        let passed = m.convert_all(arguments.clone(), &declared.inputs, &function.inputs)?;
        let given = m.call(self.symbol, passed)?;
        let results = m.convert_all(given, &function.outputs, &declared.outputs)?;

        let mut seen = Vec::new();
        for (position, (result, form)) in results.iter().zip(&declared.outputs).enumerate() {
            let label = if results.len() == 1 { "the result".into() } else { format!("result #{position}") };
            seen.push(m.see(label, result, form)?);
        }
        for (position, (argument, form)) in arguments.iter().zip(&declared.inputs).enumerate() {
            let label = format!("the buffer of argument #{position}");
            match form {
                Form::MemRef(_) => seen.push(m.see(label, argument, form)?),
                Form::Pointer => seen.push(bytes_at(m, label, argument.address()?)?),
                _ => {}
            }
        }
        self.see_globals(m, &mut seen)?;
        Ok(seen)
    }

    /// Each is read as the first program declares it.
    fn see_globals(&self, m: &mut Machine, seen: &mut Vec<Seen>) -> Fallible {
        for declared in (0..self.first.symbols.len()).filter_map(|symbol| self.first.global(symbol)) {
            let Some(symbol) = self.program.find(&declared.name) else { continue };
            let has_same_size =
                self.program.global(symbol).is_some_and(|global| global.form.size() == declared.form.size());
            if declared.is_constant || !has_same_size || declared.form.size() > MAX_GLOBAL_BYTES {
                continue;
            }
            // One that cannot be made was not used.
            let Ok(address) = m.address_of(symbol) else { continue };
            let contents = m.load(address, &declared.form)?;
            seen.push(m.see(format!("`@{}`", declared.name), &contents, &declared.form)?);
        }
        Ok(())
    }
}

fn bytes_at(m: &mut Machine, label: String, address: u64) -> Fallible<Seen> {
    let size = m.memory.remaining(address) as i64;
    let form = Form::Tensor(Some([size].into_iter().collect()), Rc::new(Form::int(8)));
    let value = if size == 0 { Datum::Poison } else { m.load(address, &form)? };
    Ok(Seen { label, value, form })
}

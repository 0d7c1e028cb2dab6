//! The state of one run: its slots, its memory and its limits.

mod execute;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use irlab_ir::{List, Span};

use crate::compare::World;
use crate::compiler::Source;
use crate::datum::Charge;
use crate::program::Initial;
use crate::shapes::{MAX_ELEMENTS, each_point, volume};
use crate::{Cause, Datum, Elements, Fallible, Memory, Program, Slot, Stop, Storage, undefined};

/// How many globals may wait for each other's initializers.
const MAX_INITIALIZERS: usize = 100;

/// What an element of a tensor, or a slot of a frame, counts against the memory.
const DATUM_BYTES: u64 = 16;

#[derive(Clone, Copy)]
pub struct Limits {
    /// One for each op that runs, and one for each element that it makes or copies.
    pub steps: u64,
    /// Of calls.
    pub depth: usize,
    pub memory_bytes: u64,
    pub output_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, depth: 10_000, memory_bytes: 1 << 30, output_bytes: 64 << 20 }
    }
}

pub struct Machine {
    pub(crate) program: Rc<Program>,
    pub memory: Memory,
    limits: Limits,
    /// How many steps are left.
    fuel: i64,
    slots: Vec<Datum>,
    /// The callers that wait.
    frames: Vec<Frame>,
    /// The op that is running.
    site: u32,
    /// The address of each symbol that was asked for.
    addresses: Vec<Option<u64>>,
    initializers: usize,
    /// For each function, whether it has run.
    pub(crate) entered: Vec<bool>,
    pub(crate) output: String,
    /// What the watched value held last.
    pub(crate) watched: Option<Datum>,
    /// What stands for all outside the program, in a comparison.
    pub(crate) world: Option<World>,
}

struct Frame {
    function: usize,
    /// The position of the call.
    position: usize,
    slots: Vec<Datum>,
    stack_depth: usize,
    _charge: Charge,
}

impl Index<Slot> for Machine {
    type Output = Datum;

    #[inline]
    fn index(&self, slot: Slot) -> &Datum {
        &self.slots[slot.0 as usize]
    }
}

impl IndexMut<Slot> for Machine {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Datum {
        &mut self.slots[slot.0 as usize]
    }
}

impl Machine {
    pub fn new(program: &Rc<Program>, limits: Limits) -> Self {
        Self {
            program: Rc::clone(program),
            memory: Memory::new(limits.memory_bytes),
            limits,
            fuel: limits.steps as i64,
            slots: Vec::new(),
            frames: Vec::new(),
            site: u32::MAX,
            addresses: vec![None; program.symbols.len()],
            initializers: 0,
            entered: vec![false; program.symbols.len()],
            output: String::new(),
            watched: None,
            world: None,
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        (self.limits.steps as i64 - self.fuel.max(0)) as u64
    }

    #[inline]
    pub fn spend(&mut self, steps: i64) -> Fallible {
        self.fuel = self.fuel.saturating_sub(steps);
        if self.fuel >= 0 {
            return Ok(());
        }
        Err(self.out_of_steps())
    }

    /// Stops at once if so many steps, which are sure to come, are more than are left.
    pub(crate) fn expect_steps(&mut self, steps: i64) -> Fallible {
        if steps > self.fuel { self.spend(steps) } else { Ok(()) }
    }

    #[cold]
    fn out_of_steps(&self) -> Box<Stop> {
        Stop::new(Cause::Limit, format!("is past the limit of {} steps", self.limits.steps))
    }

    /// The integers in some slots.
    #[inline]
    pub fn numbers(&self, slots: &[Slot]) -> Fallible<List<i64>> {
        slots.iter().map(|&slot| self[slot].number()).collect()
    }

    pub fn print(&mut self, text: &str) -> Fallible {
        if self.output.len() + text.len() > self.limits.output_bytes {
            return Err(Stop::new(
                Cause::Limit,
                format!("prints more than the limit of {} MiB", self.limits.output_bytes >> 20),
            ));
        }
        self.output += text;
        Ok(())
    }

    fn span(&self) -> Option<Span> {
        self.program.sites.get(self.site as usize)?.1
    }

    pub fn allocate(&mut self, storage: Storage, bytes: u64) -> Fallible<u64> {
        self.memory.check_room(bytes)?;
        self.spend(bytes as i64 / 64)?;
        self.memory.allocate(storage, bytes, self.span())
    }

    pub fn free(&mut self, address: u64) -> Fallible {
        self.memory.free(address, self.span())
    }

    /// Ends the allocations on the stack that were made since it had this depth.
    pub fn unwind(&mut self, depth: usize) {
        self.memory.unwind(depth, self.span());
    }

    /// Elements of a shape, each made from its position in row-major order.
    pub fn sequence(
        &mut self,
        shape: &[i64],
        item: &mut dyn FnMut(&mut Self, usize) -> Fallible<Datum>,
    ) -> Fallible<Datum> {
        let mut elements = self.reserve(shape)?;
        for position in 0..volume(shape) as usize {
            elements.items.push(item(self, position)?);
        }
        Ok(Datum::Elements(Rc::new(elements)))
    }

    /// Elements of a shape, each made from its indices.
    pub fn tabulate(
        &mut self,
        shape: &[i64],
        item: &mut dyn FnMut(&mut Self, &[i64]) -> Fallible<Datum>,
    ) -> Fallible<Datum> {
        let mut elements = self.reserve(shape)?;
        each_point(shape, &mut |point| {
            elements.items.push(item(self, point)?);
            Ok(())
        })?;
        Ok(Datum::Elements(Rc::new(elements)))
    }

    pub fn splat(&mut self, shape: &[i64], item: &Datum) -> Fallible<Datum> {
        self.sequence(shape, &mut |_, _| Ok(item.clone()))
    }

    /// Checks that so many elements can be made, and gives the bytes that they take.
    pub(crate) fn make_room(&mut self, count: i64) -> Fallible<u64> {
        self.spend(count)?;
        let bytes = (count as u64 + 4) * DATUM_BYTES;
        self.memory.check_room(bytes)?;
        Ok(bytes)
    }

    fn reserve(&mut self, shape: &[i64]) -> Fallible<Elements> {
        if shape.iter().any(|&size| size < 0) {
            return undefined(format!("makes a value with the sizes {shape:?}"));
        }
        let count = volume(shape);
        if count > MAX_ELEMENTS {
            return Err(Stop::new(
                Cause::Limit,
                format!("makes a value with more elements than the limit of {MAX_ELEMENTS}"),
            ));
        }
        let bytes = self.make_room(count)?;
        let charge = Some(Charge::new(&self.memory.used, bytes));
        Ok(Elements { shape: shape.into(), items: Vec::with_capacity(count as usize), _charge: charge })
    }

    /// The address of a function or of a global, which is made when it is first asked for.
    pub fn address_of(&mut self, symbol: usize) -> Fallible<u64> {
        if let Some(address) = self.addresses[symbol] {
            return Ok(address);
        }
        let program = Rc::clone(&self.program);
        let Some(global) = program.global(symbol) else {
            let address = self.allocate(Storage::Function(symbol), 0)?;
            self.addresses[symbol] = Some(address);
            return Ok(address);
        };
        let address = self.memory.allocate(Storage::Global, global.form.size(), global.span)?;
        self.addresses[symbol] = Some(address);
        let value = match &global.initial {
            Initial::Unset => return Ok(address),
            Initial::External => self.foreign_contents(&global.name, &global.form)?,
            Initial::Literal(literal) => literal.as_ref().map_err(Clone::clone)?.value(self)?,
            Initial::Computed(_) if self.initializers == MAX_INITIALIZERS => {
                return Err(Stop::new(Cause::Limit, "needs too long a chain of initializers"));
            }
            Initial::Computed(_) => {
                self.initializers += 1;
                let value = self.call(symbol, Vec::new());
                self.initializers -= 1;
                value?.pop().unwrap_or_default()
            }
        };
        self.store(address, &global.form, &value)?;
        if global.is_constant {
            self.memory.set_storage(address, Storage::Constant);
        }
        Ok(address)
    }

    pub(crate) fn fetch(&mut self, source: Source) -> Datum {
        if source.is_last_use { std::mem::take(&mut self[source.slot]) } else { self[source.slot].clone() }
    }
}

//! Allocations of bytes that know which are written.
//!
//! The upper half of an address is the number of its allocation, and the lower half the offset. Numbers are never
//! used again, so a use after free is always seen.

mod bytes;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use irlab_ir::Span;

use crate::cost::Meter;
use crate::{Cause, Fallible, Stop};
use bytes::UNSET;

/// What keeping track of an allocation costs, even once it is freed.
const OVERHEAD: u64 = 96;

/// An address in no allocation, which is what one becomes that strays too far from its own.
const LOST: u64 = 0xDEAD << 48;

/// Where an allocation lives, and what may be done with it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    /// It should be freed.
    Heap,
    /// It may be freed, and need not be: an argument, or what a function without a body gave.
    Foreign,
    /// It stands for a tensor. What a write to it does depends on how that is bufferized.
    Borrowed,
    /// It ends with its frame.
    Stack,
    Global,
    Constant,
    /// It has no bytes, and stands for the function of this number.
    Function(usize),
}

struct Allocation {
    storage: Storage,
    bytes: Vec<u8>,
    states: Vec<u8>,
    made_at: Option<Span>,
    freed_at: Option<Option<Span>>,
}

pub struct Memory {
    allocations: Vec<Allocation>,
    /// The bytes of all allocations, tensors and vectors that are alive.
    pub(crate) used: Rc<Cell<u64>>,
    limit: u64,
    /// Those on the stack, the latest last.
    stack: Vec<u64>,
    pub(crate) refuses_borrowed_writes: bool,
    /// There is one only while costs are counted.
    pub(crate) meter: Option<Box<RefCell<Meter>>>,
}

/// The number of the allocation that an address is in or near, from 1, and the offset.
#[inline]
pub(crate) fn split(address: u64) -> (u64, i64) {
    (address.wrapping_add(1 << 31) >> 32, i64::from(address as i32))
}

/// An address so many bytes further on. It never comes to be in another allocation.
#[inline]
pub(crate) fn advance(address: u64, bytes: i64) -> u64 {
    let moved = address.wrapping_add(bytes as u64);
    let (number, _) = split(address);
    if split(moved).0 == number || number == 0 { moved } else { LOST }
}

impl Memory {
    pub(crate) fn new(limit: u64) -> Self {
        Self {
            allocations: Vec::new(),
            used: Rc::default(),
            limit,
            stack: Vec::new(),
            refuses_borrowed_writes: false,
            meter: None,
        }
    }

    /// An address so many bytes further on, in the same allocation or in none.
    #[inline]
    pub fn advance(address: u64, bytes: i64) -> u64 {
        advance(address, bytes)
    }

    #[inline]
    pub(crate) fn measure(&self, count: impl FnOnce(&mut Meter)) {
        if let Some(meter) = &self.meter {
            count(&mut meter.borrow_mut());
        }
    }

    pub(crate) fn check_room(&self, bytes: u64) -> Fallible {
        if self.used.get().saturating_add(bytes) <= self.limit {
            return Ok(());
        }
        Err(Stop::new(Cause::Limit, format!("needs more memory than the limit of {} MiB", self.limit >> 20)))
    }

    /// Each byte counts twice, since another says whether it is written.
    pub(crate) fn allocate(&mut self, storage: Storage, size: u64, made_at: Option<Span>) -> Fallible<u64> {
        self.check_room(size.saturating_mul(2).saturating_add(OVERHEAD))?;
        self.used.update(|used| used + 2 * size + OVERHEAD);
        if matches!(storage, Storage::Heap | Storage::Stack) {
            self.measure(|meter| meter.costs.allocated_bytes += size);
        }
        let bytes = vec![0; size as usize];
        let states = vec![UNSET; size as usize];
        self.allocations.push(Allocation { storage, bytes, states, made_at, freed_at: None });
        let address = (self.allocations.len() as u64) << 32;
        if storage == Storage::Stack {
            self.stack.push(address);
        }
        Ok(address)
    }

    pub(crate) fn allocation_count(&self) -> u64 {
        self.allocations.len() as u64
    }

    #[inline]
    fn index(&self, address: u64) -> Option<usize> {
        let index = usize::try_from(split(address).0.checked_sub(1)?).ok()?;
        (index < self.allocations.len()).then_some(index)
    }

    pub fn storage(&self, address: u64) -> Option<Storage> {
        Some(self.allocations[self.index(address)?].storage)
    }

    pub(crate) fn set_storage(&mut self, address: u64, storage: Storage) {
        if let Some(index) = self.index(address) {
            self.allocations[index].storage = storage;
        }
    }

    /// Notes that a tensor now stands for the buffer at an address.
    pub fn lend(&mut self, address: u64) {
        if self.refuses_borrowed_writes && self.storage(address) != Some(Storage::Constant) {
            self.set_storage(address, Storage::Borrowed);
        }
    }

    /// Adds where the buffer at an address was allocated, if that is known.
    pub(crate) fn note_allocation(&self, stop: Box<Stop>, address: u64) -> Box<Stop> {
        match self.index(address).and_then(|index| self.allocations[index].made_at) {
            Some(span) => stop.note("it is allocated here", Some(span)),
            None => stop,
        }
    }

    pub(crate) fn free(&mut self, address: u64, at: Option<Span>) -> Fallible {
        let Some(index) = self.index(address) else { return Err(self.stray("frees", address)) };
        let allocation = &self.allocations[index];
        let problem = match allocation.storage {
            _ if allocation.freed_at.is_some() => "frees a buffer twice",
            _ if split(address).1 != 0 => "frees from the middle of a buffer",
            Storage::Borrowed if self.refuses_borrowed_writes => return Err(borrowed()),
            Storage::Heap | Storage::Foreign | Storage::Borrowed => {
                self.release(index, at);
                return Ok(());
            }
            Storage::Stack => "frees a buffer that is on the stack",
            Storage::Global | Storage::Constant | Storage::Function(_) => "frees a global",
        };
        Err(allocation.blame(problem.into()))
    }

    fn release(&mut self, index: usize, at: Option<Span>) {
        let allocation = &mut self.allocations[index];
        self.used.update(|used| used - 2 * allocation.bytes.len() as u64);
        allocation.bytes = Vec::new();
        allocation.states = Vec::new();
        allocation.freed_at = Some(at);
    }

    /// A mark to which the stack can be [unwound](crate::Machine::unwind).
    pub fn stack_depth(&self) -> usize {
        self.stack.len()
    }

    pub(crate) fn unwind(&mut self, depth: usize, at: Option<Span>) {
        for address in self.stack.split_off(depth.min(self.stack.len())) {
            if let Some(index) = self.index(address) {
                self.release(index, at);
            }
        }
    }

    /// Where each allocation on the heap that is still alive was made, with its number and its size.
    pub(crate) fn alive_on_heap(&self) -> impl Iterator<Item = (u64, u64, Option<Span>)> {
        let alive = (1..)
            .zip(&self.allocations)
            .filter(|(_, it)| it.storage == Storage::Heap && it.freed_at.is_none());
        alive.map(|(number, allocation)| (number, allocation.bytes.len() as u64, allocation.made_at))
    }

    /// The bytes from an address to the end of its allocation.
    pub(crate) fn remaining(&self, address: u64) -> u64 {
        let size = self.index(address).map_or(0, |index| self.allocations[index].bytes.len() as i64);
        (size - split(address).1).max(0) as u64
    }

    #[cold]
    fn stray(&self, verb: &str, address: u64) -> Box<Stop> {
        let message = match split(address) {
            (0, _) => format!("{verb} through a null pointer"),
            _ if address == LOST => format!("{verb} far out of bounds"),
            _ => format!("{verb} at {address:#x}, which is in no buffer"),
        };
        Stop::new(Cause::Undefined, message)
    }
}

fn borrowed() -> Box<Stop> {
    Stop::new(
        Cause::Unsupported,
        "changes the buffer of a tensor, and what that does depends on bufferization",
    )
}

impl Allocation {
    fn blame(&self, message: String) -> Box<Stop> {
        let mut stop = Stop::new(Cause::Undefined, message);
        if let Some(at) = self.freed_at {
            stop = stop.note(
                if self.storage == Storage::Stack { "its scope ends here" } else { "it is freed here" },
                at,
            );
        }
        if self.made_at.is_some() { stop.note("it is allocated here", self.made_at) } else { stop }
    }
}

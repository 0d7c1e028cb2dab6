//! Allocations of bytes that know which are written.
//!
//! The upper half of an address is the number of its allocation, and the lower half the offset. Numbers are never
//! used again, so a use after free is always seen.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use irlab_ir::Span;
use irlab_ir::number::Int;

use crate::{Cause, Datum, Fallible, Stop};

/// What keeping track of an allocation costs, even once it is freed.
const OVERHEAD: u64 = 96;

/// An address in no allocation, which is what one becomes that strays too far from its own.
const LOST: u64 = 0xDEAD << 48;

const UNSET: u8 = 0;
const SET: u8 = 1;
const POISON: u8 = 2;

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
    pub(crate) meter: Option<Box<std::cell::RefCell<crate::cost::Meter>>>,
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

    pub fn advance(address: u64, bytes: i64) -> u64 {
        advance(address, bytes)
    }

    #[inline]
    pub(crate) fn measure(&self, count: impl FnOnce(&mut crate::cost::Meter)) {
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

    /// The allocation that holds so many bytes from an address on, and their range in it.
    #[inline]
    fn find(&self, address: u64, size: u64, verb: &str) -> Fallible<(usize, Range<usize>)> {
        let (_, offset) = split(address);
        let Some(index) = self.index(address) else { return Err(self.stray(verb, address)) };
        let allocation = &self.allocations[index];
        if offset < 0 || size.saturating_add(offset as u64) > allocation.bytes.len() as u64 {
            return Err(allocation.refuse(verb, offset, size));
        }
        self.measure(|meter| meter.touch(address, size));
        Ok((index, offset as usize..offset as usize + size as usize))
    }

    #[inline]
    fn find_writable(&mut self, address: u64, size: u64) -> Fallible<(&mut Allocation, Range<usize>)> {
        let (index, range) = self.find(address, size, "writes")?;
        let allocation = &mut self.allocations[index];
        match allocation.storage {
            Storage::Constant => Err(allocation.blame("writes to a constant".into())),
            Storage::Borrowed if self.refuses_borrowed_writes => Err(borrowed()),
            _ => Ok((allocation, range)),
        }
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

    /// The bits of a scalar, with zeros above them.
    #[inline]
    pub(crate) fn read(&self, address: u64, width: u32) -> Fallible<Datum> {
        let (index, range) = self.find(address, width.div_ceil(8).into(), "reads")?;
        self.measure(|meter| meter.costs.loads += 1);
        let Allocation { bytes, states, .. } = &self.allocations[index];
        // The two common sizes need no loop.
        match (&bytes[range.clone()], &states[range]) {
            (&[a, b, c, d], [SET, SET, SET, SET]) => Ok(Datum::Bits(u32::from_le_bytes([a, b, c, d]).into())),
            (bytes, [SET, SET, SET, SET, SET, SET, SET, SET]) if let Ok(bytes) = bytes.try_into() => {
                Ok(Datum::Bits(u64::from_le_bytes(bytes)))
            }
            (bytes, states) => Ok(decode(bytes, states, width)),
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, address: u64, width: u32, scalar: &Datum) -> Fallible {
        self.measure(|meter| meter.costs.stores += 1);
        let (allocation, range) = self.find_writable(address, width.div_ceil(8).into())?;
        let bytes = &mut allocation.bytes[range.clone()];
        let states = &mut allocation.states[range];
        match scalar {
            Datum::Bits(bits) if width == 32 => {
                bytes.copy_from_slice(&(*bits as u32).to_le_bytes());
                states.copy_from_slice(&[SET; 4]);
            }
            Datum::Bits(bits) if width == 64 => {
                bytes.copy_from_slice(&bits.to_le_bytes());
                states.copy_from_slice(&[SET; 8]);
            }
            _ => encode(scalar, width, bytes, states),
        }
        Ok(())
    }

    /// The two ranges may overlap.
    pub(crate) fn copy(&mut self, from: u64, to: u64, size: u64) -> Fallible {
        let (index, range) = self.find(from, size, "reads")?;
        let bytes = self.allocations[index].bytes[range.clone()].to_vec();
        let states = self.allocations[index].states[range].to_vec();
        let (allocation, range) = self.find_writable(to, size)?;
        allocation.bytes[range.clone()].copy_from_slice(&bytes);
        allocation.states[range].copy_from_slice(&states);
        Ok(())
    }

    pub(crate) fn fill(&mut self, address: u64, size: u64, byte: &Datum) -> Fallible {
        let (allocation, range) = self.find_writable(address, size)?;
        let (value, state) = if let Datum::Bits(bits) = byte { (*bits as u8, SET) } else { (0, POISON) };
        allocation.bytes[range.clone()].fill(value);
        allocation.states[range].fill(state);
        Ok(())
    }
}

fn decode(bytes: &[u8], states: &[u8], width: u32) -> Datum {
    if states.contains(&POISON) {
        Datum::Poison
    } else if states.contains(&UNSET) {
        Datum::Unset
    } else if width > 64 {
        Int::from_le_bytes(width, bytes).into()
    } else {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Datum::Bits(bits & (u64::MAX >> (64 - width)))
    }
}

fn encode(scalar: &Datum, width: u32, bytes: &mut [u8], states: &mut [u8]) {
    let Some(int) = scalar.int(width) else {
        return states.fill(if matches!(scalar, Datum::Unset) { UNSET } else { POISON });
    };
    let mut encoded = Vec::new();
    int.write_le_bytes(&mut encoded);
    for (byte, new) in bytes.iter_mut().zip(encoded) {
        *byte = new;
    }
    states.fill(SET);
}

fn borrowed() -> Box<Stop> {
    Stop::new(
        Cause::Unsupported,
        "changes the buffer of a tensor, and what that does depends on bufferization",
    )
}

impl Allocation {
    #[cold]
    fn refuse(&self, verb: &str, offset: i64, size: u64) -> Box<Stop> {
        self.blame(match self.freed_at {
            Some(_) if self.storage == Storage::Stack => format!("{verb} a buffer whose scope has ended"),
            Some(_) => format!("{verb} a buffer after it is freed: a use after free"),
            None => {
                format!(
                    "{verb} out of bounds: {size} bytes at offset {offset}, in a buffer of {}",
                    self.bytes.len()
                )
            }
        })
    }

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

//! Reads and writes of the bytes in an allocation.

use std::ops::Range;

use irlab_ir::number::Int;

use super::{Allocation, Memory, Storage, borrowed, split};
use crate::{Datum, Fallible, Stop};

/// The states of a byte.
pub(super) const UNSET: u8 = 0;
pub(super) const SET: u8 = 1;
pub(super) const POISON: u8 = 2;

impl Memory {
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
}

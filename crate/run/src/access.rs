//! The instructions that read and write one element of a memref or of a tensor.

use irlab_ir::List;
use irlab_ir::number::FloatFormat;

use crate::{Compiler, Datum, Fallible, Form, Machine, MemRef, Slot};

impl Compiler<'_, '_, '_> {
    /// Slots that hold the sizes of the memref or the tensor in a slot.
    pub fn size_slots(&mut self, array: Slot, rank: usize) -> List<Slot> {
        let slots: List<Slot> = (0..rank).map(|_| self.new_slot()).collect();
        for (dimension, &slot) in slots.iter().enumerate() {
            self.define(slot, move |m| Ok(m[array].shape()?.get(dimension).copied().into()));
        }
        slots
    }

    /// Reads one element of the memref or the tensor in a slot.
    pub fn load_element(&mut self, result: Slot, array: Slot, element: &Form, indices: &[Slot]) {
        let indices = List::from_slice(indices);
        let element = element.clone();
        let size = element.size();
        // Asking a format for its width is a call into another crate, which the innermost loops cannot afford.
        let float_width = element.float_format().map(FloatFormat::width);
        self.emit(move |m| {
            m[result] = match &m[array] {
                Datum::MemRef(_) => {
                    let address = m.locate(array, &indices, size, "reads")?;
                    match float_width {
                        Some(width) => m.memory.read(address, width)?,
                        None => m.load(address, &element)?,
                    }
                }
                tensor => tensor.elements()?.at(&m.numbers(&indices)?)?.clone(),
            };
            Ok(())
        });
    }

    /// Writes one element of the memref or the tensor in a slot.
    pub fn store_element(&mut self, value: Slot, array: Slot, element: &Form, indices: &[Slot]) {
        let indices = List::from_slice(indices);
        let element = element.clone();
        let size = element.size();
        let scalar_width = element.width();
        self.emit(move |m| {
            let item = m[value].clone();
            if let Datum::MemRef(_) = m[array] {
                let address = m.locate(array, &indices, size, "writes")?;
                return match scalar_width {
                    Some(width) => m.memory.write(address, width, &item),
                    None => m.store(address, &element, &item),
                };
            }
            let point = m.numbers(&indices)?;
            let mut tensor = m[array].take();
            m.own(&mut tensor)?.set(&point, item)?;
            m[array] = tensor;
            Ok(())
        });
    }
}

impl Machine {
    /// The address of an element of the memref in a slot.
    #[inline(always)]
    fn locate(&self, memref: Slot, indices: &[Slot], element_size: u64, verb: &str) -> Fallible<u64> {
        let memref = self[memref].memref()?;
        let mut position = memref.offset;
        let mut is_inside = true;
        for ((&index, &size), &stride) in indices.iter().zip(memref.sizes.iter()).zip(memref.strides.iter()) {
            let index = self[index].number()?;
            is_inside &= (0..size).contains(&index);
            position = position.wrapping_add(index.wrapping_mul(stride));
        }
        if !is_inside {
            self.check_indices(memref, indices, verb)?;
        }
        // No buffer has so many elements, and with fewer the product cannot overflow.
        let position = position.clamp(-1 << 31, 1 << 31);
        Ok(crate::memory::advance(memref.aligned, position.wrapping_mul(element_size as i64)))
    }

    /// It is apart so that [`Self::locate`] stays small.
    #[cold]
    #[inline(never)]
    fn check_indices(&self, memref: &MemRef, indices: &[Slot], verb: &str) -> Fallible {
        self.check_bounds(memref, &self.numbers(indices)?, verb)
    }
}

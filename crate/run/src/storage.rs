//! Values of any form in memory, and the elements of memrefs.

use irlab_ir::List;
use irlab_ir::builtin::DYNAMIC;

use crate::datum::sign_extend;
use crate::form::row_size;
use crate::memory::advance;
use crate::shapes::{check_bounds, each_point, volume};
use crate::{Datum, Fallible, Form, Machine, MemRef, MemRefForm, Storage, undefined, unsupported};

/// The offset of an item of an aggregate, and its form.
type Member = (i64, Form);

/// The shape of an aggregate, and the item at each position.
fn members(form: &Form) -> Fallible<(List<i64>, impl Fn(usize) -> Member)> {
    let shape = match form {
        Form::Vector(shape, _) | Form::Tensor(Some(shape), _) => shape.clone(),
        Form::Complex(_) => List::from_slice(&[2]),
        Form::Record(record) => List::from_slice(&[record.fields.len() as i64]),
        Form::Repeated(count, _) => List::from_slice(&[*count]),
        _ => return unsupported("keeps a kind of value in memory that irlab cannot"),
    };
    let member = move |position: usize| {
        let at = position as u64;
        let (offset, member) = match form {
            Form::Vector(shape, element) => {
                let lanes = shape.last().map_or(1, |&lanes| lanes as u64);
                (at / lanes * row_size(shape, element) + at % lanes * element.size(), &**element)
            }
            Form::Record(record) => (record.fields[position].0, &record.fields[position].1),
            Form::Tensor(_, element) | Form::Complex(element) | Form::Repeated(_, element) => {
                (at.saturating_mul(element.size()), &**element)
            }
            _ => (0, form),
        };
        (offset as i64, member.clone())
    };
    Ok((shape, member))
}

impl Machine {
    /// A value of a static form, whose scalars are made in order.
    pub fn filled(&mut self, form: &Form, scalar: &mut dyn FnMut(&Form) -> Datum) -> Fallible<Datum> {
        let is_dynamic =
            matches!(form, Form::Tensor(..)) && form.shape().is_none_or(|shape| shape.contains(&DYNAMIC));
        if form.width().is_some() || is_dynamic || matches!(form, Form::MemRef(_)) {
            return Ok(scalar(form));
        }
        let (shape, member) = members(form)?;
        self.sequence(&shape, &mut |m, position| m.filled(&member(position).1, scalar))
    }

    pub fn poison(&mut self, form: &Form) -> Fallible<Datum> {
        self.filled(form, &mut |_| Datum::Poison)
    }

    #[inline]
    pub fn load(&mut self, address: u64, form: &Form) -> Fallible<Datum> {
        match *form {
            Form::Float(format) => self.memory.read(address, format.width()),
            Form::Int(width, _) => Ok(match self.memory.read(address, width)? {
                Datum::Bits(bits) => Datum::Bits(sign_extend(bits, width)),
                other => other,
            }),
            Form::Pointer | Form::Opaque => self.memory.read(address, 64),
            _ => self.load_aggregate(address, form),
        }
    }

    fn load_aggregate(&mut self, address: u64, form: &Form) -> Fallible<Datum> {
        if let Form::MemRef(memref) = form {
            let descriptor = Form::descriptor(memref.shape.as_ref().map(List::len));
            let fields = self.load(address, &descriptor)?;
            return self.convert(fields, &descriptor, form);
        }
        let (shape, member) = members(form)?;
        self.sequence(&shape, &mut |m, position| {
            let (offset, member) = member(position);
            m.load(advance(address, offset), &member)
        })
    }

    #[inline]
    pub fn store(&mut self, address: u64, form: &Form, value: &Datum) -> Fallible {
        match form.width() {
            Some(width) => self.memory.write(address, width, value),
            None => self.store_aggregate(address, form, value),
        }
    }

    fn store_aggregate(&mut self, address: u64, form: &Form, value: &Datum) -> Fallible {
        if let Form::MemRef(memref) = form {
            let descriptor = Form::descriptor(memref.shape.as_ref().map(List::len));
            let fields = self.convert(value.clone(), form, &descriptor)?;
            return self.store(address, &descriptor, &fields);
        }
        let (shape, member) = members(form)?;
        self.spend(volume(&shape))?;
        for position in 0..volume(&shape) as usize {
            let (offset, member) = member(position);
            let item = if value.is_poison() { Some(value) } else { value.items()?.get(position) };
            self.store(advance(address, offset), &member, item.unwrap_or(&Datum::Poison))?;
        }
        Ok(())
    }

    /// A new buffer of these sizes. `dynamic` gives the offset and the strides that the form leaves open.
    pub fn buffer(
        &mut self,
        storage: Storage,
        form: &MemRefForm,
        sizes: &[i64],
        dynamic: &MemRef,
    ) -> Fallible<MemRef> {
        let fits = |shape: &List<i64>| {
            shape.iter().zip(sizes).all(|(&declared, &size)| declared == DYNAMIC || declared == size)
        };
        if sizes.iter().any(|&size| size < 0) || !form.shape.as_ref().is_none_or(fits) {
            return undefined(format!(
                "makes a buffer with the sizes {sizes:?}, which its type does not allow"
            ));
        }
        let mut memref = MemRef::contiguous(0, sizes);
        if let Some((strides, offset)) = &form.layout {
            memref.offset = if *offset == DYNAMIC { dynamic.offset } else { *offset };
            // Open strides lie around the fixed ones, so that no two elements meet.
            let reach = |(&stride, &size): (&i64, &i64)| stride.saturating_abs().saturating_mul(size);
            let fixed = strides.iter().zip(sizes).filter(|(stride, _)| **stride != DYNAMIC);
            let mut next = fixed.map(reach).max().unwrap_or(1).max(1);
            for at in (0..sizes.len()).rev() {
                memref.strides[at] = strides[at];
                if strides[at] == DYNAMIC {
                    memref.strides[at] = dynamic.strides.get(at).copied().unwrap_or(next);
                    next = next.saturating_mul(sizes[at].max(1));
                }
            }
        }
        let (mut first, mut last) = (memref.offset, memref.offset);
        for (&size, &stride) in sizes.iter().zip(&memref.strides) {
            let end = if stride < 0 { &mut first } else { &mut last };
            *end = end.saturating_add((size - 1).saturating_mul(stride));
        }
        let before = first.min(0).unsigned_abs().saturating_mul(form.element.size());
        let count = if volume(sizes) == 0 { 0 } else { last.max(0).saturating_add(1) as u64 };
        memref.allocated =
            self.allocate(storage, count.saturating_mul(form.element.size()).saturating_add(before))?;
        memref.aligned = memref.allocated + before;
        Ok(memref)
    }

    /// A new buffer that holds the elements of a tensor.
    pub fn buffer_of(
        &mut self,
        storage: Storage,
        form: &MemRefForm,
        tensor: &Datum,
        dynamic: &MemRef,
    ) -> Fallible<MemRef> {
        let memref = self.buffer(Storage::Foreign, form, tensor.shape()?, dynamic)?;
        self.write_all(&memref, &form.element, tensor)?;
        self.memory.set_storage(memref.allocated, storage);
        Ok(memref)
    }

    /// The elements of a memref, as a tensor.
    pub fn read_all(&mut self, memref: &MemRef, element: &Form) -> Fallible<Datum> {
        let size = element.size();
        self.tabulate(&memref.sizes, &mut |m, point| m.load(memref.address(point, size), element))
    }

    pub fn write_all(&mut self, memref: &MemRef, element: &Form, tensor: &Datum) -> Fallible {
        let elements = tensor.elements()?;
        if elements.shape != memref.sizes {
            return undefined(format!(
                "copies from the sizes {:?} to the sizes {:?}",
                elements.shape, memref.sizes
            ));
        }
        self.spend(volume(&memref.sizes))?;
        let size = element.size();
        each_point(&memref.sizes, &mut |point| {
            self.store(memref.address(point, size), element, elements.at(point)?)
        })
    }

    /// One element of a memref or of a tensor.
    pub fn element(&mut self, array: &Datum, element: &Form, point: &[i64]) -> Fallible<Datum> {
        let Datum::MemRef(memref) = array else { return array.elements()?.at(point).cloned() };
        self.check_bounds(memref, point, "reads")?;
        self.load(memref.address(point, element.size()), element)
    }

    pub fn set_element(&mut self, array: &mut Datum, element: &Form, point: &[i64], item: Datum) -> Fallible {
        let Datum::MemRef(memref) = array else { return self.own(array)?.set(point, item) };
        self.check_bounds(memref, point, "writes")?;
        self.store(memref.address(point, element.size()), element, &item)
    }

    pub(crate) fn check_bounds(&self, memref: &MemRef, point: &[i64], verb: &str) -> Fallible {
        check_bounds(&memref.sizes, point, verb)
            .map_err(|stop| self.memory.note_allocation(stop, memref.aligned))
    }
}

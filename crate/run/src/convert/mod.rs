//! The same value under another type, as bufferization and the lowering to LLVM have it.

mod descriptor;

use std::rc::Rc;

use irlab_ir::List;

use crate::shapes::volume;
use crate::{Cause, Datum, Fallible, Form, Machine, MemRef, MemRefForm, Storage, unsupported};
use descriptor::{check_words, from_descriptor, to_descriptor};

fn mismatch<T>() -> Fallible<T> {
    unsupported("passes a value as a type that irlab cannot relate to its own")
}

/// The memref that a tensor or a memref is passed as.
fn as_memref(form: &Form) -> Option<Rc<MemRefForm>> {
    match form {
        Form::MemRef(memref) => Some(Rc::clone(memref)),
        Form::Tensor(shape, element) => {
            Some(Rc::new(MemRefForm { element: Form::clone(element), shape: shape.clone(), layout: None }))
        }
        _ => None,
    }
}

fn descriptor_of(form: &Form) -> Option<Form> {
    as_memref(form).map(|memref| Form::descriptor(memref.shape.as_ref().map(List::len)))
}

/// The forms of the members of an aggregate other than a vector.
fn parts(form: &Form) -> Option<Vec<Form>> {
    match form {
        Form::Complex(part) => Some(vec![Form::clone(part); 2]),
        Form::Record(record) => Some(record.fields.iter().map(|(_, field)| field.clone()).collect()),
        _ => None,
    }
}

/// The lane of a vector or of nested arrays, and how many there are.
fn lanes(form: &Form) -> Option<(&Form, i64)> {
    match form {
        Form::Vector(shape, lane) => Some((lane, volume(shape))),
        Form::Repeated(count, inner) => {
            let (lane, each) = lanes(inner).unwrap_or((inner, 1));
            Some((lane, count.saturating_mul(each)))
        }
        _ => None,
    }
}

fn flatten(value: &Datum, scalars: &mut Vec<Datum>) {
    match value {
        Datum::Elements(elements) => elements.items.iter().for_each(|item| flatten(item, scalars)),
        scalar => scalars.push(scalar.clone()),
    }
}

impl Machine {
    pub fn convert(&mut self, value: Datum, from: &Form, to: &Form) -> Fallible<Datum> {
        if from == to {
            return Ok(value);
        }
        if value.is_poison() {
            return self.filled(to, &mut |_| value.clone());
        }
        if let (Some(width), Some(other)) = (from.width(), to.width()) {
            let is_related = width == other && (*from == Form::Opaque) == (*to == Form::Opaque);
            return if is_related {
                Ok(value.int(width).map(|bits| to.with_bits(bits)).into())
            } else {
                mismatch()
            };
        }
        if let (Some(sources), Some(targets)) = (parts(from), parts(to)) {
            if sources.len() != targets.len() {
                return mismatch();
            }
            let fields = value.items()?.iter().zip(sources.iter().zip(&targets));
            return Ok(Datum::list(
                fields
                    .map(|(field, (from, to))| self.convert(field.clone(), from, to))
                    .collect::<Fallible<_>>()?,
            ));
        }
        if let (Some((source, count)), Some((target, other))) = (lanes(from), lanes(to)) {
            let Some(width) = source.width().filter(|&width| count == other && target.width() == Some(width))
            else {
                return mismatch();
            };
            let mut scalars = Vec::new();
            flatten(&value, &mut scalars);
            let mut scalars = scalars.into_iter();
            return self.filled(to, &mut |lane| {
                scalars.next().and_then(|scalar| scalar.int(width)).map(|bits| lane.with_bits(bits)).into()
            });
        }
        self.convert_array(value, from, to)
    }

    fn convert_array(&mut self, value: Datum, from: &Form, to: &Form) -> Fallible<Datum> {
        // An integer is held in the same way whatever its sign.
        let has_same_elements = match (from.element(), to.element()) {
            (Form::Int(width, _), Form::Int(other, _)) => width == other,
            (element, other) => element == other,
        };
        let is_alike = || has_same_elements && value.shape().is_ok_and(|shape| to.admits(shape));
        match (from, to) {
            (Form::Tensor(..), Form::Tensor(..)) | (Form::MemRef(_), Form::MemRef(_)) if is_alike() => {
                Ok(value)
            }
            (Form::MemRef(memref), Form::Tensor(..)) if is_alike() => {
                self.read_all(value.memref()?, &memref.element)
            }
            (Form::Tensor(..), Form::MemRef(memref)) if is_alike() => {
                Ok(self.buffer_of(Storage::Foreign, memref, &value, &MemRef::default())?.into())
            }
            (Form::Tensor(..), Form::Record(_) | Form::Pointer)
            | (Form::Record(_) | Form::Pointer, Form::Tensor(..)) => {
                let Some(between) = as_memref(from).or_else(|| as_memref(to)).map(Form::MemRef) else {
                    return mismatch();
                };
                let memref = self.convert(value, from, &between)?;
                self.convert(memref, &between, to)
            }
            (Form::MemRef(_), Form::Record(_)) if descriptor_of(from).as_ref() == Some(to) => {
                let ranked = to_descriptor(value.memref()?);
                if from.shape().is_some() {
                    return Ok(ranked);
                }
                let rank = value.shape()?.len();
                let address = self.spill(&Form::descriptor(Some(rank)), &ranked)?;
                Ok(Datum::list(vec![(rank as i64).into(), Datum::Bits(address)]))
            }
            (Form::Record(_), Form::MemRef(_)) if descriptor_of(to).as_ref() == Some(from) => {
                let described = match (to.shape(), value.items()?) {
                    (None, [rank, address]) => self.unranked(rank, address),
                    _ => from_descriptor(&value),
                };
                // A descriptor may be cast before all its fields are set.
                Ok(described.ok().into())
            }
            // A bare pointer.
            (Form::MemRef(_), Form::Pointer) => Ok(Datum::Bits(value.memref()?.aligned)),
            (Form::Pointer, Form::MemRef(memref))
                if let Some(shape) = &memref.shape
                    && shape.iter().all(|&size| size >= 0) =>
            {
                let mut view = MemRef::contiguous(value.address()?, shape);
                if let Some((strides, offset)) = &memref.layout {
                    view.strides = strides.clone();
                    view.offset = *offset;
                }
                Ok(view.into())
            }
            _ => mismatch(),
        }
    }

    /// Puts a value into memory of its own, and gives its address.
    pub(crate) fn spill(&mut self, form: &Form, value: &Datum) -> Fallible<u64> {
        let address = self.allocate(Storage::Foreign, form.size())?;
        self.store(address, form, value)?;
        Ok(address)
    }

    /// The value of another form that has the same bytes.
    pub fn through_memory(&mut self, value: &Datum, from: &Form, to: &Form) -> Fallible<Datum> {
        let address = self.spill(from, value)?;
        let converted = self.load(address, to)?;
        self.free(address)?;
        Ok(converted)
    }

    /// Passes values for parameters of other types. LLVM takes a memref as the scalars of its descriptor, and gives
    /// several results as one struct.
    pub(crate) fn convert_all(
        &mut self,
        values: Vec<Datum>,
        from: &[Form],
        to: &[Form],
    ) -> Fallible<Vec<Datum>> {
        let descriptors = |forms: &[Form]| Vec::from_iter(forms.iter().map(descriptor_of));
        let count = |forms: &[Form]| {
            descriptors(forms).iter().map(|it| it.as_ref().map_or(1, Form::leaves)).sum::<u64>()
        };
        if from.len() == to.len() {
            let pairs = values.into_iter().zip(from.iter().zip(to));
            pairs.map(|(value, (from, to))| self.convert(value, from, to)).collect()
        } else if count(from) == to.len() as u64 {
            let mut converted = Vec::new();
            for ((value, from), descriptor) in values.into_iter().zip(from).zip(descriptors(from)) {
                match descriptor {
                    Some(descriptor) => {
                        let start = converted.len();
                        flatten(&self.convert(value, from, &descriptor)?, &mut converted);
                        check_words(to.get(start..converted.len()))?;
                    }
                    None => converted.push(self.convert(value, from, &to[converted.len()])?),
                }
            }
            Ok(converted)
        } else if count(to) == from.len() as u64 {
            let mut values = values.into_iter();
            let mut converted = Vec::new();
            for (to, descriptor) in to.iter().zip(descriptors(to)) {
                let start = from.len() - values.len();
                let form = descriptor.as_ref().unwrap_or(&from[start]);
                let value = match &descriptor {
                    Some(descriptor) => {
                        check_words(from.get(start..start + descriptor.leaves() as usize))?;
                        self.filled(descriptor, &mut |_| values.next().into())?
                    }
                    None => values.next().into(),
                };
                converted.push(self.convert(value, form, to)?);
            }
            Ok(converted)
        } else if let [packed] = to
            && let Some(fields) = parts(packed).filter(|fields| fields.len() == from.len())
        {
            Ok(vec![Datum::list(self.convert_all(values, from, &fields)?)])
        } else if let [packed] = from
            && let Some(fields) = parts(packed).filter(|fields| fields.len() == to.len())
        {
            self.convert_all(values[0].items()?.to_vec(), &fields, to)
        } else {
            mismatch()
        }
    }

    /// A value as it is now, whatever becomes of its buffer. A memref that cannot be read is poison.
    pub(crate) fn snapshot(&mut self, value: &Datum, form: &Form) -> Fallible<Datum> {
        let Datum::MemRef(memref) = value else { return Ok(value.clone()) };
        match self.read_all(memref, form.element()) {
            Err(stop) if stop.cause == Cause::Undefined => Ok(Datum::Poison),
            contents => contents,
        }
    }
}

//! What a value holds while a program runs.

use std::cell::Cell;
use std::rc::Rc;

use irlab_ir::List;
use irlab_ir::number::{Float, FloatFormat, Int, Reading};

use crate::{Fallible, Form, undefined, unsupported};

#[derive(Clone, Default, Debug)]
pub enum Datum {
    #[default]
    Poison,
    /// What was never written. It counts as poison, and differs only in how it is shown.
    Unset,
    /// An integer, extended with its sign; the bits of a float; or an address.
    Bits(u64),
    /// The same, for more than 64 bits.
    Wide(Rc<Int>),
    /// A vector, a tensor, a complex number, or an aggregate of LLVM.
    Elements(Rc<Elements>),
    MemRef(Rc<MemRef>),
}

/// Items in row-major order.
#[derive(Clone, Debug)]
pub struct Elements {
    pub shape: List<i64>,
    pub items: Vec<Datum>,
    pub(crate) _charge: Option<Charge>,
}

/// A view of a buffer, with the fields of LLVM's descriptor. The offset and the strides count elements.
#[derive(Clone, Debug, Default)]
pub struct MemRef {
    pub allocated: u64,
    pub aligned: u64,
    pub offset: i64,
    pub sizes: List<i64>,
    pub strides: List<i64>,
}

/// Counts some bytes against a machine's memory for as long as it lives.
#[derive(Debug)]
pub(crate) struct Charge {
    total: Rc<Cell<u64>>,
    bytes: u64,
}

impl Charge {
    pub fn new(total: &Rc<Cell<u64>>, bytes: u64) -> Self {
        total.set(total.get() + bytes);
        Self { total: Rc::clone(total), bytes }
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::new(&self.total, self.bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}

/// The lowest `width` bits, as [`Datum::Bits`] holds an integer.
#[inline]
pub(crate) fn sign_extend(bits: u64, width: u32) -> u64 {
    ((bits as i64) << (64 - width) >> (64 - width)) as u64
}

impl From<i64> for Datum {
    #[inline]
    fn from(value: i64) -> Self {
        Datum::Bits(value as u64)
    }
}

impl From<bool> for Datum {
    fn from(value: bool) -> Self {
        Datum::from(-i64::from(value))
    }
}

impl From<Int> for Datum {
    #[inline]
    fn from(value: Int) -> Self {
        match value.to_i64() {
            Some(small) if value.width() <= 64 => small.into(),
            _ => Datum::Wide(Rc::new(value)),
        }
    }
}

impl From<Float> for Datum {
    fn from(value: Float) -> Self {
        if value.format().width() <= 64 {
            Datum::Bits(value.bits() as u64)
        } else {
            value.to_int_bits().into()
        }
    }
}

impl From<MemRef> for Datum {
    fn from(memref: MemRef) -> Self {
        Datum::MemRef(Rc::new(memref))
    }
}

/// `None` is poison.
impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Datum::Poison, T::into)
    }
}

impl Datum {
    /// A short list, such as the fields of a struct.
    pub fn list(items: Vec<Datum>) -> Self {
        let shape = List::from_slice(&[items.len() as i64]);
        Datum::Elements(Rc::new(Elements { shape, items, _charge: None }))
    }

    /// Moves the value out, and leaves poison.
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    pub fn is_poison(&self) -> bool {
        matches!(self, Datum::Poison | Datum::Unset)
    }

    /// `None` for poison.
    #[inline]
    pub fn int(&self, width: u32) -> Option<Int> {
        match self {
            Datum::Bits(bits) => Some(Int::new(width, *bits as i64)),
            Datum::Wide(int) => Some(int.resize(width, Reading::Signed)),
            _ => None,
        }
    }

    /// `None` for poison.
    pub fn float(&self, format: FloatFormat) -> Option<Float> {
        match self {
            Datum::Bits(bits) => Some(Float::from_bits(format, (*bits).into())),
            Datum::Wide(bits) => {
                Some(Float::from_int_bits(format, &bits.resize(format.width(), Reading::Unsigned)))
            }
            _ => None,
        }
    }

    /// An integer that the op cannot do without, such as an index or an address.
    #[inline]
    pub fn number(&self) -> Fallible<i64> {
        match self {
            Datum::Bits(bits) => Ok(*bits as i64),
            Datum::Wide(int) if let Some(small) = int.to_i64() => Ok(small),
            _ => self.refuse(),
        }
    }

    pub fn address(&self) -> Fallible<u64> {
        Ok(self.number()? as u64)
    }

    /// A condition that decides what happens next.
    #[inline]
    pub fn truth(&self) -> Fallible<bool> {
        match self {
            Datum::Poison => undefined("branches on poison"),
            Datum::Unset => undefined("branches on a value that was never set"),
            _ => Ok(self.number()? != 0),
        }
    }

    #[inline]
    pub fn elements(&self) -> Fallible<&Elements> {
        match self {
            Datum::Elements(elements) => Ok(elements),
            _ => self.refuse(),
        }
    }

    pub fn items(&self) -> Fallible<&[Datum]> {
        Ok(&self.elements()?.items)
    }

    /// One element. That of a value which is poison as a whole is poison too.
    pub fn lane(&self, point: &[i64]) -> Fallible<Datum> {
        if self.is_poison() { Ok(self.clone()) } else { self.elements()?.at(point).cloned() }
    }

    /// All elements, as integers that the op cannot do without.
    pub fn numbers(&self) -> Fallible<List<i64>> {
        self.items()?.iter().map(Datum::number).collect()
    }

    /// They are copied first if another value shares them.
    #[inline]
    pub(crate) fn elements_mut(&mut self) -> Fallible<&mut Elements> {
        match self {
            Datum::Elements(elements) => Ok(Rc::make_mut(elements)),
            _ => self.refuse(),
        }
    }

    #[inline]
    pub fn memref(&self) -> Fallible<&MemRef> {
        match self {
            Datum::MemRef(memref) => Ok(memref),
            _ => self.refuse(),
        }
    }

    /// The sizes of a memref, a tensor or a vector.
    pub fn shape(&self) -> Fallible<&[i64]> {
        match self {
            Datum::MemRef(memref) => Ok(&memref.sizes),
            _ => Ok(&self.elements()?.shape),
        }
    }

    #[cold]
    fn refuse<T>(&self) -> Fallible<T> {
        match self {
            Datum::Poison => undefined("is given poison where it needs a value"),
            Datum::Unset => undefined("is given a value that was never set"),
            _ => unsupported("is given a kind of value that irlab cannot run it on"),
        }
    }
}

impl Form {
    /// The scalar of this form that has these bits.
    pub fn with_bits(&self, bits: Int) -> Datum {
        match *self {
            Form::Float(format) => Float::from_int_bits(format, &bits).into(),
            _ => bits.into(),
        }
    }
}

impl MemRef {
    /// A view of all elements from an address on, in row-major order.
    pub fn contiguous(address: u64, sizes: &[i64]) -> Self {
        let strides = crate::shapes::strides(sizes);
        Self { allocated: address, aligned: address, offset: 0, sizes: sizes.into(), strides }
    }

    /// The address of the element at these indices, whether or not there is one.
    #[inline]
    pub fn address(&self, indices: &[i64], element_size: u64) -> u64 {
        let steps = indices.iter().zip(&self.strides).map(|(index, stride)| index.wrapping_mul(*stride));
        let position = steps.fold(self.offset, i64::wrapping_add);
        crate::memory::advance(self.aligned, position.saturating_mul(element_size as i64))
    }
}

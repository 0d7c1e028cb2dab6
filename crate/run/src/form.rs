//! What the interpreter knows of a type. Unlike a type, it means the same in every context.

use std::cell::RefCell;
use std::rc::Rc;

use irlab_ir::builtin::{
    ComplexType, DYNAMIC, FunctionType, IntegerType, MemRefType, Signedness, TensorType, UnrankedTensorType,
    VectorType,
};
use irlab_ir::number::FloatFormat;
use irlab_ir::{Context, List, MAX_NESTING, Type};
use rustc_hash::FxHashMap;

use crate::shapes::{MAX_ELEMENTS, volume};

/// How many times longer a scalable dimension is than its type says.
pub const VSCALE: i64 = 2;

/// The interface of a type that the interpreter can hold.
pub struct HasForm(pub fn(&Forms, Type) -> Option<Form>);

/// The interface of the builtin dialect that gives the strides and the offset of a memref, where it has any.
pub struct Strides(pub fn(&Context, &MemRefType) -> Option<Layout>);

/// Strides, and an offset.
type Layout = (List<i64>, i64);

#[derive(Clone, PartialEq, Debug)]
pub enum Form {
    Int(u32, IntKind),
    Float(FloatFormat),
    /// An address of data or of a function.
    Pointer,
    /// A value of an unknown type, which can only be passed on.
    Opaque,
    Vector(List<i64>, Rc<Form>),
    /// An unranked one has no shape.
    Tensor(Option<List<i64>>, Rc<Form>),
    MemRef(Rc<MemRefForm>),
    Complex(Rc<Form>),
    Record(Rc<Record>),
    /// An array of LLVM.
    Repeated(i64, Rc<Form>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum IntKind {
    Signless,
    Signed,
    Unsigned,
    Index,
}

#[derive(PartialEq, Debug)]
pub struct MemRefForm {
    pub element: Form,
    /// An unranked one has none.
    pub shape: Option<List<i64>>,
    /// The strides and the offset, unless they are those of row-major order.
    pub layout: Option<Layout>,
}

/// Fields, each at an offset in bytes.
#[derive(PartialEq, Debug)]
pub struct Record {
    pub fields: Vec<(u64, Form)>,
    size: u64,
    alignment: u64,
    leaves: u64,
}

impl Form {
    pub const INDEX: Form = Form::Int(64, IntKind::Index);

    pub const fn int(width: u32) -> Form {
        Form::Int(width, IntKind::Signless)
    }

    pub fn record(forms: impl IntoIterator<Item = Form>, is_packed: bool) -> Form {
        let mut record = Record { fields: Vec::new(), size: 0, alignment: 1, leaves: 0 };
        for form in forms {
            let alignment = if is_packed { 1 } else { form.alignment() };
            let offset = round_up(record.size, alignment);
            record.size = offset.saturating_add(form.size());
            record.alignment = record.alignment.max(alignment);
            record.leaves = record.leaves.saturating_add(form.leaves().max(1));
            record.fields.push((offset, form));
        }
        record.size = round_up(record.size, record.alignment);
        Form::Record(Rc::new(record))
    }

    /// The struct that stands for a memref in LLVM, for a rank or for none.
    pub fn descriptor(rank: Option<usize>) -> Form {
        let Some(rank) = rank else { return Form::record([Form::int(64), Form::Pointer], false) };
        let list = Form::Repeated(rank as i64, Rc::new(Form::int(64)));
        let lists = if rank == 0 { Vec::new() } else { vec![list.clone(), list] };
        Form::record([Form::Pointer, Form::Pointer, Form::int(64)].into_iter().chain(lists), false)
    }

    /// The element of a vector, a tensor or a memref, or else the form itself.
    pub fn element(&self) -> &Form {
        match self {
            Form::Vector(_, element) | Form::Tensor(_, element) => element,
            Form::MemRef(memref) => &memref.element,
            _ => self,
        }
    }

    /// The form of the item at a position of an aggregate.
    pub fn member(&self, position: usize) -> &Form {
        match self {
            Form::Record(record) => record.fields.get(position).map_or(self, |(_, field)| field),
            Form::Complex(part) | Form::Repeated(_, part) => part,
            _ => self.element(),
        }
    }

    /// What an element-wise op works on.
    pub fn lane(&self) -> &Form {
        if self.has_lanes() { self.element() } else { self }
    }

    pub fn has_lanes(&self) -> bool {
        matches!(self, Form::Vector(..) | Form::Tensor(..))
    }

    /// The declared sizes of a vector, a tensor or a memref that has a rank.
    pub fn shape(&self) -> Option<&[i64]> {
        match self {
            Form::Vector(shape, _) => Some(shape),
            Form::Tensor(shape, _) => shape.as_deref(),
            Form::MemRef(memref) => memref.shape.as_deref(),
            _ => None,
        }
    }

    /// Whether these sizes fit the declared ones.
    pub fn admits(&self, sizes: &[i64]) -> bool {
        self.shape().is_none_or(|shape| {
            shape.len() == sizes.len()
                && shape.iter().zip(sizes).all(|(&declared, &size)| declared == DYNAMIC || declared == size)
        })
    }

    /// The bits of a scalar.
    pub fn width(&self) -> Option<u32> {
        match self {
            Form::Int(width, _) => Some(*width),
            Form::Float(format) => Some(format.width()),
            Form::Pointer | Form::Opaque => Some(64),
            _ => None,
        }
    }

    pub fn float_format(&self) -> Option<FloatFormat> {
        if let Form::Float(format) = self { Some(*format) } else { None }
    }

    /// Whether it is a float or a complex number, or has such elements.
    pub fn is_inexact(&self) -> bool {
        matches!(self.element().lane(), Form::Float(_) | Form::Complex(_))
    }

    /// The bytes from one value to the next in memory, as on a 64-bit machine. A lane takes at least one byte.
    pub fn size(&self) -> u64 {
        match self {
            Form::Vector(shape, element) => {
                let outer = &shape[..shape.len().saturating_sub(1)];
                row_size(shape, element).saturating_mul(volume(outer) as u64)
            }
            Form::Tensor(shape, element) => {
                element.size().saturating_mul(shape.as_ref().map_or(0, |shape| volume(shape)) as u64)
            }
            Form::MemRef(memref) => Form::descriptor(memref.shape.as_ref().map(List::len)).size(),
            Form::Complex(part) => 2 * part.size(),
            Form::Record(record) => record.size,
            Form::Repeated(count, element) => element.size().saturating_mul(*count as u64),
            scalar => u64::from(scalar.width().unwrap_or(0).div_ceil(8)).next_power_of_two(),
        }
    }

    fn alignment(&self) -> u64 {
        match self {
            Form::Vector(shape, element) => row_size(shape, element),
            Form::Tensor(_, element) | Form::Complex(element) | Form::Repeated(_, element) => {
                element.alignment()
            }
            Form::MemRef(_) => 8,
            Form::Record(record) => record.alignment,
            scalar => scalar.size().min(16),
        }
    }

    /// How many scalars a value has, as far as that is static.
    pub(crate) fn leaves(&self) -> u64 {
        match self {
            Form::Vector(shape, element) | Form::Tensor(Some(shape), element) => {
                element.leaves().saturating_mul(volume(shape) as u64)
            }
            Form::Complex(_) => 2,
            Form::Record(record) => record.leaves,
            Form::Repeated(count, element) => element.leaves().max(1).saturating_mul(*count as u64),
            _ => 1,
        }
    }
}

fn round_up(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

/// The last dimension of a vector is padded to a power of two.
pub(crate) fn row_size(shape: &[i64], element: &Form) -> u64 {
    let lanes = shape.last().map_or(1, |&lanes| lanes as u64);
    lanes.saturating_mul(element.size()).checked_next_power_of_two().unwrap_or(u64::MAX)
}

/// Finds the forms of types.
pub struct Forms<'c> {
    pub cx: &'c Context,
    known: RefCell<FxHashMap<Type, Form>>,
    depth: std::cell::Cell<usize>,
}

impl<'c> Forms<'c> {
    pub fn new(cx: &'c Context) -> Self {
        Self { cx, known: RefCell::default(), depth: Default::default() }
    }

    pub fn of(&self, ty: Type) -> Form {
        if let Some(form) = self.known.borrow().get(&ty) {
            return form.clone();
        }
        if self.depth.get() == MAX_NESTING {
            return Form::Opaque;
        }
        // This is what a type that holds itself finds.
        self.known.borrow_mut().insert(ty, Form::Opaque);
        self.depth.update(|depth| depth + 1);
        let form = self.find(ty).unwrap_or(Form::Opaque);
        self.depth.update(|depth| depth - 1);
        // Aliases can make a struct of any size, and all that walks a form would take as long.
        let is_huge = matches!(form, Form::Record(_)) && form.leaves() > MAX_ELEMENTS as u64;
        let form = if is_huge { Form::Opaque } else { form };
        self.known.borrow_mut().insert(ty, form.clone());
        form
    }

    fn find(&self, ty: Type) -> Option<Form> {
        let cx = self.cx;
        let inner = |ty: Type| Rc::new(self.of(ty));
        if ty.is_index(cx) {
            Some(Form::INDEX)
        } else if let Some(&IntegerType { width, signedness }) = ty.get(cx) {
            let kind = match signedness {
                Signedness::Signless => IntKind::Signless,
                Signedness::Signed => IntKind::Signed,
                Signedness::Unsigned => IntKind::Unsigned,
            };
            // Each step on a wider one could take seconds.
            (1..=4096).contains(&width).then_some(Form::Int(width, kind))
        } else if let Some(format) = ty.float_format(cx) {
            Some(Form::Float(format))
        } else if let Some(VectorType { shape, scalable, element }) = ty.get(cx) {
            let scaled = |(&size, &is_scalable): (&i64, &bool)| {
                size.saturating_mul(if is_scalable { VSCALE } else { 1 })
            };
            Some(Form::Vector(shape.iter().zip(scalable).map(scaled).collect(), inner(*element)))
        } else if ty.is::<TensorType>(cx) || ty.is::<UnrankedTensorType>(cx) {
            Some(Form::Tensor(ty.shape(cx).map(List::from_slice), inner(ty.element(cx)?)))
        } else if ty.is_memref(cx) {
            let element = self.of(ty.element(cx)?);
            let shape = ty.shape(cx).map(List::from_slice);
            Some(Form::MemRef(Rc::new(MemRefForm { element, shape, layout: self.layout(ty) })))
        } else if let Some(complex) = ty.get::<ComplexType>(cx) {
            Some(Form::Complex(inner(complex.element)))
        } else if ty.is::<FunctionType>(cx) {
            Some(Form::Pointer)
        } else {
            ty.interface(cx).and_then(|HasForm(form)| form(self, ty))
        }
    }

    /// A layout that has no strides is run as the identity. No op can tell, unless the layout overlaps itself.
    fn layout(&self, ty: Type) -> Option<Layout> {
        let memref = ty.get::<MemRefType>(self.cx).filter(|memref| memref.layout.is_some())?;
        let Strides(strides) =
            self.cx.dialect(irlab_ir::namespace(&ty.def(self.cx).name))?.interfaces.get()?;
        strides(self.cx, memref)
    }
}

//! The values that attributes spell.

use std::cell::OnceCell;

use irlab_ir::builtin::{
    ArrayAttr, DenseElementsAttr, DenseResourceAttr, FloatAttr, IntegerAttr, SparseElementsAttr, scalars_of,
};
use irlab_ir::number::{Float, Int, Reading, Rounding};
use irlab_ir::{Attr, Context, Ir, Op, Type};

use crate::compare::Pool;
use crate::compiler::Shared;
use crate::shapes::{MAX_ELEMENTS, contains, position, volume};
use crate::{Cause, Datum, Fallible, Form, Machine, Stop, unsupported};

/// A constant. A splat takes no room before it is run.
pub struct Literal {
    form: Form,
    /// In order. They repeat if the form has more.
    scalars: Vec<Scalar>,
    value: OnceCell<Datum>,
}

#[derive(Clone)]
enum Scalar {
    Int(Int, Reading),
    Float(Float),
}

impl Literal {
    pub fn new(cx: &Context, attr: Attr, form: &Form) -> Fallible<Self> {
        if form.leaves() > MAX_ELEMENTS as u64 {
            return Err(Stop::new(
                Cause::Limit,
                format!("has more elements than the limit of {MAX_ELEMENTS}"),
            ));
        }
        let mut scalars = Vec::new();
        if add_scalars(cx, attr, &mut scalars).is_none()
            || scalars.is_empty() && form.leaves() > 0
            || *form.element() == Form::Opaque
        {
            return unsupported("has a constant that irlab cannot run");
        }
        Ok(Self { form: form.clone(), scalars, value: OnceCell::new() })
    }

    pub fn value(&self, m: &mut Machine) -> Fallible<Datum> {
        if let Some(value) = self.value.get() {
            return Ok(value.clone());
        }
        let mut scalars = self.scalars.iter().cycle();
        let value =
            m.filled(&self.form, &mut |form| scalars.next().and_then(|scalar| scalar.as_form(form)).into())?;
        Ok(self.value.get_or_init(|| value).clone())
    }

    pub(crate) fn add_to(&self, pool: &mut Pool) {
        for scalar in self.scalars.iter().take(4) {
            match scalar {
                Scalar::Int(int, _) => pool.add_sizes(int.to_i64().as_slice()),
                Scalar::Float(float) => pool.add_float(*float),
            }
        }
    }
}

impl Shared<'_, '_> {
    /// The constant of an op. It notes the first whose elements are made up.
    pub fn literal(&mut self, ir: &Ir, op: Op, attr: Attr, form: &Form) -> Fallible<Literal> {
        if attr.get(ir).is_some_and(|resource| is_elided(ir, resource)) {
            self.seeded.get_or_insert(op.span(ir));
        }
        Literal::new(ir, attr, form)
    }
}

fn is_elided(cx: &Context, resource: &DenseResourceAttr) -> bool {
    !cx.resources().borrow().blobs.contains_key(&resource.key)
}

/// Small numbers for elements that were left out. They follow from the key and the shape alone.
fn seeded(cx: &Context, &DenseResourceAttr { key, ty }: &DenseResourceAttr) -> Option<Vec<Scalar>> {
    let (scalar, parts) = scalars_of(cx, ty.element(cx)?);
    let length = ty.element_count(cx).filter(|&length| length <= MAX_ELEMENTS)?;
    let bytes = key.bytes(cx).iter().map(|&byte| u64::from(byte));
    let seed = bytes.fold(length as u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte));
    let mut random = fastrand::Rng::with_seed(seed);
    let next = |_| match scalar.float_format(cx) {
        Some(format) => Some(Scalar::Float(Float::from_f64(format, f64::from(random.i32(-64..=64)) / 512.0))),
        None => Some(Scalar::Int(Int::new(scalar.int_width(cx)?, random.i64(0..2)), Reading::Unsigned)),
    };
    (0..length as usize * parts).map(next).collect()
}

impl Scalar {
    /// LLVM's constants may have another type than their attributes.
    fn as_form(&self, form: &Form) -> Option<Datum> {
        match (self, form) {
            (Scalar::Float(float), Form::Float(format)) if float.format() == *format => Some((*float).into()),
            (Scalar::Float(float), Form::Float(format)) => {
                Some(float.convert(*format, Rounding::NearestEven).value.into())
            }
            (Scalar::Float(float), _) => {
                Some(float.to_int_bits().resize(form.width()?, Reading::Unsigned).into())
            }
            (Scalar::Int(int, reading), _) => Some(form.with_bits(int.resize(form.width()?, *reading))),
        }
    }
}

fn reading(cx: &Context, ty: Type) -> Reading {
    if ty.int_width(cx) == Some(1) { Reading::Unsigned } else { ty.reading(cx) }
}

fn add_scalars(cx: &Context, attr: Attr, scalars: &mut Vec<Scalar>) -> Option<()> {
    if let Some(IntegerAttr { value, ty }) = attr.get(cx) {
        scalars.push(Scalar::Int(value.clone(), reading(cx, *ty)));
    } else if let Some(FloatAttr { value, .. }) = attr.get(cx) {
        scalars.push(Scalar::Float(*value));
    } else if let Some(text) = attr.string(cx) {
        scalars.extend(
            text.bytes(cx).iter().map(|&byte| Scalar::Int(Int::new(8, byte.into()), Reading::Unsigned)),
        );
    } else if let Some(ArrayAttr { elements }) = attr.get(cx) {
        for &element in elements {
            if scalars.len() >= MAX_ELEMENTS as usize {
                return None;
            }
            add_scalars(cx, element, scalars)?;
        }
    } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
        scalars.extend(unpack(cx, dense.ty, &dense.data)?);
    } else if let Some(resource) = attr.get(cx).filter(|resource| is_elided(cx, resource)) {
        scalars.extend(seeded(cx, resource)?);
    } else if let Some(DenseResourceAttr { key, ty }) = attr.get(cx) {
        scalars.extend(unpack(cx, *ty, &cx.resources().borrow().blobs.get(key)?.data)?);
    } else {
        scalars.extend(spread(cx, attr.get(cx)?)?);
    }
    Some(())
}

fn unpack(cx: &Context, shaped: Type, data: &[u8]) -> Option<Vec<Scalar>> {
    let (ty, _) = scalars_of(cx, shaped.element(cx)?);
    let width = ty.scalar_width(cx).filter(|&width| width > 0)?;
    let scalar = |bytes: &[u8]| match ty.float_format(cx) {
        Some(format) => Scalar::Float(Float::from_le_bytes(format, bytes)),
        None => Scalar::Int(Int::from_le_bytes(width, bytes), reading(cx, ty)),
    };
    Some(data.chunks_exact(width.div_ceil(8) as usize).map(scalar).collect())
}

fn spread(cx: &Context, sparse: &SparseElementsAttr) -> Option<Vec<Scalar>> {
    let shape = sparse.ty.shape(cx).filter(|shape| volume(shape) <= MAX_ELEMENTS)?;
    let (ty, parts) = scalars_of(cx, sparse.ty.element(cx)?);
    let zeros = vec![0; ty.scalar_width(cx)?.div_ceil(8) as usize];
    let zero = unpack(cx, sparse.ty, &zeros)?.pop()?;
    let mut scalars = vec![zero; volume(shape) as usize * parts];
    let values: &DenseElementsAttr = sparse.values.get(cx)?;
    let indices: &DenseElementsAttr = sparse.indices.get(cx)?;
    let given = unpack(cx, values.ty, &values.data)?;
    let mut given = given.iter().cycle();
    let mut coordinates = indices.ints(cx)?.cycle();
    for _ in 0..values.ty.element_count(cx)? {
        let point: Vec<i64> = shape.iter().map(|_| coordinates.next()?.to_i64()).collect::<Option<_>>()?;
        if !contains(shape, &point) {
            return None;
        }
        for part in 0..parts {
            scalars[position(shape, &point) * parts + part] = given.next()?.clone();
        }
    }
    Some(scalars)
}

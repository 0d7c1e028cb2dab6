//! Constants of a shaped type.

use super::{ComplexType, FloatAttr, IntegerAttr};
use crate::number::{Float, Int};
use crate::{Attr, Context, Declared, Name, Result, Type, attributes, bail, count, ensure, error};

attributes! {
    /// A number for each element of a shaped type.
    DenseElementsAttr = "builtin.dense_elements" {
        /// In row-major order, little-endian, in whole bytes for each scalar, with unused bits clear.
        /// A splat has its one element once.
        data: Box<[u8]>,
        ty: Type,
    } typed(ty) check(check_dense);
    /// A string for each element of a shaped type.
    DenseStringsAttr = "builtin.dense_strings" {
        /// A splat has its one element once.
        strings: Vec<Name>,
        ty: Type,
    } typed(ty) check(check_strings);
    /// Values for some elements of a shaped type, whose others are zero.
    SparseElementsAttr = "builtin.sparse_elements" {
        /// Dense `i64` elements: a row of coordinates for each value.
        indices: Attr,
        /// Dense numbers or strings, of rank 1.
        values: Attr,
        ty: Type,
    } typed(ty) check(check_sparse);
    /// Elements that are kept in a blob of the file's resources.
    DenseResourceAttr = "builtin.dense_resource" { key: Name, ty: Type } typed(ty) check(check_resource);
}

/// The type of the scalars that make up a value of `element`, and their number: two for a complex.
pub fn scalars_of(cx: &Context, element: Type) -> (Type, usize) {
    element.get::<ComplexType>(cx).map_or((element, 1), |complex| (complex.element, 2))
}

/// The bytes that each element of `ty` takes, if its elements are numbers.
fn element_size(cx: &Context, ty: Type) -> Option<usize> {
    let (scalar, scalars) = scalars_of(cx, ty.element(cx)?);
    Some(scalar.scalar_width(cx)?.div_ceil(8) as usize * scalars)
}

impl DenseElementsAttr {
    /// Takes the data of all elements, or of one that they all equal.
    pub fn new(cx: &Context, ty: Type, mut data: Vec<u8>) -> Self {
        if let Some(size) = element_size(cx, ty)
            && has_length(cx, ty, size, data.len())
            && data.get(size..).is_some_and(|rest| data.starts_with(rest))
        {
            data.truncate(size);
        }
        Self { data: data.into(), ty }
    }

    /// As [`Self::new`], from integers of the element type's width.
    pub fn from_ints(cx: &Context, ty: Type, values: impl IntoIterator<Item = Int>) -> Self {
        let mut data = Vec::new();
        for value in values {
            value.write_le_bytes(&mut data);
        }
        Self::new(cx, ty, data)
    }

    /// As [`Self::new`], from floats of the element type's format.
    pub fn from_floats(cx: &Context, ty: Type, values: impl IntoIterator<Item = Float>) -> Self {
        let mut data = Vec::new();
        for value in values {
            value.write_le_bytes(&mut data);
        }
        Self::new(cx, ty, data)
    }

    /// Every element is `value`. `None` unless that is an integer or a float of the element type.
    pub fn splat(cx: &Context, ty: Type, value: Attr) -> Option<Self> {
        let bits = value.int(cx).cloned().or_else(|| value.float(cx).map(Float::to_int_bits))?;
        (value.ty(cx) == ty.element(cx)).then(|| Self::from_ints(cx, ty, [bits]))
    }

    /// Whether one element stands for all.
    pub fn is_splat(&self, cx: &Context) -> bool {
        element_size(cx, self.ty) == Some(self.data.len())
            && (!self.data.is_empty() || self.ty.element_count(cx) != Some(0))
    }

    /// The number of elements that are stored: one for a splat.
    pub fn stored_count(&self, cx: &Context) -> usize {
        let size = element_size(cx, self.ty).unwrap_or(0);
        self.data.len().checked_div(size).unwrap_or_else(|| self.is_splat(cx).into())
    }

    /// The bytes of each stored element.
    pub fn stored(&self, cx: &Context) -> impl ExactSizeIterator<Item = &[u8]> + Clone + use<'_> {
        let size = element_size(cx, self.ty).unwrap_or(0);
        (0..self.stored_count(cx)).map(move |index| &self.data[index * size..][..size])
    }

    /// The stored integers or indices: one for a splat, however many elements it has.
    pub fn ints(&self, cx: &Context) -> Option<impl ExactSizeIterator<Item = Int> + Clone + use<'_>> {
        let width = self.ty.element(cx)?.int_width(cx)?;
        Some(self.stored(cx).map(move |bytes| Int::from_le_bytes(width, bytes)))
    }

    /// The stored floats: one for a splat, however many elements it has.
    pub fn floats(&self, cx: &Context) -> Option<impl ExactSizeIterator<Item = Float> + Clone + use<'_>> {
        let format = self.ty.element(cx)?.float_format(cx)?;
        Some(self.stored(cx).map(move |bytes| Float::from_le_bytes(format, bytes)))
    }

    /// The integer or float attribute at a position in row-major order.
    pub fn value(&self, cx: &Context, position: i64) -> Option<Attr> {
        let ty = self.ty.element(cx)?;
        let size = element_size(cx, self.ty)?;
        let index = if self.is_splat(cx) { 0 } else { usize::try_from(position).ok()? };
        let bytes = self.data.get(index.checked_mul(size)?..)?.get(..size)?;
        Some(match ty.float_format(cx) {
            Some(format) => FloatAttr { value: Float::from_le_bytes(format, bytes), ty }.intern(cx),
            None => IntegerAttr { value: Int::from_le_bytes(ty.int_width(cx)?, bytes), ty }.intern(cx),
        })
    }

    /// The integer or float attribute that all elements equal.
    pub fn splat_value(&self, cx: &Context) -> Option<Attr> {
        if self.is_splat(cx) { self.value(cx, 0) } else { None }
    }
}

impl DenseStringsAttr {
    /// Takes the strings of all elements, or one that they all equal.
    pub fn new(cx: &Context, ty: Type, mut strings: Vec<Name>) -> Self {
        if has_length(cx, ty, 1, strings.len()) && strings.iter().all(|&string| string == strings[0]) {
            strings.truncate(1);
        }
        Self { strings, ty }
    }
}

/// Whether `length` is that of one element of `size`, or of all the elements of `ty`.
fn has_length(cx: &Context, ty: Type, size: usize, length: usize) -> bool {
    length == size
        || ty.element_count(cx).and_then(|count| count.checked_mul(size as i64)) == Some(length as i64)
}

/// The shape of a type that elements can be given for.
pub fn elements_shape(cx: &Context, ty: Type) -> Result<&[i64]> {
    ensure!(ty.element(cx).is_some(), "elements literal must be a shaped type, such as a tensor, not {}", ty);
    ty.static_shape(cx).ok_or_else(|| error!("elements literal type must have static shape, unlike {}", ty))
}

fn check_dense(cx: &Context, &DenseElementsAttr { ref data, ty }: &DenseElementsAttr) -> Result {
    elements_shape(cx, ty)?;
    let Some(size) = element_size(cx, ty) else {
        return Err(crate::error!("the elements of {} are not numbers", ty)
            .code(crate::Code::ElementsAreNotNumbers(ty)));
    };
    ensure!(
        has_length(cx, ty, size, data.len()),
        "elements data size is invalid: {} is neither one element of {} nor all of them",
        count(data.len(), "byte"),
        ty
    );
    Ok(())
}

fn check_strings(cx: &Context, &DenseStringsAttr { ref strings, ty }: &DenseStringsAttr) -> Result {
    elements_shape(cx, ty)?;
    ensure!(element_size(cx, ty).is_none(), "the elements of {} are numbers, not strings", ty);
    ensure!(has_length(cx, ty, 1, strings.len()), "{} cannot fill {}", count(strings.len(), "string"), ty);
    Ok(())
}

fn check_sparse(cx: &Context, &SparseElementsAttr { indices, values, ty }: &SparseElementsAttr) -> Result {
    let shape = elements_shape(cx, ty)?;
    let is_dense = values.is::<DenseElementsAttr>(cx) || values.is::<DenseStringsAttr>(cx);
    let values_type = values.ty(cx).filter(|values| is_dense && values.element(cx) == ty.element(cx));
    let Some(&[length]) = values_type.and_then(|values| values.shape(cx)) else {
        bail!("expected 1-d tensor for sparse element values")
    };
    let indices = indices.get::<DenseElementsAttr>(cx).filter(|indices| match indices.ty.shape(cx) {
        Some(&[rows]) => rows == length && shape.len() == 1,
        Some(&[rows, columns]) => rows == length && columns == shape.len() as i64,
        _ => false,
    });
    let Some(coordinates) = indices.and_then(|indices| indices.ints(cx)) else {
        let rows = count(length as usize, "row");
        let columns = count(shape.len(), "coordinate");
        bail!("expected sparse indices of {} with {} each, to match the values and {}", rows, columns, ty)
    };
    // The one coordinate of a splat has to fit every dimension.
    let checked = if length == 0 { 0 } else { coordinates.len().max(shape.len()) };
    for (at, (coordinate, &size)) in coordinates.cycle().zip(shape.iter().cycle()).take(checked).enumerate() {
        ensure!(
            coordinate.to_i64().is_some_and(|coordinate| (0..size).contains(&coordinate)),
            "sparse index #{} is not contained within the value shape of {}",
            at / shape.len(),
            ty
        );
    }
    Ok(())
}

fn check_resource(cx: &Context, resource: &DenseResourceAttr) -> Result {
    ensure!(
        resource.ty.element(cx).is_some(),
        "`dense_resource` expected a shaped type, not {}",
        resource.ty
    );
    Ok(())
}

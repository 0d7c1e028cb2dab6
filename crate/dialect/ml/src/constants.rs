//! Reads constant tensors, and moves their elements without looking at them.

use irlab_kit::prelude::*;

/// The most elements that a fold spells out.
pub const MAX_FOLDED: i64 = 1 << 20;

/// The elements of a value that is a dense constant.
pub fn dense_of<'c>(ir: &Ir<'c>, value: Value) -> Option<&'c DenseElementsAttr> {
    value.constant(ir)?.get(ir.cx())
}

/// Each integer of a short list that is stored as dense elements.
pub fn integers(cx: &Context, dense: &DenseElementsAttr) -> Option<List<i64>> {
    let length = dense.ty.element_count(cx).filter(|&length| length <= MAX_FOLDED)?;
    dense.ints(cx)?.cycle().take(length as usize).map(|int| int.to_i64()).collect()
}

/// The same for a constant value.
pub fn integers_of(ir: &Ir, value: Value) -> Option<List<i64>> {
    integers(ir, dense_of(ir, value)?)
}

/// Dense elements of this shape and type.
pub fn dense_integers(cx: &Context, shape: &[i64], element: Type, values: &[i64]) -> Attr {
    let width = element.int_width(cx).unwrap_or(64);
    let values = values.iter().map(|&value| Int::new(width, value));
    DenseElementsAttr::from_ints(cx, crate::shape::tensor_of(cx, shape, element), values).intern(cx)
}

/// The same bytes under another type, if they fit it.
pub fn retyped(cx: &Context, dense: &DenseElementsAttr, ty: Type) -> Option<Attr> {
    DenseElementsAttr::new(cx, ty, dense.data.to_vec()).checked(cx).ok()
}

/// The constant with this number in all places.
pub fn filled_with(cx: &Context, ty: Type, number: f64) -> Option<Attr> {
    match ty.element_or_self(cx).float_format(cx) {
        Some(format) => from_lanes(cx, ty, List::from_iter([Float::from_f64(format, number).to_int_bits()])),
        None => splat(cx, ty, number as i64),
    }
}

/// The bytes of the element at a point.
pub fn bytes_at<'a>(cx: &Context, dense: &'a DenseElementsAttr, point: &[i64]) -> Option<&'a [u8]> {
    if dense.is_splat(cx) {
        return Some(&dense.data);
    }
    let mut position = 0;
    for (&index, &size) in point.iter().zip(dense.ty.shape(cx)?) {
        position = position * size + (0..size).contains(&index).then_some(index)?;
    }
    let size = dense.data.len().checked_div(dense.stored_count(cx))?;
    dense.data.get(position as usize * size..)?.get(..size)
}

/// Adds the bytes of the element at a point to the data.
type Write<'a> = &'a dyn Fn(&[i64], &mut Vec<u8>) -> Option<()>;

/// The constant whose element at each point is what `write` adds to the data.
pub fn tabulate(cx: &Context, ty: Type, write: Write) -> Option<Attr> {
    let shape = ty.static_shape(cx)?;
    let mut point = List::from_elem(0, shape.len());
    let mut data = Vec::new();
    for _ in 0..ty.element_count(cx).filter(|&count| count <= MAX_FOLDED)? {
        write(&point, &mut data)?;
        for (index, &size) in point.iter_mut().zip(shape).rev() {
            *index = (*index + 1) % size;
            if *index != 0 {
                break;
            }
        }
    }
    DenseElementsAttr::new(cx, ty, data).checked(cx).ok()
}

/// The constant whose element at each point is that of `dense` at the `source` of that point.
pub fn rearrange(
    cx: &Context,
    dense: &DenseElementsAttr,
    ty: Type,
    source: &dyn Fn(&[i64]) -> List<i64>,
) -> Option<Attr> {
    if dense.is_splat(cx) {
        return retyped(cx, dense, ty);
    }
    tabulate(cx, ty, &|point, data| {
        data.extend(bytes_at(cx, dense, &source(point))?);
        Some(())
    })
}

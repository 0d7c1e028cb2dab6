//! The types of vectors, positions in them, and their constants.

use irlab_base::ub::PoisonAttr;
use irlab_kit::prelude::*;

type_rules! {
    /// a vector
    AnyVector = |cx, ty| ty.is::<VectorType>(cx);
    /// a vector of rank 1 or more
    WithRank = |cx, ty| ty.is::<VectorType>(cx) && !dims(cx, ty).is_empty();
    /// a fixed-length vector
    Fixed = |cx, ty| ty.is::<VectorType>(cx) && is_fixed(cx, ty);
    /// a vector of `i1`
    AnyMask = |cx, ty| ty.is::<VectorType>(cx) && lane(cx, ty) == cx.bool_type();
    /// a vector of `i1`, of rank 1 or more
    MaskWithRank = |cx, ty| !dims(cx, ty).is_empty() && lane(cx, ty) == cx.bool_type();
}

/// The size of a dimension, and whether that is multiplied by `vscale`.
pub type Dim = (i64, bool);

pub const UNIT: Dim = (1, false);

/// Folds make no constant and no list of more elements than this.
pub(super) const MAX_ELEMENTS: i64 = 1 << 16;

/// The dimensions of a vector. Any other type has none.
pub fn dims(cx: &Context, ty: Type) -> List<Dim> {
    let zip =
        |vector: &VectorType| vector.shape.iter().copied().zip(vector.scalable.iter().copied()).collect();
    ty.get(cx).map(zip).unwrap_or_default()
}

pub fn dims_of(ir: &Ir, value: Value) -> List<Dim> {
    dims(ir, value.ty(ir))
}

/// The sizes of a shaped value. A scalar has none.
pub fn sizes<'c>(ir: &Ir<'c>, value: Value) -> &'c [i64] {
    value.ty(ir).shape(ir.cx()).unwrap_or_default()
}

pub fn is_fixed(cx: &Context, ty: Type) -> bool {
    ty.get::<VectorType>(cx).is_none_or(|vector| !vector.scalable.contains(&true))
}

pub fn is_vector(ir: &Ir, value: Value) -> bool {
    value.ty(ir).is::<VectorType>(ir)
}

/// The vector of these dimensions, and of the element type of `like`.
pub fn vector_of(cx: &Context, dims: &[Dim], like: Type) -> Type {
    let (shape, scalable) = dims.iter().copied().unzip();
    VectorType { shape, scalable, element: scalar(cx, like) }.intern(cx)
}

/// The same, but the element itself if there is no dimension.
pub fn vector_or_scalar(cx: &Context, dims: &[Dim], like: Type) -> Type {
    if dims.is_empty() { scalar(cx, like) } else { vector_of(cx, dims, like) }
}

/// The element of a vector, and any other type itself.
pub fn scalar(cx: &Context, ty: Type) -> Type {
    ty.get::<VectorType>(cx).map_or(ty, |vector| vector.element)
}

pub fn result_type(ir: &Ir, op: impl Into<Op>) -> Type {
    op.into().result_at(ir, 0).ty(ir)
}

/// The number of elements of a shape, or the largest number if it has more.
pub fn volume(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |product, &size| product.saturating_mul(size))
}

/// The number of elements before a position, whose last indices may be left out.
pub fn linear(position: &[i64], shape: &[i64]) -> i64 {
    let indices = position.iter().chain(std::iter::repeat(&0));
    shape
        .iter()
        .zip(indices)
        .fold(0, |before: i64, (&size, &index)| before.saturating_mul(size).saturating_add(index))
}

/// The position that has so many elements before it.
pub fn position_of(mut before: i64, shape: &[i64]) -> List<i64> {
    let mut position = List::from_slice(shape);
    for index in position.iter_mut().rev() {
        let size = *index;
        *index = before % size;
        before /= size;
    }
    position
}

/// For `verify`: these operands have the element type of the first result.
pub(super) fn keeps_element(operands: usize) -> impl Fn(&Ir, Op) -> Result {
    move |ir, op| {
        let wanted = scalar(ir, result_type(ir, op));
        for operand in &op.operand_slice(ir)[..operands] {
            let found = scalar(ir, operand.ty(ir));
            ensure!(
                found == wanted,
                "has different source and result element types: {} and {}",
                found,
                wanted
            );
        }
        Ok(())
    }
}

pub(super) fn expect_type(noun: &str, found: Type, wanted: Type) -> Result {
    ensure!(found == wanted, "expected {} type to be {}, not {}", noun, wanted, found);
    Ok(())
}

pub(super) fn dense(cx: &Context, constant: Option<Attr>) -> Option<&DenseElementsAttr> {
    constant?.get(cx)
}

/// The constant of type `ty` that has the elements of one, in the same order.
pub(super) fn reshaped(cx: &Context, constant: Option<Attr>, ty: Type) -> Option<Attr> {
    match dense(cx, constant) {
        Some(dense) => DenseElementsAttr::new(cx, ty, dense.data.to_vec()).checked(cx).ok(),
        None => constant.filter(|constant| constant.is::<PoisonAttr>(cx)),
    }
}

/// The constant of type `ty` with the one element of a scalar, a splat or poison.
pub(super) fn spread(cx: &Context, constant: Option<Attr>, ty: Type) -> Option<Attr> {
    match DenseElementsAttr::splat(cx, ty, constant?) {
        Some(splat) => splat.checked(cx).ok(),
        None if dense(cx, constant).is_some_and(|dense| !dense.is_splat(cx)) => None,
        None => reshaped(cx, constant, ty),
    }
}

/// The constant of type `ty` that has at each position the numbered element of the constant that `pick` names.
pub(super) fn picked(cx: &Context, ty: Type, pick: &dyn Fn(&[i64]) -> (Attr, i64)) -> Option<Attr> {
    let shape = ty.shape(cx).unwrap_or_default();
    let width = lane_width(cx, ty).filter(|_| is_fixed(cx, ty))?;
    let count = volume(shape);
    if count > MAX_ELEMENTS / i64::from(1 + width / 256) {
        return None;
    }
    let element = |index| {
        let (constant, index) = pick(&position_of(index, shape));
        let number = dense(cx, Some(constant)).map_or(Some(constant), |dense| dense.value(cx, index))?;
        number.int(cx).cloned().or_else(|| number.float(cx).map(Float::to_int_bits))
    };
    from_lanes(cx, ty, (0..count).map(element).collect::<Option<_>>()?)
}

/// The one dimension that has as many lanes as several.
pub fn flat_dim(dims: &[Dim]) -> Dim {
    (volume(&List::from_iter(dims.iter().map(|dim| dim.0))), dims.iter().any(|dim| dim.1))
}

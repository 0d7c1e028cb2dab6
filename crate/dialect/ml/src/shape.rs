//! Shapes of which some sizes may be dynamic, and lists of their dimensions.

use irlab_kit::prelude::*;

/// Whether two sizes can be the same.
pub fn agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether two shapes can be the same.
pub fn compatible(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| agree(a, b))
}

/// The first size, unless only the second is static.
pub fn known(a: i64, b: i64) -> i64 {
    if a == DYNAMIC { b } else { a }
}

/// A size that was computed in wider arithmetic, so that it could not overflow. It is never [`DYNAMIC`].
pub fn narrow(size: i128) -> i64 {
    size.clamp(i128::from(DYNAMIC) + 1, i64::MAX.into()) as i64
}

/// The sum of some sizes, which is dynamic if one of them is.
pub fn sum(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { narrow(sizes.iter().map(|&size| i128::from(size)).sum()) }
}

/// A ranked tensor type. A negative size counts as dynamic.
pub fn tensor_of(cx: &Context, shape: &[i64], element: Type) -> Type {
    let shape = shape.iter().map(|&size| if size < 0 { DYNAMIC } else { size }).collect();
    TensorType { shape, element, encoding: None }.intern(cx)
}

pub fn element_of(ir: &Ir, value: Value) -> Type {
    value.ty(ir).element_or_self(ir)
}

pub fn rank_of(ir: &Ir, value: Value) -> usize {
    shape_of(ir, value).len()
}

/// A shape for a message, such as `[2, ?]`.
pub fn show(shape: &[i64]) -> String {
    let text = |&size: &i64| if size == DYNAMIC { "?".into() } else { size.to_string() };
    ["[", &Vec::from_iter(shape.iter().map(text)).join(", "), "]"].concat()
}

/// The items at some positions, which must exist.
pub fn pick<T: Copy>(items: &[T], positions: &[i64]) -> List<T> {
    positions.iter().map(|&position| items[position as usize]).collect()
}

/// All dimensions of a rank, in order.
pub fn all(rank: usize) -> List<i64> {
    (0..rank as i64).collect()
}

/// The dimensions of a rank that are not `listed`, in order.
pub fn others(rank: usize, listed: &[i64]) -> List<i64> {
    (0..rank as i64).filter(|dimension| !listed.contains(dimension)).collect()
}

pub fn joined<T: Copy>(lists: &[&[T]]) -> List<T> {
    lists.iter().copied().flatten().copied().collect()
}

pub fn position(list: &[i64], item: i64) -> Option<usize> {
    list.iter().position(|&other| other == item)
}

/// The permutation that undoes this one.
pub fn inverse(permutation: &[i64]) -> List<i64> {
    let mut inverse = List::from_slice(permutation);
    for (to, &from) in permutation.iter().enumerate() {
        inverse[from as usize] = to as i64;
    }
    inverse
}

/// Checks that each of some dimensions exists, and is there once.
pub fn check_dimensions(name: &str, dimensions: &[i64], rank: usize) -> Result {
    let mut is_seen = vec![false; rank];
    for &dimension in dimensions {
        let Some(seen) = usize::try_from(dimension).ok().and_then(|at| is_seen.get_mut(at)) else {
            bail!("has the dimension {} in {}, which is out of range for rank {}", dimension, name, rank)
        };
        ensure!(!std::mem::replace(seen, true), "has the dimension {} twice in {}", dimension, name);
    }
    Ok(())
}

pub fn check_length(name: &str, length: usize, wanted: usize) -> Result {
    ensure!(length == wanted, "has {} in {}, but needs {}", count(length, "value"), name, wanted);
    Ok(())
}

pub fn check_permutation(name: &str, permutation: &[i64], rank: usize) -> Result {
    check_length(name, permutation.len(), rank)?;
    check_dimensions(name, permutation, rank)
}

/// Checks that a value can have the shape that follows from the rest of its op.
pub fn check_shape(ir: &Ir, name: &str, value: Value, wanted: &[i64]) -> Result {
    let ty = value.ty(ir);
    let fits = ty.shape(ir).is_none_or(|shape| compatible(shape, wanted));
    ensure!(
        fits,
        "has the type {} for its {}, which is incompatible with the inferred shape {}",
        ty,
        name,
        show(wanted)
    );
    Ok(())
}

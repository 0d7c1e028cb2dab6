//! Types that differ only in how much they say of a shape.

use irlab_kit::prelude::*;
use irlab_structured::{memref, tensor};

/// Whether one value could have both types.
pub fn are_compatible(cx: &Context, a: Type, b: Type) -> bool {
    let are_akin = is_tensor(cx, a) && is_tensor(cx, b) || a.is_memref(cx) && b.is_memref(cx);
    a == b || are_akin && a.element(cx) == b.element(cx) && tensor::may_have_one_shape(cx, a, b)
}

/// The value under a compatible type.
pub fn fit(rw: &mut Rewriter, value: Value, ty: Type) -> Matched<Value> {
    require(are_compatible(rw, value.ty(rw), ty), "a value has another type than the one that is needed")?;
    Ok(if value.ty(rw) == ty {
        value
    } else if is_tensor(rw, ty) {
        rw.value(tensor::Cast::of([value]).result(ty))
    } else {
        rw.value(memref::Cast::of([value]).result(ty))
    })
}

/// The tensor type with the sizes that it leaves open taken from a shape. Any other type stays.
pub fn more_static(cx: &Context, ty: Type, shape: &[i64]) -> Type {
    let tensor = match (ty.get::<TensorType>(cx), ty.get(cx)) {
        (Some(ranked), _) if ranked.shape.len() == shape.len() => {
            let sizes =
                ranked.shape.iter().zip(shape).map(|(&own, &other)| if own == DYNAMIC { other } else { own });
            TensorType { shape: sizes.collect(), ..ranked.clone() }
        }
        (_, Some(&UnrankedTensorType { element })) => {
            TensorType { shape: shape.into(), element, encoding: None }
        }
        _ => return ty,
    };
    tensor.checked(cx).unwrap_or(ty)
}

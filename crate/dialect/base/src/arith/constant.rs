//! Constants, and their names.

use irlab_kit::prelude::*;

use crate::ub;

ops! {
    /// An integer, a float, or elements of those.
    Constant = "arith.constant": ConstantLike {
        properties: { value: TypedAttr }
        results: { result: SameAs(value) }
        format: "attr-dict $value",
        verify_local: verify,
        fold: fold,
        names: name,
    }
}

impl Constant {
    pub fn new(value: Attr) -> Draft<Self> {
        Self::draft().value(value)
    }
}

pub fn index_constant(rw: &mut Rewriter, value: i64) -> Value {
    rw.value(Constant::new(rw.int_attr(rw.index_type(), value)))
}

/// Gives an [`OpFoldResult`] as a value. For a static integer, that is a new constant.
pub trait ToValue {
    fn value(self, rw: &mut Rewriter) -> Value;
}

impl ToValue for OpFoldResult {
    fn value(self, rw: &mut Rewriter) -> Value {
        match self {
            OpFoldResult::Static(size) => index_constant(rw, size),
            OpFoldResult::Dynamic(value) => value,
        }
    }
}

/// Makes the constant with this integer in every lane.
pub fn splat_constant(rw: &mut Rewriter, ty: Type, value: i64) -> Matched<Value> {
    let value = splat(rw, ty, value).or_miss("there is no constant of this type")?;
    Ok(rw.value(Constant::new(value)))
}

fn verify(ir: &Ir, constant: Constant) -> Result {
    check_value(ir, constant.value(ir), constant.result(ir).ty(ir))
}

fn check_value(cx: &Context, value: Attr, ty: Type) -> Result {
    let dense = value.get::<DenseElementsAttr>(cx);
    let is_elements = dense.is_some()
        || value.is::<DenseStringsAttr>(cx)
        || value.is::<SparseElementsAttr>(cx)
        || value.is::<DenseResourceAttr>(cx);
    ensure!(
        is_elements || value.is::<IntegerAttr>(cx) || value.is::<FloatAttr>(cx),
        "value must be an integer, float, or elements attribute"
    );
    ensure!(
        !ty.is::<IntegerType>(cx) || ty.signless_width(cx).is_some(),
        "integer return type must be signless, not {}",
        ty
    );
    let is_scalable = ty.get::<VectorType>(cx).is_some_and(|vector| vector.scalable.contains(&true));
    ensure!(
        !is_scalable || dense.is_some_and(|dense| dense.is_splat(cx)),
        "of a scalable vector must be a splat"
    );
    Ok(())
}

fn fold(f: &Folder, constant: Constant) -> Option<Folded> {
    Some(constant.value(f).into())
}

/// `%true`, `%c1`, `%c-1_i32`, `%cst`
fn name(ir: &Ir, constant: Constant, _: usize, name: &mut String) {
    let Some(value) = constant.value(ir).int(ir) else { return name.push_str("cst") };
    let width = constant.result(ir).ty(ir).signless_width(ir);
    if width == Some(1) {
        return name.push_str(if value.is_zero() { "false" } else { "true" });
    }
    name.push('c');
    value.write(Reading::Signed, name);
    if let Some(width) = width {
        name.push_str("_i");
        irlab_ir::number::write_u64(width.into(), name);
    }
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    let fits = value.ty(rw) == Some(ty) && check_value(rw, value, ty).is_ok();
    if fits { Some(rw.create(Constant::new(value)).op()) } else { ub::materialize(rw, value, ty) }
}

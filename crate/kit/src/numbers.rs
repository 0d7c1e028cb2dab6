//! Computes with constants lane by lane, so that a fold is written once for scalars, splats and
//! dense elements.

use crate::prelude::*;

/// Marks an attribute that stands for poison.
pub struct PoisonLike;

/// The interface of the dialect that can make poison of any type.
pub struct MakePoison(pub fn(&mut Rewriter, Type) -> Value);

fn is_poison(cx: &Context, attr: Attr) -> bool {
    attr.interface::<PoisonLike>(cx).is_some()
}

/// Marks the op that gives the factor by which scalable vectors are longer than their types say.
pub struct VectorScale;

/// Marks an attribute whose types say what it is about, and so stay when a type is replaced.
pub struct DescribesTypes;

/// The interface of an op whose result depends on whether signless integers are signed.
pub struct ReadsIntegers(pub fn(&Ir, Op) -> Option<Reading>);

families! {
    /// Reads its integers as signed.
    OnSigned { implements: ReadsIntegers(|_, _| Some(Reading::Signed)) }
    /// Reads its integers as unsigned.
    OnUnsigned { implements: ReadsIntegers(|_, _| Some(Reading::Unsigned)) }
}

/// Asks what number a value is in all its lanes.
pub trait Numbers {
    fn known(&self, value: Value) -> Option<(&Context, Attr)>;

    fn int(&self, value: Value) -> Option<Int> {
        let (cx, attr) = self.known(value)?;
        if let Some(int) = attr.int(cx) {
            return Some(int.clone());
        }
        uniform(cx, attr)
            .filter(|_| attr.ty(cx).is_some_and(|ty| ty.element_or_self(cx).int_width(cx).is_some()))
    }

    fn float(&self, value: Value) -> Option<Float> {
        let (cx, attr) = self.known(value)?;
        if let Some(float) = attr.float(cx) {
            return Some(float);
        }
        Some(Float::from_int_bits(attr.ty(cx)?.element_or_self(cx).float_format(cx)?, &uniform(cx, attr)?))
    }

    fn is_int(&self, value: Value, test: impl Fn(&Int) -> bool) -> bool {
        self.int(value).is_some_and(|int| test(&int))
    }

    fn is_poison(&self, value: Value) -> bool {
        self.known(value).is_some_and(|(cx, attr)| is_poison(cx, attr))
    }
}

impl Numbers for Ir<'_> {
    fn known(&self, value: Value) -> Option<(&Context, Attr)> {
        Some((self, value.constant(self)?))
    }
}

impl Numbers for Folder<'_> {
    fn known(&self, value: Value) -> Option<(&Context, Attr)> {
        Some((self, self.constant(value)?))
    }
}

/// The bits of a scalar, or of every element of a splat.
fn uniform(cx: &Context, attr: Attr) -> Option<Int> {
    match attr.get::<DenseElementsAttr>(cx) {
        Some(dense) if dense.is_splat(cx) => Some(Int::from_le_bytes(lane_width(cx, dense.ty)?, &dense.data)),
        _ => attr.int(cx).cloned().or_else(|| attr.float(cx).map(Float::to_int_bits)),
    }
}

/// The bits of a scalar, or of each stored element: one for a splat.
pub fn lanes(cx: &Context, attr: Attr) -> Option<List<Int>> {
    let Some(dense) = attr.get::<DenseElementsAttr>(cx) else {
        return Some(List::from_iter([uniform(cx, attr)?]));
    };
    let width = lane_width(cx, dense.ty)?;
    Some(dense.stored(cx).map(|bytes| Int::from_le_bytes(width, bytes)).collect())
}

/// The width of a number, or of the elements of a shaped type.
pub fn lane_width(cx: &Context, ty: Type) -> Option<u32> {
    ty.element_or_self(cx).scalar_width(cx)
}

/// The constant of type `ty` with these bits in its lanes, or with the one value in all of them.
pub fn from_lanes(cx: &Context, ty: Type, mut lanes: List<Int>) -> Option<Attr> {
    if ty.element(cx).is_some() {
        return DenseElementsAttr::from_ints(cx, ty, lanes).checked(cx).ok();
    }
    Some(match ty.float_format(cx) {
        Some(format) => FloatAttr { value: Float::from_int_bits(format, &lanes.pop()?), ty }.intern(cx),
        None => IntegerAttr { value: lanes.pop()?, ty }.intern(cx),
    })
}

/// The constant with this integer in every lane. There is none of a shape that is not static.
pub fn splat(cx: &Context, ty: Type, value: i64) -> Option<Attr> {
    from_lanes(cx, ty, List::from_iter([Int::new(lane_width(cx, ty)?, value)]))
}

/// Computes a constant of type `ty` from the bits in each lane of constant operands. It is poison
/// if an operand is.
pub fn map_lanes(
    f: &Folder,
    operands: &[Value],
    ty: Type,
    compute: &dyn Fn(&[&Int]) -> Option<Int>,
) -> Option<Attr> {
    let mut constants = List::new();
    for &operand in operands {
        match f.constant(operand) {
            Some(poison) if is_poison(f, poison) => return Some(poison),
            Some(constant) => constants.push(constant),
            None => {}
        }
    }
    if constants.len() < operands.len() {
        return None;
    }
    if let Some(scalars) = constants.iter().map(|attr| attr.int(f)).collect::<Option<List<_>>>() {
        return from_lanes(f, ty, List::from_iter([compute(&scalars)?]));
    }
    let inputs: List<List<Int>> = constants.iter().map(|&attr| lanes(f, attr)).collect::<Option<_>>()?;
    let count = inputs.iter().map(|lanes| lanes.len()).find(|&count| count != 1).unwrap_or(1);
    let lane = |index: usize| {
        let values = inputs.iter().map(|lanes| lanes.get(if lanes.len() == 1 { 0 } else { index }));
        compute(&values.collect::<Option<List<_>>>()?)
    };
    from_lanes(f, ty, (0..count).map(lane).collect::<Option<_>>()?)
}

/// Folds an op of one result whose operands are integer constants.
pub fn fold_ints(f: &Folder, op: Op, compute: &dyn Fn(&[&Int]) -> Option<Int>) -> Option<Folded> {
    map_lanes(f, op.operand_slice(f), op.result_at(f, 0).ty(f), compute).map(Folded::from)
}

/// Folds an op of one result whose operands are float constants of one format.
pub fn fold_floats(f: &Folder, op: Op, compute: &dyn Fn(&[Float]) -> Option<Int>) -> Option<Folded> {
    fold_ints(f, op, &|bits| {
        let format = op.operand(f, 0).ty(f).element_or_self(f).float_format(f)?;
        compute(&bits.iter().map(|bits| Float::from_int_bits(format, bits)).collect::<List<_>>())
    })
}

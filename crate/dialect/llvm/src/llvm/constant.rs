//! Values that are known before the program runs.

use irlab_kit::declare::records::Record;
use rustc_hash::FxHashSet;

use super::rules::*;
use super::*;

const UNDEF: &str = "llvm.undef";
const POISON: &str = "llvm.poison";
const ZERO: &str = "llvm.zero";

families! {
    /// A constant that its type alone describes.
    Placeholder: ConstantLike {
        results: { res: Compatible }
        format: "attr-dict `:` type($res)",
    }
}

ops! {
    /// A number, a string, or an aggregate of those.
    Constant = "llvm.mlir.constant": ConstantLike {
        properties: { value: AnyAttr }
        results: { res: Compatible }
        format: "`(` $value `)` attr-dict `:` type($res)",
        verify_local: |ir: &Ir, op: Constant| verify(ir, op.value(ir), op.res(ir).ty(ir)),
        fold: |f: &Folder, op: Constant| value_as(f, op.value(f), op.res(f).ty(f)).map(Folded::from),
    }

    /// A value with any bits, which may differ at each use.
    Undef = "llvm.mlir.undef": Placeholder { fold: |f, _: Op| placeholder(f, UNDEF) }

    /// A poison value: whatever is computed from it is poison too.
    Poison = "llvm.mlir.poison": Placeholder { fold: |f, _: Op| placeholder(f, POISON) }

    /// The value whose bits are all zero, such as the null pointer.
    Zero = "llvm.mlir.zero": Placeholder {
        verify_local: verify_zero,
        fold: |f: &Folder, op: Zero| zero_attr(f, op.res(f).ty(f)).map(Folded::from).or_else(|| placeholder(f, ZERO)),
    }

    /// The token that stands for none.
    NoToken = "llvm.mlir.none": Pure {
        results: { res: TokenValue }
        format: "attr-dict `:` type($res)",
    }
}

impl Constant {
    /// The attribute may have another type than the result, such as `index` for `i64`.
    pub fn new(ty: Type, value: Attr) -> Draft<Self> {
        Self::draft().value(value).result(ty)
    }
}

/// The constant that an attribute stands for in a value of type `ty`. Its own numbers may have another
/// type: an integer is then extended or truncated, and a float gives its bits.
pub(super) fn value_as(cx: &Context, attr: Attr, ty: Type) -> Option<Attr> {
    let is_number = attr.is::<IntegerAttr>(cx) || attr.is::<FloatAttr>(cx) || is_elements(cx, attr);
    let Some(own) = attr.ty(cx).filter(|&own| is_number && own != ty) else { return Some(attr) };
    let mut inner = ty;
    while let Some(array) = inner.get::<ArrayType>(cx) {
        inner = array.element;
    }
    let given = own.element_or_self(cx);
    let wanted = lane(cx, inner);
    // No attribute has the type of an array, so there it keeps its own shape.
    let is_array = inner != ty;
    if is_array && given == wanted {
        return Some(attr);
    }
    let fits = wanted.is::<IntegerType>(cx) || wanted == given;
    let width = wanted.scalar_width(cx).filter(|_| fits)?;
    let reading = if given == cx.bool_type() { Reading::Unsigned } else { given.reading(cx) };
    let bits = lanes(cx, attr)?.iter().map(|bits| bits.resize(width, reading)).collect();
    from_lanes(cx, if is_array { own.with_element(cx, wanted).ok()? } else { ty }, bits)
}

fn placeholder(cx: &Context, kind: &str) -> Option<Folded> {
    Record::from_attrs(cx, kind, &[]).ok().map(Folded::from)
}

fn is_record(cx: &Context, attr: Attr, kind: &str) -> bool {
    Record::named(cx, attr, kind).is_some()
}

/// Whether this is `#llvm.undef`, `#llvm.poison` or `#llvm.zero`.
pub(super) fn is_placeholder(cx: &Context, attr: Attr) -> bool {
    [UNDEF, POISON, ZERO].iter().any(|kind| is_record(cx, attr, kind))
}

/// The zero of a number type, or of a vector of those.
pub(super) fn zero_attr(cx: &Context, ty: Type) -> Option<Attr> {
    let lane = lane(cx, ty);
    let zero = match lane.float_format(cx) {
        Some(format) => cx.float_attr(Float::from_bits(format, 0)),
        None => lane.int_width(cx).map(|_| cx.int_attr(lane, 0))?,
    };
    if lane == ty { Some(zero) } else { DenseElementsAttr::splat(cx, ty, zero)?.checked(cx).ok() }
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    let is_number = value.is::<IntegerAttr>(rw) || value.is::<FloatAttr>(rw) || is_elements(rw, value);
    Some(match &*value.def(rw.cx()).name {
        UNDEF => rw.create(Undef::draft().result(ty)).op(),
        POISON => rw.create(Poison::draft().result(ty)).op(),
        ZERO => rw.create(Zero::draft().result(ty)).op(),
        _ if is_number && value.ty(rw) == Some(ty) && is_compatible(rw, ty) => {
            rw.create(Constant::new(ty, value)).op()
        }
        _ => {
            let name = FlatSymbolRef::decode(rw, value).filter(|_| ty.is::<PointerType>(rw))?.root;
            rw.create(AddressOf::new(ty, name)).op()
        }
    })
}

fn verify_zero(ir: &Ir, zero: Zero) -> Result {
    let has_zero = zero.res(ir).ty(ir).get::<TargetType>(ir).is_none_or(|target| target.is_spirv(ir));
    ensure!(has_zero, "has a target extension type that does not support a zero-initializer");
    Ok(())
}

fn is_elements(cx: &Context, attr: Attr) -> bool {
    attr.is::<DenseElementsAttr>(cx)
        || attr.is::<DenseStringsAttr>(cx)
        || attr.is::<SparseElementsAttr>(cx)
        || attr.is::<DenseResourceAttr>(cx)
}

/// The array of bytes that holds a string.
pub fn string_type(cx: &Context, text: Name) -> Type {
    ArrayType { count: text.bytes(cx).len() as u64, element: cx.int_type(8) }.intern(cx)
}

pub(super) fn verify_string(cx: &Context, text: Name, ty: Type) -> Result {
    let wanted = string_type(cx, text);
    ensure!(ty == wanted, "holds a string, so its type must be {}, not {}", wanted, ty);
    Ok(())
}

fn verify(cx: &Context, value: Attr, ty: Type) -> Result {
    if let Some(text) = value.string(cx) {
        return verify_string(cx, text, ty);
    }
    ensure!(!ty.is::<TargetType>(cx), "does not support target extension types");
    if ty.is::<StructType>(cx) {
        verify_struct(cx, value, ty)
    } else if value.is::<IntegerAttr>(cx) {
        ensure!(ty.is::<IntegerType>(cx), "holds an integer, so it expected an integer type, not {}", ty);
        Ok(())
    } else if let Some(float) = value.get::<FloatAttr>(cx) {
        verify_float(cx, float.ty, ty)
    } else if let Some(shaped) = value.ty(cx).filter(|_| is_elements(cx, value)) {
        verify_elements(cx, value, shaped, ty)
    } else {
        ensure!(
            value.is::<ArrayAttr>(cx),
            "only supports integer, float, string, array or elements attributes"
        );
        verify_array(cx, value, ty)
    }
}

/// A float that LLVM lacks is held in an integer of its width.
fn verify_float(cx: &Context, float: Type, ty: Type) -> Result {
    let differs = (ty.is::<FloatType>(cx) || ty.is::<PpcFp128Type>(cx)) && ty != float
        || ty.is::<IntegerType>(cx) && ty.scalar_width(cx) != float.scalar_width(cx);
    ensure!(!differs, "holds {}, so it expected that type or an integer of its width, not {}", float, ty);
    Ok(())
}

fn members(cx: &Context, ty: Type) -> &[Type] {
    StructType::contents(cx, ty).map_or(&[], |contents| &contents.elements)
}

/// The elements of an array attribute that has one for each member of `ty`.
fn parts(cx: &Context, value: Attr, ty: Type, wanted: u64) -> Result<&[Attr]> {
    let parts = Array::decode(cx, value).filter(|parts| parts.len() as u64 == wanted);
    parts.ok_or_else(|| error!("expected array attribute of size {} for {}, but has {}", wanted, ty, value))
}

fn verify_struct(cx: &Context, value: Attr, ty: Type) -> Result {
    let members = members(cx, ty);
    for (&part, &member) in parts(cx, value, ty, members.len() as u64)?.iter().zip(members) {
        let is_number =
            member.is::<FloatType>(cx) || member.is_index(cx) || member.signless_width(cx).is_some();
        ensure!(is_number, "expected struct element types to be floats or integers, not {}", member);
        let fits = (part.is::<IntegerAttr>(cx) || part.is::<FloatAttr>(cx)) && part.ty(cx) == Some(member);
        ensure!(fits, "has {} for a struct element of type {}", part, member);
    }
    Ok(())
}

fn verify_elements(cx: &Context, value: Attr, shaped: Type, ty: Type) -> Result {
    let mut inner = ty;
    let mut wanted = 1u64;
    while let Some(array) = inner.get::<ArrayType>(cx) {
        inner = array.element;
        wanted = wanted.saturating_mul(array.count);
    }
    if is_scalable(cx, inner) {
        let is_splat = value.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.is_splat(cx));
        ensure!(is_splat, "of a scalable vector type requires a splat attribute");
        return Ok(());
    }
    ensure!(
        inner != ty || ty.is::<VectorType>(cx),
        "holds elements, so it expected a vector or array type, not {}",
        ty
    );
    if inner.is::<VectorType>(cx) {
        wanted = wanted.saturating_mul(inner.element_count(cx).unwrap_or(i64::MAX) as u64);
    }
    let given = shaped.element_count(cx).unwrap_or(i64::MAX) as u64;
    ensure!(given == wanted, "has a type of {} elements, but an attribute of {}", wanted, given);
    let given = shaped.element_or_self(cx);
    let wanted = lane(cx, inner);
    if given.is::<FloatType>(cx) {
        return verify_float(cx, given, wanted);
    }
    let fits = !given.is::<IntegerType>(cx) || wanted.is::<IntegerType>(cx);
    ensure!(fits, "holds integers, so it expected an integer element type, not {}", wanted);
    Ok(())
}

/// An array attribute stands for nested arrays of structs. Each part is checked once.
fn verify_array(cx: &Context, value: Attr, ty: Type) -> Result {
    let nested = std::iter::successors(Some(ty), |ty| ty.get::<ArrayType>(cx).map(|array| array.element));
    let holds_structs = nested.last().is_some_and(|innermost| innermost.is::<StructType>(cx));
    ensure!(holds_structs, "can have an array attribute only for structs and arrays of them, not for {}", ty);
    let mut pending = vec![(value, ty)];
    let mut seen = FxHashSet::default();
    while let Some((value, ty)) = pending.pop() {
        if is_record(cx, value, ZERO) || is_record(cx, value, UNDEF) || !seen.insert((value, ty)) {
            continue;
        }
        match ty.get::<ArrayType>(cx) {
            Some(array) => {
                pending.extend(parts(cx, value, ty, array.count)?.iter().map(|&part| (part, array.element)))
            }
            None => {
                parts(cx, value, ty, members(cx, ty).len() as u64)?;
            }
        }
    }
    Ok(())
}

//! The types that the builtin ones leave to be added.

use irlab_ir::number::FloatFormat;
use irlab_ir::{Element, Order, Recursive, Visit};
use irlab_kit::prelude::*;

use super::layout::{ENTRIES, LAYOUT};
use super::meaning::FORM;
use super::type_syntax::SYNTAX;

types! {
    /// An address.
    PointerType = "llvm.ptr" { address_space: u32 } implements(SYNTAX, VectorElement, LAYOUT, ENTRIES, FORM);
    /// A fixed number of values of one type.
    ArrayType = "llvm.array" { count: u64, element: Type } check(check_array) implements(SYNTAX, LAYOUT, FORM);
    /// Values of several types. One with a name gets its body afterwards, so it may contain itself.
    StructType = "llvm.struct" {
        /// With a name, the other parameters are empty, and the body is a struct without a name, or
        /// `!llvm.void` if it is opaque. [`StructType::contents`] looks through that.
        name: Option<Name>,
        elements: List<Type>,
        packed: bool,
    } check(check_struct) implements(SYNTAX, LAYOUT, ENTRIES, FORM, Recursive { fresh: renamed, in_place: false });
    /// The result and the parameters of a function.
    FuncType = "llvm.func" { result: Type, params: List<Type>, variadic: bool } check(check_func) implements(SYNTAX);
    /// A type that only one target understands.
    TargetType = "llvm.target" { name: Name, types: List<Type>, integers: List<u32> } implements(SYNTAX);
    /// The result of a function that gives none.
    VoidType = "llvm.void" {} implements(SYNTAX);
    /// A value that can only be handed from one op to another.
    TokenType = "llvm.token" {} implements(SYNTAX, TokenLike);
    /// The type of a block's label.
    LabelType = "llvm.label" {} implements(SYNTAX);
    /// The type of metadata.
    MetadataType = "llvm.metadata" {} implements(SYNTAX);
    /// A tile register of x86.
    X86AmxType = "llvm.x86_amx" {} implements(SYNTAX);
    /// PowerPC's float of two `f64`s.
    PpcFp128Type = "llvm.ppc_fp128" {} implements(SYNTAX, VectorElement, MemRefElement);
}

pub fn pointer_type(cx: &Context, address_space: u32) -> Type {
    PointerType { address_space }.intern(cx)
}

pub fn void_type(cx: &Context) -> Type {
    VoidType {}.intern(cx)
}

impl StructType {
    /// A struct that has no name and is not packed.
    pub fn literal(elements: impl IntoIterator<Item = Type>) -> Self {
        Self { name: None, elements: elements.into_iter().collect(), packed: false }
    }

    pub fn named(name: Name) -> Self {
        Self { name: Some(name), ..Self::literal([]) }
    }

    /// The elements and the packing of a struct, named or not. An opaque one has none.
    pub fn contents(cx: &Context, ty: Type) -> Option<&StructType> {
        let own = ty.get::<StructType>(cx)?;
        if own.name.is_some() { ty.body(cx)?.get(cx) } else { Some(own) }
    }

    /// Gives a named struct its body.
    pub fn set_body(cx: &Context, ty: Type, body: Type) -> Result {
        let Some(old) = ty.body(cx) else {
            let rule = "a named struct can hold another only directly or in an LLVM type";
            ensure!(!hides_named_struct(cx, body), "{}", rule);
            return cx.set_body(ty, body);
        };
        ensure!(old == body || !body.is::<VoidType>(cx), "redeclaring defined struct as opaque");
        ensure!(old == body, "identified type already used with a different body: {}", ty);
        Ok(())
    }
}

/// Whether a named struct stands in a type of another dialect, where the writer would lose track of
/// how deep it is.
fn hides_named_struct(cx: &Context, body: Type) -> bool {
    let is_named = |element: Element| {
        element.as_type().and_then(|ty| ty.get::<StructType>(cx)).is_some_and(|it| it.name.is_some())
    };
    let mut stop_at_named = |element| if is_named(element) { Visit::Interrupt } else { Visit::Continue };
    !Element::from(body).walk(cx, Order::Pre, &mut |element| match element.as_type() {
        _ if is_named(element) => Visit::Skip,
        Some(ty) if ty.dialect(cx) == "llvm" => Visit::Continue,
        _ if element.walk(cx, Order::Pre, &mut stop_at_named) => Visit::Skip,
        _ => Visit::Interrupt,
    })
}

/// The first of `name.1`, `name.2`, … that has no body.
fn renamed(cx: &Context, ty: Type) -> Type {
    let Some(name) = ty.get::<StructType>(cx).and_then(|it| it.name) else { return ty };
    let numbered = |number: u64| {
        let mut suffix = String::from(".");
        irlab_ir::number::write_u64(number, &mut suffix);
        StructType::named(cx.name([name.bytes(cx), suffix.as_bytes()].concat())).intern(cx)
    };
    (1..).map(numbered).find(|candidate| candidate.body(cx).is_none()).unwrap_or(ty)
}

impl FuncType {
    /// No type for `void`, and otherwise one.
    pub fn results(&self, cx: &Context) -> &[Type] {
        if self.result.is::<VoidType>(cx) { &[] } else { std::slice::from_ref(&self.result) }
    }
}

impl TargetType {
    /// Whether it can be zero, and be the type of a global.
    pub(super) fn is_spirv(&self, cx: &Context) -> bool {
        self.name.bytes(cx).starts_with(b"spirv.")
    }

    pub(super) fn can_be_in_memory(&self, cx: &Context) -> bool {
        self.is_spirv(cx) || self.name.bytes(cx) == b"aarch64.svcount"
    }
}

/// Whether this is one of the types whose values cannot be stored.
pub(super) fn is_immaterial(cx: &Context, ty: Type) -> bool {
    ty.is::<VoidType>(cx) || ty.is::<LabelType>(cx) || ty.is::<MetadataType>(cx) || ty.is::<TokenType>(cx)
}

fn check_element(cx: &Context, container: &str, ty: Type) -> Result {
    ensure!(!is_immaterial(cx, ty) && !ty.is::<FuncType>(cx), "invalid {} element type: {}", container, ty);
    Ok(())
}

fn check_array(cx: &Context, array: &ArrayType) -> Result {
    check_element(cx, "array", array.element)
}

fn check_struct(cx: &Context, it: &StructType) -> Result {
    ensure!(
        it.name.is_none() || it.elements.is_empty() && !it.packed,
        "a named struct has its elements in its body"
    );
    it.elements.iter().try_for_each(|&ty| check_element(cx, "LLVM structure", ty))
}

fn check_func(cx: &Context, &FuncType { result, ref params, .. }: &FuncType) -> Result {
    let is_invalid = result.is::<FuncType>(cx) || result.is::<MetadataType>(cx) || result.is::<LabelType>(cx);
    ensure!(!is_invalid, "invalid function result type: {}", result);
    for &ty in params {
        ensure!(!ty.is::<VoidType>(cx) && !ty.is::<FuncType>(cx), "invalid function argument type: {}", ty);
    }
    Ok(())
}

/// Whether this is a float type that LLVM has.
pub fn is_float(cx: &Context, ty: Type) -> bool {
    use FloatFormat::*;
    matches!(ty.float_format(cx), Some(BF16 | F16 | F32 | F64 | F80 | F128)) || ty.is::<PpcFp128Type>(cx)
}

/// The element of a vector that LLVM has.
pub fn vector_element(cx: &Context, ty: Type) -> Option<Type> {
    let element = ty.get::<VectorType>(cx).filter(|vector| vector.shape.len() == 1)?.element;
    (element.signless_width(cx).is_some() || is_float(cx, element) || element.is::<PointerType>(cx))
        .then_some(element)
}

/// Whether LLVM has this kind of type, whatever is inside it.
pub fn is_outwardly_compatible(cx: &Context, ty: Type) -> bool {
    ty.signless_width(cx).is_some()
        || ty.is::<PointerType>(cx)
        || ty.is::<StructType>(cx)
        || is_float(cx, ty)
        || ty.get::<VectorType>(cx).is_some_and(|vector| vector.shape.len() == 1)
        || ty.dialect(cx) == "llvm"
}

/// Whether LLVM has this type, with all that is inside it.
pub fn is_compatible(cx: &Context, ty: Type) -> bool {
    let fits = |element: Element| element.as_type().is_some_and(|ty| is_outwardly_compatible(cx, ty));
    ty.signless_width(cx).is_some()
        || ty.is::<PointerType>(cx)
        || is_float(cx, ty)
        || Element::from(ty)
            .walk(cx, Order::Pre, &mut |it| if fits(it) { Visit::Continue } else { Visit::Interrupt })
}

/// The type at one index of an array or a struct.
pub fn member_type(cx: &Context, ty: Type, index: i64) -> Result<Type> {
    let member = match ty.get::<ArrayType>(cx) {
        Some(array) => u64::try_from(index).ok().filter(|&index| index < array.count).map(|_| array.element),
        None => {
            ensure!(ty.is::<StructType>(cx), "expected LLVM IR structure/array type, got {}", ty);
            let place = StructType::contents(cx, ty).zip(usize::try_from(index).ok());
            place.and_then(|(contents, index)| contents.elements.get(index).copied())
        }
    };
    member.ok_or_else(|| error!("position out of bounds: {} has no element {}", ty, index))
}

/// The type that a path of indices leads to in an aggregate.
pub fn type_at(cx: &Context, container: Type, position: &[i64]) -> Result<Type> {
    position.iter().try_fold(container, |ty, &index| member_type(cx, ty, index))
}

//! The types that have no shape.

use super::{MemRefElement, TensorElement, VectorElement};
use crate::number::{FloatFormat, Reading};
use crate::{Context, Declared, List, Name, Result, Type, ensure, plain_parameters, types};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

plain_parameters!(Signedness);

types! {
    /// An integer of a fixed width.
    IntegerType = "builtin.integer" { width: u32, signedness: Signedness }
        check(check_width) implements(VectorElement, TensorElement, MemRefElement);
    /// An integer as wide as the target's addresses.
    IndexType = "builtin.index" {} implements(VectorElement, TensorElement, MemRefElement);
    /// A floating-point number.
    FloatType = "builtin.float" { format: FloatFormat }
        implements(VectorElement, TensorElement, MemRefElement);
    /// The type of no value.
    NoneType = "builtin.none" {};
    /// A complex number.
    ComplexType = "builtin.complex" { element: Type }
        check(check_complex) implements(TensorElement, MemRefElement);
    /// A fixed list of values.
    TupleType = "builtin.tuple" { elements: List<Type> };
    /// A function's inputs and results.
    FunctionType = "builtin.function" { inputs: List<Type>, results: List<Type> };
    /// A type of an unregistered dialect, kept as text.
    OpaqueType = "builtin.opaque" { dialect: Name, data: Name } check(check_opaque) implements(TensorElement);
    /// The type of a value that only foreign text mentions. No two are the same.
    UnknownType = "builtin.unknown" { identity: u64 };
}

/// Marks a type whose values must come straight from the op that makes them, never through a block argument.
pub struct TokenLike;

impl IntegerType {
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;
}

/// The types that are asked for so often that they are kept at hand.
#[derive(Default)]
pub(crate) struct CommonTypes {
    /// By the logarithm of their width.
    integers: [std::cell::OnceCell<Type>; 7],
    index: std::cell::OnceCell<Type>,
}

impl Context {
    /// The signless integer type of this width.
    pub fn int_type(&self, width: u32) -> Type {
        let make = || IntegerType { width, signedness: Signedness::Signless }.intern(self);
        let known = self
            .common_types
            .integers
            .get(width.trailing_zeros() as usize)
            .filter(|_| width.is_power_of_two());
        known.map_or_else(make, |known| *known.get_or_init(make))
    }

    /// A type of which nothing is known, not even that it is like another.
    pub fn unknown_type(&self) -> Type {
        UnknownType { identity: self.fresh_identity() }.intern(self)
    }

    pub fn bool_type(&self) -> Type {
        self.int_type(1)
    }

    pub fn index_type(&self) -> Type {
        *self.common_types.index.get_or_init(|| IndexType {}.intern(self))
    }

    pub fn float_type(&self, format: FloatFormat) -> Type {
        FloatType { format }.intern(self)
    }
}

impl Type {
    /// Whether the type is unregistered, and the context lenient enough to let anything hold it.
    #[doc(hidden)]
    pub fn is_excused(self, cx: &Context) -> bool {
        cx.is_lenient() && self.is::<OpaqueType>(cx)
    }

    pub fn is_index(self, cx: &Context) -> bool {
        self.is::<IndexType>(cx)
    }

    /// The width of a signless integer type.
    pub fn signless_width(self, cx: &Context) -> Option<u32> {
        self.get::<IntegerType>(cx).filter(|int| int.signedness == Signedness::Signless).map(|int| int.width)
    }

    /// The width in which constants of an integer or index type are held.
    pub fn int_width(self, cx: &Context) -> Option<u32> {
        self.get::<IntegerType>(cx).map(|int| int.width).or_else(|| self.is_index(cx).then_some(64))
    }

    /// The format of a float type.
    pub fn float_format(self, cx: &Context) -> Option<FloatFormat> {
        self.get::<FloatType>(cx).map(|float| float.format)
    }

    /// The width of an integer, index or float type.
    pub fn scalar_width(self, cx: &Context) -> Option<u32> {
        self.int_width(cx).or_else(|| self.float_format(cx).map(FloatFormat::width))
    }

    /// How the constants of this type are read: as signed, unless it is an unsigned integer.
    pub fn reading(self, cx: &Context) -> Reading {
        match self.get::<IntegerType>(cx) {
            Some(IntegerType { signedness: Signedness::Unsigned, .. }) => Reading::Unsigned,
            _ => Reading::Signed,
        }
    }
}

fn check_width(_: &Context, int: &IntegerType) -> Result {
    ensure!(
        int.width <= IntegerType::MAX_WIDTH,
        "integer bitwidth is limited to {} bits",
        IntegerType::MAX_WIDTH
    );
    Ok(())
}

fn check_complex(cx: &Context, &ComplexType { element }: &ComplexType) -> Result {
    ensure!(
        element.is::<IntegerType>(cx) || element.is::<FloatType>(cx),
        "invalid element type for complex: {} is neither an integer nor a float",
        element
    );
    Ok(())
}

fn check_opaque(cx: &Context, opaque: &OpaqueType) -> Result {
    check_namespace(cx, opaque.dialect)
}

pub(super) fn check_namespace(cx: &Context, dialect: Name) -> Result {
    let name = dialect.bytes(cx);
    let is_valid = name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte));
    ensure!(is_valid, "invalid dialect namespace `{}`", dialect);
    Ok(())
}

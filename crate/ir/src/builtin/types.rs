use crate::number::FloatFormat;
use crate::{Attr, Context, Declared, List, Name, Type, plain_parameters, types};

/// The size of a dimension that is written `?`.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

plain_parameters!(Signedness);

types! {
    /// An integer of a fixed width.
    IntegerType = "builtin.integer" { width: u32, signedness: Signedness };
    /// An integer as wide as the target's addresses.
    IndexType = "builtin.index" {};
    /// A floating-point number.
    FloatType = "builtin.float" { format: FloatFormat };
    /// The type of no value.
    NoneType = "builtin.none" {};
    /// A complex number.
    ComplexType = "builtin.complex" { element: Type };
    /// A fixed list of values.
    TupleType = "builtin.tuple" { elements: List<Type> };
    /// A function's inputs and results.
    FunctionType = "builtin.function" { inputs: List<Type>, results: List<Type> };
    /// A value of several lanes.
    VectorType = "builtin.vector" { shape: List<i64>, scalable: List<bool>, element: Type };
    /// An array as a value.
    TensorType = "builtin.tensor" { shape: List<i64>, element: Type, encoding: Option<Attr> };
    /// An array as a value, of unknown rank.
    UnrankedTensorType = "builtin.unranked_tensor" { element: Type };
    /// A reference to an array in memory.
    MemRefType = "builtin.memref" { shape: List<i64>, element: Type, layout: Option<Attr>, memory_space: Option<Attr> };
    /// A reference to an array in memory, of unknown rank.
    UnrankedMemRefType = "builtin.unranked_memref" { element: Type, memory_space: Option<Attr> };
    /// A type of an unregistered dialect, kept as text.
    OpaqueType = "builtin.opaque" { dialect: Name, data: Name };
}

impl Context {
    /// The signless integer type of this width.
    pub fn int_type(&self, width: u32) -> Type {
        IntegerType { width, signedness: Signedness::Signless }.intern(self)
    }

    pub fn bool_type(&self) -> Type {
        self.int_type(1)
    }

    pub fn index_type(&self) -> Type {
        IndexType {}.intern(self)
    }
}

impl Type {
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

    /// The sizes of a ranked vector, tensor or memref.
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        let vector = self.get::<VectorType>(cx).map(|vector| &vector.shape);
        let tensor = || self.get::<TensorType>(cx).map(|tensor| &tensor.shape);
        let memref = || self.get::<MemRefType>(cx).map(|memref| &memref.shape);
        vector.or_else(tensor).or_else(memref).map(List::as_slice)
    }

    /// The element type of a vector, tensor or memref, ranked or not.
    pub fn element(self, cx: &Context) -> Option<Type> {
        (self.get::<VectorType>(cx).map(|vector| vector.element))
            .or_else(|| self.get::<TensorType>(cx).map(|tensor| tensor.element))
            .or_else(|| self.get::<MemRefType>(cx).map(|memref| memref.element))
            .or_else(|| self.get::<UnrankedTensorType>(cx).map(|tensor| tensor.element))
            .or_else(|| self.get::<UnrankedMemRefType>(cx).map(|memref| memref.element))
    }

    /// Whether this is a vector or a tensor, which element-wise ops map over.
    pub fn is_container(self, cx: &Context) -> bool {
        self.is::<VectorType>(cx) || self.is::<TensorType>(cx) || self.is::<UnrankedTensorType>(cx)
    }
}

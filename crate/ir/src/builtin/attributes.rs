//! The attributes that are neither locations, layouts nor shaped.

use super::MemorySpace;
use super::types::check_namespace;
use crate::affine::IntegerSet;
use crate::number::{Float, Int};
use crate::{Attr, Context, Declared, List, Name, Result, Type, attributes, bail, ensure};

attributes! {
    /// An attribute whose presence is its meaning.
    UnitAttr = "builtin.unit" {};
    /// An integer, an index or a boolean.
    IntegerAttr = "builtin.integer" { value: Int, ty: Type }
        typed(ty) check(check_integer) implements(MemorySpace);
    /// A floating-point number.
    FloatAttr = "builtin.float" { value: Float, ty: Type } typed(ty) check(check_float);
    /// A string of bytes.
    StringAttr = "builtin.string" { value: Name, ty: Option<Type> } typed(ty) implements(MemorySpace);
    /// A type as an attribute.
    TypeAttr = "builtin.type" { value: Type };
    /// A list of attributes.
    ArrayAttr = "builtin.array" { elements: List<Attr> };
    /// Attributes by name.
    DictionaryAttr = "builtin.dictionary" {
        /// Sorted by name, each name once.
        entries: List<(Name, Attr)>,
    } check(check_dictionary) implements(MemorySpace);
    /// A reference to a symbol, perhaps through nested symbol tables.
    SymbolRefAttr = "builtin.symbol_ref" { root: Name, nested: List<Name> };
    /// A flat array of integers or floats.
    DenseArrayAttr = "builtin.dense_array" {
        element: Type,
        /// Little-endian, in whole bytes for each element.
        data: Box<[u8]>,
    } check(check_dense_array);
    /// A set of integer points that affine constraints bound.
    IntegerSetAttr = "builtin.integer_set" { set: IntegerSet };
    /// An attribute that equals no other, whatever it refers to.
    DistinctAttr = "builtin.distinct" { identity: u64, referenced: Attr };
    /// An attribute of an unregistered dialect, kept as text.
    OpaqueAttr = "builtin.opaque" { dialect: Name, data: Name, ty: Option<Type> } typed(ty) check(check_opaque);
}

fn check_integer(cx: &Context, IntegerAttr { value, ty }: &IntegerAttr) -> Result {
    let width = value.width();
    ensure!(ty.int_width(cx) == Some(width), "an integer of {} bits cannot have the type {}", width, *ty);
    Ok(())
}

fn check_float(cx: &Context, &FloatAttr { value, ty }: &FloatAttr) -> Result {
    let format = value.format();
    ensure!(ty.float_format(cx) == Some(format), "an `{}` value cannot have the type {}", format.name(), ty);
    Ok(())
}

fn check_dictionary(cx: &Context, dictionary: &DictionaryAttr) -> Result {
    let is_sorted = dictionary.entries.is_sorted_by(|(a, _), (b, _)| a.bytes(cx) < b.bytes(cx));
    ensure!(is_sorted, "a dictionary has each name once, in sorted order");
    Ok(())
}

fn check_dense_array(cx: &Context, &DenseArrayAttr { element, ref data }: &DenseArrayAttr) -> Result {
    let width = element.scalar_width(cx).filter(|_| !element.is_index(cx));
    let Some(width) = width else { bail!("expected integer or float type for an array, not {}", element) };
    ensure!(
        width == 1 || width % 8 == 0,
        "element type bitwidth must be a multiple of 8, unlike {}",
        element
    );
    ensure!(data.len().is_multiple_of(width.div_ceil(8) as usize), "the data ends inside an element");
    Ok(())
}

fn check_opaque(cx: &Context, opaque: &OpaqueAttr) -> Result {
    check_namespace(cx, opaque.dialect)
}

impl Context {
    /// An integer or index attribute of the type `ty`, with `value` wrapped to its width.
    pub fn int_attr(&self, ty: Type, value: i64) -> Attr {
        IntegerAttr { value: Int::new(ty.int_width(self).unwrap_or(64), value), ty }.intern(self)
    }

    pub fn float_attr(&self, value: Float) -> Attr {
        FloatAttr { value, ty: self.float_type(value.format()) }.intern(self)
    }

    /// A new attribute around `referenced`, which equals no other.
    pub fn distinct_attr(&self, referenced: Attr) -> Result<Attr> {
        DistinctAttr { identity: self.fresh_identity(), referenced }.checked(self)
    }

    pub fn bool_attr(&self, value: bool) -> Attr {
        self.int_attr(self.bool_type(), value.into())
    }

    pub fn string_attr(&self, value: Name) -> Attr {
        StringAttr { value, ty: None }.intern(self)
    }

    /// The dictionary of entries with different names, in any order.
    pub fn dictionary(&self, entries: List<(Name, Attr)>) -> Attr {
        DictionaryAttr::new(self, entries).intern(self)
    }

    /// An array of `i64` attributes: `[1, 2]`.
    pub fn i64_array_attr(&self, values: &[i64]) -> Attr {
        let elements = values.iter().map(|&value| self.int_attr(self.int_type(64), value)).collect();
        ArrayAttr { elements }.intern(self)
    }

    /// An `array<iN: …>`, for a width of 8, 16, 32 or 64.
    pub fn int_array(&self, width: u32, values: impl IntoIterator<Item = i64>) -> Attr {
        fn pack(cx: &Context, width: u32, values: &mut dyn Iterator<Item = i64>) -> Attr {
            let size = width as usize / 8;
            let mut data = Vec::with_capacity(values.size_hint().0 * size);
            for value in values {
                data.extend(value.to_le_bytes().into_iter().take(size));
            }
            DenseArrayAttr { element: cx.int_type(width), data: data.into() }.intern(cx)
        }
        pack(self, width, &mut values.into_iter())
    }
}

impl DictionaryAttr {
    /// Sorts the entries.
    pub fn new(cx: &Context, mut entries: List<(Name, Attr)>) -> Self {
        entries.sort_by_key(|(name, _)| name.bytes(cx));
        Self { entries }
    }

    pub fn get(&self, cx: &Context, name: &str) -> Option<Attr> {
        self.entries.iter().find(|(key, _)| key.bytes(cx) == name.as_bytes()).map(|&(_, value)| value)
    }
}

impl Attr {
    /// The value of an integer attribute.
    pub fn int(self, cx: &Context) -> Option<&Int> {
        self.get::<IntegerAttr>(cx).map(|attr| &attr.value)
    }

    /// The value of a float attribute.
    pub fn float(self, cx: &Context) -> Option<Float> {
        self.get::<FloatAttr>(cx).map(|attr| attr.value)
    }

    /// The value of a string attribute.
    pub fn string(self, cx: &Context) -> Option<Name> {
        self.get::<StringAttr>(cx).map(|attr| attr.value)
    }

    /// The elements of an `array<iN: …>` of this width, which is 8, 16, 32 or 64.
    pub fn int_array(self, cx: &Context, width: u32) -> Option<impl ExactSizeIterator<Item = i64> + Clone> {
        let array =
            self.get::<DenseArrayAttr>(cx).filter(|array| array.element.signless_width(cx) == Some(width))?;
        let unused = 64 - width;
        let bytewise = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | i64::from(byte));
        let read = move |bytes: &[u8]| bytes.try_into().map_or_else(|_| bytewise(bytes), i64::from_le_bytes);
        Some(array.data.chunks_exact(width as usize / 8).map(move |bytes| read(bytes) << unused >> unused))
    }
}

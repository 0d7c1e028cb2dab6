use crate::number::{Float, Int};
use crate::{Attr, Context, Declared, List, Name, Type, attributes};

attributes! {
    /// An attribute whose presence is its meaning.
    UnitAttr = "builtin.unit" {};
    /// An integer, an index or a boolean.
    IntegerAttr = "builtin.integer" { value: Int, ty: Type } typed(ty);
    /// A floating-point number.
    FloatAttr = "builtin.float" { value: Float, ty: Type } typed(ty);
    /// A string of bytes.
    StringAttr = "builtin.string" { value: Name, ty: Option<Type> } typed(ty);
    /// A type as an attribute.
    TypeAttr = "builtin.type" { value: Type };
    /// A list of attributes.
    ArrayAttr = "builtin.array" { elements: List<Attr> };
    /// Attributes by name.
    DictionaryAttr = "builtin.dictionary" {
        /// Sorted by name, each name once.
        entries: List<(Name, Attr)>,
    };
    /// A reference to a symbol, perhaps through nested symbol tables.
    SymbolRefAttr = "builtin.symbol_ref" { root: Name, nested: List<Name> };
    /// A flat array of integers or floats.
    DenseArrayAttr = "builtin.dense_array" {
        element: Type,
        /// Little-endian, in whole bytes for each element.
        data: Box<[u8]>,
    };
}

impl Context {
    /// An integer or index attribute of the type `ty`, with `value` wrapped to its width.
    pub fn int_attr(&self, ty: Type, value: i64) -> Attr {
        IntegerAttr { value: Int::new(ty.int_width(self).unwrap_or(64), value), ty }.intern(self)
    }

    pub fn bool_attr(&self, value: bool) -> Attr {
        self.int_attr(self.bool_type(), value.into())
    }

    pub fn string_attr(&self, value: Name) -> Attr {
        StringAttr { value, ty: None }.intern(self)
    }

    /// The dictionary of entries with different names, in any order.
    pub fn dictionary(&self, mut entries: List<(Name, Attr)>) -> Attr {
        entries.sort_unstable_by_key(|(name, _)| name.bytes(self));
        DictionaryAttr { entries }.intern(self)
    }

    /// An `array<iN: …>`, for a width of 8, 16, 32 or 64.
    pub fn int_array(&self, width: u32, values: impl IntoIterator<Item = i64>) -> Attr {
        let bytes = |value: i64| value.to_le_bytes().into_iter().take(width as usize / 8);
        DenseArrayAttr { element: self.int_type(width), data: values.into_iter().flat_map(bytes).collect() }
            .intern(self)
    }
}

impl DictionaryAttr {
    pub fn get(&self, cx: &Context, name: &str) -> Option<Attr> {
        self.entries.iter().find(|(key, _)| key.bytes(cx) == name.as_bytes()).map(|&(_, value)| value)
    }
}

impl Attr {
    /// The value of an integer attribute.
    pub fn int(self, cx: &Context) -> Option<&Int> {
        self.get::<IntegerAttr>(cx).map(|attr| &attr.value)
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
        let read = move |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | i64::from(byte));
        Some(array.data.chunks_exact(width as usize / 8).map(move |bytes| read(bytes) << unused >> unused))
    }
}

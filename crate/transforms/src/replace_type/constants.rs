//! Converts the numbers in an attribute.

use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;

/// How the integers in a constant are read, where their type does not say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// As the text has them: signed, but for `i1`.
    AsWritten,
    Known(Reading),
    /// Perhaps as signed and perhaps as unsigned.
    Unclear,
    /// Not at all: each becomes zero, to find out only whether the new type may stand in their place.
    Ignored,
}

/// The reading that the text of an integer has.
pub fn written_reading(cx: &Context, ty: Type) -> Reading {
    if ty.int_width(cx) == Some(1) { Reading::Unsigned } else { ty.reading(cx) }
}

#[derive(Clone, Copy)]
pub struct Change {
    pub from: Type,
    pub to: Type,
    pub sign: Sign,
}

impl Change {
    /// Whether this is the old type, or has elements of it.
    pub fn concerns(self, cx: &Context, ty: Type) -> bool {
        scalars_of(cx, ty.element_or_self(cx)).0 == self.from
    }

    /// The converted constant, if `attr` holds numbers of the old type.
    pub fn constant(self, cx: &Context, attr: Attr) -> Result<Option<Attr>> {
        if let Some(DenseArrayAttr { element, data }) = attr.get(cx)
            && *element == self.from
        {
            // Lists of sizes and indices are no part of the program's data.
            if element.signless_width(cx).is_some() {
                return Ok(Some(attr));
            }
            return DenseArrayAttr { element: self.to, data: self.packed(cx, data)?.into() }
                .checked(cx)
                .map(Some);
        }
        if let Some(&SparseElementsAttr { indices, values, ty }) = attr.get(cx) {
            // Its indices stay, whatever becomes of their type elsewhere.
            let Some(values) = self.constant(cx, values)? else { return Ok(Some(attr)) };
            return SparseElementsAttr { indices, values, ty: self.shaped(cx, ty)? }.checked(cx).map(Some);
        }
        let Some(ty) = attr.ty(cx).filter(|&ty| self.concerns(cx, ty)) else { return Ok(None) };
        ensure!(
            !attr.is::<DenseResourceAttr>(cx),
            "the data of {} is a resource, which is not converted",
            attr
        );
        if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
            let data = self.packed(cx, &dense.data)?;
            return DenseElementsAttr::new(cx, self.shaped(cx, ty)?, data).checked(cx).map(Some);
        }
        let Some(bits) = attr.int(cx).cloned().or_else(|| attr.float(cx).map(Float::to_int_bits)) else {
            return Ok(None);
        };
        Ok(from_lanes(cx, self.to, List::from_iter([self.number(cx, &bits)?])))
    }

    fn shaped(self, cx: &Context, ty: Type) -> Result<Type> {
        let is_complex = ty.element(cx) != Some(self.from);
        let element = if is_complex { ComplexType { element: self.to }.checked(cx)? } else { self.to };
        ty.with_element(cx, element)
    }

    fn packed(self, cx: &Context, data: &[u8]) -> Result<Vec<u8>> {
        let width = self.from.scalar_width(cx).unwrap_or(0);
        let mut converted = Vec::new();
        for bytes in data.chunks(width.div_ceil(8).max(1) as usize) {
            self.number(cx, &Int::from_le_bytes(width, bytes))?.write_le_bytes(&mut converted);
        }
        Ok(converted)
    }

    fn number(self, cx: &Context, bits: &Int) -> Result<Int> {
        let Some(width) = self.to.scalar_width(cx) else {
            bail!("a constant cannot be converted to a type that is not a number")
        };
        if self.sign == Sign::Ignored {
            return Ok(Int::new(width, 0));
        }
        if let Some(format) = self.from.float_format(cx) {
            let value = Float::from_int_bits(format, bits);
            let converted = self.of_float(cx, value, width);
            return converted.ok_or_else(|| error!("the constant {} does not fit", cx.float_attr(value)));
        }
        let old = || IntegerAttr { value: bits.clone(), ty: self.from }.intern(cx);
        let read_as = |reading| self.of_integer(cx, bits, width, Some(reading));
        let converted = match self.sign {
            Sign::Known(reading) => read_as(reading),
            Sign::Unclear if bits.is_negative() && read_as(Reading::Signed) != read_as(Reading::Unsigned) => {
                bail!(
                    "the constant {} may be read as signed or as unsigned, which differ in the new type",
                    old()
                )
            }
            _ => self.of_integer(cx, bits, width, None),
        };
        converted.ok_or_else(|| error!("the constant {} does not fit", old()))
    }

    /// A float is rounded to the nearest, but stays zero, finite, infinite or NaN, as it is.
    fn of_float(self, cx: &Context, value: Float, width: u32) -> Option<Int> {
        if let Some(format) = self.to.float_format(cx) {
            let rounded = value.convert(format, Rounding::NearestEven).value;
            let class = |float: Float| (float.is_zero(), float.is_infinite(), float.is_nan());
            return (class(rounded) == class(value)).then(|| rounded.to_int_bits());
        }
        let reading = written_reading(cx, self.to);
        let whole = value.to_int(width, reading)?;
        let back = Float::from_int(value.format(), &whole, reading).value;
        back.compare(value)?.is_eq().then_some(whole)
    }

    /// An integer keeps its value. A signless one has the `reading` of its users, if that is known.
    fn of_integer(self, cx: &Context, bits: &Int, width: u32, reading: Option<Reading>) -> Option<Int> {
        let reading_of = |ty: Type| {
            let is_signless = ty.signless_width(cx).is_some() || ty.is_index(cx);
            reading.filter(|_| is_signless).unwrap_or(written_reading(cx, ty))
        };
        let from = reading_of(self.from);
        if let Some(format) = self.to.float_format(cx) {
            let float = Float::from_int(format, bits, from).value;
            return (float.to_int(bits.width(), from)? == *bits).then(|| float.to_int_bits());
        }
        let resized = bits.resize(width, from);
        let both = width.max(bits.width()) + 1;
        (resized.resize(both, reading_of(self.to)) == bits.resize(both, from)).then_some(resized)
    }
}

//! Replaces one type by another everywhere, and converts the constants of that type.

use irlab_ir::builtin::{
    DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, FloatAttr, IntegerAttr, scalars_of,
};
use irlab_ir::number::{Float, Int, Reading, Rounding};
use irlab_ir::{
    Attr, Context, Declared, Element, Op, Replacement, Replacer, Result, Type, bail, ensure, error, message,
    verify,
};
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Rewriter, Runner};
use irlab_syntax::{Reader, Token};

pub const PASS: PassDef =
    PassDef::new("replace-type", "Replace a type wherever it occurs, and convert its constants.", prepare)
        .titled("ReplaceType")
        .with_options(&[
            OptionDef {
                name: "from",
                summary: "The type to replace, such as `f64`.",
                kind: OptionKind::Text,
                default: "",
            },
            OptionDef {
                name: "to",
                summary: "The type to put in its place.",
                kind: OptionKind::Text,
                default: "",
            },
        ]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let change = Change { from: read_type(cx, options, "from")?, to: read_type(cx, options, "to")? };
    Ok(Box::new(move |rw, root, _| rw.transaction("replace-type", |rw| change.apply(rw, root))))
}

fn read_type(cx: &Context, options: &PassOptions, name: &str) -> Result<Type> {
    let text = options.text(name);
    ensure!(!text.is_empty(), "`replace-type` needs two types, as in `replace-type{from=f64 to=f32}`");
    let mut reader = Reader::new(cx, cx.add_file(name, text, (1, 1)), text, true);
    let ty = reader
        .ty()
        .and_then(|ty| if reader.token() == Token::End { Ok(ty) } else { Err(reader.expected("its end")) });
    ty.map_err(|cause| error!("the option `{}` of `replace-type` is not a type: {}", name, cause.message))
}

#[derive(Clone, Copy)]
struct Change {
    from: Type,
    to: Type,
}

impl Change {
    fn apply(self, rw: &mut Rewriter, root: Op) -> Result {
        let replaced = Replacer::new(|cx, element| self.rule(cx, element)).op(rw, root);
        let checked = replaced.and_then(|()| verify(rw, root).into_iter().next().map_or(Ok(()), Err));
        checked.map_err(|mut error| {
            error.message =
                message!("cannot replace {} by {}: {}", self.from, self.to, error.message.clone());
            error.note(None, message!("nothing was changed"))
        })
    }

    fn rule(self, cx: &Context, element: Element) -> Result<Replacement> {
        Ok(match element {
            Element::Type(ty) if ty == self.from => Replacement::With(self.to.into()),
            Element::Attr(attr) if let Some(converted) = self.constant(cx, attr)? => {
                Replacement::With(converted.into())
            }
            _ => Replacement::Descend,
        })
    }

    /// The converted constant, if `attr` holds numbers of the old type.
    fn constant(self, cx: &Context, attr: Attr) -> Result<Option<Attr>> {
        if let Some(DenseArrayAttr { element, data }) =
            attr.get(cx).filter(|array: &&DenseArrayAttr| array.element == self.from)
        {
            // An op's own lists of sizes and indices are no part of the program's data.
            let is_structure = element.signless_width(cx).is_some();
            let converted =
                || DenseArrayAttr { element: self.to, data: self.packed(cx, data)?.into() }.checked(cx);
            return if is_structure { Ok(Some(attr)) } else { converted().map(Some) };
        }
        let holds_from = |ty: &Type| scalars_of(cx, ty.element_or_self(cx)).0 == self.from;
        let Some(ty) = attr.ty(cx).filter(holds_from) else { return Ok(None) };
        ensure!(
            !attr.is::<DenseResourceAttr>(cx),
            "the data of {} is a resource, which is not converted",
            attr
        );
        if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
            let is_complex = ty.element(cx) != Some(self.from);
            let element = if is_complex {
                irlab_ir::builtin::ComplexType { element: self.to }.checked(cx)?
            } else {
                self.to
            };
            return DenseElementsAttr::new(cx, ty.with_element(cx, element)?, self.packed(cx, &dense.data)?)
                .checked(cx)
                .map(Some);
        }
        let Some(bits) = attr.int(cx).cloned().or_else(|| attr.float(cx).map(Float::to_int_bits)) else {
            return Ok(None);
        };
        let (bits, ty) = (self.number(cx, &bits)?, self.to);
        match ty.float_format(cx) {
            Some(format) => {
                FloatAttr { value: Float::from_int_bits(format, &bits), ty }.checked(cx).map(Some)
            }
            None => IntegerAttr { value: bits, ty }.checked(cx).map(Some),
        }
    }

    fn packed(self, cx: &Context, data: &[u8]) -> Result<Vec<u8>> {
        let (width, mut converted) = (self.from.scalar_width(cx).unwrap_or(0), Vec::new());
        for bytes in data.chunks(width.div_ceil(8).max(1) as usize) {
            self.number(cx, &Int::from_le_bytes(width, bytes))?.write_le_bytes(&mut converted);
        }
        Ok(converted)
    }

    /// A float is rounded to the nearest, but never to infinity. An integer must keep its value.
    fn number(self, cx: &Context, bits: &Int) -> Result<Int> {
        let reading = |ty: Type| if ty.int_width(cx) == Some(1) { Reading::Unsigned } else { ty.reading(cx) };
        let (from, to) = (reading(self.from), reading(self.to));
        let float = self.from.float_format(cx).map(|format| Float::from_int_bits(format, bits));
        let converted = match (float, self.to.float_format(cx), self.to.int_width(cx)) {
            (Some(value), Some(format), _) => {
                let rounded = value.convert(format, Rounding::NearestEven).value;
                (rounded.is_finite() == value.is_finite()).then(|| rounded.to_int_bits())
            }
            (None, Some(format), _) => Some(Float::from_int(format, bits, from).value)
                .filter(|value| value.is_finite())
                .map(Float::to_int_bits),
            (Some(value), _, Some(width)) => value.to_int(width, to).filter(|whole| {
                Float::from_int(value.format(), whole, to)
                    .value
                    .compare(value)
                    .is_some_and(|order| order.is_eq())
            }),
            (None, _, Some(width)) => {
                let both = width.max(bits.width()) + 1;
                Some(bits.resize(width, from))
                    .filter(|resized| resized.resize(both, to) == bits.resize(both, from))
            }
            _ => bail!("a constant cannot be converted to a type that is not a number"),
        };
        let old = || {
            float.map_or_else(
                || IntegerAttr { value: bits.clone(), ty: self.from }.intern(cx),
                |value| cx.float_attr(value),
            )
        };
        converted.ok_or_else(|| error!("the constant {} does not fit", old()))
    }
}

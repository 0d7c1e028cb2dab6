//! `dense`, `sparse` and `array`.

use irlab_ir::builtin::*;
use irlab_ir::number::{Float, FloatFormat, Int, Reading};
use irlab_ir::{Attr, Context, Type};

use crate::Writer;

/// More numbers than this are written as one hex string.
const MAX_LISTED: u64 = 100;

const ELIDED: &str = "dense_resource<__elided__>";

/// How the bytes of a number are written.
#[derive(Clone, Copy)]
enum Scalar {
    Bool,
    Int(u32, Reading),
    Float(FloatFormat),
}

impl Scalar {
    fn of(cx: &Context, ty: Type) -> Scalar {
        match (ty.float_format(cx), ty.int_width(cx)) {
            (Some(format), _) => Scalar::Float(format),
            (_, Some(1)) => Scalar::Bool,
            (_, width) => Scalar::Int(width.unwrap_or(0), ty.reading(cx)),
        }
    }
}

impl Writer<'_> {
    pub(super) fn dense_array(&mut self, &DenseArrayAttr { element, ref data }: &DenseArrayAttr) {
        self.text("array<").ty(element);
        if let Some(width @ 1..) = element.scalar_width(self.cx).filter(|_| !data.is_empty()) {
            let scalar = Scalar::of(self.cx, element);
            self.text(": ").separated(data.chunks(width.div_ceil(8) as usize), |writer, bytes| {
                writer.scalar(scalar, bytes)
            });
        }
        self.text(">");
    }

    /// Dense numbers or strings.
    pub(super) fn dense(&mut self, attr: Attr) {
        if self.is_elided(attr) {
            self.text(ELIDED);
        } else {
            self.text("dense<").elements(attr, true).text(">");
        }
    }

    pub(super) fn sparse(&mut self, &SparseElementsAttr { indices, values, .. }: &SparseElementsAttr) {
        if self.is_elided(indices) || self.is_elided(values) {
            self.text(ELIDED);
        } else if values.ty(self.cx).and_then(|ty| ty.element_count(self.cx)) == Some(0) {
            self.text("sparse<>");
        } else {
            self.text("sparse<").elements(indices, false).text(", ").elements(values, true).text(">");
        }
    }

    fn is_elided(&self, dense: Attr) -> bool {
        let numbers = dense.get::<DenseElementsAttr>(self.cx).map(|dense| dense.stored_count(self.cx));
        let stored = numbers.or_else(|| Some(dense.get::<DenseStringsAttr>(self.cx)?.strings.len()));
        self.options
            .elide_elements_above
            .zip(stored)
            .is_some_and(|(limit, stored)| stored as u64 > limit.max(1))
    }

    fn elements(&mut self, attr: Attr, allows_hex: bool) -> &mut Self {
        let cx = self.cx;
        if let Some(DenseStringsAttr { strings, ty }) = attr.get(cx) {
            self.nested_lists(*ty, strings.len(), &mut |writer, at| {
                writer.string(strings[at].bytes(cx));
            });
        } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
            let stored = dense.stored_count(cx);
            let element = dense.ty.element_or_self(cx);
            let most = self.options.hex_elements_above.unwrap_or(MAX_LISTED);
            if allows_hex && stored as u64 > most.max(1) {
                return self.hex_string(&dense.data, element.int_width(cx) == Some(1));
            }
            let (scalar, scalars) = scalars_of(cx, element);
            let scalar = Scalar::of(cx, scalar);
            let size = dense.data.len() / stored.max(1);
            self.nested_lists(dense.ty, stored, &mut |writer, at| {
                let bytes = &dense.data[at * size..][..size];
                if scalars == 1 {
                    return writer.scalar(scalar, bytes);
                }
                writer.text("(").scalar(scalar, &bytes[..size / 2]);
                writer.text(",").scalar(scalar, &bytes[size / 2..]);
                writer.text(")");
            });
        }
        self
    }

    /// Booleans go eight to a byte.
    fn hex_string(&mut self, data: &[u8], are_booleans: bool) -> &mut Self {
        self.text("\"0x");
        if are_booleans {
            let pack = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
            self.hex(&Vec::from_iter(data.chunks(8).map(pack)));
        } else {
            self.hex(&data[..data.len().min(self.limit)]);
        }
        self.text("\"")
    }

    /// Writes `stored` elements in the brackets of the shape of `ty`, and a splat without them.
    fn nested_lists(&mut self, ty: Type, stored: usize, write: &mut dyn FnMut(&mut Self, usize)) {
        let shape = ty.shape(self.cx).filter(|_| stored > 1).unwrap_or_default();
        let mut position = vec![0; shape.len()];
        let mut closed = shape.len();
        self.separated(0..stored, |writer, at| {
            writer.out.extend(std::iter::repeat_n('[', closed));
            write(writer, at);
            closed = 0;
            for (index, &size) in position.iter_mut().zip(shape).rev() {
                *index += 1;
                if *index < size {
                    break;
                }
                *index = 0;
                closed += 1;
                writer.out.push(']');
            }
        });
    }

    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        match scalar {
            Scalar::Bool => self.boolean(bytes != [0]),
            Scalar::Int(width, reading) => Int::from_le_bytes(width, bytes).write(reading, &mut self.out),
            Scalar::Float(format) => {
                Float::from_le_bytes(format, bytes).write(&mut self.out);
            }
        }
    }
}

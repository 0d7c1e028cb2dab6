//! Values as text.

use irlab_ir::number::Reading;

use crate::library::number_text;
use crate::shapes::volume;
use crate::{Datum, Form, IntKind};

/// A value as a table, for a view of it.
pub struct Grid {
    /// Its type, with the sizes that it has.
    pub ty: String,
    /// None for a scalar.
    pub shape: Vec<i64>,
    /// The first of its elements, in row-major order.
    pub cells: Vec<String>,
}

impl Grid {
    pub fn new(value: &Datum, form: &Form, most_cells: usize) -> Self {
        let ty = type_text(form, value.shape().ok());
        match (value, is_shaped(form)) {
            (Datum::Elements(elements), true) => {
                let cells =
                    elements.items.iter().take(most_cells).map(|item| cell_text(item, form.element()));
                Self { ty, shape: elements.shape.to_vec(), cells: cells.collect() }
            }
            _ => Self { ty, shape: Vec::new(), cells: vec![cell_text(value, form)] },
        }
    }
}

fn cell_text(item: &Datum, form: &Form) -> String {
    match form.float_format().and_then(|format| item.float(format)) {
        Some(float) if !float.is_finite() => number_text(item, form),
        _ => with_short_floats(&item_text(item, form)),
    }
}

/// The text with `2.5` for `2.500000e+00`.
pub(crate) fn with_short_floats(text: &str) -> String {
    let is_separator = |c: char| " ,<>[]()".contains(c);
    let shorten = |part: &str| {
        let word = part.trim_end_matches(is_separator);
        match word.parse::<f64>() {
            Ok(number) if word.contains('e') => format!("{number:?}{}", &part[word.len()..]),
            _ => part.into(),
        }
    };
    text.split_inclusive(is_separator).map(shorten).collect()
}

fn is_shaped(form: &Form) -> bool {
    matches!(form, Form::Vector(..) | Form::Tensor(..) | Form::MemRef(_))
}

/// A value as an attribute: `42 : i32`, `dense<[1, 2]> : tensor<2xi8>`. A memref is given by its elements.
pub fn show(value: &Datum, form: &Form) -> String {
    let ty = type_text(form, value.shape().ok());
    match value {
        Datum::Elements(_) if is_shaped(form) => format!("dense<{}> : {ty}", item_text(value, form)),
        Datum::Elements(_) if let Form::Complex(part) = form => {
            let parts = item_text(value, form).replace(',', ", ");
            format!("#complex.number<:{} {}> : {ty}", type_text(part, None), parts.trim_matches(['(', ')']))
        }
        Datum::Bits(_) if *form == Form::int(1) => item_text(value, form),
        _ => format!("{} : {ty}", item_text(value, form)),
    }
}

pub(crate) fn type_text(form: &Form, sizes: Option<&[i64]>) -> String {
    let shaped = |name: &str| {
        let size = |&size: &i64| if size < 0 { "?x".into() } else { format!("{size}x") };
        let sizes =
            sizes.or(form.shape()).map_or("*x".into(), |sizes| String::from_iter(sizes.iter().map(size)));
        format!("{name}<{sizes}{}>", type_text(form.element(), None))
    };
    match form {
        Form::Int(_, IntKind::Index) => "index".into(),
        Form::Int(width, IntKind::Signless) => format!("i{width}"),
        Form::Int(width, IntKind::Signed) => format!("si{width}"),
        Form::Int(width, IntKind::Unsigned) => format!("ui{width}"),
        Form::Float(format) => format.name().into(),
        Form::Pointer => "!llvm.ptr".into(),
        Form::Opaque => "none".into(),
        Form::Vector(..) => shaped("vector"),
        Form::Tensor(..) => shaped("tensor"),
        Form::MemRef(_) => shaped("memref"),
        Form::Complex(part) => format!("complex<{}>", type_text(part, None)),
        Form::Repeated(count, element) => format!("!llvm.array<{count} x {}>", type_text(element, None)),
        Form::Record(record) => {
            let fields = Vec::from_iter(record.fields.iter().map(|(_, field)| type_text(field, None)));
            format!("!llvm.struct<({})>", fields.join(", "))
        }
    }
}

/// A value without its type.
pub(crate) fn item_text(value: &Datum, form: &Form) -> String {
    let mut text = String::new();
    write_item(value, form, &mut text);
    text
}

fn write_item(value: &Datum, form: &Form, out: &mut String) {
    match (value, form) {
        (Datum::Poison, _) => *out += "poison",
        (Datum::Unset, _) => *out += "unset",
        (Datum::MemRef(_), _) => *out += "memref",
        (Datum::Elements(parts), Form::Complex(part)) => {
            let parts = Vec::from_iter(parts.items.iter().map(|item| item_text(item, part)));
            *out += &format!("({})", parts.join(","));
        }
        (Datum::Elements(fields), Form::Record(record)) => {
            let fields =
                fields.items.iter().zip(&record.fields).map(|(item, (_, form))| item_text(item, form));
            *out += &format!("[{}]", Vec::from_iter(fields).join(", "));
        }
        (Datum::Elements(elements), Form::Repeated(_, element)) => {
            write_lists(&elements.shape, &elements.items, element, out)
        }
        (Datum::Elements(elements), _) if volume(&elements.shape) == 0 => {}
        (Datum::Elements(elements), _) => {
            let element = form.element();
            let first = item_text(&elements.items[0], element);
            // As in an attribute, one element stands for all if they are equal.
            if is_shaped(element) || elements.items.iter().any(|item| item_text(item, element) != first) {
                write_lists(&elements.shape, &elements.items, element, out);
            } else {
                *out += &first;
            }
        }
        (_, Form::Float(format)) => {
            if let Some(float) = value.float(*format) {
                float.write(out);
            }
        }
        (Datum::Bits(bits), Form::Int(1, IntKind::Signless)) => {
            *out += if *bits == 0 { "false" } else { "true" }
        }
        (_, Form::Int(width, kind)) => {
            if let Some(int) = value.int(*width) {
                int.write(if *kind == IntKind::Unsigned { Reading::Unsigned } else { Reading::Signed }, out);
            }
        }
        _ => *out += &format!("{:#x}", value.address().unwrap_or(0)),
    }
}

/// How many of the nested lists of a shape start at a position, which is how many end just before it.
pub(crate) fn lists_at(shape: &[i64], position: usize) -> usize {
    (0..shape.len()).filter(|&at| position as i64 % volume(&shape[at..]) == 0).count()
}

fn write_lists(shape: &[i64], items: &[Datum], element: &Form, out: &mut String) {
    for (position, item) in items.iter().enumerate() {
        *out += if position == 0 { "" } else { ", " };
        *out += &"[".repeat(lists_at(shape, position));
        write_item(item, element, out);
        *out += &"]".repeat(lists_at(shape, position + 1));
    }
}

/// A text of more than so many bytes is cut off there, and ends in `…`.
pub fn cut_short(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push('…');
    }
    text
}

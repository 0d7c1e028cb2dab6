//! The functions of `mlir-runner`'s two libraries.

use std::rc::Rc;

use irlab_ir::number::FloatFormat;

use super::{Call, number_text};
use crate::shapes::{each_point, volume};
use crate::show::lists_at;
use crate::{Datum, Fallible, Form, IntKind, Machine, MemRef, Storage, real, undefined, unsupported};

/// `None` if there is no such function.
pub(super) fn call(m: &mut Machine, name: &str, call: &Call) -> Fallible<Option<Datum>> {
    let plain_name = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
    let by_pointer = plain_name != name;
    if let Some(suffix) = plain_name.strip_prefix("printMemref") {
        return print_memref(m, suffix, call, by_pointer);
    }
    if let Some(element) = plain_name.strip_prefix("verifyMemRef").and_then(element_named) {
        return verify_memref(m, &element, call, by_pointer).map(Some);
    }
    let scalar = |form: Form| {
        let bits = call.get(0)?.int(form.width().unwrap_or(64));
        Ok::<_, Box<crate::Stop>>(number_text(
            &bits.map_or(call.get(0)?.clone(), |bits| form.with_bits(bits)),
            &form,
        ))
    };
    let text = match name {
        "printI64" => scalar(Form::int(64))?,
        "printU64" => scalar(Form::INDEX)?,
        "printF32" => scalar(Form::Float(FloatFormat::F32))?,
        "printF64" => scalar(Form::Float(FloatFormat::F64))?,
        "printF16" => scalar(Form::Float(FloatFormat::F16))?,
        "printBF16" => scalar(Form::Float(FloatFormat::BF16))?,
        "printString" => m.c_string(call.address(0)?)?,
        "printOpen" => "( ".into(),
        "printClose" => " )".into(),
        "printComma" => ", ".into(),
        "printNewline" => "\n".into(),
        // It writes to standard error.
        "printFlops" => String::new(),
        // No time passes, so that every run gives the same.
        "rtclock" | "nanoTime" | "_mlir_ciface_nanoTime" => return Ok(Some(Datum::Bits(0))),
        "memrefCopy" => return copy_memref(m, call).map(Some),
        _ => return Ok(None),
    };
    m.print(&text)?;
    Ok(Some(Datum::Poison))
}

fn element_named(suffix: &str) -> Option<Form> {
    let complex = |format| Form::Complex(Rc::new(Form::Float(format)));
    Some(match suffix {
        "F16" => Form::Float(FloatFormat::F16),
        "BF16" => Form::Float(FloatFormat::BF16),
        "F32" => Form::Float(FloatFormat::F32),
        "F64" => Form::Float(FloatFormat::F64),
        "I8" => Form::int(8),
        "I16" => Form::int(16),
        "I32" => Form::int(32),
        "I64" => Form::int(64),
        "Ind" => Form::INDEX,
        "C32" => complex(FloatFormat::F32),
        "C64" => complex(FloatFormat::F64),
        _ => return None,
    })
}

/// Takes a memref from the front of some arguments, at whichever level of lowering it is passed.
fn take_memref(
    m: &mut Machine,
    arguments: &mut &[Datum],
    element: &Form,
    rank: Option<usize>,
    by_pointer: bool,
) -> Fallible<MemRef> {
    let Some((first, rest)) = arguments.split_first() else {
        return undefined("calls a function with too few arguments");
    };
    let form = crate::MemRefForm { element: element.clone(), shape: None, layout: None };
    let given = std::mem::replace(arguments, rest);
    match (first, rank) {
        (Datum::MemRef(memref), _) => Ok(MemRef::clone(memref)),
        (Datum::Elements(_), _) => m.buffer_of(Storage::Foreign, &form, first, &MemRef::default()),
        (_, Some(rank)) if by_pointer => m.unranked(&Datum::from(rank as i64), first),
        (_, None) if by_pointer => {
            let pair = m.load(first.address()?, &Form::descriptor(None))?;
            m.unranked(&pair.items()?[0], &pair.items()?[1])
        }
        (_, None) if let [address, rest @ ..] = rest => {
            *arguments = rest;
            m.unranked(first, address)
        }
        (_, Some(rank)) if let Some((fields, rest)) = given.split_at_checked(3 + 2 * rank) => {
            *arguments = rest;
            let numbers: Vec<i64> = fields.iter().map(Datum::number).collect::<Fallible<_>>()?;
            let (sizes, strides) = numbers[3..].split_at(rank);
            Ok(MemRef {
                offset: numbers[2],
                strides: strides.into(),
                ..MemRef::contiguous(numbers[1] as u64, sizes)
            })
        }
        _ => unsupported("passes a memref in a way that irlab does not know"),
    }
}

/// The suffix is such as `F32`, `ShapeF32` or `2dF32`.
fn print_memref(m: &mut Machine, suffix: &str, call: &Call, by_pointer: bool) -> Fallible<Option<Datum>> {
    let element_name = suffix.strip_prefix("Shape").unwrap_or(suffix);
    let has_data = element_name == suffix;
    let (rank, element_name) =
        match element_name.split_once('d').and_then(|(rank, name)| Some((rank.parse().ok()?, name))) {
            Some((rank @ 0..=4, name)) => (Some(rank), name),
            _ => (None, element_name),
        };
    let Some(element) = element_named(element_name) else { return Ok(None) };
    let memref = take_memref(m, &mut { call.arguments }, &element, rank, by_pointer)?;
    let MemRef { aligned, offset, sizes, strides, .. } = &memref;
    let kind = if rank.is_some() { "Memref" } else { "Unranked Memref" };
    let mut text = if m.is_comparing() {
        // A pass is free to move a buffer, and to lay it out otherwise.
        format!("{kind} sizes = {sizes:?}")
    } else {
        format!(
            "{kind} base@ = {aligned:#x} rank = {} offset = {offset} sizes = {sizes:?} strides = {strides:?}",
            sizes.len()
        )
    };
    if has_data {
        text += " data = \n";
        write_data(m.read_all(&memref, &element)?.items()?, sizes, &element, &mut text);
    }
    m.print(&(text + "\n"))?;
    Ok(Some(Datum::Poison))
}

fn write_data(items: &[Datum], sizes: &[i64], element: &Form, out: &mut String) {
    let rank = sizes.len();
    if rank == 0 || items.is_empty() {
        *out += &format!("[{}]", String::from_iter(items.iter().map(|item| element_text(item, element))));
        return;
    }

    for (position, item) in items.iter().enumerate() {
        let opened = lists_at(sizes, position);
        if position > 0 {
            *out += if opened > 0 { ", \n" } else { ", " };
            *out += &" ".repeat(rank - opened);
        }
        *out += &"[".repeat(opened);
        *out += &element_text(item, element);
        *out += &"]".repeat(lists_at(sizes, position + 1));
    }
}

/// As a stream of C++ writes it.
fn element_text(item: &Datum, element: &Form) -> String {
    match (item, element) {
        (Datum::Bits(byte), Form::Int(8, IntKind::Signless)) => char::from(*byte as u8).into(),
        (Datum::Elements(parts), Form::Complex(part)) => {
            format!("({})", Vec::from_iter(parts.items.iter().map(|item| number_text(item, part))).join(","))
        }
        _ => number_text(item, element),
    }
}

/// How many elements differ, or -1 if the sizes do.
fn verify_memref(m: &mut Machine, element: &Form, call: &Call, by_pointer: bool) -> Fallible<Datum> {
    let mut arguments = call.arguments;
    let actual = take_memref(m, &mut arguments, element, None, by_pointer)?;
    let expected = take_memref(m, &mut arguments, element, None, by_pointer)?;
    if actual.sizes != expected.sizes {
        return Ok(Datum::from(-1));
    }
    let actual = m.read_all(&actual, element)?;
    let expected = m.read_all(&expected, element)?;
    let mut errors = 0;
    for (a, b) in actual.items()?.iter().zip(expected.items()?) {
        let Some(is_same) = is_near(a, b, element) else { return Ok(Datum::Poison) };
        errors += i64::from(!is_same);
    }
    Ok(errors.into())
}

/// `None` for poison.
fn is_near(a: &Datum, b: &Datum, form: &Form) -> Option<bool> {
    match form {
        Form::Float(format @ (FloatFormat::F32 | FloatFormat::F64)) => {
            let (a, b) = (real(a.float(*format)?), real(b.float(*format)?));
            let tolerance = if *format == FloatFormat::F32 { 1e-6 } else { 1e-12 };
            Some(a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance * b.abs())
        }
        Form::Complex(part) => {
            let (a, b) = (a.items().ok()?, b.items().ok()?);
            Some(
                a.iter()
                    .zip(b)
                    .all(|(a, b)| a.int(part.width().unwrap_or(64)) == b.int(part.width().unwrap_or(64))),
            )
        }
        _ => Some(a.int(form.width()?)? == b.int(form.width()?)?),
    }
}

/// `memrefCopy(element_size, source, target)`
fn copy_memref(m: &mut Machine, call: &Call) -> Fallible<Datum> {
    let size = call.address(0)?;
    let mut arguments = &call.arguments[1..];
    let source = take_memref(m, &mut arguments, &Form::Opaque, None, true)?;
    let target = take_memref(m, &mut arguments, &Form::Opaque, None, true)?;
    m.spend(volume(&source.sizes))?;
    each_point(&source.sizes, &mut |point| {
        m.move_bytes(source.address(point, size), target.address(point, size), size)
    })?;
    Ok(Datum::Poison)
}

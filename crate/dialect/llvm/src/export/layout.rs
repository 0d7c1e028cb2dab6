//! The data layout of a module, as LLVM writes it.

use irlab_base::dlti::{DataLayout, FunctionPointerAlignment};
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;

use super::look_up;
use super::text::joined;
use crate::llvm::{self, PointerType, StructType};

/// The entries that are a letter and then their value.
const LETTERS: &[(&str, &str)] = &[
    ("dlti.mangling_mode", "m:"),
    ("dlti.program_memory_space", "P"),
    ("dlti.global_memory_space", "G"),
    ("dlti.alloca_memory_space", "A"),
    ("dlti.stack_alignment", "S"),
    ("dlti.legal_int_widths", "n"),
];

/// Such as `E-p0:32:32:32-i64:64`, or nothing if the module says nothing.
pub fn data_layout(ir: &Ir, module: Op) -> Result<String> {
    if let Some(text) = module.attribute(ir, "llvm.data_layout").and_then(|text| text.string(ir)) {
        return Ok(text.text(ir).into());
    }
    let layout = DataLayout::at(ir, module);
    let mut parts = Vec::new();
    for (key, value) in layout.named_entries() {
        let part = named_part(ir, &key.text(ir), value);
        parts.push(part.ok_or_else(|| error!("LLVM's data layout has no form for `{}` = {}", key, value))?);
    }
    for (ty, value) in layout.typed_entries().filter(|(ty, _)| !ty.is_index(ir)) {
        let part = typed_part(ir, ty, value);
        parts.push(part.ok_or_else(|| error!("LLVM's data layout has no entry for the type {}", ty))?);
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts.join("-"))
}

fn named_part(cx: &Context, key: &str, value: Attr) -> Option<String> {
    match key {
        "dlti.endianness" => Some(if value.string(cx)?.bytes(cx) == b"big" { "E" } else { "e" }.into()),
        "dlti.function_pointer_alignment" => {
            let &FunctionPointerAlignment { alignment, function_dependent } = value.get(cx)?;
            let kind = if function_dependent { 'n' } else { 'i' };
            Some(if alignment == 0 { String::new() } else { format!("F{kind}{alignment}") })
        }
        "dlti.default_memory_space" => value.int(cx)?.is_zero().then(String::new),
        _ => {
            let letter = look_up(LETTERS, key)?;
            let text = spell(cx, value)?;
            // Zero stands for the default.
            Some(if text == "0" { String::new() } else { format!("{letter}{text}") })
        }
    }
}

fn typed_part(cx: &Context, ty: Type, value: Attr) -> Option<String> {
    let numbers = spell(cx, value)?;
    if let Some(PointerType { address_space }) = ty.get(cx) {
        return Some(format!("p{address_space}:{numbers}"));
    }
    if ty.is::<StructType>(cx) {
        return Some(format!("a:{numbers}"));
    }
    // LLVM tells floats apart only by their width.
    if llvm::is_float(cx, ty) && ty.float_format(cx) != Some(FloatFormat::BF16) {
        return Some(format!("f{}:{numbers}", ty.scalar_width(cx)?));
    }
    Some(format!("i{}:{numbers}", ty.signless_width(cx)?))
}

/// A string as it is, or some numbers with colons between them.
fn spell(cx: &Context, attr: Attr) -> Option<String> {
    if let Some(text) = attr.string(cx) {
        return Some(text.text(cx).into());
    }
    let numbers: Vec<i64> = if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
        let count = dense.ty.element_count(cx)?.min(4);
        (0..count).map(|index| dense.value(cx, index)?.int(cx)?.to_i64()).collect::<Option<_>>()?
    } else if let Some(list) = attr.int_array(cx, 32) {
        list.into_iter().collect()
    } else {
        vec![attr.int(cx)?.to_i64()?]
    };
    Some(joined(&numbers, ":"))
}

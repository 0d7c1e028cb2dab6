//! The sizes and alignments of LLVM's types.

use irlab_base::dlti::{DataLayout, Footprint, TypeLayout, VerifyLayoutEntry};
use irlab_kit::prelude::*;

use super::{ArrayType, PointerType, StructType};

pub const LAYOUT: TypeLayout = TypeLayout(footprint);
pub const ENTRIES: VerifyLayoutEntry = VerifyLayoutEntry(verify_entry);

/// The numbers of an entry: for a pointer its size and then, as for a struct, its alignments.
fn numbers(cx: &Context, entry: Attr) -> Option<List<u64>> {
    let dense =
        entry.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element(cx) == Some(cx.int_type(64)))?;
    (0..dense.ty.element_count(cx)?.min(5)).map(|index| dense.value(cx, index)?.int(cx)?.to_u64()).collect()
}

fn footprint(layout: &DataLayout, ty: Type) -> Option<Footprint> {
    let cx = layout.cx;
    if ty.is::<PointerType>(cx) {
        let entry = layout.entry(ty).or_else(|| layout.entry(super::pointer_type(cx, 0)));
        return match entry.and_then(|entry| numbers(cx, entry)).as_deref() {
            Some(&[size, alignment, ..]) => Some(Footprint { size, alignment }),
            _ => Some(Footprint { size: 64, alignment: 64 }),
        };
    }
    if let Some(array) = ty.get::<ArrayType>(cx) {
        let element = layout.footprint(array.element)?;
        return Some(Footprint { size: element.stride()?.checked_mul(array.count)?, ..element });
    }
    let contents = StructType::contents(cx, ty)?;
    let mut whole = Footprint { size: 0, alignment: 8 };
    for &element in &contents.elements {
        let part = layout.footprint(element)?;
        let alignment = if contents.packed { 8 } else { part.alignment.max(8) };
        whole.size = whole.size.checked_next_multiple_of(alignment)?.checked_add(part.bytes() * 8)?;
        whole.alignment = whole.alignment.max(alignment);
    }
    let least = layout.typed_entries().find(|(key, _)| key.is::<StructType>(cx) && !contents.packed);
    let least = least.and_then(|(_, entry)| numbers(cx, entry)?.first().copied());
    Some(Footprint { size: whole.stride()?, alignment: whole.alignment.max(least.unwrap_or(0)) })
}

fn verify_entry(cx: &Context, ty: Type, entry: Attr) -> Result {
    let numbers = numbers(cx, entry).unwrap_or_default();
    let alignments = if ty.is::<PointerType>(cx) {
        ensure!(
            matches!(numbers.len(), 3 | 4),
            "expected the layout entry for {} to be 3 or 4 dense `i64` elements",
            ty
        );
        &numbers[1..3]
    } else {
        ensure!(
            matches!(numbers.len(), 1 | 2),
            "expected the layout entry for {} to be 1 or 2 dense `i64` elements",
            ty
        );
        ensure!(
            ty == StructType::literal([]).intern(cx),
            "can have a layout entry for all structs, as `!llvm.struct<()>`, but not for {}",
            ty
        );
        &numbers[..]
    };
    ensure!(alignments.is_sorted(), "prefers less than the ABI alignment for {}", ty);
    Ok(())
}

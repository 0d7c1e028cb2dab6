//! How large types are in memory, and how they are aligned.

use std::cell::RefCell;

use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::{Entry, Spec, entries};

/// The room that a value takes, in bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Footprint {
    pub size: u64,
    /// What the ABI demands.
    pub alignment: u64,
}

impl Footprint {
    pub fn bytes(self) -> u64 {
        self.size.div_ceil(8)
    }

    /// The distance from one value to the next in an array.
    pub fn stride(self) -> Option<u64> {
        self.size.checked_next_multiple_of(self.alignment.max(8))
    }
}

/// The interface of a type that has a size. It can ask the layout for those of its parts, and for
/// the entries that are about it.
pub struct TypeLayout(pub fn(&DataLayout, Type) -> Option<Footprint>);

/// The interface of a type that a data layout may have entries for. It checks one of them.
pub struct VerifyLayoutEntry(pub fn(&Context, Type, Attr) -> Result);

/// The data layout at one place in the IR.
pub struct DataLayout<'c> {
    pub cx: &'c Context,
    /// The innermost scope's first.
    entries: Vec<&'c Entry>,
    /// The types whose parts are being measured. One that holds itself has no size.
    open: RefCell<Vec<Type>>,
    known: RefCell<FxHashMap<Type, Option<Footprint>>>,
}

impl<'c> DataLayout<'c> {
    /// The layout that the `dlti.dl_spec` attributes of an op and of those around it give.
    pub fn at(ir: &Ir<'c>, op: Op) -> Self {
        let cx = ir.cx();
        let specs = op.ancestors(ir).filter_map(|op| op.attribute(ir, Spec::NAME)?.get::<Spec>(cx));
        let entries = specs.flat_map(|spec| entries(cx, &spec.entries)).collect();
        Self { cx, entries, open: RefCell::default(), known: RefCell::default() }
    }

    /// The entries whose keys are types, the innermost first.
    pub fn typed_entries(&self) -> impl Iterator<Item = (Type, Attr)> + Clone {
        self.entries.iter().filter_map(|entry| Some((entry.key.get::<TypeAttr>(self.cx)?.value, entry.value)))
    }

    /// The entries whose keys are strings, the innermost first.
    pub fn named_entries(&self) -> impl Iterator<Item = (Name, Attr)> {
        self.entries.iter().filter_map(|entry| Some((entry.key.string(self.cx)?, entry.value)))
    }

    pub fn entry(&self, ty: Type) -> Option<Attr> {
        self.typed_entries().find(|&(key, _)| key == ty).map(|(_, value)| value)
    }

    /// The entry whose key is a string.
    pub fn named(&self, key: &str) -> Option<Attr> {
        let key = self.cx.string_attr(self.cx.name(key));
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    pub fn is_big_endian(&self) -> bool {
        self.named("dlti.endianness").and_then(|order| order.string(self.cx)) == Some(self.cx.name("big"))
    }

    pub fn index_width(&self) -> u32 {
        let width =
            self.entry(self.cx.index_type()).and_then(|width| width.int(self.cx)?.to_u64()?.try_into().ok());
        width.unwrap_or(64)
    }

    /// `None` for a type that has no size.
    pub fn footprint(&self, ty: Type) -> Option<Footprint> {
        if let Some(&known) = self.known.borrow().get(&ty) {
            return known;
        }
        if self.open.borrow().contains(&ty) || self.open.borrow().len() >= irlab_ir::MAX_NESTING {
            return None;
        }
        self.open.borrow_mut().push(ty);
        let footprint = self.measure(ty);
        self.open.borrow_mut().pop();
        self.known.borrow_mut().insert(ty, footprint);
        footprint
    }

    fn measure(&self, ty: Type) -> Option<Footprint> {
        let cx = self.cx;
        let natural = |size: u64| size.div_ceil(8).checked_next_power_of_two()?.checked_mul(8);
        let (size, alignment) = if ty.is_index(cx) {
            (self.index_width().into(), self.integer_alignment(self.index_width())?)
        } else if let Some(&IntegerType { width, .. }) = ty.get(cx) {
            (width.into(), self.integer_alignment(width)?)
        } else if let Some(format) = ty.float_format(cx) {
            let size = format.width().into();
            (size, self.entry(ty).and_then(|entry| abi_alignment(cx, entry)).or_else(|| natural(size))?)
        } else if let Some(complex) = ty.get::<ComplexType>(cx) {
            let part = self.footprint(complex.element)?;
            (part.stride()?.checked_add(part.size)?, part.alignment)
        } else if let Some(vector) = ty.get::<VectorType>(cx) {
            // The innermost dimension is padded to a power of two.
            let (last, outer) = vector.shape.split_last().unwrap_or((&1, &[]));
            let row = (*last as u64)
                .checked_next_power_of_two()?
                .checked_mul(self.footprint(vector.element)?.bytes() * 8)?;
            let size = outer.iter().try_fold(row, |size, &count| size.checked_mul(count as u64))?;
            (size, natural(size)?)
        } else {
            return ty.interface(cx).and_then(|TypeLayout(footprint)| footprint(self, ty));
        };
        Some(Footprint { size, alignment })
    }

    /// That of the narrowest listed integer that is as wide, or else of the widest.
    fn integer_alignment(&self, width: u32) -> Option<u64> {
        let listed = self
            .typed_entries()
            .filter_map(|(ty, entry)| Some((ty.get::<IntegerType>(self.cx)?.width, entry)));
        match listed.min_by_key(|&(other, _)| (other < width, other.abs_diff(width))) {
            Some((_, entry)) => abi_alignment(self.cx, entry),
            None if width < 64 => Some(u64::from(width.div_ceil(8).next_power_of_two()) * 8),
            None => Some(32),
        }
    }
}

fn abi_alignment(cx: &Context, entry: Attr) -> Option<u64> {
    entry.get::<DenseElementsAttr>(cx)?.ints(cx)?.next()?.to_u64()
}

const NAMED_KEYS: [&str; 9] = [
    "dlti.alloca_memory_space",
    "dlti.default_memory_space",
    "dlti.endianness",
    "dlti.function_pointer_alignment",
    "dlti.global_memory_space",
    "dlti.legal_int_widths",
    "dlti.mangling_mode",
    "dlti.program_memory_space",
    "dlti.stack_alignment",
];

pub(super) fn verify_spec(ir: &Ir, op: Op, spec: &Spec) -> Result {
    let outer = op.parent(ir).map(|parent| DataLayout::at(ir, parent).entries).unwrap_or_default();
    let outer: FxHashMap<Attr, Attr> = outer.into_iter().map(|entry| (entry.key, entry.value)).collect();
    for &Entry { key, value } in entries(ir, &spec.entries) {
        let Some(name) = key.string(ir).map(|name| name.text(ir)) else {
            if let Some(key) = key.get::<TypeAttr>(ir) {
                verify_type_entry(ir, key.value, value)?;
            }
            continue;
        };
        ensure!(
            outer.get(&key).is_none_or(|&other| other == value),
            "has a data layout that does not combine with those around it: {} differs",
            key
        );
        ensure!(
            !name.starts_with("dlti.") || NAMED_KEYS.contains(&&*name),
            "has the unknown data layout entry name {}",
            key
        );
        let is_order = value.string(ir).is_some_and(|order| matches!(order.bytes(ir), b"big" | b"little"));
        ensure!(name != "dlti.endianness" || is_order, r#"needs "big" or "little" as its `dlti.endianness`"#);
    }
    Ok(())
}

fn verify_type_entry(cx: &Context, ty: Type, value: Attr) -> Result {
    if ty.is_index(cx) {
        ensure!(
            value.is::<IntegerAttr>(cx),
            "expected integer attribute in the data layout entry for `index`"
        );
    } else if ty.is::<IntegerType>(cx) || ty.is::<FloatType>(cx) {
        let dense =
            value.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element(cx) == Some(cx.int_type(64)));
        let Some(dense) = dense.filter(|dense| matches!(dense.ty.element_count(cx), Some(1 | 2))) else {
            bail!(
                "expected 1 or 2 dense `i64` elements in the data layout entry for {}: its ABI and preferred alignment",
                ty
            );
        };
        ensure!(
            dense.ints(cx).into_iter().flatten().map(|bits| bits.to_u64()).is_sorted(),
            "prefers less than the ABI alignment for {}",
            ty
        );
    } else if !ty.is_excused(cx) {
        let Some(VerifyLayoutEntry(verify)) = ty.interface(cx) else {
            bail!("has a data layout entry for {}, which does not support one", ty)
        };
        verify(cx, ty, value)?;
    }
    Ok(())
}

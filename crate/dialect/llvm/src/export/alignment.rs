//! The alignments that LLVM gives to types under a data layout.
//!
//! An access that states none gets that of the machine that LLVM compiles for, which may be more than
//! the module has promised. So each access states the one of the module's own layout.

use std::collections::BTreeMap;

use irlab_ir::MAX_NESTING;
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use crate::llvm::{self, ArrayType, PointerType, StructType};

/// What holds where a layout says nothing.
const DEFAULT_LAYOUT: &str =
    "i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64";

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Alignment {
    pub abi: u64,
    pub preferred: u64,
}

impl Alignment {
    /// From the `abi:preferred` of a layout, in bits.
    fn read(numbers: &[u64]) -> Self {
        let abi = numbers.first().copied().unwrap_or(0);
        let preferred = numbers.get(1).copied().unwrap_or(abi);
        Self { abi: (abi / 8).max(1), preferred: (preferred / 8).max(1) }
    }

    fn natural(bits: u64) -> Self {
        let bytes = bits.div_ceil(8).next_power_of_two().min(1 << 32);
        Self { abi: bytes, preferred: bytes }
    }
}

#[derive(Default)]
pub struct Alignments {
    /// These three are by width in bits.
    integers: BTreeMap<u64, Alignment>,
    floats: BTreeMap<u64, Alignment>,
    vectors: BTreeMap<u64, Alignment>,
    /// The width and the alignment, by address space.
    pointers: BTreeMap<u64, (u64, Alignment)>,
    aggregates: Alignment,
    structs: FxHashMap<Type, Alignment>,
}

impl Alignments {
    pub fn new(layout: &str) -> Self {
        let mut all = Self::default();
        for part in DEFAULT_LAYOUT.split('-').chain(layout.split('-')) {
            let Some((head, rest)) = part.split_once(':') else { continue };
            let key = head.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0);
            let numbers: Vec<u64> = rest.split(':').map_while(|number| number.parse().ok()).collect();
            let alignment = Alignment::read(&numbers);
            match (head.chars().next(), &numbers[..]) {
                (Some('i'), _) => all.integers.extend([(key, alignment)]),
                (Some('f'), _) => all.floats.extend([(key, alignment)]),
                (Some('v'), _) => all.vectors.extend([(key, alignment)]),
                (Some('a'), _) => all.aggregates = alignment,
                (Some('p'), [width, rest @ ..]) => {
                    all.pointers.extend([(key, (*width, Alignment::read(rest)))])
                }
                _ => {}
            }
        }
        all
    }

    /// `None` for a type whose alignment only its target knows.
    pub fn of(&mut self, cx: &Context, ty: Type) -> Option<Alignment> {
        self.at_depth(cx, ty, 0)
    }

    /// The bits of a number or a pointer.
    pub fn width(&self, cx: &Context, ty: Type) -> Option<u64> {
        match ty.get(cx) {
            Some(pointer) => Some(self.pointer(pointer)?.0),
            None if ty.is::<llvm::PpcFp128Type>(cx) => Some(128),
            None => ty.scalar_width(cx).map(u64::from),
        }
    }

    fn pointer(&self, pointer: &PointerType) -> Option<(u64, Alignment)> {
        self.pointers.get(&pointer.address_space.into()).or(self.pointers.get(&0)).copied()
    }

    fn at_depth(&mut self, cx: &Context, ty: Type, depth: usize) -> Option<Alignment> {
        if depth > MAX_NESTING {
            return None;
        }
        if let Some(array) = ty.get::<ArrayType>(cx) {
            return self.at_depth(cx, array.element, depth + 1);
        }
        if ty.is::<StructType>(cx) {
            return self.of_struct(cx, ty, depth);
        }
        if let Some(pointer) = ty.get(cx) {
            return Some(self.pointer(pointer)?.1);
        }
        if let Some(element) = llvm::vector_element(cx, ty) {
            let lanes = irlab_structured::vector::dims(cx, ty)[0].0 as u64;
            let width = self.width(cx, element)?.checked_mul(lanes)?;
            return Some(self.vectors.get(&width).copied().unwrap_or(Alignment::natural(width)));
        }
        let width = self.width(cx, ty)?;
        if llvm::is_float(cx, ty) {
            return Some(self.floats.get(&width).copied().unwrap_or(Alignment::natural(width)));
        }
        // An integer that is not listed is aligned as the next wider one, or else as the widest.
        let listed = self.integers.range(width..).next().or(self.integers.last_key_value());
        listed.map(|(_, &alignment)| alignment)
    }

    fn of_struct(&mut self, cx: &Context, ty: Type, depth: usize) -> Option<Alignment> {
        if let Some(&known) = self.structs.get(&ty) {
            return Some(known);
        }
        let contents = StructType::contents(cx, ty)?;
        let mut alignment = self.aggregates;
        if contents.packed {
            alignment.abi = 1;
        } else {
            for &member in &contents.elements {
                let least = self.at_depth(cx, member, depth + 1)?.abi;
                alignment.abi = alignment.abi.max(least);
                alignment.preferred = alignment.preferred.max(least);
            }
        }
        self.structs.insert(ty, alignment);
        Some(alignment)
    }
}

//! Ops that pick a part of a shaped value by offsets, sizes and strides.

use irlab_ir::OPERAND_SIZES;

use super::mixed::Mixed;
use crate::prelude::*;

families! {
    /// Has offsets, sizes and strides, each static or a value.
    Sliced: Pure {
        operands: { source: Any, offsets: [Index], sizes: [Index], strides: [Index] }
        results: { result: Any }
        properties: { static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array }
    }
}

pub const STATIC_PARTS: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

#[derive(Clone, PartialEq, Eq)]
pub struct Slice {
    pub offsets: List<Mixed>,
    pub sizes: List<Mixed>,
    pub strides: List<Mixed>,
}

impl Sliced {
    fn parts(self, ir: &Ir) -> [(List<i64>, List<Value>); 3] {
        [
            (self.static_offsets(ir), self.offsets(ir)),
            (self.static_sizes(ir), self.sizes(ir)),
            (self.static_strides(ir), self.strides(ir)),
        ]
    }

    pub fn slice(self, ir: &Ir) -> Slice {
        let [offsets, sizes, strides] =
            self.parts(ir).map(|(integers, values)| Mixed::list(&integers, &values));
        Slice { offsets, sizes, strides }
    }

    /// Checks that it has so many offsets, and so many sizes and strides.
    pub fn verify_slice(self, ir: &Ir, offsets: usize, rank: usize) -> Result {
        let wanted = [("offset", offsets), ("size", rank), ("stride", rank)];
        for ((noun, length), (integers, values)) in wanted.into_iter().zip(self.parts(ir)) {
            Mixed::verify_list(noun, length, &integers, &values)?;
            let negative =
                integers.into_iter().find(|&value| value < 0 && value != DYNAMIC && noun != "stride");
            ensure!(
                negative.is_none(),
                "expected {}s to be non-negative, but got {}",
                noun,
                negative.unwrap_or(0)
            );
        }
        Ok(())
    }
}

impl Slice {
    pub fn parts(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// The same, with each value that is a constant made static, unless it is a negative offset or size, or
    /// a stride of zero.
    pub fn folded(&self, ir: &Ir) -> Slice {
        let fold = |list: &[Mixed], is_valid: fn(&i64) -> bool| {
            list.iter().map(|&item| item.constant(ir).filter(is_valid).map_or(item, Mixed::Static)).collect()
        };
        let [offsets, sizes] = [&self.offsets, &self.sizes].map(|list| fold(list, |&value| value >= 0));
        Slice { offsets, sizes, strides: fold(&self.strides, |&stride| stride != 0) }
    }

    /// Whether it starts at the origin and takes every element on its way.
    pub fn is_prefix(&self, ir: &Ir) -> bool {
        let are = |list: &[Mixed], wanted| list.iter().all(|item| item.constant(ir) == Some(wanted));
        are(&self.offsets, 0) && are(&self.strides, 1)
    }

    /// Checks that what is static of it lies inside `shape`.
    pub fn check_bounds(&self, shape: &[i64]) -> Result {
        for (dimension, &limit) in shape.iter().enumerate().filter(|&(_, &limit)| limit != DYNAMIC) {
            let Mixed::Static(offset) = self.offsets[dimension] else { continue };
            ensure!(offset < limit, "offset {} is out-of-bounds: {} >= {}", dimension, offset, limit);
            if let (Mixed::Static(size), Mixed::Static(stride)) =
                (self.sizes[dimension], self.strides[dimension])
            {
                let last = offset.saturating_add((size - 1).saturating_mul(stride));
                ensure!(
                    last < limit,
                    "slice along dimension {} runs out-of-bounds: {} >= {}",
                    dimension,
                    last,
                    limit
                );
            }
        }
        Ok(())
    }

    pub fn draft<T>(&self, source: Value, result: Type) -> Draft<T> {
        let parts = STATIC_PARTS.into_iter().zip(self.parts().map(Mixed::split));
        let add = |draft: Draft<T>, (name, (integers, values)): (_, (_, List<Value>))| {
            draft.field(&values).with(name, Integers(integers))
        };
        parts.fold(Draft::new([source]).result(result), add)
    }

    /// Reads what follows the lists, `{…} : a to b`, and completes the op.
    pub fn finish_parsing<'c>(&self, p: &mut Parser<'c>, state: &mut OpState, source: Operand<'c>) -> Result {
        let mut sizes = List::from_slice(&[1]);
        for (name, (integers, values)) in STATIC_PARTS.into_iter().zip(self.parts().map(Mixed::split)) {
            state.set(p.cx, name, p.cx.int_array(64, integers));
            sizes.push(values.len() as i64);
            state.operands.extend(values);
        }
        state.set(p.cx, OPERAND_SIZES, p.cx.int_array(32, sizes));
        parse_conversion(p, state, source, "to")
    }
}

/// Reads `{…} : a to b`, where `a` is the type of `source`, the first operand, and `b` that of the result.
pub fn parse_conversion<'c>(
    p: &mut Parser<'c>,
    state: &mut OpState,
    source: Operand<'c>,
    keyword: &str,
) -> Result {
    p.attr_dict(state)?;
    p.expect(":")?;
    let ty = p.ty()?;
    state.operands.insert(0, p.resolve(source, ty)?);
    p.expect(keyword)?;
    p.ty().map(|result| state.results.push(result))
}

pub fn print_conversion(p: &mut Printer, ir: &Ir, op: Op, elided: &[&str], keyword: &str) {
    p.attr_dict(op, elided).put(" : ").put(op.operand(ir, 0).ty(ir));
    p.put(" ").put(keyword).put(" ").put(op.result_at(ir, 0).ty(ir));
}

//! Ops that pick a part of a shaped value by offsets, sizes and strides.

use irlab_ir::{Role, Slot};

use crate::op_fold_result::OpFoldResult;
use crate::prelude::*;

families! {
    /// Has offsets, sizes and strides, each static or a value.
    Sliced: Pure {
        operands: { source: Any, offsets: [Index], sizes: [Index], strides: [Index] }
        results: { result: Any }
        properties: { static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array }
    }
}

const STATIC_PARTS: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

#[derive(Clone, PartialEq, Eq)]
pub struct Slice {
    pub offsets: List<OpFoldResult>,
    pub sizes: List<OpFoldResult>,
    pub strides: List<OpFoldResult>,
}

/// The two parts of each list of an op, whose last three operand fields and first three properties they are.
fn parts(ir: &Ir, op: Op) -> [(List<i64>, List<Value>); 3] {
    let first = op.def(ir).fields(Role::Operand).len() - 3;
    [0, 1, 2].map(|part| {
        let integers = op.properties(ir)[part].and_then(|attr| I64Array::decode(ir, attr));
        (integers.unwrap_or_default(), op.field_values(ir, Slot { role: Role::Operand, index: first + part }))
    })
}

impl Sliced {
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(ir, self.op())
    }
}

pub fn keep<T: Copy>(items: &[T], is_kept: &[bool]) -> List<T> {
    items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(&item, _)| item).collect()
}

impl Slice {
    pub fn of(ir: &Ir, op: Op) -> Slice {
        let [offsets, sizes, strides] =
            parts(ir, op).map(|(integers, values)| OpFoldResult::list(&integers, &values));
        Slice { offsets, sizes, strides }
    }

    /// The slice of these sizes that takes every element from these offsets on.
    pub fn dense(offsets: List<OpFoldResult>, sizes: List<OpFoldResult>) -> Slice {
        Slice { strides: List::from_elem(OpFoldResult::Static(1), sizes.len()), offsets, sizes }
    }

    /// Whether the two are sure to be the same.
    pub fn equals(&self, ir: &Ir, other: &Slice) -> bool {
        self.folded(ir) == other.folded(ir)
    }

    /// Checks that an op has so many offsets, and so many sizes and strides.
    pub fn verify(ir: &Ir, op: Op, offsets: usize, rank: usize) -> Result {
        let wanted = [("offset", offsets, false), ("size", rank, false), ("stride", rank, true)];
        for ((noun, length, is_signed), (integers, values)) in wanted.into_iter().zip(parts(ir, op)) {
            OpFoldResult::verify_list(noun, length, &integers, &values)?;
            if let Some(negative) = integers.into_iter().find(|&value| value < 0 && value != DYNAMIC)
                && !is_signed
            {
                bail!("expected {}s to be non-negative, but got {}", noun, negative);
            }
        }
        Ok(())
    }

    pub fn parts(&self) -> [&[OpFoldResult]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// The same, with each value that is a constant made static, unless it is a negative offset or size, or
    /// a stride of zero.
    pub fn folded(&self, ir: &Ir) -> Slice {
        let fold = |list: &[OpFoldResult], is_valid: fn(&i64) -> bool| {
            list.iter()
                .map(|&item| item.constant(ir).filter(is_valid).map_or(item, OpFoldResult::Static))
                .collect()
        };
        let [offsets, sizes] = [&self.offsets, &self.sizes].map(|list| fold(list, |&value| value >= 0));
        Slice { offsets, sizes, strides: fold(&self.strides, |&stride| stride != 0) }
    }

    /// Whether it starts at the origin and takes every element on its way.
    pub fn is_prefix(&self, ir: &Ir) -> bool {
        let are = |list: &[OpFoldResult], wanted| list.iter().all(|item| item.constant(ir) == Some(wanted));
        are(&self.offsets, 0) && are(&self.strides, 1)
    }

    /// Whether it is known to skip no elements.
    pub fn has_unit_strides(&self, ir: &Ir) -> bool {
        self.strides.iter().all(|stride| stride.constant(ir) == Some(1))
    }

    /// Checks that what is static of it lies inside `shape`.
    pub fn check_bounds(&self, shape: &[i64]) -> Result {
        for (dimension, &limit) in shape.iter().enumerate().filter(|&(_, &limit)| limit != DYNAMIC) {
            let OpFoldResult::Static(offset) = self.offsets[dimension] else { continue };
            ensure!(offset < limit, "offset {} is out-of-bounds: {} >= {}", dimension, offset, limit);
            if let (OpFoldResult::Static(size), OpFoldResult::Static(stride)) =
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

    pub fn draft<T: TypedOp>(&self, source: Value, result: Type) -> Draft<T> {
        self.draft_after::<T>(&[source]).result(result)
    }

    /// An op whose lists follow these operands.
    pub fn draft_after<T: TypedOp>(&self, operands: &[Value]) -> Draft<T> {
        let parts = STATIC_PARTS.into_iter().zip(self.parts().map(OpFoldResult::split));
        let add = |draft: Draft<T>, (name, (integers, values)): (_, (_, List<Value>))| {
            draft.next_field(&values).with(name, Integers(integers))
        };
        parts.fold(Draft::new(operands.iter().copied()), add)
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
    state.results.push(p.ty()?);
    Ok(())
}

pub fn print_conversion(p: &mut Printer, ir: &Ir, op: Op, elided: &[&str], keyword: &str) {
    p.attr_dict(op, elided).put(" : ").put(op.operand(ir, 0).ty(ir));
    p.put(" ").put(keyword).put(" ").put(op.result_at(ir, 0).ty(ir));
}

/// The interface of an op that puts one array into a part of another, as MLIR's `SubsetInsertionOpInterface`.
pub struct SubsetInsertion(pub fn(&Ir, Op) -> Insertion);

pub struct Insertion {
    pub source: Use,
    pub destination: Use,
    /// The part of the destination that is replaced.
    pub slice: Slice,
}

pub const INSERTS_FIRST_INTO_SECOND: SubsetInsertion = SubsetInsertion(|ir, op| Insertion {
    source: Use { op, index: 0 },
    destination: Use { op, index: 1 },
    slice: Slice::of(ir, op),
});

impl Insertion {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.interface(ir).map(|SubsetInsertion(describe)| describe(ir, op))
    }
}

/// Marks an op that replaces all elements of its second operand by those of its first.
pub struct CopiesToDestination;

/// The interface of an op that takes a part out of a tensor or puts one in, as MLIR's `SubsetOpInterface`.
pub struct SubsetOp(pub fn(&Ir, Op) -> Option<Subset>);

pub struct Subset {
    /// The position of the operand that has the part.
    pub container: usize,
    /// The position of the operand that replaces the part, unless the op takes it out.
    pub source: Option<usize>,
    pub slice: Slice,
    /// What else must be the same for two ops to see the same elements in the same places.
    pub arrangement: Option<Attr>,
}

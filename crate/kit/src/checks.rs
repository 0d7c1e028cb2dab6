//! Checks that the verifiers of several dialects make.

use crate::prelude::*;

/// Checks the types of some values against those that another place wants. The error reads
/// "has 2 `noun`s, but `other` 1", so `other` ends in a verb: "the enclosing function returns".
pub fn match_types(noun: &str, found: &[Type], other: &str, wanted: &[Type]) -> Result {
    ensure!(found.len() == wanted.len(), "has {}, but {} {}", count(found.len(), noun), other, wanted.len());
    if let Some(index) = (0..found.len()).find(|&index| found[index] != wanted[index]) {
        bail!(
            "has a type mismatch: {} #{} is {}, but {} {}",
            noun,
            index,
            found[index],
            other,
            wanted[index]
        );
    }
    Ok(())
}

pub fn same_element(ir: &Ir, op: Op) -> Result {
    let source = op.operand(ir, 0).ty(ir);
    let result = op.result_at(ir, 0).ty(ir);
    ensure!(
        source.element(ir) == result.element(ir),
        "has different element types for source {} and result {}",
        source,
        result
    );
    Ok(())
}

pub fn one_value_per_dynamic_size(ir: &Ir, values: usize, array: Value) -> Result {
    let dynamic = array.ty(ir).shape(ir).unwrap_or_default().iter().filter(|&&size| size == DYNAMIC).count();
    ensure!(
        values == dynamic,
        "has {}, but {} has {}",
        count(values, "size operand"),
        array.ty(ir),
        count(dynamic, "dynamic dimension")
    );
    Ok(())
}

//! Checks that the verifiers of several dialects make.

use irlab_ir::{Result, Type, bail, count, ensure};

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

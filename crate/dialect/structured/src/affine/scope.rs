//! Which values may be the dimensions and the symbols of a map. A symbol does not change within its
//! function; a dimension is an affine function of those and of induction variables.

use irlab_kit::prelude::*;

use super::{Applied, Apply, Delinearize, For, Linearize, Parallel};
use crate::{memref, tensor};

/// How many definitions are followed for one value, so that a long chain does not take quadratic time.
const REACH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Dim,
    Symbol,
}

pub fn is_dim(ir: &Ir, value: Value) -> bool {
    qualifies(ir, value, Wanted::Dim) == Some(true)
}

pub fn is_symbol(ir: &Ir, value: Value) -> bool {
    qualifies(ir, value, Wanted::Symbol) == Some(true)
}

/// Whether it is a valid dimension, and known to be no symbol.
pub fn is_only_dim(ir: &Ir, value: Value) -> bool {
    qualifies(ir, value, Wanted::Symbol) == Some(false) && is_dim(ir, value)
}

fn is_top_level(ir: &Ir, value: Value) -> bool {
    value.block(ir).and_then(|block| block.parent(ir)).is_some_and(|op| op.has(ir, Trait::IsolatedFromAbove))
}

fn is_induction_variable(ir: &Ir, value: Value) -> bool {
    let parent = value.block(ir).and_then(|block| block.parent(ir));
    parent.is_some_and(|op| op.is::<Parallel>(ir) || op.is::<For>(ir) && value.position(ir) == 0)
}

/// `None` if the answer is out of reach, or rests on a foreign op.
fn qualifies(ir: &Ir, value: Value, wanted: Wanted) -> Option<bool> {
    let mut queue = List::from_slice(&[(value, wanted)]);
    let mut next = 0;
    while let Some(&(value, wanted)) = queue.get(next) {
        next += 1;
        let is_foreign = |op: Op| !op.def(ir).is_registered();
        let producer = value.defining_op(ir);
        let parent = value.block(ir).and_then(|block| block.parent(ir));
        let (inputs, wanted) = match producer {
            _ if !value.ty(ir).is_index(ir) => return Some(false),
            _ if is_top_level(ir, value) => continue,
            None if wanted == Wanted::Dim && is_induction_variable(ir, value) => continue,
            Some(op) if op.has(ir, Trait::ConstantLike) => continue,
            _ if next > REACH || ir.is_lenient() && producer.into_iter().chain(parent).any(is_foreign) => {
                return None;
            }
            Some(op) if op.is::<memref::Dim>(ir) || op.is::<tensor::Dim>(ir) => match size_of(ir, op) {
                Some(values) => (values, Wanted::Symbol),
                None if ir.is_lenient() && op.operand(ir, 1).defining_op(ir).is_some_and(is_foreign) => {
                    return None;
                }
                None => return Some(false),
            },
            Some(op) if op.is::<Apply>(ir) || op.is::<Linearize>(ir) || op.is::<Delinearize>(ir) => {
                (op.operands(ir), wanted)
            }
            Some(op) if op.has(ir, Trait::NoMemoryEffect) => (op.operands(ir), Wanted::Symbol),
            _ => return Some(false),
        };
        for input in inputs {
            if !queue.contains(&(input, wanted)) {
                queue.push((input, wanted));
            }
        }
    }
    Some(true)
}

/// The values that the result of a `dim` op varies with, if they are known.
fn size_of(ir: &Ir, dim: Op) -> Option<List<Value>> {
    let mut source = dim.operand(ir, 0);
    if is_top_level(ir, source) {
        return Some(List::new());
    }
    for _ in 0..REACH {
        let Some(cast) = source.producer::<memref::Cast>(ir) else { break };
        source = cast.source(ir);
    }
    source.defining_op(ir)?;
    let size = memref::known_size(ir, source, dim.operand(ir, 1).constant_int(ir)?.try_into().ok()?)?;
    Some(OpFoldResult::split(&[size]).1)
}

impl Applied {
    /// Checks that there is an operand for each input of the map.
    pub(super) fn verify_count(&self) -> Result {
        let given = self.operands.len();
        let wanted = self.map.inputs();
        ensure!(
            given == wanted,
            "has {} for {}, but its dimension and symbol count is {}",
            count(given, "operand"),
            self.map.to_string(),
            wanted
        );
        Ok(())
    }

    /// Checks that each operand may be what the map takes it as. With `is_lax`, a dimension will do for a symbol.
    pub(super) fn verify(&self, ir: &Ir, is_lax: bool) -> Result {
        self.verify_count()?;
        for (index, &operand) in self.operands.iter().enumerate() {
            let is_dim = is_lax || index < self.map.dims as usize;
            if qualifies(ir, operand, if is_dim { Wanted::Dim } else { Wanted::Symbol }) == Some(false) {
                let noun = if is_dim { "dimension" } else { "symbol" };
                let help = message!(
                    "a symbol is an index that is fixed for the whole function, and a dimension is an affine \
                    function of symbols and of the variables of affine loops"
                );
                let error = error!("has an operand that cannot be used as a {}", noun).help(help);
                return Err(error.note(operand.loc(ir).span(ir), message!("it is defined here")));
            }
        }
        Ok(())
    }
}

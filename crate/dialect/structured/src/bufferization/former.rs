//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerForm, FormerNames, Sign};

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("memref.tensor_load", "bufferization.to_tensor"),
        ("tensor_load", "bufferization.to_tensor"),
        ("memref.buffer_cast", "bufferization.to_buffer"),
        ("bufferization.to_memref", "bufferization.to_buffer"),
        ("tensor_to_memref", "bufferization.to_buffer"),
        ("memref.tensor_store", "bufferization.materialize_in_destination"),
        ("memref.clone", "bufferization.clone"),
    ],
};

pub const ONE_TYPE: FormerForm =
    FormerForm { sign: Sign::Lacks("to"), change: "it now names both types, with `to` between them" };

pub const NO_FUNCTION_TYPE: FormerForm =
    FormerForm { sign: Sign::Lacks("->"), change: "it now has a function type" };

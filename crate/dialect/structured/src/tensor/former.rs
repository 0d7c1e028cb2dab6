//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerNames, Respell};

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("extract_element", "tensor.extract"),
        ("subtensor", "tensor.extract_slice"),
        ("subtensor_insert", "tensor.insert_slice"),
        ("linalg.init_tensor", "tensor.empty"),
        ("linalg.pad_tensor", "tensor.pad"),
        ("linalg.tensor_expand_shape", "tensor.expand_shape"),
        ("linalg.tensor_collapse_shape", "tensor.collapse_shape"),
        ("linalg.tensor_reshape", "tensor.collapse_shape"),
        ("scf.foreach_thread.parallel_insert_slice", "tensor.parallel_insert_slice"),
    ],
};

/// The sizes of `linalg.init_tensor` stood in brackets, and now only the dynamic ones are given.
pub const SIZES_IN_BRACKETS: Respell = Respell(|text| {
    let (head, _) = text.split_once(']').filter(|(head, _)| !head.contains('\n'))?;
    let (_, sizes) = head.split_once('[')?;
    let dynamic = Vec::from_iter(sizes.split(',').map(str::trim).filter(|size| size.starts_with('%')));
    Some((&text[..=head.len()], format!("tensor.empty({})", dynamic.join(", "))))
});

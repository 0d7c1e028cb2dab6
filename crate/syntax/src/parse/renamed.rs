//! What became of the ops that older programs name.

use crate::Token;

/// Former names, and the present one. A `*` stands for the former name without its dialect.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    // The standard dialect, whose ops had no prefix, was dissolved by LLVM 15.
    ("func builtin.func", "func.func"),
    ("return call call_indirect", "func.*"),
    ("br cond_br switch assert", "cf.*"),
    ("constant select cmpi cmpf addi subi muli addf subf mulf divf remf negf index_cast sitofp uitofp fptosi \
      fptoui trunci bitcast maxsi minsi maxui minui", "arith.*"),
    ("and", "arith.andi"), ("or", "arith.ori"), ("xor", "arith.xori"),
    ("divi_signed", "arith.divsi"), ("divi_unsigned", "arith.divui"),
    ("remi_signed", "arith.remsi"), ("remi_unsigned", "arith.remui"),
    ("floordivi_signed", "arith.floordivsi"), ("ceildivi_signed", "arith.ceildivsi"),
    ("shift_left", "arith.shli"), ("shift_right_signed", "arith.shrsi"), ("shift_right_unsigned", "arith.shrui"),
    ("sexti", "arith.extsi"), ("zexti", "arith.extui"), ("fpext", "arith.extf"), ("fptrunc", "arith.truncf"),
    ("absf math.abs", "math.absf"), ("ceilf", "math.ceil"), ("floorf", "math.floor"), ("fmaf", "math.fma"),
    ("copysign exp log sqrt rsqrt tanh sin cos powf", "math.*"),
    ("alloc alloca dealloc load store dim rank view subview atomic_rmw generic_atomic_rmw", "memref.*"),
    ("memref_cast", "memref.cast"), ("extract_element", "tensor.extract"),
    ("subtensor", "tensor.extract_slice"), ("subtensor_insert", "tensor.insert_slice"),
    ("splat vector.splat", "vector.broadcast"),
    ("maxf arith.maxf", "arith.maximumf"), ("minf arith.minf", "arith.minimumf"),
    ("arith.addui_carry", "arith.addui_extended"),
    ("memref.tensor_load tensor_load", "bufferization.to_tensor"),
    ("memref.buffer_cast bufferization.to_memref tensor_to_memref", "bufferization.to_buffer"),
    ("memref.tensor_store", "bufferization.materialize_in_destination"),
    ("memref.clone", "bufferization.*"),
    ("linalg.init_tensor", "tensor.empty"),
    ("linalg.pad_tensor", "tensor.pad"),
    ("linalg.tensor_expand_shape", "tensor.expand_shape"), ("linalg.tensor_collapse_shape", "tensor.collapse_shape"),
    ("linalg.tensor_reshape", "tensor.collapse_shape"),
    ("linalg.expand_shape linalg.collapse_shape", "memref.*"),
    ("linalg.indexed_generic", "linalg.generic"),
    ("linalg.elemwise_unary linalg.elemwise_binary", "linalg.elementwise"),
    ("linalg.matmul_transpose_a linalg.matmul_transpose_b linalg.matmul_unsigned", "linalg.matmul"),
    ("linalg.batch_matmul_transpose_a linalg.batch_matmul_transpose_b", "linalg.batch_matmul"),
    ("tensor.pack tensor.unpack", "linalg.*"),
    ("scf.foreach_thread", "scf.forall"),
    ("scf.foreach_thread.perform_concurrently", "scf.forall.in_parallel"),
    ("scf.foreach_thread.parallel_insert_slice", "tensor.parallel_insert_slice"),
    ("vector.extractelement", "vector.extract"), ("vector.insertelement", "vector.insert"),
    ("vector.matrix_multiply", "llvm.intr.matrix.multiply"), ("vector.flat_transpose", "llvm.intr.matrix.transpose"),
    ("vector.warp_execute_on_lane_0", "gpu.*"), ("vector.reshape", "vector.shape_cast"),
    ("llvm.mlir.null", "llvm.mlir.zero"),
    ("llvm.mlir.cast", "builtin.unrealized_conversion_cast"),
];

/// The present name of an op that had this one.
pub(crate) fn present_name(former: &str) -> Option<String> {
    let former = former.strip_prefix("std.").unwrap_or(former);
    let (_, present) = OPS.iter().find(|(names, _)| names.split(' ').any(|name| name == former))?;
    Some(present.replace('*', former.rsplit('.').next()?))
}

/// Whether an op that starts so is a former one, whose name another has since taken.
pub(crate) fn is_namesake(name: &str, next: Token) -> bool {
    name == "constant" && next != Token::Symbol
}

/// The `text` of an op that has a `former` name, as far as it must change, and what it becomes.
pub(crate) fn fix<'a>(text: &'a str, former: &'a str, present: String) -> (&'a str, String) {
    // Its sizes stood in brackets, and now only the dynamic ones are given.
    if former == "linalg.init_tensor"
        && let Some((head, _)) = text.split_once(']').filter(|(head, _)| !head.contains('\n'))
        && let Some((_, sizes)) = head.split_once('[')
    {
        let dynamic = Vec::from_iter(sizes.split(',').map(str::trim).filter(|size| size.starts_with('%')));
        return (&text[..=head.len()], format!("{present}({})", dynamic.join(", ")));
    }
    (former, present)
}

//! The forms that known ops have in other versions of MLIR. An op is held against this list only
//! after it failed to parse.

use crate::{Parser, Token};

/// How the text of an op shows its version.
enum Sign {
    /// MLIR 22 has no such op.
    Name,
    /// These tokens follow each other in it.
    Has(&'static [&'static str]),
    /// It holds `!llvm.ptr<` and a type.
    TypedPointer,
    Lacks(&'static str),
}

use Sign::{Has, Lacks, Name, TypedPointer};

const ANY_OP: &str = "";

/// The names of ops, the sign, and what has changed.
#[rustfmt::skip]
const FORMS: &[(&str, Sign, &str)] = &[
    ("arith.maxf arith.minf", Name, "it is now `arith.maximumf` or `arith.minimumf`"),
    ("memref.tensor_store", Name, "it is now `bufferization.materialize_in_destination`"),
    ("memref.tensor_load", Name, "it is now `bufferization.to_tensor`"),
    ("memref.buffer_cast bufferization.to_memref", Name, "it is now `bufferization.to_buffer`"),
    ("memref.clone", Name, "it is now `bufferization.clone`"),
    ("memref.expand_shape tensor.expand_shape", Lacks("output_shape"), "it now takes an `output_shape`"),
    ("scf.foreach_thread scf.foreach_thread.perform_concurrently", Name, "it is now `scf.forall`"),
    ("vector.splat", Name, "it is now `vector.broadcast`"),
    ("vector.extractelement vector.insertelement", Name, "it is now `vector.extract` or `vector.insert`"),
    ("vector.extract", Lacks("from"), "it now names its result, as in `: f32 from vector<4xf32>`"),
    ("vector.matrix_multiply vector.flat_transpose", Name, "it is now an `llvm.intr.matrix` op"),
    ("vector.warp_execute_on_lane_0", Name, "it is now in the `gpu` dialect"),
    ("vector.reshape", Name, "it is now `vector.shape_cast`"),
    ("math.abs", Name, "it is now `math.absf`"),
    ("bufferization.to_tensor", Lacks("to"), "it now names the tensor type too, after `to`"),
    ("tensor.pack tensor.unpack", Name, "it is now `linalg.pack` or `linalg.unpack`"),
    ("linalg.init_tensor", Name, "it is now `tensor.empty`"),
    ("linalg.pad_tensor", Name, "it is now `tensor.pad`"),
    ("linalg.tensor_expand_shape linalg.tensor_collapse_shape linalg.tensor_reshape", Name, "it is now `tensor.expand_shape` or `tensor.collapse_shape`"),
    ("linalg.indexed_generic", Name, "it is now `linalg.generic` with `linalg.index`"),
    ("linalg.elemwise_unary linalg.elemwise_binary", Name, "it is now `linalg.elementwise`"),
    ("linalg.matmul_unsigned", Name, "it is now `linalg.matmul` with `cast = #linalg.type_fn<cast_unsigned>`"),
    ("linalg.matmul_transpose_a linalg.matmul_transpose_b linalg.batch_matmul_transpose_a linalg.batch_matmul_transpose_b", Name, "the plain op now takes `indexing_maps`"),
    ("linalg.fill linalg.copy", Lacks("outs"), "it now takes `ins` and `outs`"),
    ("llvm.mlir.null", Name, "it is now `llvm.mlir.zero`"),
    ("llvm.mlir.cast", Name, "it is now `builtin.unrealized_conversion_cast`"),
    (ANY_OP, TypedPointer, "pointers no longer have an element type"),
    (ANY_OP, Has(&["strides", ":", "["]), "a layout is now written `strided<[…], offset: …>`"),
];

/// How many tokens of an op are searched for a sign.
const REACH: usize = 500;

impl Parser<'_> {
    /// What has changed about the op that starts here, if it has a listed form.
    pub(super) fn other_version(&self, name: &str) -> Option<&'static str> {
        let mut forms = FORMS
            .iter()
            .filter(|(names, ..)| *names == ANY_OP || names.split(' ').any(|listed| listed == name));
        let fits = |sign: &Sign| {
            match *sign {
            Name => true,
            Has(tokens) => self.op_tokens().windows(tokens.len()).any(|window| window == tokens),
            TypedPointer => self.op_tokens().windows(3).any(|window| {
                matches!(window, ["!llvm.ptr" | "ptr", "<", inside] if inside.parse::<u32>().is_err())
            }),
            Lacks(token) => !self.op_tokens().contains(&token),
        }
        };
        forms.find(|(_, sign, _)| fits(sign)).map(|&(.., change)| change)
    }

    fn op_tokens(&self) -> Vec<&str> {
        let (mut tokens, mut cursor) = (vec![self.text()], self.after(self.cursor));
        while tokens.len() < REACH
            && cursor.token != Token::End
            && !(self.is_first_on_line(cursor) && self.ends_op(cursor, tokens[tokens.len() - 1]))
        {
            tokens.push(self.text_of(cursor));
            cursor = self.after(cursor);
        }
        tokens
    }
}

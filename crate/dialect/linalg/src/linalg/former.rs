//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerForm, FormerNames, Sign, UnverifiableForm};

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("linalg.indexed_generic", "linalg.generic"),
        ("linalg.elemwise_unary", "linalg.elementwise"),
        ("linalg.elemwise_binary", "linalg.elementwise"),
        ("linalg.matmul_transpose_a", "linalg.matmul"),
        ("linalg.matmul_transpose_b", "linalg.matmul"),
        ("linalg.matmul_unsigned", "linalg.matmul"),
        ("linalg.batch_matmul_transpose_a", "linalg.batch_matmul"),
        ("linalg.batch_matmul_transpose_b", "linalg.batch_matmul"),
        ("tensor.pack", "linalg.pack"),
        ("tensor.unpack", "linalg.unpack"),
    ],
};

pub const PLAIN_OPERANDS: FormerForm =
    FormerForm { sign: Sign::Lacks("outs"), change: "it now takes `ins` and `outs`" };

pub const MAP: UnverifiableForm = UnverifiableForm(FormerForm {
    sign: Sign::Test(|tokens| lacks_output_argument(tokens) == Some(true)),
    change: "its body now has an argument for the output too",
});

fn lacks_output_argument(tokens: &[&str]) -> Option<bool> {
    let values = |tokens: &[&str]| tokens.iter().filter(|token| token.starts_with('%')).count();
    let (inputs, rest) = tokens.split_at(tokens.iter().position(|&token| token == "outs")?);
    let header = rest.windows(3).position(|window| matches!(window, [")" | "}", "(", _]))?;
    let arguments = rest[header + 1..].split(|&token| token == "{").next()?;
    Some(!inputs.contains(&"{") && values(arguments) == values(inputs))
}

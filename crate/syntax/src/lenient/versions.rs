//! The forms that known ops have in other versions of MLIR. An op is held against this list only
//! after it failed to parse.

use crate::{Parser, Token};

/// How the text of an op shows its version.
enum Sign {
    /// These tokens follow each other in it.
    Has(&'static [&'static str]),
    /// It holds `!llvm.ptr<` and a type.
    TypedPointer,
    Lacks(&'static str),
}

use Sign::{Has, Lacks, TypedPointer};

const ANY_OP: &str = "";

/// The names of ops, the sign, and what has changed.
#[rustfmt::skip]
const FORMS: &[(&str, Sign, &str)] = &[
    ("memref.expand_shape tensor.expand_shape", Lacks("output_shape"), "it now takes an `output_shape`"),
    ("vector.extract", Lacks("from"), "it now names its result, as in `: f32 from vector<4xf32>`"),
    ("bufferization.to_tensor", Lacks("to"), "it now names the tensor type too, after `to`"),
    ("linalg.fill linalg.copy", Lacks("outs"), "it now takes `ins` and `outs`"),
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

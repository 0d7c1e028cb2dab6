//! The forms that known ops have in other versions of MLIR.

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

/// The names of ops, the sign, and what has changed. An op is held against these only after it failed to parse.
#[rustfmt::skip]
const FORMS: &[(&str, Sign, &str)] = &[
    ("memref.expand_shape tensor.expand_shape", Lacks("output_shape"), "it now takes an `output_shape`"),
    ("vector.extract", Lacks("from"), "it now names its result, as in `: f32 from vector<4xf32>`"),
    ("vector.interleave", Lacks("->"), "it now names its result type, after `->`"),
    ("bufferization.to_tensor bufferization.to_buffer", Lacks("to"), "it now names both types, with `to` between them"),
    ("bufferization.materialize_in_destination", Lacks("->"), "it now has a function type"),
    ("llvm.intr.lifetime.start llvm.intr.lifetime.end", Has(&[","]), "it no longer takes a size"),
    (ANY_OP, Has(&["maxf"]), "`maxf` is now `maximumf` or `maxnumf`"),
    (ANY_OP, Has(&["minf"]), "`minf` is now `minimumf` or `minnumf`"),
    (ANY_OP, Has(&["!llvm.vec"]), "`!llvm.vec` is now `vector`"),
    (ANY_OP, Has(&["opaque", "<"]), "`opaque<…>` is now `dense_resource<…>`"),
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
        let tokens = self.op_tokens();
        let is_typed = |window: &[&str]| matches!(window, ["!llvm.ptr" | "ptr", "<", inside] if inside.parse::<u32>().is_err());
        let fits = |sign: &Sign| match *sign {
            Has(run) => tokens.windows(run.len()).any(|window| window == run),
            TypedPointer => tokens.windows(3).any(is_typed),
            Lacks(token) => !tokens.contains(&token),
        };
        forms.find(|(_, sign, _)| fits(sign)).map(|&(.., change)| change)
    }

    /// The same for the form that would parse, and then fail to verify.
    pub(super) fn unverifiable_version(&self) -> Option<&'static str> {
        let tokens = (self.text() == "linalg.map").then(|| self.op_tokens())?;
        let values = |tokens: &[&str]| tokens.iter().filter(|token| token.starts_with('%')).count();
        let (inputs, rest) = tokens.split_at(tokens.iter().position(|&token| token == "outs")?);
        let header = rest.windows(3).position(|window| matches!(window, [")" | "}", "(", _]))?;
        let arguments = rest[header + 1..].split(|&token| token == "{").next()?;
        let is_old = !inputs.contains(&"{") && values(arguments) == values(inputs);
        is_old.then_some("its body now has an argument for the output too")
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

//! Printing values, for tests and debugging.

use irlab_ir::{Effect, EffectKind, Spelling};
use irlab_kit::prelude::*;

use crate::memref::OnlyOutputs;

choices! {
    /// What is printed after a value.
    Punctuation = "vector.punctuation", "<$>" {
        None: "no_punctuation", Newline: "newline", Comma: "comma", Open: "open", Close: "close",
    }
}

type_rules! {
    /// a vector, an integer, an index or a float
    Printable = |cx, ty| ty.is::<VectorType>(cx) || ty.scalar_width(cx).is_some();
}

property_kinds! {
    /// a `#vector.punctuation`
    Ending -> Punctuation = Punctuation::decode,
        spelling: Spelling::Parameters("vector.punctuation"), default: |cx| Punctuation::Newline.into_attr(cx);
}

ops! {
    /// Prints a value, a string or punctuation, for tests and debugging.
    Print = "vector.print" {
        operands: { source: Optional(Printable) }
        properties: { punctuation: Ending, text as "stringLiteral": Optional(Str) }
        format: "($source^ `:` type($source))? (`str` $stringLiteral^)? (`punctuation` $punctuation^)? attr-dict",
        verify: verify,
        effects: |_, _: Op| List::from_slice(&[Effect { kind: EffectKind::Write, on: None }]),
        implements: OnlyOutputs,
    }
}

fn verify(ir: &Ir, print: Print) -> Result {
    let is_alone = print.source(ir).is_none() && print.punctuation(ir) == Punctuation::Newline;
    ensure!(
        print.text(ir).is_none() || is_alone,
        "prints a string, so it can have neither a value nor punctuation"
    );
    Ok(())
}

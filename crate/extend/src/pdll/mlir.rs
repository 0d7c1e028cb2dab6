//! A `Rewrite` whose code, between `[{` and `}]`, is MLIR and not C++.

use std::rc::Rc;

use irlab_kit::prelude::*;

use super::Compiler;
use super::lexer::Kind;
use crate::body::{Function, Functions};

impl Compiler<'_> {
    pub fn is_at_mlir(&self) -> bool {
        let token = self.token();
        let code = token.text.strip_prefix("[{").filter(|_| token.kind == Kind::Code).unwrap_or_default();
        ["func.func", "#", "!"]
            .iter()
            .any(|start| code[irlab_syntax::skip_blanks(code, 0)..].starts_with(start))
            && code.contains("func.func")
    }

    /// The last function of the code. It may call those before it.
    pub fn mlir_function(&mut self) -> Result<Rc<Function>> {
        let token = self.bump();
        let Some(code) = token.text[2..].strip_suffix("}]") else {
            bail!(at token.span, "this `[{` has no `}]`")
        };
        // The blanks keep each op at its offset in the file.
        let text = " ".repeat(token.span.start as usize + 2) + code;
        self.fuel = self.fuel.saturating_sub(code.len() / 4);
        let parsed = crate::parse(self.cx, token.span.file, &text, false).and_then(crate::valid);
        let (ir, root) =
            parsed.map_err(|errors| errors.into_iter().next().unwrap_or(error!("this code is not valid")))?;
        Functions::default()
            .read(&ir, root)
            .unwrap_or_else(|| bail!(at token.span, "this code has no function with a body"))
    }
}

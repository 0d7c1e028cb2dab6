//! The forms that known ops have in other versions of MLIR.

use crate::{FormerElements, FormerForm, Parser, Token, UnverifiableForm};

/// How many tokens of an op are searched for a sign.
const REACH: usize = 500;

impl Parser<'_> {
    /// What has changed about the op that starts here and failed to parse, if it has a former form.
    pub(super) fn other_version(&self, name: &str) -> Option<&'static str> {
        let own =
            self.cx.registered_op(name).and_then(|kind| kind.def(self.cx).interfaces.get::<FormerForm>());
        let of_elements = self.cx.dialects().filter_map(|dialect| dialect.interfaces.get::<FormerElements>());
        let mut forms = own.into_iter().chain(of_elements.flat_map(|elements| elements.0));
        let tokens = self.op_tokens();
        forms.find(|form| form.sign.is_in(&tokens)).map(|form| form.change)
    }

    /// The same for a form that would parse, and then fail to verify.
    pub(super) fn unverifiable_version(&self) -> Option<&'static str> {
        let UnverifiableForm(form) = self.cx.registered_op(self.text())?.def(self.cx).interfaces.get()?;
        form.sign.is_in(&self.op_tokens()).then_some(form.change)
    }

    fn op_tokens(&self) -> Vec<&str> {
        let mut tokens = vec![self.text()];
        let mut cursor = self.after(self.cursor);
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

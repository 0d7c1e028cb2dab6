//! What dialects say of the names and the forms that their ops had in earlier versions of MLIR.

use irlab_ir::Context;

/// The interface of a dialect whose ops had other names.
pub struct FormerNames {
    /// Those that were in the standard dialect, which had no prefix and was dissolved by LLVM 15.
    pub unprefixed: &'static [&'static str],
    /// Other former names, each with the present one.
    pub renamed: &'static [(&'static str, &'static str)],
}

/// The interface of an op whose former syntax needs more than a new name. It is given the text from that name on,
/// and gives the part that must change and what that becomes.
pub struct Respell(pub fn(&str) -> Option<(&str, String)>);

/// The interface of an op that had another form.
pub struct FormerForm {
    pub sign: Sign,
    /// What has changed, such as "it now takes an `output_shape`".
    pub change: &'static str,
}

/// The interface of an op whose former form would still parse, and then fail to verify.
pub struct UnverifiableForm(pub FormerForm);

/// The interface of a dialect whose types or attributes, which may stand in any op, had other forms.
pub struct FormerElements(pub &'static [FormerForm]);

/// The interface of a dialect that changes so often that an op which is not valid may well be of another version.
/// The lenient reader keeps such an op. The function gives the present form of a property that had another.
pub struct Evolving(pub fn(&Context, irlab_ir::Attr) -> Option<irlab_ir::Attr>);

/// The interface of the dialect of this name.
pub(crate) fn evolving<'c>(cx: &'c Context, dialect: &str) -> Option<&'c Evolving> {
    cx.dialect(dialect)?.interfaces.get()
}

/// How the tokens of an op show its version.
pub enum Sign {
    /// These follow each other.
    Has(&'static [&'static str]),
    Lacks(&'static str),
    Test(fn(&[&str]) -> bool),
}

impl Sign {
    pub(crate) fn is_in(&self, tokens: &[&str]) -> bool {
        match *self {
            Sign::Has(run) => tokens.windows(run.len()).any(|window| window == run),
            Sign::Lacks(token) => !tokens.contains(&token),
            Sign::Test(test) => test(tokens),
        }
    }
}

/// The present name of an op that had this one.
pub(crate) fn present_name(cx: &Context, former: &str) -> Option<String> {
    let former = former.strip_prefix("std.").unwrap_or(former);
    cx.dialects().find_map(|dialect| {
        let FormerNames { unprefixed, renamed } = dialect.interfaces.get()?;
        if unprefixed.contains(&former) {
            return Some(format!("{}.{former}", dialect.name));
        }
        renamed.iter().find(|(name, _)| *name == former).map(|(_, present)| present.to_string())
    })
}

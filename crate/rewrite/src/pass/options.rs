use irlab_ir::{Result, bail, ensure, error, message};

use crate::PassDef;

#[derive(Clone, Copy)]
pub struct OptionDef {
    pub name: &'static str,
    pub summary: &'static str,
    pub kind: OptionKind,
    pub default: &'static str,
}

/// The option of each pass whose patterns can be switched off.
pub const DISABLE_PATTERNS: OptionDef =
    OptionDef::new("disable-patterns", OptionKind::Text, "", "The names of patterns not to apply.");

impl OptionDef {
    pub const fn new(
        name: &'static str,
        kind: OptionKind,
        default: &'static str,
        summary: &'static str,
    ) -> Self {
        Self { name, summary, kind, default }
    }

    /// A switch that is off by default.
    pub const fn switch(name: &'static str, summary: &'static str) -> Self {
        Self::new(name, OptionKind::Switch, "false", summary)
    }

    /// A switch of `mlir-opt` that can only be off.
    pub const fn lacking(name: &'static str, summary: &'static str) -> Self {
        Self::new(name, OptionKind::Lacking, "false", summary)
    }
}

#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum OptionKind {
    Switch,
    Integer,
    Choice(&'static [&'static str]),
    Text,
    /// An option of `mlir-opt` that irlab lacks. It is accepted at its default.
    Lacking,
}

/// The options that one pass of a pipeline was given, each known to be of its kind.
pub struct PassOptions<'a> {
    /// All that the pipeline could name, for a pass that runs others.
    pub known_passes: &'a [PassDef],
    defs: &'static [OptionDef],
    given: Vec<(&'static str, String)>,
}

impl<'a> PassOptions<'a> {
    pub(super) fn new(pass: &PassDef, known_passes: &'a [PassDef]) -> Self {
        Self { known_passes, defs: pass.options, given: Vec::new() }
    }

    /// Takes `name=value`, or just `name` for a switch that is on.
    pub(super) fn set(&mut self, pass: &str, name: &str, value: Option<&str>) -> Result {
        let Some(def) = self.defs.iter().find(|def| def.name == name) else {
            let names = || self.defs.iter().map(|def| def.name);
            let listed = match self.defs {
                [] => message!("it takes no options"),
                _ => message!("its options are `{}`", names().collect::<Vec<_>>().join("`, `")),
            };
            return Err(error!("the pass `{}` has no option `{}`", pass, name)
                .help(listed)
                .suggest(name, names()));
        };
        let value = value.unwrap_or(if switch(def.default).is_some() { "true" } else { "" });
        let (is_valid, wanted) = match def.kind {
            OptionKind::Switch => (switch(value).is_some(), message!("`true` or `false`")),
            OptionKind::Integer => (value.parse::<i64>().is_ok(), message!("an integer")),
            OptionKind::Choice(choices) => {
                (choices.contains(&value), message!("one of `{}`", choices.join("`, `")))
            }
            OptionKind::Text => (true, message!("text")),
            OptionKind::Lacking
                if value == def.default
                    || switch(value).is_some_and(|on| Some(on) == switch(def.default)) =>
            {
                return Ok(());
            }
            OptionKind::Lacking => {
                bail!("irlab lacks the option `{}` of `{}`, and accepts only `{}`", name, pass, def.default)
            }
        };
        ensure!(is_valid, "the option `{}` of `{}` must be {}, not `{}`", name, pass, wanted, value);
        self.given.push((def.name, value.to_owned()));
        Ok(())
    }

    pub fn text(&self, name: &str) -> &str {
        let given = self.given.iter().rfind(|(other, _)| *other == name).map(|(_, value)| &**value);
        given
            .or_else(|| self.defs.iter().find(|def| def.name == name).map(|def| def.default))
            .unwrap_or_default()
    }

    pub fn switch(&self, name: &str) -> bool {
        switch(self.text(name)) == Some(true)
    }

    pub fn integer(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap_or_default()
    }

    /// The items of each mention of an option, split at commas.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        let mentions = self.given.iter().filter(move |(other, _)| *other == name);
        mentions.flat_map(|(_, value)| value.split(',')).map(str::trim).filter(|item| !item.is_empty())
    }
}

fn switch(value: &str) -> Option<bool> {
    match value {
        "true" | "True" | "TRUE" | "1" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}

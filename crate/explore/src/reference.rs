//! What the definitions say about themselves, as plain data.

use irlab_engine::Registry;
use irlab_ir::{
    Arity, Dialect, Field, KindDef, OpDef, Property, Role, Rule, Sort, Spelling, Trait, namespace,
};
use irlab_rewrite::{Fold, Pattern, PatternSet};
use irlab_syntax::Format;

use crate::examples::example_of;

/// A dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct DialectInfo {
    /// The prefix of its ops.
    pub name: String,
    /// What it is for.
    pub summary: String,
    /// Its ops, in the order of their definitions.
    pub ops: Vec<OpInfo>,
    /// Its types and attributes.
    pub kinds: Vec<KindInfo>,
}

/// A kind of type or attribute.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct KindInfo {
    /// Its name, after a `!` for a type and a `#` for an attribute.
    pub name: String,
    /// What it stands for.
    pub summary: String,
}

/// An op.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct OpInfo {
    /// Its name, with its dialect.
    pub name: String,
    /// What it does.
    pub summary: String,
    /// How it is written, if it is built in. The text may use values and symbols that it does not define.
    pub example: Option<String>,
    /// Its assembly format, unless its syntax is written by hand.
    pub format: Option<String>,
    /// Its operands, attributes, results, regions and successors.
    pub fields: Vec<FieldInfo>,
    /// The names of its traits.
    pub traits: Vec<String>,
    /// Whether it has a fold.
    pub folds: bool,
    /// The canonical patterns that are rooted at it.
    pub patterns: Vec<PatternInfo>,
}

/// A named part of an op.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct FieldInfo {
    /// Its name.
    pub name: String,
    /// What it is, such as `operand`, `optional attribute` or `variadic result`.
    pub kind: String,
    /// What it must be. Empty if anything will do.
    pub rule: String,
}

/// A rewrite that `canonicalize` applies.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct PatternInfo {
    /// Its name.
    pub name: String,
    /// What it does, such as `(x - y) + y  =>  x`.
    pub law: String,
}

/// The dialects of a registry, with all their ops.
pub fn reference(registry: &Registry) -> Vec<DialectInfo> {
    let cx = registry.context().unwrap_or_default();
    let patterns: Vec<_> = PatternSet::canonical(&cx).collect();
    let describe = |dialect: &Dialect| DialectInfo {
        name: dialect.name.to_string(),
        summary: dialect.summary.to_string(),
        ops: cx.op_defs().filter(|def| def.dialect() == dialect.name).map(|def| op(def, &patterns)).collect(),
        kinds: cx.kind_defs().filter(|def| namespace(&def.name) == dialect.name).map(kind).collect(),
    };
    registry.dialect_names().iter().filter_map(|name| cx.dialect(name)).map(describe).collect()
}

fn kind(def: &KindDef) -> KindInfo {
    let sigil = if def.sort == Sort::Type { '!' } else { '#' };
    KindInfo { name: format!("{sigil}{}", def.name), summary: def.summary.to_string() }
}

fn op(def: &OpDef, patterns: &[&Pattern]) -> OpInfo {
    let mut fields: Vec<_> = def.properties.iter().map(property).collect();
    for role in [Role::Operand, Role::Result, Role::Region, Role::Successor] {
        fields.extend(def.fields(role).iter().map(|each| field(role, each)));
    }
    let pattern = |each: &&Pattern| PatternInfo { name: each.name.to_string(), law: each.law.to_string() };
    OpInfo {
        name: def.name.to_string(),
        summary: def.summary.to_string(),
        example: example_of(&def.name),
        format: def.interfaces.get().map(|Format(text)| text.to_string()),
        fields,
        traits: Trait::ALL.iter().filter(|each| def.has(**each)).map(|each| format!("{each:?}")).collect(),
        folds: def.interfaces.has::<Fold>(),
        patterns: patterns.iter().filter(|each| each.root == def.name).map(pattern).collect(),
    }
}

fn property(property: &Property) -> FieldInfo {
    let kind = if property.may_be_omitted() { "optional attribute" } else { "attribute" };
    let mut rule = property.rule.summary.to_owned();
    if let Spelling::Keyword(_, keywords) = property.rule.spelling {
        rule += &format!(": `{}`", Vec::from_iter(keywords.iter().map(|&(keyword, _)| keyword)).join("`, `"));
    }
    FieldInfo { name: property.name.to_string(), kind: kind.into(), rule }
}

fn field(role: Role, field: &Field) -> FieldInfo {
    let arity = match field.arity {
        Arity::One => "",
        Arity::Optional => "optional ",
        Arity::Many => "variadic ",
    };
    let rule = match field.rule {
        Rule::Type(rule) => rule.summary.into(),
        Rule::SameAs(other) => format!("the type of `{other}`"),
        Rule::Derived(other, how) => format!("{} `{other}`", how.summary),
        Rule::Blocks(1, 1) => "one block".into(),
        Rule::Blocks(0, 1) => "at most one block".into(),
        Rule::Blocks(least, usize::MAX) => format!("{least} or more blocks"),
        Rule::Blocks(least, most) => format!("{least} to {most} blocks"),
        Rule::Receives(operands, _) => format!("a block that receives `{operands}`"),
        _ => String::new(),
    };
    FieldInfo { name: field.name.to_string(), kind: [arity, role.noun()].concat(), rule }
}

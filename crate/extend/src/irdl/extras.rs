//! The `irlab.*` attributes of definitions, which say what IRDL cannot. `mlir-opt` ignores them.

use irlab_base::dlti::Footprint;
use irlab_ir::{Arity, ImplicitTerminator, OpDef, Role, Rule, Span, Stage, Text};
use irlab_kit::prelude::*;
use irlab_rewrite::Fold;
use irlab_syntax::{Format, check_format};

use crate::dialects::irdl::Definition;
use crate::dialects::meta::Names;

pub const FORMAT: &str = "irlab.format";
pub const LAYOUT: &str = "irlab.layout";
pub const TRAITS: &str = "irlab.traits";
const SUMMARY: &str = "irlab.summary";

/// MLIR's names for traits.
const KNOWN_TRAITS: &[(&str, &[Trait])] = &[
    ("AutomaticAllocationScope", &[Trait::AllocationScope]),
    ("Commutative", &[Trait::Commutative]),
    ("ConstantLike", &[Trait::ConstantLike, Trait::NoMemoryEffect]),
    ("Elementwise", &[Trait::Elementwise]),
    ("HasOnlyGraphRegion", &[Trait::GraphRegions]),
    ("HasParent<dialect.op>", &[]),
    ("Idempotent", &[Trait::Idempotent]),
    ("IsolatedFromAbove", &[Trait::IsolatedFromAbove]),
    ("NoMemoryEffect", &[Trait::NoMemoryEffect]),
    ("NoTerminator", &[Trait::NoTerminator]),
    ("Pure", &[Trait::NoMemoryEffect]),
    ("RecursiveMemoryEffects", &[Trait::RecursiveMemoryEffects]),
    ("SingleBlock", &[]),
    ("SingleBlockImplicitTerminator<dialect.op>", &[]),
    ("Symbol", &[Trait::Symbol]),
    ("SymbolTable", &[Trait::SymbolTable]),
    ("Terminator", &[Trait::Terminator]),
];

/// The name of the op that this one must stand in.
struct Parent(String);

/// Where the file names each `irlab.*` attribute, in order. The IR does not keep that.
struct Places(Vec<(String, std::ops::Range<usize>)>);

pub fn note_places(cx: &Context, text: &str) {
    let names = irlab_syntax::tokens(text).map(|(_, range)| (text[range.clone()].trim_matches('"'), range));
    let places =
        names.filter(|(name, _)| name.starts_with("irlab.")).map(|(name, range)| (name.into(), range));
    if let Some(irdl) = cx.dialect("irdl") {
        irdl.interfaces.attach(Places(places.collect()));
    }
}

/// Where an op has the attribute of this name, which may be many lines below the op's own.
fn place(ir: &Ir, op: Definition, name: &str) -> Option<Span> {
    let Places(places) = ir.dialect("irdl")?.interfaces.get()?;
    let span = op.span(ir)?;
    let later = &places[places.partition_point(|(_, range)| range.start < span.start as usize)..];
    // If it follows the op's region, those of the ops inside come first.
    let mut inside =
        op.op().pre_order(ir).skip(1).filter(|inner| inner.attribute(ir, name).is_some()).peekable();
    let first_inside = inside.peek().and_then(|inner| inner.span(ir));
    let mut namesakes = later.iter().filter(|(other, _)| other == name).map(|(_, range)| range).peekable();
    let is_first =
        |range: &&std::ops::Range<usize>| first_inside.is_none_or(|it| range.start < it.start as usize);
    let range = namesakes.next_if(is_first).or_else(|| namesakes.nth(inside.count()))?;
    Some(Span { start: range.start as u32, end: range.end as u32, ..span })
}

/// Refuses the `irlab.*` attributes that mean nothing here.
pub fn check_names(ir: &Ir, op: Definition, allowed: &[&str]) -> Result {
    let allowed = [allowed, &[SUMMARY]].concat();
    let mut names = op.attributes(ir).iter().map(|(name, _)| name.text(ir));
    let Some(name) = names.find(|name| name.starts_with("irlab.") && !allowed.contains(&&**name)) else {
        return Ok(());
    };
    let error = error!("`{}` means nothing on an `{}`", &*name, op.name(ir)).at(place(ir, op, &name));
    Err(error.help(message!("it can have `{}`", allowed.join("`, `"))).suggest(&name, allowed))
}

fn text(ir: &Ir, op: Definition, name: &str) -> Result<Option<String>> {
    let Some(attr) = op.attribute(ir, name) else { return Ok(None) };
    let Some(text) = attr.string(ir) else {
        bail!(at place(ir, op, name), "`{}` must be a string, but is {}", name, attr)
    };
    Ok(Some(text.text(ir).into_owned()))
}

pub fn summary(ir: &Ir, op: Definition) -> Result<Text> {
    Ok(text(ir, op, SUMMARY)?.unwrap_or_default().into())
}

pub fn layout(ir: &Ir, op: Definition) -> Result<Option<Footprint>> {
    let Some(attr) = op.attribute(ir, LAYOUT) else { return Ok(None) };
    let entries = attr.get::<DictionaryAttr>(ir).filter(|dictionary| dictionary.entries.len() == 2);
    let bits = |name| u64::try_from(entries?.get(ir, name)?.int(ir)?.to_i64()?).ok();
    let Some((size, alignment)) = bits("size").zip(bits("alignment")) else {
        bail!(at place(ir, op, LAYOUT), "`{}` must give bits, as in `{size = 64, alignment = 32}`, but is {}", LAYOUT, attr)
    };
    ensure!(
        alignment.is_power_of_two() && alignment >= 8,
        at place(ir, op, LAYOUT),
        "an alignment is in bits, and must be a power of two from 8 up, not {}",
        alignment
    );
    Ok(Some(Footprint { size, alignment }))
}

/// Gives a finished definition its format.
pub fn add_format(ir: &Ir, op: Definition, def: &OpDef) -> Result {
    if let Some(format) = text(ir, op, FORMAT)? {
        def.interfaces.attach(Format(format.into()));
    }
    check_format(def).map_err(|error| error.at(place(ir, op, FORMAT)))
}

/// Gives a definition that has its fields its traits.
pub fn add_traits(ir: &Ir, op: Definition, def: &mut OpDef) -> Result {
    let Some(attr) = op.attribute(ir, TRAITS) else { return Ok(()) };
    let Some(names) = Names::decode(ir, attr) else {
        bail!(at place(ir, op, TRAITS), r#"`{}` must be a list of strings, as in `["Pure"]`, but is {}"#, TRAITS, attr)
    };
    names
        .iter()
        .try_for_each(|name| add_trait(def, &name.text(ir)))
        .map_err(|error| error.at(place(ir, op, TRAITS)))
}

fn add_trait(def: &mut OpDef, written: &str) -> Result {
    let (name, argument) = match written.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((name, op)) => ([name, "<dialect.op>"].concat(), op.trim_matches([' ', '"']).to_owned()),
        None => (written.to_owned(), String::new()),
    };
    let Some((_, traits)) = KNOWN_TRAITS.iter().find(|(known, _)| *known == name) else {
        let known = Vec::from_iter(KNOWN_TRAITS.iter().map(|(known, _)| *known));
        let error = error!("unknown trait `{}`", written);
        return Err(error.help(message!("the traits are `{}`", known.join("`, `"))).suggest(&name, known));
    };
    for &added in traits.iter() {
        def.add_trait(added);
    }
    let regions = def.fields(Role::Region).len();
    match &*name {
        "ConstantLike" => make_constant(def)?,
        "HasParent<dialect.op>" => {
            def.interfaces.attach(Parent(argument));
            def.add_check(Stage::Op, check_parent);
        }
        "SingleBlock" => limit_blocks(def, 0),
        "SingleBlockImplicitTerminator<dialect.op>" => {
            ensure!(regions > 0, "an op with an implicit terminator needs a region");
            def.interfaces.attach(ImplicitTerminator(argument.into()));
            limit_blocks(def, 1);
        }
        "Symbol" => {
            ensure!(def.slot(irlab_ir::SYMBOL_NAME).is_some(), "a `Symbol` needs the attribute `sym_name`");
            def.add_property(irlab_ir::SYMBOL_NAME.into(), &SymbolName::RULE, false);
        }
        "SymbolTable" => {
            ensure!(regions == 1, "a `SymbolTable` needs exactly one region");
            limit_blocks(def, 1);
        }
        _ => {}
    }
    Ok(())
}

fn make_constant(def: &mut OpDef) -> Result {
    let has_one_result = matches!(def.fields(Role::Result), [only] if only.arity == Arity::One);
    ensure!(
        has_one_result && def.properties.len() == 1 && def.fields(Role::Operand).is_empty(),
        "a `ConstantLike` op needs one attribute, one result and no operands"
    );
    def.interfaces.declare(&Fold(|f, op| op.properties(f)[0].map(Folded::from)));
    Ok(())
}

fn limit_blocks(def: &mut OpDef, least: usize) {
    for name in Vec::from_iter(def.fields(Role::Region).iter().map(|field| field.name.clone())) {
        def.add_field(Role::Region, name, Arity::One, Rule::Blocks(least, 1));
    }
}

fn check_parent(ir: &Ir, op: Op) -> Result {
    let Some(Parent(name)) = op.interface(ir) else { return Ok(()) };
    ensure!(op.parent(ir).is_some_and(|parent| parent.name(ir) == name), "expects parent op `{}`", name);
    Ok(())
}

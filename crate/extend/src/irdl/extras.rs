//! The `irlab.*` attributes of definitions, which say what IRDL cannot. `mlir-opt` ignores them.

use irlab_base::dlti::Footprint;
use irlab_ir::{OpDef, Span, Text};
use irlab_kit::prelude::*;

use irlab_syntax::{Format, check_format};

use crate::dialects::irdl::Definition;

pub const ATTRIBUTES: &str = "irlab.attributes";
pub const FORMAT: &str = "irlab.format";
pub const LAYOUT: &str = "irlab.layout";
pub const MEANING: &str = "irlab.meaning";
pub const SHAPE: &str = "irlab.shape";
pub const TRAITS: &str = "irlab.traits";
const SUMMARY: &str = "irlab.summary";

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
pub fn place(ir: &Ir, op: Definition, name: &str) -> Option<Span> {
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

pub fn text(ir: &Ir, op: Definition, name: &str) -> Result<Option<String>> {
    let Some(attr) = op.attribute(ir, name) else { return Ok(None) };
    let Some(text) = attr.string(ir) else {
        bail!(at place(ir, op, name), "`{}` must be a string, but is {}", name, attr)
    };
    Ok(Some(text.text(ir).into_owned()))
}

/// The items of an attribute that is a list, or else the attribute alone.
pub fn one_or_more(ir: &Ir, op: Definition, name: &str) -> Vec<Attr> {
    let Some(attr) = op.attribute(ir, name) else { return Vec::new() };
    Array::decode(ir, attr).map_or(vec![attr], <[Attr]>::to_vec)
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

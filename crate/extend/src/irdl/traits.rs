//! `irlab.traits`, which has MLIR's names for traits and interfaces, and `irlab.attributes`.

use irlab_ir::{Arity, AttrRule, EffectKind, ImplicitTerminator, OpDef, Role, Rule, Stage};
use irlab_kit::prelude::*;

use super::extras::{ATTRIBUTES, TRAITS, place};
use super::{calls, constants, effects, operation, shapes};
use crate::dialects::irdl::Definition;
use crate::dialects::meta::{Names, Number};

/// Does what a trait does beyond setting flags. It is given what stands between `<` and `>`.
type Add = fn(&mut OpDef, &str) -> Result;

const FLAGS_ONLY: Add = |_, _| Ok(());
pub const FUNCTION: &str = "FunctionOpInterface";

/// How each is written, its flags, and the rest.
const KNOWN_TRAITS: &[(&str, &[Trait], Add)] = &[
    ("AllTypesMatch<a, b>", &[], operation::match_types),
    ("AutomaticAllocationScope", &[Trait::AllocationScope], FLAGS_ONLY),
    ("CallOpInterface", &[], calls::make_call),
    ("CastOpInterface", &[Trait::NoMemoryEffect], calls::make_cast),
    ("Commutative", &[Trait::Commutative], FLAGS_ONLY),
    ("ConstantFold", &[], constants::fold_by_meaning),
    ("ConstantLike", &[Trait::ConstantLike, Trait::NoMemoryEffect], constants::make_constant),
    ("Elementwise", &[Trait::Elementwise], FLAGS_ONLY),
    (FUNCTION, &[], calls::make_function),
    ("HasOnlyGraphRegion", &[Trait::GraphRegions], FLAGS_ONLY),
    ("HasParent<dialect.op>", &[], require_parent),
    ("Idempotent", &[Trait::Idempotent], FLAGS_ONLY),
    ("IsolatedFromAbove", &[Trait::IsolatedFromAbove], FLAGS_ONLY),
    ("MemAlloc", &[], |def, _| effects::add(def, EffectKind::Allocate, None)),
    ("MemAlloc<field>", &[], |def, on| effects::add(def, EffectKind::Allocate, Some(on))),
    ("MemFree", &[], |def, _| effects::add(def, EffectKind::Free, None)),
    ("MemFree<field>", &[], |def, on| effects::add(def, EffectKind::Free, Some(on))),
    ("MemRead", &[], |def, _| effects::add(def, EffectKind::Read, None)),
    ("MemRead<field>", &[], |def, on| effects::add(def, EffectKind::Read, Some(on))),
    ("MemWrite", &[], |def, _| effects::add(def, EffectKind::Write, None)),
    ("MemWrite<field>", &[], |def, on| effects::add(def, EffectKind::Write, Some(on))),
    ("NoMemoryEffect", &[Trait::NoMemoryEffect], FLAGS_ONLY),
    ("NoTerminator", &[Trait::NoTerminator], FLAGS_ONLY),
    ("Pure", &[Trait::NoMemoryEffect], FLAGS_ONLY),
    ("RecursiveMemoryEffects", &[Trait::RecursiveMemoryEffects], FLAGS_ONLY),
    ("ReturnLike", &[Trait::Terminator, Trait::NoMemoryEffect], calls::make_return),
    ("SameOperandsAndResultShape", &[], shapes::make_alike),
    ("SingleBlock", &[], |def, _| limit_blocks(def, 0)),
    ("SingleBlockImplicitTerminator<dialect.op>", &[], imply_terminator),
    ("Symbol", &[Trait::Symbol], make_symbol),
    ("SymbolTable", &[Trait::SymbolTable], make_table),
    ("Terminator", &[Trait::Terminator], FLAGS_ONLY),
];

/// The kinds of attribute, by their names in MLIR's definitions. A format leaves out what the kind implies.
const KNOWN_ATTRIBUTES: &[(&str, &AttrRule)] = &[
    ("AnyAttr", &AnyAttr::RULE),
    ("DenseI64ArrayAttr", &I64Array::RULE),
    ("FlatSymbolRefAttr", &FlatSymbolRef::RULE),
    ("I32Attr", &Number::RULE),
    ("I64Attr", &Int64::RULE),
    ("StrAttr", &crate::dialects::meta::BareStr::RULE),
    ("UnitAttr", &Flag::RULE),
];

/// The name of the op that this one must stand in.
struct Parent(String);

/// The traits of a definition, as they are written.
pub fn written(ir: &Ir, op: Definition) -> Result<Vec<String>> {
    let Some(attr) = op.attribute(ir, TRAITS) else { return Ok(Vec::new()) };
    let Some(names) = Names::decode(ir, attr) else {
        bail!(at place(ir, op, TRAITS), r#"`{}` must be a list of strings, as in `["Pure"]`, but is {}"#, TRAITS, attr)
    };
    Ok(names.iter().map(|name| name.text(ir).into_owned()).collect())
}

/// The two parts of `Name<argument>`.
fn split(written: &str) -> (&str, Option<&str>) {
    match written.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((name, argument)) => (name, Some(argument.trim_matches([' ', '"']))),
        None => (written, None),
    }
}

/// Gives a definition that has its fields one trait.
pub fn add_trait(def: &mut OpDef, written: &str) -> Result {
    let (name, argument) = split(written);
    let is_it = |known: &str| split(known).0 == name && split(known).1.is_some() == argument.is_some();
    let Some((_, flags, add)) = KNOWN_TRAITS.iter().find(|(known, ..)| is_it(known)) else {
        let known = Vec::from_iter(KNOWN_TRAITS.iter().map(|(known, ..)| *known));
        let error =
            error!("unknown trait `{}`", written).help(message!("the traits are `{}`", known.join("`, `")));
        return Err(
            error.suggest(name, known.iter().map(|known| split(known).0).filter(|&known| known != name))
        );
    };
    for &flag in flags.iter() {
        def.add_trait(flag);
    }
    add(def, argument.unwrap_or_default())
}

/// Gives the attributes of a definition their kinds, and adds those that it lacks.
pub fn add_attributes(ir: &Ir, op: Definition, def: &mut OpDef) -> Result {
    let Some(attr) = op.attribute(ir, ATTRIBUTES) else { return Ok(()) };
    let Some(DictionaryAttr { entries }) = attr.get(ir) else {
        bail!(r#"`{}` must be a dictionary, as in `{count = "I64Attr"}`, but is {}"#, ATTRIBUTES, attr)
    };
    for &(name, kind) in entries {
        let written = kind.string(ir).map(|kind| kind.text(ir)).unwrap_or_default();
        let (kind, is_optional) = match split(&written) {
            ("OptionalAttr", Some(inner)) => (inner, true),
            _ => (&*written, written == "UnitAttr"),
        };
        let Some((_, rule)) = KNOWN_ATTRIBUTES.iter().find(|(known, _)| *known == kind) else {
            let known = Vec::from_iter(KNOWN_ATTRIBUTES.iter().map(|(known, _)| *known));
            let help = message!("the kinds are `{}`, each also in `OptionalAttr<…>`", known.join("`, `"));
            return Err(error!("the attribute `{}` has the unknown kind `{}`", name, kind)
                .help(help)
                .suggest(kind, known));
        };
        operation::add_attribute(def, &name.text(ir), rule, is_optional)?;
    }
    Ok(())
}

fn require_parent(def: &mut OpDef, parent: &str) -> Result {
    def.interfaces.attach(Parent(parent.into()));
    def.add_check(Stage::Op, |ir, op| {
        let Some(Parent(name)) = op.interface(ir) else { return Ok(()) };
        ensure!(op.parent(ir).is_some_and(|parent| parent.name(ir) == name), "expects parent op `{}`", name);
        Ok(())
    });
    Ok(())
}

fn imply_terminator(def: &mut OpDef, terminator: &str) -> Result {
    ensure!(!def.fields(Role::Region).is_empty(), "an op with an implicit terminator needs a region");
    def.interfaces.attach(ImplicitTerminator(terminator.to_owned().into()));
    limit_blocks(def, 1)
}

fn make_symbol(def: &mut OpDef, _: &str) -> Result {
    ensure!(def.slot(irlab_ir::SYMBOL_NAME).is_some(), "a `Symbol` needs the attribute `sym_name`");
    def.add_property(irlab_ir::SYMBOL_NAME.into(), &SymbolName::RULE, false);
    Ok(())
}

fn make_table(def: &mut OpDef, _: &str) -> Result {
    ensure!(def.fields(Role::Region).len() == 1, "a `SymbolTable` needs exactly one region");
    limit_blocks(def, 1)
}

fn limit_blocks(def: &mut OpDef, least: usize) -> Result {
    for name in Vec::from_iter(def.fields(Role::Region).iter().map(|field| field.name.clone())) {
        def.add_field(Role::Region, name, Arity::One, Rule::Blocks(least, 1));
    }
    Ok(())
}

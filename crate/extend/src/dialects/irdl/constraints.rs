//! The ops that say which types, attributes and regions are allowed.

use irlab_kit::prelude::*;

use super::{AttributeOp, AttributeType, Constraint, DialectOp, OnRegion, OperationOp, RegionType, TypeOp};
use crate::dialects::meta::{BareStr, Number};

property_kinds! {
    /// a symbol reference
    Reference -> &'c SymbolRefAttr = |cx, attr| attr.get(cx);
}

families! {
    /// Stands for one type or attribute, the same wherever it is used in a definition.
    Variable {
        results: { output: Constraint }
        parents: [TypeOp, AttributeOp, OperationOp],
    }

    /// Combines constraints.
    Combination: Variable {
        operands: { args: [Constraint] }
        format: "`(` $args `)` ` ` attr-dict",
    }
}

ops! {
    /// Allows one type or attribute.
    Is = "irdl.is": Variable + Pure {
        properties: { expected: AnyAttr }
        format: "$expected ` ` attr-dict",
    }

    /// Allows the types or attributes of one kind, whatever their parameters.
    Base = "irdl.base": Variable {
        properties: { base_ref: Optional(Reference), base_name: Optional(Str) }
        syntax: (parse_base, print_base),
        verify: verify_base,
        verify_symbols: |ir, op: Base, symbols| {
            op.base_ref(ir).map_or(Ok(()), |name| referenced(ir, op.op(), name, symbols).map(drop))
        },
    }

    /// Allows the types or attributes of one kind whose parameters satisfy constraints.
    Parametric = "irdl.parametric": Variable + Pure {
        properties: { base_type: Reference }
        operands: { args: [Constraint] }
        format: "$base_type `<` $args `>` ` ` attr-dict",
        verify_symbols: |ir, op: Parametric, symbols| referenced(ir, op.op(), op.base_type(ir), symbols).map(drop),
    }

    /// Allows any type or attribute.
    Anything = "irdl.any": Variable { format: "attr-dict" }

    /// Allows what at least one of its constraints allows.
    AnyOf = "irdl.any_of": Combination {}

    /// Allows what all of its constraints allow.
    AllOf = "irdl.all_of": Combination {}

    /// Allows what a C++ expression accepts. A dialect that has one cannot be loaded.
    CPred = "irdl.c_pred" {
        properties: { pred: BareStr }
        results: { output: Constraint }
        format: "$pred ` ` attr-dict",
    }

    /// Constrains a region's arguments and its number of blocks.
    RegionConstraint = "irdl.region" {
        operands: { arguments: [Constraint] }
        properties: { blocks as "numberOfBlocks": Optional(Number), has_arguments as "constrainedArguments": Flag }
        results: { output: OnRegion }
        parents: [OperationOp],
        syntax: (parse_region, print_region),
        verify: verify_region,
    }
}

/// The `irdl.type` or `irdl.attribute` that `user` names. The name starts outside its dialect.
pub fn referenced(ir: &Ir, user: Op, name: &SymbolRefAttr, symbols: &mut Symbols) -> Result<Op> {
    let outside = user.ancestors(ir).find(|op| op.is::<DialectOp>(ir)).and_then(|dialect| dialect.parent(ir));
    let found = outside.and_then(|outside| symbols.resolve(ir, outside, name));
    found.filter(|op| op.is::<TypeOp>(ir) || op.is::<AttributeOp>(ir)).ok_or_else(|| {
        error!("names {}, which does not refer to a type or attribute definition", name.clone().intern(ir))
            .help(message!("name one with its dialect, as in `@cmath::@complex`"))
    })
}

fn parse_base(p: &mut Parser, state: &mut OpState) -> Result {
    for (token, property) in [(Token::Symbol, "base_ref"), (Token::String, "base_name")] {
        if p.token() == token {
            state.set(p.cx, property, p.attr()?);
        }
    }
    state.results.push(AttributeType {}.intern(p.cx));
    p.attr_dict(state)
}

fn print_base(p: &mut Printer, ir: &Ir, op: Base) {
    for &name in op.properties(ir).iter().flatten() {
        p.put(" ").put(name);
    }
    p.put(" ").attr_dict(op.op(), &["base_ref", "base_name"]);
}

fn verify_base(ir: &Ir, op: Base) -> Result {
    let name = op.base_name(ir);
    ensure!(name.is_some() != op.base_ref(ir).is_some(), "needs either a name or a reference");
    let has_sigil = name.is_none_or(|name| name.text(ir).starts_with(['!', '#']));
    ensure!(has_sigil, "needs a name that starts with `!` for a type, or with `#` for an attribute");
    Ok(())
}

/// `(%a, %b) with size 2`
fn parse_region(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    if p.at("(") {
        let arguments = p.operands_in("(", ")")?;
        p.resolve_alike(&arguments, AttributeType {}.intern(cx), &mut state.operands)?;
        state.set(cx, "constrainedArguments", UnitAttr {}.intern(cx));
    }
    if p.eat("with") {
        p.expect("size")?;
        state.set(cx, "numberOfBlocks", p.attr_of_type(cx.int_type(32))?);
    }
    state.results.push(RegionType {}.intern(cx));
    p.attr_dict(state)
}

fn print_region(p: &mut Printer, ir: &Ir, op: RegionConstraint) {
    if op.has_arguments(ir) {
        p.put("(").put(op.arguments(ir)).put(")");
    }
    if let Some(blocks) = op.blocks(ir) {
        p.put(" with size ").put(blocks);
    }
    p.attr_dict(op.op(), &["numberOfBlocks", "constrainedArguments"]);
}

fn verify_region(ir: &Ir, op: RegionConstraint) -> Result {
    let blocks = op.blocks(ir).unwrap_or(1);
    ensure!(blocks > 0, "needs a number of blocks that is at least 1, not {}", blocks);
    Ok(())
}

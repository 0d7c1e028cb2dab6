//! The ops that list the parts of a definition, each with a name and a constraint.

use irlab_ir::Arity;
use irlab_kit::prelude::*;

use super::{
    AttributeOp, AttributeType, Constraint, OnRegion, OperationOp, RegionType, TypeOp, check_name, repeated,
};
use crate::dialects::meta::{self, Names, names_attr, one_each};

const KEYWORDS: [(&str, i64); 3] = [("single", 0), ("optional", 1), ("variadic", 2)];
const ARITIES: [Arity; 3] = [Arity::One, Arity::Optional, Arity::Many];

attributes! {
    /// For each operand or result, whether it is `single`, `optional` or `variadic`.
    Variadicities = "irdl.variadicity_array" { cases: List<i64> } implements(AttrSyntax {
        read: |r, _| Ok(Variadicities { cases: r.list("[", "]", |r| r.keyword_of(&KEYWORDS))? }.intern(r.cx)),
        write: |w, attr| {
            let cases = attr.get::<Variadicities>(w.cx).map_or(&[][..], |list| &list.cases);
            w.text("[").separated(cases, |w, &case| { w.text(" ").text(KEYWORDS[case as usize].0); }).text("]");
        },
    });
}

property_kinds! {
    /// an `#irdl<variadicity_array[…]>`
    Arities -> List<Arity> =
        |cx, attr| Some(attr.get::<Variadicities>(cx)?.cases.iter().map(|&case| ARITIES[case as usize]).collect());
}

/// Marks the ops of which a definition may hold only one.
pub struct AtMostOnce;

families! {
    /// Names some constraints.
    NamedList {
        operands: { args: [Constraint] }
        properties: { names: Names }
        syntax: (parse, print),
        verify: verify,
        implements: AtMostOnce,
    }

    /// Names some constraints, each on one value or on a group.
    SizedList: NamedList {
        properties: { variadicity: Arities }
        parents: [OperationOp],
        verify: |ir, op: SizedList| one_each("variadicity keyword", op.variadicity(ir).len(), op.args(ir).len()),
    }
}

ops! {
    /// Lists the parameters of a type or an attribute.
    Parameters = "irdl.parameters": NamedList { parents: [TypeOp, AttributeOp] }

    /// Lists the operands of an op.
    Operands = "irdl.operands": SizedList {}

    /// Lists the results of an op.
    Results = "irdl.results": SizedList {}

    /// Lists the regions of an op.
    Regions = "irdl.regions": NamedList {
        operands: { args: [OnRegion] }
        parents: [OperationOp],
    }

    /// Lists the attributes that an op must have.
    Attributes = "irdl.attributes" {
        operands: { args: [Constraint] }
        properties: { names as "attributeValueNames": Names }
        parents: [OperationOp],
        syntax: (parse_attributes, print_attributes),
        verify: |ir, op: Attributes| one_each("name", op.names(ir).len(), op.args(ir).len()),
        implements: AtMostOnce,
    }
}

/// `(a: %0, b: optional %1)`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let def = state.kind.def(p.cx);
    let ty = if def.name == Regions::NAME { RegionType {}.intern(cx) } else { AttributeType {}.intern(cx) };
    let is_sized = def.slot("variadicity").is_some();
    let mut names = List::new();
    let mut cases = List::new();
    p.each_in("(", ")", |p| {
        names.push(cx.name(p.take(Token::Word, "a name, as in `lhs: %0`")?));
        p.expect(":")?;
        cases.push(if is_sized && p.token() == Token::Word { p.keyword_of(&KEYWORDS)? } else { 0 });
        let operand = p.operand()?;
        p.resolve_alike(&[operand], ty, &mut state.operands)
    })?;
    state.set(cx, "names", names_attr(cx, &names));
    if is_sized {
        state.set(cx, "variadicity", Variadicities { cases }.intern(cx));
    }
    p.attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, op: NamedList) {
    let sizes = op.properties(ir).iter().find_map(|&attr| attr?.get::<Variadicities>(ir));
    p.put("(").each(op.names(ir).into_iter().enumerate(), |p, (index, name)| {
        p.put(&*name.text(ir)).put(": ");
        if let Some(case @ 1..) = sizes.map(|sizes| sizes.cases[index] as usize) {
            p.put(KEYWORDS[case].0).put(" ");
        }
        p.put(op.operand(ir, index));
    });
    p.put(")").attr_dict(op.op(), &["names", "variadicity"]);
}

fn verify(ir: &Ir, op: NamedList) -> Result {
    let names = op.names(ir);
    one_each("name", names.len(), op.args(ir).len())?;
    for name in names.iter() {
        check_name(&name.text(ir))?;
    }
    if let Some(name) = repeated(names) {
        bail!("has the name `{}` twice", name);
    }
    Ok(())
}

fn parse_attributes(p: &mut Parser, state: &mut OpState) -> Result {
    meta::parse_attributes(p, state, AttributeType {}.intern(p.cx))?;
    p.attr_dict(state)
}

fn print_attributes(p: &mut Printer, ir: &Ir, op: Attributes) {
    meta::print_attributes(p.put(" "), "", &op.names(ir), &op.args(ir));
    p.attr_dict(op.op(), &["attributeValueNames"]);
}

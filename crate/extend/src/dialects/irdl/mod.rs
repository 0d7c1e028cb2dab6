//! IRDL: dialects, defined as IR.

mod constraints;
mod lists;

pub use constraints::{AllOf, AnyOf, Anything, Base, CPred, Is, Parametric, RegionConstraint, referenced};
pub use lists::{Attributes, Operands, Parameters, Regions, Results, SizedList};

use irlab_kit::prelude::*;

use crate::dialects::meta::handle_types;

pub fn dialect() -> Dialect {
    let kinds: &[fn(&Context) -> _] =
        &[AttributeType::define, RegionType::define, lists::Variadicities::define];
    dialect_of("irdl", "Definitions of dialects.", &[OPS, constraints::OPS, lists::OPS], kinds, &[])
}

handle_types! {
    /// A constraint on a type or an attribute.
    AttributeType = "irdl.attribute", Constraint;
    /// A constraint on a region.
    RegionType = "irdl.region", OnRegion;
}

families! {
    /// Defines something by name.
    Definition: Symbol + NoTerminator {
        properties: { sym_name: SymbolName }
        regions: { body: OneBlock }
        syntax: (parse, print),
        verify: verify,
    }
}

ops! {
    /// Defines a dialect.
    DialectOp = "irdl.dialect": Definition + IsolatedFromAbove + SymbolTable {}

    /// Defines a type.
    TypeOp = "irdl.type": Definition { parents: [DialectOp] }

    /// Defines an attribute.
    AttributeOp = "irdl.attribute": Definition { parents: [DialectOp] }

    /// Defines an op.
    OperationOp = "irdl.operation": Definition { parents: [DialectOp], verify_regions: verify_field_names }
}

impl Definition {
    /// The first op of this kind in its body.
    pub fn child<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.body(ir).ops(ir).find_map(|op| op.cast(ir))
    }
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let name = p.symbol_name()?;
    state.set(cx, "sym_name", cx.string_attr(name));
    p.keyword_attr_dict(state)?;
    if p.at("{") {
        return p.terminated_region(state, &[]);
    }
    p.absent_region(state);
    p.builder().append_block(state.regions[0], &[]);
    Ok(())
}

fn print(p: &mut Printer, ir: &Ir, op: Definition) {
    p.put(" ").symbol_name(op.sym_name(ir));
    p.keyword_attr_dict(op.op(), &["sym_name"]).put(" ");
    if op.body(ir).ops(ir).next().is_some() {
        p.region(op.body(ir), RegionStyle::Custom);
    }
}

fn verify(ir: &Ir, op: Definition) -> Result {
    let name = op.sym_name(ir).text(ir);
    let is_element = op.is::<TypeOp>(ir) || op.is::<AttributeOp>(ir);
    check_name(name.strip_prefix(['!', '#']).filter(|_| is_element).unwrap_or(&name))?;
    let has_arguments = op.body(ir).blocks(ir).any(|block| !block.argument_slice(ir).is_empty());
    ensure!(!has_arguments || op.is::<DialectOp>(ir), "region should have no arguments");
    let mut lists = List::new();
    for list in op.body(ir).ops(ir).filter(|child| child.interface::<lists::AtMostOnce>(ir).is_some()) {
        if lists.contains(&list.kind(ir)) {
            let error = error!("can hold at most one `{}`", list.name(ir));
            return Err(error.note(list.span(ir), message!("this is the second")));
        }
        lists.push(list.kind(ir));
    }
    Ok(())
}

fn check_name(name: &str) -> Result {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    ensure!(!name.is_empty(), "has an empty name");
    ensure!(
        name.bytes().all(is_allowed),
        "has the name `{}`, which must contain only lowercase letters, digits and underscores",
        name
    );
    ensure!(
        !name.starts_with('_') && !name.contains("__"),
        "has the name `{}`, which should not contain leading or double underscores",
        name
    );
    Ok(())
}

fn verify_field_names(ir: &Ir, op: OperationOp) -> Result {
    let lists = [
        op.child::<Operands>(ir).map(|list| list.names(ir)),
        op.child::<Results>(ir).map(|list| list.names(ir)),
        op.child::<Regions>(ir).map(|list| list.names(ir)),
    ];
    match repeated(lists.into_iter().flatten().flatten()) {
        Some(name) => bail!("has the name `{}` twice among its operands, results and regions", name),
        None => Ok(()),
    }
}

fn repeated(names: impl IntoIterator<Item = Name>) -> Option<Name> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.into_iter().find(|&name| !seen.insert(name))
}

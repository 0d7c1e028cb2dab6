//! Keeps what is known of aliasing true when a body comes into its caller.

use irlab_ir::{Element, Replacement, Replacer};
use irlab_kit::calls::Site;
use irlab_kit::declare::records::Record;
use irlab_kit::flow::RegionBranch;
use rustc_hash::FxHashSet;

use super::{argument_attribute, intrinsic};
use crate::llvm::*;

fn inner_ops(ir: &Ir, site: Site) -> Vec<Op> {
    site.callee.pre_order(ir).skip(1).collect()
}

fn fresh_identity(cx: &Context) -> Result<Attr> {
    cx.distinct_attr(UnitAttr {}.intern(cx))
}

/// What does not alias within one run of the callee may do so between two.
pub(super) fn renew_scopes(rw: &mut Rewriter, site: Site) {
    let mut replacer = Replacer::new(|cx, element: Element| match element.as_attr() {
        Some(attr) if attr.is::<DistinctAttr>(cx) => Ok(Replacement::With(fresh_identity(cx)?.into())),
        _ => Ok(Replacement::Descend),
    });
    for op in inner_ops(rw, site).into_iter().filter(|op| op.def(rw).dialect() == "llvm").collect::<Vec<_>>()
    {
        for name in ["alias_scopes", "noalias_scopes", "scope"] {
            if let Some(Ok(new)) = op.attribute(rw, name).map(|old| replacer.attr(rw, old)) {
                rw.set_attribute(op, name, Some(new));
            }
        }
    }
}

/// Adds to a list of an op, if the op can have one of that name.
fn append(rw: &mut Rewriter, op: Op, name: &str, added: &[Attr]) {
    if !added.is_empty() && op.def(rw).slot(name).is_some() {
        let own = op.attribute(rw, name).and_then(|own| Array::decode(rw.cx(), own)).unwrap_or_default();
        rw.set_attribute(
            op,
            name,
            Some(ArrayAttr { elements: own.iter().chain(added).copied().collect() }.intern(rw)),
        );
    }
}

/// The values that the pointers which an op goes through are derived from.
fn origins(ir: &Ir, op: Op) -> Option<List<Value>> {
    let operands = &op.operand_slice(ir)[usize::from(op.is::<Store>(ir))..];
    let operands = if op.is::<CmpXchg>(ir) || op.is::<AtomicRmw>(ir) { &operands[..1] } else { operands };
    let mut pending: Vec<Value> =
        operands.iter().copied().filter(|value| value.ty(ir).is::<PointerType>(ir)).collect();
    let mut seen = FxHashSet::default();
    let mut found = List::new();
    while let Some(value) = pending.pop() {
        let producer = value.defining_op(ir);
        let block = value.block(ir)?;
        if !seen.insert(value) {
            continue;
        }
        match producer.or(block.parent(ir).filter(|_| block.is_entry(ir))) {
            Some(op) if let Some(RegionBranch(edges)) = op.interface(ir) => {
                for edge in edges(ir, op) {
                    pending.extend(
                        edge.inputs
                            .iter()
                            .position(|&input| input == value)
                            .map(|at| edge.source.operand(ir, edge.first + at)),
                    );
                }
            }
            Some(op) if op.is::<GetElementPtr>(ir) || op.is::<AddrSpaceCast>(ir) => {
                pending.push(op.operand(ir, 0))
            }
            Some(op) if op.is::<Select>(ir) => pending.extend(&op.operand_slice(ir)[1..]),
            Some(_) => found.push(value),
            None => {
                for branch in block.uses(ir) {
                    pending.push(*branch.op.forwarded_values(ir, branch.index).get(value.position(ir))?);
                }
            }
        }
    }
    Some(found)
}

/// Says by alias scopes what `noalias` said of the arguments.
pub(super) fn scope_unaliased_arguments(rw: &mut Rewriter, site: Site) -> Option<()> {
    let cx = rw.cx();
    let parameters = entry_arguments(rw, site.callee.body(rw));
    let is_unaliased = |value: &Value| {
        argument_attribute(rw, site.callee.op(), value.position(rw), "llvm.noalias").is_some()
    };
    let unaliased: List<Value> = parameters.iter().copied().filter(is_unaliased).collect();
    if unaliased.is_empty() {
        return None;
    }
    let name = cx.string_attr(site.callee.sym_name(rw));
    let domain = Record::from_attrs(cx, "llvm.alias_scope_domain", &[fresh_identity(cx).ok()?, name]).ok()?;
    let mut scopes = Vec::new();
    rw.focus(site.call);
    for pointer in unaliased {
        let scope = Record::from_attrs(cx, "llvm.alias_scope", &[fresh_identity(cx).ok()?, domain]).ok()?;
        let declaration = intrinsic(rw, "llvm.intr.experimental.noalias.scope.decl", &[]);
        rw.set_attribute(declaration, "scope", Some(scope));
        scopes.push((pointer, scope));
    }
    for op in inner_ops(rw, site) {
        let Some(mut origins) = op.def(rw).slot("alias_scopes").and_then(|_| origins(rw, op)) else {
            continue;
        };
        origins.retain(|origin| origin.constant(rw).is_none() || origin.producer::<AddressOf>(rw).is_some());
        let is_known = |origin: &Value| {
            parameters.contains(origin)
                || origin.producer::<Alloca>(rw).is_some()
                || origin.constant(rw).is_some()
        };
        if origins.iter().all(is_known) {
            let among = |is_used| {
                List::from_iter(scopes.iter().filter(|it| origins.contains(&it.0) == is_used).map(|it| it.1))
            };
            let used = among(true);
            let others = among(false);
            append(rw, op, "noalias_scopes", &others);
            if used.len() == origins.len() && !op.is::<Call>(rw) {
                append(rw, op, "alias_scopes", &used);
            }
        }
    }
    Some(())
}

/// What is said of the accesses of a call holds for each access that it makes.
pub(super) fn pass_on_metadata(rw: &mut Rewriter, site: Site) {
    for name in ["alias_scopes", "noalias_scopes", "access_groups"] {
        if let Some(added) = site.call.attribute(rw, name).and_then(|list| Array::decode(rw.cx(), list)) {
            for op in inner_ops(rw, site) {
                append(rw, op, name, added);
            }
        }
    }
}

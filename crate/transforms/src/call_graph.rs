//! The functions under an op, and which names which.

use irlab_ir::{View, Visibility};
use irlab_kit::calls::CallOp;
use irlab_kit::function::{FunctionLike, IsFunction};
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::symbol_dce::references;

/// The op as a function, if it is one with a body.
pub fn definition(ir: &Ir, op: Op) -> Option<FunctionLike> {
    op.interface::<IsFunction>(ir)
        .map(|_| FunctionLike::wrap(op))
        .filter(|function| !function.body(ir).is_empty(ir))
}

/// The function with a body that an op calls, and the arguments.
pub fn callee(ir: &Ir, call: Op, symbols: &mut Symbols) -> Option<(FunctionLike, List<Value>)> {
    let (name, arguments) = call.interface::<CallOp>(ir)?.0(ir, call)?;
    let function = symbols.lookup(ir, Symbols::nearest_table(ir, call)?, name)?;
    Some((definition(ir, function)?, arguments))
}

/// The functions with a body that the attributes of an op name.
pub fn named_by(ir: &Ir, op: Op, symbols: &mut Symbols) -> List<Op> {
    let mut named = symbols_named_by(ir, op, symbols);
    named.retain(|&mut symbol| definition(ir, symbol).is_some());
    named
}

pub fn symbols_named_by(ir: &Ir, op: Op, symbols: &mut Symbols) -> List<Op> {
    let is_plain = |attr: &Attr| attr.is::<IntegerAttr>(ir) || attr.is::<TypeAttr>(ir);
    let has_plain_types = op.regions(ir).is_empty()
        && op.results(ir).all(|result| !result.ty(ir).element_or_self(ir).is::<OpaqueType>(ir));
    if op.dictionary(ir).is_none() && op.properties(ir).iter().flatten().all(is_plain) && has_plain_types {
        return List::new();
    }
    let user = op.parent(ir).filter(|_| op.has(ir, Trait::SymbolTable)).unwrap_or(op);
    let found = references(ir, op, &mut FxHashSet::default())
        .into_iter()
        .filter_map(|name| symbols.resolve_through_unknown(ir, user, name));
    found.collect()
}

/// Whether nothing outside `root` can name a symbol.
pub fn is_hidden(ir: &Ir, symbol: Op, root: Op) -> bool {
    let is_closed = |table: Op| {
        table.parent(ir).is_none()
            || table.symbol_name(ir).is_none()
            || table.visibility(ir) == Visibility::Private
    };
    // An unknown op may give the functions inside it any use.
    let is_in_table = symbol.parent(ir).is_some_and(|parent| parent.has(ir, Trait::SymbolTable));
    symbol != root
        && is_in_table
        && match symbol.visibility(ir) {
            Visibility::Public => false,
            Visibility::Private => true,
            Visibility::Nested => {
                symbol.ancestors(ir).skip(1).take_while(|&table| root.contains(ir, table)).any(is_closed)
            }
        }
}

/// The groups of functions that call each other, each after those that it calls, by Tarjan's search.
pub fn cycles(functions: &[Op], callees: &FxHashMap<Op, Vec<Op>>) -> Vec<Vec<Op>> {
    let mut cycles = Vec::new();
    // The functions that were reached and are in no group yet.
    let mut open = Vec::new();
    // For each function, the first place in `open` that it leads back to.
    let mut lowest = FxHashMap::<Op, usize>::default();
    // Each function on the way here, with its place in `open` and the callees that are still to be tried.
    let mut path: Vec<(Op, usize, std::slice::Iter<Op>)> = Vec::new();
    let mut roots = functions.iter();
    loop {
        let reached = match path.last_mut().map_or(&mut roots, |top| &mut top.2).next() {
            Some(&next) if let Some(&known) = lowest.get(&next) => known,
            Some(&next) => {
                lowest.insert(next, open.len());
                path.push((next, open.len(), callees.get(&next).map_or(&[][..], Vec::as_slice).iter()));
                open.push(next);
                continue;
            }
            None => {
                let Some((function, place, _)) = path.pop() else { return cycles };
                if lowest[&function] == place {
                    let cycle: Vec<Op> = open.drain(place..).rev().collect();
                    lowest.extend(cycle.iter().map(|&member| (member, usize::MAX)));
                    cycles.push(cycle);
                }
                lowest[&function]
            }
        };
        if let Some(own) = path.last().and_then(|top| lowest.get_mut(&top.0)) {
            *own = reached.min(*own);
        }
    }
}

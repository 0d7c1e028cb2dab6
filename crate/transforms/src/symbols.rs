//! Passes on the symbols of a table.

use irlab_ir::{SYMBOL_VISIBILITY, Visibility};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner, Statistics};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{definition, symbols_named_by};
use crate::cse::equivalence::{are_equivalent, whole_digest};
use crate::symbol_dce::{is_symbol, members};

pub const PRIVATIZE: PassDef =
    PassDef::new("symbol-privatize", "Mark the symbols of a module private.", privatize)
        .titled("SymbolPrivatize")
        .with_options(&[OptionDef::new(
            "exclude",
            OptionKind::Text,
            "",
            "The symbols that keep their visibility.",
        )]);

pub const DEDUPLICATE: PassDef = PassDef::new(
    "duplicate-function-elimination",
    "Keep the first of the functions that differ only in their names.",
    |_, _| Ok(Box::new(deduplicate)),
)
.titled("DuplicateFunctionEliminationPass");

fn symbols_of(ir: &Ir, table: Op) -> Vec<Op> {
    members(ir, table).filter(|&op| is_symbol(ir, op)).collect()
}

fn privatize(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let excluded: FxHashSet<Name> = options.list("exclude").map(|name| cx.name(name)).collect();
    Ok(Box::new(move |rw, root, _| {
        for op in symbols_of(rw, root) {
            if op.visibility(rw) != Visibility::Private
                && !op.symbol_name(rw).is_some_and(|name| excluded.contains(&name))
            {
                let private = rw.string_attr(rw.name("private"));
                rw.step("privatize", |rw| rw.set_attribute(op, SYMBOL_VISIBILITY, Some(private)));
            }
        }
        Ok(())
    }))
}

fn deduplicate(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let mut firsts = FxHashMap::<u64, Vec<Op>>::default();
    let mut duplicates = Vec::new();
    for function in symbols_of(rw, root).into_iter().filter(|&op| definition(rw, op).is_some()) {
        let rivals = firsts.entry(whole_digest(rw, function)).or_default();
        match rivals.iter().find(|&&first| are_equivalent(rw, first, function)) {
            Some(&first) => duplicates.push((function, first)),
            None => rivals.push(function),
        }
    }
    let mut users = FxHashMap::<Op, Vec<Op>>::default();
    let mut symbols = Symbols::default();
    for op in root.pre_order(rw).filter(|_| !duplicates.is_empty()) {
        for named in symbols_named_by(rw, op, &mut symbols) {
            users.entry(named).or_default().push(op);
        }
    }
    for (function, first) in duplicates {
        let users = users.remove(&function).unwrap_or_default();
        if let Err(reason) =
            rw.transaction("merge-functions", |rw| merge(rw, function, first, &users, &mut symbols))
        {
            reason.explain(rw, &[function, first], "{0} is not replaced by {1}");
        }
    }
    Ok(())
}

fn merge(rw: &mut Rewriter, function: Op, first: Op, users: &[Op], symbols: &mut Symbols) -> Matched {
    let reference =
        |op: Op| Some(SymbolRefAttr { root: op.symbol_name(rw)?, nested: List::new() }.intern(rw));
    let (old, new) = (reference(function), reference(first));
    for &user in users.iter().filter(|user| user.is_alive(rw)).collect::<Vec<_>>() {
        for index in 0..user.properties(rw).len() {
            if user.properties(rw)[index] == old {
                rw.set_property(user, index, new);
            }
        }
        for &(name, _) in user.attributes(rw).iter().filter(|&&(_, value)| Some(value) == old) {
            rw.set_attribute(user, &name.text(rw.cx()), new);
        }
        require(
            !symbols_named_by(rw, user, symbols).contains(&function),
            "it is named inside another attribute, or in foreign text",
        )?;
    }
    rw.erase(function);
    Ok(())
}

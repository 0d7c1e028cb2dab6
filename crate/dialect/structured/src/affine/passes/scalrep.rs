//! Uses the values that were stored or loaded before in place of loads, and erases the stores that nothing reads.

use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::dependence::{MemoryAccess, may_meet};
use super::{Aliases, Arguments};
use crate::affine::{Access, If, Prefetch};
use crate::memref::{Alloc, Alloca, Dealloc};

pub const PASS: PassDef = PassDef::new(
    "affine-scalrep",
    "Replace affine loads by the values stored or loaded before, and erase the stores and buffers that nothing reads.",
    |_, _| super::runner(Arguments::MayOverlap, run),
)
.titled("AffineScalarReplacement");

/// How many elements are remembered.
const MAX_KNOWN: usize = 64;

/// An element whose value is that which an access moved.
#[derive(Clone, Copy)]
struct Known {
    access: Access,
    /// Whether the access is a store in the current block, and nothing has read it.
    is_unread: bool,
    /// What may have changed the element since.
    spoiler: Option<Op>,
}

struct Forwarder<'a> {
    aliases: &'a mut Aliases,
    /// The memrefs that have lost a load.
    relieved: Vec<Value>,
}

fn run(rw: &mut Rewriter, root: Op, aliases: &mut Aliases) {
    let mut forwarder = Forwarder { aliases, relieved: Vec::new() };
    let mut pending = vec![(root, Vec::new())];
    while let Some((op, mut known)) = pending.pop() {
        known.retain(|entry: &Known| entry.access.is_alive(rw));
        for block in op.regions(rw).iter().flat_map(|region| region.blocks(rw)).collect::<Vec<_>>() {
            let mut known = known.clone();
            let is_ordered = block.region(rw).is_some_and(|region| region.is_ordered(rw));
            for inner in block.ops(rw).collect::<Vec<_>>() {
                match Access::of(rw, inner).filter(|_| !inner.is::<Prefetch>(rw) && is_ordered) {
                    Some(access) => forwarder.access(rw, access, &mut known),
                    None => pending.extend(forwarder.pass(rw, inner, &mut known).map(|known| (inner, known))),
                }
            }
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    for buffer in forwarder.relieved.into_iter().filter(|&buffer| seen.insert(buffer)) {
        erase_if_unread(rw, buffer);
    }
}

/// Erases a buffer that is only written and freed, with the ops that do so.
pub fn erase_if_unread(rw: &mut Rewriter, buffer: Value) {
    let is_blind = |user: Op| {
        user.is::<Dealloc>(rw)
            || Access::of(rw, user).and_then(|access| access.stored(rw)).is_some_and(|value| value != buffer)
    };
    if let Some(allocation) = buffer.defining_op(rw).filter(|op| op.is::<Alloc>(rw) || op.is::<Alloca>(rw))
        && buffer.users(rw).all(is_blind)
    {
        let doomed: Vec<Op> = buffer.users(rw).chain([allocation]).collect();
        rw.step("erase-unread-buffer", |rw| {
            for op in doomed {
                rw.erase(op);
            }
        });
    }
}

fn memory_access(ir: &Ir, access: Access) -> MemoryAccess {
    MemoryAccess { op: access.op(), memref: Some(access.memref(ir)), writes: access.stored(ir).is_some() }
}

fn is_same_element(ir: &Ir, a: Access, b: Access) -> bool {
    let is_zero = |distance: &irlab_ir::affine::AffineExpr| distance.as_constant() == Some(0);
    a.memref(ir) == b.memref(ir)
        && a.moved(ir) == b.moved(ir)
        && a.subscripts(ir).minus(ir, &b.subscripts(ir)).map.results.iter().all(is_zero)
}

impl Forwarder<'_> {
    fn access(&mut self, rw: &mut Rewriter, access: Access, known: &mut Vec<Known>) {
        let is_store = access.stored(rw).is_some();
        let same = known.iter().position(|entry| is_same_element(rw, entry.access, access));
        match same.map(|at| known[at]) {
            Some(Known { access: earlier, is_unread: true, .. }) if is_store => {
                rw.lawful_step("erase-overwritten-store", "m[i] = x; m[i] = y  =>  m[i] = y", |rw| {
                    rw.erase(earlier)
                });
            }
            Some(Known { access: earlier, spoiler, .. }) if !is_store => {
                rw.lawful_step("forward-to-load", "m[i] = x; m[i]  =>  x", |rw| match spoiler {
                    Some(spoiler) => rw.explain(&[access.op(), earlier.op(), spoiler], &|| {
                        "{0} stays, since {2} may change the element after {1}".into()
                    }),
                    None => {
                        let value = earlier.stored(rw).unwrap_or_else(|| earlier.result_at(rw, 0));
                        // If the types differ, the load stays.
                        let _ = rw.replace(access, [value]);
                    }
                });
                if spoiler.is_none() {
                    self.relieved.push(access.memref(rw));
                    return;
                }
            }
            _ => {}
        }
        if let Some(at) = same {
            known.remove(at);
        } else if known.len() == MAX_KNOWN {
            known.remove(0);
        }
        self.pass(rw, access.op(), known);
        known.push(Known { access, is_unread: is_store, spoiler: None });
    }

    /// Goes past an op. If it has regions, gives what is known at their start.
    fn pass(&mut self, ir: &Ir, op: Op, known: &mut [Known]) -> Option<Vec<Known>> {
        let runs_once = op.is::<If>(ir) || op.is::<crate::scf::If>(ir);
        let before = if runs_once { known.to_vec() } else { Vec::new() };
        for other in if known.is_empty() { Vec::new() } else { self.aliases.accesses(ir, op) } {
            for entry in
                known.iter_mut().filter(|entry| entry.is_unread || other.writes && entry.spoiler.is_none())
            {
                let own = memory_access(ir, entry.access);
                if self.aliases.may_share(ir, own, other) && may_meet(ir, op, own, other, &[]) {
                    entry.is_unread = false;
                    entry.spoiler = entry.spoiler.or(other.writes.then_some(other.op));
                }
            }
        }
        let is_open = op.has(ir, Trait::RecursiveMemoryEffects) && !op.has(ir, Trait::IsolatedFromAbove);
        let inherited = if runs_once { &before } else { &*known }.iter().filter(|_| is_open);
        (!op.regions(ir).is_empty())
            .then(|| inherited.map(|&entry| Known { is_unread: false, ..entry }).collect())
    }
}

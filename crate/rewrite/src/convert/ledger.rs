//! What a conversion has decided and not yet done. It listens to the builder's transactions, and so
//! is rolled back with the IR.

use std::rc::Rc;

use irlab_ir::{Change, Ir, List, Listener, Op, OpKind, OpState, Owner, Place, SideTable, Swap, Type, Value};
use rustc_hash::FxHashMap;

use super::{Conversion, TypeConverter, reconcile_casts};
use crate::{Matched, OrMiss, Rewriter};

enum Entry {
    Op(Op),
    Value(Value),
    /// A cast, and the type of the value that its operands stand for.
    Cast(Op, Type),
}

pub struct Ledger {
    pub(super) types: Option<Rc<dyn TypeConverter>>,
    cast: OpKind,
    /// The ops that were made or altered, and are yet to be found legal. Each has a mark if all that
    /// happened is that one operand was exchanged, as when a block is inlined.
    pub(super) touched: Vec<(Op, bool)>,
    entries: Vec<Entry>,
    /// The lengths of `entries` and `touched` when each open transaction began.
    marks: Vec<(usize, usize)>,
    is_replaced: SideTable<Op, bool>,
    /// For each value that is replaced, where its replacements are among the `heirs`.
    replacements: SideTable<Value, Option<(u32, u32)>>,
    heirs: Vec<Value>,
    /// The casts, each under its first operand. Those that were rolled back are no longer alive.
    casts: FxHashMap<Value, List<Op>>,
}

impl Listener for Ledger {
    fn changed(&mut self, _: &Ir, change: &Change) {
        match *change {
            Change::Alive(op, Swap { new: true, .. }) => self.touched.push((op, false)),
            _ => self
                .touched
                .extend(change.modified_op().map(|op| (op, matches!(change, Change::Operand(..))))),
        }
    }

    fn opened(&mut self, _: &str, _: &str) {
        self.marks.push((self.entries.len(), self.touched.len()));
    }

    fn closed(&mut self, committed: bool) {
        let Some((entries, touched)) = self.marks.pop().filter(|_| !committed) else { return };
        self.touched.truncate(touched);
        for entry in self.entries.drain(entries..) {
            match entry {
                Entry::Op(op) => {
                    self.is_replaced.set(op, false);
                }
                Entry::Value(value) => {
                    self.replacements.set(value, None);
                }
                Entry::Cast(..) => {}
            }
        }
    }
}

impl Ledger {
    pub(super) fn new(conversion: &Conversion) -> Self {
        Self {
            types: conversion.types.clone(),
            cast: conversion.cast,
            touched: Default::default(),
            entries: Default::default(),
            marks: Default::default(),
            is_replaced: Default::default(),
            replacements: Default::default(),
            heirs: Default::default(),
            casts: Default::default(),
        }
    }

    pub(super) fn of<'a>(rw: &'a mut Rewriter) -> Matched<&'a mut Ledger> {
        rw.listener().or_miss("it works only in a conversion")
    }

    fn read<'a>(rw: &'a Rewriter) -> Matched<&'a Ledger> {
        rw.find_listener().or_miss("it works only in a conversion")
    }

    /// Whether an op was erased, or will be with itself or with one around it.
    pub(super) fn is_gone(rw: &Rewriter, op: Op) -> bool {
        !op.is_alive(rw)
            || Self::read(rw).is_ok_and(|ledger| op.ancestors(rw).any(|op| ledger.is_replaced.get(op)))
    }

    pub(super) fn replace_op(&mut self, op: Op) -> Matched {
        crate::require(!self.is_replaced.set(op, true), "the op is replaced twice")?;
        self.entries.push(Entry::Op(op));
        Ok(())
    }

    pub(super) fn replace_value(&mut self, old: Value, new: List<Value>) -> Matched {
        crate::require(!self.latest(&new).contains(&old), "a value would replace itself")?;
        self.replacements.set(old, Some((self.heirs.len() as u32, new.len() as u32)));
        self.heirs.extend(new);
        self.entries.push(Entry::Value(old));
        Ok(())
    }

    /// What stands for these values after all replacements.
    fn latest(&self, values: &[Value]) -> List<Value> {
        let mut latest = List::from_slice(values);
        let mut index = 0;
        while let Some(&value) = latest.get(index) {
            match self
                .replacements
                .get(value)
                .map(|(start, count)| &self.heirs[start as usize..][..count as usize])
            {
                None => index += 1,
                Some(&[heir]) => latest[index] = heir,
                Some(heirs) => {
                    latest.remove(index);
                    latest.insert_from_slice(index, heirs);
                }
            }
        }
        latest
    }

    pub(super) fn replacement(rw: &Rewriter, value: Value) -> Matched<List<Value>> {
        Ok(Self::read(rw)?.latest(&[value]))
    }

    /// What stands for `value` with the types `wanted`: its replacement, or a cast of that.
    pub(super) fn as_types(rw: &mut Rewriter, value: Value, wanted: &[Type]) -> Matched<List<Value>> {
        let ledger = Self::read(rw)?;
        let inputs = ledger.latest(&[value]);
        if let Some(found) = ledger.find(rw, &inputs, wanted) {
            return Ok(found);
        }
        let kind = ledger.cast;
        let touched = ledger.touched.len();
        let cast = make_cast(rw, kind, value, &inputs, wanted);
        let original = value.ty(rw);
        let ledger = Self::of(rw)?;
        ledger.touched.truncate(touched);
        ledger.note_cast(cast, &inputs, original);
        Ok(cast.results(rw).collect())
    }

    fn find(&self, ir: &Ir, inputs: &[Value], wanted: &[Type]) -> Option<List<Value>> {
        if wanted.is_empty() || inputs.iter().map(|input| input.ty(ir)).eq(wanted.iter().copied()) {
            return Some(List::from_slice(&inputs[..wanted.len()]));
        }
        let fits = |cast: &&Op| {
            cast.is_alive(ir) && cast.operand_slice(ir) == inputs && *cast.result_types(ir) == *wanted
        };
        self.casts.get(inputs.first()?)?.iter().find(fits).map(|cast| cast.results(ir).collect())
    }

    fn note_cast(&mut self, cast: Op, inputs: &[Value], original: Type) {
        if let Some(&first) = inputs.first() {
            self.casts.entry(first).or_default().push(cast);
        }
        self.entries.push(Entry::Cast(cast, original));
    }

    /// A value of the type of `old`, from what stands for it. As in MLIR, a new cast goes on from the last one.
    fn cast_back(&mut self, rw: &mut Rewriter, old: Value, mut inputs: List<Value>) -> Value {
        let ty = old.ty(rw);
        loop {
            if let Some(found) = self.find(rw, &inputs, &[ty]) {
                return found[0];
            }
            let known = inputs.first().and_then(|first| self.casts.get(first)).into_iter().flatten();
            match known.rev().find(|cast| cast.is_alive(rw) && *cast.operand_slice(rw) == *inputs) {
                Some(last) => inputs = last.results(rw).collect(),
                None => break,
            }
        }
        let cast = make_cast(rw, self.cast, old, &inputs, &[ty]);
        self.note_cast(cast, &inputs, ty);
        cast.result_at(rw, 0)
    }

    /// Erases the ops that were replaced, and gives the uses that remain their new values.
    pub(super) fn settle(mut self, rw: &mut Rewriter) {
        for entry in &self.entries {
            if let Entry::Op(op) = *entry {
                rw.erase(op);
            }
        }
        for index in 0..self.entries.len() {
            let Entry::Value(old) = self.entries[index] else { continue };
            let inputs = self.latest(&[old]);
            if let [new] = inputs[..] {
                rw.inherit(old, new);
            }
            if old.is_used(rw) {
                let new = self.cast_back(rw, old, inputs);
                rw.replace_uses(old, new);
            }
        }
        let casts = self.entries.iter().filter_map(|entry| {
            if let Entry::Cast(cast, original) = *entry { Some((cast, original)) } else { None }
        });
        reconcile_casts(rw, &casts.clone().map(|(cast, _)| cast).collect::<Vec<_>>());
        for (cast, original) in casts {
            if let Some(types) = self.types.as_ref().filter(|_| cast.is_alive(rw)) {
                rw.focus(cast);
                let inputs = cast.operands(rw);
                let wanted = cast.result_types(rw);
                if let Some(values) = types.materialize(rw, &inputs, &wanted, original) {
                    rw.replace_op(cast, &values);
                }
            }
        }
    }
}

/// Casts `inputs`, which stand for `value`, just after the last of them is defined.
fn make_cast(rw: &mut Rewriter, kind: OpKind, value: Value, inputs: &[Value], types: &[Type]) -> Op {
    let place = rw.place();
    let loc = rw.current_loc();
    let is_later = |op: Op, other: Op| {
        if op.block(rw) == other.block(rw) {
            other.is_before(rw, op)
        } else {
            irlab_ir::Dominance::default().is_available(rw, other.result_at(rw, 0), op)
        }
    };
    let last = inputs
        .iter()
        .filter_map(|input| input.defining_op(rw))
        .reduce(|last, op| if is_later(op, last) { op } else { last });
    rw.set_place(match (last, inputs.first().map(|input| input.owner(rw))) {
        (Some(op), _) => Place::After(op),
        (None, Some(Owner::Block(block))) => Place::Start(block),
        _ => start_of_scope(rw, value, place),
    });
    rw.use_loc(value.loc(rw));
    let mut state = OpState::new(rw, kind);
    state.operands = List::from_slice(inputs);
    state.results = List::from_slice(types);
    let cast = rw.create_op(&state);
    rw.set_place(place);
    rw.use_loc(loc);
    cast
}

/// A place that comes before all uses of a value that nothing stands for.
fn start_of_scope(ir: &Ir, value: Value, otherwise: Place) -> Place {
    let is_scope =
        |parent: Op| parent.has(ir, irlab_ir::Trait::IsolatedFromAbove) || parent.block(ir).is_none();
    let top = value
        .users(ir)
        .next()
        .and_then(|user| user.ancestors(ir).find(|op| op.parent(ir).is_none_or(is_scope)));
    top.and_then(|op| op.region(ir)?.entry(ir)).map_or(otherwise, Place::Start)
}

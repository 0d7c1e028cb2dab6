//! Turns the ops of a function into instructions, by asking each for its meaning.

mod apply;
mod cast;
mod inline;

use std::ops::Deref;
use std::rc::Rc;

use irlab_ir::builtin::SymbolRefAttr;
use irlab_ir::{Block, Ir, List, Op, OpKind, Region, Span, Symbols, Trait, Type, Value};
use rustc_hash::FxHashMap;

use crate::compare::Pool;
use crate::program::Function;
use crate::{
    Datum, Fallible, Form, Forms, Label, Machine, MemRefForm, Purpose, Replacements, Storage, unsupported,
};

/// The interface of an op that can be run. It adds the instructions that do what the op does. It must not call
/// the op's folds, so that each checks the other.
pub struct Meaning(pub fn(&mut Compiler, Op) -> Fallible);

/// A place in a frame that holds one value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub(crate) u32);

/// A slot to read. At its last use the value is moved out, so that a tensor can be updated in place.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub slot: Slot,
    pub is_last_use: bool,
}

type Action<T = ()> = Box<dyn Fn(&mut Machine) -> Fallible<T>>;

pub(crate) enum Instruction {
    Do(Action),
    Jump(Label),
    /// Goes to the target at the position that the action gives.
    Branch(Action<usize>, Box<[Label]>),
    Call(Box<CallSite>),
    Return(Box<[Source]>),
}

pub(crate) struct CallSite {
    pub callee: Callee,
    pub arguments: Vec<Source>,
    pub results: List<Slot>,
    pub inputs: Vec<Form>,
    pub outputs: Vec<Form>,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Direct(usize),
    Indirect(Slot),
}

/// What the compilers of all functions of a program have in common.
pub(crate) struct Shared<'a, 'c> {
    pub forms: Forms<'c>,
    pub purpose: Purpose,
    pub replacements: &'a Replacements,
    /// Why each op that is to be run by its lowering has none.
    pub refusals: Option<&'a FxHashMap<Op, irlab_ir::Text>>,
    pub seeded: Option<Option<Span>>,
    /// The number of each symbol.
    pub numbers: FxHashMap<Op, usize>,
    pub is_used: Vec<bool>,
    pub symbols: Symbols,
    pub sites: Vec<(Rc<str>, Option<Span>)>,
    pub names: FxHashMap<OpKind, Rc<str>>,
}

pub struct Compiler<'a, 's, 'c> {
    pub ir: &'a Ir<'c>,
    pub(crate) shared: &'a mut Shared<'s, 'c>,
    pub(crate) code: Vec<(u32, Instruction)>,
    /// The position of each label.
    pub(crate) labels: Vec<usize>,
    /// The position of the label that was placed last.
    pub(crate) latest_label: usize,
    pub(crate) blocks: FxHashMap<Block, Label>,
    /// For each region that is open, where what it yields goes, and where the run goes on.
    pub(crate) exits: Vec<(List<Slot>, Label)>,
    /// Tells apart the stretches of code that may run more often than what is before them.
    pub(crate) stretch: usize,
    /// For each unranked memref that a descriptor is cast to, where that is and its form.
    pub(crate) descriptors: FxHashMap<Value, (Slot, Form)>,
    values: FxHashMap<Value, ValueInfo>,
    slots: u32,
    site: u32,
    pool: Pool,
}

struct ValueInfo {
    slot: Slot,
    /// Where it is defined, once that is compiled.
    stretch: Option<usize>,
    uses_left: usize,
}

impl<'c> Deref for Compiler<'_, '_, 'c> {
    type Target = Ir<'c>;

    fn deref(&self) -> &Ir<'c> {
        self.ir
    }
}

impl<'a, 's, 'c> Compiler<'a, 's, 'c> {
    fn new(ir: &'a Ir<'c>, shared: &'a mut Shared<'s, 'c>) -> Self {
        Self {
            ir,
            shared,
            code: Vec::new(),
            labels: Vec::new(),
            latest_label: 0,
            blocks: FxHashMap::default(),
            exits: Vec::new(),
            stretch: 0,
            descriptors: FxHashMap::default(),
            values: FxHashMap::default(),

            slots: 0,
            site: 0,
            pool: Pool::default(),
        }
    }

    pub(crate) fn compile(
        ir: &'a Ir<'c>,
        shared: &'a mut Shared<'s, 'c>,
        function: Op,
        body: Region,
        by_value: &[(usize, Type)],
    ) -> Function {
        if body.is_empty(ir) {
            return Function::default();
        }
        let mut compiler = Self::new(ir, shared);
        compiler.number_values(function);
        compiler.set_site(function);
        for &(position, ty) in by_value {
            let (pointer, size) = (compiler.argument_slots(body)[position], compiler.forms().of(ty).size());
            compiler.define(pointer, move |m| {
                let copy = m.allocate(Storage::Stack, size)?;
                m.move_bytes(m[pointer].address()?, copy, size).and(Ok(Datum::Bits(copy)))
            });
        }
        compiler.blocks_of(body);
        let Self { code, labels, slots, pool, .. } = compiler;
        Function { code, labels, slots: slots as usize, pool, ..Function::default() }
    }

    /// The arguments of the function get the first slots.
    fn number_values(&mut self, function: Op) {
        let ir = self.ir;
        for op in function.pre_order(ir) {
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            let arguments = blocks.flat_map(|block| block.argument_slice(ir)).copied();
            for value in arguments.chain(op.results(ir)) {
                let info =
                    ValueInfo { slot: self.new_slot(), stretch: None, uses_left: value.uses(ir).count() };
                self.values.insert(value, info);
                self.pool.add_sizes(value.ty(ir).shape(ir).unwrap_or_default());
            }
        }
    }

    pub fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot(self.slots - 1)
    }

    /// The value must be defined in the function, as [`Self::op`] has checked of all operands.
    pub fn slot(&self, value: Value) -> Slot {
        self.values.get(&value).map_or(Slot(0), |info| info.slot)
    }

    pub fn slots(&self, values: &[Value]) -> List<Slot> {
        values.iter().map(|&value| self.slot(value)).collect()
    }

    pub fn result_slots(&self, op: Op) -> List<Slot> {
        op.results(self).map(|result| self.slot(result)).collect()
    }

    /// A slot that holds this integer.
    pub fn constant_slot(&mut self, number: i64) -> Slot {
        let slot = self.new_slot();
        self.pool.add_sizes(&[number]);
        self.define(slot, move |_| Ok(number.into()));
        slot
    }

    pub fn form(&self, value: Value) -> Form {
        self.shared.forms.of(value.ty(self))
    }

    pub fn forms(&self) -> &Forms<'c> {
        &self.shared.forms
    }

    pub fn result_form(&self, op: Op) -> Form {
        self.form(op.result_at(self, 0))
    }

    pub fn memref_form(&self, value: Value) -> Fallible<Rc<MemRefForm>> {
        match self.form(value) {
            Form::MemRef(form) => Ok(form),
            _ => unsupported("has a kind of buffer that irlab cannot run"),
        }
    }

    pub(crate) fn source(&self, value: Value) -> Source {
        let is_last = |info: &ValueInfo| info.uses_left == 1 && info.stretch == Some(self.stretch);
        // Only elements gain by it. Other values stay, so that a meaning may read their slots too.
        let has_elements = !matches!(self.form(value), Form::MemRef(_)) && self.form(value).width().is_none();
        let is_last_use = has_elements
            && self.shared.replacements.is_empty()
            && self.values.get(&value).is_some_and(is_last);
        Source { slot: self.slot(value), is_last_use }
    }

    pub fn is_comparing(&self) -> bool {
        self.shared.purpose == Purpose::Compare
    }

    /// The number of the function or of the global that an op names.
    pub fn symbol(&mut self, user: Op, name: &SymbolRefAttr) -> Fallible<usize> {
        let found = self.shared.symbols.resolve(self.ir, user, name);
        match found.and_then(|op| self.shared.numbers.get(&op)) {
            Some(&number) => {
                self.shared.is_used[number] = true;
                Ok(number)
            }
            None => unsupported(format!("names `@{}`, which irlab cannot run", name.root.text(self))),
        }
    }

    /// The result of an op is the address of a function or of a global.
    pub fn address(&mut self, op: Op, name: &SymbolRefAttr) -> Fallible {
        let symbol = self.symbol(op, name)?;
        self.apply(op, move |m, _| m.address_of(symbol).map(Datum::Bits))
    }

    pub(crate) fn push(&mut self, instruction: Instruction) {
        self.code.push((self.site, instruction));
    }

    pub(crate) fn set_site(&mut self, op: Op) {
        let name =
            self.shared.names.entry(op.kind(self.ir)).or_insert_with(|| op.name(self.ir).into()).clone();
        self.site = self.shared.sites.len() as u32;
        self.shared.sites.push((name, op.span(self.ir)));
    }

    /// Notes that these values are defined from here on.
    pub(crate) fn introduce(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(info) = self.values.get_mut(&value) {
                info.stretch = Some(self.stretch);
            }
            if self.shared.purpose == (Purpose::Run { watched: Some(value) }) {
                let slot = self.slot(value);
                let form = self.form(value);
                self.emit(move |m| {
                    m.watched = Some(m.snapshot(&m[slot].clone(), &form)?);
                    Ok(())
                });
            }
        }
    }

    /// Adds the instructions of one op.
    pub fn op(&mut self, op: Op) {
        let ir = self.ir;
        let (outer_site, stretch) = (self.site, self.stretch);
        let (start, exits) = (self.code.len(), self.exits.len());
        self.set_site(op);
        if self.shared.purpose == Purpose::Count {
            self.count_arithmetic(op);
        }
        if let Err(stop) = self.meaning_of(op) {
            self.code.truncate(start);
            self.exits.truncate(exits);
            self.latest_label = start;
            self.stretch = stretch;
            self.emit(move |_| Err(stop.clone()));
        }
        for operand in op.operand_slice(ir) {
            if let Some(info) = self.values.get_mut(operand) {
                info.uses_left -= 1;
            }
        }
        self.introduce(&List::from_iter(op.results(ir)));
        self.site = outer_site;
    }

    fn meaning_of(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        if !op.operand_slice(ir).iter().all(|operand| self.values.contains_key(operand)) {
            return unsupported("uses a value that nothing defines");
        }
        for &operand in op.operand_slice(ir) {
            self.read_descriptor(operand);
        }
        if let Some(values) = self.shared.replacements.get(&op) {
            return self.cast(values, &List::from_iter(op.results(ir)));
        }
        if let Some(Meaning(compile)) = op.interface(ir) {
            return compile(self, op);
        }
        if let Some(why) = self.shared.refusals.and_then(|refusals| refusals.get(&op)) {
            return unsupported(format!("cannot be run, since {why}"));
        }
        if op.has(ir, Trait::Symbol) && op.results(ir).len() == 0 {
            return Ok(());
        }
        let is_plain = op.regions(ir).is_empty() && op.successors(ir).is_empty();
        if self.is_comparing() && is_plain && !op.def(ir).is_registered() {
            return self.unknown_op(op);
        }
        unsupported("cannot be run: irlab does not know what it does")
    }
}

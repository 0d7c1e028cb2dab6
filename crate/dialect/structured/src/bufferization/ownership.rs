//! The ops that help to free each buffer exactly once.

use irlab_base::arith::{Constant, OrI};
use irlab_ir::EffectKind::{self, Allocate, Free, Read, Write};
use irlab_ir::{Effect, MemoryEffects, OPERAND_SIZES};
use irlab_kit::prelude::*;

use crate::memref::{self, AnyMemRef, skip_casts};

ops! {
    /// A new buffer with the elements of another. Neither is written afterwards.
    Duplicate = "bufferization.clone" {
        operands: { input: AnyMemRef }
        results: { output: AnyMemRef }
        format: "$input attr-dict `:` type($input) `to` type($output)",
        effects: |ir, op: Duplicate| {
            let effects = [(Read, op.input(ir)), (Write, op.output(ir)), (Allocate, op.output(ir))];
            effects.into_iter().map(|(kind, on)| Effect { kind, on: Some(on) }).collect()
        },
        fold: skip_casts(0),
    }

    /// Frees each buffer whose condition holds, unless it is retained. Tells for each retained one whether it was spared.
    Dealloc = "bufferization.dealloc" {
        operands: { memrefs: [AnyMemRef], conditions: [Bool], retained: [AnyMemRef] }
        results: { spared: [Bool] }
        syntax: (parse, print),
        verify: verify,
    }
}

/// `(%a : memref<…>) if (%c) retain (%b : memref<…>)`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let mut ends = [0; 3];
    if p.at("(") {
        p.typed_operands(&mut state.operands)?;
        ends[0] = state.operands.len();
        p.expect("if")?;
        let conditions = p.operands_in("(", ")")?;
        p.resolve_alike(&conditions, p.cx.bool_type(), &mut state.operands)?;
    }
    ends[1] = state.operands.len();
    if p.eat("retain") {
        p.typed_operands(&mut state.operands)?;
    }
    let sizes = [ends[0], ends[1] - ends[0], state.operands.len() - ends[1]];
    state.set(p.cx, OPERAND_SIZES, p.cx.int_array(32, sizes.map(|size| size as i64)));
    state.results = List::from_elem(p.cx.bool_type(), sizes[2]);
    p.attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, op: Dealloc) {
    if !op.memrefs(ir).is_empty() {
        p.put(" ").typed_operands(&op.memrefs(ir)).put(" if (").put(op.conditions(ir)).put(")");
    }
    if !op.retained(ir).is_empty() {
        p.put(" retain ").typed_operands(&op.retained(ir));
    }
    p.attr_dict(op.op(), &[]);
}

fn verify(ir: &Ir, op: Dealloc) -> Result {
    ensure!(
        op.memrefs(ir).len() == op.conditions(ir).len(),
        "must have the same number of conditions as memrefs to deallocate"
    );
    ensure!(
        op.retained(ir).len() == op.spared(ir).len(),
        "must have the same number of results as retained operands"
    );
    Ok(())
}

pub(super) fn has_effect(ir: &Ir, op: Op, kind: EffectKind, on: Option<Value>) -> bool {
    let fits = |effect: &Effect| effect.kind == kind && (on.is_none() || effect.on == on);
    op.interface(ir).is_some_and(|MemoryEffects(effects)| effects(ir, op).iter().any(fits))
}

/// How many users of a buffer, and how many ops after a clone, are searched for what frees it.
const REACH: usize = 500;

/// The op that frees a buffer, if any does. It misses if several do.
fn only_release(ir: &Ir, buffer: Value) -> Matched<Option<Op>> {
    require(buffer.users(ir).nth(REACH).is_none(), "a buffer has too many uses")?;
    let mut releases = buffer.users(ir).filter(|&user| has_effect(ir, user, Free, Some(buffer)));
    let first = releases.next();
    require(
        releases.next().is_none() && first.is_none_or(|op| op.is::<memref::Dealloc>(ir)),
        "a buffer is freed in several places",
    )?;
    Ok(first)
}

impl Dealloc {
    pub(super) fn entries(self, ir: &Ir) -> List<(Value, Value)> {
        self.memrefs(ir).into_iter().zip(self.conditions(ir)).collect()
    }

    pub(super) fn new(entries: &[(Value, Value)], retained: &[Value], bit: Type) -> Draft<Self> {
        let (memrefs, conditions): (List<_>, List<_>) = entries.iter().copied().unzip();
        let spared = vec![bit; retained.len()];
        Self::draft().memrefs(&memrefs).conditions(&conditions).retained(retained).results(&spared)
    }

    pub(super) fn set_entries(self, rw: &mut Rewriter, entries: &[(Value, Value)]) -> Matched {
        require(*entries != *self.entries(rw), "each of its buffers is needed as it is")?;
        rw.replace_with(self, Self::new(entries, &self.retained(rw), rw.bool_type()))
    }
}

patterns!(
    /// clone(m), with one of the two freed later in the block  =>  m, which is not freed there
    fn reuse_cloned_buffer(rw: &mut Rewriter, op: Duplicate) -> Matched {
        let own = only_release(rw, op.output(rw))?;
        let source = only_release(rw, irlab_kit::views::viewed_buffer(rw, op.input(rw)))?;
        require(
            own.zip(source).is_none_or(|(a, b)| a.block(rw) != b.block(rw)),
            "both are freed in one block",
        )?;
        let needless = own.into_iter().chain(source).find(|release| release.block(rw) == op.block(rw));
        let mut later = std::iter::successors(op.next(rw), |op| op.next(rw)).take(REACH);
        let next = needless.and_then(|_| later.find(|&op| has_effect(rw, op, Free, None)));
        let needless = next
            .filter(|_| next == needless)
            .or_miss("neither is the next buffer to be freed in its block")?;
        rw.erase(needless);
        memref::replace_by_cast(rw, op.op(), op.input(rw))
    }

    /// dealloc (m, m) if (a, b)  =>  dealloc (m) if (a or b)
    fn merge_repeated_buffers(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let mut entries = List::<(Value, Value)>::new();
        for (memref, condition) in op.entries(rw) {
            match entries.iter_mut().find(|(other, _)| *other == memref) {
                Some((_, earlier)) if *earlier != condition => {
                    *earlier = rw.value(OrI::of([*earlier, condition]))
                }
                Some(_) => {}
                None => entries.push((memref, condition)),
            }
        }
        op.set_entries(rw, &entries)
    }

    /// dealloc retain (m, m)  =>  dealloc retain (m)
    fn merge_retained_buffers(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let mut distinct = List::new();
        let mut positions = List::new();
        for memref in op.retained(rw) {
            positions.push(distinct.iter().position(|&other| other == memref).unwrap_or(distinct.len()));
            if !distinct.contains(&memref) {
                distinct.push(memref);
            }
        }
        require(distinct.len() < positions.len(), "no buffer is retained twice")?;
        let spared = rw.create(Dealloc::new(&op.entries(rw), &distinct, rw.bool_type())).spared(rw);
        rw.replace(op, positions.into_iter().map(|position| spared[position]))
    }

    /// A dealloc of nothing  =>  false
    fn erase_empty_dealloc(rw: &mut Rewriter, op: Dealloc) -> Matched {
        require(op.memrefs(rw).is_empty(), "it has buffers to free")?;
        let no = rw.value(Constant::new(rw.bool_attr(false)));
        rw.replace(op, vec![no; op.spared(rw).len()])
    }

    /// dealloc (m) if (false)  =>  dealloc ()
    fn drop_unfreed_buffers(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let mut entries = op.entries(rw);
        entries.retain(|(_, condition)| condition.constant_bool(rw) != Some(false));
        op.set_entries(rw, &entries)
    }

    /// dealloc (base(alloc))  =>  dealloc (alloc)
    fn free_allocation_itself(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let is_new = |buffer: &Value| {
            buffer.defining_op(rw).is_some_and(|op| has_effect(rw, op, Allocate, Some(*buffer)))
        };
        let allocation = |base: Value| {
            let source = base.producer::<memref::ExtractStridedMetadata>(rw)?.source(rw);
            is_new(&source).then_some(source)
        };
        let entries = op
            .entries(rw)
            .into_iter()
            .map(|(memref, condition)| (allocation(memref).unwrap_or(memref), condition));
        op.set_entries(rw, &List::from_iter(entries))
    }

    /// dealloc (alloc), where nothing else uses the buffer  =>  neither
    fn erase_unused_allocations(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let is_idle =
            |memref: Value| memref.has_one_use(rw) && memref.producer::<memref::Alloc>(rw).is_some();
        let mut entries = op.entries(rw);
        entries.retain(|&mut (memref, _)| !is_idle(memref));
        op.set_entries(rw, &entries)
    }
);

//! The end of a block: free what it owns, and hand on the flags of what it does not free.

use irlab_base::arith::{AndI, Select, XOrI};
use irlab_kit::flow::RegionBranch;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use rustc_hash::FxHashMap;

use super::base_buffers::{check_can_copy, copy};
use super::insert::Owners;
use super::{BranchesOnCondition, Selects, buffers_among, flag};
use crate::bufferization::Dealloc;
use crate::memref::{self, Layout, ReinterpretCast};
use crate::scf::build::choose;

/// Each buffer that a `bufferization.dealloc` retains, with its new flag.
type Retained = Vec<(Value, Value)>;

impl Owners<'_> {
    pub fn end_block(&mut self, rw: &mut Rewriter, block: Block, end: Op) -> Result {
        if end.successors(rw).is_empty() {
            return self.leave_region(rw, end);
        }
        let entries = self.entries(rw);
        let retained = match end.interface(rw) {
            Some(BranchesOnCondition(condition)) => self.branch(rw, end, condition(rw, end), &entries),
            None => self.jump(rw, end, 0, &entries),
        };
        for (buffer, owned) in retained {
            if buffer.block(rw) == Some(block) {
                self.flags.insert(buffer, Some(owned));
            }
        }
        Ok(())
    }

    /// The allocation of each buffer that the block may own, with its flag.
    fn entries(&self, rw: &mut Rewriter) -> Vec<(Value, Value)> {
        self.held.iter().map(|&(buffer, owned)| (allocation_of(rw, buffer), owned)).collect()
    }

    /// Frees what one successor does not need, and passes it a flag for each buffer among its arguments.
    fn jump(&self, rw: &mut Rewriter, end: Op, index: usize, entries: &[(Value, Value)]) -> Retained {
        let mut operands = end.forwarded_values(rw, index);
        let mut retained = buffers_among(rw, operands.clone());
        let passed = retained.len();
        retained.extend(self.live_into(end.successors(rw)[index]));
        let flags = rw.create(Dealloc::new(entries, &retained, rw.bool_type())).spared(rw);
        operands.extend_from_slice(&flags[..passed]);
        rw.set_forwarded([(Use { op: end, index }, operands)]);
        retained.into_iter().zip(flags).collect()
    }

    /// Both sides get a deallocation, of which only that of the side taken frees anything.
    fn branch(&self, rw: &mut Rewriter, end: Op, condition: Value, entries: &[(Value, Value)]) -> Retained {
        let [if_true, if_false] = [0, 1].map(|index| {
            let guard = |&(buffer, owned): &(Value, Value)| {
                let mut is_taken = condition;
                if index == 1 {
                    let yes = flag(rw, true);
                    is_taken = rw.value(XOrI::of([yes, condition]));
                }
                (buffer, rw.value(AndI::of([owned, is_taken])))
            };
            let guarded: Vec<_> = entries.iter().map(guard).collect();
            self.jump(rw, end, index, &guarded)
        });
        let mut on_true: FxHashMap<Value, Value> = if_true.iter().copied().collect();
        let mut on_both = Vec::new();
        for &(buffer, otherwise) in &if_false {
            if let Some(then) = on_true.remove(&buffer) {
                on_both.push((buffer, rw.value(Select::of([condition, then, otherwise]))));
            }
        }
        // Of several flags for one buffer, the last counts.
        [if_true, if_false, on_both].concat()
    }

    fn leave_region(&mut self, rw: &mut Rewriter, end: Op) -> Result {
        let Some(parent) = end.parent(rw) else { return Ok(()) };
        let may_own = self.held.iter().any(|(_, owned)| owned.constant_bool(rw) != Some(false));
        let uses_inside = end.pre_order(rw).skip(1).any(|op| !buffers_among(rw, op.operands(rw)).is_empty());
        if !end.has(rw, Trait::Terminator) || uses_inside {
            ensure!(!may_own, "no buffer can be freed before `{}`, which ends its block", end.name(rw));
            return Ok(());
        }
        let is_return = parent == self.function.op();
        let passes_flags = !is_return || self.returns_flags(rw, parent);
        let mut operands = end.operands(rw);
        if !passes_flags {
            for operand in &mut operands {
                if super::is_buffer(rw, *operand) {
                    *operand = self.owned_buffer(rw, *operand)?;
                }
            }
        }
        let retained = buffers_among(rw, operands.clone());
        ensure!(
            retained.is_empty() || is_return || parent.interface::<RegionBranch>(rw).is_some(),
            "`{}` does not say how buffers flow through its regions",
            parent.name(rw)
        );
        let entries = self.entries(rw);
        if entries.is_empty() && retained.is_empty() {
            return Ok(());
        }
        let flags = rw.create(Dealloc::new(&entries, &retained, rw.bool_type())).spared(rw);
        if passes_flags {
            operands.extend(flags);
        }
        rw.set_operands(end, &operands);
        Ok(())
    }

    /// A buffer that the caller may free: this one where it is owned, and else a copy.
    fn owned_buffer(&mut self, rw: &mut Rewriter, buffer: Value) -> Result<Value> {
        let owned = self.selected_flag(rw, buffer).or(self.flag_of(buffer));
        if owned.is_some_and(|owned| owned.constant_bool(rw) == Some(true)) {
            return Ok(buffer);
        }
        check_can_copy(rw, buffer)?;
        let ty = buffer.ty(rw);
        let result = match owned {
            Some(owned) => {
                choose(rw, owned, ty, |rw, is_owned| if is_owned { buffer } else { copy(rw, buffer) })
            }
            None => copy(rw, buffer),
        };
        let yes = flag(rw, true);
        self.hold(result, yes);
        Ok(result)
    }

    /// The flag of a choice between two buffers is the same choice between their flags.
    fn selected_flag(&self, rw: &mut Rewriter, buffer: Value) -> Option<Value> {
        let op = buffer.defining_op(rw)?;
        let Selects(parts) = op.interface(rw)?;
        let [condition, if_true, if_false] = parts(rw, op);
        let operands = [condition, self.flag_of(if_true)?, self.flag_of(if_false)?];
        // In a later block, the flag of the choice itself is known, and those of its operands are stale.
        let is_local = op.block(rw)?.successors(rw).is_empty();
        is_local.then(|| rw.value(Select::of(operands)))
    }
}

/// The whole allocation of which a buffer may be a view.
fn allocation_of(rw: &mut Rewriter, mut buffer: Value) -> Value {
    let ty = buffer.ty(rw);
    if ty.is::<UnrankedMemRefType>(rw) {
        let memory_space = memref::memory_space(rw, ty);
        let layout = Some(StridedLayoutAttr { strides: List::new(), offset: 0 }.intern(rw));
        let scalar = MemRefType { shape: List::new(), element: ty.element_or_self(rw), layout, memory_space };
        let start = List::from_slice(&[OpFoldResult::Static(0)]);
        let slice = Slice { offsets: start, sizes: List::new(), strides: List::new() };
        buffer = rw.value(slice.draft::<ReinterpretCast>(buffer, scalar.intern(rw)));
    }
    let ranked = memref::ranked(rw, buffer);
    // Without strides there are no views.
    if Layout::of(rw, ranked).is_none() {
        return buffer;
    }
    rw.create(memref::ExtractStridedMetadata::new(rw, buffer)).base(rw)
}

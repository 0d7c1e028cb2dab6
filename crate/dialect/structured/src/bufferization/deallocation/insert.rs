//! `ownership-based-buffer-deallocation`: who owns each buffer, from the start of a block to its terminator.

use irlab_base::arith::XOrI;
use irlab_base::cf::Assert;
use irlab_base::func::Func;
use irlab_ir::EffectKind::{Allocate, Free};
use irlab_ir::{OPERAND_SIZES, Visibility};
use irlab_kit::calls::CallOp;
use irlab_kit::flow::{RegionBranch, remake};
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use irlab_kit::stack;
use irlab_kit::views::ViewLike;
use irlab_rewrite::PassDef;
use rustc_hash::FxHashMap;

use super::liveness::{forward_order, live_buffers};
use super::preconditions::{check, is_call};
use super::{DYNAMIC_OWNERSHIP, MANUAL, Selects, buffers_among, flag};
use crate::bufferization::has_effect;

pub const PASS: PassDef = PassDef::new(
    "ownership-based-buffer-deallocation",
    "End each block with a `bufferization.dealloc` of the buffers that it owns.",
    |_, options| {
        let is_dynamic = options.switch(DYNAMIC_OWNERSHIP.name);
        Ok(Box::new(move |rw, root, _| run(rw, root, is_dynamic)))
    },
)
.titled("OwnershipBasedBufferDeallocationPass")
.with_options(&[DYNAMIC_OWNERSHIP]);

fn run(rw: &mut Rewriter, root: Op, is_dynamic: bool) -> Result {
    let functions: Vec<Func> = root.pre_order(rw).filter_map(|op| op.cast(rw)).collect();
    let mut symbols = Symbols::default();
    for function in functions {
        let mut owners = Owners {
            function,
            is_dynamic,
            symbols: &mut symbols,
            live: live_buffers(rw, function.op()),
            renamed: FxHashMap::default(),
            flags: FxHashMap::default(),
            held: Vec::new(),
        };
        rw.transaction("insert-deallocations", |rw| owners.visit_function(rw))?;
    }
    Ok(())
}

pub struct Owners<'a> {
    pub function: Func,
    is_dynamic: bool,
    symbols: &'a mut Symbols,
    live: FxHashMap<Block, Vec<Value>>,
    /// The results of ops that were made anew since `live` was found.
    renamed: FxHashMap<Value, Value>,
    /// Whether the block that defines a buffer owns it. `None` if no single value tells.
    pub flags: FxHashMap<Value, Option<Value>>,
    /// The buffers that the present block may have to free, each with its flag.
    pub held: Vec<(Value, Value)>,
}

impl Owners<'_> {
    fn visit_function(&mut self, rw: &mut Rewriter) -> Result {
        let function = self.function;
        for op in function.post_order(rw) {
            check(rw, op).map_err(|error| error.at(op.span(rw)))?;
        }
        // Inner blocks come first, since an op is made anew once its regions pass flags.
        let mut pending = vec![];
        push_blocks(rw, function.op(), &mut pending)?;
        while let Some((block, is_ready)) = pending.pop() {
            if is_ready {
                self.visit_block(rw, block)?;
                continue;
            }
            pending.push((block, true));
            for op in block.ops(rw).filter(|op| !op.has(rw, Trait::IsolatedFromAbove)) {
                push_blocks(rw, op, &mut pending)?;
            }
        }
        if self.returns_flags(rw, function.op()) {
            add_flags_to_signature(rw, function);
        }
        Ok(())
    }

    pub fn returns_flags(&self, ir: &Ir, function: Op) -> bool {
        let has_body = function.cast::<Func>(ir).is_some_and(|function| !function.body(ir).is_empty(ir));
        self.is_dynamic && has_body && function.visibility(ir) == Visibility::Private
    }

    pub fn live_into(&self, block: Block) -> impl Iterator<Item = Value> {
        let buffers = self.live.get(&block).into_iter().flatten();
        buffers.map(|buffer| *self.renamed.get(buffer).unwrap_or(buffer))
    }

    pub fn flag_of(&self, buffer: Value) -> Option<Value> {
        self.flags.get(&buffer).copied().flatten()
    }

    pub fn hold(&mut self, buffer: Value, flag: Value) {
        self.flags.insert(buffer, Some(flag));
        self.held.push((buffer, flag));
    }

    fn visit_block(&mut self, rw: &mut Rewriter, block: Block) -> Result {
        let ops: Vec<Op> = block.ops(rw).collect();
        let Some(&first) = ops.first() else { return Ok(()) };
        self.held.clear();
        rw.focus(first);
        for buffer in self.live_into(block).collect::<Vec<_>>() {
            if buffer.region(rw) == block.region(rw) {
                let owned = self.flag_of(buffer).unwrap_or_else(|| flag(rw, false));
                self.held.push((buffer, owned));
            } else {
                // A buffer from around the region stays with its owner. MLIR says so with a constant.
                flag(rw, false);
            }
        }
        let is_start = self.function.body(rw).entry(rw) == Some(block);
        for buffer in buffers_among(rw, block.arguments(rw)) {
            let owned = if is_start {
                flag(rw, false)
            } else {
                rw.add_argument(block, rw.bool_type(), buffer.loc(rw))
            };
            self.hold(buffer, owned);
        }
        for &op in &ops {
            rw.focus(op);
            self.visit_op(rw, block, op);
        }
        let Some(end) = block.last(rw) else { return Ok(()) };
        rw.focus(end);
        self.end_block(rw, block, end).map_err(|error| error.at(end.span(rw)))
    }

    fn visit_op(&mut self, rw: &mut Rewriter, block: Block, op: Op) {
        let inputs = buffers_among(rw, op.operands(rw));
        if op.interface::<RegionBranch>(rw).is_some() || op.interface::<LoopLike>(rw).is_some() {
            // A region does not own what it is given from outside.
            rw.set_place(Place::Start(block));
            let no = flag(rw, false);
            let passes = op.interface::<RegionBranch>(rw).is_some();
            return self.add_flags(rw, op, &vec![no; if passes { inputs.len() } else { 0 }]);
        }
        if is_call(rw, op) {
            return self.visit_call(rw, op);
        }
        for &buffer in &inputs {
            if has_effect(rw, op, Free, Some(buffer)) {
                self.assert_unowned(rw, block, buffer);
            }
        }
        for buffer in buffers_among(rw, op.results(rw)) {
            if !has_effect(rw, op, Allocate, Some(buffer)) {
                let inherited = self.inherited_flag(rw, op, &inputs);
                self.flags.insert(buffer, inherited);
                continue;
            }
            rw.set_place(Place::Start(block));
            let is_owned = !stack::allocates(rw, op) && op.attribute(rw, MANUAL).is_none();
            let owned = flag(rw, is_owned);
            self.flags.insert(buffer, Some(owned));
            if is_owned {
                self.held.push((buffer, owned));
            }
        }
    }

    /// The caller owns what a function returns, unless the function says otherwise by a flag.
    fn visit_call(&mut self, rw: &mut Rewriter, call: Op) {
        let name = call.interface(rw).and_then(|CallOp(direct)| direct(rw, call)).map(|(name, _)| name);
        let table = Symbols::nearest_table(rw, call);
        let callee = table.zip(name).and_then(|(table, name)| self.symbols.lookup(rw, table, name));
        if callee.is_some_and(|callee| self.returns_flags(rw, callee)) {
            return self.add_flags(rw, call, &[]);
        }
        let yes = flag(rw, true);
        for buffer in buffers_among(rw, call.results(rw)) {
            self.hold(buffer, yes);
        }
    }

    /// Gives an op these further operands, and a further result for each buffer among its results.
    fn add_flags(&mut self, rw: &mut Rewriter, op: Op, operands: &[Value]) {
        let buffers = buffers_among(rw, op.results(rw));
        if buffers.is_empty() && operands.is_empty() {
            return;
        }
        let mut state = op.state(rw);
        state.operands.extend_from_slice(operands);
        state.results.extend(buffers.iter().map(|_| rw.bool_type()));
        if let Some(mut sizes) = op.property::<I32Array>(rw, OPERAND_SIZES) {
            if let Some(last) = sizes.last_mut() {
                *last += operands.len() as i64;
            }
            state.set(rw, OPERAND_SIZES, rw.int_array(32, sizes));
        }
        rw.focus(op);
        let new = remake(rw, op, state);
        pad_result_attributes(rw, new, buffers.len());
        for (old, result) in op.results(rw).zip(new.results(rw)) {
            rw.replace_value(old, result);
            self.renamed.insert(old, result);
        }
        for (buffer, owned) in buffers.iter().zip(new.results(rw).skip(op.results(rw).len())) {
            self.hold(self.renamed[buffer], owned);
        }
        rw.erase(op);
    }

    /// A buffer that the program frees by itself must not be freed at the end of the block too.
    fn assert_unowned(&self, rw: &mut Rewriter, block: Block, buffer: Value) {
        let Some(owned) = self.flag_of(buffer).filter(|_| buffer.region(rw) == block.region(rw)) else {
            return;
        };
        let yes = flag(rw, true);
        let unowned = rw.value(XOrI::of([owned, yes]));
        rw.create(Assert::of([unowned]).msg(rw.name("expected that the block does not have ownership")));
    }

    /// The flag of a result that is not a new buffer: the one that all of the op's buffers share.
    fn inherited_flag(&self, rw: &mut Rewriter, op: Op, inputs: &[Value]) -> Option<Value> {
        let mut known = inputs.iter().filter_map(|input| self.flags.get(input).copied());
        let Some(first) = known.next() else {
            rw.focus(op);
            return Some(flag(rw, false));
        };
        let first = first?;
        let constant = first.constant_bool(rw);
        let is_alike =
            |other: Value| other == first || constant.is_some() && other.constant_bool(rw) == constant;
        // A buffer that is loaded from another, say, is not owned with it.
        let is_an_input = op.interface::<ViewLike>(rw).is_some() || op.interface::<Selects>(rw).is_some();
        let is_shared = known.all(|other| other.is_some_and(is_alike));
        (is_shared && (is_an_input || constant == Some(false))).then_some(first)
    }
}

/// Adds the blocks of an op to a stack, so that each comes off after those that branch to it.
fn push_blocks(ir: &Ir, op: Op, pending: &mut Vec<(Block, bool)>) -> Result {
    for &region in op.regions(ir) {
        let Some(order) = forward_order(ir, region) else {
            let error = error!("only structured control-flow loops are supported by buffer deallocation");
            return Err(error.at(op.span(ir)).help(message!("free buffers before loops become branches")));
        };
        pending.extend(order.into_iter().rev().map(|block| (block, false)));
    }
    Ok(())
}

fn add_flags_to_signature(rw: &mut Rewriter, function: Func) {
    let mut signature = function.function_type(rw).clone();
    let count = signature.results.iter().filter(|ty| ty.is_memref(rw)).count();
    signature.results.extend(std::iter::repeat_n(rw.bool_type(), count));
    let ty = signature.intern(rw).into_attr(rw);
    rw.set_attribute(function.op(), "function_type", Some(ty));
    pad_result_attributes(rw, function.op(), count);
}

fn pad_result_attributes(rw: &mut Rewriter, op: Op, count: usize) {
    let Some(old) = op.property::<AnyAttr>(rw, "res_attrs").and_then(|attr| attr.get::<ArrayAttr>(rw.cx()))
    else {
        return;
    };
    let padding = std::iter::repeat_n(rw.dictionary(List::new()), count);
    let elements = old.elements.iter().copied().chain(padding).collect();
    let new = ArrayAttr { elements }.intern(rw);
    rw.set_attribute(op, "res_attrs", Some(new));
}

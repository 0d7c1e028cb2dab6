//! What it takes for the body of an `llvm.func` to mean the same in its caller.

mod alias_scopes;

use alias_scopes::{pass_on_metadata, renew_scopes, scope_unaliased_arguments};
use irlab_base::dlti::DataLayout;
use irlab_kit::calls::{Inlinable, InliningRules, Site, returns};
use irlab_kit::declare::records::Record;
use irlab_kit::stack::{self, Repetition};

use super::*;

pub const INLINABLE: Inlinable = Inlinable {
    allows,
    jump: |rw, block, values| {
        rw.create(Br::of(values.iter().copied()).successors(&[block]));
    },
    adapt: |rw, site, arguments| {
        let mut others = stack::allocations(rw, site.callee.op());
        others.retain(|op| !op.is::<Alloca>(rw));
        stack::hoist_for_inlining(rw, site.call, &others)?;
        copy_by_value_arguments(rw, site, arguments);
        hoist_allocations(rw, site);
        renew_scopes(rw, site);
        scope_unaliased_arguments(rw, site);
        pass_on_metadata(rw, site);
        Ok(())
    },
};

pub const RULES: InliningRules = InliningRules {
    may_move: |ir, op, _| !matches!(op.name(ir), "llvm.intr.vastart" | BlockTag::NAME | IndirectBr::NAME),
    may_receive: |_, _, _| true,
};

fn argument_attribute(ir: &Ir, function: Op, index: usize, name: &str) -> Option<Attr> {
    Array::decode(ir, function.attribute(ir, "arg_attrs")?)?
        .get(index)?
        .get::<DictionaryAttr>(ir)?
        .get(ir, name)
}

fn allows(ir: &Ir, site: Site) -> bool {
    const BARRING: [&[u8]; 4] = [b"noduplicate", b"presplitcoroutine", b"returns_twice", b"strictfp"];
    let Some(callee) = site.callee.cast::<Func>(ir) else { return false };
    let is_barring = |attr: &Attr| attr.string(ir).is_some_and(|word| BARRING.contains(&word.bytes(ir)));
    let FuncType { params, variadic, .. } = callee.function_type(ir);
    let is_special = |index| argument_attribute(ir, callee.op(), index, "llvm.inalloca").is_some();
    site.call.is::<Call>(ir)
        && !(site.is_barred(ir)
            || *variadic
            || callee.personality(ir).is_some()
            || (0..params.len()).any(is_special))
        && !callee.passthrough(ir).unwrap_or_default().iter().any(is_barring)
}

fn number(ir: &Ir, attr: Option<Attr>) -> Option<u64> {
    attr?.int(ir)?.to_u64()
}

fn i64_attr(cx: &Context, number: u64) -> Attr {
    cx.int_attr(cx.int_type(64), number as i64)
}

/// Whether a pointer has an alignment, or could be given it.
fn align(rw: &mut Rewriter, pointer: Value, wanted: u64, layout: &DataLayout) -> bool {
    let known = match pointer.defining_op(rw) {
        Some(op) if op.is::<Alloca>(rw) => {
            let own = number(rw, op.attribute(rw, "alignment")).unwrap_or(1);
            let natural = number(rw, layout.named("dlti.stack_alignment"))
                .filter(|&bits| bits > 0)
                .map(|bits| bits / 8);
            if own < wanted && natural.is_none_or(|natural| wanted <= natural || own > natural) {
                rw.set_attribute(op, "alignment", Some(i64_attr(rw, wanted)));
            }
            op.attribute(rw, "alignment")
        }
        Some(op) => op.cast::<AddressOf>(rw).and_then(|address| {
            Symbols::default()
                .resolve(rw, op, address.global_name(rw))?
                .cast::<Global>(rw)?
                .attribute(rw, "alignment")
        }),
        None => pointer
            .block(rw)
            .filter(|block| block.is_entry(rw))
            .and_then(|entry| argument_attribute(rw, entry.parent(rw)?, pointer.position(rw), "llvm.align")),
    };
    number(rw, known).unwrap_or(1) >= wanted
}

/// Where the slot for a copy of `argument` goes, and where it is filled unless that is right after.
fn places_of_copy(ir: &Ir, site: Site, argument: Value) -> (Place, Option<Place>) {
    let at_call = Place::Before(site.call);
    let start_of =
        |region: Option<Region>| region.and_then(|region| region.entry(ir)).map_or(at_call, Place::Start);
    match stack::repetition(ir, site.call) {
        Repetition::AtMostOnce => (start_of(argument.region(ir)), Some(at_call)),
        Repetition::Sequential(entry) => (Place::Start(entry), Some(at_call)),
        // Each thread needs its own, which is freed with the callee's other allocations.
        Repetition::Concurrent => (start_of(Some(site.callee.body(ir))), None),
    }
}

/// The callee gets its own copy of what is passed by value, unless it only reads that.
fn copy_by_value_arguments(rw: &mut Rewriter, site: Site, arguments: &mut [Value]) {
    let cx = rw.cx();
    let callee = site.callee.op();
    let layout = DataLayout::at(rw, site.call);
    let effects = callee.attribute(rw, "memory_effects").and_then(|effects| effects.get::<Record>(cx));
    let only_reads =
        effects.is_some_and(|effects| matches!(effects.keyword_at(cx, 1), Some("none" | "read")));
    for (index, argument) in arguments.iter_mut().enumerate() {
        let ty = argument_attribute(rw, callee, index, "llvm.byval").and_then(|ty| TypeValue::decode(cx, ty));
        let Some((ty, footprint)) = ty.and_then(|ty| Some((ty, layout.footprint(ty)?))) else { continue };
        let wanted = number(rw, argument_attribute(rw, callee, index, "llvm.align")).unwrap_or(1);
        if only_reads && (wanted <= footprint.alignment / 8 || align(rw, *argument, wanted, &layout)) {
            continue;
        }
        let (slot_place, copy_place) = places_of_copy(rw, site, *argument);
        rw.set_place(slot_place);
        let one = rw.value(Constant::new(cx.int_type(64), i64_attr(cx, 1)));
        let copy = rw.value(
            Alloca::new(argument.ty(rw), ty, one)
                .alignment(i64_attr(cx, wanted.max(footprint.alignment / 8))),
        );
        if let Some(place) = copy_place {
            rw.set_place(place);
        }
        let bytes = rw.value(Constant::new(cx.int_type(64), i64_attr(cx, footprint.bytes())));
        rw.create(Memcpy::new(copy, *argument, bytes));
        *argument = copy;
    }
}

fn intrinsic(rw: &mut Rewriter, name: &str, operands: &[Value]) -> Op {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = List::from_slice(operands);
    rw.create_op(&state)
}

fn has_lifetime(ir: &Ir, pointer: Value) -> bool {
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        if pointer.users(ir).any(|user| user.name(ir).starts_with("llvm.intr.lifetime.")) {
            return true;
        }
        pending.extend(pointer.users(ir).filter_map(|user| Some(user.cast::<Bitcast>(ir)?.res(ir))));
    }
    false
}

/// Static allocations go to the caller's entry, and the stack is put back after the others.
fn hoist_allocations(rw: &mut Rewriter, site: Site) {
    let home = match stack::repetition(rw, site.call) {
        Repetition::AtMostOnce => {
            let outermost =
                site.call.ancestors(rw).find(|op| op.parent(rw).is_some_and(|it| stack::is_frame(rw, it)));
            outermost.and_then(|op| op.region(rw)?.entry(rw))
        }
        Repetition::Sequential(entry) => Some(entry),
        Repetition::Concurrent => None,
    };
    let body = site.callee.body(rw);
    let Some(entry) = body.entry(rw) else { return };
    let all: Vec<Alloca> =
        stack::allocations(rw, site.callee.op()).into_iter().filter_map(|op| op.cast(rw)).collect();
    let size = |alloca: Alloca| {
        let can_move = home.is_some() && alloca.block(rw) == Some(entry);
        alloca.size(rw).constant(rw).filter(|size| size.int(rw).is_some() && can_move)
    };
    let fixed: Vec<(Alloca, Attr)> = all.iter().filter_map(|&alloca| Some((alloca, size(alloca)?))).collect();
    rw.set_place(Place::Start(entry));
    let stack = (fixed.len() < all.len()).then(|| rw.value(StackSave::draft().result(pointer_type(rw, 0))));
    let mut place = Place::Start(home.unwrap_or(entry));
    let mut marked = List::<Value>::new();
    for (alloca, size) in fixed {
        rw.focus(alloca.op());
        if size.int(rw).is_some_and(|size| !size.is_zero()) && !has_lifetime(rw, alloca.res(rw)) {
            marked.push(alloca.res(rw));
            intrinsic(rw, "llvm.intr.lifetime.start", &[alloca.res(rw)]);
        }
        rw.set_place(place);
        let constant = rw.create(Constant::new(alloca.size(rw).ty(rw), size));
        rw.set_operand(alloca, 0, constant.res(rw));
        rw.move_op(alloca.op(), Place::After(constant.op()));
        place = Place::After(alloca.op());
    }
    for end in returns(rw, body) {
        rw.focus(end);
        if let Some(stack) = stack {
            rw.create(StackRestore::of([stack]));
        }
        for &pointer in marked.iter() {
            intrinsic(rw, "llvm.intr.lifetime.end", &[pointer]);
        }
    }
}

//! Splitting an `llvm.alloca` of a struct or an array into one for each member.

use std::collections::BTreeMap;

use irlab_base::dlti::DataLayout;
use irlab_kit::slots::Destructurable;

use super::promotion::intrinsic;
use super::*;

/// A longer array is not split.
const MAX_ELEMENTS: u64 = 16;

pub const DESTRUCTURABLE: Destructurable = Destructurable(split);

#[derive(Clone, Copy)]
struct Member {
    ty: Type,
    offset: u64,
    size: u64,
}

/// What a user of the allocation does with it.
enum Access {
    /// It reaches only this member, from so many bytes on.
    Within(usize, u64),
    /// It fills or copies so many bytes from the start, or copies from them.
    Block(u64),
    Mention,
}

fn members(layout: &DataLayout, cx: &Context, ty: Type) -> Option<Vec<Member>> {
    let (types, is_packed) = match ty.get::<ArrayType>(cx) {
        Some(array) if array.count <= MAX_ELEMENTS => (vec![array.element; array.count as usize], false),
        Some(_) => return None,
        None => StructType::contents(cx, ty).map(|body| (body.elements.to_vec(), body.packed))?,
    };
    let mut end = 0u64;
    let member = |ty: Type| {
        let footprint = layout.footprint(ty)?;
        let offset =
            if is_packed { end } else { end.checked_next_multiple_of((footprint.alignment / 8).max(1))? };
        end = offset.checked_add(footprint.stride()?.div_ceil(8))?;
        Some(Member { ty, offset, size: footprint.bytes() })
    };
    types.into_iter().map(member).collect()
}

/// How many bytes an address is past its base, if that is a constant and not negative.
fn byte_offset(layout: &DataLayout, ir: &Ir, op: GetElementPtr) -> Option<u64> {
    let mut ty = op.elem_type(ir);
    let mut offset = 0u64;
    for (depth, index) in op.indices(ir).into_iter().enumerate() {
        let GepIndex::Constant(index @ 0..) = index else { return None };
        // The first index steps over whole values, and each other one into a part.
        let array = ty.get::<ArrayType>(ir);
        let step = if depth > 0 && array.is_none() {
            let member = *members(layout, ir, ty)?.get(index as usize)?;
            ty = member.ty;
            member.offset
        } else {
            if depth > 0 {
                ty = array?.element;
            }
            layout.footprint(ty)?.stride()?.div_ceil(8).checked_mul(index as u64)?
        };
        offset = offset.checked_add(step)?;
    }
    Some(offset).filter(|_| op.res(ir).ty(ir).is::<PointerType>(ir))
}

fn is_mention(ir: &Ir, op: Op) -> bool {
    let is_ended_plainly = |token: Value| token.users(ir).all(|end| intrinsic(ir, end) == "invariant.end");
    matches!(intrinsic(ir, op), "lifetime.start" | "lifetime.end" | "invariant.start" | "invariant.end")
        && op.results(ir).all(is_ended_plainly)
}

fn is_copied_from(ir: &Ir, Use { op, index }: Use) -> bool {
    index == 1 && matches!(intrinsic(ir, op), "memcpy" | "memcpy.inline" | "memmove")
}

/// Erases a hint about the life of memory, with the one that ends it.
fn erase_mention(rw: &mut Rewriter, op: Op) {
    if !op.is_alive(rw) {
        return;
    }
    let ends: Vec<Op> = op.results(rw).flat_map(|token| token.users(rw)).collect();
    ends.into_iter().chain([op]).for_each(|op| rw.erase(op));
}

/// How many bytes a plain load, store, fill or copy touches from an address on.
fn extent(layout: &DataLayout, ir: &Ir, Use { op, index }: Use) -> Option<u64> {
    if matches!(intrinsic(ir, op), "memset" | "memset.inline" | "memcpy" | "memcpy.inline" | "memmove") {
        let length =
            op.property::<AnyAttr>(ir, "len").or_else(|| op.operand(ir, 2).constant(ir))?.int(ir)?.to_u64();
        return length.filter(|_| op.attribute(ir, "isVolatile") == Some(ir.bool_attr(false)));
    }
    let moved = match op.cast::<Store>(ir) {
        Some(store) => (index == 1).then(|| store.value(ir))?,
        None => op.cast::<Load>(ir)?.res(ir),
    };
    Some(layout.footprint(moved.ty(ir))?.bytes()).filter(|_| op.attribute(ir, "volatile_").is_none())
}

/// Whether all that is reached through a pointer lies within so many bytes after it.
fn stays_within(layout: &DataLayout, ir: &Ir, pointer: Value, room: u64) -> bool {
    let mut pending = vec![(pointer, room)];
    while let Some((pointer, room)) = pending.pop() {
        for found in pointer.uses(ir) {
            let address = found.op.cast::<GetElementPtr>(ir).filter(|address| address.res(ir) != pointer);
            match address.and_then(|address| byte_offset(layout, ir, address)) {
                Some(offset) if offset < room => pending.push((found.op.result_at(ir, 0), room - offset)),
                _ if is_mention(ir, found.op) => {}
                _ if is_copied_from(ir, found) => return false,
                _ if extent(layout, ir, found).is_some_and(|bytes| bytes <= room) => {}

                _ => return false,
            }
        }
    }
    true
}

fn access(layout: &DataLayout, ir: &Ir, found: Use, members: &[Member], size: u64) -> Option<Access> {
    if let Some(address) = found.op.cast::<GetElementPtr>(ir) {
        let offset = byte_offset(layout, ir, address)?;
        let index = members
            .iter()
            .position(|member| (member.offset..member.offset + member.size).contains(&offset))?;
        let inner = offset - members[index].offset;
        return stays_within(layout, ir, address.res(ir), members[index].size - inner)
            .then_some(Access::Within(index, inner));
    }
    if is_mention(ir, found.op) {
        return Some(Access::Mention);
    }
    let bytes = extent(layout, ir, found)?;
    match intrinsic(ir, found.op) {
        "" => (bytes <= members.first()?.size).then_some(Access::Within(0, 0)),
        "memset" | "memset.inline" => (bytes <= size).then_some(Access::Block(bytes)),
        // A move between places that overlap could not go member by member.
        _ => (bytes == size && found.op.operand(ir, 0) != found.op.operand(ir, 1))
            .then_some(Access::Block(bytes)),
    }
}

fn split(rw: &mut Rewriter, op: Op) -> Matched<Vec<Op>> {
    let alloca: Alloca = op.cast(rw).or_miss("it is no allocation")?;
    let pointer = alloca.res(rw);
    let ty = alloca.elem_type(rw);
    let layout = DataLayout::at(rw, op);
    let members = members(&layout, rw, ty).or_miss("it holds no struct and no short array")?;
    let size = layout.footprint(ty).or_miss("its size is not known")?.bytes();
    require(pointer.is_used(rw), "it is not used")?;
    let accesses = pointer.uses(rw).map(|found| Some((found, access(&layout, rw, found, &members, size)?)));
    let accesses: Vec<_> =
        accesses.collect::<Option<_>>().or_miss("a use may reach from one member into another")?;
    let alignments: Vec<u64> = members
        .iter()
        .map(|member| layout.footprint(member.ty).map_or(1, |footprint| footprint.alignment / 8))
        .collect();

    let mut parts = BTreeMap::new();
    let mut made = Vec::new();
    rw.set_place(Place::After(op));
    for (found, access) in &accesses {
        let used = match *access {
            Access::Within(index, _) => index..index + 1,
            Access::Block(_) if is_copied_from(rw, *found) => 0..members.len(),
            Access::Block(_) | Access::Mention => 0..0,
        };
        for index in used {
            parts.entry(index).or_insert_with(|| {
                let part = rw.create(Alloca::new(pointer.ty(rw), members[index].ty, alloca.size(rw)));
                made.push(part.op());
                part.res(rw)
            });
        }
    }
    for (found, access) in accesses {
        if !found.op.is_alive(rw) {
            continue;
        }
        rw.focus(found.op);
        match access {
            Access::Within(index, offset) if found.op.is::<GetElementPtr>(rw) => {
                let offset = i32::try_from(offset).ok().or_miss("a member is too large")?;
                let mut draft =
                    GetElementPtr::new(rw, rw.int_type(8), parts[&index], &[GepIndex::Constant(offset)]);
                let flags =
                    found.op.cast::<GetElementPtr>(rw).map_or(NoWrap::NONE, |address| address.no_wrap(rw));
                let address = rw.folded(draft.no_wrap(flags));
                keep_alignment(rw, found.op.result_at(rw, 0), parts[&index], alignments[index]);
                let users = found.op.result_at(rw, 0).users(rw);
                for mention in Vec::from_iter(users.filter(|&user| is_mention(rw, user))) {
                    erase_mention(rw, mention);
                }
                rw.replace(found.op, [address])?;
            }
            Access::Within(index, _) => rw.set_operand(found.op, found.index, parts[&index]),
            Access::Block(bytes) => {
                for (&index, &part) in parts.iter().filter(|(index, _)| members[**index].offset < bytes) {
                    let Member { offset, size, .. } = members[index];
                    repeat_for_member(rw, found, (ty, index), part, size.min(bytes - offset));
                }
                rw.erase(found.op);
            }
            Access::Mention => erase_mention(rw, found.op),
        }
    }
    rw.erase(op);
    Ok(made)
}

/// A load or a store may count on the alignment of the whole, which the member then needs by itself.
fn keep_alignment(rw: &mut Rewriter, address: Value, part: Value, natural: u64) {
    let claimed =
        address.users(rw).filter_map(|user| user.attribute(rw, "alignment")?.int(rw)?.to_u64()).max();
    if let Some((bytes, alloca)) = claimed.filter(|&bytes| bytes > natural).zip(part.defining_op(rw)) {
        rw.set_attribute(alloca, "alignment", Some(rw.int_attr(rw.int_type(64), bytes as i64)));
    }
}

/// Makes a fill or a copy again, for so many bytes of one member of an aggregate.
fn repeat_for_member(
    rw: &mut Rewriter,
    Use { op, index }: Use,
    (aggregate, member): (Type, usize),
    part: Value,
    bytes: u64,
) {
    let mut state = op.state(rw);
    state.operands[index] = part;
    if op.operand(rw, 1).ty(rw).is::<PointerType>(rw) {
        let indices = [0, member as i32].map(GepIndex::Constant);
        state.operands[1 - index] =
            rw.value(GetElementPtr::new(rw, aggregate, op.operand(rw, 1 - index), &indices));
    }
    match op.property::<AnyAttr>(rw, "len").and_then(|length| length.ty(rw)) {
        Some(ty) => state.set(rw, "len", rw.int_attr(ty, bytes as i64)),
        None => {
            let ty = op.operand(rw, 2).ty(rw);
            state.operands[2] = rw.value(Constant::new(ty, rw.int_attr(ty, bytes as i64)));
        }
    }
    let new = rw.create_op(&state);
    // What was known of the whole, such as its alignment, need not hold for a member.
    rw.set_attribute(new, "arg_attrs", None);
}

//! Keeping what an `llvm.alloca` holds in values.

use irlab_base::dlti::DataLayout;
use irlab_kit::slots::{PromotableAllocation, Slot, SlotAccess};

use super::*;

/// A wider value is not put together from bytes.
const MAX_BITS: u64 = 1 << 16;

pub const PROMOTABLE: PromotableAllocation = PromotableAllocation {
    holds: |ir, op| {
        let alloca: Alloca = op.cast(ir)?;
        op.block(ir)?.is_entry(ir).then(|| alloca.elem_type(ir))
    },
    initial: |rw, ty| rw.value(Undef::draft().result(ty)),
    access,
    apply,
};

/// The name of an intrinsic without its prefix, or else nothing.
pub(super) fn intrinsic<'c>(ir: &Ir<'c>, op: Op) -> &'c str {
    op.name(ir).strip_prefix("llvm.intr.").unwrap_or_default()
}

/// The bits of a type in memory, if it can be cast to an integer of that many.
fn plain_bits(ir: &Ir, at: Op, ty: Type) -> Option<u32> {
    let footprint = DataLayout::at(ir, at).footprint(ty).filter(|footprint| footprint.size <= MAX_BITS)?;
    let lanes = if rules::is_scalable(ir, ty) { 0 } else { ty.element_count(ir).unwrap_or(1) as u64 };
    let own = if ty.is::<PointerType>(ir) {
        footprint.size
    } else {
        lanes.checked_mul(lane_width(ir, ty)?.into())?
    };
    (own == footprint.size && own > 0).then_some(own as u32)
}

/// Whether a value of this type is all of a slot rather than its first bytes, if it is either.
fn fills(ir: &Ir, at: Op, slot: Slot, ty: Type) -> Option<bool> {
    if ty == slot.ty {
        return Some(true);
    }
    let part = plain_bits(ir, at, ty)?;
    let whole = plain_bits(ir, at, slot.ty)?;
    let are_pointers = ty.is::<PointerType>(ir) && slot.ty.is::<PointerType>(ir);
    (part == whole || part < whole && !are_pointers && part % 8 == 0).then_some(part == whole)
}

/// Whether a copy or a fill covers exactly a slot.
fn covers(ir: &Ir, op: Op, slot: Slot) -> bool {
    let length = op.property::<AnyAttr>(ir, "len").or_else(|| op.operand(ir, 2).constant(ir));
    let Some(length) = length.and_then(|length| length.int(ir)?.to_u64()) else { return false };
    let is_plain = op.attribute(ir, "isVolatile") == Some(ir.bool_attr(false));
    is_plain && DataLayout::at(ir, op).footprint(slot.ty).is_some_and(|footprint| footprint.bytes() == length)
}

fn access(ir: &Ir, slot: Slot, user: Op) -> Option<SlotAccess> {
    let is_own = |index: usize| user.operand(ir, index) == slot.pointer;
    let is_plain = || user.attribute(ir, "volatile_").is_none();
    match intrinsic(ir, user) {
        _ if user.is::<Load>(ir) => fills(ir, user, slot, user.result_at(ir, 0).ty(ir))
            .filter(|_| is_own(0) && is_plain())
            .map(|_| SlotAccess::Reads),
        _ if user.is::<Store>(ir) => {
            let is_whole = fills(ir, user, slot, user.operand(ir, 0).ty(ir))
                .filter(|_| is_own(1) && !is_own(0) && is_plain())?;
            Some(if is_whole { SlotAccess::Writes } else { SlotAccess::Updates })
        }
        _ if let Some(address) = user.cast::<GetElementPtr>(ir) => address
            .indices(ir)
            .iter()
            .all(|&index| index == GepIndex::Constant(0))
            .then_some(SlotAccess::Forwards),
        _ if user.is::<Bitcast>(ir) || user.is::<AddrSpaceCast>(ir) => Some(SlotAccess::Forwards),
        "launder.invariant.group" | "strip.invariant.group" | "invariant.start" => Some(SlotAccess::Forwards),
        "lifetime.start" | "lifetime.end" | "invariant.end" | "dbg.value" => Some(SlotAccess::Mentions),
        "dbg.declare" => Some(SlotAccess::Watches),
        "memset" | "memset.inline" if is_own(0) && !slot.ty.is::<VectorType>(ir) => {
            let width = slot.ty.scalar_width(ir)?;
            let has_whole_bytes = width % 8 == 0 && (1..=MAX_BITS).contains(&width.into());
            (has_whole_bytes && covers(ir, user, slot)).then_some(SlotAccess::Writes)
        }
        "memcpy" | "memcpy.inline" | "memmove" if is_own(0) != is_own(1) && covers(ir, user, slot) => {
            Some(if is_own(0) { SlotAccess::Writes } else { SlotAccess::Reads })
        }
        _ => None,
    }
}

fn apply(rw: &mut Rewriter, slot: Slot, user: Op, held: Value) -> Matched<Option<Value>> {
    let mut bits = Bits { is_big_endian: DataLayout::at(rw, user).is_big_endian(), at: user, rw };
    Ok(match intrinsic(bits.rw, user) {
        _ if user.is::<Load>(bits.rw) => Some(bits.first_part(held, user.result_at(bits.rw, 0).ty(bits.rw))?),
        _ if user.is::<Store>(bits.rw) => Some(bits.with_first_part(held, user.operand(bits.rw, 0))?),
        "memset" | "memset.inline" => Some(bits.repeated(user.operand(bits.rw, 1), slot.ty)?),
        "memcpy" | "memcpy.inline" | "memmove" if user.operand(rw, 0) == slot.pointer => {
            Some(rw.value(Load::of([user.operand(rw, 1)]).result(slot.ty)))
        }
        "memcpy" | "memcpy.inline" | "memmove" => {
            rw.create(Store::of([held, user.operand(rw, 0)]));
            None
        }
        name @ ("dbg.declare" | "dbg.value") => {
            let mut state = user.state(rw);
            state.kind = rw.op_kind("llvm.intr.dbg.value");
            state.operands[0] = if name == "dbg.declare" {
                held
            } else {
                rw.value(Undef::draft().result(state.operands[0].ty(rw)))
            };
            rw.create_op(&state);
            None
        }
        _ => None,
    })
}

/// Makes the ops that take values as the bytes that they are in memory.
struct Bits<'a, 'c> {
    rw: &'a mut Rewriter<'c>,
    at: Op,
    is_big_endian: bool,
}

impl Bits<'_, '_> {
    fn int_type(&self, ty: Type) -> Matched<(Type, u32)> {
        plain_bits(self.rw, self.at, ty)
            .map(|bits| (self.rw.int_type(bits), bits))
            .or_miss("the type has no plain bits")
    }

    fn constant(&mut self, value: Int) -> Value {
        let ty = self.rw.int_type(value.width());
        self.rw.value(Constant::new(ty, IntegerAttr { value, ty }.intern(self.rw)))
    }

    /// The same bits as another type.
    fn cast(&mut self, value: Value, ty: Type) -> Matched<Value> {
        let from = value.ty(self.rw);
        let is_pointer = |ty: Type| ty.is::<PointerType>(self.rw);
        let is_int = |ty: Type| ty.is::<IntegerType>(self.rw);
        Ok(if from == ty {
            value
        } else if is_pointer(from) && is_pointer(ty) {
            self.rw.folded(AddrSpaceCast::of([value]).result(ty))
        } else if is_pointer(from) && is_int(ty) {
            self.rw.folded(PtrToInt::of([value]).result(ty))
        } else if is_int(from) && is_pointer(ty) {
            self.rw.folded(IntToPtr::of([value]).result(ty))
        } else if is_int(from) || is_int(ty) {
            self.rw.folded(Bitcast::of([value]).result(ty))
        } else {
            let int = self.cast(value, self.int_type(ty)?.0)?;
            self.cast(int, ty)?
        })
    }

    /// What a load of this type finds at the start of a value.
    fn first_part(&mut self, whole: Value, ty: Type) -> Matched<Value> {
        if whole.ty(self.rw) == ty {
            return Ok(whole);
        }
        let (wide, all) = self.int_type(whole.ty(self.rw))?;
        let (narrow, some) = self.int_type(ty)?;
        if all == some {
            return self.cast(whole, ty);
        }
        let mut int = self.cast(whole, wide)?;
        if self.is_big_endian {
            let amount = self.constant(Int::new(all, (all - some).into()));
            int = self.rw.folded(LShr::of([int, amount]));
        }
        let part = self.rw.value(Trunc::of([int]).result(narrow));
        self.cast(part, ty)
    }

    /// What a store at the start of a value makes of that.
    fn with_first_part(&mut self, whole: Value, part: Value) -> Matched<Value> {
        let ty = whole.ty(self.rw);
        if part.ty(self.rw) == ty {
            return Ok(part);
        }
        let (wide, all) = self.int_type(ty)?;
        let (narrow, some) = self.int_type(part.ty(self.rw))?;
        if all == some {
            return self.cast(part, ty);
        }
        let old = self.cast(whole, wide)?;
        let new = self.cast(part, narrow)?;
        let mut new = self.rw.folded(ZExt::of([new]).result(wide));
        let mut replaced = Int::new(some, -1).zext(all);
        if self.is_big_endian {
            let amount = self.constant(Int::new(all, (all - some).into()));
            new = self.rw.folded(Shl::of([new, amount]));
            replaced = replaced.shift_left(all - some);
        }
        let mask = self.constant(!&replaced);
        let kept = self.rw.folded(And::of([old, mask]));
        let both = self.rw.folded(Or::of([kept, new]));
        self.cast(both, ty)
    }

    /// The value that has one byte throughout.
    fn repeated(&mut self, byte: Value, ty: Type) -> Matched<Value> {
        let width = ty.scalar_width(self.rw).or_miss("the type is not a number")?;
        let wide = self.rw.int_type(width);
        let steps = (3..).map(|power| 1 << power).take_while(|&done| done < width);
        let int = match byte.constant(self.rw).and_then(|byte| byte.int(self.rw.cx())) {
            Some(byte) => {
                self.constant(steps.fold(byte.zext(width), |int, done| &int.shift_left(done) | &int))
            }
            None if width == 8 => byte,
            None => steps.fold(self.rw.value(ZExt::of([byte]).result(wide)), |int, done| {
                let amount = self.constant(Int::new(width, done.into()));
                let shifted = self.rw.value(Shl::of([int, amount]));
                self.rw.value(Or::of([int, shifted]))
            }),
        };
        Ok(if ty == wide { int } else { self.rw.value(Bitcast::of([int]).result(ty)) })
    }
}

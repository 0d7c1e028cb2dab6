//! The ops inside a function, but for calls and branches.

use irlab_ir::View;
use irlab_kit::prelude::*;

use super::Exporter;
use super::text::{address_space, flag, joined, quoted, spaced};
use crate::llvm::{self, ArrayType, FastMath, GepIndex, NoWrap, Ordering, Overflow, StructType};

/// The name of an op after `llvm.`, which for most is that of their instruction.
pub fn opcode<'c>(ir: &Ir<'c>, op: Op) -> &'c str {
    &op.name(ir)["llvm.".len()..]
}

/// The dialect puts `_` before the keywords that C++ has taken.
fn unescaped(keyword: &str) -> &str {
    keyword.trim_start_matches('_')
}

#[rustfmt::skip]
fn is_cast(ir: &Ir, op: Op) -> bool {
    use llvm::*;
    matches!(
        op.name(ir),
        Trunc::NAME | ZExt::NAME | SExt::NAME | FPTrunc::NAME | FPExt::NAME
            | FPToUI::NAME | FPToSI::NAME | UIToFP::NAME | SIToFP::NAME
            | PtrToInt::NAME | IntToPtr::NAME | Bitcast::NAME | AddrSpaceCast::NAME
    )
}

#[rustfmt::skip]
fn is_binary(ir: &Ir, op: Op) -> bool {
    use llvm::*;
    matches!(
        op.name(ir),
        Add::NAME | Sub::NAME | Mul::NAME | UDiv::NAME | SDiv::NAME | URem::NAME | SRem::NAME
            | And::NAME | Or::NAME | XOr::NAME | Shl::NAME | LShr::NAME | AShr::NAME
            | FAdd::NAME | FSub::NAME | FMul::NAME | FDiv::NAME | FRem::NAME | ICmp::NAME | FCmp::NAME
    )
}

/// Whether LLVM takes fast-math flags on what gives this type: floats, arrays of them, or a struct
/// with no name whose members are floats of one type.
fn takes_fast_math(cx: &Context, mut ty: Type) -> bool {
    if let Some(StructType { name: None, elements, .. }) = ty.get(cx) {
        match elements.first() {
            Some(&first) if elements.iter().all(|&member| member == first) => ty = first,
            _ => return false,
        }
    } else {
        while let Some(array) = ty.get::<ArrayType>(cx) {
            ty = array.element;
        }
    }
    llvm::is_float(cx, lane(cx, ty))
}

/// An op's fast-math flags, each after a space.
pub fn fast_math(ir: &Ir, op: Op) -> String {
    let applies = op.is::<llvm::FCmp>(ir) || op.results(ir).any(|result| takes_fast_math(ir, result.ty(ir)));
    match op.property::<FastMath>(ir, "fastmathFlags") {
        Some(flags) if applies && flags != FastMath::NONE => spaced(&flags.keywords().replace(',', "")),
        _ => String::new(),
    }
}

/// The opcode and the keywords after it: `add nsw`, `fcmp nnan oeq`.
pub fn head(ir: &Ir, op: Op) -> String {
    // LLVM refuses a cast to the same address space.
    if op.cast::<llvm::AddrSpaceCast>(ir).is_some_and(|cast| cast.arg(ir).ty(ir) == cast.res(ir).ty(ir)) {
        return "bitcast".into();
    }
    let mut text = opcode(ir, op).to_owned();
    let overflow = op.property::<llvm::OverflowFlags>(ir, "overflowFlags").unwrap_or(Overflow::NONE);
    text += &flag(overflow.contains(Overflow::NUW), "nuw");
    text += &flag(overflow.contains(Overflow::NSW), "nsw");
    for (name, keyword) in [("isExact", "exact"), ("isDisjoint", "disjoint"), ("nonNeg", "nneg")] {
        text += &flag(op.property::<Flag>(ir, name).is_some(), keyword);
    }
    text += &fast_math(ir, op);
    if let Some(compare) = op.cast::<llvm::ICmp>(ir) {
        text += &spaced(compare.predicate(ir).keyword());
    } else if let Some(compare) = op.cast::<llvm::FCmp>(ir) {
        text += &spaced(unescaped(compare.predicate(ir).keyword()));
    } else if let Some(address) = op.cast::<llvm::GetElementPtr>(ir) {
        let promises = |flags: NoWrap| address.no_wrap(ir).0 & flags.0 == flags.0;
        text += &flag(promises(NoWrap::NUSW), if promises(NoWrap::INBOUNDS) { "inbounds" } else { "nusw" });
        text += &flag(promises(NoWrap::NUW), "nuw");
    }
    text
}

/// ` syncscope("name") acquire`, if the access is atomic.
fn synchronization(cx: &Context, scope: Option<Name>, ordering: Ordering) -> String {
    if ordering == Ordering::NotAtomic {
        return String::new();
    }
    let scope = scope.map_or(String::new(), |scope| format!(" syncscope({})", quoted(scope.bytes(cx))));
    format!("{scope} {}", ordering.keyword())
}

/// `, align 4`, by the alignment that an op gives or else by the one that its type implies.
fn align(given: Option<i64>, implied: Option<u64>) -> String {
    let bytes = given.filter(|&bytes| bytes != 0).map(|bytes| bytes as u64).or(implied);
    bytes.map_or(String::new(), |bytes| format!(", align {bytes}"))
}

impl Exporter<'_, '_> {
    /// The text of an op, after its result.
    pub fn instruction(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        if let Some(name) = opcode(ir, op).strip_prefix("intr.") {
            return self.intrinsic(op, name);
        }
        match op.name(ir) {
            llvm::Call::NAME | llvm::Invoke::NAME => self.function_call(View::wrap(op)),
            llvm::CallIntrinsic::NAME => self.call_by_name(View::wrap(op)),
            llvm::InlineAsm::NAME => self.assembly(View::wrap(op)),
            llvm::Alloca::NAME => self.alloca(View::wrap(op)),
            llvm::Load::NAME | llvm::Store::NAME => self.transfer(View::wrap(op)),
            llvm::AtomicRmw::NAME => self.atomic_update(View::wrap(op)),
            llvm::CmpXchg::NAME => self.exchange(View::wrap(op)),
            llvm::LandingPad::NAME => self.landing_pad(View::wrap(op)),
            llvm::Unreachable::NAME => Ok("unreachable".into()),
            _ if let Some(fence) = op.cast::<llvm::Fence>(ir) => {
                Ok(format!("fence{}", synchronization(ir, fence.syncscope(ir), fence.ordering(ir))))
            }
            _ if let Some(read) = op.cast::<llvm::ExtractValue>(ir) => {
                self.member_access(op, &read.position(ir), read.container(ir))
            }
            _ if let Some(write) = op.cast::<llvm::InsertValue>(ir) => {
                self.member_access(op, &write.position(ir), write.value(ir))
            }
            _ if is_binary(ir, op) => {
                let lhs = self.typed(op.operand(ir, 0))?;
                let rhs = self.value(op.operand(ir, 1))?;
                Ok(format!("{} {lhs}, {rhs}", head(ir, op)))
            }
            _ => Ok(format!("{} {}", head(ir, op), self.operands(op)?)),
        }
    }

    /// What follows the [`head`] of an op that says the type of each operand.
    pub fn operands(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        if let Some(address) = op.cast(ir) {
            return self.address(address);
        }
        let operands = self.typed_list(op.operand_slice(ir))?;
        match op.name(ir) {
            llvm::FNeg::NAME
            | llvm::Freeze::NAME
            | llvm::Resume::NAME
            | llvm::Select::NAME
            | llvm::InsertElement::NAME
            | llvm::ExtractElement::NAME => Ok(operands),
            llvm::VaArg::NAME => Ok(format!("{operands}, {}", self.result_type(op)?)),
            llvm::ShuffleVector::NAME => Ok(format!("{operands}, {}", self.shuffle_mask(View::wrap(op))?)),
            _ if is_binary(ir, op) => Ok(operands),
            _ if is_cast(ir, op) => Ok(format!("{operands} to {}", self.result_type(op)?)),
            name => bail!("`{}` cannot stand in a function", name),
        }
    }

    /// With no position, the op gives its operand `whole`, which LLVM has no instruction for.
    fn member_access(&mut self, op: Op, position: &[i64], whole: Value) -> Result<String> {
        if position.is_empty() {
            return Ok(format!("select i1 true, {}", self.typed_list(&[whole, whole])?));
        }
        let operands = self.typed_list(op.operand_slice(self.ir))?;
        Ok(format!("{} {operands}, {}", opcode(self.ir, op), joined(position, ", ")))
    }

    fn address(&mut self, address: llvm::GetElementPtr) -> Result<String> {
        let ir = self.ir;
        let mut parts = vec![self.ty(address.elem_type(ir))?, self.typed(address.base(ir))?];
        for index in address.indices(ir) {
            parts.push(match index {
                GepIndex::Constant(index) => format!("i32 {index}"),
                GepIndex::Dynamic(index) => self.typed(index)?,
            });
        }
        Ok(parts.join(", "))
    }

    fn shuffle_mask(&mut self, shuffle: llvm::ShuffleVector) -> Result<String> {
        let ir = self.ir;
        let mask = shuffle.mask(ir);
        let ty = self.ty(shuffle.res(ir).ty(ir).with_element(ir, ir.int_type(32))?)?;
        if mask.iter().all(|&lane| lane == 0) {
            return Ok(format!("{ty} zeroinitializer"));
        }
        let lane = |&lane: &i64| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
        Ok(format!("{ty} <{}>", mask.iter().map(lane).collect::<Vec<_>>().join(", ")))
    }

    fn alloca(&mut self, alloca: llvm::Alloca) -> Result<String> {
        let ir = self.ir;
        let inalloca = flag(alloca.inalloca(ir), "inalloca");
        let element = self.ty(alloca.elem_type(ir))?;
        let size = self.typed(alloca.size(ir))?;
        let preferred = self.alignments.of(ir, alloca.elem_type(ir)).map(|alignment| alignment.preferred);
        let mut text =
            format!("alloca{inalloca} {element}, {size}{}", align(alloca.alignment(ir), preferred));
        if let Some(&llvm::PointerType { address_space: space @ 1.. }) = alloca.res(ir).ty(ir).get(ir) {
            text += &format!(",{}", address_space(space));
        }
        Ok(text)
    }

    fn transfer(&mut self, access: llvm::Transfer) -> Result<String> {
        let ir = self.ir;
        let op = access.op();
        let mut operands = self.typed_list(op.operand_slice(ir))?;
        let mut ty = op.operand(ir, 0).ty(ir);
        if let Some(load) = op.cast::<llvm::Load>(ir) {
            ty = load.res(ir).ty(ir);
            operands = format!("{}, {operands}", self.ty(ty)?);
        }
        let atomic = flag(access.ordering(ir) != Ordering::NotAtomic, "atomic");
        let volatile = flag(access.is_volatile(ir), "volatile");
        let order = synchronization(ir, access.syncscope(ir), access.ordering(ir));
        let align = align(access.alignment(ir), self.alignments.of(ir, ty).map(|alignment| alignment.abi));
        Ok(format!("{}{atomic}{volatile} {operands}{order}{align}", opcode(ir, op)))
    }

    /// An atomic update is aligned to its size on every machine, so that need not be stated.
    fn atomic_update(&mut self, update: llvm::AtomicRmw) -> Result<String> {
        let ir = self.ir;
        let volatile = flag(update.is_volatile(ir), "volatile");
        let operation = unescaped(update.bin_op(ir).keyword());
        let operands = self.typed_list(update.operand_slice(ir))?;
        let order = synchronization(ir, update.syncscope(ir), update.ordering(ir));
        Ok(format!("atomicrmw{volatile} {operation} {operands}{order}{}", align(update.alignment(ir), None)))
    }

    fn exchange(&mut self, exchange: llvm::CmpXchg) -> Result<String> {
        let ir = self.ir;
        let weak = flag(exchange.weak(ir), "weak");
        let volatile = flag(exchange.is_volatile(ir), "volatile");
        let operands = self.typed_list(exchange.operand_slice(ir))?;
        let success = synchronization(ir, exchange.syncscope(ir), exchange.success_ordering(ir));
        let failure = exchange.failure_ordering(ir).keyword();
        let align = align(exchange.alignment(ir), None);
        Ok(format!("cmpxchg{weak}{volatile} {operands}{success} {failure}{align}"))
    }

    fn landing_pad(&mut self, pad: llvm::LandingPad) -> Result<String> {
        let ir = self.ir;
        let mut text =
            format!("landingpad {}{}", self.result_type(pad.op())?, flag(pad.cleanup(ir), "cleanup"));
        for clause in pad.clauses(ir) {
            let kind = if clause.ty(ir).is::<ArrayType>(ir) { "filter" } else { "catch" };
            text += &format!(" {kind} {}", self.typed(clause)?);
        }
        Ok(text)
    }
}

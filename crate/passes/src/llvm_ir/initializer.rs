//! Works out the constant that the ops of an initializer compute, since LLVM IR has no such ops.

use std::rc::Rc;

use irlab_dialects::llvm;
use irlab_dialects::prelude::*;
use irlab_ir::MAX_NESTING;

use super::Exporter;
use super::constants::{Known, ZERO, member};

impl Exporter<'_, '_> {
    pub fn initializer(&mut self, op: llvm::Initialized) -> Result<Option<(Known, Type)>> {
        let ir = self.ir;
        let Some(value) = op.computed(ir) else { return Ok(None) };
        self.is_constant = true;
        for (inner, result) in op.initializer(ir).ops(ir).filter_map(|op| Some((op, op.results(ir).next()?)))
        {
            let known = self.evaluate(inner).map_err(|error| error.at(inner.span(ir)))?;
            self.values.insert(result, known);
        }
        self.is_constant = false;
        Ok(Some((self.known(value)?, value.ty(ir))))
    }

    fn integer(&self, value: Value) -> Option<Int> {
        let width = value.ty(self.ir).int_width(self.ir)?;
        match *self.values.get(&value)? {
            Known::Filled("zeroinitializer") => Some(Int::new(width, 0)),
            Known::Numbers(ref data, scalar, skipped) => {
                super::constants::bits_as(self.ir, data, scalar, skipped, width)
            }
            _ => None,
        }
    }

    /// The result of arithmetic on integers that are known.
    fn arithmetic(&self, op: Op) -> Option<Attr> {
        use Reading::{Signed, Unsigned};
        let (ir, ty) = (self.ir, op.result_at(self.ir, 0).ty(self.ir));
        let operands: Vec<Int> =
            op.operand_slice(ir).iter().map(|&it| self.integer(it)).collect::<Option<_>>()?;
        let (a, b, width) = (operands.first()?, operands.last()?, ty.int_width(ir)?);
        let value = match op.name(ir) {
            llvm::Add::NAME => a + b,
            llvm::Sub::NAME => a - b,
            llvm::Mul::NAME => a * b,
            llvm::And::NAME => a & b,
            llvm::Or::NAME => a | b,
            llvm::XOr::NAME => a ^ b,
            llvm::Shl::NAME => a.checked_shl(b)?,
            llvm::LShr::NAME => a.checked_shr(b, Unsigned)?,
            llvm::AShr::NAME => a.checked_shr(b, Signed)?,
            llvm::UDiv::NAME => a.checked_div(b, Unsigned)?,
            llvm::SDiv::NAME => a.checked_div(b, Signed)?,
            llvm::URem::NAME => a.checked_rem(b, Unsigned)?,
            llvm::SRem::NAME => a.checked_rem(b, Signed)?,
            llvm::ZExt::NAME | llvm::Trunc::NAME => a.resize(width, Unsigned),
            llvm::SExt::NAME => a.resize(width, Signed),
            _ => return None,
        };
        Some(IntegerAttr { value, ty }.intern(ir))
    }

    fn evaluate(&mut self, op: Op) -> Result<Known> {
        let ir = self.ir;
        if let Some(known) = self.of_constant_op(op)? {
            return Ok(known);
        }
        if let Some(number) = self.arithmetic(op) {
            return self.of_attr(number);
        }
        let lane =
            || List::from_iter(op.operand_slice(ir).last().and_then(|lane| self.integer(*lane)?.to_i64()));
        let (position, is_insertion) = match op.name(ir) {
            llvm::InsertValue::NAME | llvm::ExtractValue::NAME => (
                op.attribute(ir, "position").and_then(|it| I64Array::decode(ir, it)),
                op.is::<llvm::InsertValue>(ir),
            ),
            llvm::InsertElement::NAME | llvm::ExtractElement::NAME => {
                (Some(lane()).filter(|lane| !lane.is_empty()), op.is::<llvm::InsertElement>(ir))
            }
            _ => (None, false),
        };
        let Some(position) = position.filter(|position| position.len() <= MAX_NESTING) else {
            return self.text_of(&mut |x| x.instruction(op));
        };
        let container = op.operand(ir, 0);
        // A chain of insertions changes one list, rather than copying it each time.
        let mut whole = self.known(container)?;
        if container.has_one_use(ir) {
            self.values.remove(&container);
        }
        let (mut part, mut ty) = (&mut whole, container.ty(ir));
        for index in position {
            let mut members = self.members_of(part, ty)?;
            *part = ZERO;
            if Rc::get_mut(&mut members).is_none() {
                self.spend(members.len() as u64)?;
            }
            *part = Known::Members(members);
            let Known::Members(members) = part else { break };
            let place = usize::try_from(index).ok().and_then(|index| Rc::make_mut(members).get_mut(index));
            let Some(found) = place.zip(member(ir, ty, index as usize).and_then(|member| member.1)) else {
                return Ok(Known::Filled("poison"));
            };
            (part, ty) = found;
        }
        if !is_insertion {
            return Ok(part.clone());
        }
        *part = self.known(op.operand(ir, 1))?;
        Ok(whole)
    }
}

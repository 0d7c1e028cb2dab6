//! Works out the constant that the ops of an initializer compute, since LLVM IR has no such ops.

use std::rc::Rc;

use irlab_ir::MAX_NESTING;
use irlab_kit::prelude::*;

use super::Exporter;
use super::compute::{compute, may_be_poison};
use super::constants::{Known, POISON, ZERO, ZEROS, bits_as, member};
use super::instructions::head;
use crate::llvm::{self, IntPredicate};

/// The ops that LLVM also has as constant expressions.
const EXPRESSIONS: &[&str] = &[
    llvm::Add::NAME,
    llvm::Sub::NAME,
    llvm::XOr::NAME,
    llvm::Trunc::NAME,
    llvm::PtrToInt::NAME,
    llvm::IntToPtr::NAME,
    llvm::Bitcast::NAME,
    llvm::AddrSpaceCast::NAME,
    llvm::GetElementPtr::NAME,
    llvm::ShuffleVector::NAME,
];

/// The bits of a scalar, if it is a number. One that is undefined or poison may be any, and so zero.
fn bits_of(cx: &Context, known: &Known, ty: Type) -> Option<Int> {
    let width = ty.scalar_width(cx)?;
    match *known {
        Known::Filled(_) => Some(Int::new(width, 0)),
        Known::Numbers(ref data, scalar, skipped) => bits_as(cx, data, scalar, skipped, width),
        _ => None,
    }
}

/// The constant with these bits in its lanes.
fn of_bits(mut lanes: Vec<Int>, scalar: Type) -> Known {
    if lanes.iter().all(|lane| *lane == lanes[0]) {
        lanes.truncate(1);
    }
    let mut data = Vec::new();
    for lane in lanes {
        lane.write_le_bytes(&mut data);
    }
    Known::Numbers(data.into(), scalar, 0)
}

impl Exporter<'_, '_> {
    pub fn initializer(&mut self, symbol: llvm::Initialized) -> Result<Option<Known>> {
        let ir = self.ir;
        let Some(value) = symbol.computed(ir) else { return Ok(None) };
        for op in symbol.initializer(ir).ops(ir) {
            let Some(result) = op.results(ir).next() else { continue };
            let known = self.evaluate(op).map_err(|error| error.at(op.span(ir)))?;
            self.values.insert(result, known);
        }
        self.known(value).map(Some)
    }

    fn evaluate(&mut self, op: Op) -> Result<Known> {
        let ir = self.ir;
        if let Some(known) = self.of_constant_op(op)? {
            return Ok(known);
        }
        if let Some(position) = self.position(op).filter(|position| position.len() <= MAX_NESTING) {
            return self.access_member(op, &position);
        }
        if let Some(select) = op.cast::<llvm::Select>(ir)
            && let Some(condition) = self.scalar_bits(select.condition(ir))
        {
            return self.known(if condition.is_zero() { select.if_false(ir) } else { select.if_true(ir) });
        }
        if let Some(shuffle) = op.cast(ir)
            && let Some(known) = self.shuffle(shuffle)?
        {
            return Ok(known);
        }
        if let Some(holds) = op.cast(ir).and_then(|compare| self.compare_addresses(compare)) {
            return Ok(of_bits(vec![Int::from_bool(holds)], ir.bool_type()));
        }
        if let Some(known) = self.arithmetic(op)? {
            return Ok(known);
        }
        ensure!(
            EXPRESSIONS.contains(&op.name(ir)),
            "LLVM IR has no constant for what this `{}` computes",
            op.name(ir)
        );
        let text = format!("{} ({})", head(ir, op), self.operands(op)?);
        self.of_text(text)
    }

    fn scalar_bits(&self, value: Value) -> Option<Int> {
        bits_of(self.ir, self.values.get(&value)?, value.ty(self.ir))
    }

    /// The bits of each lane of a vector, or of a scalar, if all are numbers.
    fn lane_bits(&mut self, value: Value) -> Result<Option<Vec<Int>>> {
        let cx = self.ir.cx();
        let ty = value.ty(self.ir);
        let known = self.known(value)?;
        match llvm::vector_element(cx, ty) {
            Some(_) if matches!(known, Known::Text(_)) => Ok(None),
            Some(lane) => Ok(self.members_of(&known, ty)?.iter().map(|it| bits_of(cx, it, lane)).collect()),
            None => Ok(bits_of(cx, &known, ty).map(|bits| vec![bits])),
        }
    }

    /// The result of arithmetic, a comparison or a cast, if its operands are numbers.
    fn arithmetic(&mut self, op: Op) -> Result<Option<Known>> {
        let ir = self.ir;
        let mut operands = Vec::new();
        for value in op.operands(ir) {
            let Some(lanes) = self.lane_bits(value)? else { return Ok(None) };
            operands.push(lanes);
        }
        let ty = op.result_at(ir, 0).ty(ir);
        let count = member(ir, ty, 0).map_or(1, |(count, _)| count as usize);
        if operands.is_empty() || operands.iter().any(|lanes| lanes.len() != count) {
            return Ok(None);
        }
        let at = |index: usize| operands.iter().map(|lanes| lanes[index].clone()).collect::<Vec<_>>();
        let lanes: Vec<Option<Int>> = (0..count).map(|index| compute(ir, op, &at(index))).collect();
        if lanes.iter().all(Option::is_some) {
            return Ok(Some(of_bits(lanes.into_iter().flatten().collect(), lane(ir, ty))));
        }
        if !may_be_poison(ir, op) {
            return Ok(None);
        }
        let known = |bits: Option<Int>| bits.map_or(POISON, |bits| of_bits(vec![bits], lane(ir, ty)));
        let members = Rc::new(lanes.into_iter().map(known).collect());
        Ok(Some(if ty.is::<VectorType>(ir) { Known::Members(members) } else { POISON }))
    }

    /// An address equals itself, and that of a symbol is not null unless the symbol may be missing.
    fn compare_addresses(&mut self, compare: llvm::ICmp) -> Option<bool> {
        let ir = self.ir;
        let predicate = compare.predicate(ir);
        let lhs = compare.lhs(ir);
        let rhs = compare.rhs(ir);
        if lhs.ty(ir) != llvm::pointer_type(ir, 0) {
            return None;
        }
        let symbol = match (self.values.get(&lhs)?, self.values.get(&rhs)?) {
            (Known::Text(a), Known::Text(b)) if a == b => None,
            (Known::Filled(ZEROS), Known::Filled(ZEROS)) => None,
            (_, Known::Filled(ZEROS)) => Some(lhs),
            (Known::Filled(ZEROS), _) => Some(rhs),
            _ => return None,
        };
        let Some(symbol) = symbol else { return Some(predicate.holds(std::cmp::Ordering::Equal)) };
        let name = symbol.producer::<llvm::AddressOf>(ir)?.global_name(ir);
        let module = compare.ancestors(ir).last()?;
        let definition = self.symbols.lookup(ir, module, name.root)?;
        let may_be_null = definition.attribute(ir, "linkage") == Some(llvm::linkage(ir, "extern_weak"));
        (predicate.is_equality() && !may_be_null).then_some(predicate == IntPredicate::Ne)
    }

    fn shuffle(&mut self, shuffle: llvm::ShuffleVector) -> Result<Option<Known>> {
        let ir = self.ir;
        let ty = shuffle.v1(ir).ty(ir);
        let mut lanes = Vec::new();
        for value in [shuffle.v1(ir), shuffle.v2(ir)] {
            let known = self.known(value)?;
            if matches!(known, Known::Text(_)) || !irlab_structured::vector::is_fixed(ir, ty) {
                return Ok(None);
            }
            lanes.extend_from_slice(&self.members_of(&known, ty)?);
        }
        let pick = |index: i64| usize::try_from(index).ok().and_then(|index| lanes.get(index)).cloned();
        let picked = shuffle.mask(ir).into_iter().map(|index| pick(index).unwrap_or(POISON));
        Ok(Some(Known::Members(Rc::new(picked.collect()))))
    }

    /// Which member of an aggregate or a vector an op reads or writes, if that is known.
    fn position(&self, op: Op) -> Option<List<i64>> {
        let ir = self.ir;
        match op.name(ir) {
            llvm::InsertValue::NAME | llvm::ExtractValue::NAME => {
                I64Array::decode(ir, op.attribute(ir, "position")?)
            }
            llvm::InsertElement::NAME | llvm::ExtractElement::NAME => {
                let lane = self.scalar_bits(*op.operand_slice(ir).last()?)?.to_u64()?;
                Some(List::from_slice(&[lane as i64]))
            }
            _ => None,
        }
    }

    fn access_member(&mut self, op: Op, position: &[i64]) -> Result<Known> {
        let ir = self.ir;
        let container = op.operand(ir, 0);
        // A chain of insertions changes one list, rather than copying it each time.
        let mut whole = self.known(container)?;
        if container.has_one_use(ir) {
            self.values.remove(&container);
        }
        let mut part = &mut whole;
        let mut ty = container.ty(ir);
        for &index in position {
            let mut members = self.members_of(part, ty)?;
            *part = ZERO;
            if Rc::get_mut(&mut members).is_none() {
                self.spend(members.len() as u64)?;
            }
            *part = Known::Members(members);
            let Known::Members(members) = part else { break };
            let place = usize::try_from(index).ok().and_then(|index| Rc::make_mut(members).get_mut(index));
            let Some(found) = place.zip(member(ir, ty, index as usize).and_then(|member| member.1)) else {
                return Ok(POISON);
            };
            (part, ty) = found;
        }
        if op.is::<llvm::ExtractValue>(ir) || op.is::<llvm::ExtractElement>(ir) {
            return Ok(part.clone());
        }
        *part = self.known(op.operand(ir, 1))?;
        Ok(whole)
    }
}

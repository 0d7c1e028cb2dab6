//! Replacing a part of a vector.

use irlab_base::ub::PoisonAttr;
use irlab_kit::op_fold_result::OpFoldResult;

use super::*;

/// A longer constant is not copied for a change while something else uses it.
pub(super) const SHARED_CONSTANT_LIMIT: i64 = 256;

ops! {
    /// A vector with another element or smaller vector at a position.
    Insert = "vector.insert": Pure {
        operands: { value: Any, dest: AnyVector, dynamic_position: [Index] }
        results: { result: SameAs(dest) }
        properties: { static_position: I64Array }
        format: "$value `,` $dest ` ` `[` mixed($dynamic_position, $static_position) `]` attr-dict `:` type($value) `into` type($dest)",
        verify: verify,
        fold: fold,
    }
}

impl Insert {
    pub fn new(value: Value, dest: Value, position: &[OpFoldResult]) -> Draft<Self> {
        let (integers, values) = OpFoldResult::split(position);
        Self::of([value, dest]).dynamic_position(&values).static_position(Integers(integers))
    }

    pub fn at(value: Value, dest: Value, position: &[i64]) -> Draft<Self> {
        Self::new(value, dest, &OpFoldResult::list(position, &[]))
    }

    pub fn position(self, ir: &Ir) -> List<OpFoldResult> {
        OpFoldResult::list(&self.static_position(ir), &self.dynamic_position(ir))
    }
}

fn verify(ir: &Ir, op: Insert) -> Result {
    let position = op.static_position(ir);
    let ty = op.value(ir).ty(ir);
    verify_part(ir, op.dest(ir), &position, &op.dynamic_position(ir), ty)?;
    let is_element = position.len() == sizes(ir, op.dest(ir)).len();
    ensure!(!is_element || !ty.is::<VectorType>(ir), "expected a scalar at this position, not {}", ty);
    Ok(())
}

fn fold(f: &Folder, op: Insert) -> Option<Folded> {
    let value = op.value(f);
    let dest = op.dest(f);
    let written = op.position(f);
    if value.ty(f) == dest.ty(f) {
        return Some(value.into());
    }
    let position = with_constants(f, &written, dest);
    if let Some(earlier) = dest.producer::<Insert>(f).filter(|earlier| earlier.position(f) == position) {
        return Some(repositioned(f, &[value, earlier.dest(f)], &position));
    }
    if position.contains(&OpFoldResult::Static(POISON)) {
        return Some(PoisonAttr {}.intern(f).into());
    }
    let constant = || {
        let new = f.constant(value)?;
        let old = f.constant(dest)?;
        let at = fixed(OpFoldResult::split(&position).0)?;
        let shape = sizes(f, dest);
        if volume(shape) > SHARED_CONSTANT_LIMIT && !op.result(f).has_one_use(f) {
            return None;
        }
        picked(f, dest.ty(f), &|position| match position.strip_prefix(&at[..]) {
            Some(inner) => (new, linear(inner, &shape[at.len()..])),
            None => (old, linear(position, shape)),
        })
    };
    constant()
        .map(Folded::from)
        .or_else(|| (position != written).then(|| repositioned(f, &[value, dest], &position)))
}

patterns!(
    /// insert(v, w), where v has as many elements as w  =>  broadcast(v)
    fn insert_everything(rw: &mut Rewriter, op: Insert) -> Matched {
        require(
            have_one_volume(rw, op.value(rw).ty(rw), op.dest(rw).ty(rw)),
            "some elements of the destination stay",
        )?;
        replace_by_broadcast(rw, op, op.value(rw))
    }

    /// A chain of inserts that sets every element  =>  from_elements
    fn join_inserts(rw: &mut Rewriter, op: Insert) -> Matched {
        let result = op.result(rw);
        let shape = sizes(rw, op.dest(rw));
        require(
            is_fixed(rw, result.ty(rw)) && volume(shape) <= MAX_ELEMENTS,
            "the vector is scalable or too long",
        )?;
        require(
            !result.uses(rw).any(|found| found.index == 1 && found.op.is::<Insert>(rw)),
            "the chain goes on",
        )?;
        let mut chain = Vec::new();
        let mut link = Some(op);
        while let Some(insert) = link {
            require(insert == op || insert.result(rw).has_one_use(rw), "a vector on the way has other uses")?;
            let start =
                linear(&fixed(insert.static_position(rw)).or_miss("a position is not static")?, shape);
            chain.push((start as usize, volume(sizes(rw, insert.value(rw))) as usize, insert.value(rw)));
            link = insert.dest(rw).producer(rw);
        }
        require(
            chain.iter().map(|link| link.1 as i64).sum::<i64>() >= volume(shape),
            "some elements of the destination stay",
        )?;
        let mut is_set = vec![false; volume(shape) as usize];
        let mut left = is_set.len();
        let last = chain.iter().position(|&(start, length, _)| {
            left -= is_set[start..][..length]
                .iter_mut()
                .map(|is_set| usize::from(!std::mem::replace(is_set, true)))
                .sum::<usize>();
            left == 0
        });
        let mut elements = vec![result; is_set.len()];
        for &(start, length, value) in
            chain[..=last.or_miss("some elements of the destination stay")?].iter().rev()
        {
            elements[start..][..length].copy_from_slice(&elements_of(rw, value)?);
        }
        rw.replace_with(op, FromElements::of(elements).result(result.ty(rw)))
    }
);

//! The values that an integer may have, and how ops carry those from their operands to their results.

use irlab_ir::number::Reading::{Signed, Unsigned};

use crate::prelude::*;

/// The interface of an op that can bound its one result, given the range of each operand.
pub struct InferIntRange(pub fn(&Ir, Op, &[IntRange]) -> IntRange);

/// The interface of a loop that can bound an induction variable, given the range of each of its operands.
pub struct InferVariableRange(pub fn(&Ir, Op, Value, &[IntRange]) -> Option<IntRange>);

/// The least and the greatest value in each reading. Of anything but an integer of at most 64 bits, or a vector of
/// those, nothing is known: its width is 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct IntRange {
    pub width: u32,
    pub unsigned: [i128; 2],
    pub signed: [i128; 2],
}

fn limits(width: u32, reading: Reading) -> [i128; 2] {
    let count = 1i128 << width;
    if reading == Signed { [-count / 2, (count - 1) / 2] } else { [0, count - 1] }
}

impl IntRange {
    pub fn full(width: u32) -> Self {
        Self { width, unsigned: limits(width, Unsigned), signed: limits(width, Signed) }
    }

    pub fn of_type(cx: &Context, ty: Type) -> Self {
        Self::full(lane(cx, ty).int_width(cx).filter(|&width| width <= 64).unwrap_or(0))
    }

    pub fn of_result(ir: &Ir, op: Op) -> Self {
        Self::of_type(ir, op.result_at(ir, 0).ty(ir))
    }

    /// The range of these numbers in one reading. It is full if one of them does not fit.
    pub fn spanning(width: u32, reading: Reading, numbers: impl IntoIterator<Item = Option<i128>>) -> Self {
        let [least, most] = limits(width, reading);
        let mut ends = [most, least];
        for number in numbers {
            let Some(number) = number.filter(|number| (least..=most).contains(number)) else {
                return Self::full(width);
            };
            ends = [ends[0].min(number), ends[1].max(number)];
        }
        let mut range = Self::full(width);
        if ends[0] > ends[1] {
            return range;
        }
        // The other reading has one run of numbers too, unless the sign bit changes between the ends.
        let [_, positive] = limits(width, Signed);
        let is_past = ends.map(|end| !(0..=positive).contains(&end));
        let shift = if reading == Signed { 1i128 << width } else { -(1i128 << width) };
        let (own, other) = if reading == Signed {
            (&mut range.signed, &mut range.unsigned)
        } else {
            (&mut range.unsigned, &mut range.signed)
        };
        *own = ends;
        if is_past[0] == is_past[1] {
            *other = ends.map(|end| if is_past[0] { end + shift } else { end });
        }
        range
    }

    pub fn between(width: u32, reading: Reading, ends: [i128; 2]) -> Self {
        Self::spanning(width, reading, ends.map(Some))
    }

    pub fn ends(self, reading: Reading) -> [i128; 2] {
        if reading == Signed { self.signed } else { self.unsigned }
    }

    pub fn union(self, other: Self) -> Self {
        let join = |a: [i128; 2], b: [i128; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self {
            unsigned: join(self.unsigned, other.unsigned),
            signed: join(self.signed, other.signed),
            ..self
        }
    }

    /// Where nothing would be left, as for a result that is always poison, it gives the first of the two.
    pub fn intersection(self, other: Self) -> Self {
        let meet = |a: [i128; 2], b: [i128; 2]| [a[0].max(b[0]), a[1].min(b[1])];
        let both = Self {
            unsigned: meet(self.unsigned, other.unsigned),
            signed: meet(self.signed, other.signed),
            ..self
        };
        if both.unsigned.is_sorted() && both.signed.is_sorted() { both } else { self }
    }

    pub fn constant(self) -> Option<Int> {
        let only =
            [self.unsigned, self.signed].into_iter().find(|ends| self.width > 0 && ends[0] == ends[1])?;
        Some(Int::from_u64(self.width, only[0] as u64))
    }

    pub fn is_non_negative(self) -> bool {
        self.width > 0 && self.signed[0] >= 0
    }

    /// The range of a function that has its extremes where its operands have theirs. With `saturates`, a result that
    /// does not fit is poison, and so does not count.
    pub fn at_corners(
        self,
        other: Self,
        reading: Reading,
        saturates: bool,
        compute: fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let [least, most] = limits(self.width, reading);
        let corners = self.ends(reading).into_iter().flat_map(|a| other.ends(reading).map(|b| compute(a, b)));
        Self::spanning(
            self.width,
            reading,
            corners.map(|value| value.map(|value| if saturates { value.clamp(least, most) } else { value })),
        )
    }

    /// The range after an extension in this reading, or after a truncation.
    pub fn resized(self, width: u32, reading: Reading) -> Self {
        if width == self.width {
            return self;
        }
        if self.width == 0 {
            return Self::full(width);
        }
        if width > self.width {
            return Self::between(width, reading, self.ends(reading));
        }
        let wrapped = |reading: Reading| {
            let [least, _] = limits(width, reading);
            let [low, high] = self.ends(reading).map(|end| end - least);
            let is_one_run = low >> width == high >> width;
            Self::spanning(
                width,
                reading,
                [low, high].map(|end| is_one_run.then(|| end.rem_euclid(1 << width) + least)),
            )
        };
        wrapped(Unsigned).intersection(wrapped(Signed))
    }
}

/// For an op that only moves the lanes of its first so many operands.
pub const fn of_moved_lanes<const OPERANDS: usize>() -> InferIntRange {
    InferIntRange(|_, _, ranges| ranges[1..OPERANDS].iter().fold(ranges[0], |all, &more| all.union(more)))
}

//! The instructions for counted loops.

use irlab_ir::number::Reading;
use irlab_ir::{List, Op, Value};

use crate::shapes::volume;
use crate::{Compiler, Datum, Fallible, Label, Machine, Slot, undefined, unsupported};

/// A counted loop whose body is being compiled.
pub struct Loop {
    counter: Counter,
    targets: [Label; 2],
    outer_stretch: usize,
}

#[derive(Clone, Copy)]
struct Counter {
    variable: Slot,
    upper: Slot,
    step: Slot,
    /// Takes a number from its slot to its reading.
    mask: i128,
    largest: i128,
}

impl Counter {
    #[inline]
    fn read(self, m: &Machine, slot: Slot) -> Fallible<i128> {
        Ok(i128::from(m[slot].number()?) & self.mask)
    }
}

impl Compiler<'_, '_, '_> {
    /// Starts a loop over indices. The bounds are its lower one, its upper one and its step.
    pub fn begin_loop(&mut self, variable: Slot, bounds: [Slot; 3]) -> Loop {
        self.begin_typed_loop(variable, bounds, 64, Reading::Signed)
    }

    /// The same for integers of at most 64 bits.
    pub fn begin_typed_loop(
        &mut self,
        variable: Slot,
        [lower, upper, step]: [Slot; 3],
        width: u32,
        reading: Reading,
    ) -> Loop {
        let all_ones = (1 << width) - 1;
        let (mask, largest) =
            if reading == Reading::Signed { (-1, all_ones >> 1) } else { (all_ones, all_ones) };
        let counter = Counter { variable, upper, step, mask, largest };
        let targets = [self.new_label(), self.new_label()];
        self.branch(&targets, move |m| {
            let step = counter.read(m, step)?;
            if step <= 0 {
                return undefined(format!("has the step {step}, which is not positive"));
            }
            m[variable] = m[lower].clone();
            Ok(usize::from(counter.read(m, lower)? >= counter.read(m, upper)?))
        });
        self.place(targets[0]);
        Loop { counter, targets, outer_stretch: self.begin_stretch() }
    }

    fn end_loop(&mut self, Loop { counter, targets, outer_stretch }: Loop) {
        let is_comparing = self.is_comparing();
        self.branch(&targets, move |m| {
            let next = counter.read(m, counter.variable)? + counter.read(m, counter.step)?;
            if next < counter.read(m, counter.upper)? {
                // Past the largest signed number, an unsigned one is kept as a negative one.
                let is_high = counter.mask != -1 && next > counter.largest >> 1;
                m[counter.variable] =
                    Datum::from(if is_high { next - counter.largest - 1 } else { next } as i64);
                return Ok(0);
            }
            if is_comparing && next > counter.largest {
                return unsupported("counts past the largest integer, where MLIR leaves open what happens");
            }
            Ok(1)
        });
        self.place(targets[1]);
        self.end_stretch(outer_stretch);
    }

    /// Starts a loop from zero to each of these sizes.
    pub fn begin_nest(&mut self, variables: &[Slot], sizes: &[Slot]) -> Vec<Loop> {
        let all = List::from_slice(sizes);
        self.emit(move |m| m.expect_steps(volume(&m.numbers(&all)?)));
        let zero = self.constant_slot(0);
        let one = self.constant_slot(1);
        variables
            .iter()
            .zip(sizes)
            .map(|(&variable, &size)| self.begin_loop(variable, [zero, size, one]))
            .collect()
    }

    pub fn end_nest(&mut self, loops: Vec<Loop>) {
        for inner in loops.into_iter().rev() {
            self.end_loop(inner);
        }
    }

    /// The meaning of a loop whose body takes its variable, and then the values that it carries to its results.
    pub fn carrying_loop(
        &mut self,
        op: Op,
        initial: &[Value],
        begin: impl FnOnce(&mut Self, Slot) -> Loop,
    ) -> Fallible {
        let body = op.regions(self)[0];
        let arguments = self.argument_slots(body);
        let carried = &arguments[1..];
        self.assign(carried, initial);
        let open = begin(self, arguments[0]);
        self.region(body, carried);
        self.end_loop(open);
        self.shift(&self.result_slots(op), carried);
        Ok(())
    }
}

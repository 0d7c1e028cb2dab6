//! What the loops share: how often they run, and the syntax of the values that they carry.

use irlab_base::arith::{AddI, Overflow};
use irlab_kit::prelude::*;

use super::{For, Forall, Parallel};

/// How often a loop runs, as far as rewrites care.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trips {
    Never,
    Once,
    Several,
}

/// The range of one induction variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub lower: OpFoldResult,
    pub upper: OpFoldResult,
    pub step: OpFoldResult,
}

impl Bounds {
    pub fn of_values([lower, upper, step]: [Value; 3]) -> Self {
        Self {
            lower: OpFoldResult::Dynamic(lower),
            upper: OpFoldResult::Dynamic(upper),
            step: OpFoldResult::Dynamic(step),
        }
    }

    /// The range of a value that is the variable of a loop, unless that compares without sign.
    pub fn of_variable(ir: &Ir, variable: Value) -> Option<Self> {
        let owner = variable.block(ir).filter(|_| variable.defining_op(ir).is_none())?.parent(ir)?;
        let all = if let Some(op) = owner.cast::<For>(ir).filter(|op| !op.is_unsigned(ir)) {
            List::from_iter([Self::of_values([op.lower(ir), op.upper(ir), op.step(ir)])])
        } else if let Some(op) = owner.cast::<Parallel>(ir) {
            op.bounds(ir)
        } else {
            owner.cast::<Forall>(ir)?.bounds(ir)
        };
        all.get(variable.position(ir)).copied()
    }

    pub fn zip([lower, upper, step]: [List<OpFoldResult>; 3]) -> List<Self> {
        lower
            .into_iter()
            .zip(upper)
            .zip(step)
            .map(|((lower, upper), step)| Self { lower, upper, step })
            .collect()
    }

    pub fn unzip(dimensions: &[Self]) -> [List<OpFoldResult>; 3] {
        [0, 1, 2].map(|part| {
            dimensions.iter().map(|bounds| [bounds.lower, bounds.upper, bounds.step][part]).collect()
        })
    }

    /// Whether a grid of these dimensions is known not to be empty.
    pub fn have_a_point(ir: &Ir, dimensions: &[Self]) -> bool {
        dimensions
            .iter()
            .all(|bounds| bounds.trips(ir, Reading::Signed).is_some_and(|trips| trips != Trips::Never))
    }

    pub fn trips(self, ir: &Ir, reading: Reading) -> Option<Trips> {
        // Small constants, the usual case, read the same either way and need no wide arithmetic.
        let small = |bound| match bound {
            OpFoldResult::Static(value) => (value >= 0).then_some(value),
            OpFoldResult::Dynamic(value) => value.constant_int(ir).filter(|&value| value >= 0),
        };
        if let (Some(lower), Some(upper), Some(step @ 1..)) =
            (small(self.lower), small(self.upper), small(self.step))
        {
            return Some(if upper <= lower {
                Trips::Never
            } else if upper - lower <= step {
                Trips::Once
            } else {
                Trips::Several
            });
        }
        // One more bit than the bounds have keeps their distance exact.
        let widened = |int: Int| int.resize(int.width() + 1, reading);
        let exact = |bound| match bound {
            OpFoldResult::Static(value) => Some(widened(Int::new(64, value))),
            OpFoldResult::Dynamic(value) => ir.int(value).map(widened),
        };
        // A step that is not positive is undefined, and mlir-opt takes it as no iteration.
        let step = exact(self.step);
        if step.as_ref().is_some_and(Int::is_zero) {
            return Some(Trips::Never);
        }
        let distance = match (self.lower, self.upper) {
            _ if self.lower == self.upper => return Some(Trips::Never),
            _ if let Some((lower, upper)) = exact(self.lower).zip(exact(self.upper)) => &upper - &lower,
            (OpFoldResult::Dynamic(lower), OpFoldResult::Dynamic(upper)) => {
                let sum = upper
                    .producer::<AddI>(ir)
                    .filter(|add| add.overflow(ir).contains(Overflow::of(reading)))?;
                exact(OpFoldResult::Dynamic(sum.other(ir, lower)?))?
            }
            _ => return None,
        };
        if distance.is_negative() || distance.is_zero() || step.as_ref().is_some_and(Int::is_negative) {
            return Some(Trips::Never);
        }
        let step = step?;
        Some(if distance.compare(&step, Reading::Signed).is_le() { Trips::Once } else { Trips::Several })
    }
}

/// `(%i, %j)`
pub fn parse_induction_variables<'c>(p: &mut Parser<'c>) -> Result<Vec<Argument<'c>>> {
    let mut variables = Vec::new();
    p.each_in("(", ")", |p| {
        variables.push(p.argument_of_type(p.cx.index_type())?);
        Ok(())
    })?;
    Ok(variables)
}

/// A list with an item for each induction variable.
pub fn parse_per_variable(p: &mut Parser, keyword: &str, variables: usize) -> Result<List<OpFoldResult>> {
    p.expect(keyword)?;
    let start = p.span();
    let list = OpFoldResult::parse_list(p, "(", ")")?;
    let wanted = count(variables, "operand");
    ensure!(list.len() == variables, at p.span_since(start), "expected {}: one for each induction variable", wanted);
    Ok(list)
}

/// `(%a = %x, %b = %y)`: block arguments and their initial values, whose types come later.
#[derive(Default)]
pub struct Carried<'c>(Vec<(Argument<'c>, Operand<'c>)>);

impl<'c> Carried<'c> {
    pub fn parse(p: &mut Parser<'c>) -> Result<Self> {
        let mut carried = Vec::new();
        p.each_in("(", ")", |p| {
            let argument = p.argument_of_type(p.cx.index_type())?;
            p.expect("=")?;
            let initial = p.operand()?;
            carried.push((argument, initial));
            Ok(())
        })?;
        Ok(Self(carried))
    }

    /// Appends the initial values to `operands`, and the arguments to `arguments`.
    pub fn resolve(
        self,
        p: &mut Parser<'c>,
        types: &[Type],
        operands: &mut List<Value>,
        arguments: &mut Vec<Argument<'c>>,
    ) -> Result {
        ensure!(
            self.0.len() == types.len(),
            "mismatch in number: the loop has {}, but {} for them",
            count(self.0.len(), "loop-carried value"),
            count(types.len(), "type")
        );
        for ((mut argument, initial), &ty) in self.0.into_iter().zip(types) {
            argument.ty = ty;
            arguments.push(argument);
            operands.push(p.resolve(initial, ty)?);
        }
        Ok(())
    }

    /// Prints `prefix` and the list, unless that is empty.
    pub fn print(p: &mut Printer, prefix: &str, arguments: &[Value], initial: &[Value]) {
        if !initial.is_empty() {
            let pairs = arguments.iter().zip(initial);
            p.put(prefix)
                .put("(")
                .each(pairs, |p, (&argument, &value)| {
                    p.put(argument).put(" = ").put(value);
                })
                .put(")");
        }
    }
}

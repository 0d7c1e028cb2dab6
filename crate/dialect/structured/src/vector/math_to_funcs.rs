//! `convert-math-to-funcs`: calls of functions that compute powers and leading zeros with plain arithmetic.

use irlab_base::arith::IntPredicate::{self, Eq, Ne, Sle, Slt};
use irlab_base::arith::{
    self, AddI, AndI, CmpI, DivF, DivSI, MulF, MulI, Select, ShLI, ShRUI, SubI, index_constant,
};
use irlab_base::builtin::expand;
use irlab_base::func::{Call, Func, Return};
use irlab_base::{cf, math};
use irlab_kit::prelude::*;
use irlab_rewrite::{
    Legality, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner, Target,
};
use irlab_syntax::Show;
use rustc_hash::FxHashSet;

use super::lower::unroll::for_each_lane;
use super::scalar;
use crate::scf::build::{either, repeat_with};

pub const PASS: PassDef = PassDef::new(
    "convert-math-to-funcs",
    "Turn integer powers into calls of functions that it adds.",
    prepare,
)
.titled("ConvertMathToFuncs")
.with_options(&[
    OptionDef::switch("convert-ctlz", "Do the same for `math.ctlz`."),
    OptionDef::new(
        "min-width-of-fpowi-exponent",
        OptionKind::Integer,
        "1",
        "Leave a `math.fpowi` whose exponent is narrower.",
    ),
])
.lowering(&[math::IPowI::NAME], &["arith", "cf", "func"]);

/// The interface of the dialect that can mark a function of which several modules may have a copy.
pub struct MarkShared(pub fn(&mut Rewriter, Op));

type Define = fn(&mut Blocks) -> Matched;

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let takes_ctlz = options.switch("convert-ctlz");
    let min_width = options.integer("min-width-of-fpowi-exponent");
    let definition = move |ir: &Ir, op: Op| -> Option<Define> {
        let types = scalar_types(ir, op);
        let width = i64::from(types.last()?.signless_width(ir)?);
        match op.name(ir) {
            math::IPowI::NAME => Some(integer_power),
            math::FPowI::NAME if width >= min_width => Some(float_power),
            math::Ctlz::NAME if takes_ctlz => Some(leading_zeros),
            _ => None,
        }
    };
    let call = Pattern::new(
        "call_definition",
        "math",
        "f(x)  =>  a call of a function that computes f",
        move |rw, op| {
            definition(rw, op).or_miss("it needs no function")?;
            let callee = SymbolRefAttr { root: function_name(rw, op), nested: List::new() }.intern(rw);
            let ty = scalar_types(rw, op)[0];
            let result = for_each_lane(rw, &op.operands(rw), &mut |rw, scalars| {
                rw.value(Call::of(scalars).callee(callee).result(ty))
            })?;
            rw.replace(op, [result])
        },
    );
    let patterns = PatternSet::from_iter([call]);
    let target = Target::default().with(Legality::Legal, ["arith", "cf", "func", "scf", "vector"]);
    Ok(Box::new(move |rw, root, _| {
        ensure!(
            root.has(rw, Trait::SymbolTable),
            "`convert-math-to-funcs` runs on a module, to which it adds functions"
        );
        let mut defined = FxHashSet::default();
        let mut symbols = Symbols::default();
        for op in Vec::from_iter(root.post_order(rw)) {
            let Some((define, table)) = definition(rw, op).zip(Symbols::nearest_table(rw, op)) else {
                continue;
            };
            let name = function_name(rw, op);
            if defined.insert((table, name)) && symbols.lookup(rw, table, name).is_none() {
                let added = rw.transaction("define-function", |rw| add_function(rw, op, table, define));
                added.map_err(|reason| {
                    error!("`{}` gets no function: {}", op.name(rw), &*reason.0).at(op.span(rw))
                })?;
            }
        }
        expand(rw, root, &target, &patterns)
    }))
}

fn scalar_types(ir: &Ir, op: Op) -> List<Type> {
    op.operand_slice(ir).iter().map(|operand| scalar(ir, operand.ty(ir))).collect()
}

fn function_name(ir: &Ir, op: Op) -> Name {
    let mut types = scalar_types(ir, op);
    types.dedup();
    let types: Vec<String> = types.iter().map(|ty| ty.show(ir.cx()).unwrap_or_default()).collect();
    ir.name(format!("__mlir_{}_{}", op.name(ir).replace('.', "_"), types.join("_")))
}

fn add_function(rw: &mut Rewriter, user: Op, table: Op, define: Define) -> Matched {
    let inputs = scalar_types(rw, user);
    let ty = FunctionType { results: inputs[..1].into(), inputs: inputs.clone() }.intern(rw);
    rw.use_loc(user.loc(rw));
    rw.set_place(Place::End(table.regions(rw)[0].entry(rw).or_miss("the module has no block")?));
    let function = rw.create(
        Func::draft().sym_name(function_name(rw, user)).sym_visibility(rw.name("private")).function_type(ty),
    );
    if let Some(MarkShared(mark)) = rw.cx().dialects().find_map(|dialect| dialect.interfaces.get()) {
        mark(rw, function.op());
    }
    let entry = rw.append_block(function.body(rw), &inputs);
    rw.set_place(Place::End(entry));
    define(&mut Blocks { region: function.body(rw), arguments: entry.arguments(rw), rw })
}

/// Writes the body of a function block by block.
struct Blocks<'a, 'c> {
    rw: &'a mut Rewriter<'c>,
    region: Region,
    arguments: List<Value>,
}

type Jump<'a> = (Block, &'a [Value]);

impl Blocks<'_, '_> {
    /// A block that is not yet in the function, with arguments of the types of these values.
    fn label(&mut self, like: &[Value]) -> Block {
        let block = self.rw.create_block();
        for value in like {
            self.rw.add_argument(block, value.ty(self.rw), self.rw.current_loc());
        }
        block
    }

    /// Goes on in a block, and gives its arguments.
    fn enter(&mut self, block: Block) -> List<Value> {
        self.rw.move_block(block, self.region, None);
        self.rw.set_place(Place::End(block));
        block.arguments(self.rw)
    }

    fn int(&mut self, like: Value, number: i64) -> Matched<Value> {
        arith::splat_constant(self.rw, like.ty(self.rw), number)
    }

    fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.rw.value(CmpI::new(predicate, lhs, rhs))
    }

    fn apply<T: TypedOp>(&mut self, operands: [Value; 2]) -> Value {
        self.rw.value(Draft::<T>::new(operands))
    }

    fn jump(&mut self, (block, values): Jump) {
        self.rw.create(cf::Br::of(values.iter().copied()).successors(&[block]));
    }

    fn branch(&mut self, condition: Value, yes: Jump, no: Jump) {
        let draft = Draft::<cf::CondBr>::new([condition]).next_field(yes.1).next_field(no.1);
        self.rw.create(draft.successors(&[yes.0, no.0]));
    }

    /// Goes on where a condition holds, and otherwise jumps.
    fn only_if(&mut self, condition: Value, otherwise: Jump) {
        let next = self.label(&[]);
        self.branch(condition, (next, &[]), otherwise);
        self.enter(next);
    }

    fn give(&mut self, result: Value) {
        self.rw.create(Return::of([result]));
    }

    /// Returns what `result` makes if a condition holds, and otherwise goes on.
    fn give_if(&mut self, condition: Value, result: impl FnOnce(&mut Self) -> Value) {
        let rest = self.label(&[]);
        self.only_if(condition, (rest, &[]));
        let result = result(self);
        self.give(result);
        self.enter(rest);
    }

    /// What the op `T` makes of these operands if a condition holds, and otherwise `unchanged`.
    fn apply_if<T: TypedOp>(&mut self, condition: Value, operands: [Value; 2], unchanged: Value) -> Value {
        let join = self.label(&[unchanged]);
        self.only_if(condition, (join, &[unchanged]));
        let changed = self.apply::<T>(operands);
        self.jump((join, &[changed]));
        self.enter(join)[0]
    }

    fn is_odd(&mut self, number: Value, [zero, one]: [Value; 2]) -> Value {
        let bit = self.apply::<AndI>([number, one]);
        self.compare(Ne, bit, zero)
    }

    /// The loop of squares, which multiplies by `T`. With no bit of the power left, it does `leave` with the result.
    fn square_and_multiply<T: TypedOp>(
        &mut self,
        start: Block,
        [zero, one]: [Value; 2],
        leave: impl FnOnce(&mut Self, Value, Value),
    ) {
        let [result, base, power] = self.enter(start)[..] else { return };
        let is_odd = self.is_odd(power, [zero, one]);
        let result = self.apply_if::<T>(is_odd, [result, base], result);
        let rest = self.apply::<ShRUI>([power, one]);
        let is_done = self.compare(Eq, rest, zero);
        leave(self, is_done, result);
        let square = self.apply::<T>([base, base]);
        self.jump((start, &[result, square, rest]));
    }
}

fn integer_power(b: &mut Blocks) -> Matched {
    let base = b.arguments[0];
    let power = b.arguments[1];
    let [zero, one, minus_one] = [b.int(base, 0)?, b.int(base, 1)?, b.int(base, -1)?];
    let is_zero = b.compare(Eq, power, zero);
    b.give_if(is_zero, |_| one);
    let squares = b.label(&[base; 3]);
    let is_negative = b.compare(Sle, power, zero);
    b.only_if(is_negative, (squares, &[one, base, power]));
    let is_undefined = b.compare(Eq, base, zero);
    b.give_if(is_undefined, |b| b.apply::<DivSI>([one, zero]));
    let is_one = b.compare(Eq, base, one);
    b.give_if(is_one, |_| one);
    let fraction = b.label(&[]);
    let alternates = b.compare(Eq, base, minus_one);
    b.only_if(alternates, (fraction, &[]));
    let is_odd = b.is_odd(power, [zero, one]);
    b.give_if(is_odd, |_| minus_one);
    b.give(one);
    b.enter(fraction);
    b.give(zero);
    b.square_and_multiply::<MulI>(squares, [zero, one], |b, is_done, result| b.give_if(is_done, |_| result));
    Ok(())
}

fn float_power(b: &mut Blocks) -> Matched {
    let base = b.arguments[0];
    let power = b.arguments[1];
    let format = base.ty(b.rw).float_format(b.rw).or_miss("its base is no float")?;
    let unit = b.rw.value(arith::Constant::new(b.rw.float_attr(Float::from_f64(format, 1.0))));
    let [zero, one] = [b.int(power, 0)?, b.int(power, 1)?];
    let ty = power.ty(b.rw);
    let width = ty.int_width(b.rw).unwrap_or(64);
    let [least, most] = [Int::min_value, Int::max_value].map(|extreme| {
        b.rw.value(arith::Constant::new(
            IntegerAttr { value: extreme(width, Reading::Signed), ty }.intern(b.rw),
        ))
    });
    let is_zero = b.compare(Eq, power, zero);
    b.give_if(is_zero, |_| unit);
    let is_negative = b.compare(Sle, power, zero);
    // The least power has no negative, so it takes the greatest and one more factor.
    let is_least = b.compare(Eq, power, least);
    let negated = b.apply::<SubI>([zero, power]);
    let magnitude = b.rw.value(Select::of([is_negative, negated, power]));
    let magnitude = b.rw.value(Select::of([is_least, most, magnitude]));
    let [squares, done, again] = [b.label(&[base, base, power]), b.label(&[base]), b.label(&[])];
    b.jump((squares, &[unit, base, magnitude]));
    b.square_and_multiply::<MulF>(squares, [zero, one], |b, is_done, result| {
        b.branch(is_done, (done, &[result]), (again, &[]));
        b.enter(again);
    });
    let result = b.enter(done)[0];
    let result = b.apply_if::<MulF>(is_least, [result, base], result);
    let result = b.apply_if::<DivF>(is_negative, [unit, result], result);
    b.give(result);
    Ok(())
}

fn leading_zeros(b: &mut Blocks) -> Matched {
    let number = b.arguments[0];
    let ty = number.ty(b.rw);
    let width = i64::from(ty.int_width(b.rw).unwrap_or(64));
    let [all, zero] = [b.int(number, width)?, b.int(number, 0)?];
    let is_zero = b.compare(Eq, number, zero);
    let count = either(b.rw, Some(is_zero), &[number], &mut |rw, holds| {
        if holds {
            return Ok(List::from_slice(&[all]));
        }
        let first = index_constant(rw, 1);
        let one = arith::splat_constant(rw, ty, 1)?;
        let end = index_constant(rw, width);
        let none = arith::splat_constant(rw, ty, 0)?;
        let state = repeat_with(rw, [first, end, first], &[number, none], &mut |rw, _, state| {
            let is_found = rw.value(CmpI::new(Slt, state[0], zero));
            either(rw, Some(is_found), state, &mut |rw, holds| {
                let mut state = List::from_slice(state);
                if !holds {
                    state[1] = rw.value(AddI::of([state[1], one]));
                    state[0] = rw.value(ShLI::of([state[0], one]));
                }
                Ok(state)
            })
        })?;
        Ok(state[1..].into())
    })?;
    b.give(count[0]);
    Ok(())
}

//! `convert-math-to-libm`: calls of the C library, one for each element of a vector.

use std::cell::RefCell;
use std::rc::Rc;

use irlab_base::arith::{ExtF, TruncF};
use irlab_base::builtin::expand;
use irlab_base::func::{Call, Func};
use irlab_base::math::*;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_rewrite::{Legality, PassDef, Pattern, PatternSet, Target};
use rustc_hash::FxHashMap;

use super::lower::unroll::for_each_lane;

pub const PASS: PassDef = PassDef::new(
    "convert-math-to-libm",
    "Turn the functions of `math` into calls of the C library.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("ConvertMathToLibmPass")
.lowering(WITHOUT_INTRINSIC, &["func", "arith"]);

/// The ops that have no other way to LLVM.
const WITHOUT_INTRINSIC: &[&str] =
    &[Acosh::NAME, Asinh::NAME, Atanh::NAME, Cbrt::NAME, Erf::NAME, Erfc::NAME];

/// The function for each op on `f64`. That for `f32` has an `f` after its name.
const FUNCTIONS: &[(&str, &str)] = &[
    (AbsF::NAME, "fabs"),
    (Acos::NAME, "acos"),
    (Acosh::NAME, "acosh"),
    (Asin::NAME, "asin"),
    (Asinh::NAME, "asinh"),
    (Atan::NAME, "atan"),
    (Atan2::NAME, "atan2"),
    (Atanh::NAME, "atanh"),
    (Cbrt::NAME, "cbrt"),
    (Ceil::NAME, "ceil"),
    (Cos::NAME, "cos"),
    (Cosh::NAME, "cosh"),
    (Erf::NAME, "erf"),
    (Erfc::NAME, "erfc"),
    (Exp::NAME, "exp"),
    (Exp2::NAME, "exp2"),
    (ExpM1::NAME, "expm1"),
    (Floor::NAME, "floor"),
    (Fma::NAME, "fma"),
    (Log::NAME, "log"),
    (Log10::NAME, "log10"),
    (Log1p::NAME, "log1p"),
    (Log2::NAME, "log2"),
    (PowF::NAME, "pow"),
    (Round::NAME, "round"),
    (RoundEven::NAME, "roundeven"),
    (Rsqrt::NAME, "rsqrt"),
    (Sin::NAME, "sin"),
    (Sinh::NAME, "sinh"),
    (Sqrt::NAME, "sqrt"),
    (Tan::NAME, "tan"),
    (Tanh::NAME, "tanh"),
    (Trunc::NAME, "trunc"),
];

/// The symbols that were there before the pass, and the declarations that it has added.
#[derive(Default)]
struct Library {
    symbols: Symbols,
    declared: FxHashMap<(Op, Name), Op>,
}

fn run(rw: &mut Rewriter, root: Op) -> Result {
    let library = Rc::new(RefCell::new(Library::default()));
    let pattern = |&(op_name, function): &(&'static str, &'static str)| {
        let library = Rc::clone(&library);
        Pattern::new("call_libm", op_name, "f(x)  =>  a call of the C library's f", move |rw, op| {
            replace_by_calls(rw, op, function, root, &mut library.borrow_mut())
        })
    };
    let patterns: PatternSet = FUNCTIONS.iter().map(pattern).collect();
    let target = Target::default().with(Legality::Legal, ["arith", "builtin", "func", "vector"]);
    expand(rw, root, &target, &patterns)
}

fn replace_by_calls(rw: &mut Rewriter, op: Op, function: &str, root: Op, library: &mut Library) -> Matched {
    let ty = op.result_at(rw, 0).ty(rw);
    let element = ty.element_or_self(rw);
    let (format, suffix) = match element.float_format(rw) {
        Some(FloatFormat::F64) => (FloatFormat::F64, ""),
        Some(FloatFormat::F32 | FloatFormat::F16 | FloatFormat::BF16) => (FloatFormat::F32, "f"),
        _ => return miss("the C library has no function on this type"),
    };
    let callee = Callee { name: rw.name([function, suffix].concat()), ty: rw.float_type(format) };
    let operands = op.operands(rw);
    let result = for_each_lane(rw, &operands, &mut |rw, scalars| callee.call(rw, scalars))?;
    let table = Symbols::nearest_table(rw, op).filter(|&table| root.contains(rw, table));
    library.declare(rw, table.or_miss("only a pass on the module can declare a function")?, &callee, op)?;
    rw.replace(op, [result])
}

struct Callee {
    name: Name,
    /// The type of its arguments and of its result.
    ty: Type,
}

impl Callee {
    fn call(&self, rw: &mut Rewriter, mut arguments: List<Value>) -> Value {
        let given = arguments[0].ty(rw);
        if given != self.ty {
            for argument in &mut arguments {
                *argument = rw.value(ExtF::of([*argument]).result(self.ty));
            }
        }
        let symbol = SymbolRefAttr { root: self.name, nested: List::new() }.intern(rw);
        let result = rw.value(Call::of(arguments).callee(symbol).result(self.ty));
        if given == self.ty { result } else { rw.value(TruncF::of([result]).result(given)) }
    }
}

impl Library {
    fn declare(&mut self, rw: &mut Rewriter, table: Op, callee: &Callee, user: Op) -> Matched {
        let inputs = user.operand_slice(rw).iter().map(|_| callee.ty).collect();
        let ty = FunctionType { inputs, results: List::from_slice(&[callee.ty]) }.intern(rw);
        if self.declared.get(&(table, callee.name)).is_some_and(|function| function.is_alive(rw)) {
            return Ok(());
        }
        if let Some(found) = self.symbols.lookup(rw, table, callee.name) {
            let fits = found.is::<Func>(rw) && found.attribute(rw, "function_type") == Some(ty.into_attr(rw));
            require(fits, "the name of the library's function is taken by something else")?;
            return require(!found.contains(rw, user), "the function would call itself");
        }
        rw.set_place(Place::Start(table.regions(rw)[0].entry(rw).or_miss("the module has no block")?));
        let draft = Func::draft().sym_name(callee.name).sym_visibility(rw.name("private")).function_type(ty);
        let function = rw.create(draft).op();
        rw.set_attribute(function, "llvm.readnone", Some(UnitAttr {}.intern(rw)));
        self.declared.insert((table, callee.name), function);
        Ok(())
    }
}

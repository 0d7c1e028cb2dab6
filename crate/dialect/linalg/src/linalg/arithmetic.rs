//! The functions and conversions in the bodies of named ops, and the ops that compute them for each type.

use irlab_base::arith::Constant;
use irlab_ir::number::FloatFormat;
use irlab_kit::declare::records::Holds::Keyword;
use irlab_kit::prelude::*;
use irlab_kit::{choices, records};

choices! {
    /// What an element-wise op computes.
    Function = "linalg.elementwise_kind", "<$>" {
        Exp: "exp", Log: "log", Abs: "abs", Ceil: "ceil", Floor: "floor", NegF: "negf", Reciprocal: "reciprocal",
        Round: "round", Sqrt: "sqrt", Rsqrt: "rsqrt", Square: "square", Tanh: "tanh", Erf: "erf",
        Add: "add", Sub: "sub", Mul: "mul", Div: "div", DivUnsigned: "div_unsigned", MaxSigned: "max_signed",
        MinSigned: "min_signed", MaxUnsigned: "max_unsigned", MinUnsigned: "min_unsigned", PowF: "powf",
        Select: "select",
    }

    /// How an integer is read when it is converted to the type of the output.
    Casting = "linalg.type_fn", "<$>" { Signed: "cast_signed", Unsigned: "cast_unsigned" }
}

records! {
    /// A function of one number.
    "linalg.unary_fn" { value: Keyword("exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf") } template: Some("<$>");
    /// A function of two numbers.
    "linalg.binary_fn" { value: Keyword("add sub mul div div_unsigned max_signed min_signed max_unsigned min_unsigned powf") } template: Some("<$>");
    /// A function of three numbers.
    "linalg.ternary_fn" { value: Keyword("select") } template: Some("<$>");
}

impl Function {
    pub fn arity(self) -> usize {
        1 + usize::from(self as u8 >= Self::Add as u8) + usize::from(self == Self::Select)
    }

    /// The op that computes it for floats, for integers, for booleans and for complex numbers.
    fn ops(self) -> [&'static str; 4] {
        let on_floats = |name| [name, "", "", ""];
        match self {
            Self::Exp => on_floats("math.exp"),
            Self::Log => on_floats("math.log"),
            Self::Abs => on_floats("math.absf"),
            Self::Ceil => on_floats("math.ceil"),
            Self::Floor => on_floats("math.floor"),
            Self::NegF => on_floats("arith.negf"),
            Self::Reciprocal => on_floats("arith.divf"),
            Self::Round => on_floats("math.round"),
            Self::Sqrt => on_floats("math.sqrt"),
            Self::Rsqrt => on_floats("math.rsqrt"),
            Self::Square => on_floats("arith.mulf"),
            Self::Tanh => on_floats("math.tanh"),
            Self::Erf => on_floats("math.erf"),
            Self::PowF => on_floats("math.powf"),
            Self::Add => ["arith.addf", "arith.addi", "arith.ori", "complex.add"],
            Self::Sub => ["arith.subf", "arith.subi", "", "complex.sub"],
            Self::Mul => ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"],
            Self::Div => ["arith.divf", "arith.divsi", "", "complex.div"],
            Self::DivUnsigned => ["", "arith.divui", "", ""],
            Self::MaxSigned => ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""],
            Self::MinSigned => ["arith.minimumf", "arith.minsi", "arith.minsi", ""],
            Self::MaxUnsigned => ["", "arith.maxui", "arith.maxui", ""],
            Self::MinUnsigned => ["", "arith.minui", "arith.minui", ""],
            Self::Select => ["arith.select"; 4],
        }
    }

    pub(super) fn build(self, rw: &mut Rewriter, mut operands: Vec<Value>) -> Result<Value> {
        let types = rw.types(&operands[usize::from(self == Self::Select)..]);
        let ty = types[0];
        let class = [
            ty.is::<FloatType>(rw),
            ty.signless_width(rw) > Some(1),
            ty == rw.bool_type(),
            ty.is::<ComplexType>(rw),
        ];
        let name = class.iter().position(|&is_so| is_so).map_or("", |class| self.ops()[class]);
        ensure!(
            !name.is_empty() && types.iter().all(|&other| other == ty),
            "cannot compute `{}` of {}",
            self.keyword(),
            types
        );
        match self {
            Self::Square => operands.push(operands[0]),
            Self::Reciprocal => operands.insert(0, float(rw, ty, 1.0)),
            _ => {}
        }
        Ok(make(rw, name, &operands, ty))
    }
}

fn make(rw: &mut Rewriter, name: &str, operands: &[Value], ty: Type) -> Value {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = operands.into();
    state.results = List::from_slice(&[ty]);
    rw.create_op(&state).result_at(rw, 0)
}

/// The constant of a float type that is nearest to a number.
pub(super) fn float(rw: &mut Rewriter, ty: Type, value: f64) -> Value {
    let format = ty.float_format(rw).unwrap_or(FloatFormat::F64);
    rw.value(Constant::new(rw.float_attr(Float::from_f64(format, value))))
}

pub(super) fn convert(rw: &mut Rewriter, value: Value, to: Type, casting: Casting) -> Result<Value> {
    let from = value.ty(rw);
    let pick = |signed, unsigned| if casting == Casting::Signed { signed } else { unsigned };
    let widths = from.scalar_width(rw).zip(to.scalar_width(rw));
    let is_float = |ty: Type| ty.is::<FloatType>(rw);
    let name = match (widths.filter(|_| !to.is_index(rw)), is_float(from), is_float(to)) {
        _ if from == to => return Ok(value),
        _ if let Some(&ComplexType { element }) = to.get(rw) => {
            let parts = match from.get(rw) {
                Some(&ComplexType { element: own }) => {
                    let [re, im] = ["complex.re", "complex.im"].map(|part| make(rw, part, &[value], own));
                    [convert(rw, re, element, casting)?, convert(rw, im, element, casting)?]
                }
                None => [convert(rw, value, element, casting)?, float(rw, element, 0.0)],
            };
            return Ok(make(rw, "complex.create", &parts, to));
        }
        (Some(_), false, false) if from.is_index(rw) => "arith.index_cast",
        (Some(_), false, true) if !from.is_index(rw) => pick("arith.sitofp", "arith.uitofp"),
        (Some(_), true, false) => pick("arith.fptosi", "arith.fptoui"),
        (Some((a, b)), false, false) if a != b => {
            if a < b {
                pick("arith.extsi", "arith.extui")
            } else {
                "arith.trunci"
            }
        }
        (Some((a, b)), true, true) if a != b => {
            if a < b {
                "arith.extf"
            } else {
                "arith.truncf"
            }
        }
        _ => bail!("cannot convert {} to {}", from, to),
    };
    Ok(make(rw, name, &[value], to))
}

//! Writing expressions, maps and sets as MLIR does.

use std::fmt::{self, Debug, Display, Formatter, Write};

use super::{AffineExpr, AffineKind, AffineMap, AffineOp, Constraint, IntegerSet, Variable};

impl AffineExpr {
    /// Writes the expression, and leaves it to `name` to write each variable.
    pub fn write(
        &self,
        out: &mut dyn Write,
        name: &dyn Fn(Variable, &mut dyn Write) -> fmt::Result,
    ) -> fmt::Result {
        Writer { out, name }.expr(self)
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    name: &'a dyn Fn(Variable, &mut dyn Write) -> fmt::Result,
}

impl Writer<'_> {
    fn expr(&mut self, expr: &AffineExpr) -> fmt::Result {
        let (op, left, right) = match expr.kind() {
            AffineKind::Constant(value) => return write!(self.out, "{value}"),
            AffineKind::Variable(variable) => return (self.name)(*variable, self.out),
            AffineKind::Binary(op, left, right) => (op, left, right),
        };
        let spelling = match op {
            AffineOp::Add => {
                self.expr(left)?;
                return self.added_term(right);
            }
            AffineOp::Mul if right.as_constant() == Some(-1) => {
                self.out.write_char('-')?;
                return self.operand(left);
            }
            AffineOp::Mul => " * ",
            AffineOp::Mod => " mod ",
            AffineOp::FloorDiv => " floordiv ",
            AffineOp::CeilDiv => " ceildiv ",
        };
        self.operand(left)?;
        self.out.write_str(spelling)?;
        self.operand(right)
    }

    /// Writes a negative term as a subtraction, unless its magnitude, 2^63, would not read back.
    fn added_term(&mut self, term: &AffineExpr) -> fmt::Result {
        let subtracted = |value: i64| value.checked_neg().filter(|&magnitude| magnitude > 0);
        if let Some(magnitude) = term.as_constant().and_then(subtracted) {
            return write!(self.out, " - {magnitude}");
        }
        let product = term.with_constant(AffineOp::Mul);
        let Some((x, magnitude)) = product.and_then(|(x, factor)| Some((x, subtracted(factor)?))) else {
            self.out.write_str(" + ")?;
            return self.expr(term);
        };
        self.out.write_str(" - ")?;
        match magnitude {
            1 if x.operands(AffineOp::Add).is_none() => self.expr(x),
            1 => self.operand(x),
            _ => {
                self.operand(x)?;
                write!(self.out, " * {magnitude}")
            }
        }
    }

    fn operand(&mut self, expr: &AffineExpr) -> fmt::Result {
        if !matches!(expr.kind(), AffineKind::Binary(..)) {
            return self.expr(expr);
        }
        self.out.write_char('(')?;
        self.expr(expr)?;
        self.out.write_char(')')
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Variable::Dim(position) => write!(f, "d{position}"),
            Variable::Symbol(position) => write!(f, "s{position}"),
        }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, &|variable, out| write!(out, "{variable}"))
    }
}

impl Debug for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} 0", self.expr, if self.is_equality { "==" } else { ">=" })
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        variables(f, self.dims, self.symbols)?;
        list(f, " -> (", self.results.iter(), ')')
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        variables(f, self.dims, self.symbols)?;
        list(f, " : (", self.constraints.iter(), ')')
    }
}

fn variables(f: &mut Formatter<'_>, dims: u32, symbols: u32) -> fmt::Result {
    list(f, "(", (0..dims).map(Variable::Dim), ')')?;
    if symbols == 0 { Ok(()) } else { list(f, "[", (0..symbols).map(Variable::Symbol), ']') }
}

fn list(f: &mut Formatter<'_>, open: &str, items: impl Iterator<Item: Display>, close: char) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_char(close)
}

//! Affine maps, integer sets and their expressions.

use irlab_ir::affine::{AffineExpr, AffineMap, AffineOp, Constraint, IntegerSet, Variable};
use irlab_ir::builtin::{AffineMapAttr, IntegerSetAttr};
use irlab_ir::{Attr, Declared, Result, Span, bail, ensure, error, message};
use rustc_hash::FxHashMap;

use crate::{Reader, Token};

/// Reads a dimension or a symbol.
type ReadVariable<'a, 'c> = &'a mut dyn FnMut(&mut Reader<'c>) -> Result<Variable>;

/// The names in `(i, j)[n]`.
#[derive(Default)]
struct Declarations<'c> {
    dims: u32,
    symbols: u32,
    by_name: FxHashMap<&'c str, Variable>,
}

impl<'c> Declarations<'c> {
    fn read(reader: &mut Reader<'c>) -> Result<Self> {
        let mut all = Self::default();
        all.dims = all.list(reader, "(", ")", Variable::Dim)?;
        if reader.at("[") {
            all.symbols = all.list(reader, "[", "]", Variable::Symbol)?;
        }
        Ok(all)
    }

    fn list(
        &mut self,
        reader: &mut Reader<'c>,
        open: &str,
        close: &str,
        make: fn(u32) -> Variable,
    ) -> Result<u32> {
        let mut count = 0;
        reader.list(open, close, |reader| {
            let span = reader.span();
            let name = reader.take(Token::Word, "the name of a dimension or symbol")?;
            ensure!(self.by_name.insert(name, make(count)).is_none(), at span, "redefinition of identifier `{}`", name);
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn expr(&self, reader: &mut Reader<'c>) -> Result<AffineExpr> {
        reader.affine_expr(&mut |reader| {
            if reader.token() != Token::Word {
                return Err(reader.unexpected(message!("an affine expression")));
            }
            let span = reader.span();
            let name = reader.bump();
            let undeclared = || error!("use of undeclared identifier `{}`", name).at(span);
            self.by_name
                .get(name)
                .copied()
                .ok_or_else(|| undeclared().suggest(name, self.by_name.keys().copied()))
        })
    }

    fn constraint(&self, reader: &mut Reader<'c>) -> Result<Constraint> {
        let left = self.expr(reader)?;
        let span = reader.span();
        let relation = reader.bump();
        let is_relation = matches!(relation, ">" | "<" | "=") && reader.eat("=");
        ensure!(is_relation, at span, "expected `>=`, `<=` or `==` in an affine constraint");
        let right = self.expr(reader)?;
        let expr = within_limit(if relation == "<" { right - left } else { left - right }, span)?;
        Ok(Constraint { expr, is_equality: relation == "=" })
    }
}

impl<'c> Reader<'c> {
    pub(super) fn affine_map_attr(&mut self) -> Result<Attr> {
        self.angled(Self::affine_map).map(|map| AffineMapAttr { map }.intern(self.cx))
    }

    /// `(i, j)[n] -> (j, i + n)`
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let names = Declarations::read(self)?;
        self.expect("->")?;
        let results = self.list("(", ")", |reader| names.expr(reader))?.into_vec();
        Ok(AffineMap { dims: names.dims, symbols: names.symbols, results })
    }

    pub(super) fn integer_set_attr(&mut self) -> Result<Attr> {
        self.angled(|reader| {
            let names = Declarations::read(reader)?;
            reader.expect(":")?;
            let mut constraints = reader.list("(", ")", |reader| names.constraint(reader))?.into_vec();
            if constraints.is_empty() {
                constraints.push(Constraint { expr: 0.into(), is_equality: true });
            }
            let set = IntegerSet { dims: names.dims, symbols: names.symbols, constraints };
            Ok(IntegerSetAttr { set }.intern(reader.cx))
        })
    }

    /// An affine expression. `variable` reads each operand that is not a number or in parentheses.
    pub fn affine_expr(&mut self, variable: ReadVariable<'_, 'c>) -> Result<AffineExpr> {
        let mut sum = self.affine_term(variable)?;
        while self.at("+") || self.at("-") {
            let span = self.span();
            let sign = self.bump();
            let term = self.affine_term(variable)?;
            sum = within_limit(if sign == "+" { sum + term } else { sum - term }, span)?;
        }
        Ok(sum)
    }

    fn affine_term(&mut self, variable: ReadVariable<'_, 'c>) -> Result<AffineExpr> {
        let mut left = self.affine_operand(variable)?;
        loop {
            let op = match self.text() {
                "*" => AffineOp::Mul,
                "mod" => AffineOp::Mod,
                "floordiv" => AffineOp::FloorDiv,
                "ceildiv" => AffineOp::CeilDiv,
                _ => return Ok(left),
            };
            let span = self.span();
            let spelling = self.bump();
            let right = self.affine_operand(variable)?;
            match op {
                _ if right.is_symbolic() => {}
                AffineOp::Mul if left.is_symbolic() => {}
                AffineOp::Mul => {
                    bail!(at span, "non-affine expression: one operand of `*` has to be constant or symbolic")
                }
                _ => {
                    bail!(at span, "non-affine expression: the right operand of `{}` has to be constant or symbolic", spelling)
                }
            }
            left = within_limit(AffineExpr::binary(op, left, right), span)?;
        }
    }

    fn affine_operand(&mut self, variable: ReadVariable<'_, 'c>) -> Result<AffineExpr> {
        let before = self.cursor;
        let span = self.span();
        let negative = self.eat("-");
        if self.token() == Token::Integer {
            // The sign is read with the digits, or the least constant could not be written.
            self.cursor = before;
            self.integer().map(AffineExpr::constant)
        } else if negative {
            within_limit(-self.nested(|reader| reader.affine_operand(variable))?, span)
        } else if self.eat("(") {
            let inner = self.nested(|reader| reader.affine_expr(variable))?;
            self.expect(")")?;
            Ok(inner)
        } else {
            variable(self).map(AffineExpr::variable)
        }
    }
}

fn within_limit(expr: AffineExpr, span: Span) -> Result<AffineExpr> {
    let limit = AffineExpr::MAX_DEPTH;
    ensure!(expr.depth() <= limit, at span, "this affine expression nests deeper than the limit of {}", limit);
    Ok(expr)
}

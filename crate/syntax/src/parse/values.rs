//! Gives names to values, and finds them again. A name may be used before it is defined.

use irlab_ir::{Error, Id, List, Op, Region, Result, Span, Type, Value, bail, count, error, message};
use rustc_hash::FxHashMap;

use super::scope::Binding;
use crate::{Parser, Reader, Token};

/// The name of a value, as written: `%x` or `%x#1`.
#[derive(Clone, Copy)]
pub struct Operand<'c> {
    pub(crate) name: &'c str,
    pub(crate) number: u32,
    pub span: Span,
}

/// A name and a result number, with their placeholder and their first use.
pub(crate) type Awaited<'c> = ((&'c str, u32), (Value, Span));

/// Placeholders for names that are not defined yet, each with its first use.
pub(super) type AllAwaited<'c> = FxHashMap<(&'c str, u32), (Value, Span)>;

impl Operand<'_> {
    /// Whether both name one value.
    pub fn is_same(self, other: Self) -> bool {
        (self.name, self.number) == (other.name, other.number)
    }
}

impl<'c> Reader<'c> {
    /// `%x` or `%x#1`
    pub fn operand(&mut self) -> Result<Operand<'c>> {
        let mut operand = self.value_name()?;
        if self.token() == Token::Hash {
            let Ok(number) = self.text()[1..].parse() else {
                return Err(self.unexpected(message!("a result number, as in `%x#1`")));
            };
            operand.number = number;
            operand.span = operand.span.to(self.span());
            self.bump();
        }
        Ok(operand)
    }

    #[inline]
    pub(crate) fn value_name(&mut self) -> Result<Operand<'c>> {
        let span = self.span();
        Ok(Operand { name: self.take(Token::Value, "an SSA value such as `%x`")?, number: 0, span })
    }
}

impl<'c> Parser<'c> {
    /// Operands with commas between them, or none.
    pub fn operands(&mut self) -> Result<List<Operand<'c>>> {
        let mut operands = List::new();
        if self.token() == Token::Value {
            self.each(|p| {
                operands.push(p.operand()?);
                Ok(())
            })?;
        }
        Ok(operands)
    }

    /// `(%a, %b)`
    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<List<Operand<'c>>> {
        let mut operands = List::new();
        self.each_in(open, close, |p| {
            operands.push(p.operand()?);
            Ok(())
        })?;
        Ok(operands)
    }

    /// `(%a, %b : i32, f32)` or `()`, whose values are appended.
    pub fn typed_operands(&mut self, values: &mut List<Value>) -> Result {
        self.expect("(")?;
        let operands = self.operands()?;
        let is_typed = self.eat(":") && self.at_type();
        let types = if is_typed { self.separated(|reader| reader.ty())? } else { List::new() };
        self.resolve_all(&operands, &types, values)?;
        self.expect(")")
    }

    /// The value that `operand` names, which the op takes to be of type `ty`.
    pub fn resolve(&mut self, operand: Operand<'c>, ty: Type) -> Result<Value> {
        match self.values.get(operand.name) {
            Some(&mut Binding { first: Some(value), .. })
                if operand.number == 0 && value.ty(&self.builder) == ty =>
            {
                Ok(value)
            }
            _ => self.resolve_any(operand, ty),
        }
    }

    /// The value that `operand` names, where the op says nothing of its type.
    pub(crate) fn resolve_untyped(&mut self, operand: Operand<'c>) -> Result<Value> {
        match self.values.get(operand.name) {
            Some(&mut Binding { first: Some(value), .. }) if operand.number == 0 => Ok(value),
            _ => self.resolve_any(operand, self.cx.unknown_type()),
        }
    }

    #[inline(never)]
    fn resolve_any(&mut self, operand: Operand<'c>, ty: Type) -> Result<Value> {
        let Operand { name, number, span } = operand;
        let (value, known_at, known_as) = match self.values.get(name) {
            Some(&mut Binding { first: None, .. }) => {
                return Ok(self.builder.create_placeholder(ty, self.op_loc));
            }
            Some(&mut Binding { first: Some(first), count: values, offset }) => {
                let definition = Span { start: offset, end: offset + name.len() as u32, ..span };
                if number >= values {
                    let error = error!(
                        "reference to invalid result number: `{}` is {}",
                        name,
                        count(values as usize, "value")
                    );
                    return Err(error.at(span).note(definition, message!("`{}` is defined here", name)));
                }
                (Value::from_index(first.index() + number as usize), definition, "defined")
            }
            None => {
                let entry = self.awaited.entry((name, number));
                let (value, first_use) =
                    *entry.or_insert_with(|| (self.builder.create_placeholder(ty, self.op_loc), span));
                (value, first_use, "first used")
            }
        };
        let actual = value.ty(&self.builder);
        if actual != ty && !self.agree_on_type(value, ty) {
            let error = error!(
                "use of value `{}` expects different type than prior uses: it is {}, not {}",
                name, actual, ty
            );
            return Err(error.at(span).note(known_at, message!("`{}` is {} here", name, known_as)));
        }
        Ok(value)
    }

    /// Resolves each operand with its own type, and appends the values.
    pub fn resolve_all(
        &mut self,
        operands: &[Operand<'c>],
        types: &[Type],
        values: &mut List<Value>,
    ) -> Result {
        if operands.len() != types.len() {
            let span = operands.first().map(|first| first.span.to(operands[operands.len() - 1].span));
            let operands = count(operands.len(), "operand");
            let types = count(types.len(), "type");
            bail!(at span, "each operand needs a type, but there is a list of {} and one of {}", operands, types);
        }
        for (&operand, &ty) in operands.iter().zip(types) {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// Resolves operands of one type, and appends the values.
    pub fn resolve_alike(&mut self, operands: &[Operand<'c>], ty: Type, values: &mut List<Value>) -> Result {
        for &operand in operands {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// Gives a name to `count` consecutive values.
    pub(super) fn define(&mut self, operand: Operand<'c>, first: Value, count: u32) -> Result {
        let Operand { name, span, .. } = operand;
        if let Some(earlier) =
            self.values.get(name).filter(|earlier| !self.leniency.may_shadow(earlier.offset))
        {
            let place = Span { start: earlier.offset, end: earlier.offset + name.len() as u32, ..span };
            // Which of the two a later use means is anyone's guess.
            if earlier.first.take().is_none() {
                return Err(crate::read::follow_on());
            }
            let error = error!("redefinition of SSA value `{}`", name).at(span);
            return Err(error.note(place, message!("previously defined here")));
        }
        self.note_definition(name, Some((first, count)));
        self.values.push(name, Binding { first: Some(first), count, offset: span.start });
        if self.keep_names || !self.awaited.is_empty() {
            for number in 0..count {
                self.introduce(
                    Operand { number, ..operand },
                    Value::from_index(first.index() + number as usize),
                )?;
            }
        }
        Ok(())
    }

    /// Gives a new value its name, and the uses that came before it.
    fn introduce(&mut self, Operand { name, number, span }: Operand<'c>, value: Value) -> Result {
        if self.keep_names {
            self.builder.set_value_name(value, Some(self.reader.cx.name(&name[1..])));
        }
        let Some((placeholder, first_use)) = self.awaited.remove(&(name, number)) else {
            return Ok(());
        };
        let used = placeholder.ty(&self.builder);
        let defined = value.ty(&self.builder);
        if used != defined && !self.agree_on_type(value, used) {
            let error = error!(
                "definition of SSA value `{}` has type {}, but it was used as {}",
                name, defined, used
            );
            return Err(error.at(span).note(first_use, message!("previously used here")));
        }
        self.builder.replace_uses(placeholder, value);
        self.arrivals.insert(placeholder, value);
        Ok(())
    }

    /// Gives an op the operands that its own regions defined after it had named them, for the verifier to refuse.
    pub(super) fn catch_up(&mut self, op: Op) {
        for (index, operand) in op.operands(&self.builder).into_iter().enumerate() {
            if let Some(&value) = self.arrivals.get(&operand) {
                self.builder.set_operand(op, index, value);
            }
        }
    }

    /// Defines a name whose definition has an error, so that its uses add no more.
    pub(super) fn define_broken(&mut self, name: &'c str) {
        if !self.values.is_defined(name) {
            self.note_definition(name, None);
            self.values.push(name, Binding { first: None, count: 0, offset: 0 });
            let mut number = 0;
            while self.awaited.remove(&(name, number)).is_some() {
                number += 1;
            }
        }
    }

    /// Stops waiting for the names that were used from `offset` on.
    pub(crate) fn take_awaited(&mut self, offset: u32) -> Vec<Awaited<'c>> {
        self.awaited.extract_if(|_, (_, span)| span.start >= offset).collect()
    }

    /// Reports the names that were used from `offset` on, and never defined.
    pub(super) fn report_undefined_values(&mut self, region: Region, offset: u32) {
        if self.awaited.is_empty() {
            return;
        }
        if let Some(entry) = region.entry(&self.builder).filter(|_| self.cx.is_lenient()) {
            return self.supply_undefined_values(entry, offset);
        }
        let undefined = self.take_awaited(offset).into_iter();
        let mut undefined: Vec<_> = undefined.map(|((name, _), (_, span))| (span, name)).collect();
        undefined.sort_by_cached_key(|(span, _)| span.start);
        for (span, name) in undefined.into_iter().take(irlab_ir::MAX_ERRORS - self.diagnostics.len()) {
            self.report(self.undefined_value(name).at(span));
        }
    }

    pub(crate) fn undefined_value(&self, name: &str) -> Error {
        let error = error!("use of undeclared SSA value name `{}`", name);
        // All short names are near each other.
        let known = self.values.names().take(1000).filter(|&other| name.len() > 3 && other != name);
        error.suggest(name, known)
    }
}

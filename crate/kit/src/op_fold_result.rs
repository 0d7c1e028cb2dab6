//! Lists in which each item is a static integer or an `index` value, such as `(4, %n)`. An op holds
//! one as a property, with [`DYNAMIC`] for each value, and an operand field with those values.

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OpFoldResult {
    Static(i64),
    Dynamic(Value),
}

impl OpFoldResult {
    /// Puts a list together from its two parts.
    pub fn list(integers: &[i64], values: &[Value]) -> List<OpFoldResult> {
        let mut values = values.iter().copied().map(OpFoldResult::Dynamic);
        integers
            .iter()
            .filter_map(
                |&size| if size == DYNAMIC { values.next() } else { Some(OpFoldResult::Static(size)) },
            )
            .collect()
    }

    /// Takes a list apart.
    pub fn split(list: &[OpFoldResult]) -> (List<i64>, List<Value>) {
        let integers = list.iter().map(|item| item.size());
        let values = list
            .iter()
            .filter_map(|item| if let OpFoldResult::Dynamic(value) = *item { Some(value) } else { None });
        (integers.collect(), values.collect())
    }

    /// The integer, if it is static or a constant.
    pub fn constant(self, ir: &Ir) -> Option<i64> {
        match self {
            OpFoldResult::Static(size) => Some(size),
            OpFoldResult::Dynamic(value) => value.constant_int(ir).filter(|&size| size != DYNAMIC),
        }
    }

    /// The same, but static if it is a constant.
    pub fn folded(self, ir: &Ir) -> OpFoldResult {
        self.constant(ir).map_or(self, OpFoldResult::Static)
    }

    /// The integer, or [`DYNAMIC`].
    pub fn size(self) -> i64 {
        if let OpFoldResult::Static(size) = self { size } else { DYNAMIC }
    }

    /// The same, but static if it is a constant that can be a size.
    pub fn folded_size(self, ir: &Ir) -> OpFoldResult {
        self.constant(ir).filter(|&size| size >= 0).map_or(self, OpFoldResult::Static)
    }

    /// Whether the two are sure to be equal.
    pub fn equals(self, ir: &Ir, other: OpFoldResult) -> bool {
        self.folded(ir) == other.folded(ir)
    }

    /// The same, as the result of a fold.
    pub fn known(self, cx: &Context) -> Known {
        match self {
            OpFoldResult::Static(size) => cx.int_attr(cx.index_type(), size).into(),
            OpFoldResult::Dynamic(value) => value.into(),
        }
    }

    pub fn parse_list(p: &mut Parser, open: &str, close: &str) -> Result<List<OpFoldResult>> {
        let mut list = List::new();
        p.each_in(open, close, |p| {
            let span = p.span();
            list.push(if p.token() == Token::Value {
                OpFoldResult::Dynamic(p.operand().and_then(|operand| p.resolve(operand, p.cx.index_type()))?)
            } else {
                OpFoldResult::Static(p.integer()?)
            });
            ensure!(list.last() != Some(&OpFoldResult::Static(DYNAMIC)), at p.span_since(span), "this integer is too small");
            Ok(())
        })?;
        Ok(list)
    }

    /// Checks that the two parts of a list fit together, and that it has `length` items.
    pub fn verify_list(noun: &str, length: usize, integers: &[i64], values: &[Value]) -> Result {
        ensure!(integers.len() == length, "expected {} {} values, got {}", length, noun, integers.len());
        let dynamic = integers.iter().filter(|&&size| size == DYNAMIC).count();
        ensure!(
            values.len() == dynamic,
            "expected {} dynamic {} values, got {}",
            dynamic,
            noun,
            values.len()
        );
        Ok(())
    }
}

impl irlab_syntax::Printable for OpFoldResult {
    fn print(self, p: &mut Printer) {
        match self {
            OpFoldResult::Static(size) => p.put(size),
            OpFoldResult::Dynamic(value) => p.put(value),
        };
    }
}

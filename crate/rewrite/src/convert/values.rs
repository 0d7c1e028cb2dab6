use std::any::Any;
use std::rc::Rc;

use irlab_ir::{Block, List, Op, Type, Value};

use super::{Ledger, TypeConverter};
use crate::{Matched, Miss, OrMiss, Rewriter, require};

/// What a rewriter can do in a conversion. Anywhere else, each of these misses.
pub trait Convert {
    /// The conversion's type converter, if it is a `T`.
    fn converter<T: TypeConverter>(&mut self) -> Matched<Rc<T>>;

    /// The types that stand for a value of type `ty`.
    fn converted_types(&mut self, ty: Type) -> Matched<List<Type>>;

    /// The values that stand for `value`, in its converted types.
    fn converted_all(&mut self, value: Value) -> Matched<List<Value>>;

    /// The one value that stands for `value`, in its converted type.
    fn converted(&mut self, value: Value) -> Matched<Value>;

    /// Replaces each result of an op by any number of values.
    fn replace_each(&mut self, op: Op, values: impl IntoIterator<Item = List<Value>>) -> Matched;

    /// Replaces each argument of a block by arguments of the types given for it.
    fn convert_signature(&mut self, block: Block, types: &[List<Type>]) -> Matched;
}

impl Convert for Rewriter<'_> {
    fn converter<T: TypeConverter>(&mut self) -> Matched<Rc<T>> {
        let types = Ledger::of(self)?.types.clone().and_then(|types| (types as Rc<dyn Any>).downcast().ok());
        types.or_miss("the conversion has another type converter")
    }

    fn converted_types(&mut self, ty: Type) -> Matched<List<Type>> {
        let cx = self.cx();
        let Some(types) = &Ledger::of(self)?.types else { return Ok(List::from_slice(&[ty])) };
        types.convert(cx, ty).ok_or_else(|| {
            Miss(format!("a type of the kind `{}` cannot be converted", ty.def(cx).name).into())
        })
    }

    fn converted_all(&mut self, value: Value) -> Matched<List<Value>> {
        if Ledger::of(self)?.types.is_none() {
            return Ledger::replacement(self, value);
        }
        let wanted = self.converted_types(value.ty(self))?;
        Ledger::as_types(self, value, &wanted)
    }

    fn converted(&mut self, value: Value) -> Matched<Value> {
        let values = self.converted_all(value)?;
        require(values.len() == 1, "an operand does not become exactly one value")?;
        Ok(values[0])
    }

    fn replace_each(&mut self, op: Op, values: impl IntoIterator<Item = List<Value>>) -> Matched {
        let results = op.results(self);
        let mut values = values.into_iter();
        let mut all = List::<Value>::new();
        let ledger = Ledger::of(self)?;
        for result in results {
            let parts = values.next().or_miss("a result is not replaced")?;
            all.extend_from_slice(&parts);
            ledger.replace_value(result, parts)?;
        }
        require(values.next().is_none(), "there are more replacements than results")?;
        ledger.replace_op(op)?;
        self.tell_replaced(op, &all, true);
        Ok(())
    }

    fn convert_signature(&mut self, block: Block, types: &[List<Type>]) -> Matched {
        let arguments = block.arguments(self);
        require(arguments.len() == types.len(), "the new signature is not one for this block")?;
        if arguments.iter().zip(types).all(|(argument, types)| **types == [argument.ty(self)]) {
            return Ok(());
        }
        for (&old, types) in arguments.iter().zip(types) {
            let new = types.iter().map(|&ty| self.add_argument(block, ty, old.loc(self))).collect();
            Ledger::of(self)?.replace_value(old, new)?;
        }
        self.erase_arguments(block, |index| index < arguments.len());
        Ok(())
    }
}

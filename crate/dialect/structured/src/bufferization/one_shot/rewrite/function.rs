//! Gives functions and their calls buffers in place of tensors.

use irlab_base::func::Func;
use irlab_kit::prelude::*;

use super::Bufferizer;
use crate::bufferization::buffers::{buffer_type, general_type_in};
use crate::bufferization::one_shot::summary::{argument_attribute, returns};
use crate::bufferization::one_shot::{has_tensor_type, tensor_uses};
use crate::bufferization::{LAYOUT, WRITABLE};
use crate::memref;

type Entries = List<(Name, Attr)>;

pub fn edit_argument_attributes(rw: &mut Rewriter, function: Func, edit: &dyn Fn(usize, &mut Entries)) {
    let mut all = Vec::new();
    for index in 0..function.function_type(rw).inputs.len() {
        let old = function.arg_attrs(rw).and_then(|all| all[index].get::<DictionaryAttr>(rw));
        let mut entries = old.map(|old| old.entries.clone()).unwrap_or_default();
        edit(index, &mut entries);
        all.push(entries);
    }
    let is_needed = all.iter().any(|entries| !entries.is_empty());
    let elements = all.into_iter().map(|entries| rw.dictionary(entries)).collect();
    rw.set_attribute(function.op(), "arg_attrs", is_needed.then(|| ArrayAttr { elements }.intern(rw)));
}

impl Bufferizer<'_, '_> {
    /// The types of the arguments of a function on buffers, and of its results unless those are inferred.
    fn signature(&self, ir: &Ir, function: Func) -> Matched<FunctionType> {
        let options = self.program.options;
        let convert = |ty: Type, layout: Option<Attr>| {
            let memory_space = options.memory_space(ir, ty).unwrap_or_default();
            match layout {
                _ if !is_tensor(ir, ty) => Ok(ty),
                Some(_) => buffer_type(ir, ty, layout, memory_space),
                None => general_type_in(ir, ty, options.has_plain_signatures, memory_space),
            }
        };
        let FunctionType { inputs, results } = function.function_type(ir);
        let input =
            |(index, &ty): (usize, &Type)| convert(ty, argument_attribute(ir, function, index, LAYOUT));
        Ok(FunctionType {
            inputs: inputs.iter().enumerate().map(input).collect::<Matched<_>>()?,
            results: results.iter().map(|&ty| convert(ty, None)).collect::<Matched<_>>()?,
        })
    }

    pub(super) fn call(&mut self, rw: &mut Rewriter, op: Op, callee: Func) -> Matched {
        let FunctionType { inputs, results } = self.signature(rw, callee)?;
        for found in tensor_uses(rw, op) {
            self.pass(rw, found, Some(inputs[found.index]))?;
        }
        for (result, ty) in op.results(rw).zip(results).rev() {
            if has_tensor_type(rw, result) {
                self.retype(rw, result, ty);
            }
        }
        Ok(())
    }

    pub(super) fn start_function(&mut self, rw: &mut Rewriter, function: Func, entry: Block) -> Matched {
        if self.program.is_bufferizable(rw, function.op()) {
            for (argument, ty) in entry.arguments(rw).into_iter().zip(self.signature(rw, function)?.inputs) {
                if has_tensor_type(rw, argument) {
                    self.retype(rw, argument, ty);
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish_function(&mut self, rw: &mut Rewriter, function: Func) -> Matched {
        let mut signature = self.signature(rw, function)?;
        let returns = returns(rw, function);
        let is_inferred =
            self.program.options.infers_results && !self.program.recursive.contains(&function.op());
        for (index, ty) in signature.results.iter_mut().enumerate() {
            let uses: List<Use> = returns.iter().map(|end| Use { op: end.op(), index }).collect();
            let first = uses.first().map(|found| found.op.operand(rw, index).ty(rw));
            // The memory space of a result is that of its buffer.
            if let Some(first) =
                first.filter(|&first| memref::memory_space(rw, first) != memref::memory_space(rw, *ty))
            {
                *ty = general_type_in(
                    rw,
                    first,
                    self.program.options.has_plain_signatures,
                    memref::memory_space(rw, first),
                )?;
            }
            self.unify(rw, &uses, Some(*ty))?;
            let uncast = |found: &Use| {
                let buffer = found.op.operand(rw, index);
                buffer.producer::<memref::Cast>(rw).map_or(buffer, |cast| cast.source(rw))
            };
            let buffers: List<Value> = uses.iter().map(uncast).collect();
            if let Some(first) = buffers.first().map(|buffer| buffer.ty(rw)).filter(|_| is_inferred)
                && buffers.iter().all(|buffer| buffer.ty(rw) == first)
            {
                *ty = first;
                for (found, buffer) in uses.into_iter().zip(buffers) {
                    rw.set_operand(found.op, index, buffer);
                }
            }
        }
        rw.set_attribute(function.op(), "function_type", Some(signature.intern(rw).into_attr(rw)));
        let spent = [WRITABLE, LAYOUT].map(|name| rw.name(name));
        edit_argument_attributes(rw, function, &|_, entries| {
            entries.retain(|(name, _)| !spent.contains(name))
        });
        Ok(())
    }
}

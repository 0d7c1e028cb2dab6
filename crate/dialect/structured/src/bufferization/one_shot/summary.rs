//! What the callers of a function need to know of it.

use irlab_base::func::{Func, Return};
use irlab_kit::prelude::*;

use super::analysis::Analysis;
use super::facts::{Operand, Relation};
use super::has_tensor_type;
use crate::bufferization::ACCESS;

pub struct Summary {
    pub arguments: Vec<Argument>,
    /// For each result, the argument whose very buffer it is.
    pub equivalents: Vec<Option<usize>>,
    /// For each result, an earlier one whose buffer it may share.
    pub twins: Vec<Option<usize>>,
    /// For each result, whether it may be a buffer that must not be written, other than that of an argument.
    pub is_read_only: Vec<bool>,
}

pub struct Argument {
    pub is_read: bool,
    pub is_written: bool,
    /// The results that may be in its buffer.
    pub results: List<usize>,
}

pub fn argument_attribute(ir: &Ir, function: Func, index: usize, name: &str) -> Option<Attr> {
    function.arg_attrs(ir)?[index].get::<DictionaryAttr>(ir)?.get(ir, name)
}

pub fn returns(ir: &Ir, function: Func) -> Vec<Return> {
    function.body(ir).blocks(ir).filter_map(|block| block.last(ir)?.cast(ir)).collect()
}

impl Summary {
    pub fn of(ir: &Ir, function: Func, analysis: &Analysis) -> Self {
        let FunctionType { inputs, results } = function.function_type(ir);
        let parameters = entry_arguments(ir, function.body(ir));
        let has_body = !function.body(ir).is_empty(ir);
        let returns = returns(ir, function);
        let returned = |position: usize| returns.iter().map(move |end| end.operand(ir, position));
        let tensors = || (0..results.len()).filter(|&position| is_tensor(ir, results[position]));
        let may_share = |position: usize, other: Value| {
            returned(position).any(|value| analysis.sets.partition.are_joined(value, other))
        };
        let argument = |index: usize| {
            let parameter = parameters.get(index).copied();
            let given = argument_attribute(ir, function, index, ACCESS).and_then(|access| access.string(ir));
            let does = |what: &str| given.map(|given| given.text(ir).contains(what));
            Argument {
                is_read: does("read").unwrap_or(parameter.is_none_or(|value| analysis.facts.is_read(value))),
                is_written: does("write")
                    .unwrap_or(parameter.is_none_or(|value| !analysis.sets.get(value).writes.is_empty())),
                results: tensors()
                    .filter(|&position| parameter.is_none_or(|value| may_share(position, value)))
                    .collect(),
            }
        };
        let equivalent = |position: usize| {
            let is_it = |&parameter: &Value| {
                has_tensor_type(ir, parameter)
                    && returned(position).all(|value| analysis.equivalent.are_joined(value, parameter))
            };
            parameters.iter().position(is_it).filter(|_| !returns.is_empty())
        };
        let twin = |position: usize| {
            let is_shared =
                |&earlier: &usize| !has_body || returned(earlier).any(|value| may_share(position, value));
            tensors().take_while(|&earlier| earlier < position).find(is_shared)
        };
        let is_read_only = |position: usize| {
            let is_foreign = |value: Value| {
                analysis.sets.get(value).read_only.is_some_and(|(own, _)| !parameters.contains(&own))
            };
            returned(position).any(is_foreign)
        };
        Self {
            arguments: (0..inputs.len()).map(argument).collect(),
            equivalents: (0..results.len()).map(equivalent).collect(),
            twins: (0..results.len()).map(twin).collect(),
            is_read_only: (0..results.len()).map(is_read_only).collect(),
        }
    }

    /// What a call does with one of its operands.
    pub fn operand(&self, ir: &Ir, Use { op, index }: Use) -> Operand {
        let Argument { is_read, is_written, ref results } = self.arguments[index];
        let alias = |&position: &usize| {
            let is_same = results.len() == 1 && self.equivalents[position] == Some(index);
            (op.result_at(ir, position), if is_same { Relation::Equivalent } else { Relation::Unknown })
        };
        Operand {
            reads: is_read,
            writes: is_written,
            aliases: results.iter().map(alias).collect(),
            ..Operand::default()
        }
    }
}

//! What the callers of a function need to know of it.

use irlab_base::func::{Func, Return};
use irlab_kit::prelude::*;

use super::Analysis;
use super::places::Place;
use crate::bufferization::{ACCESS, Access, LAYOUT, Part};

/// What a function does with buffers, for its callers.
#[derive(Default)]
pub struct Summary {
    pub arguments: Vec<Access>,
    /// For each result, the arguments and then the earlier results, by their number, whose buffer it may have.
    pub shares: Vec<List<usize>>,
    /// For each result, whether its buffer must not be written.
    pub is_read_only: Vec<bool>,
}

pub fn argument_attribute(ir: &Ir, function: Func, index: usize, name: &str) -> Option<Attr> {
    function.arg_attrs(ir)?[index].get::<DictionaryAttr>(ir)?.get(ir, name)
}

impl Analysis<'_> {
    pub(super) fn summary(&mut self, ir: &Ir, function: Func) -> Summary {
        let FunctionType { inputs, results } = function.function_type(ir);
        let returns: Vec<Return> =
            function.body(ir).blocks(ir).filter_map(|block| block.last(ir)?.cast(ir)).collect();
        let Some(entry) = function.body(ir).entry(ir) else {
            let access = |index| {
                let given = argument_attribute(ir, function, index, ACCESS)
                    .and_then(|access| access.string(ir))
                    .map(|access| access.text(ir));
                let does = |what| given.as_ref().is_none_or(|given| given.contains(what));
                Access::new(does("read") || !results.is_empty(), does("write"), None)
            };
            let shares = (0..results.len()).map(|result| (0..inputs.len() + result).collect()).collect();
            return Summary {
                arguments: (0..inputs.len()).map(access).collect(),
                shares,
                is_read_only: vec![true; results.len()],
            };
        };
        // The places of the arguments, and then of the results.
        let mut places: Vec<Place> =
            entry.arguments(ir).into_iter().map(|argument| self.place(argument)).collect();
        for position in 0..results.len() {
            let each: List<Place> = returns.iter().map(|end| self.place(end.operand(ir, position))).collect();
            let place =
                each.into_iter().reduce(|a, b| self.either(a, b)).unwrap_or_else(|| self.new_buffer(None));
            places.push(place);
        }
        let classes: Vec<usize> = places.iter().map(|&place| self.class_of(place)).collect();
        let has_blocks = entry.next(ir).is_some();
        let access = |index: usize| {
            let returned = places[inputs.len()..].iter().position(|result| result.view == places[index].view);
            let reads = self.reads.contains_key(&entry.argument(ir, index));
            // A buffer that must have a certain layout may be copied on its way in or out.
            let is_copied = self.program.options.has_plain_signatures
                || argument_attribute(ir, function, index, LAYOUT).is_some();
            let part = if is_copied { Part::Unknown } else { Part::Whole };
            Access::new(reads, self.classes[classes[index]].is_written, returned.map(|result| (result, part)))
        };
        let shares = |own: usize| {
            (0..own)
                .filter(|&other| {
                    classes[other] == classes[own]
                        || has_blocks && self.classes[classes[own]].read_only.is_some()
                })
                .collect()
        };
        Summary {
            arguments: (0..inputs.len()).map(access).collect(),
            shares: (inputs.len()..places.len()).map(shares).collect(),
            is_read_only: classes[inputs.len()..]
                .iter()
                .map(|&class| self.classes[class].read_only.is_some())
                .collect(),
        }
    }
}

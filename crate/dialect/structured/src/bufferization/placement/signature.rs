//! Changing the results of a function, together with its returns and its calls.

use irlab_base::func::{Call, Func};
use irlab_ir::Visibility;
use irlab_kit::calls::returns;
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use rustc_hash::{FxHashMap, FxHashSet};

/// A function with a body, all of whose uses are known.
pub struct Callee {
    pub function: Func,
    pub returns: Vec<Op>,
    pub calls: Vec<Op>,
}

/// The functions under `root` whose signature may change. It says why not for each of the others.
pub fn changeable_functions(rw: &mut Rewriter, root: Op, includes_public: bool) -> Vec<Callee> {
    let mut symbols = Symbols::default();
    let mut calls = FxHashMap::<Op, Vec<Op>>::default();
    let mut named_otherwise = FxHashSet::default();
    let mut seen = FxHashSet::default();
    let mut functions = Vec::new();
    for op in root.pre_order(rw).skip(1) {
        functions.extend(op.cast::<Func>(rw).filter(|function| !function.body(rw).is_empty(rw)));
        if let Some(call) = op.cast::<Call>(rw) {
            if let Some(callee) = symbols.resolve(rw, op, call.callee(rw)) {
                calls.entry(callee).or_default().push(op);
            }
            continue;
        }
        for reference in irlab_transforms::references(rw, op, &mut seen) {
            named_otherwise.insert(reference.nested.last().copied().unwrap_or(reference.root));
        }
    }
    let mut callees = Vec::new();
    for function in functions {
        let returns = returns(rw, function.body(rw));
        let is_public = function.visibility(rw) == Visibility::Public;
        let checked = require(includes_public || !is_public, "it is public").and(require(
            !named_otherwise.contains(&function.sym_name(rw)),
            "it is used other than by a call",
        ));
        match checked {
            Ok(()) => {
                let calls = calls.remove(&function.op()).unwrap_or_default();
                callees.push(Callee { function, returns, calls });
            }
            Err(why) => why.explain(rw, &[function.op()], "{0} keeps its results"),
        }
    }
    callees
}

/// The dictionaries in the property `name`, of which there are `count`.
pub fn dictionaries(ir: &Ir, op: Op, name: &str, count: usize) -> List<Attr> {
    match op.attribute(ir, name).and_then(|attr| attr.get::<ArrayAttr>(ir.cx())) {
        Some(array) if array.elements.len() == count => array.elements.iter().copied().collect(),
        _ => List::from_elem(ir.dictionary(List::new()), count),
    }
}

pub fn set_dictionaries(rw: &mut Rewriter, op: Op, name: &str, all: &[Attr]) {
    let empty = rw.dictionary(List::new());
    let is_needed = all.iter().any(|&dictionary| dictionary != empty);
    let array = is_needed.then(|| ArrayAttr { elements: all.iter().copied().collect() }.intern(rw));
    rw.set_attribute(op, name, array);
}

impl Callee {
    /// Gives the function the arguments that its body has now, and only the kept results.
    pub fn keep_results(&self, rw: &mut Rewriter, is_kept: &[bool]) {
        let op = self.function.op();
        let inputs = rw.types(&entry_arguments(rw, self.function.body(rw))).into_iter().collect();
        let results = keep(&self.function.function_type(rw).results, is_kept).into_iter().collect();
        let ty = FunctionType { inputs, results }.intern(rw).into_attr(rw);
        rw.set_attribute(op, "function_type", Some(ty));
        let kept = keep(&dictionaries(rw, op, "res_attrs", is_kept.len()), is_kept);
        set_dictionaries(rw, op, "res_attrs", &kept);
        for &end in &self.returns {
            rw.set_operands(end, &keep(&end.operands(rw), is_kept));
        }
    }
}

/// Makes a call like this one at the current place, with further arguments and only the kept results.
pub fn call_again(rw: &mut Rewriter, call: Op, added: &[Value], is_kept: &[bool]) -> Op {
    let mut state = call.state(rw);
    let mut arguments = dictionaries(rw, call, "arg_attrs", state.operands.len());
    arguments.extend(added.iter().map(|_| rw.dictionary(List::new())));
    state.operands.extend_from_slice(added);
    state.results = keep(&state.results, is_kept);
    let new = rw.create_op(&state);
    set_dictionaries(rw, new, "arg_attrs", &arguments);
    let results = keep(&dictionaries(rw, call, "res_attrs", is_kept.len()), is_kept);
    set_dictionaries(rw, new, "res_attrs", &results);
    new
}

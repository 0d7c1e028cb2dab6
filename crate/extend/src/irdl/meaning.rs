//! `irlab.meaning` on an op: the functions that say what it does. They serve to run it, to fold it and to lower it.

use std::rc::Rc;

use irlab_base::builtin::Module;
use irlab_base::func::Return;
use irlab_ir::{Arity, Builder, OpDef, Role};
use irlab_kit::prelude::*;
use irlab_rewrite::Miss;
use irlab_run::{Compiler, Fallible, Meaning, unsupported};

use super::element;
use super::extras::{self, MEANING};
use super::representation::represented;
use crate::body::{FROM, Function, Functions, Given, are_compatible, fit, numbers};
use crate::dialects::irdl::Definition;

/// What follows the name of a field in a [`FROM`] that asks for its sizes.
const SHAPE: &str = "shape";

/// The first of these that fits an op is its meaning.
pub struct Meanings(Vec<Rc<Function>>);

pub fn add(ir: &Ir, op: Definition, def: &OpDef, functions: &Functions) -> Result {
    let mut all = Vec::new();
    for attr in extras::one_or_more(ir, op, MEANING) {
        let Some(name) = FlatSymbolRef::decode(ir, attr).map(|name| name.root.text(ir)) else {
            bail!(
                "`{}` must name functions, as in `@add` or `[@add_row, @add_table]`, but has {}",
                MEANING,
                attr
            )
        };
        let Some(function) = functions.get(&name)? else {
            let error = error!("the file has no `func.func @{}` with a body", &*name);
            return Err(error.suggest(&name, functions.names()));
        };
        check(def, &function)
            .map_err(|error| error.note(function.span, message!("`@{}` is defined here", &*name)))?;
        all.push(function);
    }
    if !all.is_empty() {
        def.interfaces.attach(Meanings(all));
        def.interfaces.attach(Meaning(run));
    }
    Ok(())
}

fn check(def: &OpDef, function: &Function) -> Result {
    ensure!(
        def.fields(Role::Region).is_empty(),
        "an op with a region cannot have a function for its meaning"
    );
    let operands = function.sources.iter().filter(|source| source.is_none()).count();
    for (role, given) in [(Role::Operand, operands), (Role::Result, function.results.len())] {
        let fields = def.fields(role);
        let fits = given == fields.len() || fields.iter().any(|field| field.arity != Arity::One);
        ensure!(fits, "the op has {}, but its meaning has {}", count(fields.len(), role.noun()), given);
    }
    for source in function.sources.iter().flatten() {
        let is_known = match source.split_once('.') {
            Some((field, _)) => def.slot(field).is_some(),
            None => def.property_index(source.as_bytes()).is_some(),
        };
        let help =
            message!("it names an attribute, or a parameter or the shape of a field, as in `lhs.shape`");
        if !is_known {
            return Err(error!("the op has nothing for `{} = \"{}\"`", FROM, source).help(help));
        }
    }
    Ok(())
}

/// The meaning of one op.
pub struct Chosen {
    function: Rc<Function>,
    /// For each argument that is not an operand.
    constants: Vec<Option<Attr>>,
    /// The types that hold the op's results.
    results: List<Type>,
}

impl Chosen {
    pub fn of(ir: &Ir, op: Op) -> Matched<Self> {
        let Meanings(functions) = op.interface(ir).or_miss("it has no meaning")?;
        let fitting = functions.iter().find_map(|function| Self::fitting(ir, op, function));
        fitting.or_miss("no function of its meaning fits its types and attributes")
    }

    fn fitting(ir: &Ir, op: Op, function: &Rc<Function>) -> Option<Self> {
        let mut operands = op.operand_slice(ir).iter();
        let mut constants = Vec::new();
        for (source, &ty) in function.sources.iter().zip(&function.inputs) {
            constants.push(match source {
                Some(source) => Some(numbers::as_constant(ir, look_up(ir, op, source)?, ty)?),
                None if are_compatible(ir, represented(ir, operands.next()?.ty(ir)), ty) => None,
                None => return None,
            });
        }
        let results = List::from_iter(op.results(ir).map(|result| represented(ir, result.ty(ir))));
        let gives_those = results.len() == function.results.len()
            && results.iter().zip(&function.results).all(|(&own, &given)| are_compatible(ir, own, given));
        (gives_those && operands.next().is_none()).then(|| Self {
            function: Rc::clone(function),
            constants,
            results,
        })
    }

    /// Makes the ops that do what the op does with these operands, and gives the results.
    pub fn build(&self, rw: &mut Rewriter, operands: &[Value]) -> Matched<List<Value>> {
        let mut operands = operands.iter().copied().map(Given::Value);
        let given = self
            .constants
            .iter()
            .filter_map(|constant| constant.map(Given::Attr).or_else(|| operands.next()));
        let results = self.function.expand(rw, &Vec::from_iter(given))?.results;
        results.into_iter().zip(&self.results).map(|(result, &ty)| fit(rw, result, ty)).collect()
    }
}

/// `name` is an attribute of the op. `field.name` is a parameter of a field's type or of an attribute, or a shape.
fn look_up(ir: &Ir, op: Op, source: &str) -> Option<Attr> {
    let Some((field, name)) = source.split_once('.') else { return op.attribute(ir, source) };
    let slot = op.def(ir).slot(field)?;
    let holder = match slot.role {
        Role::Property => op.properties(ir)[slot.index]?.into(),
        _ => op.slot_type(ir, slot)?.element_or_self(ir).into(),
    };
    element::parameter(ir, holder, name).or_else(|| {
        let shape = represented(ir, op.slot_type(ir, slot)?).static_shape(ir).filter(|_| name == SHAPE)?;
        Some(ir.int_array(64, shape.iter().copied()))
    })
}

/// It builds what a lowering would, apart from the program, and has that run.
fn run(c: &mut Compiler, op: Op) -> Fallible {
    let ir = c.ir;
    let mut b = Builder::new(ir.cx());
    if let Some(span) = op.span(ir) {
        let loc = b.loc_of(span);
        b.use_loc(loc);
    }
    let holder = b.create(Module::draft()).op();
    let types = List::from_iter(op.operand_slice(ir).iter().map(|operand| represented(ir, operand.ty(ir))));
    let block = b.append_block(holder.regions(&b)[0], &types);
    b.set_place(Place::End(block));
    let operands = block.arguments(&b);
    match Chosen::of(ir, op).and_then(|chosen| chosen.build(&mut b, &operands)) {
        Ok(results) => b.create(Return::of(results)),
        Err(Miss(why)) => return unsupported(format!("cannot be run: {why}")),
    };
    c.inline(op, &b, holder);
    Ok(())
}

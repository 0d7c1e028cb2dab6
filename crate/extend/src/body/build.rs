//! Makes the ops of a function.
//!
//! An argument may say more of its shape than the function does. Element-wise ops and calls pass that on, so one
//! function serves every rank. Any other op gets its operands cast to the types that it was written with.

use irlab_base::arith::Constant;
use irlab_kit::prelude::*;

use super::{BlockNode, Function, Id, Node, are_compatible, fit, more_static, numbers};

/// What a function is given for an argument.
#[derive(Clone, Copy)]
pub enum Given {
    Value(Value),
    /// It becomes a constant.
    Attr(Attr),
}

/// What stands for a call.
pub struct Expansion {
    /// Their types are compatible with those that the function declares.
    pub results: List<Value>,
    /// The new ops, without those inside them.
    pub made: Vec<Op>,
}

impl Function {
    /// Makes its ops at the current place. If it misses, the transaction must be rolled back.
    pub fn expand(&self, rw: &mut Rewriter, given: &[Given]) -> Matched<Expansion> {
        require(given.len() == self.inputs.len(), "the function takes another number of arguments")?;
        let end = rw.place();
        let before = last_before(rw, end);
        let mut arguments = List::new();
        for (&given, &ty) in given.iter().zip(&self.inputs) {
            let value = match given {
                Given::Value(value) => value,
                Given::Attr(attr) => {
                    let constant = numbers::as_constant(rw, attr, ty);
                    rw.value(
                        Constant::draft()
                            .value(constant.or_miss("an attribute is not of its argument's type")?),
                    )
                }
            };
            require(are_compatible(rw, value.ty(rw), ty), "the function takes other types")?;
            arguments.push(value);
        }
        let results = self.build(rw, &arguments)?;
        let backwards = std::iter::successors(last_before(rw, end), |op| op.previous(rw));
        let mut made = Vec::from_iter(backwards.take_while(|&op| Some(op) != before));
        made.reverse();
        Ok(Expansion { results, made })
    }

    fn build(&self, rw: &mut Rewriter, arguments: &[Value]) -> Matched<List<Value>> {
        let unknown = vec![None; self.types.len()];
        let mut copy = Replica { function: self, exact: unknown.clone(), declared: unknown };
        for (id, &argument) in arguments.iter().enumerate() {
            copy.exact[id] = Some(argument);
        }
        for node in &self.nodes {
            copy.cast_what_regions_use(rw, node)?;
            copy.op(rw, node, &[])?;
        }
        copy.exact(&self.returned)
    }
}

fn last_before(ir: &Ir, place: Place) -> Option<Op> {
    match place {
        Place::Before(next) => next.previous(ir),
        Place::End(block) => block.last(ir),
        _ => None,
    }
}

struct Replica<'a> {
    function: &'a Function,
    /// What stands for each value so far.
    exact: Vec<Option<Value>>,
    /// The same under the type that the function gives it, once that was needed.
    declared: Vec<Option<Value>>,
}

impl Replica<'_> {
    fn exact(&self, ids: &[Id]) -> Matched<List<Value>> {
        ids.iter().map(|&id| self.exact[id].or_miss("a value is used before it is defined")).collect()
    }

    fn declared(&mut self, rw: &mut Rewriter, id: Id) -> Matched<Value> {
        let value = match self.declared[id] {
            Some(value) => value,
            None => fit(rw, self.exact(&[id])?[0], self.function.types[id])?,
        };
        self.declared[id] = Some(value);
        Ok(value)
    }

    /// A cast inside a region could not serve the ops after it, and would be repeated by a loop.
    fn cast_what_regions_use(&mut self, rw: &mut Rewriter, node: &Node) -> Matched {
        for inner in node.regions.iter().flatten().flat_map(|block| &block.nodes) {
            for &id in &inner.operands {
                if self.exact[id].is_some() {
                    self.declared(rw, id)?;
                }
            }
            self.cast_what_regions_use(rw, inner)?;
        }
        Ok(())
    }

    fn op(&mut self, rw: &mut Rewriter, node: &Node, siblings: &[Block]) -> Matched {
        let is_nested = !siblings.is_empty();
        let results = match &node.callee {
            Some(callee) => callee.build(rw, &self.exact(&node.operands)?)?,
            None => {
                let mut state = node.state.clone();
                if state.kind.def(rw).has(Trait::Elementwise) && !is_nested {
                    share_shape(rw, &self.exact(&node.operands)?, &mut state)?;
                } else {
                    state.operands =
                        node.operands.iter().map(|&id| self.declared(rw, id)).collect::<Matched<_>>()?;
                }
                state.successors = node.successors.iter().map(|&position| siblings[position]).collect();
                state.regions =
                    node.regions.iter().map(|blocks| self.region(rw, blocks)).collect::<Matched<_>>()?;
                rw.create_op(&state).results(rw).collect()
            }
        };
        for (&id, result) in node.results.iter().zip(results) {
            self.exact[id] = Some(result);
            if is_nested {
                self.declared(rw, id)?;
            }
        }
        Ok(())
    }

    fn region(&mut self, rw: &mut Rewriter, nodes: &[BlockNode]) -> Matched<Region> {
        let place = rw.place();
        let region = rw.create_region();
        let mut blocks = Vec::new();
        for node in nodes {
            let block = rw.append_block(
                region,
                &List::from_iter(node.arguments.iter().map(|&id| self.function.types[id])),
            );
            for (&id, &argument) in node.arguments.iter().zip(block.argument_slice(rw)) {
                self.exact[id] = Some(argument);
            }
            blocks.push(block);
        }
        for (node, &block) in nodes.iter().zip(&blocks) {
            rw.set_place(Place::End(block));
            node.nodes.iter().try_for_each(|inner| self.op(rw, inner, &blocks))?;
        }
        rw.set_place(place);
        Ok(region)
    }
}

/// Gives an element-wise op its operands, and gives all its tensors the sizes that any of those has.
fn share_shape(rw: &mut Rewriter, operands: &[Value], state: &mut OpState) -> Matched {
    let cx = rw.cx();
    let types = rw.types(operands);
    let sharpen = |ty: Type| {
        types.iter().filter_map(|other| other.shape(cx)).fold(ty, |ty, shape| more_static(cx, ty, shape))
    };
    for (&operand, &ty) in operands.iter().zip(&types) {
        state.operands.push(fit(rw, operand, sharpen(ty))?);
    }
    for ty in &mut state.results {
        *ty = sharpen(*ty);
    }
    Ok(())
}

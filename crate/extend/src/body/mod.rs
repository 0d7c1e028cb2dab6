//! Functions that are written in MLIR, and whose bodies take the place of ops.
//!
//! A context cannot hold IR, so a function is kept as plain data, from which its ops are made anew each time.

mod build;
mod fit;
pub mod numbers;

use std::rc::Rc;

use irlab_base::func::{Call, Func, Return};
use irlab_ir::{Span, VerifySymbolUses};
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

pub use build::{Expansion, Given};
pub use fit::{are_compatible, fit, more_static};

/// The attribute of an argument that names what it is taken from, if that is not an operand.
pub const FROM: &str = "irlab.from";
/// The most ops of a function, with those of the functions that it calls.
const MAX_OPS: usize = 10_000;
/// How deep its regions and its calls may nest.
const MAX_DEPTH: usize = 32;

/// The functions of the loaded files, by name. What is wrong with one matters only once it is used.
#[derive(Clone, Default)]
pub struct Functions(FxHashMap<String, Result<Rc<Function>>>);

pub struct Function {
    pub name: String,
    pub span: Option<Span>,
    pub inputs: List<Type>,
    /// For each input, its [`FROM`].
    pub sources: Vec<Option<String>>,
    pub results: List<Type>,
    /// The type of each value. The arguments come first.
    types: Vec<Type>,
    nodes: Vec<Node>,
    returned: List<Id>,
    size: usize,
    depth: usize,
}

/// The number of a value in its function.
type Id = usize;

/// An op.
struct Node {
    /// Without operands, successors and regions.
    state: OpState,
    operands: List<Id>,
    results: List<Id>,
    /// Each by its position in the region.
    successors: List<usize>,
    regions: Vec<Vec<BlockNode>>,
    callee: Option<Rc<Function>>,
}

struct BlockNode {
    arguments: List<Id>,
    nodes: Vec<Node>,
}

impl Functions {
    /// Those of the file of dialects, which patterns may use too.
    pub fn of_dialects(cx: &Context) -> Self {
        cx.dialect("irdl").and_then(|irdl| irdl.interfaces.get()).cloned().unwrap_or_default()
    }

    /// Adds the functions at the top of a valid file, and gives the last.
    pub fn read(&mut self, ir: &Ir, root: Op) -> Option<Result<Rc<Function>>> {
        let mut last = None;
        let ops = root.regions(ir).iter().flat_map(|region| region.ops(ir));
        for op in ops.filter_map(|op| op.cast::<Func>(ir)).filter(|op| !op.body(ir).is_empty(ir)) {
            let function = Function::read(ir, op, self).map(Rc::new).map_err(|error| error.at(op.span(ir)));
            self.0.insert(op.sym_name(ir).text(ir).into_owned(), function.clone());
            last = Some(function);
        }
        last
    }

    /// Adds a function under a name like this one that no other has, and gives that name.
    pub fn add(&mut self, name: &str, function: Rc<Function>) -> String {
        let name = format!("{name} #{}", self.0.len());
        self.0.insert(name.clone(), Ok(function));
        name
    }

    pub fn get(&self, name: &str) -> Result<Option<Rc<Function>>> {
        self.0.get(name).cloned().transpose()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl Function {
    fn read(ir: &Ir, op: Func, known: &Functions) -> Result<Self> {
        let name = op.sym_name(ir).text(ir).into_owned();
        let entry = op.body(ir).only_block(ir);
        let Some((entry, end)) = entry.and_then(|entry| Some((entry, entry.last(ir)?.cast::<Return>(ir)?)))
        else {
            let error =
                error!("`@{}` must be one block that ends in `return`, to stand in the place of an op", name);
            return Err(error.help(message!("branch with `scf.if`, or inside an `scf.execute_region`")));
        };
        let mut reader =
            BodyReader { ir, known, ids: FxHashMap::default(), types: Vec::new(), size: 0, depth: 0 };
        let BlockNode { mut nodes, .. } = reader.block(entry, 0)?;
        nodes.pop();
        let FunctionType { inputs, results } = op.function_type(ir).clone();
        let source = |index: usize| {
            let attributes = op.arg_attrs(ir)?.get(index)?.get::<DictionaryAttr>(ir)?;
            Some(
                attributes
                    .get(ir, FROM)?
                    .string(ir)
                    .map(|name| name.text(ir).into_owned())
                    .unwrap_or_default(),
            )
        };
        Ok(Self {
            name,
            span: op.span(ir),
            sources: (0..inputs.len()).map(source).collect(),
            inputs,
            results,
            returned: reader.uses(end.op())?,
            types: reader.types,
            nodes,
            size: reader.size,
            depth: reader.depth,
        })
    }
}

struct BodyReader<'a> {
    ir: &'a Ir<'a>,
    known: &'a Functions,
    ids: FxHashMap<Value, Id>,
    types: Vec<Type>,
    size: usize,
    depth: usize,
}

impl BodyReader<'_> {
    fn define(&mut self, value: Value) -> Id {
        self.ids.insert(value, self.types.len());
        self.types.push(value.ty(self.ir));
        self.types.len() - 1
    }

    fn uses(&self, op: Op) -> Result<List<Id>> {
        let ids: Option<_> =
            op.operand_slice(self.ir).iter().map(|value| self.ids.get(value).copied()).collect();
        ids.ok_or_else(|| error!("in such a function, a value must be defined above its uses"))
    }

    fn block(&mut self, block: Block, depth: usize) -> Result<BlockNode> {
        let ir = self.ir;
        let arguments = block.argument_slice(ir).iter().map(|&argument| self.define(argument)).collect();
        let nodes = block.ops(ir).map(|op| self.node(op, depth).map_err(|error| error.at(op.span(ir))));
        Ok(BlockNode { arguments, nodes: nodes.collect::<Result<_>>()? })
    }

    fn node(&mut self, op: Op, depth: usize) -> Result<Node> {
        let ir = self.ir;
        let callee = self.callee(op)?;
        self.size += callee.as_ref().map_or(1, |callee| callee.size);
        self.depth = self.depth.max(depth + callee.as_ref().map_or(0, |callee| callee.depth + 1));
        ensure!(
            self.size <= MAX_OPS,
            "such a function has at most {} ops, with those that it calls",
            MAX_OPS
        );
        ensure!(
            self.depth <= MAX_DEPTH,
            "in such a function, regions and calls nest at most {} deep",
            MAX_DEPTH
        );

        let operands = self.uses(op)?;
        let siblings = || op.region(ir).into_iter().flat_map(|region| region.blocks(ir));
        let successors =
            op.successors(ir).iter().filter_map(|&next| siblings().position(|block| block == next));
        let mut regions = Vec::new();
        for region in op.regions(ir) {
            regions.push(region.blocks(ir).map(|block| self.block(block, depth + 1)).collect::<Result<_>>()?);
        }
        let mut state = op.state(ir);
        state.operands.clear();
        state.successors.clear();
        let results = op.results(ir).map(|result| self.define(result)).collect();
        Ok(Node { state, operands, results, successors: successors.collect(), regions, callee })
    }

    fn callee(&self, op: Op) -> Result<Option<Rc<Function>>> {
        let ir = self.ir;
        let callee = match op.cast::<Call>(ir) {
            Some(call) => self.known.get(&call.callee(ir).root.text(ir))?,
            None => None,
        };
        ensure!(
            callee.is_some() || op.interface::<VerifySymbolUses>(ir).is_none(),
            "this `{}` names a symbol that the program would lack: only a function with a body, further up, can be called",
            op.name(ir)
        );
        Ok(callee)
    }
}

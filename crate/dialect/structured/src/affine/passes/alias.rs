//! Which memrefs may be views of one buffer.
//!
//! A memref is followed back through views, branches and calls to where its buffer may come from. Callers
//! outside the module are trusted, as in MLIR, to pass a separate buffer for each argument.

use irlab_base::arith::Select;
use irlab_ir::{EffectKind, MemoryEffects, View, Visibility};
use irlab_kit::calls::Returns;
use irlab_kit::flow::RegionBranch;
use irlab_kit::function::FunctionLike;
use irlab_kit::prelude::*;
use irlab_kit::views::viewed_buffer;
use irlab_transforms::call_graph::{callee, definition, named_by};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memref::{self, GetGlobal, Global};

/// How many values are followed for one memref.
const REACH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// An allocation, or an argument that no call outside the module can give.
    Own(Value),
    /// What a caller outside the module passes.
    Argument(Value),
    Global(Op),
    Unknown,
}

/// What is assumed of the buffers that a caller outside the module passes.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Arguments {
    #[default]
    Separate,
    MayOverlap,
}

/// What is known of which memrefs share a buffer. Call [`Self::start`] before asking about the ops under a root.
#[derive(Default)]
pub struct Aliases {
    pub arguments: Arguments,
    symbols: Symbols,
    /// The origins of the arguments of all functions, once one was asked for.
    passed: Option<FxHashMap<Value, List<Origin>>>,
    buffers: FxHashMap<Value, Value>,
    origins: FxHashMap<Value, List<Origin>>,
    private: FxHashMap<Value, bool>,
    last_root: Option<Op>,
}

pub fn is_allocation(ir: &Ir, buffer: Value) -> bool {
    buffer.defining_op(ir).is_some_and(|op| effects(ir, op, buffer).any(|kind| kind == EffectKind::Allocate))
}

fn effects(ir: &Ir, op: Op, buffer: Value) -> impl Iterator<Item = EffectKind> {
    let all = op.interface(ir).map(|MemoryEffects(effects)| effects(ir, op)).unwrap_or_default();
    all.into_iter().filter(move |effect| effect.on == Some(buffer)).map(|effect| effect.kind)
}

/// The function whose argument a value is.
fn function_of(ir: &Ir, value: Value) -> Option<FunctionLike> {
    definition(
        ir,
        value.block(ir).filter(|block| value.defining_op(ir).is_none() && block.is_entry(ir))?.parent(ir)?,
    )
}

/// Whether the ops between `user` and the definition of `buffer` are known to run their regions only while they
/// run themselves. Any other may keep a region for later.
fn runs_in_place(ir: &Ir, user: Op, buffer: Value) -> bool {
    let inside = user.ancestors(ir).take_while(|op| op.region(ir) != buffer.region(ir));
    inside.filter_map(|op| op.parent(ir)).all(|around| around.has(ir, Trait::RecursiveMemoryEffects))
}

fn is_array(ir: &Ir, value: Value) -> bool {
    value.ty(ir).element(ir).is_some() && !value.ty(ir).is::<VectorType>(ir)
}

impl Aliases {
    pub fn new(arguments: Arguments) -> Self {
        Self { arguments, ..Self::default() }
    }

    /// Starts on another op. What is known of calls is kept from one function of a module to the next.
    pub fn start(&mut self, ir: &Ir, root: Op) {
        let follows = |last: Op| last.block(ir) == root.block(ir) && last.is_before(ir, root);
        if !self.last_root.replace(root).is_some_and(follows) {
            self.symbols = Symbols::default();
            self.passed = None;
        }
        self.buffers = FxHashMap::default();
        self.origins = FxHashMap::default();
        self.private = FxHashMap::default();
    }

    /// The memref that a memref is a view of.
    pub fn buffer(&mut self, ir: &Ir, memref: Value) -> Value {
        *self.buffers.entry(memref).or_insert_with(|| viewed_buffer(ir, memref))
    }

    pub fn may_overlap(&mut self, ir: &Ir, a: Value, b: Value) -> bool {
        let a = self.buffer(ir, a);
        let b = self.buffer(ir, b);
        let is_newer = |new: Value, old: Value| is_allocation(ir, new) && function_of(ir, old).is_some();
        if a == b || self.is_private(ir, a) || self.is_private(ir, b) || is_newer(a, b) || is_newer(b, a) {
            return a == b;
        }
        let first = self.origins(ir, a);
        let second = self.origins(ir, b);
        let may_be_any = |origin: &Origin| match origin {
            Origin::Argument(_) => self.arguments == Arguments::MayOverlap,
            Origin::Unknown => true,
            Origin::Own(_) | Origin::Global(_) => false,
        };
        first.iter().any(|a| second.iter().any(|b| a == b || may_be_any(a) || may_be_any(b)))
    }

    /// Whether an op with unknown effects may read or write it in a way that matters.
    pub fn is_exposed(&mut self, ir: &Ir, memref: Value) -> bool {
        let buffer = self.buffer(ir, memref);
        !self.is_private(ir, buffer) && !self.origins(ir, buffer).is_empty()
    }

    /// Whether it is an allocation that is reached only through views, by ops whose effects are known.
    pub fn is_private(&mut self, ir: &Ir, buffer: Value) -> bool {
        *self.private.entry(buffer).or_insert_with(|| {
            let mut views = Vec::from_iter(is_allocation(ir, buffer).then_some(buffer));
            let mut is_private = !views.is_empty();
            let mut seen = FxHashSet::default();
            while let Some(view) = views.pop().filter(|_| is_private) {
                for user in view.users(ir).filter(|&user| seen.insert((user, view))) {
                    let arrays = || user.results(ir).filter(|&result| is_array(ir, result));
                    views.extend(arrays().filter(|&result| viewed_buffer(ir, result) == buffer));
                    is_private &= runs_in_place(ir, user, buffer);
                    is_private &= match arrays().next() {
                        Some(_) => arrays().all(|result| viewed_buffer(ir, result) == buffer),
                        None => {
                            effects(ir, user, view).next().is_some()
                                || user.is::<memref::Dim>(ir)
                                || user.interface::<Returns>(ir).is_some()
                        }
                    };
                }
            }
            is_private
        })
    }

    fn origins(&mut self, ir: &Ir, buffer: Value) -> List<Origin> {
        if let Some(known) = self.origins.get(&buffer) {
            return known.clone();
        }
        let found = self.trace(ir, buffer, None);
        self.origins.insert(buffer, found.clone());
        found
    }

    /// A constant global is no origin, since nothing writes to it.
    fn trace(
        &mut self,
        ir: &Ir,
        start: Value,
        given: Option<&FxHashMap<Value, List<Value>>>,
    ) -> List<Origin> {
        let mut found = List::new();
        let mut queue = List::from_slice(&[start]);
        let mut next = 0;
        while let Some(value) = queue.get(next).map(|&value| viewed_buffer(ir, value)) {
            next += 1;
            let mut sources = List::new();
            if let Some(get) = value.producer::<GetGlobal>(ir) {
                match self.symbols.resolve(ir, get.op(), get.global(ir)).and_then(|op| op.cast::<Global>(ir))
                {
                    Some(global) => {
                        if !global.constant(ir) {
                            found.push(Origin::Global(global.op()));
                        }
                    }
                    None => found.push(Origin::Unknown),
                }
            } else if is_allocation(ir, value) {
                found.push(Origin::Own(value));
            } else if let Some(function) = function_of(ir, value) {
                let Some(given) = given else {
                    found.extend(self.passed_to(ir, function, value));
                    continue;
                };
                let is_lost = given.get(&value).is_some_and(|passed| passed.is_empty());
                found.push(match function.visibility(ir) {
                    _ if is_lost => Origin::Unknown,
                    Visibility::Private => Origin::Own(value),
                    _ => Origin::Argument(value),
                });
                sources.extend(given.get(&value).into_iter().flatten().copied());
            } else {
                sources = self.sources(ir, value).unwrap_or_default();
                if sources.is_empty() {
                    found.push(Origin::Unknown);
                }
            }
            for source in sources {
                if !queue.contains(&source) {
                    queue.push(source);
                }
                if queue.len() > REACH {
                    return List::from_slice(&[Origin::Unknown]);
                }
            }
        }
        found
    }

    /// The values that a result or a block argument may be, if they are known.
    fn sources(&mut self, ir: &Ir, value: Value) -> Option<List<Value>> {
        let block = value.block(ir)?;
        let at = value.position(ir);
        let owner = value.defining_op(ir).or(block.parent(ir))?;
        if value.defining_op(ir).is_none() && !block.is_entry(ir) {
            block
                .uses(ir)
                .take(REACH + 1)
                .map(|edge| edge.op.forwarded_values(ir, edge.index).get(at).copied())
                .collect()
        } else if let Some(RegionBranch(edges)) = owner.interface(ir) {
            let source = |edge: irlab_kit::flow::Edge| {
                Some(
                    edge.source
                        .operand(ir, edge.first + edge.inputs.iter().position(|&input| input == value)?),
                )
            };
            Some(edges(ir, owner).into_iter().filter_map(source).collect())
        } else if owner.is::<Select>(ir) {
            Some(owner.operand_slice(ir)[1..].into())
        } else {
            let ends = callee(ir, owner, &mut self.symbols)?
                .0
                .body(ir)
                .blocks(ir)
                .filter_map(|block| block.last(ir));
            ends.filter(|end| end.successors(ir).is_empty())
                .map(|end| end.interface::<Returns>(ir).and(end.operand_slice(ir).get(at).copied()))
                .collect()
        }
    }

    /// Looks at all calls at once, since passes on other functions may change them later.
    fn passed_to(&mut self, ir: &Ir, function: FunctionLike, argument: Value) -> List<Origin> {
        if self.passed.is_none() {
            let top = function.ancestors(ir).last().unwrap_or(function.op());
            let mut given: FxHashMap<Value, List<Value>> = FxHashMap::default();
            let parameters = |function: FunctionLike| entry_arguments(ir, function.body(ir));
            let mut all = Vec::new();
            let mut named = Vec::new();
            for op in top.pre_order(ir) {
                all.extend(definition(ir, op).map(parameters).unwrap_or_default());
                if let Some((function, arguments)) = callee(ir, op, &mut self.symbols) {
                    for (parameter, argument) in parameters(function).into_iter().zip(arguments) {
                        let passed = given.entry(parameter).or_default();
                        let buffer = viewed_buffer(ir, argument);
                        if passed.len() <= REACH && !passed.contains(&buffer) {
                            passed.push(buffer);
                        }
                    }
                } else {
                    named.extend(named_by(ir, op, &mut self.symbols).into_iter().map(FunctionLike::wrap));
                }
            }
            // An empty list says that a function is named in another way, and so may be given anything.
            given.extend(named.into_iter().flat_map(parameters).map(|parameter| (parameter, List::new())));
            all.retain(|&parameter| is_array(ir, parameter));
            self.passed =
                Some(all.into_iter().map(|value| (value, self.trace(ir, value, Some(&given)))).collect());
        }
        let known = self.passed.as_ref().and_then(|passed| passed.get(&argument)).cloned();
        known.unwrap_or_else(|| List::from_slice(&[Origin::Unknown]))
    }
}

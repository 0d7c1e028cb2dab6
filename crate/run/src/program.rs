//! The functions and the globals of a module, ready to run.

use std::rc::Rc;

use irlab_ir::{Attr, Ir, List, Op, Region, Span, Symbols, Text, Trait, Type, Value, Visibility};
use rustc_hash::FxHashMap;

use crate::compare::Pool;
use crate::compiler::{Compiler, Instruction, Shared};
use crate::lowered::Lowered;
use crate::{Fallible, Form, Forms, Literal};

/// The interface of an op that defines something to call or to take the address of.
pub struct Defines(pub fn(&Ir, Op) -> Definition);

pub enum Definition {
    /// Its body is empty if it is only declared. It works on its own copy of what each `by_value` argument points to.
    Function { inputs: List<Type>, results: List<Type>, body: Region, by_value: Vec<(usize, Type)> },
    /// Without a value and an initializer it is defined elsewhere, unless it `is_unset`.
    Global { ty: Type, value: Option<Attr>, initializer: Option<Region>, is_constant: bool, is_unset: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be run for what it prints and gives, and perhaps for what one value last holds.
    Run { watched: Option<Value> },
    /// To be held against another. Unknown ops and functions without a body can then be run too.
    Compare,
    /// To be run for what that costs.
    Count,
}

/// The ops that a conversion has replaced but not yet erased, each with the values that stand for its results.
pub type Replacements = FxHashMap<Op, List<Value>>;

pub struct Program {
    pub(crate) symbols: Vec<Symbol>,
    /// The name and the place of each op.
    pub(crate) sites: Vec<(Rc<str>, Option<Span>)>,
    pub(crate) watched_form: Option<Form>,
    /// Whether some of its ops are run as what they lower to.
    pub(crate) is_lowered: bool,
    /// The first constant whose elements were left out of the text.
    pub(crate) seeded: Option<Option<Span>>,
    by_name: FxHashMap<String, usize>,
}

pub(crate) enum Symbol {
    Function(Function),
    Global(Global),
}

#[derive(Default)]
pub(crate) struct Function {
    /// With the names of the modules around it, as in `inner::@f`.
    pub name: String,
    pub span: Option<Span>,
    pub inputs: Vec<Form>,
    pub outputs: Vec<Form>,
    /// Each instruction with the number of its op. There are none in a declaration.
    pub code: Vec<(u32, Instruction)>,
    pub labels: Vec<usize>,
    pub slots: usize,
    /// The numbers that it spells.
    pub pool: Pool,
    pub is_public: bool,
    /// Whether another op names it.
    pub is_used: bool,
}

pub(crate) struct Global {
    pub name: String,
    pub span: Option<Span>,
    pub form: Form,
    pub initial: Initial,
    pub is_constant: bool,
}

pub(crate) enum Initial {
    Unset,
    External,
    Literal(Fallible<Literal>),
    Computed(Function),
}

impl Function {
    pub fn has_body(&self) -> bool {
        !self.code.is_empty()
    }
}

impl Symbol {
    /// The instructions of a function, or of the initializer of a global.
    pub fn code(&self) -> &Function {
        match self {
            Symbol::Function(function)
            | Symbol::Global(Global { initial: Initial::Computed(function), .. }) => function,
            Symbol::Global(_) => unreachable!("only what has code is entered"),
        }
    }
}

impl Program {
    /// The IR must be valid. An op that cannot be run stops a run only when it is reached.
    pub fn compile(ir: &Ir, root: Op, purpose: Purpose) -> Rc<Self> {
        Self::compile_replacing(ir, root, purpose, &Replacements::default())
    }

    /// The same, for IR in the middle of a conversion.
    pub fn compile_replacing(ir: &Ir, root: Op, purpose: Purpose, replacements: &Replacements) -> Rc<Self> {
        let watched = if let Purpose::Run { watched } = purpose { watched } else { None };
        let Some(lowered) = Lowered::of(ir, root, watched) else {
            return Self::compile_plain(ir, root, purpose, replacements, None);
        };
        // An op that a conversion has replaced is still there, and is lowered like any other.
        let purpose = if watched.is_some() { Purpose::Run { watched: lowered.followed } } else { purpose };
        Self::compile_plain(
            &lowered.builder,
            lowered.root,
            purpose,
            &Replacements::default(),
            Some(&lowered.refusals),
        )
    }

    /// There are `refusals` if the IR is a lowered copy.
    fn compile_plain(
        ir: &Ir,
        root: Op,
        purpose: Purpose,
        replacements: &Replacements,
        refusals: Option<&FxHashMap<Op, Text>>,
    ) -> Rc<Self> {
        let is_defined = |op: &Op| !replacements.contains_key(op);
        let definitions: Vec<(Op, &Defines)> =
            root.pre_order(ir).filter(is_defined).filter_map(|op| Some((op, op.interface(ir)?))).collect();
        let mut shared = Shared {
            forms: Forms::new(ir.cx()),
            purpose,
            replacements,
            refusals,
            seeded: None,
            numbers: definitions.iter().enumerate().map(|(number, (op, _))| (*op, number)).collect(),
            is_used: vec![false; definitions.len()],
            symbols: Symbols::default(),
            sites: Vec::new(),
            names: FxHashMap::default(),
        };
        let mut tables = FxHashMap::default();
        let mut symbols = Vec::new();
        let mut by_name = FxHashMap::default();
        for (op, Defines(define)) in definitions {
            let name = full_name(ir, op, root, &mut tables);
            by_name.entry(name.clone()).or_insert(symbols.len());
            symbols.push(compile_symbol(ir, &mut shared, op, name, define(ir, op)));
        }
        for (symbol, is_used) in symbols.iter_mut().zip(shared.is_used) {
            if let Symbol::Function(function) = symbol {
                function.is_used = is_used;
            }
        }
        let watched_form = match purpose {
            Purpose::Run { watched } => watched.map(|value| shared.forms.of(value.ty(ir))),
            Purpose::Compare | Purpose::Count => None,
        };
        Rc::new(Self {
            symbols,
            sites: shared.sites,
            watched_form,
            by_name,
            is_lowered: refusals.is_some(),
            seeded: shared.seeded,
        })
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn function(&self, symbol: usize) -> Option<&Function> {
        if let Symbol::Function(function) = &self.symbols[symbol] { Some(function) } else { None }
    }

    pub(crate) fn global(&self, symbol: usize) -> Option<&Global> {
        if let Symbol::Global(global) = &self.symbols[symbol] { Some(global) } else { None }
    }

    /// The functions that have a body, each with its number.
    pub(crate) fn functions(&self) -> impl Iterator<Item = (usize, &Function)> {
        let all = (0..self.symbols.len()).filter_map(|symbol| Some((symbol, self.function(symbol)?)));
        all.filter(|(_, function)| function.has_body())
    }

    /// The names of the functions that can be run, in order.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions().map(|(_, function)| &*function.name)
    }
}

/// A table without a name is numbered, in the order in which they are met.
fn full_name(ir: &Ir, op: Op, root: Op, tables: &mut FxHashMap<Op, usize>) -> String {
    let outer = op.ancestors(ir).skip(1).filter(|&outer| outer != root && outer.has(ir, Trait::SymbolTable));
    let mut parts = Vec::new();
    for symbol in [op].into_iter().chain(outer) {
        let next = tables.len();
        parts.push(match symbol.symbol_name(ir) {
            Some(name) => name.text(ir).into_owned(),
            None => tables.entry(symbol).or_insert(next).to_string(),
        });
    }
    parts.reverse();
    parts.join("::@")
}

fn compile_symbol<'c>(
    ir: &Ir<'c>,
    shared: &mut Shared<'_, 'c>,
    op: Op,
    name: String,
    definition: Definition,
) -> Symbol {
    let span = op.span(ir);
    match definition {
        Definition::Function { inputs, results, body, by_value } => {
            let forms = |types: List<Type>| types.into_iter().map(|ty| shared.forms.of(ty)).collect();
            let (inputs, outputs) = (forms(inputs), forms(results));
            let is_public = op.visibility(ir) == Visibility::Public;
            let code = Compiler::compile(ir, shared, op, body, &by_value);
            Symbol::Function(Function { name, span, inputs, outputs, is_public, ..code })
        }
        Definition::Global { ty, value, initializer, is_constant, is_unset } => {
            let form = match shared.forms.of(ty) {
                Form::MemRef(memref) => Form::Tensor(memref.shape.clone(), Rc::new(memref.element.clone())),
                form => form,
            };
            let initial = match (initializer.filter(|region| !region.is_empty(ir)), value) {
                _ if is_unset => Initial::Unset,
                (Some(region), _) => Initial::Computed(Function {
                    name: name.clone(),
                    ..Compiler::compile(ir, shared, op, region, &[])
                }),
                (None, Some(value)) => Initial::Literal(shared.literal(ir, op, value, &form)),
                (None, None) => Initial::External,
            };
            Symbol::Global(Global { name, span, form, initial, is_constant })
        }
    }
}

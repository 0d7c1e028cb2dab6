//! Compiles PDLL to `pdl` ops, in one pass and with no tree.
//!
//! An expression makes its ops as it is read. A function is only the place of its body among the
//! tokens: each call reads the body again, with the arguments in scope.

mod cursor;
mod expression;
mod function;
mod lexer;
mod mlir;
mod operation;
mod statement;
mod term;

use std::rc::Rc;

use irlab_base::builtin::Module;
use irlab_ir::{Builder, File, Span};
use irlab_kit::prelude::*;

use crate::body::Functions;
use crate::dialects::pdl::PatternOp;
use function::Function;
use lexer::{Kind, Token};
use term::Term;

pub use term::spelling;

/// How deep expressions, blocks and calls may nest.
const MAX_DEPTH: usize = 100;
/// How many tokens calls may read again. Functions that call each other twice double it each time.
const MAX_REREAD: usize = 1_000_000;

/// Whether a file of patterns is PDLL rather than MLIR.
pub fn is_pdll(text: &str) -> bool {
    let text = &text[irlab_syntax::skip_blanks(text, 0)..];
    text.starts_with("#include")
        || !["pdl.", "func.", "module", "builtin.", "\"", "#", "!"]
            .iter()
            .any(|start| text.starts_with(start))
}

/// Gives a module of patterns, not yet verified, and adds the functions that are written in MLIR.
pub fn compile<'c>(
    cx: &'c Context,
    file: File,
    text: &'c str,
    functions: &mut Functions,
) -> Result<(Builder<'c>, Op)> {
    let tokens = lexer::tokens(file, text)?;
    let mut builder = Builder::new(cx);
    let module = builder.create(Module::draft()).op();
    let body = builder.append_block(module.regions(&builder)[0], &[]);
    let fuel = tokens.len() + MAX_REREAD;
    let mut compiler = Compiler {
        cx,
        builder,
        tokens,
        at: 0,
        fuel,
        depth: 0,
        names: Vec::new(),
        scope: None,
        block_start: 0,
        in_rewrite: false,
        functions: std::mem::take(functions),
    };
    while compiler.token().kind != Kind::End {
        compiler.builder.set_place(Place::End(body));
        compiler.declaration().map_err(|error| error.at(compiler.token().span))?;
    }
    *functions = compiler.functions;
    Ok((compiler.builder, module))
}

/// The newest of a chain of names.
type Scope = Option<usize>;

#[derive(Clone)]
enum Meaning<'c> {
    Term(Term<'c>),
    Function(Rc<Function<'c>>),
}

struct Binding<'c> {
    name: Token<'c>,
    meaning: Meaning<'c>,
    outer: Scope,
}

struct Compiler<'c> {
    cx: &'c Context,
    builder: Builder<'c>,
    tokens: Vec<Token<'c>>,
    at: usize,
    fuel: usize,
    depth: usize,
    names: Vec<Binding<'c>>,
    scope: Scope,
    /// The first of `names` that the innermost block defines.
    block_start: usize,
    in_rewrite: bool,
    functions: Functions,
}

impl<'c> Compiler<'c> {
    fn declaration(&mut self) -> Result {
        match self.token().text {
            "#include" => self.include(),
            "Pattern" => self.pattern(),
            "Constraint" | "Rewrite" => self.function().map(drop),
            _ => Err(self.expected("`Pattern`, `Constraint`, `Rewrite` or `#include`")),
        }
    }

    /// irlab knows its own ops without being told, so an include that is allowed does nothing.
    fn include(&mut self) -> Result {
        self.bump();
        let span = self.token().span;
        let path = self.string()?;
        let folders = Vec::from_iter(path.rsplit_once("mlir/").map_or("", |(_, rest)| rest).split('/'));
        let is_built_in = match folders[..] {
            ["IR" | "Interfaces", _] | ["Dialect", "ControlFlow" | "LLVMIR", ..] => true,
            ["Dialect", name, ..] => self.cx.dialect(&name.to_ascii_lowercase()).is_some(),
            _ => false,
        };
        if is_built_in && path.ends_with(".td") {
            return Ok(());
        }
        let error = error!("`{}` cannot be included: irlab reads no other files, and has no TableGen", path);
        Err(error.at(span).help(message!(
            "only the `.td` files of built-in dialects are known; paste PDLL in, and define your own ops in IRDL"
        )))
    }

    fn pattern(&mut self) -> Result {
        let cx = self.cx;
        let start = self.bump().span;
        let mut attributes = Vec::new();
        if self.token().kind == Kind::Word && !self.is_at("with") {
            attributes.push(("sym_name", cx.string_attr(cx.name(self.bump().text))));
        }
        let mut benefit = 0;
        let mut is_canonical = false;
        let mut has_more = self.eat("with");
        while has_more {
            if self.eat("benefit") {
                self.expect("(")?;
                let Ok(number) = self.token().text.parse::<i16>() else {
                    return Err(self.expected("a benefit from 0 to 32767"));
                };
                benefit = number.into();
                self.bump();
                self.expect(")")?;
            } else if self.eat("canonical") {
                is_canonical = true;
            } else if !self.eat("recursion") {
                return Err(self.expected("`benefit(…)`, `canonical` or `recursion`"));
            }
            has_more = self.eat(",");
        }
        attributes.extend(is_canonical.then(|| (crate::pattern::CANONICAL, UnitAttr {}.intern(cx))));
        attributes.push(("benefit", cx.int_attr(cx.int_type(16), benefit)));
        let pattern = self.emit(start, PatternOp::NAME, &[], &attributes, &[]);
        let body = self.builder.append_block(pattern.regions(&self.builder)[0], &[]);
        self.builder.set_place(Place::End(body));
        self.pattern_body(start, body)
    }

    /// Makes an op, from the values of each of its operand fields.
    fn emit(
        &mut self,
        span: Span,
        name: &str,
        fields: &[&[Value]],
        attributes: &[(&str, Attr)],
        results: &[Type],
    ) -> Op {
        let cx = self.cx;
        let mut state = OpState::new(cx, cx.op_kind(name));
        let def = state.kind.def(cx);
        state.operands = fields.concat().into();
        state.results = results.into();
        for &(name, value) in attributes.iter() {
            state.set(cx, name, value);
        }
        if let Some(sizes) = def.sizes_property(irlab_ir::Role::Operand) {
            state.properties[sizes] = Some(cx.int_array(32, fields.iter().map(|field| field.len() as i64)));
        }
        state.regions =
            def.fields(irlab_ir::Role::Region).iter().map(|_| self.builder.create_region()).collect();
        let loc = self.builder.loc_of(span);
        self.builder.use_loc(loc);
        self.builder.create_op(&state)
    }

    /// Runs `body` one level deeper. Whatever recurses goes through here.
    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(self.depth < MAX_DEPTH, "this nests deeper than the limit of {}", MAX_DEPTH);
        ensure!(self.fuel > 0, "the calls of this file expand to more than {} tokens", MAX_REREAD);
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        result
    }

    /// The same, and forgets the names that `body` defines.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.scope, self.block_start);
        self.block_start = self.names.len();
        let result = self.nested(body);
        (self.scope, self.block_start) = outer;
        result
    }

    fn visible(&self) -> impl Iterator<Item = (usize, &Binding<'c>)> {
        std::iter::successors(self.scope, |&at| self.names[at].outer).map(|at| (at, &self.names[at]))
    }

    fn define(&mut self, name: Token<'c>, meaning: Meaning<'c>) -> Result {
        let in_block =
            self.visible().take_while(|&(at, _)| at >= self.block_start).map(|(_, binding)| binding);
        let earlier = in_block.map(|binding| binding.name).find(|other| other.text == name.text);
        if let Some(earlier) = earlier.filter(|_| name.text != "_") {
            let error = error!("`{}` has already been defined", name.text).at(name.span);
            return Err(error.note(earlier.span, message!("it is defined here")));
        }
        self.names.push(Binding { name, meaning, outer: self.scope });
        self.scope = Some(self.names.len() - 1);
        Ok(())
    }

    fn lookup(&self, name: Token) -> Result<Meaning<'c>> {
        let own = self.visible().find(|(_, binding)| binding.name.text == name.text && name.text != "_");
        own.map(|(_, binding)| binding.meaning.clone())
            .or_else(|| Function::of_library(name.text))
            .ok_or_else(|| {
                let library = crate::pattern::native::library().map(|native| native.name);
                let known =
                    self.visible().map(|(_, binding)| binding.name.text).filter(|other| other.len() > 2);
                error!("undefined reference to `{}`", name.text)
                    .at(name.span)
                    .suggest(name.text, known.chain(library))
            })
    }
}

//! Ops that define a function: `private @f(%a: i32 {attributes}) -> i32 attributes {…} {…}`.

use irlab_ir::{SYMBOL_NAME, SYMBOL_VISIBILITY, Span, Visibility};

use crate::prelude::*;

/// Marks the ops of the family [`FunctionLike`].
pub struct IsFunction;

families! {
    /// Defines or declares a function. Each op of this family says what its `function_type` is.
    FunctionLike: IsolatedFromAbove + Symbol + AllocationScope {
        properties: {
            sym_name: SymbolName,
            function_type: AnyAttr,
            sym_visibility: Optional(Str),
            arg_attrs: Optional(Dictionaries),
            res_attrs: Optional(Dictionaries),
        }
        regions: { body: Any }
        implements: IsFunction,
    }
}

/// The properties that the syntax of a function shows by itself.
pub const WRITTEN: [&str; 5] = [SYMBOL_NAME, SYMBOL_VISIBILITY, "function_type", "arg_attrs", "res_attrs"];

/// One side of a signature: types, each with a dictionary.
#[derive(Default)]
struct Side {
    types: List<Type>,
    attributes: List<List<(Name, Attr)>>,
}

impl Side {
    fn push(&mut self, ty: Type, attributes: List<(Name, Attr)>) {
        self.types.push(ty);
        self.attributes.push(attributes);
    }

    fn parse_one(&mut self, p: &mut Parser) -> Result {
        self.push(p.ty()?, if p.at("{") { p.entries()? } else { List::new() });
        Ok(())
    }

    /// Sets the property for the dictionaries, unless all are empty, and gives the types.
    fn finish(self, cx: &Context, state: &mut OpState, property: &str) -> List<Type> {
        if self.attributes.iter().any(|entries| !entries.is_empty()) {
            let elements = self.attributes.into_iter().map(|entries| cx.dictionary(entries)).collect();
            state.set(cx, property, ArrayAttr { elements }.intern(cx));
        }
        self.types
    }
}

/// What [`parse_signature`] has read.
pub struct Header<'c> {
    /// Empty unless the inputs have names.
    pub arguments: Vec<Argument<'c>>,
    pub inputs: List<Type>,
    pub results: List<Type>,
    /// The `...` that ends the inputs.
    pub ellipsis: Option<Span>,
}

/// The interface of a dialect that checks its attributes on the arguments and results of functions.
pub struct VerifyParameterAttribute(pub fn(&Context, Parameter, Name, Attr) -> Result);

/// An argument or a result of a function.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: Type,
    pub is_result: bool,
    /// Whether its function is a definition.
    pub has_body: bool,
}

pub fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let arguments = parse_header(p, state)?;
    parse_body(p, state, &arguments)
}

/// The region of a definition, if there is one.
pub fn parse_body<'c>(p: &mut Parser<'c>, state: &mut OpState, arguments: &[Argument<'c>]) -> Result {
    if !p.at("{") {
        p.absent_region(state);
        return Ok(());
    }
    let start = p.span();
    let body = p.region(state, arguments)?;
    ensure!(!body.is_empty(p.builder()), at start, "expected non-empty function body: a declaration has no braces");
    Ok(())
}

pub fn parse_name(p: &mut Parser, state: &mut OpState) -> Result {
    if p.token() != Token::Symbol {
        return Err(p.unexpected(message!("a valid '@'-identifier for the symbol's name")));
    }
    p.symbol_name().map(|name| state.set(p.cx, SYMBOL_NAME, p.cx.string_attr(name)))
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let cx = p.cx;
    if Visibility::from_keyword(p.text().as_bytes()).is_some() {
        state.set(cx, SYMBOL_VISIBILITY, cx.string_attr(cx.name(p.bump())));
    }
    parse_name(p, state)?;
    let Header { arguments, inputs, results, ellipsis } = parse_signature(p, state)?;
    ensure!(ellipsis.is_none(), at ellipsis, "this kind of function cannot be variadic");
    state.set(
        cx,
        "function_type",
        TypeAttr { value: FunctionType { inputs, results }.checked(cx)? }.checked(cx)?,
    );
    let start = p.span();
    let before = state.properties.clone();
    p.keyword_attr_dict(state)?;
    let visibility = state.kind.def(cx).property_index(SYMBOL_VISIBILITY.as_bytes());
    let is_unchanged = visibility.is_none_or(|index| before[index] == state.properties[index]);
    ensure!(is_unchanged, at p.span_since(start), "a function's visibility is written before its name, as in `private @f`");
    Ok(arguments)
}

/// `(%a: i32 {attributes}, ...) -> i32`. The attributes go to `arg_attrs` and `res_attrs`.
pub fn parse_signature<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Header<'c>> {
    let mut arguments = Vec::new();
    let mut inputs = Side::default();
    let mut results = Side::default();
    let mut ellipsis = None;
    p.each_in("(", ")", |p| {
        ensure!(ellipsis.is_none(), at p.span(), "variadic arguments must be in the end of the argument list");
        if p.at("...") {
            ellipsis = Some(p.span());
            return p.expect("...");
        }
        if p.token() == Token::Value && arguments.len() == inputs.types.len() {
            let argument = p.argument(true)?;
            inputs.push(argument.ty, argument.attributes.clone());
            arguments.push(argument);
            return Ok(());
        }
        ensure!(p.token() != Token::Value, at p.span(), "expected type instead of SSA identifier: name all arguments or none");
        ensure!(arguments.is_empty() || !p.at_type(), at p.span(), "expected SSA identifier: name all arguments or none");
        inputs.parse_one(p)?;
        p.trailing_location().map(drop)
    })?;
    if p.eat("->") {
        if p.at("(") {
            p.each_in("(", ")", |p| results.parse_one(p))?
        } else {
            results.push(p.ty()?, List::new())
        }
    }
    let inputs = inputs.finish(p.cx, state, "arg_attrs");
    let results = results.finish(p.cx, state, "res_attrs");
    Ok(Header { arguments, inputs, results, ellipsis })
}

fn dictionaries<'c>(ir: &Ir<'c>, op: Op, property: &str) -> Option<&'c [Attr]> {
    Array::decode(ir.cx(), op.attribute(ir, property)?)
}

/// The signature of a function or of a call. The inputs have names if the op has a body.
pub fn print_signature(p: &mut Printer, ir: &Ir, op: Op, inputs: &[Type], results: &[Type], variadic: bool) {
    let entry = op.regions(ir).first().and_then(|body| body.entry(ir));
    let [argument_attributes, result_attributes] = ["arg_attrs", "res_attrs"].map(|property| {
        let all = dictionaries(ir, op, property);
        let is_filled =
            |attr: &Attr| attr.get::<DictionaryAttr>(ir).is_some_and(|dict| !dict.entries.is_empty());
        move |index: usize| all.and_then(|all| all.get(index).copied()).filter(is_filled)
    });
    let typed = |p: &mut Printer, ty: Type, attributes: Option<Attr>| {
        p.put(ty);
        if let Some(attributes) = attributes {
            p.put(" ").put(attributes);
        }
    };
    p.put("(").each(inputs.iter().enumerate(), |p, (index, &ty)| match entry {
        Some(entry) => {
            p.argument(entry.argument(ir, index), argument_attributes(index));
        }
        None => typed(p, ty, argument_attributes(index)),
    });
    if variadic {
        p.put(if inputs.is_empty() { "..." } else { ", ..." });
    }
    p.put(")");
    if (0..results.len()).any(|index| result_attributes(index).is_some()) {
        p.put(" -> (")
            .each(results.iter().enumerate(), |p, (index, &ty)| typed(p, ty, result_attributes(index)))
            .put(")");
    } else if !results.is_empty() {
        p.put(" -> ").result_types(results);
    }
}

/// Checks the entry block, and the attributes of arguments and results.
pub fn verify_signature(ir: &Ir, function: FunctionLike, inputs: &[Type], results: &[Type]) -> Result {
    verify_attributes(ir, function, inputs, false)?;
    verify_attributes(ir, function, results, true)?;
    let Some(entry) = function.body(ir).entry(ir) else { return Ok(()) };
    crate::checks::match_types(
        "entry block argument",
        &ir.types(entry.argument_slice(ir)),
        "its signature has",
        inputs,
    )
}

fn verify_attributes(ir: &Ir, function: FunctionLike, types: &[Type], is_result: bool) -> Result {
    let dictionaries = if is_result { function.res_attrs(ir) } else { function.arg_attrs(ir) };
    let Some(dictionaries) = dictionaries else { return Ok(()) };
    let noun = if is_result { "result" } else { "argument" };
    let given = dictionaries.len();
    ensure!(given == types.len(), "has {}, but attributes for {}", count(types.len(), noun), given);
    for (dictionary, &ty) in dictionaries.iter().zip(types) {
        for &(name, value) in dictionary.get::<DictionaryAttr>(ir).iter().flat_map(|dict| &dict.entries) {
            let text = name.text(ir);
            let Some((dialect, _)) = text.split_once('.') else {
                bail!("{}s may only have dialect attributes, and `{}` has no dialect prefix", noun, name)
            };
            if let Some(VerifyParameterAttribute(check)) =
                ir.dialect(dialect).and_then(|it| it.interfaces.get())
            {
                check(
                    ir,
                    Parameter { ty, is_result, has_body: !function.body(ir).is_empty(ir) },
                    name,
                    value,
                )?;
            }
        }
    }
    Ok(())
}

/// The type of a function whose `function_type` is a builtin one.
pub fn signature<'c>(ir: &Ir<'c>, function: Op) -> Option<&'c FunctionType> {
    function.interface::<IsFunction>(ir)?;
    Signature::decode(ir.cx(), function.attribute(ir, "function_type")?)
}

/// Prints what [`parse`] reads.
pub fn print(p: &mut Printer, ir: &Ir, function: FunctionLike) {
    if let Some(visibility) = function.sym_visibility(ir) {
        p.put(" ").put(&*visibility.text(ir));
    }
    p.put(" ").symbol_name(function.sym_name(ir));
    if let Some(FunctionType { inputs, results }) = signature(ir, function.op()) {
        print_signature(p, ir, function.op(), inputs, results, false);
    }
    p.keyword_attr_dict(function.op(), &WRITTEN);
    if !function.body(ir).is_empty(ir) {
        p.put(" ").region(function.body(ir), RegionStyle::Declared);
    }
}

/// Checks a function whose `function_type` is a builtin one.
pub fn verify(ir: &Ir, function: FunctionLike) -> Result {
    if let Some(FunctionType { inputs, results }) = signature(ir, function.op()) {
        verify_signature(ir, function, inputs, results)?;
    }
    if function.body(ir).is_empty(ir) && function.visibility(ir) == Visibility::Public {
        let error = error!("is a symbol declaration, so it cannot have public visibility");
        return Err(error.help(message!("write `private` before its name, or give it a body")));
    }
    Ok(())
}

//! The generic form of an op.

use irlab_ir::builtin::{DictionaryAttr, FunctionType};
use irlab_ir::{
    Attr, List, OPERAND_SIZES, OpKind, OpState, RESULT_SIZES, Result, Span, Type, bail, count, ensure, error,
    message, namespace,
};

use crate::{Operand, Parser};

impl<'c> Parser<'c> {
    pub(crate) fn generic_name(&mut self) -> Result<OpKind> {
        let span = self.span();
        let quoted = self.bytes();
        if let Some(&(kind, _)) = self.known_ops.get(quoted) {
            self.advance();
            return Ok(kind);
        }
        let name = self.string()?;
        let name = str::from_utf8(&name).ok().filter(|name| !name.is_empty() && !name.contains('\0'));
        let Some(name) = name else {
            bail!(at span, "an operation name must be text: not empty, and with no null character")
        };
        let kind = self.cx.op_kind(name);
        if !kind.def(self.cx).is_registered() {
            let dialect = namespace(name);
            if dialect != name && !self.cx.is_open(dialect) {
                let error =
                    error!("unregistered operation `{}`: the `{}` dialect has no such op", name, dialect);
                let error = error.at(span).suggest(name, self.cx.op_names_of(irlab_ir::namespace(name)));
                return Err(self.with_present_name(error, name, span.start as usize));
            }
            if !self.allow_unregistered {
                let error = error!("operation `{}` is of an unregistered dialect", name).at(span);
                return Err(error.help(message!("to accept it, use `--allow-unregistered-dialect`")));
            }
        }
        self.known_ops.set(quoted, (kind, None));
        Ok(kind)
    }

    /// `(%a)[^b] <{properties}> ({regions}) {attributes} : (i32) -> i32`
    pub(crate) fn generic_form(&mut self, state: &mut OpState, name: Span) -> Result {
        let operands = self.operands_in("(", ")")?;
        if self.at("[") {
            let may_branch = state.kind.def(self.cx).might_have(irlab_ir::Trait::Terminator);
            ensure!(may_branch, at self.span(), "successors in non-terminator: this op cannot branch");
            self.bump();
            self.each(|p| {
                state.successors.push(p.successor()?);
                Ok(())
            })?;
            self.close_list("]")?;
        }
        if self.eat("<") {
            let properties = self.attr()?;
            self.expect(">")?;
            self.set_properties(state, properties, name)?;
        }
        if self.eat("(") {
            self.each(|p| p.region(state, &[]).map(drop))?;
            self.close_list(")")?;
        }
        if self.at("{") {
            for (name, value) in self.entries()? {
                match state.kind.def(self.cx).property_index(current_name(
                    state,
                    self.cx,
                    name.bytes(self.cx),
                )) {
                    Some(index) => state.properties[index] = Some(value),
                    None => state.attributes.push((name, value)),
                }
            }
        }
        self.generic_type(state, &operands)
    }

    fn generic_type(&mut self, state: &mut OpState, operands: &[Operand<'c>]) -> Result {
        self.expect(":")?;
        let span = self.span();
        let (inputs, results) = self.function_type()?;
        let wanted = operands.len();
        let found = inputs.len();
        ensure!(wanted == found, at self.span_since(span), "expected {} but had {}", count(wanted, "operand type"), found);
        state.results = results;
        self.resolve_all(operands, &inputs, &mut state.operands)
    }

    /// The inputs and results of a function type, which may be an alias.
    pub fn function_type(&mut self) -> Result<(List<Type>, List<Type>)> {
        if self.at("(") {
            return self.signature();
        }
        let span = self.span();
        let ty = self.ty()?;
        let Some(function) = ty.get::<FunctionType>(self.cx) else {
            bail!(at self.span_since(span), "expected function type such as `(i32) -> i32`, but found {}", ty);
        };
        Ok((function.inputs.clone(), function.results.clone()))
    }

    fn set_properties(&mut self, state: &mut OpState, properties: Attr, op_name: Span) -> Result {
        let cx = self.cx;
        let def = state.kind.def(self.cx);
        if !def.is_registered() {
            state.properties[0] = Some(properties);
            return Ok(());
        }
        ensure!(
            !def.has(irlab_ir::Trait::PropertiesInDictionary),
            "`{}` has no properties: write its attributes in braces, without `<` and `>`",
            &*def.name
        );
        let Some(DictionaryAttr { entries }) = properties.get(cx) else {
            bail!("invalid properties {} for op `{}`: expected a dictionary", properties, &*def.name);
        };
        for &(name, value) in entries {
            if let Some(index) = def.property_index(current_name(state, cx, name.bytes(cx))) {
                state.properties[index] = Some(value);
                continue;
            }
            let warning = error!("`{}` has no property `{}`, so that is left out", &*def.name, name)
                .at(op_name)
                .into_warning();
            self.report(
                warning.suggest(&name.text(cx), def.properties.iter().map(|property| &*property.name)),
            );
        }
        Ok(())
    }
}

/// The sizes of fields had other names before MLIR 17.
fn current_name<'a>(state: &OpState, cx: &irlab_ir::Context, name: &'a [u8]) -> &'a [u8] {
    let renamed = match name {
        b"operand_segment_sizes" => OPERAND_SIZES,
        b"result_segment_sizes" => RESULT_SIZES,
        _ => return name,
    };
    state.kind.def(cx).property_index(renamed.as_bytes()).map_or(name, |_| renamed.as_bytes())
}

//! The syntax that most ops share: `%a, %b, dims = [0, 1] {attributes} : types`.

use irlab_kit::prelude::*;

use super::attributes::write_integers;

/// The interface of an op of the family [`Plain`]: each keyword after its operands, with the property that it gives.
pub struct Keywords(pub &'static [(&'static str, &'static str)]);

/// The interface of an op that may abbreviate its function type.
pub struct ShortTypes {
    /// The types of so many operands and of the results, from those that are written.
    pub expand: fn(&Context, &[Type], usize) -> Option<Signature>,
    /// What to write for these types of operands and results. It is used if it expands to them.
    pub abbreviate: fn(&[Type], &[Type]) -> List<Type>,
}

type Signature = (List<Type>, List<Type>);

/// One type for all operands and the result.
pub const ONE_TYPE: ShortTypes = ShortTypes {
    expand: |_, types, operands| match *types {
        [ty] => Some((List::from_elem(ty, operands), types.into())),
        _ => None,
    },
    abbreviate: |_, results| results.into(),
};

families! {
    /// Is written with its operands, its [`Keywords`], and a function type or its [`ShortTypes`].
    Plain { syntax: (parse, print) }
}

fn keywords(cx: &Context, kind: irlab_ir::OpKind) -> &'static [(&'static str, &'static str)] {
    kind.def(cx).interfaces.get().map_or(&[], |&Keywords(keywords)| keywords)
}

/// Operands with commas, and whether a comma follows the last.
pub fn parse_operands<'c>(p: &mut Parser<'c>) -> Result<(List<Operand<'c>>, bool)> {
    let mut operands = List::new();
    while p.token() == Token::Value {
        operands.push(p.operand()?);
        if !p.eat(",") {
            return Ok((operands, false));
        }
    }
    let has_comma = !operands.is_empty();
    Ok((operands, has_comma))
}

/// `keyword =`
pub fn expect_key(p: &mut Parser, keyword: &str) -> Result {
    p.expect(keyword)?;
    p.expect("=")
}

pub fn parse_integers(r: &mut Reader) -> Result<List<i64>> {
    r.list("[", "]", |r| r.integer())
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let (operands, mut has_comma) = parse_operands(p)?;
    for (index, (keyword, property)) in keywords(cx, state.kind).iter().enumerate() {
        if !std::mem::take(&mut has_comma) && index + operands.len() > 0 {
            p.expect(",")?;
        }
        expect_key(p, keyword)?;
        let value = if p.at("[") {
            cx.int_array(64, parse_integers(p)?)
        } else {
            cx.int_attr(cx.int_type(64), p.integer()?)
        };
        state.set(cx, property, value);
    }
    if has_comma {
        return Err(p.expected("an operand"));
    }
    parse_end(p, state, &operands)
}

/// `{attributes} : types`
pub fn parse_end<'c>(p: &mut Parser<'c>, state: &mut OpState, operands: &[Operand<'c>]) -> Result {
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let (inputs, results) = match state.kind.def(p.cx).interfaces.get::<ShortTypes>() {
        Some(short) if !p.at("(") => {
            let types = p.separated(|r| r.ty())?;
            let expanded = (short.expand)(p.cx, &types, operands.len());
            expanded.ok_or_else(|| {
                error!("expected a function type, or this op's short form of one").at(p.span_since(start))
            })?
        }
        _ => p.function_type()?,
    };
    state.results = results;
    p.resolve_all(operands, &inputs, &mut state.operands).map_err(|error| error.at(start))
}

fn print(p: &mut Printer, ir: &Ir, op: Op) {
    let mut separator = " ";
    for &operand in op.operand_slice(ir) {
        p.put(std::mem::replace(&mut separator, ", ")).put(operand);
    }
    if op.operand_slice(ir).is_empty() && keywords(ir, op.kind(ir)).is_empty() {
        p.put(separator);
    }
    let mut written = List::new();
    for &(keyword, property) in keywords(ir, op.kind(ir)) {
        let Some(value) = op.attribute(ir, property) else { continue };
        p.put(std::mem::replace(&mut separator, ", ")).put(keyword).put(" = ");
        match I64Array::decode(ir, value) {
            Some(integers) => write_integers(p, &integers),
            None => {
                p.put(Int64::decode(ir, value).unwrap_or_default());
            }
        }
        written.push(property);
    }
    print_end(p, ir, op, &written);
}

pub fn print_end(p: &mut Printer, ir: &Ir, op: Op, written: &[&str]) {
    p.attr_dict(op, written).put(" : ");
    let signature = (ir.types(op.operand_slice(ir)), op.result_types(ir));
    if let Some(ShortTypes { expand, abbreviate }) = op.interface(ir) {
        let short = abbreviate(&signature.0, &signature.1);
        if !short.is_empty() && expand(ir, &short, signature.0.len()).as_ref() == Some(&signature) {
            p.put(short);
            return;
        }
    }
    p.signature(&signature.0, &signature.1);
}

//! The ops by which a schedule marks, checks and shows its payload.

use irlab_ir::Severity;
use irlab_syntax::{PrintOptions, Show};

use super::*;

ops! {
    /// Gives each op an attribute: a unit, or that of a parameter.
    Annotate = "transform.annotate" {
        operands: { target: OpHandle, param: Optional(Parameter) }
        properties: { attribute_name as "name": UntypedText }
        format: "$target $name attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?",
        implements: apply!(annotate),
    }

    /// Fails if an op is not valid.
    Verify = "transform.verify": InPlace { implements: Apply(verify) }

    /// Shows some ops, or all of the payload, in a remark.
    Print = "transform.print" {
        operands: { target: Optional(OpHandle) }
        properties: { title as "name": Optional(Str), assume_verified: Flag, use_local_scope: Flag, skip_regions: Flag }
        format: "$target attr-dict (`:` type($target)^)?",
        implements: Matches,
        implements: apply!(print),
    }

    /// Makes a remark at each op or value.
    EmitRemarkAt = "transform.debug.emit_remark_at": Query {
        operands: { at: AnyHandle }
        properties: { message: UntypedText }
        format: "$at `,` $message attr-dict `:` type($at)",
        implements: apply!(remark_at),
    }

    /// Shows a parameter in a remark.
    EmitParam = "transform.debug.emit_param_as_remark": Query {
        operands: { param: Parameter, anchor: Optional(OpHandle) }
        properties: { message: Optional(UntypedText) }
        format: "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?",
        implements: apply!(remark_on_parameter),
    }
}

fn annotate(it: &mut Interpreter, rw: &mut Rewriter, op: Annotate) -> Outcome {
    let targets = it.ops(rw, op.target(rw)).len();
    let values = op.param(rw).map_or_else(|| vec![Flag.into_attr(rw)], |param| it.parameters(rw, param));
    demand!(
        values.len() == 1 || values.len() == targets,
        "parameter and target have different payload lengths ({} vs {})",
        values.len(),
        targets
    );
    let name = op.attribute_name(rw).text(rw.cx());
    let mut values = values.into_iter().cycle();
    it.each(rw, op.op(), "annotate", &mut |rw, target| {
        let is_property = target.def(rw).property_index(name.as_bytes()).is_some();
        rw.set_attribute(target, &name, values.next());
        require(
            !name.is_empty() && (!is_property || irlab_ir::verify(rw, target).is_empty()),
            "that would make it invalid",
        )?;
        Ok(Vec::new())
    })
}

fn verify(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    match it
        .ops(rw, op.operand(rw, 0))
        .into_iter()
        .find_map(|target| irlab_ir::verify(rw, target).into_iter().next())
    {
        Some(error) => {
            Err(Failure::Definite(error!("failed to verify payload op").note(error.span, error.message)))
        }
        None => Ok(Vec::new()),
    }
}

fn print(it: &mut Interpreter, rw: &mut Rewriter, op: Print) -> Outcome {
    let title = op.title(rw).map(|title| title.text(rw).into_owned() + " ").unwrap_or_default();
    let mut text =
        format!("[[[ IR printer: {title}{}]]]", if op.target(rw).is_none() { "top-level " } else { "" });
    for target in op.target(rw).map_or(vec![it.root], |handle| it.ops(rw, handle)) {
        let mut options = PrintOptions::default();
        options.generic = !irlab_ir::verify(rw, target).is_empty();
        options.local_scope = op.use_local_scope(rw);
        options.skip_regions = op.skip_regions(rw);
        text = text + "\n" + irlab_syntax::print(rw, target, &options)?.trim_end();
        demand!(text.len() < 1 << 22, "the payload is too long to be shown");
    }
    tell(rw, Severity::Remark, op.op(), error!("{}", text));
    Ok(Vec::new())
}

fn remark_at(it: &mut Interpreter, rw: &mut Rewriter, op: EmitRemarkAt) -> Outcome {
    for item in it.items(rw, op.at(rw)) {
        let span = item.value().map_or_else(|| item.op()?.span(rw), |value| value.loc(rw).span(rw));
        tell(rw, Severity::Remark, op.op(), error!("{}", op.message(rw)).at(span));
    }
    Ok(Vec::new())
}

fn remark_on_parameter(it: &mut Interpreter, rw: &mut Rewriter, op: EmitParam) -> Outcome {
    let shown =
        it.parameters(rw, op.param(rw)).into_iter().map(|attr| attr.show(rw)).collect::<Result<Vec<_>>>()?;
    let text = op.message(rw).map(|message| message.text(rw).into_owned() + " ").unwrap_or_default()
        + &shown.join(", ");
    for anchor in op.anchor(rw).map_or(vec![op.op()], |handle| it.ops(rw, handle)) {
        tell(rw, Severity::Remark, anchor, error!("{}", text.as_str()));
    }
    Ok(Vec::new())
}

property_kinds! {
    /// a string
    UntypedText -> Name = Str::decode, spelling: irlab_ir::Spelling::Untyped(|cx| NoneType {}.intern(cx));
}

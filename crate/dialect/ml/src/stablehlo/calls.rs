//! The ops that stand for code elsewhere.

use irlab_base::func::Func;
use irlab_ir::{Effect, EffectKind, Spelling};
use irlab_kit::checks::match_types;
use irlab_kit::prelude::*;

use super::attributes::AliasingAttr;
use super::control::tuple_element;
use super::rules::*;
use crate::constants::integers;
use crate::lower::LOWERED;
use crate::shape::{check_length, check_permutation};

/// The `api_version` whose configuration is a dictionary.
const TYPED_FFI: i64 = 4;

property_kinds! {
    /// a version of the interface, from 0 to 4
    ApiVersion -> i64 = |cx, attr| signless(cx, attr, 32).filter(|version| (0..=TYPED_FFI).contains(version)),
        default: |cx| cx.int_attr(cx.int_type(32), 1);
    /// a 32-bit signless integer
    Version -> i64 = |cx, attr| signless(cx, attr, 32), default: |cx| cx.int_attr(cx.int_type(32), 0);
    /// a dictionary
    Entries -> Attr = |cx, attr| attr.is::<DictionaryAttr>(cx).then_some(attr),
        default: |cx| cx.dictionary(List::new());
    /// a string
    Target -> Name = Str::decode, spelling: Spelling::SymbolName;
}

ops! {
    /// Calls code that is not in the program.
    CustomCall = "stablehlo.custom_call" {
        operands: { inputs: [Any] }
        results: { outputs: [Any] }
        properties: {
            call_target_name: Target,
            has_side_effect: Optional(BoolOrFalse),
            backend_config: Optional(AnyAttr),
            api_version: Optional(ApiVersion),
            called_computations: Optional(ArrayOrEmpty),
            operand_layouts: Optional(Array),
            result_layouts: Optional(Array),
            output_operand_aliases: Optional(ArrayOrEmpty),
        }
        format: "$call_target_name `(` $inputs `)` attr-dict `:` functional-type(operands, results)",
        verify_local: verify_custom_call,
        effects: effects,
    }

    /// An op of a higher level, which means what a function does.
    Composite = "stablehlo.composite" {
        operands: { inputs: [AnyValue] }
        results: { outputs: [AnyValue] }
        properties: {
            op_name as "name": Str,
            composite_attributes: Optional(Entries),
            decomposition: FlatSymbolRef,
            version: Optional(Version),
        }
        format: "$name $inputs attr-dict `:` functional-type(operands, results)",
        verify_symbols: verify_composite,
        implements: LOWERED,
    }
}

fn effects(ir: &Ir, op: CustomCall) -> List<Effect> {
    let kinds: &[_] =
        if op.has_side_effect(ir) == Some(true) { &[EffectKind::Read, EffectKind::Write] } else { &[] };
    kinds.iter().map(|&kind| Effect { kind, on: None }).collect()
}

fn check_layouts(cx: &Context, layouts: &[Attr], types: &[Type]) -> Result {
    check_length("its layouts", layouts.len(), types.len())?;
    for (&layout, &ty) in layouts.iter().zip(types) {
        ensure!(!ty.is::<TupleType>(cx), "cannot have a layout for a tuple");
        let Some(order) = layout.get(cx).and_then(|dense| integers(cx, dense)) else {
            bail!("has the layout {}, which is no list of dimensions", layout)
        };
        check_permutation("a layout", &order, ty.shape(cx).unwrap_or_default().len())?;
    }
    Ok(())
}

fn verify_custom_call(ir: &Ir, op: CustomCall) -> Result {
    let inputs = ir.types(&op.inputs(ir));
    // Several results count as one tuple.
    let output = match op.result_types(ir)[..] {
        [only] => only,
        ref several => TupleType { elements: several.into() }.checked(ir)?,
    };
    match (op.operand_layouts(ir), op.result_layouts(ir)) {
        (Some(operands), Some(results)) => {
            check_layouts(ir, operands, &inputs)?;
            let outputs =
                output.get::<TupleType>(ir).map_or(std::slice::from_ref(&output), |tuple| &tuple.elements);
            check_layouts(ir, results, outputs)?;
        }
        (None, None) => {}
        _ => bail!("needs layouts for both its operands and its results, or for neither"),
    }
    for &alias in op.output_operand_aliases(ir).unwrap_or_default() {
        let Some(alias) = AliasingAttr::decode(ir, alias) else { bail!("has {} among its aliases", alias) };
        let Some(&input) = usize::try_from(alias.operand_index).ok().and_then(|at| inputs.get(at)) else {
            bail!("has an alias of operand #{}, which it lacks", alias.operand_index)
        };
        let part = |whole: Type, path: &[i64]| {
            path.iter().try_fold(whole, |ty, &index| tuple_element(ir, ty, index))
        };
        let (from, to) =
            (part(input, &alias.operand_tuple_indices)?, part(output, &alias.output_tuple_indices)?);
        ensure!(from == to, "has an alias between the different types {} and {}", from, to);
    }
    match op.backend_config(ir) {
        Some(config) if op.api_version(ir) == Some(TYPED_FFI) => {
            ensure!(
                config.is::<DictionaryAttr>(ir),
                "needs a dictionary as the `backend_config` of its `api_version`"
            )
        }
        Some(config) => ensure!(
            config.string(ir).is_some(),
            "needs a string as the `backend_config` of its `api_version`"
        ),
        None => {}
    }
    Ok(())
}

fn verify_composite(ir: &Ir, op: Composite, symbols: &mut Symbols) -> Result {
    let name = op.op_name(ir).text(ir);
    let is_part = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
    };
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.contains('.')
        && name.split('.').all(is_part);
    ensure!(is_valid, "needs a name with a namespace, such as `my.op`, not `{}`", name);
    let callee = op.decomposition(ir);
    let Some(function) = symbols.resolve(ir, op.op(), callee).and_then(|symbol| symbol.cast::<Func>(ir))
    else {
        bail!("names `@{}`, which does not reference a valid function", callee.root)
    };
    let signature = function.function_type(ir);
    match_types("operand", &ir.types(&op.inputs(ir)), "its decomposition takes", &signature.inputs)?;
    match_types("result", &op.result_types(ir), "its decomposition returns", &signature.results)
}

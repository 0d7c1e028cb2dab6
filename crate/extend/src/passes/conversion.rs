//! `apply-conversion`: the loaded patterns under the conversion driver.

use std::cell::RefCell;
use std::rc::Rc;

use irlab_base::builtin::UnrealizedCast;
use irlab_kit::prelude::*;
use irlab_rewrite::{
    Conversion, Legality, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner, Target,
};

use rustc_hash::FxHashSet;

use super::type_map::TypeMap;
use super::{by_meaning, enabled_programs, invalid, pattern};
use crate::irdl::is_loaded_op;
use crate::pattern::{Program, Stop, check_op_name, find, rewrite};

pub const PASS: PassDef =
    PassDef::new("apply-conversion", "Convert ops and types away with the loaded patterns.", prepare)
        .titled("ApplyConversion")
        .with_options(&[
            irlab_rewrite::DISABLE_PATTERNS,
            OptionDef {
                name: "illegal",
                summary: "The ops and dialects that must go, such as `my.add,demo`.",
                kind: OptionKind::Text,
                default: "",
            },
            OptionDef {
                name: "types",
                summary: "What types become, such as `!my.int=i32,!my.real=f32`.",
                kind: OptionKind::Text,
                default: "",
            },
        ]);

/// Each op that a pattern was applied to.
type Applied = Vec<(Op, Rc<Program>)>;

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let illegal = options
        .list("illegal")
        .map(|name| if name.contains('.') { check_op_name(cx, name) } else { Ok(name.to_owned()) });
    let illegal = illegal.collect::<Result<Rc<[_]>>>()?;
    let mut loaded = enabled_programs(cx, options)?.unwrap_or_default();
    loaded.retain(|program| !program.is_canonical);
    converter(cx, illegal, options.text("types"), &loaded)
}

/// What has no pattern, or none that works, is lowered by its meaning.
pub fn converter(cx: &Context, illegal: Rc<[String]>, types: &str, loaded: &[Rc<Program>]) -> Result<Runner> {
    let types = TypeMap::read(cx, types, &illegal)?;

    let map = types.clone();
    let target = Target::default()
        .with_other_condition(move |ir, op| {
            if needs_retyping(ir, op, &map) {
                is_structural(ir, op).then_some(Legality::Illegal)
            } else {
                Some(Legality::Legal)
            }
        })
        .with(Legality::Illegal, illegal.iter().cloned());
    let applied = Rc::<RefCell<Applied>>::default();
    let mut patterns = PatternSet::from_iter(loaded.iter().map(|program| {
        let illegal = Rc::clone(&illegal);
        let applied = Rc::clone(&applied);
        pattern(program, move |rw, op, program| {
            apply(rw, op, program, &illegal)?;
            applied.borrow_mut().push((op, Rc::clone(program)));
            Ok(())
        })
    }));
    for pattern in by_meaning::patterns(cx) {
        patterns.add(pattern);
    }
    if !types.is_empty() {
        let map = types.clone();
        let mut last =
            Pattern::new("convert-types", "", "The same op, on converted types.", move |rw, op| {
                retype(rw, op, &map)
            });
        last.benefit = 0;
        cx.load_dialects();
        for def in cx.op_defs().filter(|def| !is_loaded_op(cx, def)) {
            last.root = def.name.clone();
            patterns.add(last.clone());
        }
    }
    Ok(Box::new(move |rw, root, _| {
        let help = message!("name what must go, as in `apply-conversion{illegal=my types=!my.int=i32}`");
        if illegal.is_empty() && types.is_empty() {
            return Err(error!("`apply-conversion` has nothing to convert").help(help));
        }
        Conversion::new(&target, &patterns, rw.op_kind(UnrealizedCast::NAME))
            .with_types(types.clone())
            .apply_partial(rw, root)?;
        let applied = applied.take();
        match irlab_ir::verify(rw, root).into_iter().next() {
            Some(error) => Err(name_suspects(rw, error, &applied)),
            None => Ok(()),
        }
    }))
}

/// A pattern that makes invalid IR misses, so that the next is tried.
fn apply(rw: &mut Rewriter, op: Op, program: &Program, illegal: &[String]) -> Matched {
    let bound = find(rw, program, op)?;
    rewrite(rw, program, bound, Some(illegal)).map(drop).map_err(|stop| match stop {
        Stop::Miss(why) => why,
        Stop::Fault(error) => invalid(rw, &error),
    })
}

/// For invalid IR that no single op showed, names the patterns whose work it holds.
fn name_suspects(ir: &Ir, error: Error, applied: &Applied) -> Error {
    let mut named = FxHashSet::default();
    let suspects = applied.iter().filter(|(op, program)| !op.is_alive(ir) && named.insert(program.span));
    suspects.fold(error, |error, (_, program)| {
        error.note(program.span, message!("`{}` was applied", &program.name))
    })
}

/// Whether this is a built-in op, such as a function or a branch, that has a type to be converted.
/// Other ops keep their types, and get casts.
fn needs_retyping(ir: &Ir, op: Op, map: &TypeMap) -> bool {
    let is_built_in = || op.def(ir).is_registered() && !is_loaded_op(ir, op.def(ir));
    let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
    let arguments = blocks.flat_map(|block| block.argument_slice(ir));
    let values = op.operand_slice(ir).iter().chain(arguments).copied().chain(op.results(ir));
    let held = op.properties(ir).iter().filter_map(|&attr| Some(attr?.get::<TypeAttr>(ir)?.value));
    let mut types = values.map(|value| value.ty(ir)).chain(held);
    !map.is_empty()
        && !op.is::<UnrealizedCast>(ir)
        && is_built_in()
        && types.any(|ty| map.ty(ir, ty) != Some(ty))
}

/// Whether an op must change its types together with others, and so is valid only once all have.
fn is_structural(ir: &Ir, op: Op) -> bool {
    !op.regions(ir).is_empty() || op.has(ir, Trait::Terminator)
}

fn retype(rw: &mut Rewriter, old: Op, map: &TypeMap) -> Matched {
    require(needs_retyping(rw, old, map), "it has no type to convert")?;
    let cx = rw.cx();
    let convert = |ty: Type| map.ty(cx, ty).or_miss("a type cannot hold what its parts become");
    let mut state = old.state(rw);
    state.operands = state.operands.iter().map(|&operand| rw.converted(operand)).collect::<Matched<_>>()?;
    state.results = state.results.iter().map(|&ty| convert(ty)).collect::<Matched<_>>()?;
    for attr in state.properties.iter_mut().flatten() {
        if let Some(&TypeAttr { value }) = attr.get(cx) {
            *attr = TypeAttr { value: convert(value)? }.intern(cx);
        }
    }
    state.regions = (0..old.regions(rw).len()).map(|_| rw.create_region()).collect();
    let new = rw.create_op(&state);
    for (index, &region) in state.regions.iter().enumerate() {
        rw.move_blocks(old.regions(rw)[index], region, None);
        for block in Vec::from_iter(region.blocks(rw)) {
            let types = rw
                .types(block.argument_slice(rw))
                .into_iter()
                .map(|ty| Ok(List::from_slice(&[convert(ty)?])));
            let types = types.collect::<Matched<Vec<_>>>()?;
            rw.convert_signature(block, &types)?;
        }
    }
    if !is_structural(rw, new)
        && let Some(error) = irlab_ir::verify(rw, new).first()
    {
        return Err(invalid(cx, error));
    }
    rw.replace(old, new.results(rw))
}

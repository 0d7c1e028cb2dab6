//! Checks what traits promise.

use crate::builtin::{DYNAMIC, VectorType};
use crate::{
    Error, ImplicitTerminator, Ir, List, Op, Parents, Result, SYMBOL_VISIBILITY, Symbols, Trait, Type,
    Visibility, bail, count, ensure, error, message,
};

pub fn check(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    if def.has(Trait::Terminator) {
        ensure!(op.next(ir).is_none(), "must be the last operation in the parent block");
    }
    if let Some(Parents(names)) = def.interfaces.get() {
        let fits = op.parent(ir).is_some_and(|parent| names.contains(&parent.name(ir)));
        ensure!(fits, "expects parent op `{}`", names.join("` or `"));
    }
    if def.has(Trait::Elementwise) {
        check_elementwise(ir, op)?;
    }
    if def.has(Trait::Symbol) && op.symbol_name(ir).is_some() {
        check_symbol(ir, op)?;
    }
    (0..op.successors(ir).len()).try_for_each(|successor| check_branch(ir, op, successor))
}

/// Whether nothing but the op's own types and properties decide if it is valid.
pub fn is_self_contained(ir: &Ir, op: Op) -> bool {
    let def = op.def(ir);
    def.checks.iter().all(|(stage, _)| *stage == crate::Stage::Local)
        && op.dictionary(ir).is_none()
        && op.regions(ir).is_empty()
        && op.successors(ir).is_empty()
        && !(def.has(Trait::Terminator) || def.has(Trait::Symbol))
        && !(def.interfaces.has::<Parents>() || def.interfaces.has::<crate::VerifySymbolUses>())
}

/// Whether `op` needs a parent that a lenient context does without: a foreign op stands in its
/// place, or the op is at the top of a fragment.
pub fn lacks_its_parent(ir: &Ir, op: Op) -> bool {
    let is_excuse = |parent: Op| {
        !parent.def(ir).is_registered() || parent.block(ir).is_none() && parent.has(ir, Trait::NoTerminator)
    };
    ir.is_lenient() && op.def(ir).interfaces.has::<Parents>() && op.parent(ir).is_some_and(is_excuse)
}

fn check_branch(ir: &Ir, op: Op, successor: usize) -> Result {
    let Some(range) = op.forwarded(ir, successor) else { return Ok(()) };
    let given = &op.operand_slice(ir)[range];
    let wanted = op.successors(ir)[successor].argument_slice(ir);
    ensure!(
        given.len() == wanted.len(),
        "passes {} to successor #{}, but that block has {}",
        count(given.len(), "operand"),
        successor,
        count(wanted.len(), "argument")
    );
    match (0..given.len()).find(|&index| given[index].ty(ir) != wanted[index].ty(ir)) {
        None => Ok(()),
        Some(index) => Err(error!(
            "has a type mismatch for argument #{} of successor #{}: it passes {}, but the block takes {}",
            index,
            successor,
            given[index].ty(ir),
            wanted[index].ty(ir)
        )
        .note(wanted[index].loc(ir).span(ir), message!("the argument is declared here"))),
    }
}

fn check_symbol(ir: &Ir, op: Op) -> Result {
    if let Some(visibility) = op.attribute(ir, SYMBOL_VISIBILITY) {
        let known = visibility.string(ir).and_then(|keyword| Visibility::from_keyword(keyword.bytes(ir)));
        ensure!(
            known.is_some(),
            r#"has the visibility {}, which is not "public", "private" or "nested""#,
            visibility
        );
    }
    if let Some(parent) = op.parent(ir) {
        let is_table = parent.def(ir).might_have(Trait::SymbolTable);
        ensure!(
            is_table,
            "defines a symbol, so its parent must be a symbol table, which `{}` is not",
            parent.name(ir)
        );
    }
    Ok(())
}

fn check_elementwise(ir: &Ir, op: Op) -> Result {
    let operands = op.operand_slice(ir).iter().map(|value| value.ty(ir));
    let results = op.results(ir).map(|value| value.ty(ir));
    let mut types = operands.clone().chain(results.clone());
    let first = types.next();
    if types.all(|ty| Some(ty) == first) {
        return Ok(());
    }
    let is_container = |ty: &Type| ty.is_container(ir);
    let containers: List<Type> = operands.clone().chain(results.clone()).filter(is_container).collect();
    if containers.is_empty() {
        return Ok(());
    }
    ensure!(
        operands.clone().any(|ty| is_container(&ty)),
        "has only scalar operands, so its results must be scalar"
    );
    ensure!(
        results.clone().all(|ty| is_container(&ty)),
        "has a vector or tensor operand, so its results cannot be scalar"
    );
    for (index, &first) in containers.iter().enumerate() {
        if let Some(&second) = containers[index..].iter().find(|&&second| !have_one_shape(ir, first, second))
        {
            bail!(
                "requires the same shape and kind for all non-scalar operands and results, but has {} and {}",
                first,
                second
            );
        }
    }
    Ok(())
}

/// Whether two vectors or tensors can have the same shape at run time.
fn have_one_shape(ir: &Ir, first: Type, second: Type) -> bool {
    let scalable = |ty: Type| ty.get::<VectorType>(ir).map(|vector| &vector.scalable);
    let a = first.shape(ir).unwrap_or_default();
    let b = second.shape(ir).unwrap_or_default();
    first.kind(ir) == second.kind(ir)
        && scalable(first) == scalable(second)
        && a.len() == b.len()
        && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

pub fn check_regions(ir: &Ir, op: Op) -> Result {
    let Some(ImplicitTerminator(name)) = op.interface(ir) else { return Ok(()) };
    let mut ends = op.regions(ir).iter().filter_map(|region| region.only_block(ir)?.last(ir));
    match ends.find(|end| end.name(ir) != name) {
        Some(end) => {
            Err(error!("expects its regions to end with `{}`, but one ends with `{}`", &**name, end.name(ir))
                .note(end.span(ir), message!("the region ends here")))
        }
        None => Ok(()),
    }
}

/// An error for each symbol of a table whose name an earlier one has.
pub fn repeated_symbols(ir: &Ir, table: Op) -> Vec<Error> {
    if !table.has(ir, Trait::SymbolTable) {
        return Vec::new();
    }
    let mut symbols = Symbols::default();
    let repeated = |op: Op| {
        let name = op.symbol_name(ir)?;
        let first = symbols.lookup(ir, table, name).filter(|&first| first != op)?;
        let error = error!("redefinition of symbol named `@{}`", name).at(op.span(ir));
        Some(error.note(first.span(ir), message!("see existing symbol definition here")))
    };
    table.regions(ir).iter().flat_map(|region| region.ops(ir)).filter_map(repeated).collect()
}

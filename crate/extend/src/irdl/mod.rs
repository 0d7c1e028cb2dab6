//! Turns the ops of the `irdl` dialect into definitions.

pub mod calls;
mod constants;
mod constraint;
mod effects;
pub mod element;
mod element_format;
mod extras;
pub mod meaning;
mod operation;
pub mod representation;
pub mod shapes;
mod traits;

use irlab_ir::{
    Context, Dialect, ImplicitTerminator, Ir, Op, OpDef, Result, Symbols, Trait, View, ensure, error, message,
};

use crate::body::Functions;
use crate::dialects::irdl::{AttributeOp, Definition, DialectOp, OperationOp, TypeOp};
use crate::{Loaded, unless_errors};

/// Marks a dialect that was loaded from IRDL.
struct FromIrdl;

pub fn is_loaded_dialect(dialect: &Dialect) -> bool {
    dialect.interfaces.has::<FromIrdl>()
}

/// Whether an op is of a dialect that was loaded from IRDL.
pub fn is_loaded_op(cx: &Context, def: &OpDef) -> bool {
    def.is_registered() && cx.dialect(def.dialect()).is_some_and(is_loaded_dialect)
}

pub fn load(ir: &Ir, root: Op, text: &str) -> Loaded {
    extras::note_places(ir, text);
    let all = |is_wanted: &dyn Fn(Op) -> bool| -> Vec<Definition> {
        root.pre_order(ir).filter(|&op| is_wanted(op)).map(View::wrap).collect()
    };
    let each = |definitions: &[Definition], load: &mut dyn FnMut(Definition) -> Result| {
        let errors = definitions.iter().filter_map(|&op| Some(load(op).err()?.at(op.span(ir))));
        unless_errors(errors.collect())
    };
    let elements = all(&|op| op.is::<TypeOp>(ir) || op.is::<AttributeOp>(ir));
    let ops = all(&|op| op.is::<OperationOp>(ir));
    let mut symbols = Symbols::default();
    let mut functions = Functions::default();
    functions.read(ir, root);
    if let Some(irdl) = ir.dialect("irdl") {
        irdl.interfaces.attach(functions.clone());
    }

    each(&all(&|op| op.is::<DialectOp>(ir)), &mut |dialect| register(ir, dialect))?;
    // Every kind exists before any constraint is read, so that the order of a file does not matter.
    each(&elements, &mut |op| element::declare(ir, op))?;
    each(&elements, &mut |op| element::constrain(ir, op, &mut symbols))?;
    each(&ops, &mut |op| operation::define(ir, op, &mut symbols, &functions))?;
    each(&ops, &mut |op| check_terminator(ir, op))
}

fn register(ir: &Ir, op: Definition) -> Result {
    extras::check_names(ir, op, &[])?;
    let dialect = Dialect::new(op.sym_name(ir).text(ir).into_owned(), extras::summary(ir, op)?, |_, _| {});
    dialect.interfaces.attach(FromIrdl);
    dialect.interfaces.attach(irlab_ir::Unfinished);
    dialect.interfaces.attach(irlab_rewrite::Materialize(constants::materialize));
    ir.register(dialect).map_err(|error| error.help(message!("give this dialect another name")))
}

/// `dialect.name`
fn full_name(ir: &Ir, op: Op) -> String {
    let name =
        |op: Option<Op>| op.and_then(|op| op.symbol_name(ir)).map(|name| name.text(ir)).unwrap_or_default();
    [&name(op.parent(ir)), name(Some(op)).trim_start_matches(['!', '#'])].join(".")
}

fn check_terminator(ir: &Ir, op: Definition) -> Result {
    let def = ir.op_kind(&full_name(ir, op.op())).def(ir);
    let Some(ImplicitTerminator(name)) = def.interfaces.get() else { return Ok(()) };
    let Some(end) = ir.registered_op(name) else {
        let error = error!("the implicit terminator `{}` is not an op", &**name);
        return Err(error.suggest(name, ir.op_defs().map(|def| &*def.name)));
    };
    ensure!(end.def(ir).has(Trait::Terminator), "`{}` must have the trait `Terminator`", &**name);
    Ok(())
}

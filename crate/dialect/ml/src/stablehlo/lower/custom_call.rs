//! Lowers `custom_call`. That is not its meaning: a call of a function always counts as an effect.

use irlab_base::func;
use irlab_kit::prelude::*;

use super::control::call;
use crate::stablehlo::CustomCall;

patterns!(
    /// custom_call @f  =>  a call of the function `@f`, which is declared if there is none
    fn lower_custom_call(rw: &mut Rewriter, op: CustomCall) -> Matched {
        let name = op.call_target_name(rw);
        let signature = FunctionType { inputs: rw.types(&op.inputs(rw)), results: op.result_types(rw) };
        let table = Symbols::nearest_table(rw, op.op()).or_miss("no module is around it")?;
        if let Some(symbol) = Symbols::default().lookup(rw, table, name) {
            let fits = symbol
                .cast::<func::Func>(rw)
                .is_some_and(|function| *function.function_type(rw) == signature);
            require(fits, "its target is a symbol of another type")?;
        } else {
            let block = table.regions(rw)[0].entry(rw).or_miss("no module is around it")?;
            let draft = func::Func::draft()
                .with(irlab_ir::SYMBOL_NAME, name)
                .with(irlab_ir::SYMBOL_VISIBILITY, rw.name("private"));
            rw.set_place(Place::Start(block));
            rw.create(draft.with("function_type", signature.intern(rw)));
            rw.focus(op.op());
        }
        call(rw, op.op(), name)
    }
);

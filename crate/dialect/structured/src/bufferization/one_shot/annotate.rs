//! `test-analysis-only`: notes the decisions in attributes, under the names that MLIR's tests look for.

use irlab_base::func::Func;
use irlab_kit::prelude::*;

use super::analysis::{Analysis, Obstacle};
use super::conflicts::Conflict;
use super::summary::{Summary, returns};
use super::{Program, has_tensor_type, tensor_uses};
use crate::bufferization::ACCESS;

/// How many conflicts, and writes to what is read-only, are marked so far.
#[derive(Default)]
pub struct Marks {
    conflicts: usize,
    read_only: usize,
}

fn word(cx: &Context, text: &str) -> Attr {
    cx.string_attr(cx.name(text))
}

fn mark(rw: &mut Rewriter, op: Op, name: &str) {
    rw.set_attribute(op, name, Some(UnitAttr {}.intern(rw)));
}

fn mark_value(rw: &mut Rewriter, value: Value, label: &str) {
    let kind = if value.defining_op(rw).is_some() { "result" } else { "bbArg" };
    if let Some(owner) = super::owner(rw, value) {
        mark(rw, owner, &format!("{label}: {kind} {}]", value.position(rw)));
    }
}

impl Marks {
    pub fn annotate(&mut self, rw: &mut Rewriter, analysis: &Analysis, program: &Program) {
        rw.step("annotate-decisions", |rw| {
            for &op in &analysis.facts.ops {
                annotate_operands(rw, analysis, op);
            }
            if program.options.annotates_conflicts {
                for found in &analysis.refused {
                    self.annotate_obstacle(rw, analysis.obstacles[found]);
                }
            }
            let scope = analysis.facts.scope;
            let summary = program.summaries.get(&scope).filter(|_| program.options.crosses_functions);
            if let Some((function, summary)) = scope.cast(rw).zip(summary) {
                annotate_function(rw, function, summary);
            }
        });
    }

    fn annotate_obstacle(&mut self, rw: &mut Rewriter, obstacle: Obstacle) {
        match obstacle {
            Obstacle::Conflict(Conflict { read, write, definition }) => {
                let number = self.conflicts;
                self.conflicts += 1;
                mark(rw, write.op, &format!("C_{number}[CONFL-WRITE: {}]", write.index));
                mark(rw, read.op, &format!("C_{number}[READ: {}]", read.index));
                if let Some(definition) = definition {
                    mark_value(rw, definition, &format!("C_{number}[DEF"));
                }
            }
            Obstacle::ReadOnly(value, _) => {
                mark_value(rw, value, &format!("W_{}[NOT-WRITABLE", self.read_only));
                self.read_only += 1;
            }
            Obstacle::Other(_) => {}
        }
    }
}

fn annotate_operands(rw: &mut Rewriter, analysis: &Analysis, op: Op) {
    if tensor_uses(rw, op).is_empty() {
        return;
    }
    let decision = |(index, &operand): (usize, &Value)| match has_tensor_type(rw, operand) {
        true => word(rw, if analysis.is_in_place(Use { op, index }) { "true" } else { "false" }),
        false => word(rw, "none"),
    };
    let elements = op.operand_slice(rw).iter().enumerate().map(decision).collect();
    rw.set_attribute(op, "__inplace_operands_attr__", Some(ArrayAttr { elements }.intern(rw)));
}

fn annotate_function(rw: &mut Rewriter, function: Func, summary: &Summary) {
    let cx = rw.cx();
    if summary.equivalents.iter().any(Option::is_some) {
        let number = |argument: &Option<usize>| {
            cx.int_attr(cx.int_type(64), argument.map_or(-1, |index| index as i64))
        };
        let numbers = ArrayAttr { elements: summary.equivalents.iter().map(number).collect() }.intern(cx);
        for end in returns(rw, function).into_iter().take(1) {
            rw.set_attribute(end.op(), "__equivalent_func_args__", Some(numbers));
        }
    }
    let inputs = &function.function_type(rw).inputs;
    super::rewrite::edit_argument_attributes(rw, function, &|index, entries| {
        if is_tensor(cx, inputs[index]) {
            let argument = &summary.arguments[index];
            let access = match (argument.is_read, argument.is_written) {
                (false, false) => "none",
                (false, true) => "write",
                (true, false) => "read",
                (true, true) => "read-write",
            };
            entries.retain(|(name, _)| *name != cx.name(ACCESS));
            entries.push((cx.name(ACCESS), word(cx, access)));
        }
    });
}

//! Takes a chunk the whole way, but for the functions that a plan skips.

use std::rc::Rc;

use irlab_ir::{Ir, MAX_MEMORY, Op};
use irlab_rewrite::Interplay;
use irlab_syntax::{EarlierText, Members, Parsed, print_members};

use super::members::{Member, Program};
use super::plan::Plan;
use crate::Host;
use crate::chunk::{self, Contexts, Prepared, Remarks};
use crate::log::Log;
use crate::run::Outcome;
use crate::source::Chunk;

pub struct Done {
    pub outcome: Outcome,
    pub skipped_bytes: usize,
    /// If it can serve a later run.
    pub program: Option<Program>,
}

/// An op in the root, and the members that it stands for.
enum Part<'a> {
    Read(Op, Member),
    Skipped(Op, &'a [Member]),
}

/// `None` if the plan turns out to be wrong, or if the dialect, the patterns or the pipeline are.
pub fn process(contexts: &mut Contexts, chunk: &Chunk, plan: &Plan, host: &dyn Host) -> Option<Done> {
    let (registry, options) = (contexts.registry, contexts.options);
    let Prepared { cx, files, pipeline } = contexts.fresh();
    let pipeline = pipeline.ok()?;
    let skips = plan.skips();
    let skipped_bytes = skips.ranges.iter().map(|range| range.len()).sum();

    let mut parse_options = registry.parse_options(&cx, options);
    parse_options.members = Some(skips.clone());
    let Parsed { mut builder, root, diagnostics, foreign_dialects, members, .. } =
        irlab_syntax::parse(&cx, chunk.add_to(&cx), chunk.text, &parse_options);
    let mut remarks = Remarks::of_parser(diagnostics, foreign_dialects);
    remarks.skips = skips;

    let mut program = None;
    let mut output = Err(Vec::new());
    if let (Some(root), Some(members)) = (root, members) {
        let can_serve = !members.are_entangled && pipeline.is_function_local();
        let parts = parts(&builder, members, plan, chunk.text)?;
        let log = &mut Log::new(options, host);
        let (rewritten, interplay) = builder.listening(Interplay::default(), |builder| {
            chunk::verify(builder, root)?;
            chunk::run_passes(registry, builder, root, pipeline, options, log)
        });
        let are_apart = has_just(&builder, root, &parts) && interplay.is_some_and(|it| !it.is_possible);
        // Near a limit, only a cold run can tell whether all functions fit together.
        let memory = plan.earlier_memory() + builder.memory();
        if skipped_bytes > 0 && (!are_apart || memory > MAX_MEMORY as u64 / 4) {
            return None;
        }
        output = rewritten.and_then(|()| print(&builder, root, &parts, contexts)).map(|(text, members)| {
            program = (can_serve && are_apart).then(|| Program::new(chunk.text, members, memory));
            text
        });
        remarks.diagnostics.extend(builder.take_remarks());
    }
    let outcome = remarks.into_outcome(contexts, &cx, files, chunk, output);
    Some(Done { program: program.filter(|_| outcome.problems.is_empty()), outcome, skipped_bytes })
}

/// `None` if the plan does not hold for these members.
fn parts<'a>(ir: &Ir, members: Members, plan: &'a Plan, text: &str) -> Option<Vec<Part<'a>>> {
    let mut groups = plan.groups.iter();
    let mut parts = Vec::new();
    for member in members.list {
        parts.push(if member.is_skipped {
            Part::Skipped(member.op, groups.next()?)
        } else {
            Part::Read(member.op, Member::new(ir, member.op, member.extent, text))
        });
    }
    let read =
        parts.iter().filter_map(|part| if let Part::Read(_, member) = part { Some(member) } else { None });
    (groups.next().is_none() && plan.holds_for(&Vec::from_iter(read), text)).then_some(parts)
}

/// Whether the root holds these parts and no other op, and none has a value for another to use.
fn has_just(ir: &Ir, root: Op, parts: &[Part]) -> bool {
    let ops = || parts.iter().map(|&(Part::Read(op, _) | Part::Skipped(op, _))| op);
    let holds_them = root.regions(ir).iter().flat_map(|region| region.ops(ir)).eq(ops());
    holds_them && ops().all(|op| op.results(ir).len() == 0)
}

/// The output, and all members with their text in it.
fn print(ir: &Ir, root: Op, parts: &[Part], contexts: &Contexts) -> chunk::Fallible<(String, Vec<Member>)> {
    let mut earlier = EarlierText::default();
    for part in parts {
        if let Part::Skipped(op, group) = part {
            earlier.insert(*op, group.iter().filter_map(|member| member.printed.as_deref()).collect());
        }
    }
    let (text, mut printed) =
        print_members(ir, root, &contexts.options.for_printer(), &earlier).map_err(|error| vec![error])?;
    let mut members = Vec::new();
    for part in parts {
        match part {
            Part::Skipped(_, group) => members.extend_from_slice(group),
            Part::Read(op, member) => {
                let printed = printed.remove(op).filter(|_| member.can_be_skipped).map(Rc::new);
                members.push(Member { printed, ..member.clone() });
            }
        }
    }
    Ok((text, members))
}

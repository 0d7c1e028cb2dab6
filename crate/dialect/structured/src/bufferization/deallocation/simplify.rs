//! `buffer-deallocation-simplification`: settles before the run which buffers of a deallocation are the same.

use irlab_base::arith::OrI;
use irlab_kit::prelude::*;
use irlab_rewrite::{GreedyConfig, PassDef, PatternSet, Runner, apply_greedily};
use rustc_hash::FxHashSet;

use super::flag;
use super::origin::{Origin, Origins};
use crate::bufferization::{Dealloc, ownership};

pub const PASS: PassDef = PassDef::new(
    "buffer-deallocation-simplification",
    "Split and shorten each `bufferization.dealloc`, by what is known of where its buffers come from.",
    |cx, _| Ok(prepare(cx)),
)
.titled("BufferDeallocationSimplificationPass");

fn prepare(cx: &Context) -> Runner {
    let all = PATTERNS.iter().chain(ownership::PATTERNS).copied().flatten();
    let own = all.filter(|pattern| pattern.root == Dealloc::NAME).cloned();
    let patterns: PatternSet = own.chain(PatternSet::fold_like(cx)).collect();
    let mut config = GreedyConfig::default();
    config.top_down = false;
    Box::new(move |rw, root, _| {
        apply_greedily(rw, root, &patterns, &config);
        Ok(())
    })
}

patterns!(
    /// r = dealloc (m) if (c) retain (m)  =>  r = c or dealloc () retain (m)
    fn keep_retained_buffers(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let buffers = op.retained(rw);
        require(!buffers.is_empty(), "it retains nothing")?;
        require(FxHashSet::from_iter(&buffers).len() == buffers.len(), "a buffer is retained twice")?;
        let retained = Origins::of(rw, &buffers);
        let spared = op.spared(rw);
        let mut entries = List::new();
        for (memref, condition) in op.entries(rw) {
            let origin = Origin::of(rw, memref);
            let mut aliases: List<usize> = retained.aliases(rw, &origin).collect();
            let is_sure = |&index: &usize| retained.all[index].is_same(&origin) == Some(true);
            if aliases.is_empty() || !aliases.iter().all(is_sure) {
                entries.push((memref, condition));
                continue;
            }
            aliases.sort_unstable();
            rw.set_place(op.next(rw).map_or(Place::After(op.op()), Place::Before));
            for index in aliases {
                let either = rw.create(OrI::of([spared[index], condition])).op();
                rw.replace_uses_where(spared[index], either.result_at(rw, 0), |_, found| found.op != either);
            }
        }
        rw.focus(op.op());
        op.set_entries(rw, &entries)
    }

    /// r = dealloc (m) retain (n), where n is never m  =>  dealloc (m), and r = false
    fn drop_unrelated_retained(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let retained = op.retained(rw);
        require(!retained.is_empty(), "it retains nothing")?;
        let freed = Origins::of(rw, &op.memrefs(rw));
        let mut related = List::new();
        let mut known = List::new();
        for &buffer in &retained {
            let is_related = freed.aliases(rw, &Origin::of(rw, buffer)).next().is_some();
            related.extend(is_related.then_some(buffer));
            known.push((!is_related).then(|| flag(rw, false)));
        }
        require(related.len() < retained.len(), "each retained buffer may be one that it frees")?;
        let mut spared =
            rw.create(Dealloc::new(&op.entries(rw), &related, rw.bool_type())).spared(rw).into_iter();
        rw.replace(op, known.into_iter().filter_map(|known| known.or_else(|| spared.next())))
    }

    /// dealloc (m, n), where n is never m  =>  dealloc (m), dealloc (n)
    fn split_unrelated_buffers(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let entries = op.entries(rw);
        require(entries.len() > 1, "it frees at most one buffer")?;
        let freed = Origins::of(rw, &op.memrefs(rw));
        let retained = op.retained(rw);
        let mut rest = List::new();
        let mut parts = Vec::new();
        for (index, &entry) in entries.iter().enumerate() {
            if freed.aliases(rw, &freed.all[index]).any(|other| other != index) {
                rest.push(entry);
            } else {
                parts.push(rw.create(Dealloc::new(&[entry], &retained, rw.bool_type())));
            }
        }
        require(!parts.is_empty(), "each of its buffers may be the same as another")?;
        let mut spared = rw.create(Dealloc::new(&rest, &retained, rw.bool_type())).spared(rw);
        for part in parts {
            for (all, one) in spared.iter_mut().zip(part.spared(rw)) {
                *all = rw.value(OrI::of([*all, one]));
            }
        }
        rw.replace(op, spared)
    }

    /// r = dealloc (m) if (true) retain (m)  =>  r = true
    fn settle_owned_retained(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let spared = op.spared(rw);
        require(!spared.is_empty(), "it retains nothing")?;
        let before = rw.revision();
        let retained = Origins::of(rw, &op.retained(rw));
        let mut settled = FxHashSet::default();
        let mut entries = List::new();
        for (memref, condition) in op.entries(rw) {
            let mut same = List::new();
            if condition.constant_bool(rw) == Some(true) {
                let origin = Origin::of(rw, memref);
                let is_sure = |&index: &usize| retained.all[index].is_same(&origin) == Some(true);
                same.extend(retained.aliases(rw, &origin).filter(is_sure));
            }
            if same.is_empty() {
                entries.push((memref, condition));
            }
            for index in same {
                rw.replace_uses(spared[index], condition);
                settled.insert(index);
            }
        }
        // Only when no result depends on them can the retained buffers leave the list.
        if settled.len() == spared.len() {
            return op.set_entries(rw, &entries);
        }
        require(rw.revision() != before, "no retained buffer is known to be owned")
    }
);

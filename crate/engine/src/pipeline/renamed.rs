//! What became of the passes and the options that older tutorials name.

use super::outline;

const BUFFERIZE: &str = "one-shot-bufferize";
const BOUNDARIES: &str = "bufferize-function-boundaries";

/// Former names, and the passes that do their work in MLIR 22. The last one gets their options.
#[rustfmt::skip]
const PASSES: &[(&str, &str)] = &[
    ("convert-std-to-llvm", "convert-arith-to-llvm convert-cf-to-llvm convert-func-to-llvm"),
    ("convert-scf-to-std", "convert-scf-to-cf"),
    ("convert-memref-to-llvm", "finalize-memref-to-llvm"),
    ("convert-linalg-to-llvm convert-linalg-tiled-loops-to-scf", ""),
    ("convert-std-to-spirv", "convert-arith-to-spirv convert-func-to-spirv"),
    ("std-expand", "arith-expand memref-expand"),
    ("simplify-extract-strided-metadata", "expand-strided-metadata"),
    ("fold-memref-subview-ops", "fold-memref-alias-ops"),
    ("linalg-init-tensor-to-alloc-tensor", "empty-tensor-to-alloc-tensor"),
    ("linalg-eliminate-init-tensors eliminate-alloc-tensors", "eliminate-empty-tensors"),
    ("linalg-fusion-for-tensor-ops", "linalg-fuse-elementwise-ops"),
    ("memref-dataflow-opt", "affine-scalrep"),
    ("simplify-affine-structures", "affine-simplify-structures"),
    ("for-loop-specialization", "scf-for-loop-specialization"),
    ("for-loop-peeling", "scf-for-loop-peeling"),
    ("parallel-loop-tiling", "scf-parallel-loop-tiling"),
    ("parallel-loop-fusion", "scf-parallel-loop-fusion"),
    ("loop-coalescing", "affine-loop-coalescing"),
    ("buffer-deallocation", "buffer-deallocation-pipeline"),
    ("arith-bufferize bufferization-bufferize finalizing-bufferize func-bufferize linalg-bufferize scf-bufferize \
      shape-bufferize std-bufferize tensor-bufferize tensor-constant-bufferize vector-bufferize \
      linalg-comprehensive-module-bufferize", BUFFERIZE),
];

/// A part of the names of passes, a former option with or without its value, and the present one.
#[rustfmt::skip]
const OPTIONS: &[(&str, &str, &str)] = &[
    ("to-llvm", "use-opaque-pointers", ""),
    ("convert-func-to-llvm", "emit-c-wrappers", ""),
    ("convert-vector-to-scf", "lower-permutation-maps", ""),
    ("convert-vector-to-llvm", "enable-index-optimizations", "force-32bit-vector-indices"),
    ("canonicalize", "region-simplify=true", "region-simplify=normal"),
    ("canonicalize", "region-simplify=false", "region-simplify=disabled"),
    (BUFFERIZE, "allow-return-allocs", "allow-return-allocs-from-loops"),
    (BUFFERIZE, "allow-return-memref", ""),
    (BUFFERIZE, "create-deallocs", ""),
    (BUFFERIZE, "fully-dynamic-layout-maps", ""),
    ("affine-loop-fusion", "fusion-compute-tolerance", "compute-tolerance"),
    ("affine-loop-fusion", "fusion-fast-mem-space", "fast-mem-space"),
    ("affine-loop-fusion", "fusion-local-buf-threshold", "local-buf-threshold"),
    ("affine-loop-fusion", "fusion-maximal", "maximal"),
    ("affine-loop-unroll", "unroll-full", "unroll-factor=-1"),
];

const ANCHORS: &[(&str, &str)] =
    &[("builtin.func", "func.func"), ("func", "func.func"), ("module", "builtin.module")];

/// A pipeline for an older MLIR, brought up to date.
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[derive(Default)]
pub struct Update {
    pub steps: Vec<String>,
    /// What has changed, in words.
    pub changes: Vec<String>,
}

/// `None` if nothing in these steps is known to be out of date.
pub fn update_pipeline(steps: &[String]) -> Option<Update> {
    let steps = outline::steps(&outline::join(steps, ","));
    let crosses_functions = steps
        .iter()
        .any(|step| ["func-bufferize", "linalg-comprehensive-module-bufferize"].contains(&&*step.name));
    let mut update = Update::default();
    for step in steps.iter() {
        update.add(&step.text, crosses_functions);
    }
    (!update.changes.is_empty()).then_some(update)
}

impl Update {
    fn add(&mut self, mut step: &str, crosses_functions: bool) {
        let mut anchors = Vec::new();
        while let Some((anchor, inner)) =
            outline::unwrap_anchor(step).filter(|_| anchors.len() < outline::MAX_DEPTH)
        {
            let present =
                ANCHORS.iter().find(|(former, _)| *former == anchor).map_or(anchor, |&(_, now)| now);
            self.note(anchor, present);
            // An outermost `module(…)` stood for the root.
            anchors.extend(Some(present).filter(|_| anchor != "module" || !anchors.is_empty()));
            step = inner;
        }
        let (name, options) =
            step.strip_suffix('}').and_then(|step| step.split_once('{')).unwrap_or((step, ""));
        let renamed = PASSES.iter().find(|(former, _)| former.split(' ').any(|former| former == name));
        let present = renamed.map_or(name, |&(_, now)| now);
        self.note(name, present);
        // The passes that each bufferized one dialect became one, which runs on the module, once.
        if renamed.is_some() && present == BUFFERIZE {
            if !self.steps.iter().any(|step| step.starts_with(BUFFERIZE)) {
                self.steps
                    .push(outline::with_options(BUFFERIZE, if crosses_functions { BOUNDARIES } else { "" }));
            }
            return;
        }
        let mut passes = present.split_whitespace().peekable();
        while let Some(pass) = passes.next() {
            let options = if passes.peek().is_none() { self.options(pass, options) } else { String::new() };
            let text = outline::with_options(pass, &options);
            self.steps.push(outline::within(&text, &anchors));
        }
    }

    fn options(&mut self, pass: &str, options: &str) -> String {
        let mut kept = Vec::new();
        for option in options.split(' ') {
            let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
            let is_it = |&&(passes, former, _): &&(&str, &str, &str)| {
                pass.contains(passes) && [name, option].contains(&former)
            };
            let Some(&(_, former, present)) = OPTIONS.iter().find(is_it) else {
                kept.push(option.to_owned());
                continue;
            };
            if former == "emit-c-wrappers" && !["=0", "=false"].contains(&value) {
                self.steps.push("func.func(llvm-request-c-wrappers)".into());
                self.note(former, "llvm-request-c-wrappers");
            } else {
                self.note(former, present);
            }
            if present.contains('=') {
                kept.push(present.to_owned());
            } else if !present.is_empty() {
                kept.push([present, value].concat());
            }
        }
        kept.join(" ")
    }

    fn note(&mut self, former: &str, present: &str) {
        let change = match present {
            _ if present == former => return,
            "" => format!("`{former}` is gone"),
            _ => format!("`{former}` is now `{}`", present.replace(' ', "`, `")),
        };
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn updated(pipeline: &str) -> Option<String> {
        update_pipeline(&[pipeline.into()]).map(|update| update.steps.join(","))
    }

    #[test]
    fn brings_passes_options_and_anchors_up_to_date() {
        for (former, present) in [
            (
                "builtin.func(linalg-bufferize,cse),func-bufferize",
                "one-shot-bufferize{bufferize-function-boundaries},func.func(cse)",
            ),
            (
                "convert-linalg-to-llvm,convert-memref-to-llvm{use-opaque-pointers=1 index-bitwidth=32}",
                "finalize-memref-to-llvm{index-bitwidth=32}",
            ),
            (
                "convert-func-to-llvm{emit-c-wrappers=1}",
                "func.func(llvm-request-c-wrappers),convert-func-to-llvm",
            ),
            ("affine-loop-fusion{fusion-compute-tolerance=1}", "affine-loop-fusion{compute-tolerance=1}"),
        ] {
            assert_eq!(updated(former).as_deref(), Some(present));
        }
        assert_eq!(updated("func.func(cse),canonicalize{region-simplify=normal},no-such-pass"), None);
    }
}

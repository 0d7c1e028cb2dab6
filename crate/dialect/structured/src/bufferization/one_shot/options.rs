//! How to bufferize.

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassOptions};

const LAYOUTS: OptionKind =
    OptionKind::Choice(&["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]);

const HEURISTICS: OptionKind = OptionKind::Choice(&["bottom-up", "top-down", "bottom-up-from-terminators"]);

#[rustfmt::skip]
pub const OPTIONS: &[OptionDef] = &[
    OptionDef::switch("allow-return-allocs-from-loops", "Let a loop yield another buffer than it was given."),
    OptionDef::switch("allow-unknown-ops", "Leave the ops that cannot be bufferized on tensors, rather than fail."),
    OptionDef::new("analysis-fuzzer-seed", OptionKind::Lacking, "0", "Decide in a random order, for tests."),
    OptionDef::new("analysis-heuristic", HEURISTICS, "bottom-up", "The order in which ops get to write in place."),
    OptionDef::new("buffer-alignment", OptionKind::Integer, "64", "The alignment of new buffers in bytes, or 0 for none."),
    OptionDef::switch("bufferize-function-boundaries", "Also turn the arguments and results of functions into buffers."),
    OptionDef::new("check-parallel-regions", OptionKind::Switch, "true", "Give a copy to a write in a parallel loop to a tensor from outside."),
    OptionDef::switch("copy-before-write", "Copy before every write, with no analysis."),
    OptionDef::new("dialect-filter", OptionKind::Text, "", "The only dialects whose ops are bufferized."),
    OptionDef::lacking("dump-alias-sets", "Mark each tensor with those that share its buffer."),
    OptionDef::new("function-boundary-type-conversion", LAYOUTS, "infer-layout-map", "The layout of the buffers in signatures."),
    OptionDef::switch("must-infer-memory-space", "Fail where a buffer's memory space is not given."),
    OptionDef::new("no-analysis-func-filter", OptionKind::Text, "", "The functions that copy before every write."),
    OptionDef::switch("print-conflicts", "With `test-analysis-only`, mark the ops that force a copy."),
    OptionDef::switch("test-analysis-only", "Only mark the operands that could be written in place."),
    OptionDef::new("unknown-type-conversion", LAYOUTS, "fully-dynamic-layout-map", "The layout of the buffers of ops that stay on tensors."),
    OptionDef::switch("use-encoding-for-memory-space", "Take a tensor's encoding as its memory space."),
];

/// The order in which ops are decided. Of two writes that cannot both be in place, the first in this order is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heuristic {
    BottomUp,
    TopDown,
    /// First the ops that lead to a terminator, from there upward.
    FromTerminators,
}

/// The memory space of a buffer whose op gives none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultSpace {
    Zero,
    Encoding,
    /// There is none, and such an op is an error.
    Refuse,
}

/// The default is that of the pass.
#[derive(Clone)]
pub struct Options {
    /// Whether a loop may yield another buffer than it was given.
    pub allows_loop_allocations: bool,
    /// Whether ops that cannot be bufferized stay on tensors, rather than being an error.
    pub allows_unknown: bool,
    /// Of new buffers, in bytes: a power of two, or 0 for none.
    pub alignment: i64,
    /// Whether every write gets a copy.
    pub always_copies: bool,
    /// The functions in which every write gets a copy.
    pub copying_functions: Vec<String>,
    pub checks_parallel_regions: bool,
    /// Whether the arguments and results of functions become buffers too.
    pub crosses_functions: bool,
    pub default_space: DefaultSpace,
    /// The only dialects whose ops are bufferized, unless it is empty.
    pub dialects: Vec<String>,
    /// Whether the buffers in signatures have the identity layout, rather than any.
    pub has_plain_signatures: bool,
    /// Whether the buffers of ops that stay on tensors have the identity layout, rather than any.
    pub has_plain_unknowns: bool,
    pub heuristic: Heuristic,
    /// Whether a function returns its buffers with the types that they have.
    pub infers_results: bool,
    /// Whether the decisions are only noted in attributes.
    pub only_annotates: bool,
    /// Whether those attributes show the conflicts too.
    pub annotates_conflicts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            allows_loop_allocations: false,
            allows_unknown: false,
            alignment: 64,
            always_copies: false,
            copying_functions: Vec::new(),
            checks_parallel_regions: true,
            crosses_functions: false,
            default_space: DefaultSpace::Zero,
            dialects: Vec::new(),
            has_plain_signatures: false,
            has_plain_unknowns: false,
            heuristic: Heuristic::BottomUp,
            infers_results: true,
            only_annotates: false,
            annotates_conflicts: false,
        }
    }
}

impl Options {
    pub(super) fn of(given: &PassOptions) -> Result<Self> {
        let default_space = match ["must-infer-memory-space", "use-encoding-for-memory-space"]
            .map(|name| given.switch(name))
        {
            [true, true] => {
                bail!("only one of `must-infer-memory-space` and `use-encoding-for-memory-space` can be set")
            }
            [true, false] => DefaultSpace::Refuse,
            [false, true] => DefaultSpace::Encoding,
            [false, false] => DefaultSpace::Zero,
        };
        let options = Self {
            allows_loop_allocations: given.switch("allow-return-allocs-from-loops"),
            allows_unknown: given.switch("allow-unknown-ops"),
            alignment: given.integer("buffer-alignment"),
            always_copies: given.switch("copy-before-write"),
            copying_functions: given.list("no-analysis-func-filter").map(String::from).collect(),
            checks_parallel_regions: given.switch("check-parallel-regions"),
            crosses_functions: given.switch("bufferize-function-boundaries"),
            default_space,
            dialects: given.list("dialect-filter").map(String::from).collect(),
            has_plain_signatures: given.text("function-boundary-type-conversion") == "identity-layout-map",
            has_plain_unknowns: given.text("unknown-type-conversion") == "identity-layout-map",
            heuristic: match given.text("analysis-heuristic") {
                "top-down" => Heuristic::TopDown,
                "bottom-up-from-terminators" => Heuristic::FromTerminators,
                _ => Heuristic::BottomUp,
            },
            infers_results: given.text("function-boundary-type-conversion") == "infer-layout-map",
            only_annotates: given.switch("test-analysis-only"),
            annotates_conflicts: given.switch("print-conflicts"),
        };
        options.check()?;
        Ok(options)
    }

    pub(super) fn check(&self) -> Result {
        ensure!(
            self.alignment == 0 || self.alignment > 0 && self.alignment.count_ones() == 1,
            "`buffer-alignment` must be a power of two, or 0"
        );
        ensure!(
            !self.always_copies || !self.only_annotates,
            "`copy-before-write` has no analysis for `test-analysis-only`"
        );
        ensure!(
            !self.annotates_conflicts || self.only_annotates,
            "`print-conflicts` needs `test-analysis-only`"
        );
        ensure!(
            self.crosses_functions || self.copying_functions.is_empty(),
            "`no-analysis-func-filter` needs `bufferize-function-boundaries`"
        );
        Ok(())
    }

    /// Whether an op is among those to bufferize.
    pub(super) fn allows(&self, ir: &Ir, op: Op) -> bool {
        let dialect = op.def(ir).dialect();
        let is_boundary = dialect == irlab_ir::namespace(irlab_base::func::Func::NAME);
        (self.crosses_functions || !is_boundary)
            && (self.dialects.is_empty() || self.dialects.iter().any(|it| it == dialect))
    }

    pub(super) fn memory_space(&self, cx: &Context, tensor: Type) -> Matched<Option<Attr>> {
        match self.default_space {
            DefaultSpace::Zero => Ok(None),
            DefaultSpace::Encoding => Ok(tensor.get::<TensorType>(cx).and_then(|tensor| tensor.encoding)),
            DefaultSpace::Refuse => miss("could not infer memory space"),
        }
    }
}

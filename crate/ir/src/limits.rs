//! How large a run may grow. Each rewrite has limits of its own, and these bound their sum.

use crate::{Builder, Code, Error, Result, ensure, error};

/// How deep regions, types, attributes and expressions may nest. It bounds all recursion, and
/// keeps that within the stack of a browser's worker.
pub const MAX_NESTING: usize = 640;

/// How many errors the parser or the verifier reports before it stops.
pub const MAX_ERRORS: usize = 100;

/// The most bytes of output, not counting resources. Without aliases, a short input can print as a
/// text that doubles with each line.
pub const MAX_OUTPUT: usize = 1 << 28;

pub fn output_too_long() -> Error {
    error!("the output is longer than the limit of {} MiB", MAX_OUTPUT >> 20).code(Code::OutputTooLong)
}

/// The most ops that a program may have at one time.
pub const MAX_OPS: usize = 5_000_000;

/// The most bytes that a run may hold in its IR, erased ops included, in types and attributes, and in the
/// changes that it keeps.
pub const MAX_MEMORY: usize = 1 << 30;

// Sizes on a 64-bit machine, so that every platform draws the line at the same place.
pub(crate) const OP_BYTES: usize = 72;
pub(crate) const BLOCK_BYTES: usize = 64;
pub(crate) const VALUE_BYTES: usize = 16;
pub(crate) const USE_BYTES: usize = 16;
pub(crate) const PROPERTY_BYTES: usize = 4;
pub(crate) const ORIGIN_BYTES: usize = 20;
pub(crate) const ELEMENT_BYTES: usize = 128;
pub(crate) const CHANGE_BYTES: usize = 32;

impl Builder<'_> {
    /// Fails once the run is past [`MAX_OPS`] or [`MAX_MEMORY`]. Whatever can go on adding ops asks this.
    #[inline]
    pub fn check_limits(&self) -> Result {
        ensure!(self.live_ops <= MAX_OPS, "the program has more ops than the limit of {}", MAX_OPS);
        ensure!(
            self.memory() <= MAX_MEMORY as u64,
            "the run needs more memory than the limit of {} MiB",
            MAX_MEMORY >> 20
        );
        Ok(())
    }

    /// The bytes that count towards [`MAX_MEMORY`].
    #[inline]
    pub fn memory(&self) -> u64 {
        let bytes = |count: usize, each: usize| count as u64 * each as u64;
        bytes(self.ops.len(), OP_BYTES)
            + bytes(self.blocks.len(), BLOCK_BYTES)
            + bytes(self.values.len(), VALUE_BYTES)
            + bytes(self.operands.len() + self.successors.len(), USE_BYTES)
            + bytes(self.properties.len(), PROPERTY_BYTES)
            + bytes(self.origins.len(), ORIGIN_BYTES)
            + bytes(self.kept_changes(), CHANGE_BYTES)
            + self.cx().elements.bytes()
    }
}

use std::time::Duration;

/// The longest input that is accepted, in bytes.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// The stack that a run needs for input that is nested up to the parser's limit, in a debug build too.
pub const STACK_BYTES: usize = 64 << 20;

/// What a shell lends the engine: files and a clock.
pub trait Host {
    /// The bytes of a file, or of standard input for `-`, or why they cannot be had.
    /// A host may stop reading once it has more than [`MAX_INPUT_BYTES`].
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;
}

/// A host with no files, on which no time passes.
pub(crate) struct NoHost;

impl Host for NoHost {
    fn read(&self, _path: &str) -> Result<Vec<u8>, String> {
        Err("there are no files here".into())
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

use std::borrow::Cow;
use std::time::Duration;

/// The longest input that is accepted, in bytes.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// The stack that a run needs for input that is nested up to the parser's limit, in a debug build too.
pub const STACK_BYTES: usize = 64 << 20;

/// What a shell lends the engine: files and a clock.
pub trait Host {
    /// The text of a file, or of standard input for `-`, or why it cannot be had. Bytes that are not
    /// text become U+FFFD. A host may stop reading once it has more than [`MAX_INPUT_BYTES`].
    fn read(&self, path: &str) -> Result<Cow<'_, str>, String>;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// Hears the name of each pass as it begins.
    fn begin_pass(&self, _name: &str) {}
    /// Hears of each smaller program that a reduction finds.
    fn reduced(&self, _progress: &Progress) {}
    /// Whether a command of the shell exits with 0 on a program, which it gets as `$1` and on its standard input.
    fn test(&self, _command: &str, _program: &str) -> Result<bool, String> {
        Err("no command can be run here".into())
    }
}

/// The smallest program that a reduction has found so far.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Progress {
    pub program: String,
    /// The passes that it still needs.
    pub steps: Vec<String>,
    /// How large it is, in words: `12 ops`.
    pub size: String,
    /// How many programs were tried.
    pub tries: usize,
}

/// A host with no files, on which no time passes.
pub struct NoHost;

impl Host for NoHost {
    fn read(&self, _path: &str) -> Result<Cow<'_, str>, String> {
        Err("there are no files here".into())
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

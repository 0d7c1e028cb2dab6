//! `irlab-opt`: files, a clock and a stack around [`irlab::command`].

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, thread};

use encoding_rs_io::DecodeReaderBytesBuilder;

struct Native {
    started: Instant,
}

impl irlab::Host for Native {
    fn read(&self, path: &str) -> Result<String, String> {
        let text = match path {
            "-" => read(io::stdin(), 0),
            _ => File::open(path).and_then(|file| read(&file, file.metadata()?.len())),
        };
        text.map_err(|error| error.to_string())
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

fn main() -> ExitCode {
    let engine = thread::Builder::new().stack_size(irlab::STACK_BYTES).spawn(run);
    let outcome = engine.map_err(|error| format!("cannot start a thread: {error}"));
    match outcome.and_then(|engine| engine.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            complain(&format!("irlab-opt: error: {message}\n"));
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<bool, String> {
    let arguments: Result<Vec<_>, _> =
        env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|argument| format!("the argument {argument:?} is not UTF-8"))?;
    let exit = irlab::command(&arguments, &Native { started: Instant::now() });

    complain(&exit.errors);
    let written = match &exit.file {
        Some(file) => replace(Path::new(file), &exit.output),
        None => io::stdout().write_all(exit.output.as_bytes()),
    };
    match written {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write `{}`: {error}", exit.file.as_deref().unwrap_or("<stdout>")))
        }
        _ => Ok(exit.success),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
fn complain(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

/// Reads at most one byte more than irlab accepts, so that an endless input is refused too.
fn read(input: impl Read, expected_bytes: u64) -> io::Result<String> {
    let mut input = input.take(irlab::MAX_INPUT_BYTES as u64 + 1);
    let mut text = String::with_capacity(expected_bytes.min(input.limit()) as usize);
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(&mut input)
        .read_to_string(&mut text)?;
    if input.limit() == 0 {
        let mebibytes = irlab::MAX_INPUT_BYTES >> 20;
        return Err(io::Error::other(format!("it is longer than the limit of {mebibytes} MiB")));
    }
    Ok(text)
}

/// Replaces a file in one step, so that a full disk leaves the old one whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A new file or a device has nothing to lose.
    let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else {
        return fs::write(path, text);
    };
    // A rename would pass over the file's own permissions.
    File::options().append(true).open(path)?;
    let target = fs::canonicalize(path)?;
    let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(target)?;
    Ok(())
}

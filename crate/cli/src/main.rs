//! `irlab-opt`: files, a clock and a stack around [`irlab::command`].

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::NamedTempFile;

/// It asks the kernel for huge pages. With small ones, a fifth of a large run goes to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Native {
    started: Instant,
    /// The smallest program of a reduction so far. If the process is stopped, the file stays.
    smallest: OnceCell<Option<NamedTempFile>>,
}

impl irlab::Host for Native {
    fn read(&self, path: &str) -> Result<Cow<'_, str>, String> {
        let bytes = read(path).map_err(|error| error.to_string())?;
        // The bytes stay until the process ends, so that the text need not be a copy.
        Ok(encoding_rs::UTF_8.decode(bytes.leak()).0)
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn reduced(&self, progress: &irlab::Progress) {
        let Some(file) = self.smallest.get_or_init(|| scratch_file().ok()) else { return };
        if fs::write(file, &progress.program).is_ok() && io::stderr().is_terminal() {
            complain(&format!(
                "{} after {} tries, kept in {}\n",
                progress.size,
                progress.tries,
                file.path().display()
            ));
        }
    }

    fn test(&self, command: &str, program: &str) -> Result<bool, String> {
        let run = || {
            let file = scratch_file()?;
            fs::write(&file, program)?;
            let mut shell = Command::new("sh");
            shell.args(["-c", command, "sh"]).arg(file.path());
            shell.stdin(file.reopen()?).stdout(Stdio::null()).stderr(Stdio::null()).status()
        };
        run().map(|status| status.success()).map_err(|error| format!("cannot run the command: {error}"))
    }
}

fn scratch_file() -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix("irlab-").suffix(".mlir").tempfile()
}

fn main() -> ExitCode {
    // The IR's tables grow in place where they can, and give back at once the room that they leave.
    mimalloc::option_set(mimalloc::sys::mi_option_remap_threshold, 1024 /* KiB */);
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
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
    let exit = irlab::command(&arguments, &Native { started: Instant::now(), smallest: OnceCell::new() });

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
fn read(path: &str) -> io::Result<Vec<u8>> {
    let limit = irlab::MAX_INPUT_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().take(limit).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve_exact(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes)?;
    }
    if bytes.len() > irlab::MAX_INPUT_BYTES {
        return Err(io::Error::other(format!(
            "it is longer than the limit of {} MiB",
            irlab::MAX_INPUT_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// Writes a file. Where it can, it does so in one step, so that a full disk leaves the old one whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let Some(mut new) = stand_in(path) else { return fs::write(path, text) };
    new.write_all(text.as_bytes())?;
    // A file that is mounted by itself cannot be renamed over.
    new.persist(path).map(drop).or_else(|_| fs::write(path, text))
}

/// A new file beside `path`, if nobody could tell it from the old one once it has taken its name.
fn stand_in(path: &Path) -> Option<NamedTempFile> {
    let old = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    // A rename would pass over the file's own permissions.
    File::options().append(true).open(path).ok()?;
    let new = NamedTempFile::new_in(std::path::absolute(path).ok()?.parent()?).ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let fresh = new.as_file().metadata().ok()?;
        if old.nlink() > 1 || old.uid() != fresh.uid() || old.gid() != fresh.gid() {
            return None;
        }
    }
    new.as_file().set_permissions(old.permissions()).ok()?;
    Some(new)
}

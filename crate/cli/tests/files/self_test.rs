//! The runner must be able to fail.

use libtest_mimic::Failed;

use crate::run_command;

pub fn run() -> Result<(), Failed> {
    let checks = tempfile::NamedTempFile::new()?;
    std::fs::write(&checks, "// CHECK: wanted")?;
    let file_check = ["FileCheck", checks.path().to_str().ok_or("the path is not text")?];
    assert!(run_command("wanted".into(), &file_check).is_ok());
    assert!(run_command("other".into(), &file_check).is_err());
    assert!(run_command(String::new(), &["irlab-opt", "--no-such-flag"]).is_err());
    assert!(run_command(String::new(), &["not", "irlab-opt", "--version"]).is_err());
    Ok(())
}

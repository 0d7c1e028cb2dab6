//! The pipeline that a crash reproducer of `mlir-opt` carries in its metadata.

use irlab_ir::Context;
use irlab_ir::builtin::Resource;

pub(crate) const GROUP: &str = "mlir_reproducer";
pub(crate) const KEY: &str = "pipeline";

/// Takes the reproducer out of the file that was read, so that it is not printed again.
pub(crate) fn take_pipeline(cx: &Context) -> Option<String> {
    let groups = &mut cx.resources().borrow_mut().external;
    let at = groups.iter().position(|(name, _)| name.bytes(cx) == GROUP.as_bytes())?;
    groups.remove(at).1.into_iter().find_map(|(key, value)| match value {
        Resource::String(text) if key.bytes(cx) == KEY.as_bytes() => {
            Some(String::from_utf8_lossy(&text).into())
        }
        _ => None,
    })
}

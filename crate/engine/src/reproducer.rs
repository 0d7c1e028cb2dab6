//! The pipeline that a crash reproducer of `mlir-opt` carries in its metadata.

use irlab_ir::Context;
use irlab_ir::builtin::Resource;
use irlab_syntax::{Token, tokens};

const GROUP: &str = "mlir_reproducer";
const KEY: &str = "pipeline";

/// Takes the reproducer out of the file that was read, so that it is not printed again.
pub fn take_pipeline(cx: &Context) -> Option<String> {
    let groups = &mut cx.resources().borrow_mut().external;
    let at = groups.iter().position(|(name, _)| name.bytes(cx) == GROUP.as_bytes())?;
    groups.remove(at).1.into_iter().find_map(|(key, value)| match value {
        Resource::String(text) if key.bytes(cx) == KEY.as_bytes() => {
            Some(String::from_utf8_lossy(&text).into())
        }
        _ => None,
    })
}

/// The pipeline of a reproducer, with its line. The rest of the text may be broken.
pub fn carried_pipeline(source: &str) -> Option<(usize, String)> {
    let start = source.rfind(GROUP)?;
    let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
    if source[line_start..start].contains("//") {
        return None;
    }
    let rest = &source[start..];
    let mut entries = tokens(rest).skip_while(|(_, range)| rest[range.clone()] != *KEY);
    let (_, range) = entries.nth(2).filter(|(token, _)| *token == Token::String)?;
    let line = source[..start + range.start].matches('\n').count() + 1;
    Some((line, String::from_utf8_lossy(&irlab_syntax::unescape(&rest[range])).into()))
}

//! The text of most ops follows from a template, in which these stand for parts of the op:
//!
//! | Mark | Stands for |
//! |---|---|
//! | `@` | Its name after `llvm.` |
//! | `%0`, `#0` | An operand, with and without its type |
//! | `%r` | The type of its result, or `void` |
//! | `<name\|text>` | The text, with the property of that name for `$`; nothing if that is absent, off or at its default |
//! | `{`, `}` | The brackets of a constant expression, which an instruction lacks |

use irlab_dialects::llvm::{self, FastMath, NoWrap, OverflowFlags};
use irlab_dialects::prelude::*;
use irlab_ir::Spelling;

use super::Exporter;

const OVERFLOW: [&str; 4] = ["", "nsw", "nuw", "nuw nsw"];
const NO_WRAP: [&str; 8] =
    ["", "inbounds", "nusw", "inbounds", "nuw", "inbounds nuw", "nusw nuw", "inbounds nuw"];

impl Exporter<'_, '_> {
    pub fn fill(&mut self, op: Op, mut template: &str) -> Result {
        let ir = self.ir;
        while let Some(start) = template.find(['@', '%', '#', '<', '{', '}']) {
            let (mark, rest) = (template.as_bytes()[start], &template[start + 1..]);
            self.put(&template[..start]);
            template = if matches!(mark, b'%' | b'#') { &rest[1..] } else { rest };
            let operand = || op.operand(ir, usize::from(rest.as_bytes()[0] - b'0'));
            match mark {
                b'@' => _ = self.put(&op.name(ir)["llvm.".len()..]),
                b'%' if rest.starts_with('r') => {
                    self.ty(op.result_types(ir).pop().unwrap_or_else(|| llvm::void_type(ir)))?
                }
                b'#' if !self.is_constant => self.value(operand())?,
                b'%' | b'#' => self.typed(operand())?,
                b'<' => {
                    let (name, text);
                    ((name, text), template) = rest
                        .split_once('>')
                        .and_then(|(it, rest)| Some((it.split_once('|')?, rest)))
                        .unwrap_or_default();
                    self.property(op, name, text)?;
                }
                _ if self.is_constant => _ = self.put(if mark == b'{' { "(" } else { ")" }),
                _ => {}
            }
        }
        self.put(template);
        Ok(())
    }

    pub fn value(&mut self, value: Value) -> Result {
        self.constant(&self.known(value)?, value.ty(self.ir), 0)
    }

    pub fn typed(&mut self, value: Value) -> Result {
        self.ty(value.ty(self.ir))?;
        self.put(" ").value(value)
    }

    fn property(&mut self, op: Op, name: &str, text: &str) -> Result {
        let (ir, def) = (self.ir, op.def(self.ir));
        let property = def.property_index(name.as_bytes()).map(|index| &def.properties[index]);
        let is_said = |&attr: &Attr| {
            property.and_then(|it| it.default(ir)) != Some(attr) && attr != ir.bool_attr(false)
        };
        let is_declared = property.is_some() || name.contains('.');
        let Some(attr) = op.attribute(ir, name).filter(|_| is_declared).filter(is_said) else {
            return Ok(());
        };
        let number = attr.int(ir).and_then(Int::to_i64);
        let word = match (name, property.map(|it| it.rule.spelling)) {
            (_, Some(Spelling::Keyword(_, words))) => {
                words.iter().find(|word| Some(word.1) == number).map(|word| word.0.trim_start_matches('_'))
            }
            ("overflowFlags", _) => {
                OverflowFlags::decode(ir, attr).map(|flags| OVERFLOW[flags.bits as usize % 4])
            }
            ("noWrapFlags", _) => NoWrap::decode(ir, attr).map(|flags| NO_WRAP[flags.0 as usize % 8]),
            ("alignment", _) if number == Some(0) => Some(""),
            _ => None,
        };
        let (before, after) = text.split_once('$').unwrap_or((text, ""));
        let spelled = self.captured(&mut |x| match (word, attr.get::<FastMath>(ir)) {
            (Some(word), _) => Ok(_ = x.put(word)),
            (_, Some(flags)) => Ok(_ = x.put(&fast_math(ir, op, *flags))),
            _ => x.spell(attr),
        })?;
        if !spelled.is_empty() && (name, &*spelled) != ("uwtable_kind", "none") {
            self.put(before).put(if before == text { "" } else { &spelled }).put(after);
        }
        Ok(())
    }
}

/// LLVM takes the flags only on a comparison, or on an op that gives floats.
fn fast_math(ir: &Ir, op: Op, flags: FastMath) -> String {
    let gives_floats = op.results(ir).any(|result| llvm::is_float(ir, lane(ir, result.ty(ir))));
    if gives_floats || op.is::<llvm::FCmp>(ir) { flags.keywords().replace(',', "") } else { String::new() }
}

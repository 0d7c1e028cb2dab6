//! What can be folded. It goes by tokens alone, and so works on any text.

use irlab_syntax::tokens;

use super::offsets::Offsets;

/// A constant with more characters than this can be folded.
const LONG_CONSTANT: usize = 80;

/// The start and the end of the inside of each region of several lines, and of each long constant.
pub fn folds(text: &str) -> Vec<u32> {
    let mut folds = Vec::new();
    let mut offsets = Offsets::new(text);
    let mut regions = Vec::new();
    let mut constant = None;
    for (_, range) in tokens(text) {
        let start = match &text[range.clone()] {
            "{" | "{-#" => {
                regions.push((range.end, offsets.utf16(range.end)));
                None
            }
            "dense" | "sparse" | "array" if text[range.end..].starts_with('<') => {
                constant = Some((range.end + 1, offsets.utf16(range.end + 1)));
                None
            }
            "}" | "#-}" => regions.pop().filter(|&(start, _)| text[start..range.start].contains('\n')),
            ">" => constant.take().filter(|&(start, _)| range.start - start > LONG_CONSTANT),
            _ => None,
        };
        if let Some((_, start)) = start {
            folds.extend([start as u32, offsets.utf16(range.start) as u32]);
        }
    }
    folds
}

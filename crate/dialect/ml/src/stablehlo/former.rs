//! What earlier versions of StableHLO wrote.

use irlab_kit::prelude::*;
use irlab_syntax::Evolving;

use super::rules::bool_array;
use crate::constants::integers;

/// Lists of numbers used to be dense elements.
pub const EVOLVING: Evolving = Evolving(|cx, attr| {
    let dense =
        attr.get::<DenseElementsAttr>(cx).filter(|dense| matches!(dense.ty.shape(cx), Some([] | [_])))?;
    let numbers = integers(cx, dense)?;
    if dense.ty.element(cx) == Some(cx.bool_type()) {
        return Some(bool_array(cx, &List::from_iter(numbers.iter().map(|&number| number != 0))));
    }
    Some(cx.int_array(64, numbers))
});

//! How a named op is stated: by its body and by its loops.

use irlab_ir::affine::{AffineExpr, AffineMap};

use super::body::Body;

/// The interface of a named op.
pub struct Recipe {
    pub body: Body,
    /// Without them, there is a loop for each dimension of the output.
    pub loops: Option<Loops>,
}

/// The loops of a named op, and the subscripts of each operand.
#[derive(Clone, Copy)]
pub struct Loops {
    pub count: u32,
    pub operands: &'static [&'static [Subscript]],
}

pub struct Subscript {
    /// The loop, by its position.
    pub main: u32,
    /// The loop that runs over a window. The subscript is then `main * stride + window * dilation`.
    pub window: Option<u32>,
}

/// Makes [`Loops`] from their names and a list for each operand. A product of matrices is
/// `(m, n, k): [m, k] [k, n] [m, n]`, a scalar is `[]`, and `h + kh` is a window.
macro_rules! loops {
    (($($name:ident),+): $([$($main:ident $(+ $window:ident)?),*])+) => {{
        #[allow(non_camel_case_types)]
        enum Loop {
            $($name),+
        }
        $crate::linalg::recipe::Loops {
            count: [$(Loop::$name as u32),+].len() as u32,
            operands: &[$(&[$($crate::linalg::recipe::Subscript {
                main: Loop::$main as u32,
                window: irlab_kit::__or!($(Some(Loop::$window as u32))?, None),
            }),*]),+],
        }
    }};
}
pub(super) use loops;

impl Loops {
    /// How many subscripts have a window, and so a stride and a dilation.
    pub fn windows(self) -> usize {
        self.operands.iter().copied().flatten().filter(|subscript| subscript.window.is_some()).count()
    }

    /// The indexing maps, given the stride and the dilation of each numbered window.
    pub fn maps(self, stride: &dyn Fn(usize) -> i64, dilation: &dyn Fn(usize) -> i64) -> Vec<AffineMap> {
        let mut windows = 0;
        let mut maps = Vec::new();
        for subscripts in self.operands {
            let mut results = Vec::new();
            for subscript in *subscripts {
                let mut result = AffineExpr::dim(subscript.main);
                if let Some(window) = subscript.window {
                    result = result * stride(windows) + AffineExpr::dim(window) * dilation(windows);
                    windows += 1;
                }
                results.push(result);
            }
            maps.push(AffineMap { dims: self.count, symbols: 0, results }.simplified());
        }
        maps
    }
}

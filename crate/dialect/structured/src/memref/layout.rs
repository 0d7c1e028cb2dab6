//! Where the elements of a memref lie. In all this arithmetic, what is not known is [`DYNAMIC`].

use irlab_ir::affine::{AffineExpr, AffineKind, AffineOp, Variable};
use irlab_kit::prelude::*;

/// Element `(i, j)` is at `offset + i * strides[0] + j * strides[1]`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Layout {
    pub strides: List<i64>,
    pub offset: i64,
}

pub fn times(a: i64, b: i64) -> i64 {
    if a == 0 || b == 0 {
        0
    } else {
        a.checked_mul(b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
    }
}

pub fn plus(a: i64, b: i64) -> i64 {
    a.checked_add(b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}

/// Whether two sizes, strides or offsets can be equal at run time.
pub fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

impl Layout {
    /// `None` if the memref's map is not linear in its indices.
    pub fn of(cx: &Context, memref: &MemRefType) -> Option<Self> {
        let Some(layout) = memref.layout else { return Some(Self::contiguous(&memref.shape)) };
        if let Some(StridedLayoutAttr { strides, offset }) = layout.get(cx) {
            return Some(Self { strides: strides.clone(), offset: *offset });
        }
        let [expression] = &layout.get::<AffineMapAttr>(cx)?.map.results[..] else { return None };
        let mut linear = Self { strides: List::from_elem(0, memref.shape.len()), offset: 0 };
        linear.add(expression, 1)?;
        Some(linear)
    }

    /// Row-major order.
    pub fn contiguous(shape: &[i64]) -> Self {
        let grown = |stride: i64, size: i64| if size > 0 { times(stride, size) } else { DYNAMIC };
        let mut strides: List<i64> = shape
            .iter()
            .rev()
            .scan(1, |stride, &size| Some(std::mem::replace(stride, grown(*stride, size))))
            .collect();
        strides.reverse();
        Self { strides, offset: 0 }
    }

    fn add(&mut self, expression: &AffineExpr, factor: i64) -> Option<()> {
        let value = |symbolic: &AffineExpr| symbolic.as_constant().unwrap_or(DYNAMIC);
        match expression.kind() {
            _ if expression.is_symbolic() => {
                self.offset = plus(self.offset, times(factor, value(expression)))
            }
            AffineKind::Variable(Variable::Dim(dimension)) => {
                let stride = self.strides.get_mut(*dimension as usize)?;
                *stride = plus(*stride, factor);
            }
            AffineKind::Binary(AffineOp::Add, left, right) => {
                self.add(left, factor).and(self.add(right, factor))?
            }
            AffineKind::Binary(AffineOp::Mul, left, right) if right.is_symbolic() => {
                self.add(left, times(factor, value(right)))?
            }
            AffineKind::Binary(AffineOp::Mul, left, right) if left.is_symbolic() => {
                self.add(right, times(factor, value(left)))?
            }
            _ => return None,
        }
        Some(())
    }

    /// The memref of this layout and `shape`, and otherwise `like` another.
    pub fn memref(self, cx: &Context, shape: List<i64>, like: &MemRefType) -> MemRefType {
        let layout = Some(StridedLayoutAttr { strides: self.strides, offset: self.offset }.intern(cx));
        MemRefType { shape, layout, ..*like }
    }

    /// The strides, and then the offset.
    pub fn numbers(&self) -> impl Iterator<Item = i64> + Clone {
        self.strides.iter().copied().chain([self.offset])
    }

    pub fn is_static(&self) -> bool {
        self.numbers().all(|number| number != DYNAMIC)
    }

    pub fn may_equal(&self, other: &Layout) -> bool {
        self.numbers().zip(other.numbers()).all(|(a, b)| may_equal(a, b))
    }
}

/// Whether a memref has the default layout, or `strided<[1]>`, which is the same map.
pub fn is_identity(cx: &Context, memref: &MemRefType) -> bool {
    let is_unit = |strided: &StridedLayoutAttr| strided.offset == 0 && *strided.strides == [1];
    memref.layout.is_none_or(|layout| layout.get(cx).is_some_and(is_unit))
}

/// Whether all that is static in the shape and layout of `other` is so in `memref`.
pub fn is_as_static(cx: &Context, memref: &MemRefType, other: &MemRefType) -> bool {
    let (Some(ours), Some(theirs)) = (Layout::of(cx, memref), Layout::of(cx, other)) else { return false };
    let mut pairs = memref
        .shape
        .iter()
        .copied()
        .chain(ours.numbers())
        .zip(other.shape.iter().copied().chain(theirs.numbers()));
    pairs.all(|(ours, theirs)| ours != DYNAMIC || theirs == DYNAMIC)
}

/// How many symbols the layout of a memref has.
pub fn layout_symbols(cx: &Context, memref: &MemRefType) -> usize {
    match memref.layout.and_then(|layout| layout.get::<AffineMapAttr>(cx)) {
        Some(AffineMapAttr { map }) => map.symbols as usize,
        None => memref
            .layout
            .and_then(|_| Layout::of(cx, memref))
            .map_or(0, |layout| layout.numbers().filter(|&n| n == DYNAMIC).count()),
    }
}

//! Vectors and tensors, and what they share with memrefs.

use super::{MemRefElement, MemRefType, UnrankedMemRefType, is_builtin};
use crate::{Attr, Context, Declared, List, Result, Type, bail, ensure, error, message, types};

/// A size, stride or offset that is written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// Marks the types that a vector may hold.
pub struct VectorElement;

/// Marks the builtin types that a tensor may hold. It may hold those of any dialect.
pub struct TensorElement;

types! {
    /// A value of several lanes.
    VectorType = "builtin.vector" {
        shape: List<i64>,
        /// For each dimension, whether its size is a multiple of the one given.
        scalable: List<bool>,
        element: Type,
    } check(check_vector) implements(TensorElement, MemRefElement);
    /// An array as a value.
    TensorType = "builtin.tensor" { shape: List<i64>, element: Type, encoding: Option<Attr> } check(check_tensor);
    /// An array as a value, of unknown rank.
    UnrankedTensorType = "builtin.unranked_tensor" { element: Type } check(check_unranked_tensor);
}

fn check_vector(cx: &Context, vector: &VectorType) -> Result {
    if vector.element.interface::<VectorElement>(cx).is_none() && !vector.element.is_excused(cx) {
        let help = message!("a vector holds integers, indices, floats, and types that are a `VectorElement`");
        return Err(error!("invalid vector element type {}", vector.element).help(help));
    }
    ensure!(vector.shape.iter().all(|&size| size > 0), "vector types must have positive constant sizes");
    ensure!(vector.scalable.len() == vector.shape.len(), "each dimension of a vector is scalable or not");
    Ok(())
}

fn check_tensor(cx: &Context, tensor: &TensorType) -> Result {
    check_tensor_element(cx, tensor.element)?;
    check_sizes(&tensor.shape)
}

fn check_unranked_tensor(cx: &Context, tensor: &UnrankedTensorType) -> Result {
    check_tensor_element(cx, tensor.element)
}

/// Fails unless a tensor may hold `element`.
pub fn check_tensor_element(cx: &Context, element: Type) -> Result {
    if element.interface::<TensorElement>(cx).is_some() || !is_builtin(cx, element) {
        return Ok(());
    }
    let help =
        message!("a tensor holds integers, indices, floats, complex numbers, vectors and dialect types");
    Err(error!("invalid tensor element type {}", element).help(help))
}

pub(super) fn check_sizes(shape: &[i64]) -> Result {
    match shape.iter().find(|&&size| size < 0 && size != DYNAMIC) {
        Some(&size) => bail!("invalid dimension size {}", size),
        None => Ok(()),
    }
}

impl Type {
    /// The sizes of a ranked vector, tensor or memref.
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        let vector = self.get::<VectorType>(cx).map(|vector| &vector.shape);
        let tensor = || self.get::<TensorType>(cx).map(|tensor| &tensor.shape);
        let memref = || self.get::<MemRefType>(cx).map(|memref| &memref.shape);
        vector.or_else(tensor).or_else(memref).map(List::as_slice)
    }

    /// The shape, if no size is dynamic.
    pub fn static_shape(self, cx: &Context) -> Option<&[i64]> {
        self.shape(cx).filter(|shape| !shape.contains(&DYNAMIC))
    }

    /// The product of a static shape, if it fits.
    pub fn element_count(self, cx: &Context) -> Option<i64> {
        let shape = self.static_shape(cx)?;
        if shape.contains(&0) {
            Some(0)
        } else {
            shape.iter().try_fold(1, |count, size| size.checked_mul(count))
        }
    }

    /// The element type of a vector, tensor or memref, ranked or not.
    pub fn element(self, cx: &Context) -> Option<Type> {
        (self.get::<VectorType>(cx).map(|vector| vector.element))
            .or_else(|| self.get::<TensorType>(cx).map(|tensor| tensor.element))
            .or_else(|| self.get::<MemRefType>(cx).map(|memref| memref.element))
            .or_else(|| self.get::<UnrankedTensorType>(cx).map(|tensor| tensor.element))
            .or_else(|| self.get::<UnrankedMemRefType>(cx).map(|memref| memref.element))
    }

    /// The element type of a shaped type, and any other type itself.
    pub fn element_or_self(self, cx: &Context) -> Type {
        self.element(cx).unwrap_or(self)
    }

    /// The same shaped type around another element type. For a type without a shape, `element` itself.
    pub fn with_element(self, cx: &Context, element: Type) -> Result<Type> {
        if let Some(vector) = self.get::<VectorType>(cx) {
            VectorType { element, ..vector.clone() }.checked(cx)
        } else if let Some(tensor) = self.get::<TensorType>(cx) {
            TensorType { element, ..tensor.clone() }.checked(cx)
        } else if let Some(memref) = self.get::<MemRefType>(cx) {
            MemRefType { element, ..memref.clone() }.checked(cx)
        } else if let Some(&UnrankedMemRefType { memory_space, .. }) = self.get(cx) {
            UnrankedMemRefType { element, memory_space }.checked(cx)
        } else if self.is::<UnrankedTensorType>(cx) {
            UnrankedTensorType { element }.checked(cx)
        } else {
            Ok(element)
        }
    }

    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self, cx: &Context) -> bool {
        self.is::<MemRefType>(cx) || self.is::<UnrankedMemRefType>(cx)
    }

    /// Whether this is a vector or a tensor, which element-wise ops map over.
    pub fn is_container(self, cx: &Context) -> bool {
        self.is::<VectorType>(cx) || self.is::<TensorType>(cx) || self.is::<UnrankedTensorType>(cx)
    }
}

//! The interpreter. It knows no op: each says what it does by its [`Meaning`].
//!
//! A [`Compiler`] turns each function into a flat list of instructions on numbered slots, and the result is a
//! [`Program`] that no longer needs the IR. A [`Machine`] runs that with explicit frames and fuel. Each slot holds a
//! [`Datum`], whose [`Form`] follows from the value's type. [`Memory`] is allocations of bytes that know which are
//! written. Whatever is undefined ends a run with a [`Stop`].
//!
//! [`compare`] runs two programs on the same inputs, to see whether the later one refines the earlier.

mod access;
mod arithmetic;
mod arrays;
mod call;
pub mod compare;
mod compiler;
mod convert;
mod cost;
mod datum;
mod elementwise;
mod flow;
mod form;

pub mod library;
mod literal;
mod loops;
mod lowered;
mod machine;
mod memory;
mod program;
pub mod shapes;
mod show;
mod stop;
mod storage;

pub use arithmetic::{Operation, Promises, real, round_to};
pub use call::{Finished, call, costs_of_call};
pub use compiler::{Compiler, Meaning, Slot};
pub use cost::{Arithmetic, CACHE_LINE_BYTES, Costs};
pub use datum::{Datum, Elements, MemRef};
pub use flow::Label;
pub use form::{Form, Forms, HasForm, IntKind, MemRefForm, Record, Strides, VSCALE};
pub use literal::Literal;
pub use loops::Loop;
pub use lowered::MeaningByLowering;
pub use machine::{Limits, Machine};
pub use memory::{Memory, Storage};
pub use program::{Defines, Definition, Program, Purpose, Replacements};
pub use show::{Grid, cut_short, show};
pub use stop::{Cause, Fallible, Stop, undefined, unsupported};

/// Declares what ops do, and lists that as `MEANINGS`, for a bundle to attach.
///
/// It starts with the names under which each entry knows the [`Compiler`] and the op. An entry is for some kinds of
/// op, or in brackets for the names of ops that have no type of their own.
#[macro_export]
macro_rules! meanings {
    (|$compiler:ident, $op:ident| $($entries:tt)*) => {
        $crate::meanings!(@entries $compiler $op [] $($entries)*);
    };
    (@entries $c:ident $op:ident [$($done:tt)*]) => {
        pub const MEANINGS: &[$crate::__ir::Attachment] = &[$($done)*];
    };
    (@entries $c:ident $op:ident [$($done:tt)*] $([$($name:literal),+ $(,)?] => $body:expr;)+ $(; $($rest:tt)*)?) => {
        $crate::meanings!(@entries $c $op [$($done)* $($(
            $crate::__ir::Attachment::to_name($name, &$crate::Meaning(|$c, $op| { let _ = $op; $body })),
        )+)+] $($($rest)*)?);
    };
    (@entries $c:ident $op:ident [$($done:tt)*] $($($kind:path),+ => $body:expr;)+) => {
        $crate::meanings!(@entries $c $op [$($done)* $($(
            $crate::__ir::Attachment::to_op::<$kind>(&$crate::Meaning(|$c, untyped| {
                let $op: $kind = $crate::__ir::View::wrap(untyped);
                let _ = (&$c, $op);
                $body
            })),
        )+)+]);
    };
}

#[doc(hidden)]
pub use irlab_ir as __ir;

//! All that it takes to define a dialect, a pattern or a pass in another crate. The built-in ones are
//! written with the same.
//!
//! ```
//! use irlab::extend::*;
//!
//! ops! {
//!     /// Reverses the bits of an integer.
//!     Reverse = "bits.reverse": Pure {
//!         operands: { input: AnyInt }
//!         results: { result: SameAs(input) }
//!         format: "$input attr-dict `:` type($input)",
//!     }
//! }
//!
//! patterns!(
//!     /// reverse(reverse(x))  =>  x
//!     fn cancel_reversals(rw: &mut Rewriter, outer: Reverse) -> Matched {
//!         let inner: Reverse = rw.producer(outer.input(rw), "the operand is not reversed")?;
//!         rw.replace(outer, [inner.input(rw)])
//!     }
//! );
//!
//! let bits = || dialect_of("bits", "Bit tricks.", &[OPS], &[], &[&CanonicalPatterns(&[PATTERNS])]);
//! let engine = irlab::Engine::default().with_dialect(bits);
//!
//! let source = "func.func @f(%x: i8) -> i8 {
//!     %once = bits.reverse %x : i8
//!     %twice = bits.reverse %once : i8
//!     return %twice : i8
//! }";
//! let report = engine.run(source, &irlab::Options::from_flags(&["--canonicalize".into()]).unwrap());
//! assert!(report.output.unwrap().contains("return %arg0"));
//! ```

pub use irlab_base::dlti::{DataLayout, Footprint, TypeLayout};
pub use irlab_ir::{
    Arity, Builder, Change, Element, Interfaces, Kind, KindDef, Listener, OpDef, Order, Parameter,
    Parameters, Recursive, Replacement, Replacer, Role, Rule, Sort, Stage, Visit, plain_parameters, verify,
};
pub use irlab_kit::prelude::*;
pub use irlab_kit::{
    body, calls, destination, flow, function, loops, motion, shapes, slice, slots, stack, views,
};
pub use irlab_llvm::lowering::ConvertToLlvm;
pub use irlab_rewrite::{
    Conversion, GreedyConfig, Legality, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet,
    Pipeline, Runner, Statistics, Target, TypeConverter, apply_greedily,
};
pub use irlab_run as run;
pub use irlab_structured::bufferization::{Access, Bufferizable, Contents, Part};
pub use irlab_syntax::{Format, Show, render};

/// The built-in dialects, whose ops a pattern or a lowering may match and make.
pub mod dialects {
    pub use irlab_base::{arith, builtin, cf, complex, dlti, func, index, math, ub};
    pub use irlab_linalg::linalg;
    pub use irlab_llvm::llvm;
    pub use irlab_ml::{chlo, quant, stablehlo, tosa};
    pub use irlab_structured::{affine, bufferization, memref, scf, tensor, vector};
}

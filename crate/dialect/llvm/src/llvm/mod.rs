//! LLVM IR as a dialect: its types, instructions, intrinsics and metadata.

mod address;
mod aggregate;
mod arithmetic;
mod atomic;
mod attributes;
mod branch;
mod bundle;
mod call;
mod cast;
mod constant;
mod debug_info;
mod destructure;
mod former;
mod function;
mod global;
mod inlining;
mod intrinsics;
mod layout;
pub(crate) mod meaning;
mod memory;
mod module;
mod parameters;
mod promotion;
mod properties;
mod rules;
mod syntax;
mod type_syntax;
mod types;

use irlab_ir::{OpSpec, VerifyAttribute};
use irlab_kit::declare::records::Records;
use irlab_kit::function::VerifyParameterAttribute;
use irlab_kit::prelude::*;

pub use attributes::ConstantRange;
pub use call::InlineAsm;
pub use {
    address::*, aggregate::*, arithmetic::*, atomic::*, branch::*, bundle::*, call::*, cast::*, constant::*,
    function::*, global::*, intrinsics::*, memory::*, module::*, properties::*, types::*,
};

pub const OPS: &[&[OpSpec]] = &[
    address::OPS,
    aggregate::OPS,
    arithmetic::OPS,
    atomic::OPS,
    branch::OPS,
    call::OPS,
    cast::OPS,
    constant::OPS,
    function::OPS,
    global::OPS,
    memory::OPS,
    module::OPS,
    intrinsics::OPS,
    intrinsics::math::OPS,
    intrinsics::runtime::OPS,
    intrinsics::vector::OPS,
];

pub fn dialect() -> Dialect {
    let kinds: &[fn(&Context) -> _] = &[
        ArrayType::define,
        FuncType::define,
        LabelType::define,
        MetadataType::define,
        PointerType::define,
        PpcFp128Type::define,
        StructType::define,
        TargetType::define,
        TokenType::define,
        VoidType::define,
        X86AmxType::define,
        FastMath::define,
        Overflow::define,
        ConstantRange::define,
        debug_info::Expression::define,
    ];
    let interfaces: &[&dyn std::any::Any] = &[
        &former::NAMES,
        &former::ELEMENTS,
        &Records(&[attributes::RECORDS, debug_info::RECORDS]),
        &Materialize(materialize),
        &inlining::RULES,
        &VerifyAttribute(verify_attribute),
        &VerifyParameterAttribute(parameters::verify),
    ];
    dialect_of("llvm", "The types, instructions and metadata of LLVM IR.", OPS, kinds, interfaces)
}

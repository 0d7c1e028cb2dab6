//! The intrinsics on vectors and matrices.

use super::*;

/// The most bits in a vector that is cut from or put into another.
const MAX_SLICED_BITS: i64 = 1 << 17;

families! {
    /// Combines the lanes of a vector of integers.
    IntReduction: Pure { operands: { input: IntVector } results: { res: LaneOf(input) } }
    /// Combines the lanes of a vector of floats.
    FloatReduction: Applied + WithFastMath { operands: { input: FloatVector } results: { res: LaneOf(input) } }
    /// Combines a float with the lanes of a vector, in order.
    Accumulation: WithFastMath + Pure {
        operands: { start: LaneOf(input), input: FloatVector }
        results: { res: LaneOf(input) }
    }
    /// Says the shape of a matrix that is held in a vector.
    Matrix { properties: { rows: Int32, columns: Int32 } }

    /// Its last operands are a mask and the number of active lanes. It is listed after the family
    /// that has the others.
    Predicated { operands: { mask: BoolVector, evl: Bits32 } }
    /// Computes from a vector of integers.
    OfInts: Valued + Pure { operands: { a: IntVector } }
    /// Computes from a vector of floats.
    OfFloats: Valued + Pure { operands: { a: FloatVector } }
    /// Computes from a vector of pointers.
    OfPointers: Valued + Pure { operands: { a: PointerVector } }
    /// Computes from two vectors of integers.
    OfTwoInts: OfInts { operands: { b: IntVector } }
    /// Computes from two vectors of floats.
    OfTwoFloats: OfFloats { operands: { b: FloatVector } }
    /// Computes from three vectors of floats.
    OfThreeFloats: OfTwoFloats { operands: { c: FloatVector } }
    /// Combines an integer with the lanes of a vector.
    IntoInt: Valued + Pure { operands: { start: ScalarInt, input: IntVector } }
    /// Combines a float with the lanes of a vector.
    IntoFloat: Valued + Pure { operands: { start: ScalarFloat, input: FloatVector } }
    /// Picks each lane from one of two vectors.
    Picking: Valued + Pure { operands: { cond: BoolVector, if_true: LlvmVector, if_false: LlvmVector, evl: Bits32 } }
    /// Reads from memory.
    Loading: Valued { operands: { ptr: Pointer } }
    /// Writes a vector to memory.
    Storing { operands: { value: LlvmVector, ptr: Pointer } }
    /// Has a distance in memory between its lanes.
    Strided { operands: { stride: ScalarInt } }
}

intrinsics! {
    "vscale" "The factor of scalable vectors.": Valued;
    "stepvector" "The vector 0, 1, 2, ….": Pure { results: { res: IntVector } format: "attr-dict `:` type($res)" };
    "get.active.lane.mask" "Which lanes, counted from a base, are below a bound.": Valued + Pure {
        operands: { base: ScalarInt, n: ScalarInt }
        format: "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
    };
    "vector.insert" "A copy of a vector, with a shorter one put into it.": Pure {
        operands: { whole: LlvmVector, part: LlvmVector }
        properties: { pos: Int64 }
        results: { res: SameAs(whole) }
        format: "$part `,` $whole `[` $pos `]` attr-dict `:` type($part) `into` type($res)",
        verify: |ir, op: Op| verify_slice(ir, op.operand(ir, 0), op.operand(ir, 1)),
    };
    "vector.extract" "A part of a vector.": Pure {
        operands: { whole: LlvmVector }
        properties: { pos: Int64 }
        results: { res: LlvmVector }
        format: "$whole `[` $pos `]` attr-dict `:` type($res) `from` type($whole)",
        verify: |ir, op: Op| verify_slice(ir, op.operand(ir, 0), op.result_at(ir, 0)),
    };
    "vector.interleave2" "Takes lanes from two vectors in turn.": Valued + Pure {
        operands: { a: LlvmVector, b: SameAs(a) }
        verify: verify_interleave,
    };
    "vector.deinterleave2" "The even lanes and the odd lanes of a vector.": Valued + Pure { operands: { a: LlvmVector } };

    "vector.reduce.add" "The sum of the lanes.": IntReduction;
    "vector.reduce.mul" "The product of the lanes.": IntReduction;
    "vector.reduce.and" "The bits that are set in all lanes.": IntReduction;
    "vector.reduce.or" "The bits that are set in any lane.": IntReduction;
    "vector.reduce.xor" "The bits that are set in an odd number of lanes.": IntReduction;
    "vector.reduce.smax" "The largest lane, as signed.": IntReduction + OnSigned;
    "vector.reduce.smin" "The smallest lane, as signed.": IntReduction + OnSigned;
    "vector.reduce.umax" "The largest lane, as unsigned.": IntReduction + OnUnsigned;
    "vector.reduce.umin" "The smallest lane, as unsigned.": IntReduction + OnUnsigned;
    "vector.reduce.fmax" "The largest lane that is not NaN.": FloatReduction;
    "vector.reduce.fmin" "The smallest lane that is not NaN.": FloatReduction;
    "vector.reduce.fmaximum" "The largest lane, or NaN if any is.": FloatReduction;
    "vector.reduce.fminimum" "The smallest lane, or NaN if any is.": FloatReduction;
    "vector.reduce.fadd" "The sum of a float and the lanes.": Accumulation;
    "vector.reduce.fmul" "The product of a float and the lanes.": Accumulation;

    "masked.load" "Reads the lanes that a mask picks.": Listed {
        operands: { data: Pointer, mask: BoolVector, pass_thru: Optional(LlvmVector) }
        properties: { alignment: Int32, nontemporal: Flag }
        results: { res: LlvmVector }
    };
    "masked.store" "Writes the lanes that a mask picks.": Storing {
        operands: { mask: BoolVector }
        properties: { alignment: Int32 }
        format: "$value `,` $ptr `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptr)",
    };
    "masked.gather" "Reads the lanes that a mask picks, each from its own address.": Listed {
        operands: { ptrs: PointerVector, mask: BoolVector, pass_thru: [LlvmVector] }
        properties: { alignment: Int32 }
        results: { res: LlvmVector }
        verify: |ir, op: Op| verify_addresses(ir, op.operand(ir, 0), op.result_at(ir, 0)),
    };
    "masked.scatter" "Writes the lanes that a mask picks, each to its own address.": Storing {
        operands: { ptr: PointerVector, mask: BoolVector }
        properties: { alignment: Int32 }
        format: "$value `,` $ptr `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptr)",
        verify: |ir, op: Op| verify_addresses(ir, op.operand(ir, 1), op.operand(ir, 0)),
    };
    "masked.expandload" "Reads consecutive values into the lanes that a mask picks.": Loading + WithParameterAttributes {
        operands: { mask: BoolVector, pass_thru: LlvmVector }
    };
    "masked.compressstore" "Writes the lanes that a mask picks to consecutive places.": Storing + WithParameterAttributes {
        operands: { mask: BoolVector }
    };

    "matrix.column.major.load" "Reads a matrix, column by column.": Loading + Strided + Matrix {
        properties: { is_volatile as "isVolatile": Int1 }
        results: { res: LlvmVector }
        format: "$ptr `,` `<` `stride` `=` $stride `>` attr-dict `:` type($res) `from` type($ptr) `stride` type($stride)",
    };
    "matrix.column.major.store" "Writes a matrix, column by column.": Storing + Strided + Matrix {
        properties: { is_volatile as "isVolatile": Int1 }
        format: "$value `,` $ptr `,` `<` `stride` `=` $stride `>` attr-dict `:` type($value) `to` type($ptr) `stride` type($stride)",
    };
    "matrix.multiply" "The product of two matrices." {
        operands: { lhs: LlvmVector, rhs: LlvmVector }
        properties: { lhs_rows: Int32, lhs_columns: Int32, rhs_columns: Int32 }
        results: { res: LlvmVector }
        format: "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
    };
    "matrix.transpose" "Swaps the rows and the columns of a matrix.": Matrix {
        operands: { matrix: LlvmVector }
        results: { res: LlvmVector }
        format: "$matrix attr-dict `:` type($matrix) `into` type($res)",
    };

    "vp.add" "`llvm.add` on the active lanes.": OfTwoInts + Predicated;
    "vp.sub" "`llvm.sub` on the active lanes.": OfTwoInts + Predicated;
    "vp.mul" "`llvm.mul` on the active lanes.": OfTwoInts + Predicated;
    "vp.sdiv" "`llvm.sdiv` on the active lanes.": OfTwoInts + Predicated + OnSigned;
    "vp.udiv" "`llvm.udiv` on the active lanes.": OfTwoInts + Predicated + OnUnsigned;
    "vp.srem" "`llvm.srem` on the active lanes.": OfTwoInts + Predicated + OnSigned;
    "vp.urem" "`llvm.urem` on the active lanes.": OfTwoInts + Predicated + OnUnsigned;
    "vp.ashr" "`llvm.ashr` on the active lanes.": OfTwoInts + Predicated + OnSigned;
    "vp.lshr" "`llvm.lshr` on the active lanes.": OfTwoInts + Predicated + OnUnsigned;
    "vp.shl" "`llvm.shl` on the active lanes.": OfTwoInts + Predicated;
    "vp.or" "`llvm.or` on the active lanes.": OfTwoInts + Predicated;
    "vp.and" "`llvm.and` on the active lanes.": OfTwoInts + Predicated;
    "vp.xor" "`llvm.xor` on the active lanes.": OfTwoInts + Predicated;
    "vp.smax" "`llvm.intr.smax` on the active lanes.": OfTwoInts + Predicated + OnSigned;
    "vp.smin" "`llvm.intr.smin` on the active lanes.": OfTwoInts + Predicated + OnSigned;
    "vp.umax" "`llvm.intr.umax` on the active lanes.": OfTwoInts + Predicated + OnUnsigned;
    "vp.umin" "`llvm.intr.umin` on the active lanes.": OfTwoInts + Predicated + OnUnsigned;
    "vp.fadd" "`llvm.fadd` on the active lanes.": OfTwoFloats + Predicated;
    "vp.fsub" "`llvm.fsub` on the active lanes.": OfTwoFloats + Predicated;
    "vp.fmul" "`llvm.fmul` on the active lanes.": OfTwoFloats + Predicated;
    "vp.fdiv" "`llvm.fdiv` on the active lanes.": OfTwoFloats + Predicated;
    "vp.frem" "`llvm.frem` on the active lanes.": OfTwoFloats + Predicated;
    "vp.fma" "`llvm.intr.fma` on the active lanes.": OfThreeFloats + Predicated;
    "vp.fmuladd" "`llvm.intr.fmuladd` on the active lanes.": OfThreeFloats + Predicated;
    "vp.fneg" "`llvm.fneg` on the active lanes.": OfFloats + Predicated;
    "vp.fptrunc" "`llvm.fptrunc` on the active lanes.": OfFloats + Predicated;
    "vp.fpext" "`llvm.fpext` on the active lanes.": OfFloats + Predicated;
    "vp.fptoui" "`llvm.fptoui` on the active lanes.": OfFloats + Predicated + OnUnsigned;
    "vp.fptosi" "`llvm.fptosi` on the active lanes.": OfFloats + Predicated + OnSigned;
    "vp.trunc" "`llvm.trunc` on the active lanes.": OfInts + Predicated;
    "vp.zext" "`llvm.zext` on the active lanes.": OfInts + Predicated + OnUnsigned;
    "vp.sext" "`llvm.sext` on the active lanes.": OfInts + Predicated + OnSigned;
    "vp.uitofp" "`llvm.uitofp` on the active lanes.": OfInts + Predicated + OnUnsigned;
    "vp.sitofp" "`llvm.sitofp` on the active lanes.": OfInts + Predicated + OnSigned;
    "vp.inttoptr" "`llvm.inttoptr` on the active lanes.": OfInts + Predicated;
    "vp.ptrtoint" "`llvm.ptrtoint` on the active lanes.": OfPointers + Predicated;
    "vp.reduce.add" "`llvm.intr.vector.reduce.add` on the active lanes.": IntoInt + Predicated;
    "vp.reduce.mul" "`llvm.intr.vector.reduce.mul` on the active lanes.": IntoInt + Predicated;
    "vp.reduce.and" "`llvm.intr.vector.reduce.and` on the active lanes.": IntoInt + Predicated;
    "vp.reduce.or" "`llvm.intr.vector.reduce.or` on the active lanes.": IntoInt + Predicated;
    "vp.reduce.xor" "`llvm.intr.vector.reduce.xor` on the active lanes.": IntoInt + Predicated;
    "vp.reduce.smax" "`llvm.intr.vector.reduce.smax` on the active lanes.": IntoInt + Predicated + OnSigned;
    "vp.reduce.smin" "`llvm.intr.vector.reduce.smin` on the active lanes.": IntoInt + Predicated + OnSigned;
    "vp.reduce.umax" "`llvm.intr.vector.reduce.umax` on the active lanes.": IntoInt + Predicated + OnUnsigned;
    "vp.reduce.umin" "`llvm.intr.vector.reduce.umin` on the active lanes.": IntoInt + Predicated + OnUnsigned;
    "vp.reduce.fadd" "`llvm.intr.vector.reduce.fadd` on the active lanes.": IntoFloat + Predicated;
    "vp.reduce.fmul" "`llvm.intr.vector.reduce.fmul` on the active lanes.": IntoFloat + Predicated;
    "vp.reduce.fmax" "`llvm.intr.vector.reduce.fmax` on the active lanes.": IntoFloat + Predicated;
    "vp.reduce.fmin" "`llvm.intr.vector.reduce.fmin` on the active lanes.": IntoFloat + Predicated;
    "vp.load" "`llvm.load` on the active lanes.": Loading + Predicated;
    "vp.store" "`llvm.store` on the active lanes.": Storing + Predicated;
    "vp.select" "`llvm.select` on the active lanes.": Picking;
    "vp.merge" "`llvm.select` on the active lanes, and the second vector on the others.": Picking;
    "experimental.vp.strided.load" "Reads the active lanes, a stride apart.": Loading + Strided + Predicated;
    "experimental.vp.strided.store" "Writes the active lanes, a stride apart.": Storing + Strided + Predicated;
}

fn verify_slice(ir: &Ir, whole: Value, part: Value) -> Result {
    let whole = whole.ty(ir);
    let part = part.ty(ir);
    for ty in [whole, part] {
        let width = scalar_of(ir, ty).scalar_width(ir).unwrap_or(64);
        let bits = length_of(ir, ty).map_or(0, |(length, _)| length.saturating_mul(width.into()));
        ensure!(bits <= MAX_SLICED_BITS, "takes vectors of at most 2^17 bits, unlike {}", ty);
    }
    ensure!(
        is_scalable(ir, whole) || !is_scalable(ir, part),
        "cannot have a scalable part of a fixed-length vector"
    );
    Ok(())
}

fn verify_interleave(ir: &Ir, op: Op) -> Result {
    let half = op.operand(ir, 0).ty(ir);
    let result = op.result_at(ir, 0).ty(ir);
    let doubled = length_of(ir, half).map(|(length, scalable)| (length.saturating_mul(2), scalable));
    let fits = length_of(ir, result) == doubled && vector_element(ir, result) == vector_element(ir, half);
    ensure!(fits, "must give twice as many elements as {} has, but gives {}", half, result);
    Ok(())
}

fn verify_addresses(ir: &Ir, pointers: Value, data: Value) -> Result {
    let pointers = pointers.ty(ir);
    let data = data.ty(ir);
    ensure!(
        length_of(ir, pointers) == length_of(ir, data),
        "needs a pointer for each lane of {}, but has {}",
        data,
        pointers
    );
    Ok(())
}

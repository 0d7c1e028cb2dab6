//! The ops that end a block, but for calls and returns.

use irlab_base::cf::Target;
use irlab_ir::OPERAND_SIZES;
use irlab_kit::prelude::*;

use super::rules::*;
use super::syntax::{parse_target, print_target};
use super::{Lazy, LoopAnnotation, integers};

property_kinds! {
    /// dense integer elements
    CaseNumbers -> &'c DenseElementsAttr = |cx, attr| attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ints(cx).is_some());
}

families! {
    /// May say how likely each successor is.
    Weighted { properties: { branch_weights: Optional(I32Array) } verify: verify_weights }
}

ops! {
    /// Goes to a block.
    Br = "llvm.br": Pure + Terminator {
        operands: { values: [Compatible] }
        successors: { dest: Receives(values) }
        properties: { loop_annotation: Optional(LoopAnnotation) }
        format: "$dest (`(` $values^ `:` type($values) `)`)? attr-dict",
    }

    /// Goes to one of two blocks, by a condition.
    CondBr = "llvm.cond_br": Weighted + Pure + Terminator {
        operands: { condition: Bool, true_values: [Compatible], false_values: [Compatible] }
        successors: { true_dest: Receives(true_values), false_dest: Receives(false_values) }
        properties: { loop_annotation: Optional(LoopAnnotation) }
        format: "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
                 $true_dest (`(` $true_values^ `:` type($true_values) `)`)? `,` \
                 $false_dest (`(` $false_values^ `:` type($false_values) `)`)? attr-dict",
    }

    /// Goes to the block of the case that equals an integer, or else to the default.
    Switch = "llvm.switch": Weighted + Pure + Terminator {
        operands: { value: ScalarInt, default_values: [Any], case_operands: [Any] }
        successors: { default_dest: Receives(default_values), case_dests: [ReceivesShare(case_operands, case_operand_segments)] }
        properties: { case_values: Optional(CaseNumbers), case_operand_segments: I32Array }
        syntax: (parse_switch, print_switch),
        verify: verify_switch,
    }

    /// Goes to the block whose address it is given, which is one of those listed.
    IndirectBr = "llvm.indirectbr": Pure + Terminator {
        operands: { addr: Pointer, values: [Any] }
        successors: { dests: [ReceivesShare(values, indbr_operand_segments)] }
        properties: { indbr_operand_segments: I32Array }
        syntax: (parse_indirect, print_indirect),
    }

    /// Goes on unwinding, with the exception that a landing pad caught.
    Resume = "llvm.resume": Terminator {
        operands: { value: Compatible }
        format: "$value attr-dict `:` type($value)",
    }

    /// Ends a block that is never reached.
    Unreachable = "llvm.unreachable": Terminator { format: "attr-dict" }
}

fn verify_weights(ir: &Ir, branch: Op) -> Result {
    let weights = branch.attribute(ir, "branch_weights").and_then(|weights| I32Array::decode(ir, weights));
    let weights = weights.unwrap_or_default();
    let wanted = branch.successors(ir).len();
    if !weights.is_empty() {
        ensure!(
            weights.len() == wanted,
            "has {}, but {}",
            count(wanted, "successor"),
            count(weights.len(), "branch weight")
        );
        ensure!(weights.iter().any(|&weight| weight != 0), "branch weights cannot all be zero");
    }
    Ok(())
}

/// The successors from `first` on, among which `values` are shared out.
fn targets(ir: &Ir, branch: Op, first: usize, values: List<Value>, sizes: List<i64>) -> Vec<Target> {
    let mut values = values.into_iter();
    let target = |(&block, size)| Target { block, values: values.by_ref().take(size as usize).collect() };
    branch.successors(ir)[first..].iter().zip(sizes).map(target).collect()
}

fn case_values(cx: &Context, element: Type, values: Vec<Int>) -> Attr {
    let shape = List::from_slice(&[values.len() as i64]);
    let scalable = List::from_slice(&[false]);
    DenseElementsAttr::from_ints(cx, VectorType { shape, scalable, element }.intern(cx), values).intern(cx)
}

impl Switch {
    pub fn new(ir: &Ir, value: Value, default: &Target, cases: &[(Int, Target)]) -> Draft<Self> {
        let mut draft = Self::of([value]).default_values(&default.values).successors(&[default.block]);
        let mut numbers = Vec::new();
        let mut passed = Vec::new();
        let mut sizes = Vec::new();
        let ty = value.ty(ir);
        for (number, Target { block, values }) in cases {
            draft = draft.successors(&[*block]);
            numbers.push(number.clone());
            passed.extend_from_slice(values);
            sizes.push(values.len() as i64);
        }
        if !cases.is_empty() {
            draft = draft.case_values(Lazy(move |cx: &Context| case_values(cx, ty, numbers)));
        }
        draft.case_operands(&passed).case_operand_segments(integers(32, &sizes))
    }

    pub fn cases(self, ir: &Ir) -> Vec<(Int, Target)> {
        let numbers = self.case_values(ir).and_then(|dense| dense.ints(ir)).into_iter().flatten().cycle();
        numbers
            .zip(targets(ir, self.op(), 1, self.case_operands(ir), self.case_operand_segments(ir)))
            .collect()
    }
}

/// `%x : i32, ^default [1: ^a, 2: ^b(%y : i32)]`
fn parse_switch(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let value = p.operand()?;
    p.expect(":")?;
    let span = p.span();
    let ty = p.ty()?;
    let Some(width) = ty.signless_width(cx) else {
        bail!(at span, "a switch needs a signless integer, not {}", ty)
    };
    p.expect(",")?;
    let passed = parse_target(p, state)?;
    let mut numbers = Vec::new();
    let mut sizes = Vec::new();
    p.each_in("[", "]", |p| {
        numbers.push(super::attributes::read_int(p, width)?);
        p.expect(":")?;
        sizes.push(parse_target(p, state)?);
        Ok(())
    })?;
    state.operands.insert(0, p.resolve(value, ty)?);
    if !numbers.is_empty() {
        state.set(cx, "case_values", case_values(cx, ty, numbers));
    }
    state.set(cx, OPERAND_SIZES, cx.int_array(32, [1, passed, sizes.iter().sum()]));
    state.set(cx, "case_operand_segments", cx.int_array(32, sizes));
    p.attr_dict(state)
}

fn print_switch(p: &mut Printer, ir: &Ir, switch: Switch) {
    let value = switch.value(ir);
    print_target(
        p.put(" ").put(value).put(" : ").put(value.ty(ir)).put(", "),
        ir,
        &Target::of(ir, switch.op(), 0),
    );
    p.put(" [");
    for (index, (number, target)) in switch.cases(ir).iter().enumerate() {
        super::attributes::write_int(p.put(if index == 0 { "" } else { "," }).newline().put("  "), number);
        print_target(p.put(": "), ir, target);
    }
    p.newline().put("]").attr_dict(switch.op(), &["case_values", "case_operand_segments"]);
}

fn verify_switch(ir: &Ir, switch: Switch) -> Result {
    let ty = switch.value(ir).ty(ir);
    let blocks = switch.successors(ir).len() - 1;
    let numbers = switch.case_values(ir).map(|numbers| numbers.ty);
    let given = numbers.and_then(|numbers| numbers.element_count(ir)).unwrap_or(0);
    ensure!(
        given == blocks as i64,
        "has {}, but case values for {}",
        count(blocks, "case destination"),
        given
    );
    let element = numbers.map_or(ty, |numbers| numbers.element_or_self(ir));
    ensure!(element == ty, "switches on {}, but its case values are {}", ty, element);
    Ok(())
}

/// `%address : !llvm.ptr, [^a, ^b(%x : i32)]`
fn parse_indirect(p: &mut Parser, state: &mut OpState) -> Result {
    let address = p.operand()?;
    let mut sizes = Vec::new();
    p.expect(":")?;
    let ty = if p.eat("<") {
        let space = irlab_kit::declare::records::read_unsigned(p, 32)?;
        p.expect(">")?;
        super::pointer_type(p.cx, space as u32)
    } else {
        p.ty()?
    };
    state.operands.push(p.resolve(address, ty)?);
    p.expect(",")?;
    p.each_in("[", "]", |p| {
        sizes.push(parse_target(p, state)?);
        Ok(())
    })?;
    state.set(p.cx, "indbr_operand_segments", p.cx.int_array(32, sizes));
    p.attr_dict(state)
}

fn print_indirect(p: &mut Printer, ir: &Ir, branch: IndirectBr) {
    let ty = branch.addr(ir).ty(ir);
    p.put(" ").put(branch.addr(ir)).put(" : ");
    match ty.get(ir) {
        Some(&super::PointerType { address_space: space @ 1.. }) => {
            p.put("<").put(i64::from(space)).put(">, [")
        }
        _ => p.put(ty).put(", ["),
    };
    let targets = targets(ir, branch.op(), 0, branch.values(ir), branch.indbr_operand_segments(ir));
    for (index, target) in targets.iter().enumerate() {
        print_target(p.put(if index == 0 { "" } else { "," }).newline(), ir, target);
    }
    if !targets.is_empty() {
        p.newline();
    }
    p.put("]").attr_dict(branch.op(), &["indbr_operand_segments"]);
}

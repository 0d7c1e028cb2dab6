//! The branch that goes one of many ways.

use irlab_ir::OPERAND_SIZES;
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;

use super::Target;

property_kinds! {
    /// dense integer elements
    CaseValues -> &'c DenseElementsAttr = |cx, attr| attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ints(cx).is_some());
}

ops! {
    /// Goes to the block of the case that equals an integer, or else to the default.
    Switch = "cf.switch": Pure + Terminator {
        operands: { flag: AnyInt, default_values: [Any], case_operands: [Any] }
        successors: { default_dest: Receives(default_values), case_dests: [ReceivesShare(case_operands, case_operand_segments)] }
        properties: { case_values: Optional(CaseValues), case_operand_segments: I32Array }
        syntax: (parse, print),
        verify: verify,
        implements: SuccessorForOperands(|f, op| {
            let flag = f.int(op.operand(f, 0))?;
            Some(op.cast::<Switch>(f)?.cases(f).iter().position(|case| case.0 == flag).map_or(0, |case| case + 1))
        }),
    }
}

type Case = (Int, Target);

impl Switch {
    pub fn new(cx: &Ir, flag: Value, default: &Target, cases: &[Case]) -> Draft<Self> {
        let passed: List<Value> = cases.iter().flat_map(|(_, target)| target.values.clone()).collect();
        let blocks: List<Block> = std::iter::once(default)
            .chain(cases.iter().map(|(_, target)| target))
            .map(|to| to.block)
            .collect();
        let draft =
            Self::of([flag]).default_values(&default.values).case_operands(&passed).successors(&blocks);
        case_properties(cx, flag.ty(cx), cases).fold(draft, |draft, (name, value)| draft.with(name, value))
    }

    pub fn default(self, ir: &Ir) -> Target {
        Target::of(ir, self.op(), 0)
    }

    pub fn cases(self, ir: &Ir) -> Vec<Case> {
        let values = self.case_values(ir).and_then(|dense| dense.ints(ir)).into_iter().flatten().cycle();
        let mut passed = self.case_operands(ir).into_iter();
        let targets = self.case_dests(ir).into_iter().zip(self.case_operand_segments(ir));
        let target = |(block, size): (Block, i64)| Target {
            block,
            values: passed.by_ref().take(size as usize).collect(),
        };
        values.zip(targets.map(target)).collect()
    }

    /// Where it goes for this value.
    fn target(self, ir: &Ir, flag: &Int) -> Target {
        self.cases(ir)
            .into_iter()
            .find(|(value, _)| value == flag)
            .map_or_else(|| self.default(ir), |(_, target)| target)
    }

    /// Replaces it by a switch with only the cases that `keep` accepts.
    fn retain(self, rw: &mut Rewriter, keep: impl Fn(&Case) -> bool, otherwise: &'static str) -> Matched {
        let mut cases = self.cases(rw);
        require(!cases.iter().all(&keep), otherwise)?;
        cases.retain(keep);
        rw.replace_with(self, Switch::new(rw, self.flag(rw), &self.default(rw), &cases))
    }

    /// The switch on the same value that is the only way into this one's block, and by which successor.
    fn earlier(self, ir: &Ir) -> Matched<(Switch, usize)> {
        let entry = self
            .block(ir)
            .and_then(|block| block.only_use(ir))
            .or_miss("its block is not entered in just one way")?;
        let earlier = entry
            .op
            .cast::<Switch>(ir)
            .filter(|earlier| earlier.flag(ir) == self.flag(ir) && *earlier != self);
        Ok((earlier.or_miss("its block is not entered by a switch on the same value")?, entry.index))
    }
}

fn case_properties(
    cx: &Context,
    element: Type,
    cases: &[Case],
) -> impl Iterator<Item = (&'static str, Attr)> + use<> {
    let values = (!cases.is_empty()).then(|| {
        let ty = VectorType {
            shape: List::from_slice(&[cases.len() as i64]),
            scalable: List::from_slice(&[false]),
            element,
        };
        DenseElementsAttr::from_ints(cx, ty.intern(cx), cases.iter().map(|(value, _)| value.clone()))
            .intern(cx)
    });
    let sizes = cx.int_array(32, cases.iter().map(|(_, target)| target.values.len() as i64));
    values.map(|values| ("case_values", values)).into_iter().chain([("case_operand_segments", sizes)])
}

/// `%flag : i32, [default: ^a(%x : i32), 42: ^b]`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let flag = p.operand()?;
    p.expect(":")?;
    let span = p.span();
    let ty = p.ty()?;
    ensure!(ty.is::<IntegerType>(cx), at span, "a switch needs an integer, not {}", ty);
    [",", "[", "default"].into_iter().try_for_each(|text| p.expect(text))?;
    let default = parse_target(p)?;
    let mut cases = Vec::new();
    while p.eat(",") {
        let span = p.span();
        if !p.at_attr() {
            return Err(p.unexpected(message!("an integer value for the case")));
        }
        let value = p.attr_of_type(ty)?;
        let Some(value) = value.int(cx).filter(|_| value.ty(cx) == Some(ty)) else {
            bail!(at span, "expected an integer of type {}", ty)
        };
        cases.push((value.clone(), parse_target(p)?));
    }
    p.expect("]")?;
    state.operands.push(p.resolve(flag, ty)?);
    for target in std::iter::once(&default).chain(cases.iter().map(|(_, target)| target)) {
        state.operands.extend_from_slice(&target.values);
        state.successors.push(target.block);
    }
    let sizes = [1, default.values.len(), state.operands.len() - 1 - default.values.len()];
    state.set(cx, OPERAND_SIZES, cx.int_array(32, sizes.map(|size| size as i64)));
    for (name, value) in case_properties(cx, ty, &cases) {
        state.set(cx, name, value);
    }
    p.attr_dict(state)
}

fn parse_target(p: &mut Parser) -> Result<Target> {
    p.expect(":")?;
    let mut target = Target { block: p.successor()?, values: List::new() };
    if p.eat("(") {
        let operands = p.operands()?;
        p.expect(":")?;
        let types = p.separated(|p| p.ty())?;
        p.resolve_all(&operands, &types, &mut target.values)?;
        p.expect(")")?;
    }
    Ok(target)
}

fn print(p: &mut Printer, ir: &Ir, switch: Switch) {
    let print_target = |p: &mut Printer, Target { block, values }| {
        p.put(": ").put(block);
        if !values.is_empty() {
            p.put("(").put(&values[..]).put(" : ").put(ir.types(&values)).put(")");
        }
    };
    let ty = switch.flag(ir).ty(ir);
    p.put(" ").put(switch.flag(ir)).put(" : ").put(ty).put(", [").newline().put("  default");
    print_target(p, switch.default(ir));
    // mlir-opt prints signless values as unsigned, but from 64 bits on could not read them back.
    let reading = if ty.signless_width(ir).is_some_and(|width| width < 64) {
        Reading::Unsigned
    } else {
        ty.reading(ir)
    };
    for (value, target) in switch.cases(ir) {
        let mut text = String::new();
        value.write(reading, &mut text);
        p.put(",").newline().put("  ").put(&*text);
        print_target(p, target);
    }
    if switch.case_values(ir).is_some() {
        p.newline();
    }
    p.put("]").attr_dict(switch.op(), &["case_values", "case_operand_segments"]);
}

fn verify(ir: &Ir, switch: Switch) -> Result {
    let flag = switch.flag(ir).ty(ir);
    let values = switch.case_values(ir);
    let element = values.map_or(flag, |values| values.ty.element_or_self(ir));
    ensure!(element == flag, "has a flag of type {}, but case values of type {}", flag, element);
    let given = values.and_then(|values| values.ty.element_count(ir)).unwrap_or(0);
    let blocks = switch.case_dests(ir).len();
    ensure!(
        given == blocks as i64,
        "has {}, but case values for {}",
        count(blocks, "case destination"),
        given
    );
    Ok(())
}

patterns!(
    /// A switch with only a default  =>  br to that
    fn take_only_default(rw: &mut Rewriter, switch: Switch) -> Matched {
        require(switch.successors(rw).len() == 1, "it has cases")?;
        rw.replace_with(switch, switch.default(rw).jump())
    }

    /// A case that does what the default does  =>  nothing
    fn drop_default_cases(rw: &mut Rewriter, switch: Switch) -> Matched {
        let default = switch.default(rw);
        switch.retain(rw, |(_, target)| *target != default, "each case differs from the default")
    }

    /// A switch on a constant  =>  br to its case
    fn take_constant_case(rw: &mut Rewriter, switch: Switch) -> Matched {
        let flag = rw.int(switch.flag(rw)).or_miss("the flag is not a constant")?;
        rw.replace_with(switch, switch.target(rw, &flag).jump())
    }

    /// A switch on x, reached only by one case of another on x  =>  br to that case
    fn repeat_earlier_case(rw: &mut Rewriter, switch: Switch) -> Matched {
        let (earlier, successor) = switch.earlier(rw)?;
        let case = successor.checked_sub(1).or_miss("its block is the default of the earlier switch")?;
        rw.replace_with(switch, switch.target(rw, &earlier.cases(rw)[case].0).jump())
    }

    /// A switch on x, reached only by the default of another on x  =>  one without that one's cases
    fn drop_earlier_cases(rw: &mut Rewriter, switch: Switch) -> Matched {
        let (earlier, successor) = switch.earlier(rw)?;
        require(successor == 0, "its block is not the default of the earlier switch")?;
        let taken: rustc_hash::FxHashSet<Int> =
            earlier.cases(rw).into_iter().map(|(value, _)| value).collect();
        switch.retain(rw, |(value, _)| !taken.contains(value), "the earlier switch has none of its cases")
    }
);

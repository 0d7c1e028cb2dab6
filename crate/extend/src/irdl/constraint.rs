//! Constraint variables. Each stands for one type or attribute throughout a definition.

use irlab_ir::{Element, Kind, Message, Sort};
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::{element, full_name};
use crate::dialects::irdl::{self, AllOf, AnyOf, Anything, Base, Definition, Is, Parametric, TypeOp};

const MAX_DEPTH: usize = 64;
/// How many constraints one variable may come to when those it shares are written out.
const MAX_SIZE: usize = 10_000;

/// The builtin kinds. Where MLIR has another name, that follows the `=`.
const BUILTIN: &str = "!integer !index !none !complex !tuple !function !opaque !vector !tensor !unranked_tensor \
    !memref !unranked_memref #unit #integer #float #string #type #array #dictionary #symbol_ref #dense_array \
    #integer_set #distinct #opaque #affine_map #strided_layout #dense_elements=dense_int_or_fp_elements \
    #dense_strings=dense_string_elements #sparse_elements #dense_resource=dense_resource_elements \
    #unknown_loc #file_line_range #name_loc #call_site_loc #fused_loc";

/// The attribute of a constraint that is checked anew at each use, and so ties no two types together.
const INDEPENDENT: &str = "irlab.independent";

pub type Variable = usize;

enum Constraint {
    Any,
    Is(Attr),
    Base(Sort, String),
    Parametric(Kind, List<Variable>),
    AnyOf(List<Variable>),
    AllOf(List<Variable>),
}

/// The variables of one definition, each after those that it names.
#[derive(Default)]
pub struct Constraints {
    all: Vec<Constraint>,
    by_value: FxHashMap<Value, Variable>,
    /// For each, whether it is [`INDEPENDENT`].
    independent: Vec<bool>,
}

impl Constraints {
    pub fn read(ir: &Ir, definition: Definition, symbols: &mut Symbols) -> Result<Self> {
        let mut constraints = Self::default();
        let mut extents = Vec::<(usize, usize)>::new();
        for op in definition.body(ir).ops(ir).filter(|op| op.count(ir, irlab_ir::Role::Result) == 1) {
            let place = |error: Error| error.at(op.span(ir));
            let parts = constraints.variables(op.operand_slice(ir)).map_err(place)?;
            let Some(constraint) = Constraint::read(ir, op, parts.clone(), symbols).map_err(place)? else {
                continue;
            };
            let grow = |(depth, size): (usize, usize), &part: &Variable| {
                (depth.max(extents[part].0 + 1), size.saturating_add(extents[part].1))
            };
            let (depth, size) = parts.iter().fold((1, 1), grow);
            ensure!(depth <= MAX_DEPTH, at op.span(ir), "constraints nest at most {} deep", MAX_DEPTH);
            ensure!(size <= MAX_SIZE, at op.span(ir), "a constraint may have at most {} parts", MAX_SIZE);
            extents.push((depth, size));
            constraints.by_value.insert(op.result_at(ir, 0), constraints.all.len());
            constraints.all.push(constraint);
            constraints.independent.push(op.attribute(ir, INDEPENDENT).is_some());
        }
        Ok(constraints)
    }

    pub fn variables(&self, values: &[Value]) -> Result<List<Variable>> {
        let variable = |value| self.by_value.get(value).copied();
        let variables: Option<_> = values.iter().map(variable).collect();
        variables.ok_or_else(|| error!("a constraint must be an `irdl` op of the same definition"))
    }

    pub fn is_independent(&self, variable: Variable) -> bool {
        self.independent[variable]
    }

    /// Whether `wanted` has only one possible value once those of `given` are known.
    pub fn follows(&self, wanted: Variable, given: impl Iterator<Item = Variable>) -> bool {
        let mut known = vec![false; self.all.len()];
        for variable in given.filter(|&variable| !self.independent[variable]) {
            known[variable] = true;
        }
        for (variable, constraint) in self.all.iter().enumerate().rev() {
            if let (true, Constraint::Parametric(_, parts) | Constraint::AllOf(parts)) =
                (known[variable], constraint)
            {
                for &part in parts.iter() {
                    known[part] |= !self.independent[part];
                }
            }
        }
        for (variable, constraint) in self.all.iter().enumerate() {
            known[variable] |= match constraint {
                Constraint::Is(_) => true,
                Constraint::Parametric(_, parts) => parts.iter().all(|&part| known[part]),
                Constraint::AllOf(parts) => parts.iter().any(|&part| known[part]),
                _ => false,
            };
        }
        known[wanted]
    }
}

impl Constraint {
    /// `None` for an op that is not a constraint on a type or an attribute.
    fn read(ir: &Ir, op: Op, parts: List<Variable>, symbols: &mut Symbols) -> Result<Option<Self>> {
        let mut definition =
            |name| irdl::referenced(ir, op, name, symbols).map(<Definition as irlab_ir::View>::wrap);
        let constraint = if op.is::<Anything>(ir) {
            Self::Any
        } else if op.is::<AnyOf>(ir) {
            Self::AnyOf(parts)
        } else if op.is::<AllOf>(ir) {
            Self::AllOf(parts)
        } else if let Some(is) = op.cast::<Is>(ir) {
            Self::Is(is.expected(ir))
        } else if let Some(parametric) = op.cast::<Parametric>(ir) {
            let base = definition(parametric.base_type(ir))?;
            let wanted = base.child::<irdl::Parameters>(ir).map_or(0, |list| list.args(ir).len());
            let name = full_name(ir, base.op());
            let has = count(wanted, "parameter");
            ensure!(parts.len() == wanted, "`{}` has {}, not {}", name, has, parts.len());
            Self::Parametric(element::kind(ir, base)?, parts)
        } else if let Some(base) = op.cast::<Base>(ir) {
            match base.base_ref(ir).map(definition).transpose()? {
                Some(base) => {
                    let sort = if base.is::<TypeOp>(ir) { Sort::Type } else { Sort::Attr };
                    Self::Base(sort, full_name(ir, base.op()))
                }
                None => Self::named(ir, &base.base_name(ir).map(|name| name.text(ir)).unwrap_or_default())?,
            }
        } else if op.is::<irdl::CPred>(ir) {
            bail!("`irdl.c_pred` holds C++, which cannot run without a build")
        } else {
            return Ok(None);
        };
        Ok(Some(constraint))
    }

    /// The constraint for a name such as `!builtin.integer`.
    fn named(cx: &Context, written: &str) -> Result<Self> {
        let (sigil, name) = written.split_at(1);
        let sort = if sigil == "!" { Sort::Type } else { Sort::Attr };
        if let Some(short) = name.strip_prefix("builtin.") {
            let mut kinds = BUILTIN.split(' ').filter_map(|kind| kind.strip_prefix(sigil));
            if let Some(kind) = kinds.find(|kind| kind.split('=').next_back() == Some(short)) {
                return Ok(Self::Base(sort, ["builtin.", kind.split('=').next().unwrap_or(kind)].concat()));
            }
            // In MLIR each float type is a kind of its own.
            let ty = Reader::new(cx, cx.add_file(written, short, (1, 1)), short, false).ty();
            if let (Sort::Type, Some(value)) = (sort, ty.ok().filter(|ty| ty.is::<FloatType>(cx))) {
                return Ok(Self::Is(TypeAttr { value }.intern(cx)));
            }
        } else if cx.kind(sort, name).is_some() {
            return Ok(Self::Base(sort, name.into()));
        }
        bail!("there is no kind of type or attribute named `{}`", written)
    }
}

/// What the variables stand for in one op, type or attribute. A type is held as a type attribute.
pub struct Assignment<'a> {
    cx: &'a Context,
    constraints: &'a [Constraint],
    independent: &'a [bool],
    values: Vec<Option<Attr>>,
    /// The variables that have a value, in order, so that a failed attempt can be undone.
    trail: Vec<Variable>,
}

impl<'a> Assignment<'a> {
    pub fn new(cx: &'a Context, constraints: &'a Constraints) -> Self {
        Self {
            cx,
            constraints: &constraints.all,
            independent: &constraints.independent,
            values: vec![None; constraints.all.len()],
            trail: Vec::new(),
        }
    }

    /// Assigns a variable, or says what `what` must be.
    pub fn require(&mut self, what: impl FnOnce() -> Message, variable: Variable, attr: Attr) -> Result {
        ensure!(
            self.assign(variable, attr),
            "{} must be {}, but is {}",
            what(),
            self.describe(variable, 0),
            attr
        );
        Ok(())
    }

    /// Assigns a variable and its parts if their constraints allow it, and else changes nothing.
    pub fn assign(&mut self, variable: Variable, attr: Attr) -> bool {
        if let Some(earlier) = self.values[variable] {
            return earlier == attr;
        }
        let cx = self.cx;
        let mark = self.trail.len();
        let element = attr.get::<TypeAttr>(cx).map_or(Element::Attr(attr), |ty| ty.value.into());
        let fits = match &self.constraints[variable] {
            Constraint::Any => true,
            Constraint::Is(expected) => *expected == attr,
            Constraint::Base(sort, name) => {
                [element, attr.into()].iter().any(|it| it.def(cx).sort == *sort && it.def(cx).name == *name)
            }
            Constraint::Parametric(kind, parts) => element::parameters(cx, element, *kind)
                .is_some_and(|given| parts.iter().zip(given).all(|(&part, &attr)| self.assign(part, attr))),
            Constraint::AnyOf(parts) => parts.iter().any(|&part| self.assign(part, attr)),
            Constraint::AllOf(parts) => parts.iter().all(|&part| self.assign(part, attr)),
        };
        if fits && !self.independent[variable] {
            self.values[variable] = Some(attr);
            self.trail.push(variable);
        } else {
            for undone in self.trail.drain(mark..) {
                self.values[undone] = None;
            }
        }
        fits
    }

    /// The only value that a variable can still have.
    pub fn value(&self, variable: Variable) -> Option<Attr> {
        self.values[variable].or_else(|| match &self.constraints[variable] {
            Constraint::Is(expected) => Some(*expected),
            Constraint::Parametric(kind, parts) => {
                let parameters = parts.iter().map(|&part| self.value(part)).collect::<Option<_>>()?;
                match element::instance(self.cx, *kind, parameters).ok()? {
                    Element::Type(value) => Some(TypeAttr { value }.intern(self.cx)),
                    Element::Attr(attr) => Some(attr),
                }
            }
            Constraint::AllOf(parts) => parts.iter().find_map(|&part| self.value(part)),
            _ => None,
        })
    }

    fn describe(&self, variable: Variable, depth: usize) -> Message {
        let joined = |parts: &[Variable], word: &str| {
            let mut described = parts.iter().take(8).map(|&part| self.describe(part, depth + 1));
            let first = described.next().unwrap_or(message!("nothing"));
            let all = described.fold(first, |all, next| message!("{} {} {}", all, word, next));
            if parts.len() > 8 { message!("{} {} …", all, word) } else { all }
        };
        let kind = |sort, name: &str| message!("a `{}{}`", if sort == Sort::Type { "!" } else { "#" }, name);
        match &self.constraints[variable] {
            _ if let Some(value) = self.value(variable) => message!("{}", value),
            _ if depth > 2 => message!("…"),
            Constraint::Base(sort, name) => kind(*sort, name),
            Constraint::Parametric(base, parts) => {
                let def = base.def(self.cx);
                message!("{} of {}", kind(def.sort, &def.name), joined(parts, "and"))
            }
            Constraint::AnyOf(parts) => joined(parts, "or"),
            Constraint::AllOf(parts) => joined(parts, "and"),
            Constraint::Any | Constraint::Is(_) => message!("anything"),
        }
    }
}

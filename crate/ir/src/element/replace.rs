//! Replaces types and attributes wherever they occur, in recursive types too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Attr, Builder, Context, Element, Op, Recursive, Result, Type, Value, ensure, error};

/// What a [`Replacer`] does with one type or attribute.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Replacement {
    /// Look for what to replace inside it.
    Descend,
    /// Put this in its place, as it is. To leave something alone, name it here.
    With(Element),
}

type Rule<'a> = dyn FnMut(&Context, Element) -> Result<Replacement> + 'a;

/// Applies a rule to each type and attribute once, and rebuilds those around the ones that change,
/// through their checked constructors. So what was shared stays shared, and what was distinct stays so.
pub struct Replacer<'a> {
    rule: Box<Rule<'a>>,
    done: FxHashMap<Element, Element>,
}

/// The elements that one call meets for the first time.
#[derive(Default)]
struct Survey {
    /// Those that the rule left to be looked into.
    entered: FxHashSet<Element>,
    /// For each, those that hold it, and whether as their body.
    holders: FxHashMap<Element, Vec<(Element, bool)>>,
    /// Those that become something else.
    changed: Vec<Element>,
}

impl<'a> Replacer<'a> {
    pub fn new(rule: impl FnMut(&Context, Element) -> Result<Replacement> + 'a) -> Self {
        Self { rule: Box::new(rule), done: FxHashMap::default() }
    }

    pub fn ty(&mut self, builder: &mut Builder, ty: Type) -> Result<Type> {
        self.element(builder, ty.into()).map(|new| new.as_type().unwrap_or(ty))
    }

    pub fn attr(&mut self, builder: &mut Builder, attr: Attr) -> Result<Attr> {
        self.element(builder, attr.into()).map(|new| new.as_attr().unwrap_or(attr))
    }

    /// Replaces in the types, attributes and locations of an op and of all inside it. On an error,
    /// which stands at the op that has it, nothing is changed.
    pub fn op(&mut self, builder: &mut Builder, root: Op) -> Result {
        let ops: Vec<Op> = root.pre_order(builder).collect();
        let replaced = builder.transaction("replace", |builder| {
            ops.into_iter()
                .try_for_each(|op| self.in_op(builder, op).map_err(|error| error.at(op.span(builder))))
        });
        replaced.inspect_err(|_| self.done.clear())
    }

    fn in_op(&mut self, b: &mut Builder, op: Op) -> Result {
        let blocks = op.regions(b).iter().flat_map(|region| region.blocks(b));
        let arguments: Vec<Value> = blocks.flat_map(|block| block.arguments(b)).collect();
        for value in op.results(b).chain(arguments.iter().copied()) {
            let ty = self.ty(b, value.ty(b))?;
            b.set_type(value, ty);
        }
        for argument in arguments {
            let loc = self.loc(b, argument.loc(b))?;
            b.set_argument_loc(argument, loc);
        }
        for index in 0..op.properties(b).len() {
            let value = op.properties(b)[index].map(|value| self.attr(b, value)).transpose()?;
            b.set_property(op, index, value);
        }
        let dictionary = op.dictionary(b).map(|dictionary| self.attr(b, dictionary)).transpose()?;
        ensure!(
            dictionary.is_none_or(|attr| attr.is::<crate::builtin::DictionaryAttr>(b)),
            "an op's attributes must stay a dictionary"
        );
        b.set_dictionary(op, dictionary);
        let loc = self.loc(b, op.loc(b))?;
        b.set_loc(op, loc);
        Ok(())
    }

    fn loc(&mut self, builder: &mut Builder, loc: crate::Loc) -> Result<crate::Loc> {
        let old = loc.attribute(builder);
        let new = self.attr(builder, old)?;
        ensure!(new.is_location(builder), "a location cannot be replaced by {}", new);
        Ok(if new == old { loc } else { loc.with_attribute(new) })
    }

    fn element(&mut self, builder: &mut Builder, root: Element) -> Result<Element> {
        if !self.done.contains_key(&root) {
            let survey = self.survey(builder, root);
            let rebuilt = survey
                .and_then(|survey| builder.transaction("replace", |builder| self.rebuild(builder, survey)));
            rebuilt.inspect_err(|_| self.done.clear())?;
        }
        Ok(self.get(root))
    }

    fn get(&self, element: Element) -> Element {
        self.done.get(&element).copied().unwrap_or(element)
    }

    fn survey(&mut self, cx: &Context, root: Element) -> Result<Survey> {
        let mut survey = Survey::default();
        let mut pending = vec![root];
        while let Some(element) = pending.pop() {
            let outcome = match self.done.get(&element) {
                Some(&known) => Replacement::With(known),
                None => (self.rule)(cx, element)?,
            };
            if let Replacement::With(new) = outcome {
                ensure!(
                    new.as_type().is_some() == element.as_type().is_some(),
                    "a type and an attribute cannot replace each other"
                );
                self.done.insert(element, new);
                if new != element {
                    survey.changed.push(element);
                }
                continue;
            }
            self.done.insert(element, element);
            survey.entered.insert(element);
            let mut hold = |inner, is_body| {
                survey.holders.entry(inner).or_default().push((element, is_body));
                pending.push(inner);
            };
            element.each_element(cx, &mut |inner| hold(inner, false));
            if let Some(body) = element.as_type().and_then(|ty| ty.body(cx)) {
                hold(body.into(), true);
            }
        }
        Ok(survey)
    }

    fn rebuild(&mut self, builder: &mut Builder, mut survey: Survey) -> Result {
        let cx = builder.cx();
        let recursion =
            |element: Element| element.as_type().zip(element.def(cx).interfaces.get::<Recursive>());
        // A change reaches all that hold it, but for a type that takes its new body in place.
        let mut stale = Vec::new();
        let mut with_bodies = Vec::new();
        while let Some(element) = survey.changed.pop() {
            for (holder, is_body) in survey.holders.remove(&element).unwrap_or_default() {
                if is_body && let Some((ty, _)) = recursion(holder).filter(|(_, how)| how.in_place) {
                    with_bodies.push(ty);
                } else if survey.entered.remove(&holder) {
                    stale.push(holder);
                    survey.changed.push(holder);
                }
            }
        }
        // Parameters are interned before what holds them, and bodies are set last: this cuts the cycles.
        stale.sort_by_cached_key(|element| element.index());
        for element in stale {
            let mut new = element.rebuilt(cx, &mut |inner| self.get(inner))?;
            if let Some(((old, how), key)) = recursion(element).zip(new.as_type()) {
                new = (how.fresh)(cx, key).into();
                with_bodies.push(old);
            }
            self.done.insert(element, new);
        }
        let bodies: Vec<_> = with_bodies.into_iter().filter_map(|old| Some((old, old.body(cx)?))).collect();
        for (old, body) in bodies {
            let types = self.get(old.into()).as_type().zip(self.get(body.into()).as_type());
            let (new, body) = types.ok_or_else(|| error!("a body must be a type"))?;
            if new == old { builder.replace_body(old, body)? } else { cx.set_body(new, body)? }
        }
        Ok(())
    }
}

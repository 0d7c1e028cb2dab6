//! Types and attributes that are defined in IRDL. Their parameters are attributes.

use std::any::Any;
use std::marker::PhantomData;

use irlab_base::dlti::TypeLayout;
use irlab_ir::{Element, Kind, KindDef, Parameter, Parameters, Sort};
use irlab_kit::prelude::*;

use super::constraint::{Assignment, Constraints, Variable};
use super::element_format::ElementFormat;
use super::representation::{HasRepresentedTypes, Representation};
use super::{extras, full_name};
use crate::dialects::irdl::{self, Definition, TypeOp};

/// The name and the variable of each parameter of a kind.
struct Schema {
    constraints: Constraints,
    parameters: Vec<(Name, Variable)>,
}

/// A [`Type`] or an [`Attr`] of any such kind.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance<Handle> {
    kind: Kind,
    parameters: List<Attr>,
    handle: PhantomData<Handle>,
}

macro_rules! instances {
    ($($sort:ident),*) => {$(
        /// Each instance holds its kind, so these name none.
        impl Declared for Instance<$sort> {
            type Handle = $sort;
            const SORT: Sort = Sort::$sort;
            const NAME: &'static str = "";
            const SUMMARY: &'static str = "";
            const INTERFACES: &'static [&'static dyn Any] = &[];
        }

        impl Parameters for Instance<$sort> {
            fn kind(&self, _: &Context) -> Kind {
                self.kind
            }

            fn check(&self, cx: &Context) -> Result {
                check(cx, self.kind, &self.parameters)
            }

            fn ty(&self) -> Option<Type> {
                None
            }

            fn each_element(&self, visit: &mut dyn FnMut(Element)) {
                self.parameters.each_element(visit);
            }

            fn rebuilt(&self, cx: &Context, map: &mut dyn FnMut(Element) -> Element) -> Option<Result<Element>> {
                let mut parameters = self.parameters.clone();
                parameters.replace(map);
                Some(instance(cx, self.kind, parameters))
            }

            fn digest(&self) -> u64 {
                irlab_ir::digest("", self)
            }

            fn equals(&self, other: &dyn Any) -> bool {
                other.downcast_ref() == Some(self)
            }
        }
    )*};
}
instances!(Type, Attr);

pub fn instance(cx: &Context, kind: Kind, parameters: List<Attr>) -> Result<Element> {
    match kind.def(cx).sort {
        Sort::Type => {
            Instance::<Type> { kind, parameters, handle: PhantomData }.checked(cx).map(Element::Type)
        }
        Sort::Attr => {
            Instance::<Attr> { kind, parameters, handle: PhantomData }.checked(cx).map(Element::Attr)
        }
    }
}

/// The parameters of an element, if it is of this kind.
pub fn parameters(cx: &Context, element: Element, wanted: Kind) -> Option<&[Attr]> {
    let (kind, parameters) = match element {
        Element::Type(ty) => ty.get::<Instance<Type>>(cx).map(|it| (it.kind, &it.parameters))?,
        Element::Attr(attr) => attr.get::<Instance<Attr>>(cx).map(|it| (it.kind, &it.parameters))?,
    };
    (kind == wanted).then_some(parameters)
}

/// Where a kind has the parameter of this name.
pub fn position_of(cx: &Context, kind: Kind, name: &str) -> Result<usize> {
    let schema = kind.def(cx).interfaces.get::<Schema>();
    let position =
        schema.and_then(|schema| schema.parameters.iter().position(|(own, _)| own.text(cx) == name));
    position.ok_or_else(|| error!("`{}` has no parameter `{}`", &*kind.def(cx).name, name))
}

pub fn has_parameters(cx: &Context, kind: Kind) -> bool {
    kind.def(cx).interfaces.get::<Schema>().is_some_and(|schema| !schema.parameters.is_empty())
}

/// The kind of a type or an attribute that is defined in IRDL.
pub fn kind_of(cx: &Context, element: Element) -> Option<Kind> {
    match element {
        Element::Type(ty) => ty.get::<Instance<Type>>(cx).map(|it| it.kind),
        Element::Attr(attr) => attr.get::<Instance<Attr>>(cx).map(|it| it.kind),
    }
}

pub fn parameter(cx: &Context, element: Element, name: &str) -> Option<Attr> {
    let kind = kind_of(cx, element)?;
    Some(parameters(cx, element, kind)?[position_of(cx, kind, name).ok()?])
}

fn check(cx: &Context, kind: Kind, given: &[Attr]) -> Result {
    let name = &*kind.def(cx).name;
    let Some(Schema { constraints, parameters }) = kind.def(cx).interfaces.get() else {
        bail!("`{}` is not defined yet", name)
    };
    let wanted = count(parameters.len(), "parameter");
    ensure!(given.len() == parameters.len(), "`{}` takes {}, but has {}", name, wanted, given.len());
    let mut assignment = Assignment::new(cx, constraints);
    parameters.iter().zip(given).try_for_each(|(&(parameter, variable), &attr)| {
        assignment.require(|| message!("the parameter `{}` of `{}`", parameter, name), variable, attr)
    })?;
    match kind.def(cx).interfaces.get::<Representation>() {
        Some(representation) => representation.with(cx, given).map(drop),
        None => Ok(()),
    }
}

fn read(r: &mut Reader, kind: Kind) -> Result<Element> {
    let parameters = match kind.def(r.cx).interfaces.get::<ElementFormat>() {
        Some(format) => r.nested(|r| format.read(r))?,
        None if r.at("<") => r.nested(|r| r.list("<", ">", |r| r.attr()))?,
        None => List::new(),
    };
    instance(r.cx, kind, parameters)
}

fn write(w: &mut Writer, element: Element, kind: Kind) {
    let parameters = parameters(w.cx, element, kind).unwrap_or_default();
    if let Some(format) = kind.def(w.cx).interfaces.get::<ElementFormat>() {
        format.write(w, parameters);
    } else if !parameters.is_empty() {
        w.text("<")
            .separated(parameters, |w, &parameter| {
                w.attr(parameter);
            })
            .text(">");
    }
}

fn sort(ir: &Ir, op: Definition) -> Sort {
    if op.is::<TypeOp>(ir) { Sort::Type } else { Sort::Attr }
}

/// The kind that [`declare`] made for a definition.
pub fn kind(ir: &Ir, op: Definition) -> Result<Kind> {
    let name = full_name(ir, op.op());
    ir.kind(sort(ir, op), &name).ok_or_else(|| error!("`{}` is not defined", name))
}

pub fn declare(ir: &Ir, op: Definition) -> Result {
    let sort = sort(ir, op);
    let name = full_name(ir, op.op());
    ensure!(kind(ir, op).is_err(), "the name `{}` is taken", name);
    extras::check_names(
        ir,
        op,
        if sort == Sort::Type {
            &[extras::FORMAT, extras::LAYOUT, extras::MEANING]
        } else {
            &[extras::FORMAT]
        },
    )?;
    let mut def = KindDef::new(sort, name.into(), extras::summary(ir, op)?);
    def.interfaces.declare(match sort {
        Sort::Type => &TypeSyntax {
            read: |r, kind| read(r, kind)?.as_type().ok_or_else(|| r.expected("a type")),
            write: |w, ty| write(w, ty.into(), ty.kind(w.cx)),
        },
        Sort::Attr => &AttrSyntax {
            read: |r, kind| read(r, kind)?.as_attr().ok_or_else(|| r.expected("an attribute")),
            write: |w, attr| write(w, attr.into(), attr.kind(w.cx)),
        },
    });
    def.interfaces.declare(&TensorElement);
    if let Some(footprint) = extras::layout(ir, op)? {
        def.interfaces.attach(footprint);
        def.interfaces.declare(&TypeLayout(|layout, ty| ty.interface(layout.cx).copied()));
        def.interfaces.declare(&MemRefElement);
    }
    ir.define_kind(def);
    Ok(())
}

pub fn constrain(ir: &Ir, op: Definition, symbols: &mut Symbols) -> Result {
    let constraints = Constraints::read(ir, op, symbols)?;
    let parameters: Vec<_> = match op.child::<irdl::Parameters>(ir) {
        Some(list) => list.names(ir).into_iter().zip(constraints.variables(&list.args(ir))?).collect(),
        None => Vec::new(),
    };
    let kind = kind(ir, op)?;
    let interfaces = &kind.def(ir).interfaces;
    let count = parameters.len();
    interfaces.attach(Schema { constraints, parameters });
    if let Some(text) = extras::text(ir, op, extras::FORMAT)? {
        let format = ElementFormat::compile(ir, kind, count, &text);
        interfaces.attach(format.map_err(|error| error.at(extras::place(ir, op, extras::FORMAT)))?);
    }
    if let Some(text) = extras::text(ir, op, extras::MEANING)? {
        let representation = Representation::new(ir, kind, &text);
        interfaces.attach(representation.map_err(|error| error.at(extras::place(ir, op, extras::MEANING)))?);
        interfaces.attach(irlab_run::HasForm(|forms, ty| {
            Some(forms.of(ty.interface::<Representation>(forms.cx)?.of(forms.cx, ty)?))
        }));
        if let Some(dialect) = ir.dialect(irlab_ir::namespace(&kind.def(ir).name)) {
            dialect.interfaces.attach(HasRepresentedTypes);
        }
    }
    Ok(())
}

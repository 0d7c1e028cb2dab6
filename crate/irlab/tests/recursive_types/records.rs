//! A dialect of recursive types, written with nothing but what `irlab` exports.

use std::cell::RefCell;

use irlab::extend::*;

pub fn dialect() -> Dialect {
    dialect_of("rec", "Records that may hold themselves.", &[], &[Record::define, Shared::define], &[])
}

types! {
    /// A record that gets a new name when its body changes.
    Record = "rec.record" { name: Name } implements(
        Recursive { fresh: |cx, ty| Record { name: unused_name(cx, ty) }.intern(cx), in_place: false },
        TypeSyntax { read: |r, _| read(r, |cx, name| Record { name }.intern(cx)), write },
        MemRefElement,
        TypeLayout(|_, _| Some(Footprint { size: 96, alignment: 32 })),
    );
    /// A record that keeps its name.
    Shared = "rec.shared" { name: Name } implements(
        Recursive { fresh: |cx, ty| Shared { name: unused_name(cx, ty) }.intern(cx), in_place: true },
        TypeSyntax { read: |r, _| read(r, |cx, name| Shared { name }.intern(cx)), write },
    );
}

pub fn name(cx: &Context, ty: Type) -> Option<Name> {
    ty.get::<Record>(cx).map(|record| record.name).or(ty.get::<Shared>(cx).map(|shared| shared.name))
}

fn unused_name(cx: &Context, ty: Type) -> Name {
    cx.name(format!("{}_{}", name(cx, ty).unwrap().text(cx), cx.fresh_identity()))
}

/// `<name = body>`, or `<name>` inside its own body.
fn read(r: &mut Reader, make: fn(&Context, Name) -> Type) -> Result<Type> {
    r.expect("<")?;
    let ty = make(r.cx, r.cx.name(r.take(Token::Word, "a name")?));
    if r.eat("=") {
        r.cx.set_body(ty, r.ty()?)?;
    }
    r.expect(">").map(|()| ty)
}

thread_local!(static OPEN: RefCell<Vec<Type>> = const { RefCell::new(Vec::new()) });

fn write(w: &mut Writer, ty: Type) {
    let cx = w.cx;
    w.text("<").text(&name(cx, ty).unwrap().text(cx));
    if let Some(body) = ty.body(cx).filter(|_| !OPEN.with_borrow(|open| open.contains(&ty))) {
        OPEN.with_borrow_mut(|open| open.push(ty));
        w.text(" = ").ty(body);
        OPEN.with_borrow_mut(Vec::pop);
    }
    w.text(">");
}

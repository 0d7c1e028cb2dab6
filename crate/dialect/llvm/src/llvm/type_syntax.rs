//! Reads and writes the types. Inside one of them, another needs no `!llvm.` before its name.

use irlab_ir::{Element, Kind, MAX_NESTING, Order, Visit};
use irlab_kit::declare::records::{read_unsigned, write_unsigned};
use irlab_kit::prelude::*;
use irlab_syntax::TypeSyntax;
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::*;

pub const SYNTAX: TypeSyntax = TypeSyntax { read, write };

const PREFIX: &str = "!llvm.";

fn mnemonic(cx: &Context, kind: Kind) -> &str {
    kind.def(cx).name.trim_start_matches(&PREFIX[1..])
}

fn read(r: &mut Reader, kind: Kind) -> Result<Type> {
    TypeReader::default().parameters(r, mnemonic(r.cx, kind))
}

#[derive(Default)]
struct TypeReader {
    /// The named structs around the place that is being read.
    open: Vec<Type>,
}

impl TypeReader {
    fn inner(&mut self, r: &mut Reader) -> Result<Type> {
        let is_bare = r.token() == Token::Word && !r.at_type();
        if !is_bare && !r.text().starts_with(PREFIX) {
            return r.ty();
        }
        let start = r.span();
        let name = r.bump().trim_start_matches(PREFIX);
        r.nested(|r| self.parameters(r, name)).map_err(|error| error.at(r.span_since(start)))
    }

    fn parameters(&mut self, r: &mut Reader, name: &str) -> Result<Type> {
        let cx = r.cx;
        let read = match name {
            "ptr" if !r.at("<") => return Ok(pointer_type(cx, 0)),
            "ptr" => Self::pointer,
            "array" => Self::array,
            "struct" => Self::structure,
            "func" => Self::function,
            "target" => Self::target,
            "void" => return Ok(void_type(cx)),
            "token" => return Ok(TokenType {}.intern(cx)),
            "label" => return Ok(LabelType {}.intern(cx)),
            "metadata" => return Ok(MetadataType {}.intern(cx)),
            "x86_amx" => return Ok(X86AmxType {}.intern(cx)),
            "ppc_fp128" => return Ok(PpcFp128Type {}.intern(cx)),
            _ => bail!("unknown LLVM type `{}`", name),
        };
        r.expect("<")?;
        let ty = read(self, r)?;
        r.expect(">")?;
        Ok(ty)
    }

    fn pointer(&mut self, r: &mut Reader) -> Result<Type> {
        if r.token() == Token::Word || r.at_type() {
            let help = message!("pointers have no element type since MLIR 18: write `!llvm.ptr`");
            return Err(r.unexpected(message!("an address space")).help(help));
        }
        Ok(pointer_type(r.cx, read_unsigned(r, 32)? as u32))
    }

    fn array(&mut self, r: &mut Reader) -> Result<Type> {
        let count = read_unsigned(r, 64)?;
        r.expect("x")?;
        ArrayType { count, element: self.inner(r)? }.checked(r.cx)
    }

    fn structure(&mut self, r: &mut Reader) -> Result<Type> {
        if r.token() != Token::String {
            ensure!(!r.at("opaque"), at r.span(), "only identified structs can be opaque");
            return self.literal(r);
        }
        let cx = r.cx;
        let span = r.span();
        let ty = StructType::named(cx.name(r.string()?)).intern(cx);
        let is_open = self.open.contains(&ty);
        if r.at(">") {
            ensure!(is_open, at span, "struct without a body only allowed in a recursive struct");
            return Ok(ty);
        }
        ensure!(!is_open, at span, "identifier already used for an enclosing struct");
        r.expect(",")?;
        self.open.push(ty);
        let body = if r.eat("opaque") { void_type(cx) } else { self.literal(r)? };
        self.open.pop();
        StructType::set_body(cx, ty, body)?;
        Ok(ty)
    }

    fn literal(&mut self, r: &mut Reader) -> Result<Type> {
        let packed = r.eat("packed");
        StructType { name: None, elements: r.list("(", ")", |r| self.inner(r))?, packed }.checked(r.cx)
    }

    fn function(&mut self, r: &mut Reader) -> Result<Type> {
        let mut ty = FuncType { result: self.inner(r)?, params: List::new(), variadic: false };
        r.list("(", ")", |r| {
            ensure!(!ty.variadic, at r.span(), "variadic arguments must be in the end of the argument list");
            ty.variadic = r.eat("...");
            if !ty.variadic {
                ty.params.push(self.inner(r)?);
            }
            Ok(())
        })?;
        ty.checked(r.cx)
    }

    fn target(&mut self, r: &mut Reader) -> Result<Type> {
        let mut ty = TargetType { name: r.cx.name(r.string()?), types: List::new(), integers: List::new() };
        while r.eat(",") {
            if r.token() == Token::Integer || !ty.integers.is_empty() {
                ty.integers.push(read_unsigned(r, 32)? as u32);
            } else {
                ty.types.push(self.inner(r)?);
            }
        }
        ty.checked(r.cx)
    }
}

fn write(w: &mut Writer, ty: Type) {
    TypeWriter { open: Vec::new(), depth: 0, incompatible: incompatible_parts(w.cx, ty) }.parameters(w, ty);
}

/// The parts of a type that LLVM does not have, and all that hold one of those.
fn incompatible_parts(cx: &Context, ty: Type) -> FxHashSet<Element> {
    let mut found = FxHashSet::default();
    let mut pending = Vec::new();
    if is_compatible(cx, ty) {
        return found;
    }
    let mut holders = FxHashMap::<Element, Vec<Element>>::default();
    Element::from(ty).walk(cx, Order::Pre, &mut |part| {
        for inner in part.sub_elements(cx) {
            holders.entry(inner).or_default().push(part);
        }
        if part.as_type().is_none_or(|ty| !is_outwardly_compatible(cx, ty)) {
            pending.push(part);
        }
        Visit::Continue
    });
    while let Some(part) = pending.pop() {
        found.insert(part);
        pending.extend(holders.remove(&part).unwrap_or_default());
    }
    found
}

struct TypeWriter {
    /// The named structs around the place that is being written.
    open: Vec<Type>,
    depth: usize,
    /// These keep their prefix.
    incompatible: FxHashSet<Element>,
}

impl TypeWriter {
    fn inner(&mut self, w: &mut Writer, ty: Type, may_be_bare: bool) {
        let cx = w.cx;
        if ty.dialect(cx) != "llvm" || ty.is::<PpcFp128Type>(cx) {
            w.ty(ty);
            return;
        }
        let is_bare = may_be_bare && !self.incompatible.contains(&ty.into());
        w.text(if is_bare { "" } else { PREFIX }).text(mnemonic(cx, ty.kind(cx)));
        self.depth += 1;
        self.parameters(w, ty);
        self.depth -= 1;
    }

    fn list(&mut self, w: &mut Writer, types: &[Type], may_be_bare: bool) {
        w.separated(types, |w, &ty| self.inner(w, ty, may_be_bare));
    }

    fn parameters(&mut self, w: &mut Writer, ty: Type) {
        let cx = w.cx;
        if let Some(&PointerType { address_space: space @ 1.. }) = ty.get(cx) {
            w.text("<").integer(space.into());
        } else if let Some(&ArrayType { count, element }) = ty.get(cx) {
            write_unsigned(w.text("<"), count);
            self.inner(w.text(" x "), element, true);
        } else if let Some(StructType { name, .. }) = ty.get(cx) {
            self.structure(w.text("<"), ty, *name);
        } else if let Some(FuncType { result, params, variadic }) = ty.get(cx) {
            self.inner(w.text("<"), *result, true);
            self.list(w.text(" ("), params, true);
            w.text(if !variadic {
                ")"
            } else if params.is_empty() {
                "...)"
            } else {
                ", ...)"
            });
        } else if let Some(TargetType { name, types, integers }) = ty.get(cx) {
            w.text("<").string(name.bytes(cx));
            self.list(w.text(if types.is_empty() { "" } else { ", " }), types, false);
            for &integer in integers.iter() {
                w.text(", ").integer(integer.into());
            }
        } else {
            return;
        }
        w.text(">");
    }

    fn structure(&mut self, w: &mut Writer, ty: Type, name: Option<Name>) {
        let cx = w.cx;
        let outer = self.open.len();
        if let Some(name) = name {
            w.string(name.bytes(cx));
            // A chain of named structs may be longer than any text that could be read back.
            if self.depth >= MAX_NESTING || self.open.contains(&ty) {
                return;
            }
            w.text(", ");
            self.open.push(ty);
        }
        match StructType::contents(cx, ty) {
            Some(StructType { elements, packed, .. }) => {
                self.list(w.text(if *packed { "packed (" } else { "(" }), elements, true);
                w.text(")")
            }
            None => w.text("opaque"),
        };
        self.open.truncate(outer);
    }
}

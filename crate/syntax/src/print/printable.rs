use irlab_ir::{Attr, Block, List, Type, Value};

use crate::Printer;

/// What [`Printer::put`] takes. A list is printed with commas.
pub trait Printable {
    fn print(self, p: &mut Printer);
}

macro_rules! printable {
    ($($source:ty: |$p:ident, $item:ident| $print:expr;)*) => {$(
        impl Printable for $source {
            #[inline]
            fn print(self, $p: &mut Printer) {
                let $item = self;
                $print;
            }
        }
    )*};
}

printable! {
    &str: |p, text| p.text(text);
    i64: |p, number| p.integer(number);
    Type: |p, ty| p.ty(ty);
    Attr: |p, attr| p.attr(attr);
    Value: |p, value| p.names.write_value(p.ir, value, &mut p.writer.out);
    Block: |p, block| p.names.write_block(p.ir, block, &mut p.writer.out);
}

impl<T: Printable + Copy> Printable for &[T] {
    fn print(self, p: &mut Printer) {
        p.each(self, |p, item| item.print(p));
    }
}

impl<T: Printable + Copy> Printable for List<T> {
    fn print(self, p: &mut Printer) {
        self.as_slice().print(p);
    }
}

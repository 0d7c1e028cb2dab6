//! The functions without a body that programs expect: those of C, and those of `mlir-runner`.

mod c;
mod printing;
mod runner;

pub(crate) use c::function_of_floats;
pub use printing::number_text;

use crate::memory::advance;
use crate::{Datum, Fallible, Form, Machine};

/// The arguments of a call of a function without a body.
struct Call<'a> {
    arguments: &'a [Datum],
    inputs: &'a [Form],
    outputs: &'a [Form],
}

impl Call<'_> {
    fn get(&self, position: usize) -> Fallible<&Datum> {
        self.arguments
            .get(position)
            .map_or_else(|| crate::undefined("calls a function with too few arguments"), Ok)
    }

    fn number(&self, position: usize) -> Fallible<i64> {
        self.get(position)?.number()
    }

    fn address(&self, position: usize) -> Fallible<u64> {
        self.get(position)?.address()
    }
}

/// Calls a function that has no body.
pub(crate) fn call(
    m: &mut Machine,
    name: &str,
    arguments: Vec<Datum>,
    inputs: &[Form],
    outputs: &[Form],
) -> Fallible<Vec<Datum>> {
    let call = Call { arguments: &arguments, inputs, outputs };
    let own_name = name.rsplit("::@").next().unwrap_or(name);
    let known = match c::call(m, own_name, &call)? {
        Some(result) => Some(result),
        None => runner::call(m, own_name, &call)?,
    };
    let Some(result) = known else { return m.call_foreign(name, arguments, inputs, outputs) };
    match outputs {
        [] => Ok(Vec::new()),
        [Form::Int(width, _)] => Ok(vec![result.int(*width).into()]),
        [Form::Float(_) | Form::Pointer] => Ok(vec![result]),
        _ => crate::unsupported(format!("calls `@{name}` with other results than it has")),
    }
}

impl Machine {
    /// The bytes from an address to the next zero.
    fn c_string(&mut self, address: u64) -> Fallible<String> {
        let mut bytes = Vec::new();
        loop {
            self.spend(1)?;
            match self.memory.read(advance(address, bytes.len() as i64), 8)?.number()? {
                0 => return Ok(String::from_utf8_lossy(&bytes).into()),
                byte => bytes.push(byte as u8),
            }
        }
    }

    /// Copies bytes. The two ranges may overlap.
    pub fn move_bytes(&mut self, from: u64, to: u64, size: u64) -> Fallible {
        self.spend((size / 8) as i64)?;
        if size == 0 { Ok(()) } else { self.memory.copy(from, to, size) }
    }

    pub fn fill_bytes(&mut self, address: u64, byte: &Datum, size: u64) -> Fallible {
        self.spend((size / 8) as i64)?;
        if size == 0 { Ok(()) } else { self.memory.fill(address, size, byte) }
    }
}

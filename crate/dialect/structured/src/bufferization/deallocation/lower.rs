//! `bufferization-lower-deallocations`: compares addresses at run time, and frees with `memref.dealloc`.

use irlab_base::arith::{AndI, CmpI, IntPredicate, OrI, XOrI, index_constant};
use irlab_base::builtin::expand;
use irlab_base::func::{Call, Func, Return};
use irlab_kit::prelude::*;
use irlab_rewrite::{Legality, PassDef, Pattern, PatternSet, Target};
use rustc_hash::FxHashMap;

use super::flag;
use crate::bufferization::Dealloc;
use crate::memref::{self, Alloc, Cast, Dim, ExtractAlignedPointer, Load, Store};
use crate::scf::build::{accumulate, repeat, when};

pub const PASS: PassDef = PassDef::new(
    "bufferization-lower-deallocations",
    "Turn each `bufferization.dealloc` into checks and `memref.dealloc`.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("LowerDeallocationsPass");

/// The dialects of the ops that a deallocation becomes.
pub const MADE: [&str; 4] = ["arith", "func", "memref", "scf"];

fn run(rw: &mut Rewriter, root: Op) -> Result {
    let patterns = PatternSet::from_iter([prepare_pattern(rw, root)]);
    let target = Target::default().with(Legality::Illegal, [Dealloc::NAME]).with(Legality::Legal, MADE);
    expand(rw, root, &target, &patterns)
}

/// The pattern for all deallocations under `root`. This defines the function that those of several buffers call.
pub fn prepare_pattern(rw: &mut Rewriter, root: Op) -> Pattern {
    let has_several = |op: &Op| op.cast::<Dealloc>(rw).is_some_and(|op| op.memrefs(rw).len() > 1);
    let users = root.pre_order(rw).filter(has_several);
    let tables: Vec<Op> = users.filter_map(|op| Symbols::nearest_table(rw, op)).collect();
    let mut helpers = FxHashMap::default();
    for table in tables {
        if root.contains(rw, table) && !helpers.contains_key(&table) {
            rw.step("define-dealloc-helper", |rw| {
                helpers.extend(define_helper(rw, table).map(|f| (table, f)))
            });
        }
    }
    let law = "dealloc (m) if (c) retain (r)  =>  if c and m is not r: memref.dealloc m";
    Pattern::new("lower_dealloc", Dealloc::NAME, law, move |rw, op| {
        let op: Dealloc = irlab_ir::View::wrap(op);
        let spared = match op.entries(rw)[..] {
            [] => List::from_elem(flag(rw, false), op.retained(rw).len()),
            [(buffer, condition)] => free_one(rw, buffer, condition, &op.retained(rw)),
            _ => {
                let helper = Symbols::nearest_table(rw, op.op()).and_then(|table| helpers.get(&table));
                let reason =
                    "several buffers need a helper function, which only a pass on the module can add";
                free_several(rw, op, *helper.or_miss(reason)?)
            }
        };
        rw.replace(op, spared)
    })
}

fn address(rw: &mut Rewriter, buffer: Value) -> Value {
    rw.value(ExtractAlignedPointer::of([buffer]).result(rw.index_type()))
}

fn free_if(rw: &mut Rewriter, condition: Value, buffer: Value) {
    when(rw, condition, |rw| {
        rw.create(memref::Dealloc::of([buffer]));
    });
}

fn free_one(rw: &mut Rewriter, buffer: Value, condition: Value, retained: &[Value]) -> List<Value> {
    if retained.is_empty() {
        free_if(rw, condition, buffer);
        return List::new();
    }
    let own = address(rw, buffer);
    let mut differences = List::new();
    for &other in retained {
        let other = address(rw, other);
        differences.push(rw.value(CmpI::new(IntPredicate::Ne, own, other)));
    }
    let mut is_freed = differences[0];
    for &next in differences[1..].iter().chain([&condition]) {
        is_freed = rw.value(AndI::of([is_freed, next]));
    }
    free_if(rw, is_freed, buffer);
    let yes = flag(rw, true);
    let is_spared = |differs| {
        let is_same = rw.value(XOrI::of([differs, yes]));
        rw.value(AndI::of([is_same, condition]))
    };
    differences.into_iter().map(is_spared).collect()
}

fn list_type(cx: &Context, length: i64, element: Type) -> Type {
    MemRefType { shape: List::from_slice(&[length]), element, layout: None, memory_space: None }.intern(cx)
}

fn new_list(rw: &mut Rewriter, length: usize, element: Type) -> Value {
    rw.value(Alloc::draft().result(list_type(rw, length as i64, element)))
}

fn without_length(rw: &mut Rewriter, list: Value) -> Value {
    rw.value(Cast::of([list]).result(list_type(rw, DYNAMIC, list.ty(rw).element_or_self(rw))))
}

fn load(rw: &mut Rewriter, list: Value, index: Value) -> Value {
    rw.value(Load::of([list]).indices(&[index]))
}

fn store(rw: &mut Rewriter, value: Value, list: Value, index: Value) {
    rw.create(Store::of([value, list]).indices(&[index]));
}

fn fill(rw: &mut Rewriter, list: Value, values: &[Value], entry: fn(&mut Rewriter, Value) -> Value) {
    for (position, &value) in (0..).zip(values) {
        let value = entry(rw, value);
        let index = index_constant(rw, position);
        store(rw, value, list, index);
    }
}

/// Comparing each pair in line would make quadratic code, so the addresses go to the helper in lists.
fn free_several(rw: &mut Rewriter, op: Dealloc, helper: Name) -> List<Value> {
    let buffers = op.memrefs(rw);
    let retained = op.retained(rw);
    let addresses = new_list(rw, buffers.len(), rw.index_type());
    let conditions = new_list(rw, buffers.len(), rw.bool_type());
    let kept = new_list(rw, retained.len(), rw.index_type());
    fill(rw, addresses, &buffers, address);
    fill(rw, conditions, &op.conditions(rw), |_, condition| condition);
    fill(rw, kept, &retained, address);
    let inputs = [addresses, conditions, kept].map(|list| without_length(rw, list));
    let freed = new_list(rw, buffers.len(), rw.bool_type());
    let spared = new_list(rw, retained.len(), rw.bool_type());
    let outputs = [freed, spared].map(|list| without_length(rw, list));
    let callee = SymbolRefAttr { root: helper, nested: List::new() }.intern(rw);
    rw.create(
        Call::of([inputs[0], inputs[2], inputs[1], outputs[0], outputs[1]]).callee(callee).results(&[]),
    );

    for (position, &buffer) in (0..).zip(&buffers) {
        let index = index_constant(rw, position);
        let is_freed = load(rw, freed, index);
        free_if(rw, is_freed, buffer);
    }
    let mut results = List::new();
    for position in 0..retained.len() {
        let index = index_constant(rw, position as i64);
        results.push(load(rw, spared, index));
    }
    for list in [addresses, kept, conditions, freed, spared] {
        rw.create(memref::Dealloc::of([list]));
    }
    results
}

fn define_helper(rw: &mut Rewriter, table: Op) -> Option<Name> {
    let module = table.regions(rw).first()?.entry(rw)?;
    let mut symbols = Symbols::default();
    let mut name = rw.name("dealloc_helper");
    let mut tried = 0;
    while symbols.lookup(rw, table, name).is_some() {
        name = rw.name(format!("dealloc_helper_{tried}"));
        tried += 1;
    }
    let [indices, flags] = [rw.index_type(), rw.bool_type()].map(|element| list_type(rw, DYNAMIC, element));
    let inputs = [indices, indices, flags, flags, flags];
    let ty = FunctionType { inputs: inputs.into_iter().collect(), results: List::new() }.intern(rw);
    rw.use_loc(table.loc(rw));
    rw.set_place(module.terminator(rw).map_or(Place::End(module), Place::Before));
    let function =
        rw.create(Func::draft().sym_name(name).sym_visibility(rw.name("private")).function_type(ty));
    let body = rw.append_block(function.body(rw), &inputs);
    rw.set_place(Place::End(body));
    let arguments = std::array::from_fn(|index| body.argument(rw, index));
    compare_addresses(rw, arguments);
    rw.create(Return::of([]));
    Some(name)
}

/// An address is freed if its condition holds, it is not kept, and it did not come earlier in the list.
fn compare_addresses(rw: &mut Rewriter, [addresses, kept, conditions, freed, spared]: [Value; 5]) {
    let zero = index_constant(rw, 0);
    let one = index_constant(rw, 1);
    let yes = flag(rw, true);
    let no = flag(rw, false);
    let address_count = rw.value(Dim::of([addresses, zero]));
    let kept_count = rw.value(Dim::of([kept, zero]));
    let and_differs = |rw: &mut Rewriter, so_far: Value, other: Value, own: Value| {
        let differs = rw.value(CmpI::new(IntPredicate::Ne, other, own));
        rw.value(AndI::of([so_far, differs]))
    };
    repeat(rw, [zero, kept_count, one], |rw, index| store(rw, no, spared, index));
    repeat(rw, [zero, address_count, one], |rw, position| {
        let own = load(rw, addresses, position);
        let condition = load(rw, conditions, position);
        let is_not_kept = accumulate(rw, [zero, kept_count, one], yes, |rw, index, so_far| {
            let other = load(rw, kept, index);
            let is_same = rw.value(CmpI::new(IntPredicate::Eq, other, own));
            when(rw, is_same, |rw| {
                let old = load(rw, spared, index);
                let new = rw.value(OrI::of([old, condition]));
                store(rw, new, spared, index);
            });
            and_differs(rw, so_far, other, own)
        });
        let is_alone = accumulate(rw, [zero, position, one], is_not_kept, |rw, index, so_far| {
            let other = load(rw, addresses, index);
            and_differs(rw, so_far, other, own)
        });
        let is_freed = rw.value(AndI::of([is_alone, condition]));
        store(rw, is_freed, freed, position);
    });
}

//! The products whose maps may be given, to transpose or broadcast their operands.

use irlab_kit::prelude::*;

use super::Structured;
use super::arithmetic::Casting;
use super::body::PRODUCT;
use super::generic::Maps;
use super::named::Named;
use super::recipe::{Recipe, loops};

families! {
    /// Adds a product of two inputs to its output.
    Product: Named { properties: { indexing_maps: Optional(Maps), casting as "cast": Optional(Casting) } }
    /// A product of matrices.
    MatrixProduct: Product { verify: verify_matrices }
}

ops! {
    /// Adds the product of two matrices to a third.
    Matmul = "linalg.matmul": MatrixProduct {
        implements: Recipe { body: PRODUCT, loops: Some(loops!((m, n, k): [m, k] [k, n] [m, n])) },
    }
    /// Adds the product of each pair of matrices to its own output.
    BatchMatmul = "linalg.batch_matmul": MatrixProduct {
        implements: Recipe { body: PRODUCT, loops: Some(loops!((b, m, n, k): [b, m, k] [b, k, n] [b, m, n])) },
    }
    /// Adds the products of all pairs of matrices to one output.
    BatchReduceMatmul = "linalg.batch_reduce_matmul": MatrixProduct {
        implements: Recipe { body: PRODUCT, loops: Some(loops!((b, m, n, k): [b, m, k] [b, k, n] [m, n])) },
    }
    /// Adds a product of two inputs to its output, summed over the loops that the output lacks.
    Contract = "linalg.contract": Product { implements: Recipe { body: PRODUCT, loops: None }, verify: verify_contract }
}

/// The loops that each of the three operands uses.
fn loops_of(ir: &Ir, op: Structured) -> Result<[List<usize>; 3]> {
    let maps = op.indexing(ir).maps;
    ensure!(maps.iter().all(|map| map.dims == maps[0].dims), "has maps whose iteration spaces differ");
    let Some(loops) = maps.iter().map(|map| map.picked()).collect::<Option<Vec<_>>>() else {
        bail!("has an indexing map that is not a projected permutation")
    };
    loops.try_into().map_err(|_| error!("must have 3 indexing maps"))
}

fn verify_matrices(ir: &Ir, op: Structured) -> Result {
    let usual = op
        .interface::<Recipe>(ir)
        .and_then(|recipe| recipe.loops)
        .map(|loops| loops.maps(&|_| 1, &|_| 1))
        .unwrap_or_default();
    let is_batched = !op.is::<Matmul>(ir);
    for (index, (given, usual)) in
        loops_of(ir, op)?.iter().zip(usual.iter().filter_map(|map| map.picked())).enumerate()
    {
        ensure!(
            given.iter().all(|at| usual.contains(at)),
            "has an unexpected result dim in indexing map #{}, outside its default ones",
            index
        );
        if index == 2 {
            ensure!(
                !is_batched || *given == usual,
                "has an invalid output map: only its inputs may be transposed or broadcast"
            );
        } else if given.len() < usual.len() {
            let is_kept = |at: &usize| usual.contains(at) && given.contains(at);
            let in_order = usual.iter().copied().filter(is_kept).eq(given.iter().copied());
            ensure!(
                in_order && given.contains(&(2 + usize::from(is_batched))),
                "has an invalid broadcast in indexing map #{}: it must keep the reduction, and the order",
                index
            );
        } else {
            ensure!(
                !is_batched || given[0] == 0,
                "has an invalid batch dimension in indexing map #{}: it must come first",
                index
            );
        }
    }
    Ok(())
}

fn verify_contract(ir: &Ir, op: Structured) -> Result {
    let [lhs, rhs, _] = loops_of(ir, op)?;
    let reduces = op.indexing(ir).reduces;
    for (at, &reduces) in reduces.iter().enumerate() {
        ensure!(
            !reduces || lhs.contains(&at) && rhs.contains(&at),
            "has a loop, d{}, that is neither an index of both inputs nor of the output",
            at
        );
    }
    ensure!(reduces.contains(&true), "has no contracting dimension");
    Ok(())
}

//! Cutting a tensor into tiles, which become its innermost dimensions, and putting it together again.

use irlab_kit::destination::DestinationStyle;
use irlab_kit::motion::ConditionallySpeculatable;
use irlab_kit::prelude::*;
use irlab_structured::memref::have_one_shape;
use irlab_structured::tensor::{resize_splat, with_shape};

families! {
    /// Moves elements between a plain tensor and a tiled one.
    Relayout: Pure {
        operands: { source: RankedTensor, dest: RankedTensor }
        results: { result: SameAs(dest) }
        properties: { outer_dims_perm: Optional(I64Array), inner_dims_pos: I64Array, static_inner_tiles: I64Array }
        verify: verify,
        implements: DestinationStyle(|_, _| 1..2),
        implements: ConditionallySpeculatable(|ir, op| {
            let is_static = op.operand_slice(ir).len() == 2 && op.operand_slice(ir).iter().all(|side| side.ty(ir).static_shape(ir).is_some());
            is_static || op.cast::<Pack>(ir).is_some_and(|pack| pack.padding_value(ir).is_some())
        }),
    }
}

ops! {
    /// Cuts some dimensions of a tensor into tiles, and pads the last of each.
    Pack = "linalg.pack": Relayout {
        operands: { padding_value: Optional(Any), inner_tiles: [Index] }
        format: "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? (`outer_dims_perm` `=` $outer_dims_perm^)? \
            `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=` `[` mixed($inner_tiles, $static_inner_tiles) `]` \
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        fold: fold_pack,
        names: named("pack"),
    }

    /// Puts the tiles of a tensor together again, and drops their padding.
    UnPack = "linalg.unpack": Relayout {
        operands: { inner_tiles: [Index] }
        format: "$source (`outer_dims_perm` `=` $outer_dims_perm^)? \
            `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=` `[` mixed($inner_tiles, $static_inner_tiles) `]` \
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        fold: resize_splat,
        names: named("unpack"),
    }
}

impl Relayout {
    /// The positions among its operands of the plain tensor and of the tiled one.
    pub(super) fn sides(self, ir: &Ir) -> [usize; 2] {
        if self.is::<Pack>(ir) { [0, 1] } else { [1, 0] }
    }

    /// The plain shape and the tiled one.
    pub(crate) fn shapes<'c>(self, ir: &Ir<'c>) -> [&'c [i64]; 2] {
        self.sides(ir).map(|side| shape_of(ir, self.operand(ir, side)))
    }

    pub(super) fn padding(self, ir: &Ir) -> Option<Value> {
        self.cast::<Pack>(ir)?.padding_value(ir)
    }

    fn tile_values<'a>(self, ir: &'a Ir) -> &'a [Value] {
        &self.operand_slice(ir)[2 + usize::from(self.padding(ir).is_some())..]
    }

    pub fn tiles(self, ir: &Ir) -> List<OpFoldResult> {
        OpFoldResult::list(&self.static_inner_tiles(ir), self.tile_values(ir))
    }

    /// For each outer dimension of the tiled tensor, that of the plain one and the size of its tiles, if it has any.
    pub(crate) fn outer_dimensions(self, ir: &Ir) -> List<(usize, Option<OpFoldResult>)> {
        let order = self.outer_dims_perm(ir).filter(|order| !order.is_empty());
        let order = order.unwrap_or_else(|| (0..self.shapes(ir)[0].len() as i64).collect());
        let tiled = self.inner_dims_pos(ir);
        let tiles = self.tiles(ir);
        order
            .iter()
            .map(|at| (*at as usize, tiled.iter().position(|other| other == at).map(|index| tiles[index])))
            .collect()
    }

    /// Whether some tile is known not to be full.
    pub(super) fn has_partial_tile(self, ir: &Ir) -> bool {
        let [plain, packed] = self.shapes(ir);
        self.outer_dimensions(ir).into_iter().zip(packed).any(|((at, tile), &count)| {
            let divisor = tile.map(|tile| tile.constant(ir).unwrap_or(count));
            plain[at] != DYNAMIC && divisor.is_some_and(|divisor| divisor > 0 && plain[at] % divisor != 0)
        })
    }
}

/// Checks an op if it is a pack or an unpack.
pub(super) fn verify_any(ir: &Ir, op: Op) -> Result {
    if op.is::<Pack>(ir) || op.is::<UnPack>(ir) { verify(ir, irlab_ir::View::wrap(op)) } else { Ok(()) }
}

fn verify(ir: &Ir, op: Relayout) -> Result {
    let [plain, packed] = op.shapes(ir);
    let tiled = op.inner_dims_pos(ir);
    let order = op.outer_dims_perm(ir).unwrap_or_default();
    let are_dimensions =
        |list: &[i64]| (0..plain.len() as i64).filter(|at| list.contains(at)).count() == list.len();
    ensure!(
        are_dimensions(&tiled),
        "has an invalid inner_dims_pos vector: it must name distinct dimensions of the unpacked tensor"
    );
    ensure!(
        order.is_empty() || order.len() == plain.len() && are_dimensions(&order),
        "outer_dims_perm must be a permutation or empty"
    );
    OpFoldResult::verify_list("tile size", tiled.len(), &op.static_inner_tiles(ir), op.tile_values(ir))?;
    let tiles = op.tiles(ir);
    ensure!(
        tiles.iter().all(|tile| tile.constant(ir) != Some(0) && !matches!(tile, OpFoldResult::Static(..0))),
        "has an invalid zero tile factor, or a negative one"
    );
    let outer = op.outer_dimensions(ir).into_iter().map(|(at, tile)| match tile.map(OpFoldResult::size) {
        Some(tile) if tile == DYNAMIC || plain[at] == DYNAMIC => DYNAMIC,
        Some(tile) => (plain[at] as u64).div_ceil(tile as u64) as i64,
        None => plain[at],
    });
    let wanted = List::from_iter(outer.chain(tiles.iter().map(|tile| tile.size())));
    let ty = op.operand(ir, op.sides(ir)[1]).ty(ir);
    ensure!(
        have_one_shape(&wanted, packed),
        "expected {} for the packed domain value, got {}",
        with_shape(ir, ty, &wanted),
        ty
    );

    ensure!(
        *op.static_inner_tiles(ir) == packed[plain.len()..],
        "has a mismatch between its inner tile sizes and the last dimensions of {}",
        ty
    );
    let element = op.source(ir).ty(ir).element_or_self(ir);
    match op.padding(ir).map(|padding| padding.ty(ir)) {
        Some(given) => {
            ensure!(given == element, "expected a padding_value of {}, but got {}", element, given)
        }
        None => ensure!(
            op.is::<UnPack>(ir) || !op.has_partial_tile(ir),
            "needs a padding_value, since not all its tiles are full"
        ),
    }
    Ok(())
}

fn fold_pack(f: &Folder, op: Pack) -> Option<Folded> {
    let pads_alike = |padding: Value| {
        Some(
            irlab_structured::tensor::element_at(f, f.constant(op.source(f))?, None)?
                == f.constant(padding)?,
        )
    };
    if let Some(padding) = op.padding_value(f)
        && pads_alike(padding) != Some(true)
    {
        return None;
    }
    resize_splat(f, op.op())
}

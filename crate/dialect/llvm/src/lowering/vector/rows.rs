//! Takes vectors apart into rows, and makes rows of any lanes of others.

use irlab_kit::prelude::*;
use irlab_structured::vector::{
    Dim, UNIT, dims, is_fixed, is_vector, linear, position_of, sizes, vector_of, volume,
};

use crate::llvm::{self, ArrayType};
use crate::lowering::emit::Emitter;

/// A row, or a scalar, and a place in it.
pub type Lane = (Value, i64);

/// Makes the row that has this number and position.
type MakeRow<'a, E> = dyn FnMut(&mut E, usize, &[i64]) -> Matched<Value> + 'a;

/// Lanes from more rows than this are moved one by one, since each shuffle lists all lanes.
const MAX_SHUFFLED: usize = 8;

/// A vector as LLVM's vectors, in row-major order, or a scalar by itself.
pub struct Rows<'c> {
    pub rows: Vec<Value>,
    pub shape: &'c [i64],
}

impl Rows<'_> {
    /// The lane that has so many before it.
    pub fn numbered(&self, number: i64) -> Lane {
        let length = self.shape.last().unwrap_or(&1);
        (self.rows[(number / length) as usize], number % length)
    }

    pub fn at(&self, position: &[i64]) -> Lane {
        self.numbered(linear(position, self.shape))
    }
}

/// Every position in a shape.
pub fn positions(shape: &[i64]) -> Matched<Vec<List<i64>>> {
    require(volume(shape) <= 1 << 18, "it would be unrolled to more than 262144 parts")?;
    Ok((0..volume(shape)).map(|number| position_of(number, shape)).collect())
}

fn is_small(shape: &[i64]) -> Matched {
    require(volume(shape) <= 1 << 18, "the vector has more than 262144 elements")
}

/// The position of each row.
pub fn row_positions(shape: &[i64]) -> Matched<Vec<List<i64>>> {
    is_small(shape)?;
    positions(&shape[..shape.len().saturating_sub(1)])
}

/// The one dimension of a row.
pub fn length(cx: &Context, vector: Type) -> Dim {
    dims(cx, vector).pop().unwrap_or(UNIT)
}

impl<'c> Emitter<'_, 'c> {
    /// The LLVM type of the rows of a vector.
    pub fn row_type(&mut self, vector: Type) -> Matched<Type> {
        is_small(vector.shape(self).unwrap_or_default())?;
        let whole = self.rw.converted_types(vector)?[0];
        let inner = |ty: &Type| ty.get::<ArrayType>(self).map(|array| array.element);
        Ok(std::iter::successors(Some(whole), inner).last().unwrap_or(whole))
    }

    pub fn rows(&mut self, value: Value) -> Matched<Rows<'c>> {
        let whole = self.operand(value)?;
        let shape = sizes(self, value);
        let row =
            |position: List<i64>| if position.is_empty() { whole } else { self.extract(whole, &position) };
        Ok(Rows { rows: row_positions(shape)?.into_iter().map(row).collect(), shape })
    }

    /// Puts together what stands for the vector `like`.
    pub fn of_rows(&mut self, like: Value, row: &mut MakeRow<'_, Self>) -> Matched<Value> {
        let ty = self.type_of(like)?;
        let shape = sizes(self, like);
        let positions = row_positions(shape)?;
        if shape.len() < 2 {
            return row(self, 0, &[]);
        }
        let mut whole = self.poison(ty);
        for (number, position) in positions.iter().enumerate() {
            let row = row(self, number, position)?;
            self.insert(&mut whole, position, row);
        }
        Ok(whole)
    }

    /// The same, with the lane that `origin` names at each position, or else poison.
    pub fn of_lanes(&mut self, like: Value, origin: &dyn Fn(&[i64]) -> Option<Lane>) -> Matched<Value> {
        let ty = self.row_type(like.ty(self))?;
        let rank = sizes(self, like).len();
        self.of_rows(like, &mut |e, _, outer| e.pick(ty, &|lane| origin(&[outer, &[lane]].concat()[..rank])))
    }

    /// The row of a vector along dimension `along` of a space, at a position in that. `axes` has the
    /// dimension of the space for each of the vector's own.
    pub fn row_along(
        &mut self,
        vector: &Rows,
        axes: &[usize],
        (along, length): (usize, Dim),
        position: &[i64],
    ) -> Matched<Value> {
        let ty = vector_of(self, &[length], vector.rows[0].ty(self));
        let index = |axis: usize, lane| if axis == along { lane } else { position[axis] };
        self.pick(ty, &|lane| {
            Some(vector.at(&axes.iter().map(|&axis| index(axis, lane)).collect::<List<_>>()))
        })
    }

    /// A row of type `ty` with these lanes.
    pub fn pick(&mut self, ty: Type, origin: &dyn Fn(i64) -> Option<Lane>) -> Matched<Value> {
        let lanes: Vec<_> = (0..length(self, ty).0).map(origin).collect();
        if let Some(first @ (row, _)) = lanes[0] {
            if row.ty(self) == ty && (0..).zip(&lanes).all(|(index, &lane)| lane == Some((row, index))) {
                return Ok(row);
            }
            if lanes.iter().all(|&lane| lane == Some(first)) {
                let element = self.element(first);
                return Ok(self.splat(ty, element));
            }
        }
        require(is_fixed(self, ty), "it moves the lanes of a scalable vector")?;
        let mut sources = List::new();
        for &(row, _) in lanes.iter().flatten() {
            if sources.len() <= MAX_SHUFFLED && !sources.contains(&row) {
                sources.push(row);
            }
        }
        let is_row = |&row: &Value| is_vector(self, row) && is_fixed(self, row.ty(self));
        if sources.len() <= MAX_SHUFFLED && sources.iter().all(is_row) {
            return Ok(self.blend(ty, &sources, &lanes));
        }
        let mut row = self.poison(ty);
        for (index, lane) in (0..).zip(lanes) {
            let element = lane.map(|lane| self.element(lane));
            row = element.map_or(row, |element| self.with_element(row, index, element));
        }
        Ok(row)
    }

    /// Shuffles the lanes of each of the `sources` into place.
    fn blend(&mut self, ty: Type, sources: &[Value], lanes: &[Option<Lane>]) -> Value {
        let mut shuffle = |first, second, choose: &dyn Fn(i64, Lane) -> i64| {
            let mask = (0..).zip(lanes).map(|(index, lane)| lane.map_or(-1, |lane| choose(index, lane)));
            self.make(llvm::ShuffleVector::new(self, first, second, &mask.collect::<Vec<_>>()))
        };
        let blended = sources.iter().fold(None, |blended, &source| {
            let placed = shuffle(source, source, &|_, (row, lane)| if row == source { lane } else { -1 });
            let choose = |index, (row, _)| index + i64::from(row == source) * lanes.len() as i64;
            Some(blended.map_or(placed, |blended| shuffle(blended, placed, &choose)))
        });
        blended.unwrap_or_else(|| self.poison(ty))
    }

    pub fn element(&mut self, (row, lane): Lane) -> Value {
        if !is_vector(self, row) {
            return row;
        }
        let lane = self.number(lane);
        self.make(llvm::ExtractElement::of([row, lane]))
    }

    pub fn with_element(&mut self, row: Value, lane: i64, element: Value) -> Value {
        let lane = self.number(lane);
        self.make(llvm::InsertElement::of([row, element, lane]))
    }

    pub fn splat(&mut self, ty: Type, element: Value) -> Value {
        let empty = self.poison(ty);
        let first = self.with_element(empty, 0, element);
        match length(self, ty) {
            UNIT => first,
            (lanes, _) => self.make(llvm::ShuffleVector::new(self, first, empty, &vec![0; lanes as usize])),
        }
    }

    /// The row of indices 0, 1, 2, ….
    pub fn steps(&mut self, length: Dim) -> Matched<Value> {
        let ty = vector_of(self, &[length], self.index);
        if length.1 {
            return Ok(self.named("llvm.intr.stepvector", &[], ty, &[]));
        }
        let width = self.index.int_width(self).unwrap_or(64);
        self.constant_row(ty, (0..length.0).map(|step| Int::new(width, step)).collect())
    }

    pub fn constant_row(&mut self, ty: Type, lanes: List<Int>) -> Matched<Value> {
        let value = from_lanes(self, ty, lanes).or_miss("there is no constant of this type")?;
        Ok(self.make(llvm::Constant::new(ty, value)))
    }

    /// The row that sets the lanes before a signed bound.
    pub fn lanes_below(&mut self, length: Dim, bound: Value) -> Matched<Value> {
        let steps = self.steps(length)?;
        let bounds = self.splat(steps.ty(self), bound);
        Ok(self.is_less(steps, bounds))
    }

    pub fn is_less(&mut self, lhs: Value, rhs: Value) -> Value {
        self.make(llvm::ICmp::new(llvm::IntPredicate::Slt, lhs, rhs))
    }

    pub fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.make(llvm::Select::of([condition, if_true, if_false]))
    }
}

//! The domain model: a unit vector for each term, in 12-bit fixed point, read in place.

use index_format::domains::{self, NO_ROW, TermId};
use index_format::{Column, Folder};

use crate::vectorised::vectorised;
use crate::{Index, Result};

const LANES: usize = 8;

pub(super) struct Parts {
    pub rows: Column<u32>,
    pub terms: Column<TermId>,
    pub scales: Column<f32>,
    pub coarse: Column<i8>,
    pub fine: Column<i8>,
    pub singular_values: Column<f32>,
}

impl Parts {
    pub fn open(folder: &Folder) -> Self {
        Self {
            rows: folder.open(domains::MODEL_ROWS),
            terms: folder.open(domains::MODEL_TERMS),
            scales: folder.open(domains::MODEL_SCALES),
            coarse: folder.open(domains::MODEL_COARSE),
            fine: folder.open(domains::MODEL_FINE),
            singular_values: folder.open(domains::MODEL_SINGULAR_VALUES),
        }
    }
}

/// The vectors of an index's terms. Terms of one domain have a high cosine.
#[derive(Clone, Copy)]
pub struct DomainModel<'a> {
    pub(super) parts: &'a Parts,
    terms: usize,
    dimensions: usize,
}

/// A term's unit vector.
#[derive(Clone, Copy)]
pub struct Vector<'a> {
    scale: f32,
    coarse: &'a [i8],
    fine: &'a [i8],
}

/// A coordinate in steps. `shift` brings its half of the fine byte to the top.
#[inline(always)]
fn steps(coarse: i8, fine: i8, shift: u32) -> f32 {
    (i32::from(coarse) << 4).wrapping_add(i32::from(fine).wrapping_shl(shift) >> 28) as f32
}

impl Vector<'_> {
    /// The coarse bytes of each half of the coordinates, with the shift for their fine ones.
    #[inline(always)]
    fn halves(&self) -> [(&[i8], u32); 2] {
        let (first, second) = self.coarse.split_at(self.fine.len());
        [(first, 24), (second, 28)]
    }

    /// Its coordinates.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = f32> {
        let [first, second] = self.halves().map(|(coarse, shift)| {
            coarse.iter().zip(self.fine).map(move |(&coarse, &fine)| self.scale * steps(coarse, fine, shift))
        });
        first.chain(second)
    }

    /// Its coordinates, decoded once for many [`dot`](Self::dot)s.
    pub fn to_vec(&self) -> Vec<f32> {
        self.iter().collect()
    }

    /// Its dot product with as many other coordinates: the cosine, if those have unit length.
    #[inline]
    pub fn dot(&self, other: &[f32]) -> f32 {
        vectorised(
            #[inline(always)]
            || {
                let (mut sums, mut rest) = ([0.0; LANES], 0.0);
                for ((coarse, shift), other) in self.halves().into_iter().zip(other.chunks(self.fine.len())) {
                    let (fine, other) =
                        (self.fine[..coarse.len()].as_chunks::<LANES>(), other.as_chunks::<LANES>());
                    let coarse = coarse.as_chunks::<LANES>();
                    for ((coarse, fine), other) in coarse.0.iter().zip(fine.0).zip(other.0) {
                        for lane in 0..LANES {
                            sums[lane] += steps(coarse[lane], fine[lane], shift) * other[lane];
                        }
                    }
                    for ((&coarse, &fine), other) in coarse.1.iter().zip(fine.1).zip(other.1) {
                        rest += steps(coarse, fine, shift) * other;
                    }
                }
                self.scale * (sums.iter().sum::<f32>() + rest)
            },
        )
    }
}

impl Index {
    /// The domain model. None if the index was built without one.
    pub fn domain_model(&self) -> Option<DomainModel<'_>> {
        let model = self.description.domains.model.as_ref()?;
        let (terms, dimensions) = (model.terms as usize, model.dimensions as usize);
        Some(DomainModel { parts: &self.domains.model, terms, dimensions })
    }
}

impl<'a> DomainModel<'a> {
    /// The length of its vectors. 0 for a corpus too small to have terms.
    pub fn dimensions(self) -> usize {
        self.dimensions
    }

    /// The terms that have a vector: words and then multiword terms, each commonest first.
    pub fn terms(self) -> Result<&'a [TermId]> {
        Ok(self.parts.terms.slice(0..self.terms)?)
    }

    /// The singular values behind its dimensions, largest first.
    pub fn singular_values(self) -> Result<&'a [f32]> {
        Ok(self.parts.singular_values.all()?)
    }

    /// The vector of a term or a word. None for a rare word or a function word.
    #[inline]
    pub fn vector(self, term: impl Into<TermId>) -> Result<Option<Vector<'a>>> {
        match self.parts.rows.get(term.into().at())? {
            NO_ROW => Ok(None),
            row => self.row(row as usize).map(Some),
        }
    }

    #[inline]
    pub(super) fn row(self, row: usize) -> Result<Vector<'a>> {
        let span = |width: usize| row * width..(row + 1) * width;
        let Parts { scales, coarse, fine, .. } = self.parts;
        Ok(Vector {
            scale: scales.get(row)?,
            coarse: coarse.slice(span(self.dimensions))?,
            fine: fine.slice(span(self.dimensions.div_ceil(2)))?,
        })
    }
}

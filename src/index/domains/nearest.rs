//! The terms nearest to a vector: a scan of the coarse bytes, then exact cosines of the few in doubt.

use std::ops::Range;

use index_format::domains::TermId;
use itertools::Itertools;
use rayon::prelude::*;

use super::DomainModel;
use crate::Result;
use crate::parallel::chunks;

/// A unit query in these steps keeps every sum within an i32, up to 65,000 dimensions.
const QUERY_STEPS: f32 = 32_767.0;
/// The rows that one thread scans at a time.
const RUN: usize = 2048;

/// A row, and the bounds of its cosine.
struct Candidate {
    row: usize,
    least: f32,
    most: f32,
}

impl DomainModel<'_> {
    /// Up to `most` terms whose cosine with a unit vector is above `threshold`, closest first.
    ///
    /// The result is exact. A scan of the coarse bytes bounds every cosine, and only the terms that
    /// those bounds leave in doubt are read whole.
    pub fn nearest(self, query: &[f32], threshold: f32, most: usize) -> Result<Vec<(TermId, f32)>> {
        let (terms, dimensions) = (self.terms()?, self.dimensions());
        if terms.is_empty() || most == 0 {
            return Ok(Vec::new());
        }
        let whole: Vec<i16> = query.iter().map(|x| (x * QUERY_STEPS).round() as i16).collect();
        // A row is off by at most half a coarse step in each coordinate, and so is the query in its own.
        let doubt = 0.5 * QUERY_STEPS * query.iter().map(|x| x.abs()).sum::<f32>() + 64.0 * dimensions as f32;
        let scan = |rows: Range<usize>| -> Result<Vec<Candidate>> {
            let coarse = self.parts.coarse.slice(rows.start * dimensions..rows.end * dimensions)?;
            let (sums, scales) = (dots(coarse, &whole), self.parts.scales.slice(rows.clone())?);
            let bounded = itertools::izip!(rows, sums, scales).map(|(row, sum, scale)| {
                let (sum, step) = (sum as f32, scale * (16.0 / QUERY_STEPS));
                Candidate { row, least: (sum - doubt) * step, most: (sum + doubt) * step }
            });
            Ok(bounded.filter(|candidate| candidate.most >= threshold).collect())
        };
        let runs: Vec<_> = chunks(terms.len(), RUN).into_par_iter().map(scan).collect::<Result<_>>()?;
        let mut candidates = runs.into_iter().concat();
        if candidates.len() > most {
            let floor =
                candidates.select_nth_unstable_by(most - 1, |a, b| b.least.total_cmp(&a.least)).1.least;
            candidates.retain(|candidate| candidate.most >= floor);
        }
        let mut found = Vec::with_capacity(candidates.len());
        for Candidate { row, .. } in candidates {
            found.push((row, self.row(row)?.dot(query).clamp(-1.0, 1.0)));
        }
        found.retain(|&(_, cosine)| cosine > threshold);
        found.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        Ok(found.into_iter().take(most).map(|(row, cosine)| (terms[row], cosine)).collect())
    }
}

#[inline(always)]
fn dot(row: &[i8], query: &[i16]) -> i32 {
    let products = row.iter().zip(query).map(|(&own, &other)| i32::from(own).wrapping_mul(other.into()));
    products.fold(0, i32::wrapping_add)
}

/// The dot product of each row with the query.
fn dots(rows: &[i8], query: &[i16]) -> Vec<i32> {
    let rows = rows.chunks_exact(query.len());
    // Left to itself, the compiler multiplies in half of each register.
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        let (mut sums, (wide, rest)) = (vec![0; rows.len()], query.as_chunks::<16>());
        crate::vectorised::vectorised(
            #[inline(always)]
            || {
                for (row, sum) in rows.zip(&mut sums) {
                    let (row, mut lanes) = (row.as_chunks::<16>(), pulp::cast([0_i32; 8]));
                    for (&own, &other) in row.0.iter().zip(wide) {
                        let own = simd.avx2._mm256_cvtepi8_epi16(pulp::cast(own));
                        lanes = simd
                            .avx2
                            ._mm256_add_epi32(lanes, simd.avx2._mm256_madd_epi16(own, pulp::cast(other)));
                    }
                    *sum = pulp::cast::<_, [i32; 8]>(lanes)
                        .into_iter()
                        .fold(dot(row.1, rest), i32::wrapping_add);
                }
            },
        );
        return sums;
    }
    rows.map(|row| dot(row, query)).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_wide_products_are_the_plain_ones() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        for width in 1..70 {
            let query: Vec<i16> = (0..width).map(|_| random.r#gen()).collect();
            let rows: Vec<i8> = (0..5 * width).map(|_| random.r#gen()).collect();
            assert_eq!(dots(&rows, &query), rows.chunks(width).map(|row| dot(row, &query)).collect_vec());
        }
    }
}

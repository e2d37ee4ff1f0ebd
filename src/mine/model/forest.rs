//! Boosted trees, stored complete so that vector lanes can evaluate many rows at once.

use pulp::{Simd, WithSimd};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The depth of every tree.
pub(in crate::mine) const DEPTH: usize = 5;
pub(in crate::mine) const LEAVES: usize = 1 << DEPTH;
/// The rows that are evaluated together.
pub(in crate::mine) const LANES: usize = 32;

/// A complete binary tree. Node 1 is the root, and node `n` has children `2n` and `2n + 1`.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct Tree {
    /// By node: the feature that it tests.
    pub features: [u32; LEAVES],
    /// By node: a row goes to the first child if its feature is below this.
    pub thresholds: [f32; LEAVES],
    /// By node less [`LEAVES`].
    pub leaves: [f32; LEAVES],
}

/// One value for each row.
pub(in crate::mine) type Lanes = [f32; LANES];

/// The sum of the trees for each row; `columns` has the rows' values by feature.
pub(in crate::mine) fn evaluate(trees: &[Tree], columns: &[Lanes]) -> Lanes {
    pulp::Arch::new().dispatch(Evaluation { trees, columns })
}

struct Evaluation<'a> {
    trees: &'a [Tree],
    columns: &'a [Lanes],
}

impl WithSimd for Evaluation<'_> {
    type Output = Lanes;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Lanes {
        let mut sums = [0.0; LANES];
        for (part, sum) in S::as_mut_simd_f32s(&mut sums).0.iter_mut().enumerate() {
            for tree in self.trees {
                // Each node chooses between the values of its children, so no lane ever branches.
                macro_rules! value {
                    ($node:expr;) => { simd.splat_u32s(tree.leaves[$node - LEAVES].to_bits()) };
                    ($node:expr; $_level:tt $($below:tt)*) => {{
                        let column = S::as_simd_f32s(&self.columns[tree.features[$node] as usize]).0[part];
                        let is_below = simd.less_than_f32s(column, simd.splat_f32s(tree.thresholds[$node]));
                        simd.select_u32s(is_below, value!(2 * $node; $($below)*), value!(2 * $node + 1; $($below)*))
                    }};
                }
                *sum = simd.add_f32s(*sum, simd.transmute_f32s_u32s(value!(1; 1 2 3 4 5)));
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn lanes_agree_with_walking_each_tree() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(4);
        let mut tree = || Tree {
            features: std::array::from_fn(|_| random.gen_range(0..7)),
            thresholds: std::array::from_fn(|_| random.r#gen()),
            leaves: std::array::from_fn(|_| random.r#gen()),
        };
        let trees = [tree(), tree(), tree()];
        let columns: [Lanes; 7] = std::array::from_fn(|_| std::array::from_fn(|_| random.r#gen()));
        let walk = |tree: &Tree, row: usize| {
            let step = |node: usize, _| {
                2 * node + usize::from(columns[tree.features[node] as usize][row] >= tree.thresholds[node])
            };
            tree.leaves[(0..DEPTH).fold(1, step) - LEAVES]
        };
        let walked: Lanes = std::array::from_fn(|row| trees.iter().map(|tree| walk(tree, row)).sum());
        assert_eq!(evaluate(&trees, &columns), walked);
    }
}

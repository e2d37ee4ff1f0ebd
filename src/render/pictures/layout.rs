//! Places the boxes of a small graph so that linked ones are near and none overlap.
//!
//! Each connected part is laid out by stochastic descent on its stress (the gap between distance on
//! the page and distance in the graph), and the parts are then set in rows.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The length of a link, across and down. Text is wide.
const LINK: [f32; 2] = [92.0, 58.0];
const PADDING: [f32; 2] = [12.0, 9.0];
const EPOCHS: usize = 60;
/// The most rounds of pushing boxes apart.
const PUSHES: usize = 400;
const BETWEEN_PARTS: f32 = 26.0;

/// A box by its centre and its size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed {
    pub centre: [f32; 2],
    pub size: [f32; 2],
}

/// Sets the centre of each box, and returns the size of the whole.
pub(super) fn place(boxes: &mut [Placed], links: &[(usize, usize)]) -> [f32; 2] {
    let mut neighbours = vec![Vec::new(); boxes.len()];
    for &(a, b) in links {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut parts: Vec<(Vec<usize>, [f32; 2])> = Vec::new();
    let mut is_placed = vec![false; boxes.len()];
    for first in 0..boxes.len() {
        if !is_placed[first] {
            let members = reach(&neighbours, first).into_iter().map(|(member, _)| member).collect_vec();
            members.iter().for_each(|&member| is_placed[member] = true);
            spread(boxes, &neighbours, &members);
            level(boxes, &members);
            separate(boxes, &members);
            let size = move_to_origin(boxes, &members);
            parts.push((members, size));
        }
    }
    parts.sort_by(|a, b| b.1[1].total_cmp(&a.1[1]));
    let area: f32 = parts.iter().map(|(_, size)| (size[0] + BETWEEN_PARTS) * (size[1] + BETWEEN_PARTS)).sum();
    let widest = parts.iter().fold((1.6 * area).sqrt(), |widest, (_, size)| widest.max(size[0]));
    let (mut corner, mut whole) = ([0.0, 0.0], [0.0_f32, 0.0]);
    for (members, size) in parts {
        if corner[0] + size[0] > widest {
            corner = [0.0, whole[1] + BETWEEN_PARTS];
        }
        for axis in 0..2 {
            members.iter().for_each(|&member| {
                boxes[member].centre[axis] = (boxes[member].centre[axis] + corner[axis]).round()
            });
            whole[axis] = whole[axis].max(corner[axis] + size[axis]).ceil();
        }
        corner[0] += size[0] + BETWEEN_PARTS;
    }
    whole
}

/// The boxes that can be reached from one, each with its distance in links.
fn reach(neighbours: &[Vec<usize>], first: usize) -> Vec<(usize, f32)> {
    let (mut reached, mut is_reached, mut done) = (vec![(first, 0.0)], vec![false; neighbours.len()], 0);
    is_reached[first] = true;
    while let Some(&(member, distance)) = reached.get(done) {
        let new = neighbours[member].iter().filter(|&&next| !std::mem::replace(&mut is_reached[next], true));
        reached.extend(new.map(|&next| (next, distance + 1.0)));
        done += 1;
    }
    reached
}

/// Centres, in links.
fn spread(boxes: &mut [Placed], neighbours: &[Vec<usize>], members: &[usize]) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut pairs = Vec::new();
    for &a in members {
        boxes[a].centre = [random.r#gen(), random.r#gen()];
        pairs.extend(
            reach(neighbours, a).into_iter().filter(|&(b, _)| a < b).map(|(b, distance)| (a, b, distance)),
        );
    }
    let longest = pairs.iter().fold(1.0_f32, |longest, pair| longest.max(pair.2));
    for epoch in 0..EPOCHS {
        let step = longest.powi(2) * (0.02 / longest.powi(2)).powf(epoch as f32 / EPOCHS as f32);
        pairs.shuffle(&mut random);
        for &(a, b, distance) in &pairs {
            let [x, y] = [0, 1].map(|axis| boxes[a].centre[axis] - boxes[b].centre[axis]);
            let apart = x.hypot(y).max(1e-3);
            let pull = (step / distance.powi(2)).min(1.0) * (apart - distance) / (2.0 * apart);
            for (axis, offset) in [x, y].into_iter().enumerate() {
                boxes[a].centre[axis] -= pull * offset;
                boxes[b].centre[axis] += pull * offset;
            }
        }
    }
}

/// Turns a part so that its long axis lies across the page, and scales it to pixels.
fn level(boxes: &mut [Placed], members: &[usize]) {
    let mean = [0, 1]
        .map(|axis| members.iter().map(|&at| boxes[at].centre[axis]).sum::<f32>() / members.len() as f32);
    let offsets =
        members.iter().map(|&at| [0, 1].map(|axis| boxes[at].centre[axis] - mean[axis])).collect_vec();
    let (mixed, difference) =
        offsets.iter().fold((0.0, 0.0), |sums, [x, y]| (sums.0 + x * y, sums.1 + x * x - y * y));
    let (sine, cosine) = (f32::atan2(2.0 * mixed, difference) / 2.0).sin_cos();
    for (&at, [x, y]) in members.iter().zip(offsets) {
        boxes[at].centre = [(x * cosine + y * sine) * LINK[0], (y * cosine - x * sine) * LINK[1]];
    }
}

/// Pushes overlapping boxes apart: sideways if they are linked in a line, else the shorter way.
fn separate(boxes: &mut [Placed], members: &[usize]) {
    for _ in 0..PUSHES {
        let mut moved = false;
        for (&a, &b) in members.iter().tuple_combinations() {
            let offset = [0, 1].map(|axis| boxes[a].centre[axis] - boxes[b].centre[axis]);
            let overlap = [0, 1].map(|axis| {
                boxes[a].size[axis].midpoint(boxes[b].size[axis]) + PADDING[axis] - offset[axis].abs()
            });
            if overlap[0] > 0.0 && overlap[1] > 0.0 {
                let axis = usize::from(overlap[1] < overlap[0] && members.len() > 3);
                let push = (overlap[axis] / 2.0 + 0.5).copysign(offset[axis]);
                boxes[a].centre[axis] += push;
                boxes[b].centre[axis] -= push;
                moved = true;
            }
        }
        if !moved {
            break;
        }
    }
}

/// Moves a part's top left corner to the origin, and returns its size.
fn move_to_origin(boxes: &mut [Placed], members: &[usize]) -> [f32; 2] {
    [0, 1].map(|axis| {
        let edges = members
            .iter()
            .flat_map(|&at| [-0.5, 0.5].map(|side| boxes[at].centre[axis] + side * boxes[at].size[axis]));
        let (least, most) = edges.minmax().into_option().unwrap_or_default();
        members.iter().for_each(|&at| boxes[at].centre[axis] -= least);
        most - least
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_boxes_overlap_around_a_hub_or_between_parts() {
        let mut boxes = vec![Placed { size: [90.0, 24.0], ..Placed::default() }; 64];
        let spokes = (1..=25).flat_map(|spoke| [(0, spoke), (spoke, spoke + 25)]);
        let whole =
            place(&mut boxes, &spokes.chain((52..64).step_by(2).map(|at| (at, at + 1))).collect_vec());
        for (a, b) in boxes.iter().tuple_combinations() {
            assert!(
                (0..2).any(|axis| (a.centre[axis] - b.centre[axis]).abs() >= a.size[axis]),
                "{a:?} {b:?}"
            );
        }
        assert!(
            boxes.iter().all(|placed| (0..2).all(|axis| (0.0..whole[axis]).contains(&placed.centre[axis])))
        );
    }
}

//! Which column is which: from a header, or else from the rows.

use itertools::Itertools;

use super::{relations, weight};

/// The parts of a tuple, in the order of [`Layout::parts`].
pub(super) const PARTS: [&str; 3] = ["relation", "head", "tail"];

/// What headers call each of [`PARTS`], best first.
const PART_NAMES: [&str; 3] = [
    "relation rel relationtype relationname relationship predicate pred property r",
    "head headconcept headevent subject subj start arg1 concept1 node1 term1 entity1 e1 source from left h",
    "tail tailconcept tailevent object obj end arg2 concept2 node2 term2 entity2 e2 target to right t",
];

/// A person's label comes before a program's score.
const WEIGHT_NAMES: &str =
    "label plausible gold judgement judgment correct valid rating weight score plausibility confidence";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// The columns of [`PARTS`].
    pub parts: [usize; 3],
    pub weight: Option<usize>,
}

/// How sure it is that a column names relations: ConceptNet's names count most, then their style.
fn relation_marks(cell: &str) -> usize {
    let joined =
        cell.as_bytes().array_windows().any(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    if cell.starts_with("/r/") || relations::known(cell).is_some() {
        2
    } else {
        usize::from(joined && !cell.contains(' '))
    }
}

impl Layout {
    /// The layout that a row names, if it is a header.
    pub fn named<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let plain = |cell: &str| {
            let before_unit = cell.split('(').next().unwrap_or(cell);
            before_unit.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>()
        };
        let cells: Vec<_> = cells.map(plain).collect();
        let column = |names: &str| {
            names.split(' ').find_map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
        };
        let [relation, head, tail] = PART_NAMES.map(column);
        Some(Self { parts: [relation?, head?, tail?], weight: column(WEIGHT_NAMES) })
    }

    /// The layout of rows that have no header, or one with names of its own, and whether they have one.
    /// `None` if nothing tells the relation from the head.
    pub fn inferred(rows: &[Vec<String>]) -> Option<(Self, bool)> {
        let column = |at: usize| rows.iter().map(move |row| row.get(at).map_or("", String::as_str));
        let mostly = |at, test: &dyn Fn(&str) -> bool| {
            let filled = column(at).filter(|cell| !cell.is_empty());
            filled.clone().filter(|cell| test(cell)).count() * 2 > filled.count()
        };
        // Row numbers, or a margin.
        let numbered = rows.iter().all(|row| row.len() > 3) && mostly(0, &|cell| cell.parse::<u64>().is_ok());
        let margin = (0..rows[0].len()).take_while(|&at| column(at).all(str::is_empty)).count();
        let first = if numbered && !mostly(3, &|cell| weight(cell).is_ok()) { 1 } else { margin };
        let marks = [0, 1, 2].map(|at| column(first + at).map(relation_marks).sum::<usize>());
        let distinct = [0, 1].map(|at| column(first + at).unique().count());
        let stands_out = |at: &usize| (0..3).all(|other| other == *at || marks[*at] > 2 * marks[other]);
        let marked = (0..3).find(stands_out).filter(|&at| marks[at] * 4 >= rows.len());
        // A few relations serve many heads. In a short file, one head may as well have many relations.
        let repeats = |&at: &usize| {
            distinct[at] * 2 <= distinct[1 - at]
                && (distinct[1 - at] > 20 || distinct[at] == 1 || rows.len() > distinct[1 - at])
        };
        let relation = marked.or_else(|| (0..2).find(repeats))?;
        let parts = [[0, 1, 2], [1, 0, 2], [2, 0, 1]][relation].map(|at| first + at);
        let weighted = rows.len() > 1 && column(first + 3).all(str::is_empty)
            || mostly(first + 3, &|cell| weight(cell).is_ok());
        let layout = Self { parts, weight: weighted.then_some(first + 3) };
        let title = |at: usize| column(at).next().unwrap_or("");
        let names_relation = PART_NAMES[0].split(' ').any(|name| name.eq_ignore_ascii_case(title(parts[0])));
        let odd_weight =
            weighted && weight(title(first + 3)).is_err() && relation_marks(title(parts[0])) == 0;
        let alone = column(parts[0]).filter(|&cell| cell == title(parts[0])).count() == 1;
        Some((layout, alone && (names_relation || odd_weight)))
    }
}

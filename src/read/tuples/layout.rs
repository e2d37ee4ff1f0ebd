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

/// A layout that the rows themselves suggest.
pub(super) struct Inferred {
    pub layout: Layout,
    /// Whether the first row is a header, with names of its own.
    pub has_header: bool,
    /// Whether ConceptNet's names, first or second, leave no doubt.
    pub sure: bool,
}

fn is_conceptnet(cell: &str) -> bool {
    cell.starts_with("/r/") || relations::known(cell).is_some()
}

fn is_camel_case(cell: &str) -> bool {
    !cell.contains(' ')
        && cell.as_bytes().array_windows().any(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase())
}

fn is_among(names: &str, cell: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(cell))
}

/// The first rows of a table.
struct Sample<'a>(&'a [Vec<String>]);

impl Sample<'_> {
    fn column(&self, at: usize) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(move |row| row.get(at).map_or("", String::as_str))
    }

    /// Whether most of a column's cells that are not empty pass a test.
    fn mostly(&self, at: usize, test: impl Fn(&str) -> bool) -> bool {
        let filled = self.column(at).filter(|cell| !cell.is_empty());
        filled.clone().filter(|cell| test(cell)).count() * 2 > filled.count()
    }

    fn has_weights(&self, at: usize) -> bool {
        self.mostly(at, |cell| weight(cell).is_ok())
    }

    /// The first column that is neither a margin nor row numbers.
    fn first_column(&self) -> usize {
        let numbered = self.mostly(0, |cell| cell.parse::<u64>().is_ok())
            && self.mostly(3, |cell| weight(cell).is_err());
        if numbered && self.column(0).all_unique() && self.0.len() > 2 {
            return 1;
        }
        (0..self.0[0].len()).take_while(|&at| self.column(at).all(str::is_empty)).count()
    }

    /// Of three columns, the one with far more cells that pass a test than the others have.
    fn marked(&self, first: usize, test: impl Fn(&str) -> bool) -> Option<usize> {
        let marks = [0, 1, 2].map(|at| self.column(first + at).filter(|cell| test(cell)).count());
        let stands_out = |&at: &usize| (0..3).all(|other| other == at || marks[at] > 2 * marks[other]);
        (0..3).find(stands_out).filter(|&at| marks[at] * 4 >= self.0.len())
    }

    /// Of two columns, the one with clearly fewer distinct values: a few relations serve many heads.
    fn repetitive(&self, first: usize) -> Option<usize> {
        let distinct = [0, 1].map(|at| self.column(first + at).unique().count());
        (0..2).find(|&at| distinct[at] * 3 <= distinct[1 - at] * 2)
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

    /// The layout of rows that have no header that [`named`](Self::named) knows, or why there is none.
    pub fn inferred(rows: &[Vec<String>]) -> Result<Inferred, &'static str> {
        let sample = Sample(rows);
        let first = sample.first_column();
        let title = |at: usize| rows[0].get(at).map_or("", String::as_str);
        let conceptnet = sample.marked(first, is_conceptnet);
        let relation = conceptnet
            .or_else(|| (0..3).find(|at| is_among(PART_NAMES[0], title(first + at))))
            .or_else(|| sample.marked(first, is_camel_case))
            .or_else(|| sample.repetitive(first))
            .or_else(|| sample.marked(first, |cell| cell.contains('_')))
            .ok_or("cannot tell whether the relation is the first or the second column")?;
        let parts = [[0, 1, 2], [1, 0, 2], [2, 0, 1]][relation].map(|at| first + at);
        let (name, fourth) = (title(parts[0]), first + 3);
        let weighted = sample.has_weights(fourth) || is_among(WEIGHT_NAMES, title(fourth));
        let alone = !is_conceptnet(name) && sample.column(parts[0]).filter(|&cell| cell == name).count() == 1;
        let has_header = alone
            && if is_among(PART_NAMES[0], name) {
                true
            } else if weighted {
                weight(title(fourth)).is_err()
            } else {
                rows.len() > 5 && !is_camel_case(name) && sample.column(parts[0]).skip(1).all(is_conceptnet)
            };
        if has_header && parts.iter().any(|&at| is_among(WEIGHT_NAMES, title(at))) {
            return Err("a column for the relation, the head or the tail is missing");
        }
        let layout = Self { parts, weight: weighted.then_some(fourth) };
        Ok(Inferred { layout, has_header, sure: conceptnet.is_some_and(|at| at < 2) && !has_header })
    }
}

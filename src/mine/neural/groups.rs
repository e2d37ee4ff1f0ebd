//! Groups of a tensor's rows: the pieces of a word, the words of a concept, the graphs of a tuple.

use candle_core::{Result, Tensor};

/// Groups of row numbers. They may overlap, and be empty.
#[derive(Default)]
pub struct Groups {
    rows: Vec<u32>,
    /// The group of each of `rows`.
    owners: Vec<u32>,
    sizes: Vec<f32>,
}

impl Groups {
    pub fn push(&mut self, rows: impl IntoIterator<Item = usize>) {
        self.rows.extend(rows.into_iter().map(|row| row as u32));
        let (group, size) = (self.sizes.len() as u32, self.rows.len() - self.owners.len());
        self.owners.resize(self.rows.len(), group);
        self.sizes.push(size.max(1) as f32);
    }

    /// Whether no group has a member.
    pub fn are_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// A row for each member: its own.
    pub fn members(&self, all: &Tensor) -> Result<Tensor> {
        all.index_select(&Tensor::new(&*self.rows, all.device())?, 0)
    }

    /// A row for each member: its group's.
    pub fn spread(&self, by_group: &Tensor) -> Result<Tensor> {
        by_group.index_select(&Tensor::new(&*self.owners, by_group.device())?, 0)
    }

    /// From a row for each member to their sum for each group.
    pub fn sums(&self, members: &Tensor) -> Result<Tensor> {
        let zeros = Tensor::zeros((self.sizes.len(), members.dim(1)?), members.dtype(), members.device())?;
        zeros.index_add(&Tensor::new(&*self.owners, members.device())?, members, 0)
    }

    /// The mean of each group's rows.
    pub fn means(&self, all: &Tensor) -> Result<Tensor> {
        self.sums(&self.members(all)?)?.broadcast_div(&Tensor::new(&*self.sizes, all.device())?.unsqueeze(1)?)
    }
}
